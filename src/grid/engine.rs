//! What a search engine is, for either problem.

use fearless_simd::Level;

use super::Grid;
use super::layout::Layout;

/// One way to solve a problem, together with the scratch memory that it keeps between cases.
pub trait Engine: Send {
    /// Checks every cell and takes the board in.
    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal>;

    /// The fewest moves on `grid`, which has just been loaded.
    fn search(&mut self, grid: Grid<'_>) -> Option<u32>;

    /// About how many bytes of scratch a board of this shape can need.
    fn footprint(&self, rows: usize, cols: usize) -> usize;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The board breaks the problem's rules. Saying how is left to a slower pass.
    Invalid,
    /// The engine is a specialist, and this completes "it takes only ...".
    TakesOnly(&'static str),
}

/// A row of a problem's table of engines.
pub struct EngineKind {
    pub name: &'static str,
    pub summary: &'static str,
    pub build: fn(Level, Layout) -> Box<dyn Engine>,
}
