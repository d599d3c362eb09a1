//! The maze representation that [`walk`](super) searches. It stores the open sides of each cell, and links
//! the cells of each corridor so that they can be followed quickly.
//!
//! A *corridor cell* is a floor cell with exactly two open sides, and any other open cell is a *junction*. A
//! corridor cell stores its *sum*: the sum of the index offsets to its two neighbours. The step out of the
//! cell equals the step into it plus that sum. Following a corridor therefore takes one load per cell, and no
//! branch to choose the direction.
//!
//! ```text
//!   # # # #      The cell * has neighbours at -1 and at +stride, so it holds stride - 1.
//!   . . * #      A path that enters by a step of +1 leaves by a step of stride.
//!   # # . #
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, mask8x64, u8x64};
use fearless_simd_macros::simd;

use super::super::code::{self, EXIT, FREE, START, WALL};
use crate::corridors::DeadEnds;
use crate::grid::bits::{look_up, ones};
use crate::grid::{PaddedGrid, buffer};
use crate::{Cell, Grid, Refusal};

/// The value in `Links::sums` for any cell that is not a corridor cell.
const JUNCTION: i16 = i16::MIN;

/// The cell code that a corridor cell has in `Links::cells`, instead of `FREE`. It can have the same value as
/// `WALL` because the search never enters a wall.
pub const CORRIDOR: u8 = WALL;

/// A set of a cell's sides, as four bits. Bits 0 to 3 stand for up, left, right and down.
pub type SideSet = u8;

/// Returns a set that contains only the side opposite to `side`.
#[inline(always)]
pub fn opposite(side: usize) -> SideSet {
    8 >> side
}

/// Returns the neighbour of `cell` on the given side, which must be open.
#[inline(always)]
pub fn neighbour(cell: Cell, side: usize) -> Cell {
    let (down, right) = [(-1, 0), (0, -1), (0, 1), (1, 0)][side % 4];
    Cell::new(cell.row.wrapping_add_signed(down), cell.col.wrapping_add_signed(right))
}

#[derive(Default)]
pub struct Links {
    codes: PaddedGrid,
    /// One byte per cell: the cell's code in the low four bits, and its open sides in the high four bits.
    cells: Vec<u8>,
    sums: Vec<i16>,
    /// A bit for each cell that has not been filled in as a dead end.
    remaining: Vec<u64>,
    pub start: usize,
}

/// The result of following a corridor: the cell that was reached, and the number of steps taken.
pub struct Jump {
    pub cell: usize,
    /// The direction of the last step, as a side number.
    pub side: usize,
    pub length: usize,
}

impl Links {
    #[simd]
    #[inline(never)]
    pub fn parse<S: Simd>(&mut self, simd: S, grid: Grid<'_>) -> Result<(), Refusal> {
        self.codes.copy(grid, grid.cols() + 2, b'#');
        let codes = &mut self.codes.cells;
        // Pad with one extra vector of 64 walls, because `link` reads the row below the last vector of cells.
        buffer::resize(codes, codes.len().next_multiple_of(64) + 64, b'#');
        let mut strays = 0;
        let mut starts = 0;
        for (index, bytes) in codes.as_chunks_mut().0.iter_mut().enumerate() {
            let (some, stray) = code::classify(u8x64::load_array_ref(simd, bytes));
            some.store_array(bytes);
            strays |= stray.to_bitmask();
            for start in ones(some.simd_eq(START).to_bitmask()) {
                self.start = index * 64 + start;
                starts += 1;
            }
        }
        if strays != 0 || starts != 1 {
            return Err(Refusal::BreaksRules);
        }
        self.link(simd);
        Ok(())
    }

    /// Computes the open sides and the entry of `sums` for every cell. This also reopens any side that
    /// [`close`](View::close) has closed.
    #[simd]
    #[inline(never)]
    pub fn link<S: Simd>(&mut self, simd: S) {
        let codes = &self.codes.cells;
        let stride = self.codes.stride;
        let end = (self.codes.rows - 1) * stride;
        let whole_vectors = stride + (end - stride).next_multiple_of(64);
        buffer::resize(&mut self.cells, whole_vectors, WALL);
        buffer::resize(&mut self.sums, whole_vectors, JUNCTION);
        let from = |first: usize| codes[first..][..whole_vectors - stride].as_chunks::<64>().0;
        let here = from(stride);
        let beside = [0, stride - 1, stride + 1, 2 * stride].map(from);
        let cells = self.cells[stride..].as_chunks_mut().0;
        let sums = self.sums[stride..].as_chunks_mut().0;
        let table = SumTable::new(stride);
        for (vector, (cells, sums)) in cells.iter_mut().zip(sums).enumerate() {
            let mut sides = u8x64::splat(simd, 0);
            for (side, codes) in beside.into_iter().enumerate() {
                let is_closed = u8x64::load_array_ref(simd, &codes[vector]).simd_eq(WALL);
                sides |= is_closed.select(u8x64::splat(simd, 0), u8x64::splat(simd, 1 << side));
            }
            table.link(u8x64::load_array_ref(simd, &here[vector]), sides, cells, sums);
        }
    }

    /// Closes every side that leads to a cell that `dead_ends` has filled in. This may be called in the
    /// middle of a search.
    #[simd]
    #[inline(never)]
    pub fn close_dead_ends<S: Simd>(&mut self, simd: S, dead_ends: &DeadEnds) {
        let Self { codes: PaddedGrid { cells: codes, stride, .. }, cells, sums, remaining, .. } = self;
        let stride = *stride;
        remaining.clear();
        buffer::resize(remaining, codes.len() / 64 + 1, 0);
        dead_ends.for_each_remaining(|row, strip, word| {
            let first = (row + 1) * stride + 64 * strip + 1;
            let bits = u128::from(word) << (first % 64);
            remaining[first / 64] |= bits as u64;
            remaining[first / 64 + 1] |= (bits >> 64) as u64;
        });
        let remaining_from = |first: usize| {
            let words = u128::from(remaining[first / 64 + 1]) << 64 | u128::from(remaining[first / 64]);
            (words >> (first % 64)) as u64
        };
        let table = SumTable::new(stride);
        let linked = cells[stride..].as_chunks_mut().0.iter_mut().zip(sums[stride..].as_chunks_mut().0);
        for (vector, ((cells, sums), codes)) in linked.zip(codes[stride..].as_chunks().0).enumerate() {
            let mut sides = u8x64::splat(simd, 0);
            for (side, first) in [0, stride - 1, stride + 1, 2 * stride].into_iter().enumerate() {
                let is_open = mask8x64::from_bitmask(simd, remaining_from(first + 64 * vector));
                sides |= is_open.select(u8x64::splat(simd, 1 << side), u8x64::splat(simd, 0));
            }
            table.link(
                u8x64::load_array_ref(simd, codes),
                sides & (u8x64::load_array_ref(simd, cells) >> 4),
                cells,
                sums,
            );
        }
    }

    /// Turns the current start and exits into floor, and makes `start` the start and `goal` the only exit.
    /// The caller must then call `link` again.
    pub fn move_ends(&mut self, start: Cell, goal: Cell) {
        for code in &mut self.codes.cells {
            *code = if matches!(*code, START | EXIT) { FREE } else { *code };
        }
        let goal = self.codes.index_of(goal);
        self.start = self.codes.index_of(start);
        self.codes.cells[self.start] = START;
        self.codes.cells[goal] = EXIT;
    }

    /// Returns the number of cells, including padding. This is an upper bound on cell indices.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// Borrows the maze as a `View`, for searching.
    #[inline(always)]
    pub fn view(&mut self) -> View<'_> {
        let length = self.cells.len();
        let Self { cells, sums, codes, .. } = self;
        View { cells: &mut cells[..length], sums: &mut sums[..length], stride: codes.stride }
    }

    pub fn footprint(rows: usize, cols: usize) -> usize {
        let cells = (rows + 2) * (cols + 2) + 192;
        cells * (2 + size_of::<i16>()) + cells.div_ceil(8) + 16
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.codes.cells)
            + buffer::bytes(&self.cells)
            + buffer::bytes(&self.sums)
            + buffer::bytes(&self.remaining)
    }
}

/// The maze's arrays, borrowed as slices for the search loop. The compiler keeps a slice in registers,
/// whereas it would reload a `Vec`'s pointer and length after every store.
pub struct View<'a> {
    cells: &'a mut [u8],
    sums: &'a mut [i16],
    stride: usize,
}

impl View<'_> {
    /// Returns the offset that a step through each side adds to a cell index.
    #[inline(always)]
    pub fn steps(&self) -> [isize; 4] {
        let stride = self.stride as isize;
        [-stride, -1, 1, stride]
    }

    pub fn index_of(&self, cell: Cell) -> usize {
        (cell.row + 1) * self.stride + cell.col + 1
    }

    /// Converts a cell index to coordinates. The index must not be in the padding.
    pub fn cell_of(&self, index: usize) -> Cell {
        let index = index as u32;
        let stride = self.stride as u32;
        Cell::new((index / stride - 1) as usize, (index % stride - 1) as usize)
    }

    /// Returns a cell's code and its open sides.
    #[inline(always)]
    pub fn at(&self, cell: usize) -> (u8, SideSet) {
        (self.cells[cell] & 15, self.cells[cell] >> 4)
    }

    /// Follows the corridor behind `side` of the cell `from`, until it reaches a junction or has taken `most`
    /// steps. Returns `None` if it passed fewer than three corridor cells, because so short a jump would not
    /// save time.
    #[inline(always)]
    pub fn follow(&self, from: usize, side: usize, most: usize) -> Option<Jump> {
        let mut step = self.steps()[side % 4];
        let mut cell = from.wrapping_add_signed(step);
        let mut length = 1;
        // If `from` is inside a straight corridor (its sum is 0), the corridor is probably long. Follow the
        // straight part with a fixed step, because a predicted branch is faster than waiting for each sum to
        // load.
        if self.sums[from] == 0 {
            while self.sums[cell] == 0 && length < most {
                cell = cell.wrapping_add_signed(step);
                length += 1;
            }
        }
        while let sum = self.sums[cell]
            && sum != JUNCTION
            && length < most
        {
            step += isize::from(sum);
            cell = cell.wrapping_add_signed(step);
            length += 1;
        }
        (length > 3).then_some(Jump { cell, side: self.side_of(step), length })
    }

    /// Given the `step` that led into `cell`, returns the step that leads out of it. Returns `None` if `cell`
    /// is not a corridor cell.
    #[inline(always)]
    pub fn step_on(&self, cell: usize, step: isize) -> Option<isize> {
        (self.sums[cell] != JUNCTION).then(|| step + isize::from(self.sums[cell]))
    }

    /// Converts an index offset to the number of the side that it crosses.
    #[inline(always)]
    pub fn side_of(&self, step: isize) -> usize {
        usize::from(step >= -1) + usize::from(step > 0) + usize::from(step > 1)
    }

    /// Returns whether `cell`, entered by a step in the direction `side`, is a floor cell whose only open
    /// side leads back.
    #[inline(always)]
    pub fn is_dead_end(&self, cell: usize, side: usize) -> bool {
        self.cells[cell] == FREE | opposite(side) << 4
    }

    /// Closes a side of `cell` that leads only to a dead end. As a result, `cell` may itself become a
    /// corridor cell or a dead end.
    #[inline(always)]
    pub fn close(&mut self, cell: usize, side: usize) {
        let code = self.cells[cell] & 15;
        let sides = self.cells[cell] >> 4 & !(1 << side);
        let sum = if code <= FREE { sum_of(sides, self.stride) } else { JUNCTION };
        let code = if sum == JUNCTION { code.max(FREE) } else { CORRIDOR };
        self.cells[cell] = code | sides << 4;
        self.sums[cell] = sum;
    }
}

/// Returns the sum of the offsets to both neighbours of a floor cell with these open `sides`, or `JUNCTION`
/// if it is not a corridor cell.
///
/// The sum at a bend includes the stride. If the stride does not fit into an `i16`, bends are therefore
/// treated as junctions.
#[inline(always)]
fn sum_of(sides: SideSet, stride: usize) -> i16 {
    let [up, left, right, down] = [0, 1, 2, 3].map(|side| i16::from(sides) >> side & 1);
    let is_corridor = (up + left + right + down == 2) & ((stride < i16::MAX as usize) | (up == down));
    if is_corridor { (down - up).wrapping_mul(stride as i16).wrapping_add(right - left) } else { JUNCTION }
}

/// The result of `sum_of` for each set of open sides. The first and second bytes of the sums are in separate
/// tables, so that byte shuffles can look up 64 cells at once.
struct SumTable {
    bytes: [[u8; 16]; 2],
    is_corridor: [u8; 16],
}

impl SumTable {
    #[inline(always)]
    fn new(stride: usize) -> Self {
        let sums: [i16; 16] = std::array::from_fn(|sides| sum_of(sides as u8, stride));
        let bytes = [0, 1].map(|half| sums.map(|sum| sum.to_ne_bytes()[half]));
        Self { bytes, is_corridor: sums.map(|sum| u8::from(sum != JUNCTION)) }
    }

    #[inline(always)]
    fn link<S: Simd>(&self, codes: u8x64<S>, sides: u8x64<S>, cells: &mut [u8; 64], sums: &mut [i16; 64]) {
        let bytes = codes | sides << 4;
        // Only floor can be a corridor cell, so look up every other cell as if it had no open side.
        let sides = codes.simd_eq(FREE).select(sides, u8x64::splat(codes.simd, 0));
        let corridors = look_up(self.is_corridor, sides);
        (bytes - corridors).store_array(cells);
        if corridors.simd_eq(0).all_true() {
            return sums.fill(JUNCTION);
        }
        let (first, second) = look_up(self.bytes[0], sides).interleave(look_up(self.bytes[1], sides));
        first.bitcast::<i16x32<S>>().store_slice(&mut sums[..32]);
        second.bitcast::<i16x32<S>>().store_slice(&mut sums[32..]);
    }
}
