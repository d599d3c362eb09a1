//! The bit-parallel engines, in the size that suits each maze.

use fearless_simd::{Level, Simd, dispatch};

use super::landmarks::{self, Landmarks};
use super::map::{Map, Patch};
use super::planes::Planes;
use super::scout;
use super::wave::{Mosaic, Single, Wave};
use crate::grid::{Engine, Grid, Refusal};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Planes,
    Landmarks,
    Cheaper,
}

/// The maze is so deep and narrow that waves do not pay.
pub struct TooDeep;

pub struct Waves {
    level: Level,
    method: Method,
    low: Kit<Single<1>, 1>,
    square: Kit<Single<4>, 4>,
    large: Kit<Mosaic<4>, 4>,
}

/// Runs `$body` with the kit for this board and the CPU's instruction set.
macro_rules! with_kit {
    ($waves:expr, $grid:expr, |$kit:ident, $simd:ident| $body:expr) => {
        match ($grid.rows(), $grid.cols()) {
            (..=16, ..=64) => with_kit!($waves.level, &mut $waves.low, $kit, $simd, $body),
            (..=64, ..=64) => with_kit!($waves.level, &mut $waves.square, $kit, $simd, $body),
            _ => with_kit!($waves.level, &mut $waves.large, $kit, $simd, $body),
        }
    };
    ($level:expr, $which:expr, $kit:ident, $simd:ident, $body:expr) => {{
        let $kit = $which;
        dispatch!($level, $simd => $body)
    }};
}

impl Waves {
    pub fn new(level: Level, method: Method) -> Self {
        Self { level, method, low: Kit::default(), square: Kit::default(), large: Kit::default() }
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

#[derive(Default)]
struct Kit<W, const N: usize> {
    map: Map<N>,
    planes: Planes<W>,
    landmarks: Landmarks,
    spare: W,
}

impl<W: Wave<N>, const N: usize> Kit<W, N> {
    #[inline(always)]
    fn load<S: Simd>(&mut self, simd: S, grid: Grid<'_>, method: Method) -> Result<(), Refusal> {
        self.map.parse(simd, grid)?;
        if method == Method::Landmarks && Landmarks::count(simd, &self.map) > landmarks::MOST {
            return Err(Refusal::TakesOnly("mazes with at most 63 keys, doors and exits"));
        }
        Ok(())
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, method: Method) -> Result<Option<u32>, TooDeep> {
        let Self { map, planes, landmarks, spare } = self;
        let patches = map.patches().len();
        let sweep = if patches == 1 { map.extent } else { 128 * patches };
        planes.begin(simd, map);
        let mut limit = if method == Method::Planes { usize::MAX } else { sweep };
        let mut tried = false;
        loop {
            if method != Method::Landmarks
                && let Some(moves) = simd.vectorize(
                    #[inline(always)]
                    || planes.run(simd, map, limit),
                )
            {
                return Ok(moves);
            }
            if method == Method::Landmarks || (!tried && planes.key_sets() >= 4) {
                tried = true;
                let patience = if method == Method::Landmarks { usize::MAX } else { 3 * sweep };
                if Landmarks::count(simd, map) <= landmarks::MOST {
                    if let Some(moves) = simd.vectorize(
                        #[inline(always)]
                        || landmarks.solve(simd, map, spare, patience),
                    ) {
                        return Ok(moves);
                    }
                } else if simd.vectorize(
                    #[inline(always)]
                    || scout::has_way_out(simd, map, spare, patience),
                ) == Some(false)
                {
                    return Ok(None);
                }
            }
            limit += sweep;
        }
    }
}
