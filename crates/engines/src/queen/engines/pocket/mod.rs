//! The `pocket` method, for boards of up to 32×32 cells, which fit into four 256-bit vectors at one bit per
//! cell.
//!
//! **The idea.** On a tiny board, maintaining a queue or a frontier costs more than the search, so this
//! method has neither. In each round, all cells reached so far send rays (queen moves) in all eight
//! directions, and the cells that the rays cover are reached one move later. A [ray's](rows) length is
//! doubled repeatedly, as long as all cells along it are open.
//!
//! ```text
//!   open      1 1 1 1 1 1 0 1
//!   from      1 . . . . . . .
//!   by 1      1 1 . . . . . .
//!   by 2      1 1 1 1 . . . .
//!   by 4      1 1 1 1 1 1 . .     the wall stops it
//! ```
//!
//! **Why it is exact.** After *k* rounds, the reached set is by definition the set of cells within *k* moves
//! of the start.
//!
//! **Cost.** About 300 vector operations per move, and the only branch that depends on the board's contents
//! is the test for the end of the search.

mod rows;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::retrace::{self, Trail, TrailMark};
use super::scan::{as_ends, is_wall};
use crate::engine::{Engine, Search};
use crate::grid::bits::{first_32, low_bits};
use crate::grid::prefetch;
use crate::{Cell, Grid, InstructionSet, Method, Refusal, SearchLog, Variant};
use rows::Rows;
pub use rows::SIDE;

pub struct Pocket {
    instruction_set: InstructionSet,
    rows: usize,
    open: [u32; SIDE],
    ends: [Cell; 2],
    /// The reached cells, as one bitmap for each value of the depth modulo 3. Filled only when the caller
    /// wants a path.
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

/// Validates a board that [fits](Pocket::fits), calls `put_row` with each row's index and mask of open cells,
/// and returns the start and the finish.
#[inline(always)]
pub fn parse<S: Simd>(
    simd: S,
    grid: &Grid<'_>,
    mut put_row: impl FnMut(usize, u32),
) -> Result<[Cell; 2], Refusal> {
    let on_board = low_bits(grid.cols()) as u32;
    // Collect the rows that contain "odd" cells (neither a wall nor `.`), each with a mask of those cells.
    // Entries are appended without a branch.
    let mut odd_rows = [(0, 0); 4];
    let mut odd_count = 0;
    for row in 0..grid.rows().min(SIDE) {
        let text = grid.row_onwards(row);
        prefetch::page_after(text);
        let bytes = first_32(simd, text);
        let open = on_board & !is_wall(bytes).to_bitmask() as u32;
        let odd = open & !bytes.simd_eq(b'.').to_bitmask() as u32;
        put_row(row, open);
        odd_rows[odd_count % 4] = (row as u32, odd);
        odd_count += usize::from(odd != 0);
    }
    if !(1..=2).contains(&odd_count) {
        return Err(Refusal::BreaksRules);
    }
    // A valid board has exactly two odd cells: the start and the finish.
    let (top, upper) = odd_rows[0];
    let (bottom, lower) = odd_rows[odd_count - 1];
    if upper.count_ones() + (odd_count as u32 - 1) * lower.count_ones() != 2 {
        return Err(Refusal::BreaksRules);
    }
    as_ends(
        *grid,
        [
            Cell::new(top as usize, upper.trailing_zeros() as usize),
            Cell::new(bottom as usize, lower.ilog2() as usize),
        ],
    )
}

impl Engine for Pocket {
    #[inline]
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        if !Self::fits(grid.rows(), grid.cols()) {
            return Err(Refusal::TakesOnly("boards of up to 32x32 cells"));
        }
        self.rows = grid.rows();
        self.open = [0; SIDE];
        self.ends =
            dispatch!(self.instruction_set, simd => parse(simd, &grid, |row, open| self.open[row] = open))?;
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
    fn mark(&self, _: usize, cell: Cell) -> TrailMark {
        let has = |rows: &[u32; SIDE]| rows[cell.row % SIDE] >> (cell.col % SIDE) & 1;
        match self.levels.each_ref().map(has) {
            [0, 0, 0] if has(&self.open) == 0 => TrailMark::Closed,
            [0, 0, 0] => TrailMark::Unvisited,
            [_, one, two] => TrailMark::At(one + 2 * two),
        }
    }
}
