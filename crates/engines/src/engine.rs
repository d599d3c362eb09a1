//! The traits that an engine (a solver that `--engine` selects) implements, whichever problem it solves. An
//! engine runs one or more search algorithms, which are called *methods*.

use crate::{Cell, Grid, SearchLog, Variant};

/// A solver for one problem, together with the buffers that it reuses from case to case.
pub trait Engine: Send {
    /// Validates every cell and loads the board. This is the only way to obtain a [`Search`].
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal>;

    /// Returns an upper bound on the bytes that a new engine allocates for a board of this size. For a maze,
    /// the bound assumes that the BFS queue holds at most one entry per cell. Only a contrived maze needs
    /// more.
    fn footprint(&self, rows: usize, cols: usize) -> usize;

    /// Returns an upper bound on the bytes that the engine allocates, on top of `footprint`, to find a path.
    fn trail_footprint(&self, _rows: usize, _cols: usize) -> usize {
        0
    }

    /// Returns the number of bytes that the engine currently has allocated.
    fn bytes(&self) -> usize;
}

/// A board that an engine has loaded.
pub trait Search: Send {
    /// Returns the fewest moves from the start to the goal, or `None` if there is no path. The search may
    /// overwrite the engine's copy of the board, so to search more than once per load, call
    /// [`set_ends`](Self::set_ends) before every search, including the first.
    ///
    /// If `path` is given, a shortest path is appended to it, start first. Some methods do not record enough
    /// to retrace the path. If one of those finds the answer, nothing is appended.
    fn run(&mut self, grid: Grid<'_>, log: &mut SearchLog, path: Option<&mut Vec<Cell>>) -> Option<u32>;

    /// Makes the next search run from `start` to `goal` instead of between the board's own start and goal.
    /// They must be two different floor cells.
    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal>;
}

/// A solver that works on many small boards at once. Its answers are available only when the batch is
/// finished, and come in any order.
pub trait Batch: Send {
    /// Validates a board and adds it to the batch. The caller chooses `number` to identify the board's
    /// answer. Returns `false`, and does nothing, if the batch does not support this kind of board.
    fn push(&mut self, grid: &Grid<'_>, number: usize) -> Result<bool, Refusal>;

    /// Finishes the batch and returns the answers. Boards that have no path are left out.
    fn finish(&mut self) -> std::vec::Drain<'_, Solved>;
}

/// The answer for one board of a batch. Only boards that have a path get one.
#[derive(Clone, Copy, Debug)]
pub struct Solved {
    /// The `number` that was passed to `Batch::push` with the board.
    pub number: usize,
    pub moves: u32,
}

pub type BuildBatch = fn(&Variant) -> Box<dyn Batch>;

/// Why an engine did not load a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// A cell is not in the problem's alphabet, or a start or goal is missing or repeated. The engine does
    /// not report which rule is broken. A separate, slower pass works that out.
    BreaksRules,
    /// The board has more cells than the problem allows.
    TooLarge,
    /// The engine supports only certain boards. The string describes them, and completes the message "it
    /// takes only ...".
    TakesOnly(&'static str),
}

/// An entry in a problem's table of engines: the engine's name, summary and constructor.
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
    /// Returns the answer of a method that ran without a step limit. Panics if the attempt is `Unfinished`.
    pub fn unlimited(self) -> Option<u32> {
        match self {
            Self::Done(moves) => moves,
            Self::Unfinished => unreachable!("a method without a limit runs to its end"),
        }
    }
}
