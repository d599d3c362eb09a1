//! Tests of `Queries`, which searches one prepared board between many pairs of start and goal.

use gridrush_engines::family::CaseRng;
use gridrush_engines::{Board, Cell, Problem, Refusal, Scratch, Terrain, Variant};

use crate::boards::{halls_and_corridors, random};
use crate::contenders::{Contenders, PROBLEMS, must_decline};
use crate::oracle;

/// Returns a copy of `board` whose start and goals are replaced by `start` and `goal`.
fn with_ends(problem: Problem, board: &Board, start: Cell, goal: Cell) -> Board {
    let marks: &[u8] = if problem == Problem::Maze { b"01" } else { b"SFsf" };
    let mut moved = board.clone();
    moved.cells_mut().iter_mut().filter(|cell| marks.contains(cell)).for_each(|cell| *cell = b'.');
    moved[start] = marks[0];
    moved[goal] = marks[1];
    moved
}

#[test]
fn every_engine_answers_many_pairs_on_one_prepared_board() {
    for problem in PROBLEMS {
        let mut contenders = Contenders::of(problem);
        for case in 0..60 {
            let rng = &mut CaseRng::new(5, case);
            let [rows, cols] = [(); 2].map(|()| rng.pick(&[3, 5, 12, 30, 50, 70, 130]));
            let mut board = if case % 3 == 0 {
                halls_and_corridors(problem, case + 15)
            } else {
                random(problem, rows, cols, rng)
            };
            if case % 4 == 1 && problem == Problem::Maze {
                let walls = board.grid().cells().map(|(_, byte)| byte == b'#');
                board =
                    Terrain::from_walls(problem, (board.rows(), board.cols()), walls).unwrap().grid().into();
            }
            let floor: Vec<Cell> =
                board.grid().cells().filter(|it| b".0S".contains(&it.1)).map(|it| it.0).collect();
            let pairs =
                (0..5).map(|_| (rng.pick(&floor), rng.pick(&floor))).filter(|(start, goal)| start != goal);
            let answer = |(start, goal)| {
                (start, goal, oracle::fewest_moves(problem, &with_ends(problem, &board, start, goal)))
            };
            let expected: Vec<_> = pairs.map(answer).collect();
            for (variant, scratch) in
                contenders.all.iter_mut().filter(|it| !must_decline(it.0.engine, &board))
            {
                let mut queries = scratch.prepare(problem, board.grid()).unwrap().for_queries();
                for &(start, goal, moves) in &expected {
                    assert_eq!(
                        queries.moves(start, goal),
                        Ok(moves),
                        "{variant:?}, {start:?} to {goal:?} on\n{board}"
                    );
                }
            }
        }
    }
}

#[test]
fn an_end_must_be_floor_on_the_board() {
    let board = Board::drawn("0.a#1");
    let mut scratch = Scratch::new(Variant::default());
    let mut queries = scratch.prepare(Problem::Maze, board.grid()).unwrap().for_queries();
    let answers = [0, 1, 2, 3, 5].map(|col| queries.moves(Cell::new(0, 1), Cell::new(0, col)).unwrap());
    assert_eq!(answers, [Some(1), Some(0), None, None, None]);
}

#[test]
fn a_goal_that_is_one_landmark_too_many_is_refused() {
    let board = Board::drawn(&format!("0.{}", "a".repeat(63)));
    let mut scratch = Scratch::new(Variant { engine: "landmarks", ..Variant::default() });
    let mut queries = scratch.prepare(Problem::Maze, board.grid()).unwrap().for_queries();
    assert!(matches!(queries.moves(Cell::new(0, 0), Cell::new(0, 1)), Err(Refusal::TakesOnly(_))));
}
