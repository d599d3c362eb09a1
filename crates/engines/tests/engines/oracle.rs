//! The rules, written down as plainly as possible. Nothing here is shared with an engine.

use std::collections::{HashSet, VecDeque};

use gridrush_engines::{Board, Cell, Problem};

pub fn fewest_moves(problem: Problem, board: &Board) -> Option<u32> {
    let goals: &[u8] = if problem == Problem::Queen { b"Ff" } else { b"1" };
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

/// Visits the states in the order of their moves, until one `is_last`.
fn search(problem: Problem, board: &Board, mut is_last: impl FnMut(Cell, u32) -> bool) -> Option<u32> {
    let at = |row: i64, col: i64| {
        let inside = (0..board.rows() as i64).contains(&row) && (0..board.cols() as i64).contains(&col);
        if inside { board[Cell::new(row as usize, col as usize)] } else { b'#' }
    };
    let starts: &[u8] = if problem == Problem::Queen { b"Ss" } else { b"0" };
    let (start, _) = board.grid().cells().find(|(_, byte)| starts.contains(byte)).expect("a start");

    let first = (start.row as i64, start.col as i64, 0u8);
    let (mut seen, mut queue) = (HashSet::from([first]), VecDeque::from([(first, 0)]));
    while let Some(((row, col, keys), moves)) = queue.pop_front() {
        if is_last(Cell::new(row as usize, col as usize), moves) {
            return Some(moves);
        }
        let mut arrive = |state| {
            if seen.insert(state) {
                queue.push_back((state, moves + 1));
            }
        };
        for (down, right) in (-1..=1).flat_map(|down| (-1..=1).map(move |right| (down, right))) {
            let (mut row, mut col) = (row + down, col + right);
            if problem == Problem::Queen && (down, right) != (0, 0) {
                while !b"Xx#".contains(&at(row, col)) {
                    arrive((row, col, 0));
                    (row, col) = (row + down, col + right);
                }
            } else if problem == Problem::Maze && (down == 0) != (right == 0) {
                match at(row, col) {
                    b'#' => {}
                    door @ b'A'..=b'F' if keys & 1 << (door - b'A') == 0 => {}
                    key @ b'a'..=b'f' => arrive((row, col, keys | 1 << (key - b'a'))),
                    _ => arrive((row, col, keys)),
                }
            }
        }
    }
    None
}
