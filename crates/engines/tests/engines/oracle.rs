//! A naive reference solver, which implements the rules as plainly as possible and shares no code with any
//! engine.

use std::collections::VecDeque;

use gridrush_engines::{Board, Cell, Problem};

pub fn fewest_moves(problem: Problem, board: &Board) -> Option<u32> {
    let goals = goals_of(problem);
    search(problem, board, |cell, _| goals.contains(&board[cell]))
}

/// Returns the fewest moves from the start to each cell in row-major order, with -1 for unreachable cells.
pub fn distances(problem: Problem, board: &Board) -> Vec<i32> {
    let mut distances = vec![-1; board.grid().area()];
    search(problem, board, |cell, moves| {
        let distance = &mut distances[cell.row * board.cols() + cell.col];
        *distance = if *distance == -1 { moves as i32 } else { *distance };
        false
    });
    distances
}

/// Verifies `distances` to the goals, which cover either one key set or all 64, and returns the best moves
/// that follow from them.
///
/// A distance is correct if it is 0 at a goal, and elsewhere one more than the smallest distance that a
/// single move leads to. It must be -1 if no move leads to a state that can reach a goal.
pub fn best_moves(problem: Problem, board: &Board, distances: &[i32]) -> Vec<u8> {
    let area = board.grid().area();
    let key_sets = distances.len() / area;
    let mut all = Vec::new();
    for keys in 0..key_sets as u8 {
        for (cell, byte) in board.grid().cells() {
            let distance_of = |(cell, keys): State| {
                distances[usize::from(keys) * area + cell.row * board.cols() + cell.col]
            };
            let mut least = (i32::MAX, 0);
            if let Some(held) = enter(problem, byte, keys) {
                for_each_move(problem, board, (cell, held), |direction, state| match distance_of(state) {
                    -1 => {}
                    after if after < least.0 => least = (after, 1 << direction),
                    after if after == least.0 => least.1 |= 1 << direction,
                    _ => {}
                });
            }
            let (distance, moves) = match least {
                _ if goals_of(problem).contains(&byte) => (0, 0),
                (i32::MAX, _) => (-1, 0),
                (after, moves) => (after + 1, moves),
            };
            assert_eq!(
                distance_of((cell, keys)),
                distance,
                "{problem} at {cell:?} with the keys {keys} on\n{board}"
            );
            all.push(moves);
        }
    }
    all
}

/// A cell, and the keys that are held there.
type State = (Cell, u8);

fn goals_of(problem: Problem) -> &'static [u8] {
    if problem == Problem::Maze { b"1" } else { b"Ff" }
}

/// Runs a BFS from the start until `is_last` returns true for a state, and returns the moves to that state.
fn search(problem: Problem, board: &Board, mut is_last: impl FnMut(Cell, u32) -> bool) -> Option<u32> {
    let starts: &[u8] = if problem == Problem::Maze { b"0" } else { b"Ss" };
    let (start, _) = board.grid().cells().find(|(_, byte)| starts.contains(byte)).expect("a start");
    let mut seen = vec![0_u64; board.grid().area()];
    let mut is_new = |(cell, keys): State| {
        let key_sets = &mut seen[cell.row * board.cols() + cell.col];
        std::mem::replace(key_sets, *key_sets | 1 << keys) >> keys & 1 == 0
    };
    is_new((start, 0));
    let mut queue = VecDeque::from([((start, 0), 0)]);
    while let Some((state, moves)) = queue.pop_front() {
        if is_last(state.0, moves) {
            return Some(moves);
        }
        for_each_move(problem, board, state, |_, next| {
            queue.extend(is_new(next).then_some((next, moves + 1)))
        });
    }
    None
}

/// Calls `take` for each legal move, with the move's direction (numbered clockwise from north) and the
/// resulting state.
fn for_each_move(problem: Problem, board: &Board, (from, keys): State, mut take: impl FnMut(usize, State)) {
    let directions = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)];
    for (direction, (down, right)) in directions.into_iter().enumerate() {
        let longest = match problem {
            Problem::Queen => isize::MAX,
            Problem::Maze if down != 0 && right != 0 => 0,
            _ => 1,
        };
        for length in 1..=longest {
            let cell = Cell::new(
                from.row.wrapping_add_signed(length * down),
                from.col.wrapping_add_signed(length * right),
            );
            let is_inside = cell.row < board.rows() && cell.col < board.cols();
            match enter(problem, if is_inside { board[cell] } else { b'#' }, keys) {
                Some(keys) => take(direction, (cell, keys)),
                None => break,
            }
        }
    }
}

/// Returns the keys held after entering `cell`, or `None` if the cell is a wall or a locked door.
fn enter(problem: Problem, cell: u8, keys: u8) -> Option<u8> {
    match cell {
        b'X' | b'x' | b'#' => None,
        b'A'..=b'F' if problem == Problem::Maze && keys & 1 << (cell - b'A') == 0 => None,
        b'a'..=b'f' if problem == Problem::Maze => Some(keys | 1 << (cell - b'a')),
        _ => Some(keys),
    }
}
