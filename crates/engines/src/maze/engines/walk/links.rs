//! A maze as [`walk`](super) sees it: each cell with its open sides, and each corridor as a chain.
//!
//! A corridor cell is floor with just two open sides. It holds the sum of the offsets to both, so the step out
//! of it is that sum plus the step into it. Following a corridor thus takes one load a cell, and no branch.
//!
//! ```text
//!   # # # #      The cell * has neighbours at -1 and at +stride, so it holds stride - 1.
//!   . . * #      Whoever came by a step of +1 leaves by a step of stride.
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

/// In place of a sum, this marks a cell that is no corridor.
const JUNCTION: i16 = i16::MIN;

/// No wall is ever entered, so a corridor cell takes the walls' code in place of the floor's.
pub const CORRIDOR: u8 = WALL;

/// The sides of a cell are numbered up, left, right, down. A set of them is four bits.
pub type SideSet = u8;

/// The side opposite to this one, as a set.
#[inline(always)]
pub fn opposite(side: usize) -> SideSet {
    8 >> side
}

/// The cell beyond an open side.
#[inline(always)]
pub fn neighbour(cell: Cell, side: usize) -> Cell {
    let (down, right) = [(-1, 0), (0, -1), (0, 1), (1, 0)][side % 4];
    Cell::new(cell.row.wrapping_add_signed(down), cell.col.wrapping_add_signed(right))
}

#[derive(Default)]
pub struct Links {
    codes: PaddedGrid,
    /// Each cell's code, and above it its open sides.
    cells: Vec<u8>,
    sums: Vec<i16>,
    /// A bit for each cell that has not been filled in as a dead end.
    remaining: Vec<u64>,
    pub start: usize,
}

/// Where following a corridor has led.
pub struct Jump {
    pub cell: usize,
    /// The side that the last step went through.
    pub side: usize,
    pub length: usize,
}

impl Links {
    #[simd]
    #[inline(never)]
    pub fn parse<S: Simd>(&mut self, simd: S, grid: Grid<'_>) -> Result<(), Refusal> {
        self.codes.copy(grid, grid.cols() + 2, b'#');
        let codes = &mut self.codes.cells;
        // The last vector of cells looks down into one more.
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

    /// Works out all open sides and sums. That also undoes [`close`](View::close).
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

    /// Closes every side that leads to a cell which has been filled in. A search may be under way.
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

    /// Makes floor of the start and the exits, and puts new ones in. The maze must then be linked again.
    pub fn move_ends(&mut self, start: Cell, goal: Cell) {
        for code in &mut self.codes.cells {
            *code = if matches!(*code, START | EXIT) { FREE } else { *code };
        }
        let goal = self.codes.index_of(goal);
        self.start = self.codes.index_of(start);
        self.codes.cells[self.start] = START;
        self.codes.cells[goal] = EXIT;
    }

    /// The number of cells, of which no index is larger.
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The maze as a search uses it.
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

/// Borrowed slices, which stay in registers where the vectors' own fields would be read again after every store.
pub struct View<'a> {
    cells: &'a mut [u8],
    sums: &'a mut [i16],
    stride: usize,
}

impl View<'_> {
    /// What to add to an index for a step through each side.
    #[inline(always)]
    pub fn steps(&self) -> [isize; 4] {
        let stride = self.stride as isize;
        [-stride, -1, 1, stride]
    }

    pub fn index_of(&self, cell: Cell) -> usize {
        (cell.row + 1) * self.stride + cell.col + 1
    }

    /// The cell of an index that is on the board.
    pub fn cell_of(&self, index: usize) -> Cell {
        let index = index as u32;
        let stride = self.stride as u32;
        Cell::new((index / stride - 1) as usize, (index % stride - 1) as usize)
    }

    /// A cell's code and its open sides.
    #[inline(always)]
    pub fn at(&self, cell: usize) -> (u8, SideSet) {
        (self.cells[cell] & 15, self.cells[cell] >> 4)
    }

    /// Follows the corridor beyond this side, to the first junction or for `most` steps in all.
    /// Gives `None` unless there are three corridor cells, since a shorter jump would not pay.
    #[inline(always)]
    pub fn follow(&self, from: usize, side: usize, most: usize) -> Option<Jump> {
        let mut step = self.steps()[side % 4];
        let mut cell = from.wrapping_add_signed(step);
        let mut length = 1;
        // A state that has stopped in a straight corridor is likely in a long one, where a branch beats waiting for each sum.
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

    /// The step out of a corridor cell that this step has led into, or `None` at a junction.
    #[inline(always)]
    pub fn step_on(&self, cell: usize, step: isize) -> Option<isize> {
        (self.sums[cell] != JUNCTION).then(|| step + isize::from(self.sums[cell]))
    }

    /// The side that a step goes through.
    #[inline(always)]
    pub fn side_of(&self, step: isize) -> usize {
        usize::from(step >= -1) + usize::from(step > 0) + usize::from(step > 1)
    }

    /// Whether this is floor that has no open side but the one that a step through `side` came in by.
    #[inline(always)]
    pub fn is_dead_end(&self, cell: usize, side: usize) -> bool {
        self.cells[cell] == FREE | opposite(side) << 4
    }

    /// Walls up a side that leads only to a dead end. The cell may become a corridor or a dead end itself.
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

/// The sum of floor with these open sides. A bend's holds the stride, and where that does not fit, only
/// straight cells are corridors.
#[inline(always)]
fn sum_of(sides: SideSet, stride: usize) -> i16 {
    let [up, left, right, down] = [0, 1, 2, 3].map(|side| i16::from(sides) >> side & 1);
    let is_corridor = (up + left + right + down == 2) & ((stride < i16::MAX as usize) | (up == down));
    if is_corridor { (down - up).wrapping_mul(stride as i16).wrapping_add(right - left) } else { JUNCTION }
}

/// The sum for each set of sides, as its first bytes and its second, to be looked up for 64 cells at once.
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
        // Anything but floor is looked up as a cell with no open side.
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
