//! Fills in the dead ends of a labyrinth, using bitmaps with one bit per cell.
//!
//! **The idea.** Most forks of a labyrinth lead to a stub: a dead end of a few cells. Removing the stubs
//! turns those forks into plain corridor. A *sweep* passes over the rows and removes each cell that has at
//! most one remaining neighbour. Cells that are marked as *kept*, such as keys, are never removed. The open
//! cells that have not been removed are the *remaining* cells.
//!
//! ```text
//!   0 . . . . 1        0 . . . . 1
//!   # . # # . #   ─►   # # # # . #      The left stub is filled in.
//!   # . # a . #        # # # a . #      The right one holds a key, and stays.
//! ```
//!
//! The rows are divided into eight horizontal *bands*, one for each vector lane, so a cell's vertical
//! neighbours are in the same lane as the cell. The columns are divided into *strips* of 64. A sweep computes
//! each row from the row that it has just updated, so one sweep can fill a whole vertical stub.
//!
//! **Why it is exact.** A path that enters a removed cell can only leave the way it came, and gains nothing
//! there. So no shortest path uses that cell.
//!
//! **Cost.** Each sweep takes about 12 operations on 512-bit vectors per 512 cells. The family
//! `maze-labyrinth` shows the speedup.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use crate::grid::bits::{first_64, low_bits, ones};
use crate::grid::{buffer, prefetch};
use crate::{Cell, Grid};

const BANDS: usize = 8;

/// How many times `fill` sweeps down and then up. Further sweeps would cost more time than they save the
/// search that follows.
const SWEEP_PAIRS: usize = 12;

/// One vector of a bitmap: for each of the eight bands of rows, a word with 64 cells of one row.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct BandWords([u64; BANDS]);

impl BandWords {
    const EMPTY: Self = Self([0; BANDS]);

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }
}

/// Three bitmaps of a board, for dead-end filling.
///
/// Each bitmap is stored as consecutive strips of 64 columns, with an empty strip of padding at each end. A
/// strip has `height` entries, and entry `r` holds row `r` of every band.
#[derive(Default)]
pub struct DeadEnds {
    rows: usize,
    cols: usize,
    /// The number of rows in each band.
    height: usize,
    /// `open` has the cells that are not walls. `remaining` has the open cells that have not been filled in,
    /// and `kept` has the cells that must never be filled in.
    open: Vec<BandWords>,
    remaining: Vec<BandWords>,
    kept: Vec<BandWords>,
}

impl DeadEnds {
    /// Returns whether the three bitmaps for a board of this size fit into two bytes per cell, plus 8 KiB.
    pub fn takes(rows: usize, cols: usize) -> bool {
        Self::footprint(rows, cols) <= 8192 + 2 * rows * cols
    }

    pub fn footprint(rows: usize, cols: usize) -> usize {
        3 * (cols.div_ceil(64) + 2) * rows.div_ceil(BANDS) * size_of::<BandWords>()
    }

    pub fn bytes(&self) -> usize {
        [&self.open, &self.remaining, &self.kept].into_iter().map(buffer::bytes).sum()
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    fn strips(&self) -> usize {
        self.cols.div_ceil(64)
    }

    /// Loads `grid` into the bitmaps, treating the characters in `walls` as walls.
    ///
    /// Each cell that is neither a wall nor `.` (a start, goal, key or door, for example) is protected from
    /// dead-end filling and listed in `others`. Returns `false` as soon as `others` has more than
    /// `most_others` cells.
    #[simd]
    #[inline(never)]
    pub fn read<S: Simd, const WALLS: usize>(
        &mut self,
        simd: S,
        grid: Grid<'_>,
        walls: [u8; WALLS],
        others: &mut Vec<Cell>,
        most_others: usize,
    ) -> bool {
        self.rows = grid.rows();
        self.cols = grid.cols();
        self.height = grid.rows().div_ceil(BANDS);
        let height = self.height;
        let strips = self.strips();
        for set in [&mut self.open, &mut self.kept] {
            set.clear();
            buffer::resize(set, (strips + 2) * height, BandWords::EMPTY);
        }
        others.clear();
        let open = &mut self.open[..];
        let kept = &mut self.kept[..open.len()];
        for (band, top) in (0..grid.rows()).step_by(height).enumerate() {
            for row in top..grid.rows().min(top + height) {
                let text = grid.row_onwards(row);
                for strip in 0..strips {
                    let text = &text[64 * strip..];
                    prefetch::page_after(text);
                    let bytes = first_64(simd, text);
                    let mut cells = low_bits(grid.cols() - 64 * strip);
                    for wall in walls {
                        cells &= !bytes.simd_eq(wall).to_bitmask();
                    }
                    let index = (strip + 1) * height + row - top;
                    open[index].0[band % BANDS] = cells;
                    kept[index].0[band % BANDS] = cells & !bytes.simd_eq(b'.').to_bitmask();
                }
            }
        }
        for (strip, kept) in self.kept[height..].chunks_exact(height).take(strips).enumerate() {
            for (row, kept) in kept.iter().enumerate() {
                for band in ones(kept.load(simd).simd_ne(0).to_bitmask()) {
                    others.extend(
                        ones(kept.0[band]).map(|col| Cell::new(band * height + row, 64 * strip + col)),
                    );
                    if others.len() > most_others {
                        return false;
                    }
                }
            }
        }
        true
    }

    /// Protects `cell` from being filled in as a dead end.
    pub fn keep(&mut self, cell: Cell) {
        self.kept[(cell.col / 64 + 1) * self.height + cell.row % self.height].0[cell.row / self.height] |=
            1 << (cell.col % 64);
    }

    #[simd]
    #[inline(never)]
    pub fn fill<S: Simd>(&mut self, simd: S) {
        self.remaining.clear();
        self.remaining.reserve_exact(self.open.len());
        self.remaining.extend_from_slice(&self.open);
        let height = self.height;
        let strips = self.strips();
        for _ in 0..SWEEP_PAIRS {
            for strip in 0..strips {
                let (left, rest) = self.remaining[strip * height..][..3 * height].split_at_mut(height);
                let (here, right) = rest.split_at_mut(height);
                let kept = &self.kept[(strip + 1) * height..][..height];
                if strips == 1 {
                    sweep_down_and_up::<S, false>(simd, left, here, right, kept);
                } else {
                    sweep_down_and_up::<S, true>(simd, left, here, right, kept);
                }
            }
        }
    }

    /// Returns up to `count` cells, spread over the board, from those that remain after dead-end filling.
    pub fn sample(&self, count: usize) -> impl Iterator<Item = Cell> {
        (0..count).filter_map(move |index| {
            let band = index % BANDS;
            let row = index * self.height / count;
            // Spread the samples over the columns by using a step that is not a multiple of the word size.
            let col = index * 151 % self.cols;
            let cells = self.remaining[(col / 64 + 1) * self.height + row].0[band];
            let bit = (ones(cells.rotate_right(col as u32)).next()? + col) % 64;
            Some(Cell::new(band * self.height + row, col / 64 * 64 + bit))
        })
    }

    /// Calls `take(row, strip, cells)` for each 64-column strip of each row. `cells` has a bit for each cell
    /// that remains after dead-end filling.
    pub fn for_each_remaining(&self, mut take: impl FnMut(usize, usize, u64)) {
        for (band, top) in (0..self.rows).step_by(self.height).enumerate() {
            for row in top..self.rows.min(top + self.height) {
                for strip in 0..self.strips() {
                    take(row, strip, self.remaining[(strip + 1) * self.height + row - top].0[band]);
                }
            }
        }
    }

    /// Calls `take(row, strip, remaining, open)` for each 64-column strip of each row, in no particular
    /// order.
    ///
    /// Both arrays have one bit mask for each [side](super::SIDES). `remaining` marks the cells whose
    /// neighbour on that side remains after dead-end filling. If `WITH_OPEN` is true, `open` marks the cells
    /// whose neighbour on that side is not a wall.
    #[inline(always)]
    pub fn for_each_strip<S: Simd, const WITH_OPEN: bool>(
        &self,
        simd: S,
        mut take: impl FnMut(usize, usize, [u64; 4], [u64; 4]),
    ) {
        for first_row in 0..self.height {
            for strip in 0..self.strips() {
                let remaining = self.around(simd, &self.remaining, strip, first_row).to_words();
                let open = if WITH_OPEN {
                    self.around(simd, &self.open, strip, first_row).to_words()
                } else {
                    remaining
                };
                for band in (0..BANDS).take_while(|band| band * self.height + first_row < self.rows) {
                    let of_band = |sides: &[BandWords; 4]| {
                        [sides[0].0[band], sides[1].0[band], sides[2].0[band], sides[3].0[band]]
                    };
                    take(band * self.height + first_row, strip, of_band(&remaining), of_band(&open));
                }
            }
        }
    }

    /// Counts the tips (cells with one neighbour) and the forks (cells with three or four) among the cells
    /// that remain after dead-end filling.
    #[simd]
    #[inline(never)]
    pub fn census<S: Simd>(&self, simd: S) -> Census {
        let mut tips = u64x8::splat(simd, 0);
        let mut forks = tips;
        for strip in 0..self.strips() {
            for row in 0..self.height {
                let Around { here, west, east, north, south } =
                    self.around(simd, &self.remaining, strip, row);
                let has_three = (west & east & (north | south)) | (north & south & (west | east));
                tips += (here & (west ^ east ^ north ^ south) & !has_three).count_ones();
                forks += (here & has_three).count_ones();
            }
        }
        Census { tips: tips.reduce_sum() as usize, forks: forks.reduce_sum() as usize }
    }

    /// A quick test of whether the open cells may form a forest (have no loops), with no two cells touching
    /// only at a corner. A result of `false` rules that out, but `true` does not prove it.
    ///
    /// It checks that no such corner exists, and that the pairs of adjacent cells are fewer than the cells,
    /// because a forest has fewer edges than nodes.
    #[simd]
    #[inline(never)]
    pub fn may_be_plain_forest<S: Simd>(&self, simd: S) -> bool {
        let zero = u64x8::splat(simd, 0);
        let mut cells = zero;
        let mut pairs = zero;
        let mut corners = zero;
        for strip in 0..self.strips() {
            // The cells whose south-east neighbour is open. The loop starts at each band's last row, so the
            // row below is the first row of the next band.
            let mut south_east = self.around(simd, &self.open, strip, 0).east.slide::<1>(zero);
            for row in (0..self.height).rev() {
                let Around { here, east, south, .. } = self.around(simd, &self.open, strip, row);
                cells += here.count_ones();
                pairs += (here & east).count_ones() + (here & south).count_ones();
                corners |= (here ^ east) & (here ^ south) & (south ^ south_east);
                south_east = east;
            }
            if corners.simd_ne(0).any_true() {
                return false;
            }
        }
        pairs.reduce_sum() < cells.reduce_sum()
    }

    #[inline(always)]
    fn around<S: Simd>(&self, simd: S, set: &[BandWords], strip: usize, row: usize) -> Around<S> {
        let zero = u64x8::splat(simd, 0);
        let height = self.height;
        let first = (strip + 1) * height;
        let here = set[first + row].load(simd);
        Around {
            here,
            west: here << 1 | set[first + row - height].load(simd) >> 63,
            east: here >> 1 | set[first + row + height].load(simd) << 63,
            north: if row == 0 {
                zero.slide::<7>(set[first + height - 1].load(simd))
            } else {
                set[first + row - 1].load(simd)
            },
            south: if row + 1 == height {
                set[first].load(simd).slide::<1>(zero)
            } else {
                set[first + row + 1].load(simd)
            },
        }
    }
}

/// Counts of the cells that remain after dead-end filling. `tips` have one remaining neighbour, and `forks`
/// have three or four.
pub struct Census {
    pub tips: usize,
    pub forks: usize,
}

/// One vector of a bitmap (`here`), with four shifted copies. Each copy marks the cells whose neighbour in
/// that direction is set in the bitmap.
struct Around<S: Simd> {
    here: u64x8<S>,
    west: u64x8<S>,
    east: u64x8<S>,
    north: u64x8<S>,
    south: u64x8<S>,
}

impl<S: Simd> Around<S> {
    #[inline(always)]
    fn to_words(&self) -> [BandWords; 4] {
        [
            BandWords(self.west.to_array()),
            BandWords(self.east.to_array()),
            BandWords(self.north.to_array()),
            BandWords(self.south.to_array()),
        ]
    }
}

/// Removes dead-end cells from the 64-column strip `here`, in one downward and one upward pass. The
/// neighbouring strips `left` and `right` are read only if `IS_WIDE` is true.
#[inline(always)]
fn sweep_down_and_up<S: Simd, const IS_WIDE: bool>(
    simd: S,
    left: &[BandWords],
    here: &mut [BandWords],
    right: &[BandWords],
    kept: &[BandWords],
) {
    let zero = u64x8::splat(simd, 0);
    let last = here.len() - 1;
    // Removes the dead-end cells of one row, and evaluates to the updated row. `$behind` is the row that the
    // sweep has just updated, and `$ahead` is the row that comes next.
    macro_rules! fill_row {
        ($row:expr, $behind:expr, $ahead:expr) => {{
            let cells = here[$row].load(simd);
            let west = if IS_WIDE { cells << 1 | left[$row].load(simd) >> 63 } else { cells << 1 };
            let east = if IS_WIDE { cells >> 1 | right[$row].load(simd) << 63 } else { cells >> 1 };
            let sure = kept[$row].load(simd) | (west & east) | ($ahead & (west | east));
            let remaining = (cells & sure) | ($behind & (cells & (west | east | $ahead)));
            here[$row] = BandWords(remaining.to_array());
            remaining
        }};
    }
    let mut behind = zero.slide::<7>(here[last].load(simd));
    for row in 0..last {
        let ahead = here[row + 1].load(simd);
        behind = fill_row!(row, behind, ahead);
    }
    behind = here[0].load(simd).slide::<1>(zero);
    for row in (1..last + 1).rev() {
        let ahead = here[row - 1].load(simd);
        behind = fill_row!(row, behind, ahead);
    }
}
