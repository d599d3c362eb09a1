//! The rules, written down as plainly as possible. Nothing here is shared with an engine.

use std::collections::VecDeque;

use gridrush_engines::{Board, Cell, Problem};

pub fn fewest_moves(problem: Problem, board: &Board) -> Option<u32> {
    let goals = goals_of(problem);
    search(problem, board, |cell, _| goals.contains(&board[cell]))
}

/// The fewest moves to each cell in reading order, or -1.
pub fn distances(problem: Problem, board: &Board) -> Vec<i32> {
    let mut distances = vec![-1; board.grid().area()];
    search(problem, board, |cell, moves| {
        let distance = &mut distances[cell.row * board.cols() + cell.col];
        *distance = if *distance == -1 { moves as i32 } else { *distance };
        false
    });
    distances
}

/// Given the distances to the goals for one key set or for all 64, checks them and gives the best moves.
///
/// They are right if they are 0 at the goals, one more than the least after any move elsewhere, and -1 where there is no such least.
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

/// Visits the states in the order of their moves, until one `is_last`.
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

/// Gives each move's direction, counted clockwise from north, and the state after it.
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

/// The keys that are held on a cell, or `None` if one cannot stand there.
fn enter(problem: Problem, cell: u8, keys: u8) -> Option<u8> {
    match cell {
        b'X' | b'x' | b'#' => None,
        b'A'..=b'F' if problem == Problem::Maze && keys & 1 << (cell - b'A') == 0 => None,
        b'a'..=b'f' if problem == Problem::Maze => Some(keys | 1 << (cell - b'a')),
        _ => Some(keys),
    }
}
