//! A bit-parallel BFS that divides the board into *squares* of 32x32 cells, each stored as a bit set.
//!
//! **The idea.** To compute the next BFS level, shift the frontier by one cell in each direction, and remove
//! the walls and the visited cells. This takes a few vector operations per square. Deciding at every level
//! which squares need updating would cost more than the updates, so the search decides only once per *stage*
//! of eight levels. A square is *active* in a stage if it has unvisited cells and is within eight moves of
//! the frontier.
//!
//! **Why it is exact.** No path can reach an inactive square during the stage. An inactive square may still
//! hold a stale frontier, but that is harmless, because all neighbours of those cells are already visited.
//!
//! **Cost.** A step is one level in one square. On a board of up to 2x2 squares, every square is always
//! active. The search of such a board stays in registers and needs no step limit.
//!
//! This module loads the board and reads out the results. The search itself is in [`small`] for boards of up
//! to 2x2 squares, and in [`large`] for all others.

mod large;
mod small;

use fearless_simd::i32x16;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::cells::{Bits, SIDE};
use super::depths::{LEVELS_PER_STAGE, SquareDepths};
use crate::engine::Attempt;
use crate::field::UNREACHED;
use crate::grid::bits::{first_32, low_bits};
use crate::grid::{buffer, prefetch};
use crate::step_limit::StepLimit;
use crate::{Cell, Grid};

/// A board that exceeds 64 cells in either direction is accepted only if its shorter side has at least this
/// many cells. A thinner board would leave most of each square empty.
const SHORTEST_SIDE: usize = 8;

/// Special values in `Squares::due`. `NOT_YET` marks a square that the search has not reached. `CLOSED` marks
/// a square that is outside the board or has no unvisited cells left.
const NOT_YET: u32 = 0;
const CLOSED: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Goal(Cell),
    EveryCell,
}

/// The board and the state of the search, stored square by square.
///
/// Squares are numbered in row-major order, and a row of squares is called a *band*. The board is padded with
/// one band above it, one band below it, and one square between consecutive bands.
#[derive(Default)]
pub struct Squares {
    has_diagonals: bool,
    /// One mask for each of the 3x3 squares centred on a given square. The mask selects the cells of the
    /// central square that may be within one stage (eight moves) of that neighbour. Each lane is the union of
    /// the masks of two rows.
    near: [[[u32; SIDE / 2]; 3]; 3],
    /// The number of squares in a band, including the padding square.
    stride: usize,
    count: usize,
    is_small: bool,
    /// For each square, the cells that are not walls.
    open: Vec<Bits>,
    /// Each square's frontier, double-buffered: index 0 for even levels and index 1 for odd levels. Only the
    /// squares listed in `entered` can have a non-empty frontier.
    frontiers: [Vec<Bits>; 2],
    /// Each square's search state. It is valid only for the squares listed in `entered`, and stale for the
    /// others.
    states: Vec<SquareState>,
    /// For each square, one plus the latest stage for which it has been activated, or `NOT_YET` or `CLOSED`.
    due: Vec<u32>,
    /// The squares that have been active in this search.
    entered: Vec<u32>,
    is_entered: Vec<bool>,
    active: SquareList,
    next_active: SquareList,
}

#[derive(Clone, Copy, Default)]
struct SquareState {
    /// The floor cells that have not been visited yet. This still includes the cells of the current frontier.
    unvisited: Bits,
    unvisited_before_stage: Bits,
    depths: SquareDepths,
}

/// A list of square indices with room for every square plus one. The spare slot allows a branchless append,
/// which always writes the entry and increases `length` only if the entry is wanted.
#[derive(Default)]
struct SquareList {
    entries: Vec<u32>,
    length: usize,
}

impl SquareList {
    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = usize> {
        self.entries[..self.length].iter().map(|&square| square as usize)
    }
}

impl Squares {
    pub fn new(has_diagonals: bool) -> Self {
        let mut near = [[[0; SIDE / 2]; 3]; 3];
        for row in 0..SIDE {
            for (near, rows_apart) in near.iter_mut().zip([row + 1, 0, SIDE - row]) {
                let Some(left_over) = LEVELS_PER_STAGE.checked_sub(rows_apart) else { continue };
                let near_left = low_bits(if has_diagonals { LEVELS_PER_STAGE } else { left_over }) as u32;
                for (near, cells) in near.iter_mut().zip([near_left, u32::MAX, near_left.reverse_bits()]) {
                    near[row / 2] |= cells;
                }
            }
        }
        Self { has_diagonals, near, ..Self::default() }
    }

    pub fn takes(rows: usize, cols: usize) -> bool {
        rows.min(cols) >= SHORTEST_SIDE || Self::is_small(rows, cols)
    }

    fn is_small(rows: usize, cols: usize) -> bool {
        rows.max(cols) <= 2 * SIDE
    }

    /// Returns the number of bands, and the number of squares per band, without padding. A board of up to
    /// 64x64 cells is treated as if both of its sides were as long as the longer one.
    fn extent(rows: usize, cols: usize) -> [usize; 2] {
        let sides = if Self::is_small(rows, cols) { [rows.max(cols); 2] } else { [rows, cols] };
        sides.map(|side| side.div_ceil(SIDE))
    }

    /// Returns the total number of squares for a board of this size, including the padding around the board.
    pub fn count_for(rows: usize, cols: usize) -> usize {
        let [bands, squares] = Self::extent(rows, cols);
        (bands + 2) * (squares + 1) + 1
    }

    pub fn footprint(rows: usize, cols: usize) -> usize {
        let per_square = 3 * size_of::<Bits>() + size_of::<SquareState>() + 5 * size_of::<u32>();
        (Self::count_for(rows, cols) + 1) * per_square
    }

    pub fn bytes(&self) -> usize {
        let sets = [&self.open, &self.frontiers[0], &self.frontiers[1]].map(buffer::bytes);
        let lists =
            [&self.due, &self.entered, &self.active.entries, &self.next_active.entries].map(buffer::bytes);
        sets.iter().chain(&lists).sum::<usize>()
            + buffer::bytes(&self.states)
            + buffer::bytes(&self.is_entered)
    }

    #[inline(always)]
    fn square_of(&self, cell: Cell) -> usize {
        (cell.row / SIDE + 1) * self.stride + cell.col / SIDE + 1
    }

    #[simd]
    #[inline(never)]
    pub fn load<S: Simd>(&mut self, simd: S, grid: Grid<'_>) {
        self.make_room(grid.rows(), grid.cols());
        let [bands, squares] = Self::extent(grid.rows(), grid.cols());
        for top in (0..bands).map(|band| band * SIDE) {
            let first = self.square_of(Cell::new(top, 0));
            self.due[first..][..squares].fill(NOT_YET);
            self.open[first..][..squares].fill(Bits::default());
            for (left, open) in (0..grid.cols()).step_by(SIDE).zip(&mut self.open[first..]) {
                let on_board = low_bits(grid.cols() - left) as u32;
                for row in top..grid.rows().min(top + SIDE) {
                    let text = &grid.row_onwards(row)[left..];
                    prefetch::page_after(text);
                    let bytes = first_32(simd, text);
                    let walls = (bytes | 0x20).simd_eq(b'x') | bytes.simd_eq(b'#');
                    *open.row_mut(row) = on_board & !walls.to_bitmask() as u32;
                }
            }
        }
    }

    fn make_room(&mut self, rows: usize, cols: usize) {
        self.end_search();
        self.stride = Self::extent(rows, cols)[1] + 1;
        self.is_small = Self::is_small(rows, cols);
        self.count = Self::count_for(rows, cols);
        let [even, odd] = &mut self.frontiers;
        for sets in [&mut self.open, even, odd] {
            buffer::grow(sets, self.count, Bits::default());
        }
        buffer::grow(&mut self.states, self.count, SquareState::default());
        buffer::grow(&mut self.is_entered, self.count, false);
        buffer::grow(&mut self.active.entries, self.count + 1, 0);
        buffer::grow(&mut self.next_active.entries, self.count + 1, 0);
        self.entered.reserve_exact(self.count);
        self.due.clear();
        buffer::resize(&mut self.due, self.count, CLOSED);
    }

    /// Clears the state that the last search left behind, in time proportional to the number of squares it
    /// entered.
    fn end_search(&mut self) {
        for square in self.entered.drain(..).map(|square| square as usize) {
            self.frontiers.iter_mut().for_each(|frontiers| frontiers[square] = Bits::default());
            self.due[square] = NOT_YET;
            self.is_entered[square] = false;
        }
        self.active.length = 0;
        self.next_active.length = 0;
    }

    pub fn begin(&mut self, sources: &[Cell]) {
        self.end_search();
        for &source in sources {
            let square = self.square_of(source);
            // Force the source to be floor, because a memory-mapped file may have changed since the source
            // was found in it.
            self.open[square].insert(source);
            self.frontiers[0][square].insert(source);
        }
        for &source in sources {
            self.enter(self.square_of(source), 0);
        }
    }

    #[inline(always)]
    fn enter(&mut self, square: usize, stage: u32) {
        if !std::mem::replace(&mut self.is_entered[square], true) {
            let state = &mut self.states[square];
            state.unvisited = self.open[square];
            state.unvisited_before_stage = self.open[square];
            state.depths.reset(stage);
            self.entered.push(square as u32);
        }
    }

    /// Searches from the sources that were passed to [`begin`](Self::begin). With `Target::EveryCell` there
    /// is no goal, so a completed search returns `Attempt::Done(None)`.
    #[inline(always)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        target: Target,
        limit: StepLimit,
        all_steps: &mut u64,
    ) -> Attempt {
        if !self.is_small {
            return self.search_large(simd, target, limit, all_steps);
        }
        Attempt::Done(match (self.stride - 1, self.has_diagonals) {
            (1, true) => self.search_small::<S, 1, true>(simd, target),
            (1, false) => self.search_small::<S, 1, false>(simd, target),
            (_, true) => self.search_small::<S, 2, true>(simd, target),
            (_, false) => self.search_small::<S, 2, false>(simd, target),
        })
    }

    /// Returns the number of moves to the goal, or `None` if `target` is not a goal or has not been visited.
    /// This is called after every stage, so a visited goal must have been reached during `stage`.
    #[inline(always)]
    fn moves_to(&self, target: Target, stage: u32) -> Option<u32> {
        let Target::Goal(goal) = target else { return None };
        Some(stage * LEVELS_PER_STAGE as u32 + self.level_in_stage(goal)?)
    }

    /// Returns the depth of `cell` modulo `LEVELS_PER_STAGE`, or `None` if the cell has not been visited.
    #[inline]
    fn level_in_stage(&self, cell: Cell) -> Option<u32> {
        let square = self.square_of(cell);
        let state = &self.states[square];
        let is_visited =
            self.is_entered[square] && self.open[square].contains(cell) && !state.unvisited.contains(cell);
        is_visited.then(|| state.depths.level_in_stage(cell))
    }

    /// Whether `cell` is at `depth`. Only depths modulo 8 are compared, so `cell` must be a neighbour of a
    /// cell at `depth + 1`.
    #[inline]
    pub fn has_depth(&self, cell: Cell, depth: u32) -> bool {
        self.level_in_stage(cell) == Some(depth % LEVELS_PER_STAGE as u32)
    }

    /// Writes every cell's depth to `distances`. This converts the stored depths in place, so the search
    /// cannot be used afterwards.
    #[simd]
    #[inline(never)]
    pub fn write<S: Simd>(&mut self, simd: S, cols: usize, distances: &mut [i32]) {
        for row in 0..distances.len() / cols {
            let first = self.square_of(Cell::new(row, 0));
            for (square, left) in (first..).zip((0..cols).step_by(SIDE)) {
                let state = &mut self.states[square];
                if row % SIDE == 0 && self.is_entered[square] {
                    state.depths.end(simd);
                }
                let depths = match self.is_entered[square] {
                    true => {
                        state.depths.row(simd, row, !self.open[square].row(row) | state.unvisited.row(row))
                    }
                    false => [i32x16::splat(simd, UNREACHED); 2],
                };
                // Store all 32 depths even if they run past the end of the row. Later rows overwrite the
                // excess.
                let onwards = &mut distances[row * cols + left..];
                if let [left, right, ..] = onwards.as_chunks_mut().0 {
                    depths[0].store_array(left);
                    depths[1].store_array(right);
                } else {
                    let depths = [depths[0].to_array(), depths[1].to_array()];
                    onwards.copy_from_slice(&depths.as_flattened()[..onwards.len()]);
                }
            }
        }
    }
}
