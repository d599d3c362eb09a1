//! Computes the speed ratio of two variants that were timed in turns, and bounds its bias.
//!
//! In *turns*, two programs run alternately, and each is paused while the other runs. A *whole run* is an
//! ordinary run without pauses. Each pause costs a program a little time, because its threads must be woken
//! and its data must return to the caches. If the two programs lose different amounts, the ratio is biased,
//! and more rounds do not help. Three precautions limit the bias:
//!
//! 1. Every sixth round uses long turns, which have a tenth as many pauses. Short turns are used only if the
//!    programs are alike in threads and memory, differ in speed by at most about 10%, and the two turn
//!    lengths do not disagree significantly.
//! 2. The confidence interval is extended by any bias that the whole runs cannot rule out, up to a limit that
//!    is based on the largest bias observed with such turns.
//! 3. If the whole runs disagree significantly with the turns, the ratio comes from the whole runs.
//!
//! A *variant* is one program with one set of options.

use super::run::Cost;
use super::series::Series;
use super::stats::{Estimate, Margins, RISK};
use super::{
    Cores, DatasetInfo, Ratio, Run, Share, TimingMethod, TurnLength, Turns, Unsteady, Variant, Verdict,
};

/// Two timing methods (turns and whole runs, or short and long turns) disagree only if the whole confidence
/// interval of the gap between their ratios lies beyond this fraction.
const TOLERATED_GAP: f64 = 0.01;
/// If the ratio measured in turns and the ratio from whole runs differ by more than this fraction, the pair
/// gets more whole runs, even if the gap may be noise.
const SUSPECT_GAP: f64 = 0.1;
/// A pair gets extra whole runs to rule out bias only if the bias could exceed this fraction. Ruling out a
/// smaller bias would take too many runs.
const NOTABLE_BIAS: f64 = 0.02;
/// If two programs differ in speed by more than this fraction, only long turns are used. They are precise
/// enough for such a difference, and have less bias than short turns.
const LARGE_DIFFERENCE: f64 = 0.1;

/// Once a pair has this many rounds of trusted short turns, its ratio comes from those alone. Long turns are
/// twice as noisy, and then serve only to check the short ones.
const ENOUGH_SHORT_ROUNDS: usize = 8;

/// The assumed upper limits on the bias of short and of long turns, as fractions of the difference in time
/// between the two programs. The worst case measured compared a program that chases pointers through half of
/// the L2 cache with one that only does arithmetic. The bias was 22% with short turns and 4% with long ones.
const SHORT_TURN_BIAS: f64 = 0.25;
const LONG_TURN_BIAS: f64 = 0.1;
/// If short and long turns give different ratios, this fraction of the gap is added to the bias limit of long
/// turns. If every pause had a fixed cost, the bias left in long turns would be a ninth of that gap, because
/// they have a tenth as many pauses.
const GAP_LEFT_IN_LONG_TURNS: f64 = 0.25;
/// If the programs differ in thread count or memory use, the bias limit of long turns grows by this fraction
/// of the running time. That is roughly the cost of refilling a 1 MB cache in each long turn.
const UNLIKE_BIAS: f64 = 0.01;

/// Two variants that are timed on a dataset in turns, which means that they run alternately.
pub struct Pair<'run> {
    pub dataset: &'run DatasetInfo,
    pub variant: &'run Variant,
    pub partner: &'run Variant,
    pub cores: Cores,
    /// Whether short turns are trusted for this pair. If so, the ratio uses them, and later rounds use more
    /// of them.
    pub trusts_short_turns: bool,
    /// The rounds from which the ratio is computed.
    turns: Vec<&'run Turns>,
    pub(super) most_bias: MostBias,
    /// The comparison of the turns with whole runs. It is `None` until both methods have a sample.
    pub check: Option<CrossCheck>,
    /// Set if the programs differ in threads or memory, and the time of one in turns varies far more than that
    /// of the other. It is `None` if the ratio comes from whole runs.
    pub(super) unsteady: Option<Unsteady<'run>>,
}

/// A variant's speed-up over its partner, measured both in alternating turns and in whole (uninterrupted)
/// runs.
pub struct CrossCheck {
    pub in_turns: Ratio,
    pub whole: Ratio,
    pub whole_rounds: usize,
    /// The speed-up from whole runs divided by the speed-up from turns.
    pub gap: Ratio,
    /// The margins that are added to the confidence interval of the turns to allow for bias.
    pub bias: Margins,
    /// Whether the two methods disagree significantly. If they do, the ratio is taken from the whole runs.
    pub disagrees: bool,
}

/// An upper limit on the bias of a ratio measured in turns. It is `share` times the relative difference
/// between the two programs' times, plus `fixed`.
#[derive(Clone, Copy, Default)]
pub(super) struct MostBias {
    share: f64,
    fixed: f64,
}

impl MostBias {
    /// Combines the limits of two ratios, A/B and B/C, into the limit for their product A/C. The time that B
    /// loses to pauses cancels out, so `share` applies to the difference between A and C.
    pub fn and(self, other: Self) -> Self {
        Self { share: self.share.max(other.share), fixed: self.fixed + other.fixed }
    }

    /// Returns the limit on the bias, as a logarithm, for two programs whose speed ratio in turns is `ratio`.
    pub fn of(self, ratio: f64) -> f64 {
        self.share * ratio.ln().abs() + self.fixed
    }
}

impl<'run> Pair<'run> {
    /// Returns `None` unless `variant` is timed in turns with a partner. `false_alarm` is the accepted
    /// probability of wrongly concluding that two timing methods disagree.
    pub fn new(
        run: &'run Run,
        dataset: &'run DatasetInfo,
        variant: &'run Variant,
        false_alarm: f64,
    ) -> Option<Self> {
        let (partner, &TimingMethod::Turns(cores)) = run.method(dataset, variant)? else { return None };
        let results = run.results(dataset, variant)?;
        let is_unlike = results.pairing.as_ref()?.is_unlike;
        let all: Vec<&Turns> = results.turns.values().collect();
        let (short, long): (Vec<&Turns>, _) = all.iter().partition(|it| it.length == TurnLength::Short);
        let estimate = |turns: &[&Turns]| speedups(turns, cores).estimate();

        let is_large = estimate(&all).is_some_and(|it| it.value().ln().abs() > LARGE_DIFFERENCE);
        let length_gap = estimate(&short).zip(estimate(&long)).map(|(short, long)| short.over(long));
        let lengths_disagree = length_gap.is_some_and(|gap| is_sure_gap(gap, false_alarm));
        let trusts_short_turns = !(is_unlike || is_large || lengths_disagree);
        let turns = match trusts_short_turns {
            true if short.len() >= ENOUGH_SHORT_ROUNDS => short,
            // Use only the long turns, unless there are none, as in a samples file of format version 2.
            false if !long.is_empty() => long,
            _ => all,
        };

        let mut pair = Self {
            dataset,
            variant,
            partner,
            cores,
            trusts_short_turns,
            turns,
            most_bias: MostBias::default(),
            check: None,
            unsteady: None,
        };
        let measurable_gap =
            length_gap.map(|gap| gap.interval(RISK)).filter(|gap| gap.verdict() != Verdict::NoDifference);
        pair.most_bias =
            pair.limit_on_bias(is_unlike, measurable_gap.map_or(0.0, |gap| gap.value.ln().abs()));
        pair.check = pair.cross_check(run, false_alarm);
        if is_unlike && !pair.disagrees() {
            pair.unsteady = Unsteady::of(dataset, [variant, partner], &times(&pair.turns, cores));
        }
        Some(pair)
    }

    pub fn rounds(&self) -> usize {
        self.turns.len()
    }

    /// Whether any round that is used for the ratio has turns of this `length`.
    pub fn has_turns(&self, length: TurnLength) -> bool {
        self.turns.iter().any(|turns| turns.length == length)
    }

    pub fn disagrees(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.disagrees)
    }

    /// Whether the ratios from turns and from whole runs disagree significantly, or their estimates differ by
    /// more than `SUSPECT_GAP`.
    pub fn is_suspect(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.disagrees || check.gap.value.ln().abs() > SUSPECT_GAP)
    }

    /// Whether the margin for bias makes up most of the confidence interval and exceeds `NOTABLE_BIAS`. Only
    /// more whole runs can then narrow the interval.
    pub fn is_limited_by_bias(&self) -> bool {
        self.check.as_ref().is_some_and(|it| it.bias.largest() > it.in_turns.half_width().max(NOTABLE_BIAS))
    }

    /// Returns the variant's speed-up over its partner in each round that is used for the ratio.
    pub(super) fn speedups(&self) -> Series {
        speedups(&self.turns, self.cores).with_bias(self.check.as_ref().map(|it| it.bias).unwrap_or_default())
    }

    /// Returns the upper limit on this pair's bias. `length_gap` is the absolute log ratio between the
    /// results of short and long turns, or 0 if they do not differ significantly.
    fn limit_on_bias(&self, is_unlike: bool, length_gap: f64) -> MostBias {
        if self.has_turns(TurnLength::Short) {
            MostBias { share: SHORT_TURN_BIAS, fixed: length_gap }
        } else {
            let fixed = GAP_LEFT_IN_LONG_TURNS * length_gap + if is_unlike { UNLIKE_BIAS } else { 0.0 };
            MostBias { share: LONG_TURN_BIAS, fixed }
        }
    }

    fn cross_check(&self, run: &Run, false_alarm: f64) -> Option<CrossCheck> {
        // For pairs timed on one core, prefer CPU time, because other work on the machine disturbs it far
        // less than wall time.
        let whole_by = |cost| run.whole_speedups(self.dataset, [self.variant, self.partner], cost);
        let by_cpu = Some(whole_by(Cost::CpuTime)).filter(|it| self.cores == Cores::One && it.rounds() > 0);
        let whole_runs = by_cpu.unwrap_or_else(|| whole_by(Cost::Time));
        let whole = whole_runs.estimate()?;
        let in_turns = speedups(&self.turns, self.cores).estimate()?;
        let gap = whole.over(in_turns);

        let in_turns = in_turns.interval(RISK);
        let whole = whole.interval(RISK);
        // With a single round both intervals are unbounded, so the quotient of their bounds is NaN. `max`
        // turns NaN into 0.
        let beyond = |outer: f64, inner: f64| (outer / inner).ln().max(0.0);
        let bias = Margins {
            below: beyond(in_turns.low, whole.low).min(self.most_bias.of(in_turns.low)),
            above: beyond(whole.high, in_turns.high).min(self.most_bias.of(in_turns.high)),
        };
        Some(CrossCheck {
            in_turns,
            whole,
            whole_rounds: whole_runs.rounds(),
            gap: gap.interval(RISK),
            bias,
            disagrees: is_sure_gap(gap, false_alarm),
        })
    }
}

/// Returns the seconds that the variant and its partner took in each round, for one copy of the dataset.
fn times(turns: &[&Turns], cores: Cores) -> [Series; 2] {
    let per_copy = |share: Share| {
        let time = if cores == Cores::One { share.cpu_ns } else { share.wall_ns };
        time as f64 / 1e9 / f64::from(share.copies)
    };
    [
        turns.iter().map(|turns| (turns.round, per_copy(turns.own))).collect(),
        turns.iter().map(|turns| (turns.round, per_copy(turns.partner))).collect(),
    ]
}

fn speedups(turns: &[&Turns], cores: Cores) -> Series {
    let [own, partner] = times(turns, cores);
    partner.over(&own)
}

fn is_sure_gap(gap: Estimate, false_alarm: f64) -> bool {
    let sure = gap.interval(false_alarm);
    sure.low > 1.0 + TOLERATED_GAP || sure.high.recip() > 1.0 + TOLERATED_GAP
}
