//! The `lanes` method, which solves many boards of up to 32x32 cells at once, with one board in each 32-bit
//! vector lane.
//!
//! **The idea.** Vector *r* holds row *r* of every board. The six vertical and diagonal directions therefore
//! need no shuffles: one pass down the rows and one pass up propagate all their rays (queen moves), with a
//! shift, an AND and an OR per row. Horizontal rays are propagated by the carry of an addition. When a board
//! is solved, its lane takes the next board, so a long search does not delay the others. Boards of similar
//! height share a group of lanes. A *round* advances every lane of a group by one move. A group runs rounds
//! only while a new board waits for a free lane, and at the end of the batch.
//!
//! **Why it is exact.** After *k* rounds, a lane holds by definition the cells within *k* moves of its
//! board's start.
//!
//! **Gain.** Per board, a round costs a quarter of what it costs in [`pocket`](super::pocket), which solves
//! one board at a time. Also, the end of a search is not a branch that the processor has to predict. The
//! `queen-small` family shows the speed-up.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::pocket::{Pocket, SIDE, parse};
use super::turns::{FINISH, START};
use crate::engine::{Batch, Solved};
use crate::grid::bits::{low_bits, ones};
use crate::grid::vectors::LaneWords as Row;
use crate::{Grid, InstructionSet, Refusal, Variant};

/// Boards share a `LaneGroup` if their heights round up to the same multiple of this number. A smaller value
/// would process fewer empty rows, but would run more rounds with idle lanes at the end of a batch.
const ROWS_PER_GROUP: usize = 8;

const MOST_LANES: usize = 16;

pub struct Lanes {
    instruction_set: InstructionSet,
    groups: [LaneGroup; SIDE / ROWS_PER_GROUP],
    solved: Vec<Solved>,
}

struct LaneGroup {
    rows: usize,
    open: [Row; SIDE],
    /// The cells reached so far. In a lane that holds no board, `reached` and `finish` are both zero.
    reached: [Row; SIDE],
    finish: [Row; SIDE],
    /// A bit for each lane that holds a board.
    busy: u64,
    boards: [Occupant; MOST_LANES],
    /// The number of rounds that this group has run, modulo 2^32.
    rounds: u32,
}

#[derive(Clone, Copy, Default)]
struct Occupant {
    number: usize,
    first_round: u32,
}

impl Lanes {
    pub fn new(variant: &Variant) -> Self {
        let group = |index| LaneGroup {
            rows: (index + 1) * ROWS_PER_GROUP,
            open: [Row::ZERO; SIDE],
            reached: [Row::ZERO; SIDE],
            finish: [Row::ZERO; SIDE],
            busy: 0,
            boards: [Occupant::default(); MOST_LANES],
            rounds: 0,
        };
        Self {
            instruction_set: variant.instruction_set,
            groups: std::array::from_fn(group),
            solved: Vec::new(),
        }
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, grid: &Grid<'_>, number: usize) -> Result<(), Refusal> {
        let group = &mut self.groups[(grid.rows() - 1) / ROWS_PER_GROUP];
        while group.busy == low_bits(S::u32s::LEN) {
            group.play(simd, &mut self.solved);
        }
        let lane = group.busy.trailing_ones() as usize % MOST_LANES;
        for row in &mut group.open[group.rows - ROWS_PER_GROUP..][..ROWS_PER_GROUP] {
            row.0[lane] = 0;
        }
        let ends = parse(simd, grid, |row, open| group.open[row].0[lane] = open)?;
        group.reached[ends[START].row % SIDE].0[lane] = 1 << ends[START].col;
        group.finish[ends[FINISH].row % SIDE].0[lane] = 1 << ends[FINISH].col;
        group.boards[lane] = Occupant { number, first_round: group.rounds };
        group.busy |= 1 << lane;
        Ok(())
    }
}

impl Batch for Lanes {
    fn push(&mut self, grid: &Grid<'_>, number: usize) -> Result<bool, Refusal> {
        if !Pocket::fits(grid.rows(), grid.cols()) {
            return Ok(false);
        }
        dispatch!(self.instruction_set, simd => self.add(simd, grid, number)).map(|()| true)
    }

    fn finish(&mut self) -> std::vec::Drain<'_, Solved> {
        for group in &mut self.groups {
            while group.busy != 0 {
                dispatch!(self.instruction_set, simd => group.play(simd, &mut self.solved));
            }
        }
        self.solved.drain(..)
    }
}

impl LaneGroup {
    /// Runs one round: advances the search in every lane by one move, and frees the lanes whose search has
    /// ended.
    #[simd]
    #[inline(never)]
    fn play<S: Simd>(&mut self, simd: S, solved: &mut Vec<Solved>) {
        let rows = self.rows.min(SIDE);
        let zero = S::u32s::splat(simd, 0);
        let mut next = [zero; SIDE];
        let mut rays = RowRays::<S> { straight: zero, leftward: zero, rightward: zero };
        for (row, next) in next[..rows].iter_mut().enumerate() {
            let open = self.open[row].load(simd);
            let from = self.reached[row].load(simd);
            // Westward rays use the same addition as eastward rays, on bit-reversed rows.
            let westward = (open.reverse_bits() + from.reverse_bits()).reverse_bits();
            *next = rays.enter(open, from) | (open & !((open + from) & westward));
        }
        let mut rays = RowRays::<S> { straight: zero, leftward: zero, rightward: zero };
        let mut new = zero;
        let mut at_finish = zero;
        for (row, next) in next[..rows].iter_mut().enumerate().rev() {
            let from = self.reached[row].load(simd);
            *next |= rays.enter(self.open[row].load(simd), from);
            new |= *next ^ from;
            at_finish |= *next & self.finish[row].load(simd);
        }
        let goes_on = new.simd_ne(0) & at_finish.simd_eq(0);
        for (row, &next) in next[..rows].iter().enumerate() {
            self.reached[row].store::<S>(goes_on.select(next, zero));
            self.finish[row].store::<S>(goes_on.select(self.finish[row].load(simd), zero));
        }

        self.rounds = self.rounds.wrapping_add(1);
        for lane in ones(at_finish.simd_ne(0).to_bitmask()) {
            let board = self.boards[lane % MOST_LANES];
            solved.push(Solved { number: board.number, moves: self.rounds.wrapping_sub(board.first_round) });
        }
        self.busy = goes_on.to_bitmask();
    }
}

/// The cells of the current row that rays have reached, for each of the three directions of a downward or
/// upward pass.
struct RowRays<S: Simd> {
    straight: S::u32s,
    leftward: S::u32s,
    rightward: S::u32s,
}

impl<S: Simd> RowRays<S> {
    /// Advances the rays into the next row, whose non-wall cells are `open`, and starts new rays at the cells
    /// in `from`. Returns the union of the three directions.
    #[inline(always)]
    fn enter(&mut self, open: S::u32s, from: S::u32s) -> S::u32s {
        self.straight = from | (open & self.straight);
        self.leftward = from | (open & (self.leftward >> 1));
        self.rightward = from | (open & (self.rightward + self.rightward));
        self.straight | self.leftward | self.rightward
    }
}
