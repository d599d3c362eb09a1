//! Conformance tests, which compare every engine, layout and instruction set with the naive solver in
//! `oracle`.

use gridrush_engines::family::{BoardSpec, CaseRng, families};
use gridrush_engines::{
    Board, Cell, Descriptor, Limits, Method, Problem, Recogniser, Refusal, Scratch, SearchLog, Variant,
};

use crate::boards::{every_board, halls_and_corridors, random};
use crate::contenders::{Contenders, PROBLEMS};
use crate::oracle;

/// Asserts that each of `methods` finished at least one search of `auto` with the default limits. Each method
/// that can retrace a path must also have returned one.
#[track_caller]
fn assert_finished(contenders: &Contenders, methods: &[Method]) {
    for &method in methods {
        let count = |logs: &[(Limits, SearchLog)]| {
            logs.iter()
                .filter(|(limits, log)| *limits == Limits::DEFAULT && log.finished_by() == method)
                .count()
        };
        assert!(count(&contenders.searches) > 0, "{method:?} finished no search");
        let keeps_trail =
            ![Method::Textbook, Method::Contour, Method::Chessboard, Method::Detours].contains(&method);
        assert!(count(&contenders.traces) > 0 || !keeps_trail, "{method:?} gave no path");
    }
}

/// Asserts that `auto`, with the default limits, made each `(from, to)` switch between methods, both in a
/// plain search and in a search that returned a path.
#[track_caller]
fn assert_switched(contenders: &Contenders, switches: &[(Method, Method)]) {
    for &(from, to) in switches {
        for logs in [&contenders.searches, &contenders.traces] {
            let has_run =
                logs.iter().any(|(limits, log)| *limits == Limits::DEFAULT && log.has_switched(from, to));
            assert!(has_run, "{from:?} never switched to {to:?}");
        }
    }
}

#[test]
fn engines_agree_on_all_tiny_boards() {
    for mut contenders in [Problem::Queen, Problem::King].map(Contenders::of) {
        for (rows, cols) in [(1, 2), (2, 1), (1, 5), (5, 1), (2, 2), (2, 4), (4, 2), (3, 3)] {
            every_board(rows, cols, b".XSF", b"SF", |board| _ = contenders.agree_on(board));
        }
    }
    let mut mazes = Contenders::of(Problem::Maze);
    for (rows, cols, alphabet) in
        [(1, 1, "0"), (2, 2, ".#01aAfF"), (1, 5, ".01aAfF"), (5, 1, ".01aA"), (2, 3, ".#01aA")]
    {
        every_board(rows, cols, alphabet.as_bytes(), b"0", |board| _ = mazes.agree_on(board));
    }
}

/// Checks random boards whose height and width are drawn from `sides`. Callers pick values on both sides of
/// each size at which an engine changes its layout. A tiny board follows each board, so that large and small
/// boards alternate.
fn agree_on_random_boards(problem: Problem, sides: &[usize], boards: u64) {
    let mut contenders = Contenders::of(problem);
    let mut solvable = 0;
    for case in 0..boards {
        let rng = &mut CaseRng::new(sides[0] as u64, case);
        let rows = rng.pick(sides);
        let cols = rng.pick(sides);
        solvable += u64::from(contenders.agree_on(&random(problem, rows, cols, rng)).is_some());
        contenders.agree_on(&random(problem, 3, 4, rng));
    }
    assert!(solvable > boards / 4, "only {solvable} of {boards} boards have a path");
}

#[test]
fn engines_agree_on_sides_around_8_16_and_32() {
    for problem in PROBLEMS {
        agree_on_random_boards(problem, &[7, 8, 9, 15, 16, 17, 31, 32, 33], 600);
    }
}

#[test]
fn engines_agree_on_sides_around_64() {
    for problem in PROBLEMS {
        agree_on_random_boards(problem, &[55, 56, 57, 63, 64, 65, 9, 120, 121, 128, 129], 100);
    }
}

#[test]
fn engines_agree_on_sides_around_256() {
    for problem in PROBLEMS {
        agree_on_random_boards(problem, &[255, 256, 257, 248, 249, 70], 10);
    }
}

#[test]
fn engines_agree_on_single_rows_and_columns() {
    for problem in PROBLEMS {
        let mut contenders = Contenders::of(problem);
        for length in (2..140).chain([511, 512, 513, 1500]) {
            let rng = &mut CaseRng::new(1, length as u64);
            contenders.agree_on(&random(problem, 1, length, rng));
            contenders.agree_on(&random(problem, length, 1, rng));
        }
    }
}

#[test]
fn engines_agree_on_every_family() {
    let mut contenders = PROBLEMS.map(Contenders::of);
    for (descriptor, family) in families() {
        for (case, (rows, cols)) in (0..).zip([(16, 16), (31, 29), (50, 50), (64, 63), (75, 131), (9, 300)]) {
            let rng = &mut CaseRng::new(2, case);
            let walls = family.walls.clone().map_or(0, |walls| rng.within(walls));
            let board = (family.build)(BoardSpec { rows, cols, walls }, rng);
            contenders[descriptor.problem as usize].agree_on(&board);
            if descriptor.problem == Problem::Queen {
                contenders[Problem::King as usize].agree_on(&board);
            }
        }
    }
    for Contenders { fields, .. } in &contenders {
        let plain = fields.iter().filter(|log| log.has_used(Method::Queue)).count();
        assert!((1..fields.len() * 3 / 4).contains(&plain), "{plain} of {} fields were plain", fields.len());
    }
    let [queens, mazes, kings] = contenders;
    assert_finished(&kings, &[Method::Squares, Method::Queue]);
    assert_finished(&queens, &[Method::Pocket, Method::Blocks, Method::Rays]);
    assert_switched(&queens, &[(Method::Blocks, Method::Rays)]);
    assert_finished(
        &mazes,
        &[
            Method::Pocket,
            Method::Detours,
            Method::Bounds,
            Method::Planes,
            Method::Landmarks,
            Method::Corridors,
            Method::Walk,
        ],
    );
    assert_switched(
        &mazes,
        &[
            (Method::Bounds, Method::Planes),
            (Method::Bounds, Method::Landmarks),
            (Method::Walk, Method::Planes),
            (Method::Planes, Method::Landmarks),
            (Method::Landmarks, Method::Planes),
        ],
    );
}

#[test]
fn engines_agree_where_corridors_and_halls_take_turns() {
    let [mut queens, mazes, mut kings] = PROBLEMS.map(|problem| {
        let mut contenders = Contenders::of(problem);
        (0..160).for_each(|case| _ = contenders.agree_on(&halls_and_corridors(problem, case)));
        contenders
    });
    // On these boards the `Rays` method follows a long corridor, and then hands the search back to `Blocks`
    // in the open hall at its end.
    for case in 0..3 {
        let rng = &mut CaseRng::new(12, case);
        let mut board = Board::filled(400, 32, b'#');
        for (index, cell) in board.cells_mut().iter_mut().enumerate() {
            let row = index / 32;
            let col = index % 32;
            let is_in_corridor = row % 2 == 0 || col == [31, 0][row / 2 % 2];
            *cell =
                if (row < 200 && is_in_corridor) || (row >= 200 && rng.below(20) > 0) { b'.' } else { b'#' };
        }
        board[Cell::new(0, 0)] = b'S';
        board[Cell::new(399, 9)] = b'F';
        queens.agree_on(&board);
        kings.agree_on(&board);
    }
    assert_switched(&queens, &[(Method::Rays, Method::Blocks)]);
    assert_switched(&mazes, &[(Method::Planes, Method::Walk)]);
    assert_switched(&kings, &[(Method::Squares, Method::Queue)]);
}

/// Walls come to separate the start from the goal in all kinds of ways when about two in five cells are open.
#[test]
fn engines_agree_where_walls_barely_separate_the_ends() {
    let mut queens = Contenders::of(Problem::Queen);
    queens.all.retain(|(variant, _)| ["auto", "textbook"].contains(&variant.engine));
    let rng = &mut CaseRng::new(11, 0);
    for _ in 0..60 {
        let mut board = Board::filled(rng.within(150..=260), rng.within(150..=260), b'.');
        let rows = board.rows();
        let cols = board.cols();
        let walls = rng.within(50..=350);
        board.cells_mut().iter_mut().filter(|_| rng.below(1000) < walls).for_each(|cell| *cell = b'X');
        // Draw a wall that wanders from top to bottom. It has gaps where consecutive wall cells touch only at
        // a corner.
        let mut col = cols / 2;
        let gaps = rng.below(3);
        for row in 0..rows {
            let is_joined = rng.below(rows) >= gaps;
            board[Cell::new(row, col)] = if is_joined { b'X' } else { b'.' };
            col = (col + rng.below(3) - 1).clamp(20, cols - 20);
            board[Cell::new(row, col)] = b'X';
        }
        let ends =
            [Cell::new(rng.below(rows), rng.below(9)), Cell::new(rng.below(rows), cols - 1 - rng.below(9))];
        [board[ends[0]], board[ends[1]]] = rng.pick(&[*b"SF", *b"FS"]);
        queens.agree_on(&board);
    }
    assert_finished(&queens, &[Method::Contour]);
    assert_switched(&queens, &[(Method::Blocks, Method::Contour), (Method::Contour, Method::Blocks)]);
}

#[test]
fn engines_agree_on_mazes_without_letters_wherever_the_ends_lie() {
    let mut mazes = Contenders::of(Problem::Maze);
    mazes.all.retain(|(variant, _)| ["auto", "textbook"].contains(&variant.engine));
    let rng = &mut CaseRng::new(13, 0);
    let wide = [(3, 3968), (3, 3969), (4094, 17), (4095, 17)];
    for case in 0..300 {
        let (rows, cols) = wide
            .get(case)
            .copied()
            .unwrap_or_else(|| (rng.pick(&[2, 9, 62, 63, 70]), rng.pick(&[17, 63, 64, 65, 128, 140])));
        let mut board = Board::filled(rows, cols, b'.');
        let walls = if case < 4 { 50 } else { rng.within(0..=420) };
        board.cells_mut().iter_mut().filter(|_| rng.below(1000) < walls).for_each(|cell| *cell = b'#');
        let col = [0, 63, 64, rng.below(cols)].map(|col| col.min(cols - 1));
        board[Cell::new(
            if case < 4 { rows - 1 } else { rng.below(rows) },
            if case < 4 { cols - 1 } else { rng.pick(&col) },
        )] = b'1';
        board[Cell::new(rng.below(rows), rng.below(cols))] = b'0';
        let earlier = mazes.searches.len();
        mazes.agree_on(&board);
        assert!(
            case >= 4 || mazes.searches[earlier].1.has_used(Method::Detours) == (case % 2 == 0),
            "{rows}x{cols}"
        );
    }
    let by_detours = mazes.searches.iter().filter(|(_, log)| log.finished_by() == Method::Detours).count();
    assert!(by_detours > 1000, "{by_detours}");
}

/// The board widths are just below and above multiples of the 64-bit word size. The comb's teeth are dead
/// ends, both shorter and longer than the length that dead-end filling removes at once.
#[test]
fn engines_agree_on_combs_whose_dead_ends_hold_what_matters() {
    let mut mazes = Contenders::of(Problem::Maze);
    mazes.all.retain(|(variant, _)| ["auto", "textbook", "walk"].contains(&variant.engine));
    let rng = &mut CaseRng::new(14, 0);
    for cols in [9, 61, 62, 63, 125, 126, 127].repeat(6) {
        let mut board = Board::filled(41, cols, b'#');
        let mut tips = Vec::new();
        (0..cols).for_each(|col| board[Cell::new(20, col)] = b'.');
        for col in (0..cols).step_by(2) {
            let top = rng.below(20);
            let bottom = 21 + rng.below(20);
            (top..=bottom).for_each(|row| board[Cell::new(row, col)] = b'.');
            tips.extend([Cell::new(top, col), Cell::new(bottom, col)]);
        }
        // Put the exit in the comb's last tooth, behind a door.
        let exit = tips.split_off(tips.len() - 2)[0];
        board[exit] = b'1';
        board[Cell::new(20, exit.col - 1)] = b'A';
        for mark in *b"0ab" {
            board[tips.swap_remove(rng.below(tips.len()))] = mark;
        }
        assert!(mazes.agree_on(&board).is_some());
    }
}

#[test]
fn a_maze_with_more_arrivals_than_there_is_room_for_still_gets_its_path() {
    let mut board = Board::filled(60, 60, b'.');
    for (index, cell) in
        board.cells_mut().iter_mut().enumerate().filter(|(index, _)| index / 60 % 2 * (index % 2) == 1)
    {
        *cell = b"abcdef"[index / 2 % 6];
    }
    board[Cell::new(0, 0)] = b'0';
    board[Cell::new(59, 58)] = b'1';
    let mut scratch = Scratch::new(Variant { engine: "planes", ..Variant::default() });
    let mut path = Vec::new();
    assert_eq!(
        (
            scratch.prepare(Problem::Maze, board.grid()).unwrap().trace(&mut SearchLog::default(), &mut path),
            path.len()
        ),
        (Some(117), 0)
    );
    assert_eq!(scratch.solve_with_path(Problem::Maze, board.grid(), &mut path), Ok(Some(117)));
    assert_eq!(((Descriptor::of(Problem::Maze).check_path)(board.grid(), &path), path.len()), (Ok(()), 118));
}

#[test]
fn engines_count_past_65535_moves() {
    // A zigzag, down which the queen moves one cell at a time.
    let mut zigzag = Board::filled(70_000, 2, b'X');
    (0..70_000).for_each(|row| zigzag[Cell::new(row, row % 2)] = b'.');
    zigzag[Cell::new(0, 0)] = b'S';
    zigzag[Cell::new(69_999, 1)] = b'F';
    for problem in [Problem::Queen, Problem::King] {
        assert_eq!(Contenders::of(problem).agree_on(&zigzag), Some(69_999));
    }

    let mut corridor = Board::filled(8, 40_000, b'#');
    corridor.cells_mut()[..40_000].fill(b'.');
    corridor.cells_mut()[..3].copy_from_slice(b"1A0");
    corridor[Cell::new(0, 39_999)] = b'a';
    assert_eq!(Contenders::of(Problem::Maze).agree_on(&corridor), Some(2 * 39_997 + 2));
}

#[test]
fn engines_refuse_every_byte_that_is_no_cell_wherever_it_stands() {
    for problem in PROBLEMS {
        let mut contenders = Contenders::of(problem);
        let unique: &[u8] = if problem == Problem::Maze { b"0" } else { b"SsFf" };
        for (rows, cols) in [(2, 3), (16, 16), (31, 32), (9, 64), (66, 67), (3, 130)] {
            let rng = &mut CaseRng::new(4, cols as u64);
            let board = random(problem, rows, cols, rng);
            let (marks, others): (Vec<_>, Vec<_>) =
                board.grid().cells().partition(|(_, byte)| unique.contains(byte));
            for byte in
                (0..=255).filter(|byte| !Descriptor::of(problem).has_cell(*byte) || unique.contains(byte))
            {
                let mut broken = board.clone();
                broken[if byte % 8 == 0 { others[others.len() - 1].0 } else { rng.pick(&others).0 }] = byte;
                contenders.expect(&broken, Err(Refusal::BreaksRules));
                contenders.expect_distances(&broken, Err(Refusal::BreaksRules));
            }
            for (cell, byte) in marks {
                let mut broken = board.clone();
                broken[cell] = b'.';
                contenders.expect(&broken, Err(Refusal::BreaksRules));
                // A distance field needs only the start, so removing the goal is not an error here.
                let distances = oracle::distances(problem, &board);
                let expected =
                    if b"Ff".contains(&byte) { Ok(&distances[..]) } else { Err(Refusal::BreaksRules) };
                contenders.expect_distances(&broken, expected);
            }
            contenders.agree_on(&board);
        }
    }
}

#[test]
fn the_problem_is_recognised_whichever_came_before() {
    let mut scratch = Scratch::new(Variant::default());
    let mut recogniser = Recogniser::new(None);
    for (picture, problem, moves) in
        [("0F1f", Problem::Maze, None), ("S#F ...", Problem::Queen, Some(2))].repeat(2)
    {
        let board = Board::drawn(picture);
        let solve = |problem| Ok((problem, scratch.prepare(problem, board.grid())?.solve()));
        assert_eq!(recogniser.find(board.grid(), solve), Ok((problem, moves)));
    }
}
