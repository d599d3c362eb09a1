//! A board of up to 32×32 cells, held whole in a few vectors.
//!
//! **The idea.** On a tiny board, bookkeeping costs more than searching. So there is none: the cells
//! reached so far send rays in all eight directions, and what the rays cover is reached one move later.
//! A [ray's](rows) length is doubled again and again, where the cells in between are all open.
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
//! **Cost.** About 300 vector operations a move, and no branch that depends on the board.

mod rows;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u32x16};

use super::retrace::{self, Mark, Trail};
use super::scan::{Scan, as_ends};
use crate::engine::{Engine, Search};
use crate::grid::bits::{first_32, low_bits};
use crate::grid::prefetch;
use crate::{Cell, Grid, InstructionSet, Method, Refusal, SearchLog, Variant};
use rows::{Rows, SIDE};

pub struct Pocket {
    instruction_set: InstructionSet,
    rows: usize,
    open: [u32; SIDE],
    ends: [Cell; 2],
    /// The cells that a search for a path has reached, by their depth modulo 3.
    levels: [[u32; SIDE]; 3],
}

impl Pocket {
    pub fn new(variant: &Variant) -> Self {
        Self {
            instruction_set: variant.instruction_set,
            rows: 0,
            open: [0; SIDE],
            ends: [Cell::default(); 2],
            levels: [[0; SIDE]; 3],
        }
    }

    #[inline]
    pub fn fits(rows: usize, cols: usize) -> bool {
        rows.max(cols) <= SIDE
    }

    #[inline(always)]
    fn parse<S: Simd>(&mut self, simd: S, grid: Grid<'_>) -> Option<()> {
        let one_row = low_bits(grid.cols());
        let mut odd = [0; SIDE];
        self.rows = grid.rows();
        self.open = [0; SIDE];
        for pair in 0..grid.rows().min(SIDE).div_ceil(2) {
            let (row, next) = (2 * pair, (2 * pair + 1).min(grid.rows() - 1));
            prefetch::page_after(grid.row_onwards(row));
            let bytes = first_32(simd, grid.row_onwards(row)).combine(first_32(simd, grid.row_onwards(next)));
            let scan = Scan::of(bytes, if next > row { one_row | one_row << 32 } else { one_row });
            (self.open[row], self.open[row + 1]) = (scan.open as u32, (scan.open >> 32) as u32);
            (odd[row], odd[row + 1]) = (scan.odd as u32, (scan.odd >> 32) as u32);
        }

        // The first odd cell and the last must be the only ones.
        let (upper, lower) = (u32x16::from_slice(simd, &odd[..16]), u32x16::from_slice(simd, &odd[16..]));
        let rows = upper.simd_ne(0).to_bitmask() | lower.simd_ne(0).to_bitmask() << 16;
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
    fn search<S: Simd, const V: usize>(
        &mut self,
        simd: S,
        is_tracing: bool,
        log: &mut SearchLog,
    ) -> Option<u32> {
        let open = Rows::<S, V>::load(simd, &self.open);
        let finish = Rows::only(simd, self.ends[1]);
        let mut reached = Rows::only(simd, self.ends[0]);
        let mut moves = 0;
        loop {
            let next = reached.fill::<1, -1>(open)
                | reached.fill::<1, 0>(open)
                | reached.fill::<1, 1>(open)
                | reached.fill::<-1, -1>(open)
                | reached.fill::<-1, 0>(open)
                | reached.fill::<-1, 1>(open)
                | reached.fill_rows(open);
            moves += 1;
            let arrived = (next & finish).any();
            if arrived | !next.without(reached).any() {
                log.steps += u64::from(moves);
                return arrived.then_some(moves);
            }
            if is_tracing {
                let level = &mut self.levels[moves as usize % 3];
                *level = (Rows::load(simd, level) | next.without(reached)).store();
            }
            reached = next;
        }
    }
}

impl Engine for Pocket {
    #[inline]
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        if !Self::fits(grid.rows(), grid.cols()) {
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
    fn run(&mut self, grid: Grid<'_>, log: &mut SearchLog, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        log.start(Method::Pocket);
        let is_tracing = path.is_some();
        if is_tracing {
            self.levels = Default::default();
            self.levels[0][self.ends[0].row] = 1 << self.ends[0].col;
        }
        let moves = if self.rows <= SIDE / 2 {
            dispatch!(self.instruction_set, simd => self.search::<_, 2>(simd, is_tracing, log))
        } else {
            dispatch!(self.instruction_set, simd => self.search::<_, 4>(simd, is_tracing, log))
        }?;
        if let Some(path) = path {
            retrace::append_path(self, grid, self.ends[1], [moves, 0], path);
        }
        Some(moves)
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
