//! A parsed maze: patches of [`Cells`], with a set for each kind of cell and each colour.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16, u8x64, u16x16, u32x16, u64x4};
use fearless_simd_macros::simd;

use super::cells::{Bits, Cells, WIDTH};
use super::code::{self, EXIT, FIRST_DOOR, FIRST_KEY, Keys, Kinds, START, WALL};
use crate::grid::bits::{first_16, first_64, low_bits, ones};
use crate::grid::{buffer, prefetch};
use crate::maze::rules::{LETTERS, MAX_CELLS};
use crate::{Cell, Grid, InstructionSet, Refusal};

const _: () = assert!(MAX_CELLS <= u32::MAX as usize, "the number of a patch fits into 32 bits");

/// In a set of kinds, this stands for every cell but walls and doors. It takes the walls' place.
pub const GROUND: Kinds = 1 << WALL;

#[derive(Clone, Copy)]
pub struct Patch<const N: usize> {
    /// The cells of each code and colour.
    kinds: [[Bits<N>; 2]; 16],
    /// The patches above, to the left, to the right and below.
    pub neighbours: [Option<u32>; 4],
}

/// Where a cell lies in the patches.
#[derive(Clone, Copy)]
pub struct Position {
    pub patch: usize,
    pub colour: usize,
    pub member: usize,
}

/// With `N` = 1 it holds a maze of up to 16×16 cells, and otherwise any.
#[derive(Default)]
pub struct Map<const N: usize> {
    /// Only the first `count` belong to this maze.
    patches: Vec<Patch<N>>,
    count: usize,
    /// The number of patches in a band.
    across: usize,
    /// The start's patch and colour.
    pub start: (usize, usize),
    /// The height and the width together.
    pub extent: usize,
    pub area: usize,
}

impl<const N: usize> Map<N> {
    const HEIGHT: usize = 16 * N;
    pub const PATCH_CELLS: usize = Self::HEIGHT * WIDTH;

    pub fn patches_for(rows: usize, cols: usize) -> usize {
        rows.div_ceil(Self::HEIGHT) * cols.div_ceil(WIDTH)
    }

    #[inline(always)]
    pub fn patches(&self) -> &[Patch<N>] {
        &self.patches[..self.count]
    }

    /// Checks every cell and takes the maze in.
    pub fn load(&mut self, instruction_set: InstructionSet, grid: Grid<'_>) -> Result<(), Refusal> {
        dispatch!(instruction_set, simd => self.parse(simd, &grid))
    }

    /// The grid is borrowed, since copying it so soon after it was written would stall the processor.
    #[inline(always)]
    fn parse<S: Simd>(&mut self, simd: S, grid: &Grid<'_>) -> Result<(), Refusal> {
        let (down, across) =
            if N == 1 { (1, 1) } else { (grid.rows().div_ceil(Self::HEIGHT), grid.cols().div_ceil(WIDTH)) };
        (self.count, self.extent, self.area) = (down * across, grid.rows() + grid.cols(), grid.area());
        self.across = across;
        if self.patches.len() < self.count {
            buffer::resize(
                &mut self.patches,
                self.count,
                Patch { kinds: [[Bits::EMPTY; 2]; 16], neighbours: [None; 4] },
            );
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
                if (black | white).any() {
                    starts += black.count_with(white);
                    self.start = (index, usize::from(white.any()));
                }
            }
        }
        if starts == 1 { Ok(()) } else { Err(Refusal::BreaksRules) }
    }

    /// Makes floor of the start and the exits, and puts new ones in.
    pub fn set_ends(&mut self, start: Cell, goal: Cell) {
        for (code, cell) in [(START, start), (EXIT, goal)] {
            let Position { patch, colour, member } = self.position_of(cell);
            self.patches[..self.count]
                .iter_mut()
                .for_each(|it| it.kinds[usize::from(code)] = [Bits::EMPTY; 2]);
            self.patches[patch].kinds[usize::from(code)][colour].insert(member);
        }
        let Position { patch, colour, .. } = self.position_of(start);
        self.start = (patch, colour);
    }

    /// Makes floor of the exits.
    pub fn remove_exits(&mut self) {
        self.patches[..self.count].iter_mut().for_each(|it| it.kinds[usize::from(EXIT)] = [Bits::EMPTY; 2]);
    }

    #[inline]
    pub fn position_of(&self, Cell { row, col, .. }: Cell) -> Position {
        let (patch, within) = (row / Self::HEIGHT * self.across + col / WIDTH, row % Self::HEIGHT);
        Position {
            patch,
            colour: (row + col) % 2,
            member: (within % N * 16 + within / N) * 32 + col % WIDTH / 2,
        }
    }

    /// The top left cell of a patch.
    #[inline]
    pub fn corner_of(&self, patch: usize) -> Cell {
        // A division of 32 bits takes a third of the time on older processors.
        let (patch, across) = (patch as u32, self.across as u32);
        Cell::new((patch / across) as usize * Self::HEIGHT, (patch % across) as usize * WIDTH)
    }

    #[inline]
    pub fn cell_of(&self, Position { patch, colour, member }: Position) -> Cell {
        Self::cell_at(self.corner_of(patch), colour, member)
    }

    #[inline]
    pub fn cell_at(corner: Cell, colour: usize, member: usize) -> Cell {
        let row = corner.row + member / 32 % 16 * N + member / 512;
        Cell::new(row, corner.col + member % 32 * 2 + (row + colour) % 2)
    }

    pub fn footprint(patches: usize) -> usize {
        patches * size_of::<Patch<N>>()
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.patches)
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

    /// The letters of the keys, or of the doors, that are among these cells.
    #[inline(always)]
    pub fn letters<S: Simd>(&self, simd: S, first_code: u8, colour: usize, cells: Cells<S, N>) -> Keys {
        let mut letters = 0;
        for letter in 0..LETTERS as u8 {
            letters |= Keys::from((cells & self.kind(simd, first_code + letter, colour)).any()) << letter;
        }
        letters
    }

    /// Whether there is an exit among these cells, and which keys.
    #[inline(always)]
    pub fn finds<S: Simd>(&self, simd: S, colour: usize, cells: Cells<S, N>) -> (bool, Keys) {
        ((cells & self.kind(simd, EXIT, colour)).any(), self.letters(simd, FIRST_KEY, colour, cells))
    }

    /// Gathers the codes' four bits as four sets, and then combines those into the sixteen kinds.
    #[inline(always)]
    fn parse<S: Simd>(&mut self, simd: S, grid: &Grid<'_>, top: usize, left: usize) -> Result<(), Refusal> {
        let mut code_bits = [[Bits::<N>::EMPTY; 4]; 2];
        if N == 1 {
            gather_narrow(simd, grid, &mut code_bits)
        } else {
            gather(simd, grid, top, left, &mut code_bits)
        }?;
        for (colour, [a, b, c, d]) in code_bits.iter().enumerate() {
            let bits = [a.load(simd), b.load(simd), c.load(simd), d.load(simd)];
            let all = bits[0] | bits[1] | bits[2] | bits[3];
            let (low, mut ground) = (quarters(all, bits[0], bits[1]), all);
            // Written out, since the compiler would keep a loop and look the quarters up in memory.
            macro_rules! split {
                ($($high:literal: $($low:literal)*;)*) => {$(
                    let high = quarters(all, bits[2], bits[3])[$high];
                    $(
                        let (code, cells) = (4 * $high + $low, high & low[$low]);
                        self.kinds[usize::from(code)][colour] = cells.store();
                        if (FIRST_DOOR..FIRST_KEY).contains(&code) {
                            ground = ground ^ cells;
                        }
                    )*
                )*};
            }
            split!(0: 2 3; 1: 0 1 2 3; 2: 0 1 2 3; 3: 0 1 2 3;);
            self.kinds[usize::from(WALL)][colour] = ground.store();
        }
        Ok(())
    }
}

/// For each colour, the cells whose codes have each bit.
type CodeBits<const N: usize> = [[Bits<N>; 4]; 2];

/// Takes a row at a time, with its even columns moved before its odd ones.
#[simd]
#[inline(never)]
fn gather<S: Simd, const N: usize>(
    simd: S,
    grid: &Grid<'_>,
    top: usize,
    left: usize,
    into: &mut CodeBits<N>,
) -> Result<(), Refusal> {
    let width = (grid.cols() - left).min(WIDTH);
    let on_board = low_bits(width.div_ceil(2)) | low_bits(width / 2) << 32;
    // In a large maze most rows of a patch hold only walls and floor, whose codes differ in the lowest bit alone.
    let is_large = grid.area() > Map::<N>::PATCH_CELLS;
    let [black, white] = into;
    let mut strays = 0;
    for row in 0..(grid.rows() - top).min(16 * N) {
        let text = &grid.row_onwards(top + row)[left..];
        prefetch::page_after(text);
        let (first, second) = first_64(simd, text).split();
        let (even, odd) = first.deinterleave(second);
        let bytes = even.combine(odd);
        let (of_even, of_odd) =
            if row % 2 == 0 { (&mut *black, &mut *white) } else { (&mut *white, &mut *black) };
        if is_large {
            let floor = bytes.simd_eq(b'.').to_bitmask() & on_board;
            if floor | (bytes.simd_eq(b'#').to_bitmask() & on_board) == on_board {
                (*of_even[0].row_mut(row), *of_odd[0].row_mut(row)) = (floor as u32, (floor >> 32) as u32);
                continue;
            }
        }
        let (codes, stray) = code::classify(bytes);
        strays |= stray.to_bitmask();
        for (bit, (of_even, of_odd)) in of_even.iter_mut().zip(of_odd).enumerate() {
            let cells = (codes & (1 << bit)).simd_ne(0).to_bitmask() & on_board;
            (*of_even.row_mut(row), *of_odd.row_mut(row)) = (cells as u32, (cells >> 32) as u32);
        }
    }
    if strays & on_board == 0 { Ok(()) } else { Err(Refusal::BreaksRules) }
}

/// The same for a maze of up to 16×16 cells: four rows at a time, and no branch on its size.
#[inline(always)]
fn gather_narrow<S: Simd, const N: usize>(
    simd: S,
    grid: &Grid<'_>,
    into: &mut CodeBits<N>,
) -> Result<(), Refusal> {
    // Written out, since a loop would store the words one by one, and loading them as a vector would stall.
    let fours = [
        four_rows(simd, grid, 0),
        four_rows(simd, grid, 4),
        four_rows(simd, grid, 8),
        four_rows(simd, grid, 12),
    ];
    let odd_rows = u32x16::load_array(simd, std::array::from_fn(|row| row as u32 % 2 * 8));
    for bit in 0..4 {
        let words = fours.map(|(words, _)| words[bit]);
        let (upper, lower) = u64x4::load_array(simd, words).bitcast::<u16x16<S>>().widen();
        let rows = upper.combine(lower);
        into[0][bit] = Bits::from_rows((rows >> odd_rows) & 0xff);
        into[1][bit] = Bits::from_rows((rows >> (odd_rows ^ 8)) & 0xff);
    }
    if fours.iter().fold(0, |all, (_, strays)| all | strays) == 0 {
        Ok(())
    } else {
        Err(Refusal::BreaksRules)
    }
}

/// Of the first 16 columns of four rows, the cells whose codes have each bit, and the bytes that are no cell.
#[inline(always)]
fn four_rows<S: Simd>(simd: S, grid: &Grid<'_>, top: usize) -> ([u64; 4], u64) {
    let columns =
        u8x64::block_splat(u8x16::load_array(simd, [0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15]));
    let rows = u8x64::load_array(simd, std::array::from_fn(|byte| byte as u8 / 16)) + top as u8;
    let text = |row: usize| grid.row_onwards((top + row).min(grid.rows() - 1));
    prefetch::page_after(text(0));
    let upper = first_16(simd, text(0)).combine(first_16(simd, text(1)));
    let lower = first_16(simd, text(2)).combine(first_16(simd, text(3)));
    let on_board = columns.simd_lt(grid.cols() as u8) & rows.simd_lt(grid.rows() as u8);
    let bytes =
        on_board.select(upper.combine(lower).swizzle_dyn_within_blocks(columns), u8x64::splat(simd, b'#'));
    let (codes, strays) = code::classify(bytes);
    let mut words = [0; 4];
    for (bit, word) in words.iter_mut().enumerate() {
        *word = (codes & (1 << bit)).simd_ne(0).to_bitmask();
    }
    (words, strays.to_bitmask())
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
