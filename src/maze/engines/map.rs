//! A parsed maze: patches of [`Cells`], with a set for each kind of cell and each colour.

use fearless_simd::prelude::*;

use super::cells::{Bits, Cells, WIDTH};
use super::code::{self, FIRST_DOOR, FIRST_KEY, Kinds, START, WALL};
use crate::grid::bits::{first_64, low_bits, ones};
use crate::grid::{Grid, Refusal};

/// In a set of kinds, this stands for every cell but walls and doors. It takes the walls' place.
pub const GROUND: Kinds = 1 << WALL;

/// One cell.
#[derive(Clone, Copy, Default)]
pub struct Spot {
    pub patch: usize,
    pub colour: usize,
    pub member: usize,
}

#[derive(Clone, Copy)]
pub struct Patch<const N: usize> {
    /// By code, then by colour.
    kinds: [[Bits<N>; 2]; 16],
    /// Above, to the left, to the right and below.
    pub neighbours: [Option<u32>; 4],
}

#[derive(Default)]
pub struct Map<const N: usize> {
    /// Only the first `count` belong to this maze.
    patches: Vec<Patch<N>>,
    count: usize,
    pub start: Spot,
    /// The height and the width together.
    pub extent: usize,
}

impl<const N: usize> Map<N> {
    const HEIGHT: usize = 16 * N;

    pub fn patches_for(rows: usize, cols: usize) -> usize {
        rows.div_ceil(Self::HEIGHT) * cols.div_ceil(WIDTH)
    }

    #[inline(always)]
    pub fn patches(&self) -> &[Patch<N>] {
        &self.patches[..self.count]
    }

    #[inline(always)]
    pub fn parse<S: Simd>(&mut self, simd: S, grid: Grid<'_>) -> Result<(), Refusal> {
        let (down, across) = (grid.rows().div_ceil(Self::HEIGHT), grid.cols().div_ceil(WIDTH));
        (self.count, self.extent) = (down * across, grid.rows() + grid.cols());
        if self.patches.len() < self.count {
            self.patches.resize(self.count, Patch { kinds: [[Bits::EMPTY; 2]; 16], neighbours: [None; 4] });
        }
        let mut starts = 0;
        for (y, band) in self.patches[..self.count].chunks_mut(across).enumerate() {
            for (x, patch) in band.iter_mut().enumerate() {
                let index = y * across + x;
                let at = |exists: bool, index: usize| exists.then_some(index as u32);
                patch.neighbours = [
                    at(y > 0, index.wrapping_sub(across)),
                    at(x > 0, index.wrapping_sub(1)),
                    at(x + 1 < across, index + 1),
                    at(y + 1 < down, index + across),
                ];
                patch.parse(simd, grid, y * Self::HEIGHT, x * WIDTH)?;
                let [black, white] = [patch.kind(simd, START, 0), patch.kind(simd, START, 1)];
                if let Some(member) = (black | white).members().next() {
                    starts += (black | white).count() + usize::from((black & white).any());
                    self.start = Spot { patch: index, colour: usize::from(white.any()), member };
                }
            }
        }
        if starts == 1 { Ok(()) } else { Err(Refusal::Invalid) }
    }
}

impl<const N: usize> Patch<N> {
    #[inline(always)]
    pub fn kind<S: Simd>(&self, simd: S, code: u8, colour: usize) -> Cells<S, N> {
        self.kinds[usize::from(code) % 16][colour % 2].load(simd)
    }

    /// The cells of all these kinds, by colour.
    #[inline(always)]
    pub fn kinds<S: Simd>(&self, simd: S, kinds: Kinds) -> [Cells<S, N>; 2] {
        let mut all = [Cells::none(simd); 2];
        for code in ones(kinds.into()) {
            all = [all[0] | self.kind(simd, code as u8, 0), all[1] | self.kind(simd, code as u8, 1)];
        }
        all
    }

    /// Gathers the codes' four bits as four sets, and then combines those into the sixteen kinds.
    #[inline(always)]
    fn parse<S: Simd>(&mut self, simd: S, grid: Grid<'_>, top: usize, left: usize) -> Result<(), Refusal> {
        let width = (grid.cols() - left).min(WIDTH);
        let on_board = low_bits(width.div_ceil(2)) | low_bits(width / 2) << 32;
        let mut code_bits = [[Bits::<N>::EMPTY; 4]; 2];
        let mut strays = 0;
        for row in 0..(grid.rows() - top).min(16 * N) {
            let (first, second) = first_64(simd, &grid.row_onwards(top + row)[left..]).split();
            let (even, odd) = first.deinterleave(second);
            let (codes, stray) = code::classify(even.combine(odd));
            strays |= stray.to_bitmask();
            for bit in 0..4 {
                let cells = (codes & (1 << bit)).simd_ne(0).to_bitmask() & on_board;
                *code_bits[row % 2][bit].row_mut(row) = cells as u32;
                *code_bits[1 - row % 2][bit].row_mut(row) = (cells >> 32) as u32;
            }
        }

        for (colour, [a, b, c, d]) in code_bits.iter().enumerate() {
            let bits = [a.load(simd), b.load(simd), c.load(simd), d.load(simd)];
            let all = bits[0] | bits[1] | bits[2] | bits[3];
            let (low, high) = (quarters(all, bits[0], bits[1]), quarters(all, bits[2], bits[3]));
            let mut ground = all;
            for code in START..16 {
                let cells = low[usize::from(code % 4)] & high[usize::from(code / 4)];
                self.kinds[usize::from(code)][colour] = cells.store();
                if (FIRST_DOOR..FIRST_KEY).contains(&code) {
                    ground = ground ^ cells;
                }
            }
            self.kinds[usize::from(WALL)][colour] = ground.store();
        }
        if strays & on_board == 0 { Ok(()) } else { Err(Refusal::Invalid) }
    }
}

/// Splits `all` by the value of two bits.
#[inline(always)]
fn quarters<S: Simd, const N: usize>(
    all: Cells<S, N>,
    ones: Cells<S, N>,
    twos: Cells<S, N>,
) -> [Cells<S, N>; 4] {
    [all.without(ones | twos), ones.without(twos), twos.without(ones), ones & twos]
}
