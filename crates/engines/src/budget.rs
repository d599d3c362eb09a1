//! The one budget that keeps `auto` close to `textbook` on the boards where its fast methods lose.
//!
//! **The idea.** Each fast method is a bet: it wins by far on most boards, and loses on some. So every
//! method is charged for its work. Meanwhile the search proves how much `textbook` would have had to do, by
//! counting the states that it would have visited by now. `auto` may spend a little more than that, and an
//! allowance that follows the board's size:
//!
//! ```text
//!   spent  ≤  allowance  +  11/8 × proved
//! ```
//!
//! A method that runs out of budget hands its frontier to one that never costs more than `textbook` for a
//! state, and nothing is searched twice. The price of that hand-over is kept back.
//!
//! **Units.** Work is counted, not timed, so that a board always takes the same course. A unit is about a
//! cycle of a Skylake core that predicts every branch, which is `textbook` at its best.

use crate::{InstructionSet, Limits};

/// What a proved unit of work earns, in 256ths. The rest of the promised 1.5 is room for costs that differ
/// from one CPU to the next.
const EARNINGS: u64 = 352;

/// The methods that a search can use, and the changes between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Textbook,
    Pocket,
    Blocks,
    Rays,
    /// The queen's search went from rays to blocks.
    RaysToBlocks,
    /// The queen's finish was due to grow, and the budget did not allow it.
    FinishHeldBack,
    /// The finish's frontier was too wide for the budget to carry it from blocks to rays.
    FinishDropped,
    /// The queen's search has walked along the walls, to see if they separate its ends.
    Contour,
    Lines,
    Detours,
    Bounds,
    Planes,
    Landmarks,
    Reachability,
    Walk,
    /// A maze's walk has paid for laying the maze out in patches.
    WalkToPlanes,
    /// A maze's walk went on from where the planes had stopped.
    PlanesToWalk,
}

/// The work that a search has done, and may still do.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    allowance: u64,
    earnings: u64,
    proved: u64,
    spent: u64,
    methods: u32,
    /// What vector code costs, in halves of its cost with AVX2.
    vector_halves: u8,
}

impl Budget {
    /// The allowance is the work that `textbook` takes for `reading` the board. Without an instruction set, vector
    /// code is priced as for AVX2, so that the search takes the same course on every CPU.
    #[inline]
    pub(crate) fn new(reading: u64, limits: &Limits, instruction_set: Option<InstructionSet>) -> Self {
        let allowance = reading * u64::from(limits.allowance_percent) / 100;
        let earnings = EARNINGS * u64::from(limits.earnings_percent) / 100;
        let vector_halves = match instruction_set {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(InstructionSet::Avx512(_)) => 1,
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Some(InstructionSet::Avx2(_)) => 2,
            None => 2,
            Some(_) => 4,
        };
        Self { allowance, earnings, proved: 0, spent: 0, methods: 0, vector_halves }
    }

    /// The price of vector code that costs `work` with AVX2.
    #[inline(always)]
    pub(crate) fn vector_work(&self, work: u64) -> u64 {
        work * u64::from(self.vector_halves) / 2
    }

    /// The work done so far.
    #[inline]
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The work that `textbook` is known to need on this board, at least.
    #[inline]
    pub fn proved(&self) -> u64 {
        self.proved
    }

    /// Whether the search used this method.
    pub fn has_used(&self, method: Method) -> bool {
        self.methods >> method as u32 & 1 == 1
    }

    /// What may still be spent. It is negative after a step that cost more than was left.
    #[inline]
    pub(crate) fn left(&self) -> i64 {
        (self.allowance + self.proved * self.earnings / 256) as i64 - self.spent as i64
    }

    /// What may be spent while so much is kept back.
    #[inline]
    pub(crate) fn left_beyond(&self, reserve: u64) -> u64 {
        (self.left().max(0) as u64).saturating_sub(reserve)
    }

    #[inline]
    pub(crate) fn affords(&self, work: u64) -> bool {
        self.left() >= work as i64
    }

    #[inline]
    pub(crate) fn spend(&mut self, work: u64) {
        self.spent += work;
    }

    /// Takes note that `textbook` needs this much in all. Two methods may prove the same work, so their
    /// figures do not add up.
    #[inline]
    pub(crate) fn prove(&mut self, total: u64) {
        self.proved = self.proved.max(total);
    }

    #[inline]
    pub(crate) fn note(&mut self, method: Method) {
        self.methods |= 1 << method as u32;
    }

    /// Raises the allowance, for work that the bound covers in another way.
    #[inline]
    pub(crate) fn grant(&mut self, work: u64) {
        self.allowance += work;
    }

    /// Lifts the limit, for a specialist that keeps to its one method whatever that costs.
    pub(crate) fn lift(&mut self) {
        self.allowance = 1 << 62;
    }
}
