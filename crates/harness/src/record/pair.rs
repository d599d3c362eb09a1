//! The ratio of two variants that take turns, and how far it can be trusted.
//!
//! Each pause costs a program a little time: its threads are woken, and its data must return to the caches. If the two programs pay
//! different amounts, the ratio is biased, and more rounds do not mend that. Three things limit the harm:
//!
//! 1. Long turns have a tenth of the pauses. Every sixth round has them, and the short turns count only if the programs are alike
//!    and both lengths give the same small difference.
//! 2. The confidence interval is extended by the bias that the whole runs cannot rule out, up to the most that such turns have been
//!    seen to cause.
//! 3. If the whole runs surely disagree with the turns, the ratio comes from the whole runs.

use super::run::Cost;
use super::series::Series;
use super::stats::{Estimate, Margins, RISK};
use super::{Cores, DatasetInfo, Ratio, Run, Share, TimingMethod, TurnLength, Turns, Variant, Verdict};

/// A smaller gap between two ways of timing is no reason to give one up, however sure it is.
const TOLERATED_GAP: f64 = 0.01;
/// A larger gap between turns and whole runs deserves more whole runs, even if it may be noise.
const SUSPECT_GAP: f64 = 0.1;
/// Ruling out a smaller bias than this would take too many whole runs.
const NOTABLE_BIAS: f64 = 0.02;
/// Long turns can measure a difference above this size, so it is not worth the bias of short ones.
const LARGE_DIFFERENCE: f64 = 0.1;

/// Long turns are twice as noisy. Once so many rounds of trusted short turns are there, the long ones serve only as their check.
const ENOUGH_SHORT_ROUNDS: usize = 8;

/// The largest bias that is allowed for, as a share of the difference between the programs. A pointer chase through half of the
/// L2 cache, against arithmetic, is the worst case measured: 22% with short turns, and 4% with long ones.
const SHORT_TURN_BIAS: f64 = 0.25;
const LONG_TURN_BIAS: f64 = 0.1;
/// Long turns are allowed this share of the gap between the two lengths besides. A fixed cost for each pause would leave a ninth.
const GAP_LEFT_IN_LONG_TURNS: f64 = 0.25;
/// Programs that are not alike may differ by this share of their time besides. It is about what refilling a 1 MB cache costs in a
/// long turn.
const UNLIKE_BIAS: f64 = 0.01;

/// Two variants that take turns on a dataset.
pub struct Pair<'run> {
    pub dataset: &'run DatasetInfo,
    pub variant: &'run Variant,
    pub partner: &'run Variant,
    pub cores: Cores,
    /// Whether the rounds with short turns count, and more of them are wanted.
    pub trusts_short_turns: bool,
    /// The rounds that count.
    turns: Vec<&'run Turns>,
    pub(super) most_bias: MostBias,
    /// `None` until both methods have a sample.
    pub check: Option<CrossCheck>,
}

/// The variant's speed-up over its partner by both methods.
pub struct CrossCheck {
    pub in_turns: Ratio,
    pub whole: Ratio,
    pub whole_rounds: usize,
    /// Whole runs over turns.
    pub gap: Ratio,
    /// The bias that the interval of the turns is extended by.
    pub bias: Margins,
    /// The ratio then comes from whole runs.
    pub disagrees: bool,
}

/// A limit on the bias: a share of the difference between the programs, and a fixed amount.
#[derive(Clone, Copy, Default)]
pub(super) struct MostBias {
    share: f64,
    fixed: f64,
}

impl MostBias {
    /// The limit for a product of two ratios. What the pauses cost the variant that they share cancels, so the share still applies to
    /// the difference between the two ends.
    pub fn and(self, other: Self) -> Self {
        Self { share: self.share.max(other.share), fixed: self.fixed + other.fixed }
    }

    /// The limit if the turns have truly this ratio, as a logarithm.
    pub fn of(self, ratio: f64) -> f64 {
        self.share * ratio.ln().abs() + self.fixed
    }
}

impl<'run> Pair<'run> {
    /// `None` unless the variant takes turns with a partner. `false_alarm` is the chance of finding a gap where there is none.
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
            // Format 2 has only short turns.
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
        };
        let measurable_gap =
            length_gap.map(|gap| gap.interval(RISK)).filter(|gap| gap.verdict() != Verdict::NoDifference);
        pair.most_bias =
            pair.limit_on_bias(is_unlike, measurable_gap.map_or(0.0, |gap| gap.value.ln().abs()));
        pair.check = pair.cross_check(run, false_alarm);
        Some(pair)
    }

    pub fn rounds(&self) -> usize {
        self.turns.len()
    }

    /// Whether a round that counts has turns of this length.
    pub fn has_turns(&self, length: TurnLength) -> bool {
        self.turns.iter().any(|turns| turns.length == length)
    }

    pub fn disagrees(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.disagrees)
    }

    /// Whether turns and whole runs disagree, or look as if they might.
    pub fn is_suspect(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.disagrees || check.gap.value.ln().abs() > SUSPECT_GAP)
    }

    /// Whether most of the interval is bias that only more whole runs can rule out.
    pub fn is_limited_by_bias(&self) -> bool {
        self.check.as_ref().is_some_and(|it| it.bias.largest() > it.in_turns.half_width().max(NOTABLE_BIAS))
    }

    /// How many times as fast as its partner the variant was in each round that counts.
    pub(super) fn speedups(&self) -> Series {
        speedups(&self.turns, self.cores).with_bias(self.check.as_ref().map(|it| it.bias).unwrap_or_default())
    }

    /// The largest bias that is allowed for. `length_gap` is the logarithm of how far short and long turns measurably differ.
    fn limit_on_bias(&self, is_unlike: bool, length_gap: f64) -> MostBias {
        if self.has_turns(TurnLength::Short) {
            MostBias { share: SHORT_TURN_BIAS, fixed: length_gap }
        } else {
            let fixed = GAP_LEFT_IN_LONG_TURNS * length_gap + if is_unlike { UNLIKE_BIAS } else { 0.0 };
            MostBias { share: LONG_TURN_BIAS, fixed }
        }
    }

    fn cross_check(&self, run: &Run, false_alarm: f64) -> Option<CrossCheck> {
        // Other work on the machine disturbs CPU time far less than the clock.
        let whole_by = |cost| run.whole_speedups(self.dataset, [self.variant, self.partner], cost);
        let by_cpu = Some(whole_by(Cost::CpuTime)).filter(|it| self.cores == Cores::One && it.rounds() > 0);
        let whole_runs = by_cpu.unwrap_or_else(|| whole_by(Cost::Time));
        let whole = whole_runs.estimate()?;
        let in_turns = speedups(&self.turns, self.cores).estimate()?;
        let gap = whole.over(in_turns);

        let in_turns = in_turns.interval(RISK);
        let whole = whole.interval(RISK);
        // With a single round both intervals are unbounded, and their quotient is no number. `max` then gives 0.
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

fn speedups(turns: &[&Turns], cores: Cores) -> Series {
    let per_copy = |share: Share| {
        let time = if cores == Cores::One { share.cpu_ns } else { share.wall_ns };
        time as f64 / 1e9 / f64::from(share.copies)
    };
    let partner: Series = turns.iter().map(|turns| (turns.round, per_copy(turns.partner))).collect();
    partner.over(&turns.iter().map(|turns| (turns.round, per_copy(turns.own))).collect())
}

fn is_sure_gap(gap: Estimate, false_alarm: f64) -> bool {
    let sure = gap.interval(false_alarm);
    sure.low > 1.0 + TOLERATED_GAP || sure.high.recip() > 1.0 + TOLERATED_GAP
}
