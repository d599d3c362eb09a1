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
use fearless_simd::{Level, dispatch, u32x16};

use super::scan::{Scan, are_ends};
use crate::grid::bits::{first_32, low_bits};
use crate::grid::{Cell, Engine, Grid, Refusal};

const SIDE: usize = 32;

pub struct Pocket {
    level: Level,
    rows: usize,
    open: [u32; SIDE],
    ends: [Cell; 2],
}

impl Pocket {
    pub fn new(level: Level) -> Self {
        Self { level, rows: 0, open: [0; SIDE], ends: Default::default() }
    }

    #[inline]
    pub fn fits(grid: Grid<'_>) -> bool {
        grid.rows().max(grid.cols()) <= SIDE
    }

    /// `None` if the search is still going after `max_moves`.
    #[inline]
    pub fn search_within(&self, max_moves: u32) -> Option<Option<u32>> {
        // With the lower rows known to be empty, the compiler drops half of the work.
        if self.rows <= SIDE / 2 {
            dispatch!(self.level, simd => self.run(simd, Rows::load(simd, &self.open).upper_half(), max_moves))
        } else {
            dispatch!(self.level, simd => self.run(simd, Rows::load(simd, &self.open), max_moves))
        }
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
        self.ends = [
            Cell::new(top, odd[top].trailing_zeros() as usize),
            Cell::new(bottom, odd[bottom].ilog2() as usize),
        ];
        (count == 2 && rows.count_ones() <= 2 && are_ends(grid.at(self.ends[0]), grid.at(self.ends[1])))
            .then_some(())
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, open: Rows<S>, max_moves: u32) -> Option<Option<u32>> {
        let (mut reached, finish) =
            (Rows::only(simd, self.ends[0]) & open, Rows::only(simd, self.ends[1]) & open);
        for moves in 1..=max_moves {
            let next = reached.fill::<1, -1>(open)
                | reached.fill::<1, 0>(open)
                | reached.fill::<1, 1>(open)
                | reached.fill::<-1, -1>(open)
                | reached.fill::<-1, 0>(open)
                | reached.fill::<-1, 1>(open)
                | reached.fill_rows(open);
            let arrived = (next & finish).occupied() != 0;
            if arrived | next.equals(reached) {
                return Some(arrived.then_some(moves));
            }
            reached = next & open;
        }
        None
    }
}

impl Engine for Pocket {
    #[inline]
    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        if !Self::fits(grid) {
            return Err(Refusal::TakesOnly("boards of up to 32x32 cells"));
        }
        dispatch!(self.level, simd => self.parse(simd, grid)).ok_or(Refusal::Invalid)
    }

    fn search(&mut self, _: Grid<'_>) -> Option<u32> {
        self.search_within(u32::MAX).flatten()
    }

    fn footprint(&self, _: usize, _: usize) -> usize {
        size_of::<Self>()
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
