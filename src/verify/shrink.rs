//! Shrinks a board that a program fails on, keeping only the edits after which the program still fails.
//!
//! Most kinds of edit are tried on large ranges first, and then on ranges of half the size, down to single
//! rows, columns and cells. Shrinking stops after a full pass that removes nothing, or when time runs out.

use std::ops::Range;

use anyhow::Result;

use gridrush_engines::family::FREE;
use gridrush_engines::{Board, Cell};

/// The callbacks that the shrinker uses to evaluate candidate boards.
pub trait Trial {
    /// Whether `board` is valid and still triggers the failure. If so, the shrinker continues from that
    /// board.
    fn fails(&mut self, board: &Board) -> Result<bool>;

    /// Returns a shortest path on `board`, or an empty vector if there is none.
    fn path(&mut self, board: &Board) -> Vec<Cell>;

    fn is_out_of_time(&self) -> bool;
}

/// Returns a smaller board that still fails, or the original board if none is found.
pub fn shrink(board: Board, trial: &mut dyn Trial) -> Result<Board> {
    let mut shrinker = Shrinker { board, trial };
    loop {
        let before = weight(&shrinker.board);
        shrinker.shorten_path()?;
        shrinker.in_stretches(Board::rows, |board, rows| without(board, rows, 0..0))?;
        shrinker.in_stretches(Board::cols, |board, cols| without(board, 0..0, cols))?;
        shrinker.drop_crosses()?;
        shrinker.in_stretches(|board| contents(board).count(), cleared)?;
        // Stop when the board no longer gets smaller. Waiting until it stops changing could loop forever,
        // because the start of a maze can be moved back and forth.
        if weight(&shrinker.board) == before {
            return Ok(shrinker.board);
        }
    }
}

struct Shrinker<'a> {
    board: Board,
    trial: &'a mut dyn Trial,
}

impl Shrinker<'_> {
    /// Applies `edit` to the current board, and keeps the result if it still fails. Returns whether the edit
    /// was kept.
    fn attempt(&mut self, edit: impl FnOnce(&Board) -> Option<Board>) -> Result<bool> {
        if !self.trial.is_out_of_time()
            && let Some(edited) = edit(&self.board)
            && self.trial.fails(&edited)?
        {
            self.board = edited;
            return Ok(true);
        }
        Ok(false)
    }

    /// Tries to remove ranges of items (rows, columns, or cells that are not plain floor), halving the range
    /// length after each pass. `count` returns the number of items on a board, and `remove` returns the board
    /// without a range of them.
    fn in_stretches(
        &mut self,
        count: impl Fn(&Board) -> usize,
        remove: impl Fn(&Board, Range<usize>) -> Option<Board>,
    ) -> Result<()> {
        let mut left = count(&self.board);
        for length in halvings(left) {
            let mut from = 0;
            while from < left {
                let stretch = from..left.min(from + length);
                if self.attempt(|board| remove(board, stretch))? {
                    left = count(&self.board);
                } else {
                    from += length;
                }
            }
        }
        Ok(())
    }

    /// Moves the start and the goal towards each other along a shortest path. Most of a large board then
    /// becomes irrelevant and can be removed.
    fn shorten_path(&mut self) -> Result<()> {
        let whole = self.trial.path(&self.board);
        let mut path = &whole[..];
        for moves in halvings(whole.len()) {
            while moves + 1 < path.len() {
                let last = path.len() - 1;
                if self.attempt(|board| moved(board, path[0], path[moves]))? {
                    path = &path[moves..];
                } else if self.attempt(|board| moved(board, path[last], path[last - moves]))? {
                    path = &path[..=last - moves];
                } else {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Tries to remove one row and one column together, which keeps the diagonals through their intersection
    /// aligned. It does nothing on a board of more than `MOST_CELLS` cells.
    fn drop_crosses(&mut self) -> Result<()> {
        const MOST_CELLS: usize = 400;
        let rows = self.board.rows();
        let cols = self.board.cols();
        if rows * cols <= MOST_CELLS {
            for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
                if self.attempt(|board| without(board, row..row + 1, col..col + 1))? {
                    break;
                }
            }
        }
        Ok(())
    }
}

fn weight(board: &Board) -> usize {
    board.grid().area() + contents(board).count()
}

/// Yields half of `count`, then a quarter, and so on down to 1.
fn halvings(count: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(count.div_ceil(2).max(1)), |&length| (length > 1).then_some(length / 2))
}

fn without(board: &Board, rows: Range<usize>, cols: Range<usize>) -> Option<Board> {
    (rows.len() < board.rows() && cols.len() < board.cols()).then(|| {
        let mut smaller = Board::filled(board.rows() - rows.len(), board.cols() - cols.len(), FREE);
        let kept =
            board.grid().cells().filter(|(cell, _)| !rows.contains(&cell.row) && !cols.contains(&cell.col));
        smaller.cells_mut().iter_mut().zip(kept).for_each(|(cell, (_, byte))| *cell = byte);
        smaller
    })
}

/// Iterates over the cells that are not plain floor.
fn contents(board: &Board) -> impl Iterator<Item = Cell> {
    board.grid().cells().filter(|&(_, byte)| byte != FREE).map(|(cell, _)| cell)
}

fn cleared(board: &Board, stretch: Range<usize>) -> Option<Board> {
    let mut emptier = board.clone();
    contents(board).take(stretch.end).skip(stretch.start).for_each(|cell| emptier[cell] = FREE);
    Some(emptier)
}

/// Returns a copy of `board` with the start or goal at `end` moved to `to`. Returns `None` unless `to` is
/// plain floor, so that no key or door is overwritten.
fn moved(board: &Board, end: Cell, to: Cell) -> Option<Board> {
    (board[to] == FREE).then(|| {
        let mut edited = board.clone();
        edited[to] = std::mem::replace(&mut edited[end], FREE);
        edited
    })
}
