//! What a search engine is, for any problem.

use crate::{Cell, Grid, SearchLog, Variant};

/// One method of solving a problem, together with the buffers that it keeps between cases.
pub trait Engine: Send {
    /// Checks every cell and takes the board in. Only this gives a [`Search`].
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal>;

    /// The most bytes that a new engine allocates for a board of this size. A maze's queue is reckoned at
    /// one state for each cell, which only a contrived maze exceeds.
    fn footprint(&self, rows: usize, cols: usize) -> usize;

    /// The most bytes that it allocates besides to find a path.
    fn trail_footprint(&self, _rows: usize, _cols: usize) -> usize {
        0
    }

    /// The bytes that it holds now.
    fn bytes(&self) -> usize;
}

/// A board that an engine has loaded.
pub trait Search: Send {
    /// Finds the fewest moves. This may overwrite the loaded board, unless [`set_ends`](Self::set_ends) came first.
    ///
    /// If a `path` is wanted, a shortest one is appended to it, start first. A search that ends in a method which keeps no
    /// trail appends nothing.
    fn run(&mut self, grid: Grid<'_>, log: &mut SearchLog, path: Option<&mut Vec<Cell>>) -> Option<u32>;

    /// Makes the board ready for a search between two different floor cells, in place of its own ends.
    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal>;
}

/// A method that solves many small boards together, and so gives their answers later and in any order.
pub trait Batch: Send {
    /// Checks a board and adds it to the batch under the caller's `number`. It returns `false`, having done nothing, for a board
    /// that is not of its kind.
    fn push(&mut self, grid: &Grid<'_>, number: usize) -> Result<bool, Refusal>;

    /// Ends the batch, and gives those of its boards that have a path.
    fn finish(&mut self) -> std::vec::Drain<'_, Solved>;
}

/// A board of a batch that has a path.
#[derive(Clone, Copy, Debug)]
pub struct Solved {
    /// The number under which it was added.
    pub number: usize,
    pub moves: u32,
}

pub type BuildBatch = fn(&Variant) -> Box<dyn Batch>;

/// Why an engine did not load a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// A cell is not of the problem's alphabet, or a start or goal is missing or repeated. Saying which is
    /// left to a slower pass.
    BreaksRules,
    /// The board has more cells than the problem allows.
    TooLarge,
    /// The engine is a specialist, and the text completes "it takes only ...".
    TakesOnly(&'static str),
}

/// A row of a problem's table of engines.
pub struct EngineKind {
    pub name: &'static str,
    pub summary: &'static str,
    pub(crate) build: fn(&Variant) -> Box<dyn Engine>,
}

/// The result of a method that may stop before it has the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attempt {
    /// The fewest moves, or `None` if there is no path.
    Done(Option<u32>),
    Unfinished,
}

impl Attempt {
    /// The answer of a method that was given no step limit.
    pub fn unlimited(self) -> Option<u32> {
        match self {
            Self::Done(moves) => moves,
            Self::Unfinished => unreachable!("a method without a limit runs to its end"),
        }
    }
}
