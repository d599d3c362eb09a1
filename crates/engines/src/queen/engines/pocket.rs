//! A board of up to 32×32 cells, held whole in two vectors.
//!
//! **The idea.** On a tiny board, bookkeeping costs more than searching. So there is none: the cells
//! reached so far send rays in all eight directions, and what the rays cover is reached one move later.
//! A ray's length is doubled five times (1, 2, 4, 8, 16) where the cells in between are all open.
//!
//! ```text
//!   open      1 1 1 1 1 1 0 1
//!   from      1 . . . . . . .
//!   by 1      1 1 . . . . . .
//!   by 2      1 1 1 1 . . . .
//!   by 4      1 1 1 1 1 1 . .     the wall stops it
//! ```
//!
//! **Why it is exact.** After k rounds the set is, by definition, the cells within k moves.
//!
//! **Cost.** About 200 vector operations a move, and no branch that depends on the board.

use std::ops::{BitAnd, BitOr};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};

use super::parts::cost;
use super::parts::retrace::{self, Mark, Trail, Wanted};
use super::parts::scan::{Scan, as_ends};
use crate::engine::{Engine, Progress, Search};
use crate::grid::bits::{first_32, low_bits};
use crate::{Budget, Cell, Grid, InstructionSet, Method, Refusal, Variant};

pub const SIDE: usize = 32;

pub struct Pocket {
    instruction_set: InstructionSet,
    rows: usize,
    pub open: [u32; SIDE],
    pub ends: [Cell; 2],
    /// The cells that a search for a path has reached, by their depth modulo 3.
    pub levels: [[u32; SIDE]; 3],
}

/// Where a search stood when its budget ran out.
#[derive(Default)]
pub struct Stop {
    pub moves: u32,
    /// The cells within that many moves, and those within one fewer.
    pub reached: [u32; SIDE],
    pub expanded: [u32; SIDE],
}

impl Pocket {
    pub fn new(variant: &Variant) -> Self {
        let (rows, open, ends, levels) = Default::default();
        Self { instruction_set: variant.instruction_set, rows, open, ends, levels }
    }

    #[inline]
    pub fn fits(grid: Grid<'_>) -> bool {
        grid.rows().max(grid.cols()) <= SIDE
    }

    /// Searches for as long as the budget lasts, and fills in `stop` if that is not enough.
    #[inline]
    pub fn search_within(
        &mut self,
        budget: &mut Budget,
        stop: &mut Stop,
        wanted: &mut Wanted<'_>,
    ) -> Progress {
        budget.note(Method::Pocket);
        let is_tracing = wanted.is_some();
        if is_tracing {
            self.levels = Default::default();
            self.levels[0][self.ends[0].row] = 1 << self.ends[0].col;
        }
        // With the lower rows known to be empty, the compiler drops half of the work.
        let progress = if self.rows <= SIDE / 2 {
            dispatch!(self.instruction_set, simd => self.search::<_, 1>(simd, is_tracing, budget, stop))
        } else {
            dispatch!(self.instruction_set, simd => self.search::<_, 2>(simd, is_tracing, budget, stop))
        };
        if let (Progress::Done(Some(moves)), Some((grid, path))) = (progress, wanted) {
            retrace::append_path(self, *grid, self.ends[1], [moves, 0], path);
        }
        progress
    }

    /// Searches to the end, whatever that costs.
    pub fn search_freely(&mut self, budget: &mut Budget, mut wanted: Wanted<'_>) -> Option<u32> {
        budget.lift();
        self.search_within(budget, &mut Stop::default(), &mut wanted).unlimited()
    }

    #[inline(always)]
    fn parse<S: Simd>(&mut self, simd: S, grid: Grid<'_>) -> Option<()> {
        let one_row = low_bits(grid.cols());
        let mut odd = [0; SIDE];
        (self.rows, self.open) = (grid.rows(), [0; SIDE]);
        for pair in 0..grid.rows().min(SIDE).div_ceil(2) {
            let (row, next) = (2 * pair, (2 * pair + 1).min(grid.rows() - 1));
            let bytes = first_32(simd, grid.row_onwards(row)).combine(first_32(simd, grid.row_onwards(next)));
            let scan = Scan::of(bytes, if next > row { one_row | one_row << 32 } else { one_row });
            (self.open[row], self.open[row + 1]) = (scan.open as u32, (scan.open >> 32) as u32);
            (odd[row], odd[row + 1]) = (scan.odd as u32, (scan.odd >> 32) as u32);
        }

        // The first odd cell and the last must be the only ones.
        let rows = Rows::load(simd, &odd).occupied();
        let (top, bottom) = (rows.trailing_zeros() as usize, rows.checked_ilog2()? as usize);
        let count = odd[top].count_ones() + u32::from(top != bottom) * odd[bottom].count_ones();
        let odd = [
            Cell::new(top, odd[top].trailing_zeros() as usize),
            Cell::new(bottom, odd[bottom].ilog2() as usize),
        ];
        self.ends = as_ends(grid, odd).ok()?;
        (count == 2 && rows.count_ones() <= 2).then_some(())
    }

    #[inline(always)]
    fn search<S: Simd, const HALVES: u64>(
        &mut self,
        simd: S,
        is_tracing: bool,
        budget: &mut Budget,
        stop: &mut Stop,
    ) -> Progress {
        let open = Rows::load(simd, &self.open);
        let open = if HALVES == 1 { open.upper_half() } else { open };
        let (mut reached, finish) =
            (Rows::only(simd, self.ends[0]) & open, Rows::only(simd, self.ends[1]) & open);
        let (work, mut moves) = (HALVES * budget.vector_work(cost::POCKET_HALF), 0);
        loop {
            let next = reached.fill::<1, -1>(open)
                | reached.fill::<1, 0>(open)
                | reached.fill::<1, 1>(open)
                | reached.fill::<-1, -1>(open)
                | reached.fill::<-1, 0>(open)
                | reached.fill::<-1, 1>(open)
                | reached.fill_rows(open);
            budget.spend(work);
            moves += 1;
            let arrived = (next & finish).occupied() != 0;
            if arrived | next.equals(reached) {
                return Progress::Done(arrived.then_some(moves));
            }
            if is_tracing {
                let level = &mut self.levels[moves as usize % 3];
                *level = (Rows::load(simd, level) | (next & open).without(reached)).store();
            }
            // Counting the cells takes time, so it waits until the budget needs them.
            if !budget.affords(work) {
                budget.prove(cost::textbook((next & open).count(), reached.count()));
                if !budget.affords(work) {
                    *stop = Stop { moves, reached: (next & open).store(), expanded: reached.store() };
                    return Progress::Unfinished;
                }
            }
            reached = next & open;
        }
    }
}

impl Engine for Pocket {
    #[inline]
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        if !Self::fits(grid) {
            return Err(Refusal::TakesOnly("boards of up to 32x32 cells"));
        }
        dispatch!(self.instruction_set, simd => self.parse(simd, grid)).ok_or(Refusal::BreaksRules)?;
        Ok(self)
    }

    fn footprint(&self, _: usize, _: usize) -> usize {
        0
    }

    fn bytes(&self) -> usize {
        0
    }
}

impl Search for Pocket {
    fn run(&mut self, _: Grid<'_>, budget: &mut Budget) -> Option<u32> {
        self.search_freely(budget, None)
    }

    fn trace(&mut self, grid: Grid<'_>, budget: &mut Budget, path: &mut Vec<Cell>) -> Option<u32> {
        self.search_freely(budget, Some((grid, path)))
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.ends = [start, goal];
        Ok(())
    }
}

impl Trail for Pocket {
    #[inline]
    fn mark(&self, _: usize, cell: Cell) -> Mark {
        let has = |rows: &[u32; SIDE]| rows[cell.row % SIDE] >> (cell.col % SIDE) & 1;
        match self.levels.each_ref().map(has) {
            [0, 0, 0] if has(&self.open) == 0 => Mark::Closed,
            [0, 0, 0] => Mark::Unvisited,
            [_, one, two] => Mark::At(one + 2 * two),
        }
    }
}

/// A set of cells: the upper 16 rows and the lower.
#[derive(Clone, Copy)]
struct Rows<S: Simd>(u32x16<S>, u32x16<S>);

impl<S: Simd> Rows<S> {
    #[inline(always)]
    fn load(simd: S, rows: &[u32; SIDE]) -> Self {
        Self(u32x16::from_slice(simd, &rows[..16]), u32x16::from_slice(simd, &rows[16..]))
    }

    #[inline(always)]
    fn store(self) -> [u32; SIDE] {
        let mut rows = [0; SIDE];
        self.0.store_slice(&mut rows[..16]);
        self.1.store_slice(&mut rows[16..]);
        rows
    }

    #[inline(always)]
    fn count(self) -> usize {
        (self.0.count_ones() + self.1.count_ones()).reduce_sum() as usize
    }

    #[inline(always)]
    fn only(simd: S, cell: Cell) -> Self {
        let rows = Self::load(simd, &std::array::from_fn(|row| row as u32));
        let (row, bit, zero) = (cell.row as u32, u32x16::splat(simd, 1 << cell.col), u32x16::splat(simd, 0));
        Self(rows.0.simd_eq(row).select(bit, zero), rows.1.simd_eq(row).select(bit, zero))
    }

    #[inline(always)]
    fn upper_half(self) -> Self {
        Self(self.0, u32x16::splat(self.0.simd, 0))
    }

    /// A bit for each row that holds a cell.
    #[inline(always)]
    fn occupied(self) -> u64 {
        self.0.simd_ne(0).to_bitmask() | self.1.simd_ne(0).to_bitmask() << 16
    }

    #[inline(always)]
    fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0, self.1 & !other.1)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> bool {
        ((self.0 ^ other.0) | (self.1 ^ other.1)).simd_eq(0).all_true()
    }

    /// These cells and all that their rays reach in one direction that is not along the rows.
    #[inline(always)]
    fn fill<const DOWN: i32, const RIGHT: i32>(self, open: Self) -> Self {
        let (mut rays, mut clear) = (self, open);
        macro_rules! double {
            ($($by:literal)*) => {$(
                rays = rays | (clear & rays.moved::<DOWN, RIGHT, $by, { 16 - $by }>());
                clear = clear & clear.moved::<DOWN, RIGHT, $by, { 16 - $by }>();
            )*};
        }
        double!(1 2 4 8);
        rays | (clear & rays.moved::<DOWN, RIGHT, 16, 0>())
    }

    /// `REST` is `16 - BY`, which stable Rust cannot work out in a type.
    #[inline(always)]
    fn moved<const DOWN: i32, const RIGHT: i32, const BY: usize, const REST: usize>(self) -> Self {
        let zero = u32x16::splat(self.0.simd, 0);
        let Self(upper, lower) = match DOWN {
            1 => Self(zero.slide::<REST>(self.0), self.0.slide::<REST>(self.1)),
            _ => Self(self.0.slide::<BY>(self.1), self.1.slide::<BY>(zero)),
        };
        match RIGHT {
            1 => Self(upper << BY as u32, lower << BY as u32),
            -1 => Self(upper >> BY as u32, lower >> BY as u32),
            _ => Self(upper, lower),
        }
    }

    /// An addition's carry runs east through open cells; west is east in a mirror.
    #[inline(always)]
    fn fill_rows(self, open: Self) -> Self {
        #[inline(always)]
        fn both_ways<S: Simd>(from: u32x16<S>, open: u32x16<S>) -> u32x16<S> {
            let mirror = open.reverse_bits();
            open & !((open + from) & (mirror + from.reverse_bits()).reverse_bits())
        }
        Self(both_ways(self.0, open.0), both_ways(self.1, open.1))
    }
}

impl<S: Simd> BitAnd for Rows<S> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0, self.1 & other.1)
    }
}

impl<S: Simd> BitOr for Rows<S> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0, self.1 | other.1)
    }
}
