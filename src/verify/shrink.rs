//! Makes a failing board smaller for as long as it still fails.
//!
//! Each kind of edit is tried on large stretches first and then on halves of them, down to single rows,
//! columns and cells. It ends with the first round that removes nothing.

use std::ops::Range;

use anyhow::Result;

use gridrush_engines::family::FREE;
use gridrush_engines::{Board, Cell};

/// What the shrinker asks about boards.
pub trait Trial {
    /// Whether a board is valid and shows the fault. The shrinker keeps every board that does.
    fn fails(&mut self, board: &Board) -> Result<bool>;

    /// A shortest path, or nothing if there is none.
    fn path(&mut self, board: &Board) -> Vec<Cell>;

    fn is_out_of_time(&self) -> bool;
}

/// A smaller board that fails too, or the same board.
pub fn shrink(board: Board, trial: &mut dyn Trial) -> Result<Board> {
    let mut shrinker = Shrinker { board, trial };
    loop {
        let before = weight(&shrinker.board);
        shrinker.shorten_path()?;
        shrinker.in_stretches(Board::rows, |board, rows| without(board, rows, 0..0))?;
        shrinker.in_stretches(Board::cols, |board, cols| without(board, 0..0, cols))?;
        shrinker.drop_crosses()?;
        shrinker.in_stretches(|board| contents(board).count(), cleared)?;
        // Not "if nothing changed": the start of a maze can be moved to and fro for ever.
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
    /// Takes an edited board if it still fails.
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

    /// Tries to `remove` stretches of the things that `count` counts.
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

    /// Moves the ends towards each other along the path. This frees most of a large board for removal.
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

    /// Removes a row and a column at once, which keeps the diagonals through their crossing whole.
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

/// Half of `count`, a quarter, and so on down to 1.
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

/// The cells that are not free.
fn contents(board: &Board) -> impl Iterator<Item = Cell> {
    board.grid().cells().filter(|&(_, byte)| byte != FREE).map(|(cell, _)| cell)
}

fn cleared(board: &Board, stretch: Range<usize>) -> Option<Board> {
    let mut emptier = board.clone();
    contents(board).take(stretch.end).skip(stretch.start).for_each(|cell| emptier[cell] = FREE);
    Some(emptier)
}

/// An end moves only onto a free cell, so that no key or door is lost on the way.
fn moved(board: &Board, end: Cell, to: Cell) -> Option<Board> {
    (board[to] == FREE).then(|| {
        let mut edited = board.clone();
        edited[to] = std::mem::replace(&mut edited[end], FREE);
        edited
    })
}
