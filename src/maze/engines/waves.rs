//! The bit-parallel engines, in the size that suits each maze.

use fearless_simd::{Level, dispatch};

use super::kit::{Kit, Method, TooDeep};
use super::map::{Map, Patch};
use super::wave::{Mosaic, Single};
use crate::grid::{Engine, Grid, Refusal};

pub struct Waves {
    level: Level,
    method: Method,
    /// Each is made when the first maze of its size comes.
    tiny: Option<Kit<Single<1>, 1>>,
    square: Option<Kit<Single<4>, 4>>,
    large: Option<Kit<Mosaic<4>, 4>>,
}

/// Runs `$body` with the kit for this board and the CPU's instruction set.
macro_rules! with_kit {
    ($waves:expr, $grid:expr, |$kit:ident, $simd:ident| $body:expr) => {
        match ($grid.rows(), $grid.cols()) {
            (..=16, ..=16) => with_kit!($waves.level, $waves.tiny, $kit, $simd, $body),
            (..=64, ..=64) => with_kit!($waves.level, $waves.square, $kit, $simd, $body),
            _ => with_kit!($waves.level, $waves.large, $kit, $simd, $body),
        }
    };
    ($level:expr, $which:expr, $kit:ident, $simd:ident, $body:expr) => {{
        let $kit = $which.get_or_insert_default();
        dispatch!($level, $simd => $body)
    }};
}

impl Waves {
    pub fn new(level: Level, method: Method) -> Self {
        Self { level, method, tiny: None, square: None, large: None }
    }

    pub fn try_search(&mut self, grid: Grid<'_>) -> Result<Option<u32>, TooDeep> {
        with_kit!(self, grid, |kit, simd| kit.search(simd, self.method))
    }
}

impl Engine for Waves {
    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        with_kit!(self, grid, |kit, simd| kit.load(simd, grid, self.method))
    }

    fn search(&mut self, grid: Grid<'_>) -> Option<u32> {
        self.try_search(grid).unwrap_or_else(|TooDeep| unreachable!("only `auto` gives up"))
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        Map::<4>::patches_for(rows, cols) * (size_of::<Patch<4>>() + 65 * Mosaic::<4>::BYTES_PER_PATCH + 4096)
    }
}
