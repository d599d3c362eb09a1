//! A parsed maze, divided into patches of 64x64 cells. For each chessboard colour, a patch has one bitset
//! ([`Cells`]) per kind of cell, except walls and floor. A kind (wall, floor, key `a` and so on) is
//! identified by its 4-bit *code*. A cell's *colour* is the parity of row + column.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::super::code::{self, EXIT, FIRST_DOOR, FIRST_KEY, Keys, Kinds, START, WALL};
use super::cells::{Bits, Cells, SIDE, VECTORS};
use crate::grid::bits::{first_64, low_bits, ones};
use crate::grid::{buffer, prefetch};
use crate::maze::rules::{LETTERS, MAX_CELLS};
use crate::{Cell, Grid, InstructionSet, Refusal};

const _: () = assert!(MAX_CELLS <= u32::MAX as usize, "the number of a patch fits into 32 bits");

/// The `Kinds` bit that selects every cell except walls and doors. Patches store no set of walls, so this set
/// takes the slot of the code `WALL`.
pub const GROUND: Kinds = 1 << WALL;

#[derive(Clone, Copy)]
pub struct Patch {
    /// The set of cells for each cell code and chessboard colour.
    kinds: [[Bits; 2]; 16],
    /// The indices of the adjacent patches above, to the left, to the right and below.
    pub neighbours: [Option<u32>; 4],
}

/// The location of a cell in `Patches`: its patch, its chessboard colour, and its bit number (`member`) in
/// that patch's sets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub patch: usize,
    pub colour: usize,
    pub member: usize,
}

#[derive(Default)]
pub struct Patches {
    /// The patches in row-major order. Only the first `count` belong to the current maze.
    patches: Vec<Patch>,
    count: usize,
    /// The width of the maze in patches.
    across: usize,
    /// The patch index and the chessboard colour of the start cell.
    pub start: (usize, usize),
    pub rows: usize,
    pub cols: usize,
}

impl Patches {
    pub const PATCH_CELLS: usize = SIDE * SIDE;

    pub fn count_for(rows: usize, cols: usize) -> usize {
        rows.div_ceil(SIDE) * cols.div_ceil(SIDE)
    }

    #[inline(always)]
    pub fn all(&self) -> &[Patch] {
        &self.patches[..self.count]
    }

    /// Validates every cell and loads the maze.
    pub fn load(&mut self, instruction_set: InstructionSet, grid: Grid<'_>) -> Result<(), Refusal> {
        dispatch!(instruction_set, simd => self.parse(simd, &grid))
    }

    /// Implements `load`. It takes `grid` by reference, because copying the struct just after it was written
    /// would stall the processor.
    #[inline(always)]
    fn parse<S: Simd>(&mut self, simd: S, grid: &Grid<'_>) -> Result<(), Refusal> {
        let down = grid.rows().div_ceil(SIDE);
        let across = grid.cols().div_ceil(SIDE);
        self.count = down * across;
        self.rows = grid.rows();
        self.cols = grid.cols();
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
                patch.parse(simd, grid, y * SIDE, x * SIDE)?;
                let black = patch.kind(simd, START, 0);
                let white = patch.kind(simd, START, 1);
                if (black | white).any() {
                    starts += black.count_with(white);
                    self.start = (index, usize::from(white.any()));
                }
            }
        }
        if starts == 1 { Ok(()) } else { Err(Refusal::BreaksRules) }
    }

    /// Turns the current start and exits into floor, and makes `start` the start and `goal` the only exit.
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

    /// Turns all exits into floor.
    pub fn remove_exits(&mut self) {
        self.patches[..self.count].iter_mut().for_each(|it| it.kinds[usize::from(EXIT)] = [Bits::EMPTY; 2]);
    }

    #[inline]
    pub fn position_of(&self, Cell { row, col, .. }: Cell) -> Position {
        let patch = row / SIDE * self.across + col / SIDE;
        let within = row % SIDE;
        Position {
            patch,
            colour: (row + col) % 2,
            member: (within % VECTORS * 16 + within / VECTORS) * 32 + col % SIDE / 2,
        }
    }

    /// Returns the cell at the offset `(down, right)` from `cell`, or `None` if that is outside the maze.
    #[inline]
    pub fn step(&self, cell: Cell, (down, right): (isize, isize)) -> Option<Cell> {
        let next = Cell::new(cell.row.wrapping_add_signed(down), cell.col.wrapping_add_signed(right));
        (next.row < self.rows && next.col < self.cols).then_some(next)
    }

    /// The top left cell of a patch.
    #[inline]
    pub fn corner_of(&self, patch: usize) -> Cell {
        // Divide as `u32`, which takes a third of the time of a 64-bit division on older processors.
        let patch = patch as u32;
        let across = self.across as u32;
        Cell::new((patch / across) as usize * SIDE, (patch % across) as usize * SIDE)
    }

    #[inline]
    pub fn cell_of(&self, Position { patch, colour, member }: Position) -> Cell {
        Self::cell_at(self.corner_of(patch), colour, member)
    }

    #[inline]
    pub fn cell_at(corner: Cell, colour: usize, member: usize) -> Cell {
        let row = corner.row + member / 32 % 16 * VECTORS + member / 512;
        Cell::new(row, corner.col + member % 32 * 2 + (row + colour) % 2)
    }

    pub fn footprint(patches: usize) -> usize {
        patches * size_of::<Patch>()
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.patches)
    }
}

impl Patch {
    /// Returns the set of cells with this `code` and chessboard `colour`. For the code `WALL`, it returns the
    /// [`GROUND`] set instead: all cells except walls and doors. For `FREE`, the set is always empty.
    #[inline(always)]
    pub fn bits(&self, code: u8, colour: usize) -> &Bits {
        &self.kinds[usize::from(code) % 16][colour % 2]
    }

    #[inline(always)]
    pub fn kind<S: Simd>(&self, simd: S, code: u8, colour: usize) -> Cells<S> {
        self.bits(code, colour).load(simd)
    }

    /// Returns the cells whose code is in `kinds`, as one set for each chessboard colour.
    #[inline(always)]
    pub fn kinds<S: Simd>(&self, simd: S, kinds: Kinds) -> [Cells<S>; 2] {
        let mut all = [Cells::none(simd); 2];
        for code in ones(kinds.into()) {
            all = [all[0] | self.kind(simd, code as u8, 0), all[1] | self.kind(simd, code as u8, 1)];
        }
        all
    }

    /// Returns the letters of the keys among `cells` if `first_code` is `FIRST_KEY`, or of the doors if it is
    /// `FIRST_DOOR`.
    #[inline(always)]
    pub fn letters<S: Simd>(&self, simd: S, first_code: u8, colour: usize, cells: Cells<S>) -> Keys {
        let mut letters = 0;
        for letter in 0..LETTERS as u8 {
            letters |= Keys::from((cells & self.kind(simd, first_code + letter, colour)).any()) << letter;
        }
        letters
    }

    /// Returns whether `cells` contains an exit, and which keys it contains.
    #[inline(always)]
    pub fn finds<S: Simd>(&self, simd: S, colour: usize, cells: Cells<S>) -> (bool, Keys) {
        ((cells & self.kind(simd, EXIT, colour)).any(), self.letters(simd, FIRST_KEY, colour, cells))
    }

    /// Parses the patch whose top left cell is at `(top, left)`. It first builds one set for each of the four
    /// bits of the cell codes, and then combines those sets into the sets of `kinds`.
    #[inline(always)]
    fn parse<S: Simd>(&mut self, simd: S, grid: &Grid<'_>, top: usize, left: usize) -> Result<(), Refusal> {
        let mut code_bits = [[Bits::EMPTY; 4]; 2];
        gather(simd, grid, top, left, &mut code_bits)?;
        for (colour, [a, b, c, d]) in code_bits.iter().enumerate() {
            let bits = [a.load(simd), b.load(simd), c.load(simd), d.load(simd)];
            let all = bits[0] | bits[1] | bits[2] | bits[3];
            let low = quarters(all, bits[0], bits[1]);
            let mut ground = all;
            // Unroll with a macro. The compiler would not unroll a loop here, and would read the results of
            // `quarters` from memory.
            macro_rules! split {
                ($($high:literal: $($low:literal)*;)*) => {$(
                    let high = quarters(all, bits[2], bits[3])[$high];
                    $(
                        let code = 4 * $high + $low;
                        let cells = high & low[$low];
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

/// For each chessboard colour and each of the four bits of a cell code, the cells whose code has that bit
/// set.
type CodeBits = [[Bits; 4]; 2];

/// Reads one patch of `grid` row by row, and stores the bits of its cell codes in `into`. It separates the
/// two chessboard colours by moving each row's even columns before its odd columns. Fails if a character is
/// invalid.
#[simd]
#[inline(never)]
fn gather<S: Simd>(
    simd: S,
    grid: &Grid<'_>,
    top: usize,
    left: usize,
    into: &mut CodeBits,
) -> Result<(), Refusal> {
    let width = (grid.cols() - left).min(SIDE);
    let on_board = low_bits(width.div_ceil(2)) | low_bits(width / 2) << 32;
    // In a large maze, most rows of a patch have only walls and floor. The codes of wall and floor differ only
    // in the lowest bit, which allows the fast path below.
    let is_large = grid.area() > Patches::PATCH_CELLS;
    let [black, white] = into;
    let mut strays = 0;
    for row in 0..(grid.rows() - top).min(SIDE) {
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
                *of_even[0].row_mut(row) = floor as u32;
                *of_odd[0].row_mut(row) = (floor >> 32) as u32;
                continue;
            }
        }
        let (codes, stray) = code::classify(bytes);
        strays |= stray.to_bitmask();
        for (bit, (of_even, of_odd)) in of_even.iter_mut().zip(of_odd).enumerate() {
            let cells = (codes & (1 << bit)).simd_ne(0).to_bitmask() & on_board;
            *of_even.row_mut(row) = cells as u32;
            *of_odd.row_mut(row) = (cells >> 32) as u32;
        }
    }
    if strays & on_board == 0 { Ok(()) } else { Err(Refusal::BreaksRules) }
}

/// Splits `all` into four sets by the value (0 to 3) of a two-bit number. `ones` has the cells whose low bit
/// is set, and `twos` has the cells whose high bit is set.
#[inline(always)]
fn quarters<S: Simd>(all: Cells<S>, ones: Cells<S>, twos: Cells<S>) -> [Cells<S>; 4] {
    [all.without(ones | twos), ones.without(twos), twos.without(ones), ones & twos]
}
