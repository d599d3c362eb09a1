//! Tests of batches, which solve several small queen boards at once, one in each SIMD lane.

use gridrush_engines::family::CaseRng;
use gridrush_engines::{AUTO, Board, Buffers, Cell, Problem, Refusal, Scratch};

use crate::boards::{every_board, mark_floor, random, tree, zigzag};
use crate::contenders::Contenders;
use crate::oracle;

/// Returns a `Scratch` for `auto` on every instruction set.
fn scratches() -> impl Iterator<Item = Scratch> {
    let all = Contenders::of(Problem::Queen).all.into_iter();
    all.filter(|(variant, _)| variant.engine == AUTO && variant.buffers == Buffers::Reuse).map(|it| it.1)
}

fn solve_together(scratch: &mut Scratch, boards: &[Board]) -> Vec<Option<u32>> {
    for (number, board) in boards.iter().enumerate() {
        assert_eq!(scratch.push_to_batch(Problem::Queen, &board.grid(), number), Ok(true));
    }
    let mut answers = vec![None; boards.len()];
    for solved in scratch.finish_batches() {
        assert_eq!(answers[solved.number].replace(solved.moves), None, "a board is answered twice");
    }
    answers
}

#[test]
fn batches_of_any_length_agree_with_the_oracle() {
    let rng = &mut CaseRng::new(20, 0);
    let mut boards = Vec::new();
    every_board(3, 3, b".XSF", b"SF", |board| boards.push(board.clone()));
    for case in 0..3000 {
        let rows = rng.within(1..=32);
        let cols = rng.within(2..=32);
        if case % 5 == 0 && rows > 3 && cols > 3 {
            // Add a board with a long path. It occupies its SIMD lane while many other boards pass through
            // the other lanes.
            let mut board = if case % 2 == 0 { tree(rows, cols, 5, true, rng) } else { zigzag(rows, cols) };
            mark_floor(&mut board, b"SF", rng);
            boards.push(board);
        } else {
            boards.push(random(Problem::Queen, rows, cols, rng));
        }
    }
    let expected: Vec<_> = boards.iter().map(|board| oracle::fewest_moves(Problem::Queen, board)).collect();
    for mut scratch in scratches() {
        for length in [1, 7, 17, boards.len()] {
            let answers: Vec<_> =
                boards.chunks(length).flat_map(|batch| solve_together(&mut scratch, batch)).collect();
            assert!(answers == expected, "batches of {length}");
        }
    }
}

#[test]
fn a_batch_takes_queen_boards_of_up_to_32_by_32() {
    let rng = &mut CaseRng::new(21, 0);
    for mut scratch in scratches() {
        for (rows, cols) in [(32, 32), (33, 32), (32, 33)] {
            let board = random(Problem::Queen, rows, cols, rng);
            assert_eq!(scratch.push_to_batch(Problem::Queen, &board.grid(), 0), Ok(rows == cols));
        }
        assert_eq!(scratch.push_to_batch(Problem::Maze, &Board::drawn("01").grid(), 0), Ok(false));
    }
}

#[test]
fn a_refused_board_leaves_nothing_behind_for_the_next_in_its_lane() {
    let mut open = Board::filled(8, 32, b'.');
    open[Cell::new(0, 0)] = b'S';
    let walled = [Board::drawn("SXF"), Board::drawn("S.F")];
    for mut scratch in scratches() {
        for last in [b'.', b'S', b'?'] {
            open[Cell::new(7, 31)] = last;
            assert_eq!(scratch.push_to_batch(Problem::Queen, &open.grid(), 9), Err(Refusal::BreaksRules));
            assert_eq!(solve_together(&mut scratch, &walled), [None, Some(1)]);
        }
    }
}
