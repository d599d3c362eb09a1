//! The second stage of `pocket`, the method for mazes of up to 16x16 cells: a BFS over all 64 key sets
//! (subsets of the six keys) at once. Each cell is a 64-bit word, with one bit for each key set with which
//! the cell has been reached.
//!
//! A cell's *colour* is the parity of row + column, as on a chessboard. The eight cells of one colour in a
//! row form one 512-bit vector. When the key sets `sets` enter a cell, they become
//! `(sets | sets << shift) & kept`, where `shift` and `kept` depend on the kind of cell. A door keeps only
//! the key sets that contain its key. A key does the same, but its shift first adds the key to the sets that
//! lack it. A floor cell keeps all key sets, and a wall keeps none.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};
use fearless_simd_macros::simd;

use super::super::code::{EXIT, FIRST_DOOR, FIRST_KEY, START, WALL};
use super::{Codes, SIDE};
use crate::grid::bits::look_up;
use crate::grid::buffer;
use crate::maze::rules::{DIRECTIONS, LETTERS};
use crate::{Cell, SearchLog};

/// One word for each of the eight cells of one chessboard colour in a row. A word has a bit for each key set.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct KeySetRow([u64; SIDE / 2]);

impl KeySetRow {
    const EMPTY: Self = Self([0; SIDE / 2]);

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u64x8<S> {
        u64x8::load_array_ref(simd, &self.0)
    }
}

/// The effect of entering each cell of a row. The key sets `sets` that enter a cell become
/// `(sets | sets << shift) & kept`.
#[derive(Clone, Copy)]
struct Rule {
    shift: KeySetRow,
    kept: KeySetRow,
    /// All bits are set in the cells that are exits.
    exits: KeySetRow,
}

/// One BFS level: for each cell of one chessboard colour, the key sets with which the search can be there.
/// The extra last row stays empty, as padding.
type LevelRows = [KeySetRow; SIDE + 1];

pub struct Floors {
    /// The rule for entering each row's cells, indexed by chessboard colour and row.
    rules: [[Rule; SIDE]; 2],
    /// A copy of every BFS level, for reconstructing the path. It is filled only if a path is requested.
    trail: Vec<KeySetRow>,
}

impl Default for Floors {
    fn default() -> Self {
        let wall = Rule { shift: KeySetRow::EMPTY, kept: KeySetRow::EMPTY, exits: KeySetRow::EMPTY };
        Self { rules: [[wall; SIDE]; 2], trail: Vec::new() }
    }
}

impl Floors {
    /// The maximum size of `trail` in bytes. A search makes only a few more moves than the longest possible
    /// shortest path has, and the vector's capacity can be twice its length.
    pub const TRAIL_FOOTPRINT: usize = 2 * ((LETTERS + 1) * SIDE * SIDE + 8) * SIDE * size_of::<KeySetRow>();

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.trail)
    }

    /// Returns the fewest moves to an exit in the maze `codes`, which has `rows` rows. Appends a shortest
    /// path to `path`, if given.
    #[simd]
    #[inline(never)]
    pub fn search<S: Simd>(
        &mut self,
        simd: S,
        codes: &Codes,
        rows: usize,
        log: &mut SearchLog,
        path: Option<&mut Vec<Cell>>,
    ) -> Option<u32> {
        let rows = rows.next_multiple_of(2).min(SIDE);
        let mut level = [KeySetRow::EMPTY; SIDE + 1];
        let mut first = 0;
        for colour in 0..2 {
            for (rule, codes) in self.rules[colour][..rows].iter_mut().zip(&codes.0[colour]) {
                *rule = Rule::of(simd, codes);
            }
            let starts = u128::from_le_bytes(codes.cells(simd, colour, START, START).to_array());
            if starts != 0 {
                let index = starts.trailing_zeros() as usize;
                level[index / 8].0[index % 8] = 1;
                first = colour;
            }
        }

        self.trail.clear();
        let mut earlier = [KeySetRow::EMPTY; SIDE];
        let mut moves = 0;
        let has_arrived = loop {
            if path.is_some() {
                self.trail.extend_from_slice(&level[..rows]);
            }
            moves += 1;
            let has_arrived = match (first + moves) % 2 {
                0 => step::<S, 0>(simd, &self.rules[0][..rows], &mut level),
                _ => step::<S, 1>(simd, &self.rules[1][..rows], &mut level),
            };
            // Check for progress only after every fourth move, because comparing the level with an earlier
            // one costs half as much as a move.
            if has_arrived || (moves % 4 == 0 && !has_grown(simd, &level, &mut earlier[..rows])) {
                break has_arrived;
            }
        };
        log.steps += moves as u64;
        if let Some(path) = path.filter(|_| has_arrived) {
            self.trail.extend_from_slice(&level[..rows]);
            self.retrace(codes, rows, (first + moves) % 2, path);
        }
        has_arrived.then_some(moves as u32)
    }

    /// Appends a shortest path to `path`, working backwards through `trail` from an exit in its last level.
    /// `colour` is the chessboard colour of that last level.
    fn retrace(&self, codes: &Codes, rows: usize, colour: usize, path: &mut Vec<Cell>) {
        let sets_at = |level: &[KeySetRow], cell: Cell| {
            level.get(cell.row).and_then(|row| row.0.get(cell.col / 2)).copied().unwrap_or(0)
        };
        let code_at = |cell: Cell| codes.0[(cell.row + cell.col) % 2][cell.row][cell.col / 2];
        let mut levels = self.trail.chunks_exact(rows).rev();
        let last = levels.next().expect("the trail has the last level");
        let exits = memchr::memchr_iter(EXIT, codes.0[colour].as_flattened())
            .map(|index| Cell::new(index / 8, index % 8 * 2 + (index / 8 + colour) % 2));
        let mut here =
            { exits }.find(|&exit| sets_at(last, exit) != 0).expect("the search has reached an exit");
        // The key sets with which the exit can be reached from `here` along the part of the path found so
        // far.
        let mut sets = sets_at(last, here);
        let first = path.len();
        path.push(here);
        for level in levels {
            if let Some(letter) = code_at(here).checked_sub(FIRST_KEY) {
                sets |= sets >> (1 << letter);
            }
            let neighbours = DIRECTIONS.map(|(down, right)| {
                Cell::new(here.row.wrapping_add_signed(down), here.col.wrapping_add_signed(right))
            });
            let came_from = neighbours
                .iter()
                .rev()
                .fold(0u32, |bits, &cell| 2 * bits + u32::from(sets_at(level, cell) & sets != 0));
            here = neighbours[came_from.trailing_zeros() as usize];
            sets &= sets_at(level, here);
            path.push(here);
        }
        path[first..].reverse();
    }
}

/// Advances `level` by one move, onto the cells of `COLOUR`. Returns whether it has reached an exit.
#[inline(always)]
fn step<S: Simd, const COLOUR: usize>(simd: S, rules: &[Rule], level: &mut LevelRows) -> bool {
    let none = u64x8::splat(simd, 0);
    let mut above = none;
    let mut here = level[0].load(simd);
    let mut at_exits = none;
    for (pair, rules) in (0..SIDE / 2).zip(rules.as_chunks::<2>().0) {
        for (i, rule) in rules.iter().enumerate() {
            let below = level[2 * pair + i + 1].load(simd);
            let sideways = if (i + COLOUR) % 2 == 1 { here.slide::<1>(none) } else { none.slide::<7>(here) };
            let sets = above | here | below | sideways;
            at_exits |= sets & rule.exits.load(simd);
            level[2 * pair + i] =
                KeySetRow(((sets | (sets << rule.shift.load(simd))) & rule.kept.load(simd)).to_array());
            above = here;
            here = below;
        }
    }
    at_exits.simd_ne(0).any_true()
}

/// Returns whether `level` has a state that `earlier` lacks, and copies `level` into `earlier`.
#[inline(always)]
fn has_grown<S: Simd>(simd: S, level: &LevelRows, earlier: &mut [KeySetRow]) -> bool {
    let mut new = u64x8::splat(simd, 0);
    for (row, earlier) in level.iter().zip(earlier) {
        new |= row.load(simd) & !earlier.load(simd);
        *earlier = *row;
    }
    new.simd_ne(0).any_true()
}

/// Lookup tables, indexed by cell code, from which `Rule::of` builds a `Rule`.
///
/// A key set's number is a bit position in a 64-bit word. So keys `a` to `c` select bits within each byte
/// (`kept_bits`), and keys `d` to `f` select whole bytes (`kept_bytes`).
struct RuleBytes {
    shift: [u8; 16],
    kept_bits: [u8; 16],
    /// Bit `i` is clear if byte `i` of the `Rule::kept` word must be zero.
    kept_bytes: [u8; 16],
}

const RULE_BYTES: RuleBytes = {
    const WITH_LETTER: [u8; 3] = [0b1010_1010, 0b1100_1100, 0b1111_0000];
    let mut bytes = RuleBytes { shift: [0; 16], kept_bits: [u8::MAX; 16], kept_bytes: [u8::MAX; 16] };
    bytes.kept_bits[WALL as usize] = 0;
    let mut letter = 0;
    while letter < LETTERS {
        let kept = if letter < 3 { &mut bytes.kept_bits } else { &mut bytes.kept_bytes };
        kept[FIRST_DOOR as usize + letter] = WITH_LETTER[letter % 3];
        kept[FIRST_KEY as usize + letter] = WITH_LETTER[letter % 3];
        bytes.shift[FIRST_KEY as usize + letter] = 1 << letter;
        letter += 1;
    }
    bytes
};

impl Rule {
    #[inline(always)]
    fn of<S: Simd>(simd: S, codes: &[u8; SIDE / 2]) -> Self {
        let lanes = u8x64::load_array(simd, std::array::from_fn(|byte| byte as u8 / 8));
        // Broadcast each cell's code to all eight bytes of that cell's lane.
        let codes =
            u64x8::splat(simd, u64::from_ne_bytes(*codes)).to_bytes().swizzle_dyn_within_blocks(lanes);
        let byte_bits = u64x8::splat(simd, 0x8040_2010_0804_0201).to_bytes();
        let zero = u8x64::splat(simd, 0);
        let is_dropped = (look_up(RULE_BYTES.kept_bytes, codes) & byte_bits).simd_eq(0);
        Self {
            shift: KeySetRow((look_up(RULE_BYTES.shift, codes).bitcast::<u64x8<S>>() & 0xff).to_array()),
            kept: KeySetRow(
                is_dropped
                    .select(zero, look_up(RULE_BYTES.kept_bits, codes))
                    .bitcast::<u64x8<S>>()
                    .to_array(),
            ),
            exits: KeySetRow(codes.simd_eq(EXIT).select(!zero, zero).bitcast::<u64x8<S>>().to_array()),
        }
    }
}
