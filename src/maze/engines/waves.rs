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
            (..=16, ..=16) => with_kit!($waves.level, &mut $waves.low, $kit, $simd, $body),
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
    planes: Planes<W, N>,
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
        let choosing = method == Method::Cheaper;
        if choosing
            && patches == 1
            && let Some(moves) = scout::squeeze(simd, map, map.extent + 32)
        {
            return Ok(moves);
        }

        // About the work of one wave over an open maze.
        let sweep = if patches == 1 { map.extent } else { 128 * patches };
        let mut pace = Pace::default();
        let mut landmark_count = None;
        let (mut landmarks_due, mut patience) = (0, if choosing { 2 * sweep } else { usize::MAX });
        let mut scouted = false;
        planes.begin(simd, map);
        loop {
            let limit = if choosing { planes.work + 32 * planes.live().max(2) } else { usize::MAX };
            if method != Method::Landmarks
                && let Some(moves) = simd.vectorize(
                    #[inline(always)]
                    || planes.run(simd, map, limit),
                )
            {
                return Ok(moves);
            }
            if !choosing || (planes.live() >= MANY_WAVES && planes.work >= landmarks_due) {
                let count = *landmark_count.get_or_insert_with(
                    #[inline(always)]
                    || Landmarks::count(simd, map),
                );
                if count > landmarks::MOST {
                    landmarks_due = usize::MAX;
                } else if !choosing || planes.work >= 150 + count * sweep / 16 {
                    if let Some(moves) = simd.vectorize(
                        #[inline(always)]
                        || landmarks.solve(simd, map, spare, patience),
                    ) {
                        return Ok(moves);
                    }
                    (landmarks_due, patience) = (planes.work + count * patience, 4 * patience);
                }
            }
            if !scouted && landmarks_due == usize::MAX && planes.work >= 4 * sweep {
                scouted = true;
                if simd.vectorize(
                    #[inline(always)]
                    || scout::has_way_out(simd, map, spare, planes.work),
                ) == Some(false)
                {
                    return Ok(None);
                }
            }
            if W::STEP_COST > 1
                && pace.is_too_slow(
                    planes.work,
                    planes.last_work,
                    planes.front_size(simd, map),
                    W::STEP_COST,
                    patches,
                )
            {
                return Err(TooDeep);
            }
        }
    }
}

const MANY_WAVES: usize = 8;

#[derive(Default)]
struct Pace {
    work: usize,
    states: usize,
    regret: usize,
}

impl Pace {
    fn is_too_slow(
        &mut self,
        work: usize,
        last_work: usize,
        front: usize,
        cost: usize,
        patches: usize,
    ) -> bool {
        let steps = work - std::mem::replace(&mut self.work, work);
        let states = steps * front / last_work.max(1);
        self.states += states;
        self.regret = (self.regret + steps * cost).saturating_sub(states);
        self.regret > self.states / 2 + 128 * patches
    }
}
