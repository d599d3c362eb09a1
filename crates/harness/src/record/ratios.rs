//! The ratio of any two variants in each round, from turns where there are any and else from whole runs.
//!
//! A variant takes turns with one partner, which comes earlier in the plan. So the pairs form trees, and the ratio
//! of two variants is the product along the route between them. Whole runs lead from one tree to another.
//!
//! ```text
//!   textbook ◀─turns─ textbook/nested ◀─turns─ textbook/nested/fresh
//!      ▲ whole runs
//!    auto ◀─turns─ auto/fresh
//! ```

use std::collections::BTreeMap;

use super::series::Series;
use super::stats::RISK;
use super::{Cores, DatasetInfo, Method, Ratio, Run, Share, Turns, Variant};

/// The chance that a run finds turns and whole runs at odds anywhere, though they agree.
const FALSE_ALARM: f64 = 0.01;
/// A smaller gap between the two is no reason to give up the turns, however sure it is.
const TOLERATED_GAP: f64 = 0.01;
/// A larger gap deserves more whole runs, even if it may be noise.
const SUSPECT_GAP: f64 = 0.1;

/// What is compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cost {
    Time,
    CpuTime,
}

pub struct Ratios<'run> {
    pub run: &'run Run,
    /// The pairs, by the names of the dataset and of the later variant.
    pairs: BTreeMap<(&'run str, &'run str), Pair<'run>>,
}

/// Two variants that take turns on a dataset.
pub struct Pair<'run> {
    pub dataset: &'run DatasetInfo,
    pub variant: &'run Variant,
    pub partner: &'run Variant,
    pub cores: Cores,
    turns: &'run BTreeMap<u32, Turns>,
    /// `None` until both methods have a sample.
    pub check: Option<CrossCheck>,
}

/// The variant's speed-up over its partner by both methods.
pub struct CrossCheck {
    pub in_turns: Ratio,
    pub whole: Ratio,
    /// Whole runs over turns.
    pub gap: Ratio,
    /// The ratio then comes from whole runs.
    pub disagrees: bool,
}

/// The samples that a ratio is made of.
pub struct Route<'a> {
    /// The pairs on the way from the variant to its tree's root, and those from the reference.
    pub pairs: [Vec<&'a Pair<'a>>; 2],
    /// The two roots, unless they are the same.
    pub whole: Option<[&'a Variant; 2]>,
}

impl<'run> Ratios<'run> {
    pub fn new(run: &'run Run) -> Self {
        let mut pairs = BTreeMap::new();
        for (dataset, variant) in run.plan.tasks() {
            let Some((partner, &Method::Turns(cores))) = run.method(dataset, variant) else { continue };
            let Some(results) = run.results(dataset, variant) else { continue };
            let pair = Pair { dataset, variant, partner, cores, turns: &results.turns, check: None };
            pairs.insert((dataset.name.as_str(), variant.name.as_str()), pair);
        }
        let risk = FALSE_ALARM / pairs.len().max(1) as f64;
        pairs.values_mut().for_each(|pair| pair.check = pair.cross_check(run, risk));
        Self { run, pairs }
    }

    pub fn pairs(&self) -> impl Iterator<Item = &Pair<'run>> {
        self.pairs.values()
    }

    pub fn route<'a>(&'a self, dataset: &'a DatasetInfo, ends: [&'a Variant; 2]) -> Route<'a> {
        let trusted = |variant: &'a Variant| {
            self.pairs.get(&(dataset.name.as_str(), variant.name.as_str())).filter(|pair| !pair.disagrees())
        };
        let mut pairs = ends
            .map(|end| std::iter::successors(trusted(end), |pair| trusted(pair.partner)).collect::<Vec<_>>());
        let roots = [0, 1].map(|side| pairs[side].last().map_or(ends[side], |pair| pair.partner));
        while pairs[0].last().zip(pairs[1].last()).is_some_and(|(&one, &other)| std::ptr::eq(one, other)) {
            pairs.iter_mut().for_each(|side| _ = side.pop());
        }
        Route { pairs, whole: (roots[0].name != roots[1].name).then_some(roots) }
    }

    /// How many times as fast as `reference` the variant was, in each round that has the whole route.
    pub(super) fn speedups(
        &self,
        dataset: &DatasetInfo,
        [variant, reference]: [&Variant; 2],
        cost: Cost,
    ) -> Series {
        let Route { pairs: [up, down], whole } = self.route(dataset, [variant, reference]);
        let up = up.iter().map(|pair| pair.speedups(cost));
        let down = down.iter().map(|pair| pair.speedups(cost).inverse());
        let across = whole.map(|roots| self.run.whole_speedups(dataset, roots, cost));
        up.chain(across).chain(down).reduce(|product, next| product.times(&next)).unwrap_or_default()
    }

    /// The geometric mean of [`speedups`](Self::speedups) over the datasets.
    pub(super) fn pooled(&self, datasets: &[&DatasetInfo], ends: [&Variant; 2], cost: Cost) -> Series {
        Series::pool(datasets.iter().map(|dataset| self.speedups(dataset, ends, cost)))
    }
}

impl Pair<'_> {
    pub fn rounds(&self) -> usize {
        self.turns.len()
    }

    pub fn disagrees(&self) -> bool {
        self.check.as_ref().is_some_and(|check| check.disagrees)
    }

    /// Whether the methods disagree, or look as if they might.
    pub fn is_suspect(&self) -> bool {
        self.disagrees() || self.check.as_ref().is_some_and(|check| check.gap.value.ln().abs() > SUSPECT_GAP)
    }

    fn speedups(&self, cost: Cost) -> Series {
        let is_by_cpu = cost == Cost::CpuTime || self.cores == Cores::One;
        let time = |share: Share| if is_by_cpu { share.cpu_ns } else { share.wall_ns } as f64;
        let per_copy = |share: Share| time(share) / f64::from(share.copies);
        self.turns
            .values()
            .map(|turns| (turns.round, per_copy(turns.partner) / per_copy(turns.own)))
            .collect()
    }

    fn cross_check(&self, run: &Run, risk: f64) -> Option<CrossCheck> {
        let in_turns = self.speedups(Cost::Time).estimate()?;
        let whole = run.whole_speedups(self.dataset, [self.variant, self.partner], Cost::Time).estimate()?;
        let gap = whole.over(in_turns);
        let sure = gap.interval(risk);
        Some(CrossCheck {
            in_turns: in_turns.interval(RISK),
            whole: whole.interval(RISK),
            gap: gap.interval(RISK),
            disagrees: sure.low > 1.0 + TOLERATED_GAP || sure.high.recip() > 1.0 + TOLERATED_GAP,
        })
    }
}
