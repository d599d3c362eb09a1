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

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u32x16};
use fearless_simd_macros::simd;

use super::cells::{Bits, SIDE, move_sideways, spread_vertically};
use super::depths::{FLIPPED_DIGIT, LEVELS_PER_STAGE, OutOfDigits, SquareDepths};
use crate::engine::Attempt;
use crate::field::UNREACHED;
use crate::grid::bits::{first_32, low_bits};
use crate::grid::vectors::align_stack_frame;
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

    /// Searches a board of `N` by `N` squares.
    #[simd]
    #[inline(never)]
    fn search_small<S: Simd, const N: usize, const DIAGONALS: bool>(
        &mut self,
        simd: S,
        target: Target,
    ) -> Option<u32> {
        align_stack_frame();
        // This is a macro because a closure is not guaranteed to be compiled for the caller's instruction
        // set.
        macro_rules! for_each_square {
            (|$band:ident, $place:ident, $square:ident| $body:block) => {
                for $band in 0..N {
                    for $place in 0..N {
                        let $square = ($band + 1) * (N + 1) + $place + 1;
                        $body
                    }
                }
            };
        }
        let none = Bits::default().load(simd);
        let mut frontier = [[none; N]; N];
        let mut unvisited = [[none; N]; N];
        for_each_square!(|band, place, square| {
            self.enter(square, 0);
            frontier[band][place] = self.frontiers[0][square].load(simd);
            unvisited[band][place] = self.open[square].load(simd);
        });
        for stage in 0.. {
            let states = &mut self.states[..(N + 1) * (N + 1)];
            for digit in FLIPPED_DIGIT {
                let mut columns = frontier;
                for_each_square!(|band, place, square| {
                    let above = if band > 0 { frontier[band - 1][place] } else { none };
                    let below = if band + 1 < N { frontier[band + 1][place] } else { none };
                    columns[band][place] = spread_vertically(above, frontier[band][place], below);
                    unvisited[band][place] = unvisited[band][place] & !frontier[band][place];
                    states[square].depths.flip(simd, digit, unvisited[band][place]);
                });
                let moving = if DIAGONALS { columns } else { frontier };
                for_each_square!(|band, place, _square| {
                    let left = if place > 0 { moving[band][place - 1] } else { none };
                    let right = if place + 1 < N { moving[band][place + 1] } else { none };
                    let reached = columns[band][place] | move_sideways(left, moving[band][place], right);
                    frontier[band][place] = reached & unvisited[band][place];
                });
            }
            let mut any_frontier = none;
            for_each_square!(|band, place, square| {
                let state = &mut states[square];
                let visited = state.unvisited.load(simd) ^ unvisited[band][place];
                state.unvisited = Bits::of(unvisited[band][place]);
                if target == Target::EveryCell {
                    // Ignore the result: a board this small has too few cells to cause `OutOfDigits`.
                    _ = state.depths.note_stage(simd, visited, stage);
                }
                any_frontier = any_frontier | frontier[band][place];
            });
            let moves = self.moves_to(target, stage);
            if moves.is_some() || any_frontier.merged().simd_eq(0).all_true() {
                return moves;
            }
        }
        None
    }

    #[simd]
    #[inline(never)]
    fn search_large<S: Simd>(
        &mut self,
        simd: S,
        target: Target,
        limit: StepLimit,
        all_steps: &mut u64,
    ) -> Attempt {
        for index in 0..self.entered.len() {
            self.activate_around(simd, self.entered[index] as usize, 0);
        }
        let mut cells = 0;
        let mut steps = 0;
        for stage in 0.. {
            std::mem::swap(&mut self.active, &mut self.next_active);
            self.next_active.length = 0;
            for index in 0..self.active.length {
                self.enter(self.active.entries[index] as usize, stage);
            }
            if self.active.length == 0 {
                break;
            } else if steps > limit.at(cells) {
                return Attempt::Unfinished;
            }
            match self.has_diagonals {
                true => self.run_stage::<S, true>(simd),
                false => self.run_stage::<S, false>(simd),
            }
            steps += LEVELS_PER_STAGE * self.active.length;
            *all_steps += (LEVELS_PER_STAGE * self.active.length) as u64;
            if let Some(moves) = self.moves_to(target, stage) {
                return Attempt::Done(Some(moves));
            }
            match self.end_stage(simd, target, stage) {
                Ok(visited) => cells += visited,
                Err(OutOfDigits) => return Attempt::Unfinished,
            }
        }
        Attempt::Done(None)
    }

    #[simd]
    #[inline(never)]
    fn run_stage<S: Simd, const DIAGONALS: bool>(&mut self, simd: S) {
        align_stack_frame();
        let stride = self.stride;
        let [even, odd] = &mut self.frontiers;
        let mut frontiers = &mut even[..self.count];
        let mut next_frontiers = &mut odd[..self.count];
        let states = &mut self.states[..self.count];
        for digit in FLIPPED_DIGIT {
            for square in self.active.iter() {
                let around = &frontiers[square - stride - 1..][..2 * stride + 3];
                let band = [0, stride, 2 * stride].map(|first| &around[first..][..3]);
                macro_rules! column {
                    ($index:literal) => {
                        spread_vertically(
                            band[0][$index].load(simd),
                            band[1][$index].load(simd),
                            band[2][$index].load(simd),
                        )
                    };
                }
                let frontier = band[1][1].load(simd);
                let sideways = match DIAGONALS {
                    true => move_sideways(column!(0), column!(1), column!(2)),
                    false => move_sideways(band[1][0].load(simd), frontier, band[1][2].load(simd)),
                };
                let state = &mut states[square];
                let unvisited = state.unvisited.load(simd) & !frontier;
                next_frontiers[square] = Bits::of((column!(1) | sideways) & unvisited);
                state.unvisited = Bits::of(unvisited);
                state.depths.flip(simd, digit, unvisited);
            }
            std::mem::swap(&mut frontiers, &mut next_frontiers);
        }
    }

    /// Chooses the active squares for the next stage, and returns the number of cells visited in this stage.
    #[inline(always)]
    fn end_stage<S: Simd>(&mut self, simd: S, target: Target, stage: u32) -> Result<usize, OutOfDigits> {
        let mut counts = u32x16::splat(simd, 0);
        for index in 0..self.active.length {
            let square = self.active.entries[index] as usize;
            let state = &mut self.states[square];
            let visited = state.unvisited_before_stage.load(simd) ^ state.unvisited.load(simd);
            state.unvisited_before_stage = state.unvisited;
            counts += visited[0].count_ones() + visited[1].count_ones();
            if target == Target::EveryCell {
                state.depths.note_stage(simd, visited, stage)?;
            }
            let is_finished = state.unvisited.load(simd).merged().simd_eq(0).all_true();
            self.due[square] |= CLOSED * u32::from(is_finished);
            self.activate_around(simd, square, stage + 1);
        }
        Ok(counts.reduce_sum() as usize)
    }

    /// Activates for `stage` each square that the frontier in `square` may reach during that stage. The
    /// candidates are `square` itself and its eight neighbours.
    #[inline(always)]
    fn activate_around<S: Simd>(&mut self, simd: S, square: usize, stage: u32) {
        let frontier = self.frontiers[0][square].load(simd).merged();
        let entries = &mut self.next_active.entries[..];
        let mut length = self.next_active.length;
        for (middle, near) in [square - self.stride, square, square + self.stride].into_iter().zip(&self.near)
        {
            let dues = &mut self.due[middle - 1..][..3];
            for (index, near) in near.iter().enumerate() {
                let is_near = (frontier & u32x16::load_array_ref(simd, near)).simd_ne(0).any_true();
                let is_added = is_near & (dues[index] <= stage);
                dues[index] = std::hint::select_unpredictable(is_added, stage + 1, dues[index]);
                entries[length] = (middle - 1 + index) as u32;
                length += usize::from(is_added);
            }
        }
        self.next_active.length = length;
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
