//! Tests that the number of steps that `auto` takes is at most linear in the board's area plus the number of
//! states that `textbook` visits.
//!
//! Each board shape is designed to make one of the methods waste steps. It is tried in several sizes, of
//! which the largest has 64 times the area of the smallest.

use gridrush_engines::family::{BoardSpec, CaseRng, families, labyrinth};
use gridrush_engines::{AUTO, Board, Cell, Method, Problem, Scratch, SearchLog, TEXTBOOK, Variant};

use crate::boards::{stamp, zigzag};

const SIDES: [usize; 4] = [100, 200, 400, 800];

/// The steps allowed for each state that `textbook` visits. The `Rays` method may take one step through a
/// cell in each of the eight directions, and no method needs more.
const STEPS_PER_STATE: u64 = 8;
const CELLS_PER_STEP: u64 = 32;

fn solve(engine: &'static str, problem: Problem, board: &Board) -> (Option<u32>, SearchLog) {
    let mut log = SearchLog::default();
    let mut scratch = Scratch::new(Variant { engine, ..Variant::default() });
    (scratch.prepare(problem, board.grid()).unwrap().solve_logged(&mut log), log)
}

/// Asserts that `auto` agrees with `textbook` and stays within the linear bound on steps. Returns the search
/// log of `auto`.
#[track_caller]
fn assert_steps_are_linear(problem: Problem, board: &Board) -> SearchLog {
    let (expected, textbook) = solve(TEXTBOOK, problem, board);
    let (moves, auto) = solve(AUTO, problem, board);
    assert_eq!(moves, expected);
    assert!(
        auto.steps <= board.grid().area() as u64 / CELLS_PER_STEP + STEPS_PER_STATE * textbook.steps,
        "{auto:?} for {} states on {}x{}",
        textbook.steps,
        board.rows(),
        board.cols()
    );
    auto
}

#[test]
fn every_family_in_every_size() {
    for (descriptor, family) in families() {
        for side in &SIDES[..if descriptor.problem == Problem::Maze { 2 } else { 4 }] {
            let walls = family.walls.clone().map_or(0, |walls| *walls.end());
            let board =
                (family.build)(BoardSpec { rows: *side, cols: *side, walls }, &mut CaseRng::new(7, 0));
            assert_steps_are_linear(descriptor.problem, &board);
            if descriptor.problem == Problem::Queen {
                assert_steps_are_linear(Problem::King, &board);
            }
        }
    }
}

#[test]
fn a_queen_shut_in_a_wide_room_does_not_wait_for_a_long_corridor() {
    for side in SIDES {
        for ends in [b"SF", b"FS"] {
            let mut board = zigzag(side, side);
            board.cells_mut()[..6 * side].fill(b'#');
            stamp(&mut board, &format!("{} ", ".".repeat(side / 4)).repeat(3));
            [board[Cell::new(0, 0)], board[Cell::new(6, 0)]] = *ends;
            // Whether the room holds the start or the goal, the search from that side must get to run long
            // before the other side has explored the whole corridor.
            let log = assert_steps_are_linear(Problem::Queen, &board);
            assert!(log.steps < 2000 + (side * side / 10) as u64, "{log:?}");
        }
    }
}

#[test]
fn a_start_in_a_short_corridor_does_not_pay_for_the_open_board_around_the_finish() {
    for side in SIDES {
        let mut board = Board::filled(side, side, b'.');
        board.cells_mut()[..3 * side].fill(b'#');
        (0..side).for_each(|col| board[Cell::new(col % 2, col)] = b'.');
        board[Cell::new(0, 0)] = b'S';
        board[Cell::new(side / 2, side / 2)] = b'F';
        assert_steps_are_linear(Problem::Queen, &board);
    }
}

#[test]
fn ends_that_lie_close_together_do_not_pay_for_a_whole_labyrinth() {
    for (problem, ends) in [(Problem::Queen, "S.#F ##.#"), (Problem::Maze, "0.A1 a###")] {
        for side in SIDES {
            let mut board =
                labyrinth(BoardSpec { rows: side, cols: side, walls: 0 }, b'#', &mut CaseRng::new(8, 0));
            stamp(&mut board, ends);
            assert_steps_are_linear(problem, &board);
        }
    }
}

#[test]
fn the_detours_find_a_cell_with_each_step_where_every_move_leads_away() {
    for side in SIDES {
        let mut open = Board::filled(side, side, b'.');
        stamp(&mut open, "1# #0");
        let mut combs = open.clone();
        let teeth = open.grid().cells().map(|it| it.0).filter(|cell| cell.col % 2 == 1 && cell.row > 1);
        teeth
            .filter(|cell| ![side / 3, side / 3 + 1].contains(&cell.row))
            .for_each(|cell| combs[cell] = b'#');
        for board in [open, combs] {
            assert_eq!(assert_steps_are_linear(Problem::Maze, &board).finished_by(), Method::Detours);
        }
    }
}

/// Six keys lie in a room by the start, and the exit is at the end of a corridor. A separate hall holds 48
/// doors that are irrelevant to the answer.
#[test]
fn doors_in_a_hall_that_does_not_matter_cost_little() {
    for side in SIDES {
        let mut board = Board::filled(side, side, b'.');
        board.cells_mut()[20 * side..21 * side].fill(b'#');
        (0..19).for_each(|row| board.cells_mut()[row * side + 20..][..side - 20].fill(b'#'));
        stamp(&mut board, "a.b.c 0.... d.e.f ABCDE ....F");
        board[Cell::new(19, 90)] = b'1';
        let rng = &mut CaseRng::new(6, 0);
        (0..48).for_each(|_| board[Cell::new(rng.within(21..=side - 1), rng.below(side))] = b'A');
        assert_steps_are_linear(Problem::Maze, &board);
    }
}

#[test]
fn a_field_of_keys_just_before_the_exit_costs_little() {
    for side in SIDES {
        for distance in [4, 9, 20] {
            let mut board = Board::filled(side, side, b'.');
            let rng = &mut CaseRng::new(9, distance as u64);
            board.cells_mut().iter_mut().for_each(|cell| *cell = rng.pick(b"abcdefABCDEF......"));
            board[Cell::new(side / 2, 7)] = b'0';
            board[Cell::new(side / 2, 7 + distance)] = b'1';
            assert_steps_are_linear(Problem::Maze, &board);
        }
    }
}

#[test]
fn an_exit_in_a_pocket_or_a_wall_across_the_board_is_seen_without_searching_it_all() {
    let mut maze = Board::filled(50, 50, b'.');
    stamp(&mut maze, "1.# ### 0.a");
    let (moves, log) = solve(AUTO, Problem::Maze, &maze);
    assert_eq!((moves, log.finished_by(), log.steps), (None, Method::Bounds, 0));

    let mut board = Board::filled(900, 900, b'.');
    let rng = &mut CaseRng::new(10, 0);
    for (index, cell) in board.cells_mut().iter_mut().enumerate() {
        *cell = if index % 900 == 450 || rng.below(5) == 0 { b'X' } else { b'.' };
    }
    board[Cell::new(30, 30)] = b'S';
    board[Cell::new(870, 870)] = b'F';
    let (moves, log) = solve(AUTO, Problem::Queen, &board);
    assert_eq!((moves, log.finished_by()), (None, Method::Contour));
}
