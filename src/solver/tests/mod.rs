//! Conformance: every engine, layout and instruction set against the oracle.
//!
//! Each test keeps its scratch from board to board, so state that one case leaves behind shows up too.

mod oracle;

use super::{AUTO, Buffers, Extras, Problem, Scratch, TEXTBOOK, Variant, instruction_sets};
use crate::dataset::families;
use crate::grid::family::{Dice, Shape, labyrinth};
use crate::grid::layout::Layout;
use crate::grid::{Board, Cell, Refusal};

struct Contenders {
    problem: Problem,
    all: Vec<(Variant, Scratch)>,
}

impl Contenders {
    fn of(problem: Problem) -> Self {
        let mut variants = vec![Variant { buffers: Buffers::Fresh, ..Variant::default() }];
        for engine in problem.engines().iter().map(|engine| engine.name) {
            let plain = Variant { engine, ..Variant::default() };
            if engine == TEXTBOOK {
                variants.extend(Layout::ALL.iter().map(|&layout| Variant { layout: Some(layout), ..plain }));
            } else {
                variants.extend(instruction_sets().into_iter().map(|(_, level)| Variant { level, ..plain }));
            }
        }
        Self { problem, all: variants.into_iter().map(|variant| (variant, Scratch::new(variant))).collect() }
    }

    fn agree_on(&mut self, board: &Board) -> Option<u32> {
        let expected = oracle::fewest_moves(self.problem, board);
        self.expect(board, Ok(expected));
        expected
    }

    fn expect(&mut self, board: &Board, expected: Result<Option<u32>, Refusal>) {
        for (variant, scratch) in &mut self.all {
            match scratch.solve(board.grid(), Some(self.problem), Extras::default()) {
                Err(Refusal::TakesOnly(_)) if ![AUTO, TEXTBOOK].contains(&variant.engine) => {}
                answer => {
                    assert_eq!(answer.map(|solution| solution.moves), expected, "{variant:?} on\n{board}")
                }
            }
        }
    }
}

/// Puts each mark on a cell of its own.
fn mark(board: &mut Board, marks: &[u8], dice: &mut Dice) {
    let mut taken = Vec::new();
    for _ in 0..marks.len().min(board.rows() * board.cols()) {
        let free = std::iter::repeat_with(|| dice.below(board.rows() * board.cols()))
            .find(|cell| !taken.contains(cell));
        taken.extend(free);
    }
    taken.into_iter().zip(marks).for_each(|(cell, &mark)| board.cells_mut()[cell] = mark);
}

fn random(problem: Problem, rows: usize, cols: usize, dice: &mut Dice) -> Board {
    let mut board = Board::filled(rows, cols, b'.');
    let thin = rows.min(cols) < 3;
    let (walls, things): (usize, &[u8]) = match problem {
        Problem::Queen => (dice.pick(&[2, 10, 30, 45, 55]), b"Xx#"),
        Problem::Maze => {
            (dice.pick(&[5, 20, 35, 45]), dice.pick(&[&b"#"[..], b"###ABCDEF", b"####AaBbCDEFABCDEF"]))
        }
    };
    for cell in board.cells_mut() {
        if dice.below(if thin { 40 * rows * cols } else { 100 }) < walls {
            *cell = dice.pick(things);
        }
    }
    let marks: &[&[u8]] = match problem {
        Problem::Queen => &[b"SF", b"sf"],
        Problem::Maze => &[b"01", b"01aA", b"01abcdefABCDEF", b"0111aabbccddeeffABCDEFABCDEF", b"0abc"],
    };
    mark(&mut board, dice.pick(marks), dice);
    board
}

/// Every board of this size over `alphabet` that has each of `once` exactly once.
fn every_board(rows: usize, cols: usize, alphabet: &[u8], once: &[u8], mut visit: impl FnMut(&Board)) {
    let mut board = Board::filled(rows, cols, 0);
    for mut number in 0..alphabet.len().pow((rows * cols) as u32) {
        for cell in board.cells_mut() {
            (*cell, number) = (alphabet[number % alphabet.len()], number / alphabet.len());
        }
        if once.iter().all(|mark| board.cells_mut().iter().filter(|cell| *cell == mark).count() == 1) {
            visit(&board);
        }
    }
}

#[test]
fn engines_agree_on_all_tiny_boards() {
    let mut queens = Contenders::of(Problem::Queen);
    for (rows, cols) in [(1, 2), (2, 1), (1, 5), (5, 1), (2, 2), (2, 4), (4, 2), (3, 3)] {
        every_board(rows, cols, b".XSF", b"SF", |board| _ = queens.agree_on(board));
    }
    let mut mazes = Contenders::of(Problem::Maze);
    for (rows, cols, alphabet) in
        [(1, 1, "0"), (2, 2, ".#01aAfF"), (1, 5, ".01aAfF"), (5, 1, ".01aA"), (2, 3, ".#01aA")]
    {
        every_board(rows, cols, alphabet.as_bytes(), b"0", |board| _ = mazes.agree_on(board));
    }
}

/// The sides straddle every size at which an engine changes its layout. Large and small take turns.
fn agree_on_random_boards(problem: Problem, sides: &[usize], boards: u64) {
    let mut contenders = Contenders::of(problem);
    let mut solvable = 0;
    for case in 0..boards {
        let dice = &mut Dice::new(sides[0] as u64, case);
        let (rows, cols) = (dice.pick(sides), dice.pick(sides));
        solvable += u64::from(contenders.agree_on(&random(problem, rows, cols, dice)).is_some());
        contenders.agree_on(&random(problem, 3, 4, dice));
    }
    assert!(solvable > boards / 4, "only {solvable} of {boards} boards have a way");
}

#[test]
fn engines_agree_on_sides_around_8_16_and_32() {
    for problem in Problem::ALL {
        agree_on_random_boards(problem, &[7, 8, 9, 15, 16, 17, 31, 32, 33], 600);
    }
}

#[test]
fn engines_agree_on_sides_around_64() {
    for problem in Problem::ALL {
        agree_on_random_boards(problem, &[55, 56, 57, 63, 64, 65, 9, 120, 121, 128, 129], 100);
    }
}

#[test]
fn engines_agree_on_sides_around_256() {
    for problem in Problem::ALL {
        agree_on_random_boards(problem, &[255, 256, 257, 248, 249, 70], 10);
    }
}

#[test]
fn engines_agree_on_single_rows_and_columns() {
    for problem in Problem::ALL {
        let mut contenders = Contenders::of(problem);
        for length in (2..140).chain([511, 512, 513, 1500]) {
            let dice = &mut Dice::new(1, length as u64);
            contenders.agree_on(&random(problem, 1, length, dice));
            contenders.agree_on(&random(problem, length, 1, dice));
        }
    }
}

#[test]
fn engines_agree_on_every_family() {
    let mut contenders = Problem::ALL.map(Contenders::of);
    for family in families() {
        let contenders = contenders
            .iter_mut()
            .find(|contenders| family.name.starts_with(contenders.problem.name()))
            .unwrap();
        for (case, (rows, cols)) in (0..).zip([(16, 16), (31, 29), (50, 50), (64, 63), (75, 131)]) {
            let dice = &mut Dice::new(2, case);
            let walls = family.walls.clone().map_or(0, |walls| dice.within(walls));
            contenders.agree_on(&(family.build)(Shape { rows, cols, walls }, dice));
        }
    }
}

/// Labyrinths with halls in them make `auto` change its method back and forth.
#[test]
fn engines_agree_where_corridors_and_halls_take_turns() {
    for problem in Problem::ALL {
        let mut contenders = Contenders::of(problem);
        for case in 0..120 {
            let dice = &mut Dice::new(3, case);
            let sides = if case < 16 { 60..=190 } else { 17..=64 };
            let (rows, cols) = (dice.within(sides.clone()), dice.within(sides));
            let hall = if case < 16 { 45 } else { dice.within(1..=4) };
            let mut board = labyrinth(Shape { rows, cols, walls: 0 }, b'#', dice);
            for _ in 0..case % 4 {
                let (top, left) = (dice.below(rows - hall), dice.below(cols - hall));
                (0..hall * hall)
                    .for_each(|cell| board[Cell::new(top + cell / hall, left + cell % hall)] = b'.');
            }
            mark(&mut board, if problem == Problem::Queen { b"SF" } else { b"01aabbccdefABCDEF" }, dice);
            contenders.agree_on(&board);
        }
    }
}

#[test]
fn engines_count_past_65535_moves() {
    // A zigzag, down which the queen moves one cell at a time.
    let mut zigzag = Board::filled(70_000, 2, b'X');
    (0..70_000).for_each(|row| zigzag[Cell::new(row, row % 2)] = b'.');
    (zigzag[Cell::new(0, 0)], zigzag[Cell::new(69_999, 1)]) = (b'S', b'F');
    assert_eq!(Contenders::of(Problem::Queen).agree_on(&zigzag), Some(69_999));

    let mut corridor = Board::filled(8, 40_000, b'#');
    corridor.cells_mut()[..40_000].fill(b'.');
    corridor.cells_mut()[..3].copy_from_slice(b"1A0");
    corridor[Cell::new(0, 39_999)] = b'a';
    assert_eq!(Contenders::of(Problem::Maze).agree_on(&corridor), Some(2 * 39_997 + 2));
}

#[test]
fn engines_refuse_every_byte_that_is_no_cell_wherever_it_stands() {
    for problem in Problem::ALL {
        let mut contenders = Contenders::of(problem);
        let unique: &[u8] = if problem == Problem::Queen { b"SsFf" } else { b"0" };
        for (rows, cols) in [(2, 3), (16, 16), (31, 32), (9, 64), (66, 67), (3, 130)] {
            let dice = &mut Dice::new(4, cols as u64);
            let board = random(problem, rows, cols, dice);
            let (marks, others): (Vec<_>, Vec<_>) =
                board.grid().cells().partition(|(_, byte)| unique.contains(byte));
            for byte in (0..=255).filter(|byte| !problem.has_cell(*byte) || unique.contains(byte)) {
                let mut broken = board.clone();
                broken[if byte % 8 == 0 { others[others.len() - 1].0 } else { dice.pick(&others).0 }] = byte;
                contenders.expect(&broken, Err(Refusal::Invalid));
            }
            for (cell, _) in marks {
                let mut broken = board.clone();
                broken[cell] = b'.';
                contenders.expect(&broken, Err(Refusal::Invalid));
            }
            contenders.agree_on(&board);
        }
    }
}

#[test]
fn the_problem_is_recognised_whichever_came_before() {
    let mut scratch = Scratch::new(Variant::default());
    for (picture, problem, moves) in
        [("0F1f", Problem::Maze, None), ("S#F ...", Problem::Queen, Some(2))].repeat(2)
    {
        let solution = scratch.solve(Board::drawn(picture).grid(), None, Extras::default()).unwrap();
        assert_eq!((solution.problem, solution.moves), (problem, moves));
    }
}
