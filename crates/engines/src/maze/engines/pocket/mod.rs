//! Solves mazes of up to 16x16 cells, which fit entirely in four 64-byte vectors.
//!
//! **The idea.** Each step flips the parity of row + column, which is the cell's *colour* (black or white, as
//! on a chessboard). All cells of a BFS frontier have the same colour, and a row has at most eight cells of
//! one colour, so a frontier fits into 128 bits. The search has two stages:
//!
//! 1. A *keyless* BFS passes no door. Each key that it reaches becomes a source of a *keyed* BFS, which
//!    passes all doors. A legal path must reach a key before its first door, so it cannot beat the faster of
//!    the two. So if the keyless BFS reaches an exit no later than the keyed BFS, its distance is the answer.
//! 2. If the keyed BFS arrives first, or a path exists and is requested, [`floors`] searches all 64 key sets
//!    at once.
//!
//! **Why it is exact.** After *k* moves, each BFS holds every cell where a walk of exactly *k* moves can end.
//! It has found all reachable cells when two more moves add none.
//!
//! **Gain.** Parsing does not branch on the maze's size or contents, and the first stage takes about 20
//! operations per move. The first stage alone solves most mazes of the family `maze-small`.

mod floors;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x16, u8x64, u64x2};

use super::code::{self, EXIT, FIRST_DOOR, FIRST_KEY, FREE, START, WALL};
use crate::engine::{Attempt, Search};
use crate::grid::bits::first_16;
use crate::grid::prefetch;
use crate::{Cell, Grid, InstructionSet, Method, Refusal, SearchLog, Variant};
use floors::Floors;

const SIDE: usize = 16;

/// The 4-bit code of each cell's kind (wall, floor, key and so on), indexed by chessboard colour and row.
/// Entry `i` of a row is the cell in column `2 * i + (row + colour) % 2`. Cells outside the maze are walls.
#[repr(align(64))]
struct Codes([[[u8; SIDE / 2]; SIDE]; 2]);

impl Codes {
    fn at(&mut self, cell: Cell) -> &mut u8 {
        &mut self.0[(cell.row + cell.col) % 2][cell.row][cell.col / 2]
    }

    /// Loads the codes of one colour for the upper eight rows (`half` is 0) or the lower eight rows (`half`
    /// is 1).
    #[inline(always)]
    fn half<S: Simd>(&self, simd: S, colour: usize, half: usize) -> u8x64<S> {
        u8x64::from_slice(simd, self.0[colour][8 * half..][..8].as_flattened())
    }

    /// Returns a bitmap of the cells of one colour whose code is in `first..=last`, with one byte per row.
    #[inline(always)]
    fn cells<S: Simd>(&self, simd: S, colour: usize, first: u8, last: u8) -> u8x16<S> {
        let mut words = [0; 2];
        for (half, word) in words.iter_mut().enumerate() {
            *word = (self.half(simd, colour, half) - first).simd_le(last - first).to_bitmask().to_le();
        }
        u64x2::load_array(simd, words).to_bytes()
    }
}

pub struct Pocket {
    instruction_set: InstructionSet,
    rows: usize,
    codes: Codes,
    floors: Floors,
}

impl Pocket {
    pub const TRAIL_FOOTPRINT: usize = Floors::TRAIL_FOOTPRINT;

    pub fn new(variant: &Variant) -> Self {
        Self {
            instruction_set: variant.instruction_set,
            rows: 0,
            codes: Codes([[[WALL; SIDE / 2]; SIDE]; 2]),
            floors: Floors::default(),
        }
    }

    #[inline]
    pub fn fits(rows: usize, cols: usize) -> bool {
        rows.max(cols) <= SIDE
    }

    /// Validates and loads a maze. Its size must be one that [`fits`](Self::fits) accepts.
    #[inline]
    pub fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        self.rows = grid.rows();
        match dispatch!(self.instruction_set, simd => self.parse(simd, &grid)) {
            true => Ok(self),
            false => Err(Refusal::BreaksRules),
        }
    }

    pub fn bytes(&self) -> usize {
        self.floors.bytes()
    }

    /// Converts the maze's text to `codes`. Returns whether the maze is valid.
    #[inline(always)]
    fn parse<S: Simd>(&mut self, simd: S, grid: &Grid<'_>) -> bool {
        let is_first_half = u8x64::load_array(simd, std::array::from_fn(|byte| byte as u8 % 16)).simd_lt(8);
        let swap_halves = u8x64::load_array(simd, std::array::from_fn(|byte| (byte as u8 + 8) % 16));
        let mut strays = 0;
        let mut starts = 0;
        for half in 0..2 {
            prefetch::page_after(&grid.span()[half * grid.span().len() / 2..]);
            let even = alternate_rows(simd, grid, 8 * half);
            let odd = alternate_rows(simd, grid, 8 * half + 1);
            let black = is_first_half.select(even, odd);
            let white = is_first_half.select(odd, even).swizzle_dyn_within_blocks(swap_halves);
            for (colour, bytes) in [black, white].into_iter().enumerate() {
                let (codes, is_stray) = code::classify(bytes);
                codes.store_slice(self.codes.0[colour][8 * half..][..8].as_flattened_mut());
                strays |= is_stray.to_bitmask();
                starts += codes.simd_eq(START).to_bitmask().count_ones();
            }
        }
        (strays == 0) & (starts == 1)
    }

    /// Runs the first stage: one BFS that passes no door, and one that passes all doors after reaching any
    /// key. Returns `Attempt::Unfinished` if the second BFS reaches an exit first, because its distance is
    /// only a lower bound.
    #[inline(always)]
    fn bound<S: Simd>(&self, simd: S, log: &mut SearchLog) -> Attempt {
        let black = ColourCells::of(simd, &self.codes, 0);
        let white = ColourCells::of(simd, &self.codes, 1);
        let starts = [self.codes.cells(simd, 0, START, START), self.codes.cells(simd, 1, START, START)];
        // If the start is on a white cell, make the first move before the loop. The loop can then always
        // begin on black cells, without testing the colour.
        let mut on_white = Frontiers { keyless: starts[1], keyed: u8x16::splat(simd, 0) };
        let mut on_black = black.enter(on_white);
        on_black.keyless |= starts[0];
        let mut moves = u32::from(any(starts[1]));
        let mut is_growing = true;
        while is_growing & !any((on_white.both() & white.exits) | (on_black.both() & black.exits)) {
            let before = on_black;
            on_white = white.enter(before);
            on_black = black.enter(on_white);
            moves += 2;
            is_growing = any((on_black.keyless & !before.keyless) | (on_black.keyed & !before.keyed));
        }
        log.steps += u64::from(moves);

        let ends_on_white = any(on_white.both() & white.exits);
        let has_no_path = !ends_on_white & !any(on_black.both() & black.exits);
        let is_keyless =
            any(on_white.keyless & white.exits) | (!ends_on_white & any(on_black.keyless & black.exits));
        match is_keyless | has_no_path {
            true => Attempt::Done(is_keyless.then_some(moves - u32::from(ends_on_white))),
            false => Attempt::Unfinished,
        }
    }
}

impl Search for Pocket {
    fn run(&mut self, _: Grid<'_>, log: &mut SearchLog, path: Option<&mut Vec<Cell>>) -> Option<u32> {
        log.start(Method::Pocket);
        dispatch!(self.instruction_set, simd => match self.bound(simd, log) {
            // Only `Floors::search` can reconstruct a path, so run it whenever a path exists and is
            // requested.
            Attempt::Done(moves) if path.is_none() || moves.is_none() => moves,
            _ => self.floors.search(simd, &self.codes, self.rows, log, path),
        })
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        for code in self.codes.0.as_flattened_mut().as_flattened_mut() {
            *code = if matches!(*code, START | EXIT) { FREE } else { *code };
        }
        *self.codes.at(start) = START;
        *self.codes.at(goal) = EXIT;
        Ok(())
    }
}

/// Loads the text of rows `top`, `top + 2`, `top + 4` and `top + 6`, with 16 bytes per row. Within each row,
/// the even columns come before the odd columns.
#[inline(always)]
fn alternate_rows<S: Simd>(simd: S, grid: &Grid<'_>, top: usize) -> u8x64<S> {
    let columns =
        u8x64::block_splat(u8x16::load_array(simd, [0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15]));
    let rows = u8x64::load_array(simd, std::array::from_fn(|byte| byte as u8 / 16 * 2)) + top as u8;
    let text = |row: usize| grid.row_onwards((top + row).min(grid.rows() - 1));
    let upper = first_16(simd, text(0)).combine(first_16(simd, text(2)));
    let lower = first_16(simd, text(4)).combine(first_16(simd, text(6)));
    let on_board =
        columns.cast_signed().simd_lt(grid.cols() as i8) & rows.cast_signed().simd_lt(grid.rows() as i8);
    on_board.select(upper.combine(lower).swizzle_dyn_within_blocks(columns), u8x64::splat(simd, b'#'))
}

/// The cells of one colour that the two searches of `Pocket::bound` have reached. `keyless` passes no door,
/// and `keyed` passes all doors.
#[derive(Clone, Copy)]
struct Frontiers<S: Simd> {
    keyless: u8x16<S>,
    keyed: u8x16<S>,
}

impl<S: Simd> Frontiers<S> {
    #[inline(always)]
    fn both(self) -> u8x16<S> {
        self.keyless | self.keyed
    }
}

/// Bitmaps of the cells of one chessboard colour, one for each kind of cell.
#[derive(Clone, Copy)]
struct ColourCells<S: Simd> {
    open: u8x16<S>,
    /// The cells that are neither walls nor doors.
    ground: u8x16<S>,
    keys: u8x16<S>,
    exits: u8x16<S>,
    /// All bits are set in the rows where this colour occupies the odd columns.
    odd_columns: u8x16<S>,
}

impl<S: Simd> ColourCells<S> {
    #[inline(always)]
    fn of(simd: S, codes: &Codes, colour: usize) -> Self {
        let open = !codes.cells(simd, colour, WALL, WALL);
        Self {
            open,
            ground: open & !codes.cells(simd, colour, FIRST_DOOR, FIRST_KEY - 1),
            keys: codes.cells(simd, colour, FIRST_KEY, u8::MAX),
            exits: codes.cells(simd, colour, EXIT, EXIT),
            odd_columns: u8x16::load_array(
                simd,
                std::array::from_fn(|row| ((row + colour) % 2) as u8 * u8::MAX),
            ),
        }
    }

    /// Advances both searches by one move, from the other colour onto this one.
    #[inline(always)]
    fn enter(self, from: Frontiers<S>) -> Frontiers<S> {
        let keyless = self.neighbours(from.keyless) & self.ground;
        Frontiers { keyless, keyed: (self.neighbours(from.keyed) & self.open) | (keyless & self.keys) }
    }

    /// Returns the cells of this colour that are adjacent to `cells`, which have the other colour.
    #[inline(always)]
    fn neighbours(self, cells: u8x16<S>) -> u8x16<S> {
        let sideways = ((cells >> 1) & self.odd_columns) | ((cells + cells) & !self.odd_columns);
        cells | sideways | cells.shift_elements_left::<1>(0) | cells.shift_elements_right::<1>(0)
    }
}

#[inline(always)]
fn any<S: Simd>(cells: u8x16<S>) -> bool {
    cells.simd_ne(0).any_true()
}
