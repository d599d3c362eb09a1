//! Runs the bit-parallel methods in turns, for as long as they pay.

use fearless_simd::Simd;

use super::super::landmarks;
use super::super::parts::bounds::Bound;
use super::super::parts::code::{ALL_KEYS, Keys};
use super::super::parts::map::Map;
use super::super::parts::wave::Wave;
use super::super::parts::{cost, graph, reachability};
use super::Adaptive;
use crate::Budget;
use crate::engine::Progress;

/// A turn of the planes has at least this many steps, and at least this many moves' worth.
const TURN_STEPS: usize = 48;
const TURN_MOVES: usize = 16;

/// After this many moves, or a quarter of its extent, a front that is still thin is likely to stay so.
const DEEP: usize = 32;

/// With this many key sets on the move, the same ground is being covered over and over.
const MANY_WAVES: usize = 6;
/// In one whole patch the landmarks' waves are cheaper than the planes', so it pays to turn to them sooner.
const MANY_WAVES_IN_ONE_PATCH: usize = 4;
/// The landmarks begin once the planes have taken this many steps of 16 rows, and this part of what they will take.
const STEPS_BEFORE_LANDMARKS: usize = 160;
const LANDMARKS_PER_STEP: usize = 64;
/// A flood for any path at all is tried after this many sweeps, and again after this many times the steps.
const FLOOD_SPACING: usize = 4;
/// The steps that a wave takes in each patch of a large open maze.
const STEPS_PER_PATCH: usize = 128;

impl<W: Wave<N>, const N: usize> Adaptive<W, N> {
    #[inline(always)]
    pub fn run_waves<S: Simd>(&mut self, simd: S, budget: &mut Budget) -> Progress {
        let mut letters = ALL_KEYS;
        if self.map.patches().len() == 1 {
            match self.bounds.bound(simd, &self.map, budget, &mut self.arrivals) {
                Bound::Answer(moves) => return Progress::Done(moves),
                Bound::OnlyThese(useful) => letters = useful,
            }
        }
        self.run_planes(simd, letters, budget)
    }

    /// Runs the planes in short turns, and looks at how it is going after each. If they end unfinished, the walk
    /// must go on.
    fn run_planes<S: Simd>(&mut self, simd: S, letters: Keys, budget: &mut Budget) -> Progress {
        let (patches, extent) = (self.map.patches().len(), self.map.extent);
        let is_tiled = patches > 1;
        let sweep = if is_tiled { STEPS_PER_PATCH * patches } else { extent };
        let (step_work, walk_price) = (W::step_work(budget), cost::walk_load(self.map.area));
        // In one patch the budget is tight and the walk's price low, so that price is not kept back.
        let walk_reserve = if is_tiled { walk_price } else { 0 };
        let many_waves = if N > 1 && !is_tiled { MANY_WAVES_IN_ONE_PATCH } else { MANY_WAVES };
        let (mut regret, mut beside) = (Regret::default(), Beside::Undecided);
        self.planes.begin(simd, &self.map, letters, budget);
        loop {
            let Self { planes, map, arrivals, .. } = self;
            // In one patch the landmarks are soon done, and wait only for the planes to earn a little more.
            let most = match is_tiled {
                true => (regret.room(walk_price) / step_work) as usize,
                false if beside.has_begun() => 0,
                false => usize::MAX,
            };
            let wanted = TURN_STEPS.max(most.min(TURN_MOVES * planes.last_steps));
            // In a tiny maze a step costs less than the one state that it surely visits, so it needs no budget.
            let affordable = if N == 1 { u64::MAX } else { budget.left_beyond(walk_reserve) / step_work };
            let (before, left_before) = (budget.spent(), budget.left());
            if let Progress::Done(moves) =
                planes.run(simd, map, (wanted, affordable as usize), budget, arrivals, &mut ())
            {
                return Progress::Done(moves);
            }
            regret.work += budget.spent() - before;

            // Every front starts thin, which is soon over and costs little unless there are many.
            let may_regret =
                planes.moves as usize > DEEP.min(extent / 4) || (is_tiled && planes.live() >= MANY_WAVES);
            let regrets = |regret: &Regret| N > 1 && may_regret && regret.room(walk_price) == 0;
            let reserved = walk_reserve + planes.reserve as u64 * step_work;
            let lacks = |budget: &Budget, margin| N > 1 && !budget.affords(reserved + margin);
            let is_due = (planes.live() >= many_waves || beside.has_begun())
                && beside.is_due(simd, map, planes.steps, sweep);
            // Counting the states takes time, so it waits until something depends on them.
            let (is_short, was_paid) =
                (lacks(budget, TURN_STEPS as u64 * step_work / 4), planes.was_paid_ahead());
            if regrets(&regret) || ((is_due || is_short) && !was_paid) {
                regret.credit(planes.prove(simd, map, budget));
            }
            // A wide frontier pays for its own move, so only a narrow one is handed over for lack of budget.
            if lacks(budget, 0)
                && let Progress::Done(moves) = planes.prove_frontier(simd, map, budget, arrivals)
            {
                return Progress::Done(moves);
            }
            // That is a forecast, so it counts again only if the last one has held.
            let is_paid = planes.is_paid_ahead() && (!was_paid || budget.left() >= left_before);
            if regrets(&regret) || (lacks(budget, 0) && !is_paid) {
                return Progress::Unfinished;
            }
            let spare = budget.left_beyond(reserved);
            if is_due && let Progress::Done(moves) = self.run_beside(simd, &mut beside, spare, budget) {
                return Progress::Done(moves);
            }
        }
    }

    /// Gives a turn to the method that can cut many waves short, with a share of the work that is `left`.
    fn run_beside<S: Simd>(
        &mut self,
        simd: S,
        beside: &mut Beside,
        left: u64,
        budget: &mut Budget,
    ) -> Progress {
        let Self { map, planes, landmarks, spare, arrivals, .. } = self;
        // The planes keep an eighth, so that one poor turn does not end them. Among many patches they keep up to
        // half, since their states are counted after every turn and short turns make that costly.
        let turn_steps = if map.patches().len() == 1 { 0 } else { TURN_MOVES / 2 * planes.last_steps };
        let share = left - (turn_steps as u64 * W::step_work(budget)).clamp(left / 8, left / 2);
        match beside {
            Beside::Landmarks { begun, .. } => {
                if !std::mem::replace(begun, true) {
                    landmarks.begin();
                }
                landmarks.run(simd, map, spare, share, budget, arrivals)
            }
            Beside::Flood { due } => {
                let limit = share.min(planes.steps as u64 * W::step_work(budget));
                let found = reachability::has_path(simd, map, spare, limit, budget);
                *due = if found == Progress::Unfinished { FLOOD_SPACING * planes.steps } else { usize::MAX };
                if found == Progress::Done(false) { Progress::Done(None) } else { Progress::Unfinished }
            }
            Beside::Undecided => Progress::Unfinished,
        }
    }
}

/// The method that runs beside the planes, and after how many of their steps it is due.
enum Beside {
    Undecided,
    Landmarks { due: usize, begun: bool },
    Flood { due: usize },
}

impl Beside {
    fn has_begun(&self) -> bool {
        matches!(self, Self::Landmarks { begun: true, .. })
    }

    /// Picks the method when it is first asked. `sweep` is about the steps of one wave across the open maze.
    fn is_due<S: Simd, const N: usize>(&mut self, simd: S, map: &Map<N>, steps: usize, sweep: usize) -> bool {
        if let Self::Undecided = self {
            *self = match landmarks::count(simd, map) {
                count @ ..=graph::MOST => Self::Landmarks {
                    due: STEPS_BEFORE_LANDMARKS / N + count * sweep / LANDMARKS_PER_STEP,
                    begun: false,
                },
                _ => Self::Flood { due: FLOOD_SPACING * sweep },
            };
        }
        matches!(*self, Self::Landmarks { due, .. } | Self::Flood { due } if steps >= due)
    }
}

/// What the walk would have saved since the planes were last ahead of it.
#[derive(Default)]
struct Regret {
    work: u64,
    states: u64,
}

impl Regret {
    /// Takes note of states that the work so far has visited.
    fn credit(&mut self, states: usize) {
        self.states += states as u64;
        self.work = self.work.saturating_sub(states as u64 * cost::USUAL_WALK_STATE);
    }

    /// How much it may grow until the walk is worth its price. There is no way back from the walk, so a quarter
    /// of all that it would have spent is added to that.
    fn room(&self, price: u64) -> u64 {
        (price + self.states * cost::USUAL_WALK_STATE / 4).saturating_sub(self.work)
    }
}
