//! `auto` stays within its bound on the boards that are hardest for it, and within its footprint on all.

#[path = "../../examples/cliffs/climb.rs"]
mod climb;

use gridrush_engines::family::{BoardSpec, CaseRng, families};
use gridrush_engines::{Board, Cell, Layout, Problem, Scratch, TEXTBOOK, Variant};

use crate::boards::{stamp, zigzag};
use crate::contenders::PROBLEMS;
use climb::{BOUND, Pair};

#[track_caller]
fn assert_within_bound(problem: Problem, board: &Board) {
    let ratio = Pair::new(problem).ratio(board).unwrap();
    assert!(ratio <= BOUND, "auto takes {ratio:.2} times the work of textbook");
}

#[test]
fn a_queen_shut_in_a_wide_room_does_not_wait_for_a_long_corridor() {
    for ends in [b"SF", b"FS"] {
        let mut board = zigzag(600, 600);
        board.cells_mut()[..6 * 600].fill(b'#');
        stamp(&mut board, &format!("{} ", ".".repeat(140)).repeat(3));
        [board[Cell::new(0, 0)], board[Cell::new(6, 0)]] = *ends;
        let work = |engine| {
            let mut scratch = Scratch::new(Variant { engine, ..Variant::default() });
            scratch.prepare(Problem::Queen, board.grid()).unwrap().solve_counting().1.spent()
        };
        // Whichever end is in the room, it gets its turn long before the corridor's 120,000 cells are done.
        for engine in ["auto", "blocks", "rays"] {
            assert!(work(engine) < 1_000_000, "{engine} took {}", work(engine));
        }
        assert_within_bound(Problem::Queen, &board);
    }
}

#[test]
fn a_search_by_detours_that_finds_one_cell_a_word_stays_within_the_bound() {
    for (rows, cols) in [(30, 30), (64, 64), (300, 200)] {
        // The exit is shut in behind the start, so every step leads away from it.
        let mut open = Board::filled(rows, cols, b'.');
        stamp(&mut open, "1# #0");
        let mut combs = open.clone();
        let teeth = open.grid().cells().map(|it| it.0).filter(|cell| cell.col % 2 == 1 && cell.row > 1);
        teeth
            .filter(|cell| ![rows / 3, rows / 3 + 1].contains(&cell.row))
            .for_each(|cell| combs[cell] = b'#');
        [open, combs].iter().for_each(|board| assert_within_bound(Problem::Maze, board));
    }
}

#[test]
fn doors_in_a_hall_that_does_not_matter_cost_little() {
    let (mut board, rng) = (Board::filled(256, 256, b'.'), &mut CaseRng::new(6, 0));
    board.cells_mut()[..7 * 256].fill(b'#');
    board.cells_mut()[4 * 256 + 5..][..95].fill(b'.');
    stamp(&mut board, "a#b#c# 0..... d#e#f. #####.");
    board[Cell::new(4, 100)] = b'1';
    (0..48).for_each(|_| board[Cell::new(rng.within(8..=255), rng.below(256))] = b'A');
    assert_within_bound(Problem::Maze, &board);
}

#[test]
fn a_field_of_keys_just_before_the_exit_does_not_overdraw_the_budget() {
    for (rows, cols) in [(18, 57), (37, 53), (126, 25)] {
        for distance in 4..cols - 8 {
            let (mut board, rng) = (Board::filled(rows, cols, b'.'), &mut CaseRng::new(9, distance as u64));
            board.cells_mut().iter_mut().for_each(|cell| *cell = rng.pick(b"abcdefABCDEF......"));
            (board[Cell::new(rows / 2, 7)], board[Cell::new(rows / 2, 7 + distance)]) = (b'0', b'1');
            assert_within_bound(Problem::Maze, &board);
        }
    }
}

#[test]
fn a_wide_frontier_on_many_floors_is_not_handed_over_at_a_loss() {
    let mut board = Board::filled(16, 64, b'.');
    stamp(
        &mut board,
        "1fFdeCCECfdBbB1dAAbF#DFAB1 EcEabDCACFAFE1BBaDFE#aACBC 1....#....d###CAEcC####### ...D.a..#....aDBEEB#######
         ..#.d.......##C1DDEFD..... ...a........##eBEdAcC..... ..FC#..F....##FCFBfFb..... ...EE#.B.....#aeEAbDF.....
         #.d#Fc...........ABCe....# eC##....D.C.fA#.a1.1.FBE1e 1#E#0BA..................1 ####F##.....C.....eCeCeCe#
         ...##...#.........1#1#1#1. .B.#..............######## ...#a.#.#..c............## .F.#a....b#...##.#..f#.###",
    );
    assert_within_bound(Problem::Maze, &board);
}

#[test]
fn a_start_behind_doors_does_not_pay_for_the_maze_beyond() {
    for (_, family) in families().filter(|(descriptor, _)| descriptor.problem == Problem::Maze) {
        for side in [16, 17, 49, 64, 130] {
            let mut board =
                (family.build)(BoardSpec { rows: side, cols: side, walls: 100 }, &mut CaseRng::new(7, 0));
            board.cells_mut().iter_mut().filter(|cell| **cell == b'0').for_each(|cell| *cell = b'.');
            stamp(&mut board, "0A A.");
            assert_within_bound(Problem::Maze, &board);
        }
    }
}

#[test]
fn a_tall_narrow_board_takes_no_more_work_or_memory_than_it_must() {
    for cols in [2, 3, 4, 5, 9] {
        let mut board = zigzag(60_000, cols);
        (board[Cell::new(0, 0)], board[Cell::new(59_997, 0)]) = (b'S', b'F');
        let mut pair = Pair::new(Problem::Queen);
        assert!(pair.ratio(&board).unwrap() <= BOUND);
        assert!(pair.auto.bytes() <= pair.textbook.bytes(), "{cols} columns");
    }
}

#[test]
fn a_short_search_for_cliffs_finds_none() {
    for problem in PROBLEMS {
        let mut pair = Pair::new(problem);
        for seed in 0..30 {
            let (ratio, board) = pair.climb(seed, 150);
            assert!(ratio <= BOUND, "{ratio:.2} on\n{board}");
        }
    }
}

#[test]
fn an_exit_in_a_pocket_or_a_wall_across_the_board_is_seen_without_searching_it_all() {
    let (mut maze, mut board) = (Board::filled(50, 50, b'.'), Board::filled(900, 900, b'.'));
    stamp(&mut maze, "1.# ### 0..");
    let rng = &mut CaseRng::new(10, 0);
    for (index, cell) in board.cells_mut().iter_mut().enumerate() {
        *cell = if index % 900 == 450 || rng.below(5) == 0 { b'X' } else { b'.' };
    }
    (board[Cell::new(30, 30)], board[Cell::new(870, 870)]) = (b'S', b'F');
    for (problem, board) in [(Problem::Maze, maze), (Problem::Queen, board)] {
        let ratio = Pair::new(problem).ratio(&board).unwrap();
        assert!(ratio < 0.05, "{problem}: {ratio:.3}");
    }
}

#[test]
fn no_engine_outgrows_its_footprint() {
    for (descriptor, family) in families() {
        let engines =
            descriptor.engines.iter().map(|engine| Variant { engine: engine.name, ..Variant::default() });
        let layouts = Layout::ALL.iter().map(|&layout| Variant {
            engine: TEXTBOOK,
            layout: Some(layout),
            ..Variant::default()
        });
        let variants: Vec<Variant> = engines.chain(layouts).collect();
        for (rows, cols) in [(16, 16), (50, 50), (9, 1500), (1500, 9), (150, 200)] {
            let walls = family.walls.clone().map_or(0, |walls| *walls.start());
            let board = (family.build)(BoardSpec { rows, cols, walls }, &mut CaseRng::new(8, 0));
            for &variant in &variants {
                let mut scratch = Scratch::new(variant);
                let footprint = scratch.footprint(descriptor.problem, board.grid(), false).unwrap();
                if scratch.prepare(descriptor.problem, board.grid()).map(|board| board.solve()).is_ok() {
                    let bytes = scratch.bytes();
                    assert!(
                        bytes <= footprint,
                        "{variant:?} took {bytes} of {footprint} on {} {rows}x{cols}",
                        family.name
                    );
                }
            }
            let mut scratch = Scratch::new(Variant::default());
            scratch.solve_with_path(descriptor.problem, board.grid(), &mut Vec::new()).unwrap();
            assert!(
                scratch.bytes() <= scratch.footprint(descriptor.problem, board.grid(), true).unwrap(),
                "{}",
                family.name
            );
        }
    }
}
