//! Conformance tests on labyrinths. The `Corridors` method declines a board under several conditions, and
//! each condition is tested with boards on both sides of it.

use gridrush_engines::family::{BoardSpec, CaseRng, labyrinth};
use gridrush_engines::{AUTO, Board, Cell, Limits, Method, Problem, SearchLog};

use crate::boards::{mark_floor, stamp, tree};
use crate::contenders::Contenders;

/// Returns the variants of `auto` for every instruction set, layout and step limit.
fn autos(problem: Problem) -> Contenders {
    let mut contenders = Contenders::of(problem);
    contenders.all.retain(|(variant, _)| variant.engine == AUTO);
    contenders
}

fn on_lattice(rows: usize, cols: usize, rng: &mut CaseRng) -> Board {
    labyrinth(BoardSpec { rows, cols, walls: 0 }, b'#', rng)
}

/// Checks all variants against the oracle on `board`, and returns the search log of the default variant.
fn check(contenders: &mut Contenders, board: &Board) -> SearchLog {
    let earlier = contenders.searches.len();
    contenders.agree_on(board);
    contenders.searches[earlier].1
}

/// Adds loops to a labyrinth by removing `loops` random walls that lie between two cells of its lattice.
fn add_loops(board: &mut Board, loops: usize, rng: &mut CaseRng) {
    let is_between = |cell: &Cell| (cell.row + cell.col) % 2 == 1;
    let mut walls: Vec<Cell> =
        board.grid().cells().filter(|it| it.1 == b'#').map(|it| it.0).filter(is_between).collect();
    (0..loops).for_each(|_| board[walls.swap_remove(rng.below(walls.len()))] = b'.');
}

/// Asserts that the `Corridors` method finishes the search on at least one of `boards`, but not on the last
/// one.
#[track_caller]
fn assert_crosses_a_limit(problem: Problem, boards: impl Iterator<Item = Board>) {
    let mut contenders = autos(problem);
    let methods: Vec<Method> = boards.map(|board| check(&mut contenders, &board).finished_by()).collect();
    assert!(
        methods.contains(&Method::Corridors) && methods[methods.len() - 1] != Method::Corridors,
        "{methods:?}"
    );
}

#[test]
fn engines_agree_on_trees_and_labyrinths_with_holes() {
    for problem in [Problem::Queen, Problem::Maze] {
        let mut contenders = autos(problem);
        for case in 0..400 {
            let rng = &mut CaseRng::new(15, case);
            let longest = if case % 4 == 0 { 140 } else { 70 };
            let rows = rng.within(9..=longest);
            let cols = rng.within(33..=longest);
            let branching = rng.pick(&[0, 0, 3, 50]);
            let mut board = match case % 3 {
                0 => on_lattice(rows, cols, rng),
                _ => tree(rows, cols, branching, case % 6 == 1, rng),
            };
            for _ in 0..rng.pick(&[0, 0, 0, 1, 5, 80]) {
                board[Cell::new(rng.below(rows), rng.below(cols))] = rng.pick(b"..#");
            }
            let marks: &[&[u8]] = match problem {
                Problem::Queen => &[b"SF"],
                _ => &[b"0", b"01", b"0111", b"01aA", b"01abcdefABCDEF", b"011aabbccddeeffAABBCDEF"],
            };
            mark_floor(&mut board, rng.pick(marks), rng);
            contenders.agree_on(&board);
        }
        let logs = || contenders.searches.iter().filter(|it| it.0 == Limits::DEFAULT).map(|it| it.1);
        let by_corridors = logs().filter(|log| log.finished_by() == Method::Corridors).count();
        assert!(by_corridors > logs().count() / 10, "{by_corridors} of {}", logs().count());
        let other = if problem == Problem::Queen { Method::Rays } else { Method::Walk };
        assert!(logs().any(|log| log.has_switched(other, Method::Corridors)));
        assert!(logs().any(|log| log.has_switched(Method::Corridors, other)));
        assert!(
            problem == Problem::Queen
                || logs().any(|log| log.has_switched(Method::Detours, Method::Corridors))
        );
    }
}

/// Builds a labyrinth with the start and the goal in opposite corners.
fn far_apart(rows: usize, cols: usize, [start, goal]: [u8; 2]) -> Board {
    let mut board = on_lattice(rows, cols, &mut CaseRng::new(16, 0));
    board[Cell::new(0, 0)] = start;
    board[Cell::new((rows - 1) / 2 * 2, (cols - 1) / 2 * 2)] = goal;
    board
}

#[test]
fn the_chessboard_takes_labyrinths_of_up_to_64_by_64_without_letters() {
    let mut contenders = autos(Problem::Maze);
    for case in 0..200 {
        let rng = &mut CaseRng::new(23, case);
        let rows = rng.pick(&[1, 2, 17, 33, 63, 64, 65]);
        let cols = rng.pick(&[17, 33, 63, 64, 65]);
        let mut board =
            if case % 2 == 0 { on_lattice(rows, cols, rng) } else { tree(rows, cols, 3, true, rng) };
        // Add a random wall, which may cut the start off from the goal.
        board[Cell::new(rng.below(rows), rng.below(cols))] = b'#';
        let marks = rng.pick(&[&b"01"[..], b"01", b"011", b"01a"]);
        mark_floor(&mut board, marks, rng);
        let is_taken = check(&mut contenders, &board).finished_by() == Method::Chessboard;
        assert_eq!(is_taken, rows.max(cols) <= 64 && marks == b"01", "{board}");
    }
}

#[test]
fn the_corridors_decline_a_maze_with_many_loops() {
    let with_loops = |loops| {
        let mut board = far_apart(61, 65, *b"01");
        add_loops(&mut board, loops, &mut CaseRng::new(17, 0));
        board
    };
    assert_crosses_a_limit(Problem::Maze, (0..40).map(with_loops));
}

#[test]
fn the_corridors_decline_a_maze_with_many_keys_or_doors() {
    // As the count grows, keys exceed the limit on graph nodes, and then the limit on marks (keys, doors,
    // start and exits). Doors exceed the limit on Bellman-Ford rounds first.
    for letters in [b"abcdef", b"aAbBcC"] {
        let with_letters = |count| {
            let mut board = far_apart(41, 41, *b"01");
            mark_floor(&mut board, &letters.repeat(20)[..count], &mut CaseRng::new(18, 0));
            board
        };
        assert_crosses_a_limit(Problem::Maze, (0..100).map(with_letters));
    }
}

/// Builds a corridor that winds down and up across the board, with a dead end of `teeth` cells branching off
/// on every other row.
fn comb(teeth: usize, [start, goal]: [u8; 2]) -> Board {
    const SIDE: usize = 255;
    let mut board = Board::filled(SIDE, SIDE, b'#');
    let pitch = teeth + 2;
    let spines = SIDE / pitch;
    for spine in 0..spines {
        for row in 0..SIDE {
            let is_link = spine + 1 < spines && row == if spine % 2 == 0 { SIDE - 1 } else { 0 };
            let length = if is_link {
                pitch
            } else if row % 2 == 0 {
                teeth + 1
            } else {
                1
            };
            board.cells_mut()[row * SIDE + spine * pitch..][..length].fill(b'.');
        }
    }
    board[Cell::new(0, 0)] = start;
    board[Cell::new(SIDE - 2, (spines - 1) * pitch)] = goal;
    board
}

#[test]
fn the_corridors_decline_a_tree_with_many_forks() {
    // Short dead ends are filled in, so only the longer teeth leave forks. The queen is not tested, because
    // she would cross these straight corridors before `auto` tried the `Corridors` method.
    assert_crosses_a_limit(Problem::Maze, [2, 4, 8, 16, 26, 30].into_iter().map(|teeth| comb(teeth, *b"01")));
}

#[test]
fn the_corridors_give_up_on_one_long_corridor() {
    let mut contenders = autos(Problem::Queen);
    let one_corridor = comb(0, *b"SF");
    assert!(check(&mut contenders, &one_corridor).has_switched(Method::Corridors, Method::Rays));
}

#[test]
fn the_corridors_decline_a_board_that_would_be_mostly_padding() {
    for (problem, ends) in [(Problem::Queen, b"SF"), (Problem::Maze, b"01")] {
        assert_crosses_a_limit(problem, (26..34).rev().map(|cols| far_apart(801, cols, *ends)));
    }
}

#[test]
fn the_corridors_decline_a_queen_board_with_a_loop_or_a_diagonal_gap() {
    let with_loops = |loops| {
        let mut board = far_apart(141, 141, *b"SF");
        add_loops(&mut board, loops, &mut CaseRng::new(17, 0));
        board
    };
    assert_crosses_a_limit(Problem::Queen, [0, 1, 2, 4, 8].into_iter().map(with_loops));

    // Try each picture on several labyrinths, because stamping it onto one may create a loop or cut off the
    // start.
    let mut contenders = autos(Problem::Queen);
    let mut is_ever_finished = |picture| {
        (0..8).any(|case| {
            let mut board = on_lattice(141, 141, &mut CaseRng::new(16, case));
            board[Cell::new(140, 140)] = b'F';
            stamp(&mut board, picture);
            check(&mut contenders, &board).finished_by() == Method::Corridors
        })
    };
    assert!(is_ever_finished("S.. ##. ..."));
    assert!(!is_ever_finished("S## #.. .#."));
}

/// The sizes cover both widths of the stored arrival times: 16 bits in a small maze, and 32 bits in a large
/// one.
#[test]
fn the_corridors_count_keys_and_doors_in_mazes_of_every_size() {
    let mut contenders = autos(Problem::Maze);
    for side in [41, 63, 65, 89, 193, 301] {
        let is_finished_by_corridors = |case| {
            let rng = &mut CaseRng::new(22, case);
            let mut board = on_lattice(side, side, rng);
            mark_floor(&mut board, b"01aabbccABC", rng);
            let log = check(&mut contenders, &board);
            log.finished_by() == Method::Corridors
        };
        assert!((0..20).any(is_finished_by_corridors), "side {side}");
    }
    assert!(contenders.traces.iter().any(|(_, log)| log.finished_by() == Method::Corridors));
}
