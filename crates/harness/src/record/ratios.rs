//! Computes the speed ratio of any two variants in each round.
//!
//! A ratio comes from *turns* (two programs running alternately) where possible, and otherwise from *whole
//! runs* (ordinary, uninterrupted executions). A variant takes turns with one *partner*, a variant that is
//! listed before it in the run's `Plan`. These pairs form trees, in which the partner is the parent. A pair
//! whose turns disagree with its whole runs is left out, which splits its tree. The ratio of two variants is
//! the product of the ratios along the route between them. The roots of two different trees are compared by
//! whole runs.
//!
//! ```text
//!   textbook ◀─turns─ textbook/nested ◀─turns─ textbook/nested/fresh
//!      ▲ whole runs
//!    auto ◀─turns─ auto/fresh
//! ```
//!
//! A *variant* is one program with one set of options.

use std::collections::BTreeMap;

use super::pair::MostBias;
use super::run::Cost;
use super::series::Series;
use super::stats::Margins;
use super::{DatasetInfo, Drift, Pair, Ratio, Run, TimingMethod, Unsteady, Variant, distinct};

/// The accepted probability, over all pairs of a run, of wrongly concluding that two timing methods disagree.
const FALSE_ALARM: f64 = 0.01;

pub struct Ratios<'run> {
    pub run: &'run Run,
    pub drift: Drift,
    /// The pairs that take turns, keyed by the name of the dataset and the name of the variant that comes
    /// later in the plan.
    pairs: BTreeMap<(&'run str, &'run str), Pair<'run>>,
}

/// The chain of comparisons whose product is the ratio between a variant and a reference variant.
pub struct Route<'a> {
    /// Two paths towards the root of a tree: the first from the variant, and the second from the reference.
    /// Pairs that both paths share are omitted.
    pub pairs: [Vec<&'a Pair<'a>>; 2],
    /// The roots of the two trees, which are compared by whole runs. `None` if both variants are in the same
    /// tree.
    pub whole: Option<[&'a Variant; 2]>,
}

impl<'run> Ratios<'run> {
    pub fn new(run: &'run Run) -> Self {
        let false_alarm = false_alarm(run);
        let pairs = run.plan.tasks().filter_map(|(dataset, variant)| {
            let key = (dataset.name.as_str(), variant.name.as_str());
            Some((key, Pair::new(run, dataset, variant, false_alarm)?))
        });
        Self { run, drift: Drift::of(run), pairs: pairs.collect() }
    }

    /// Computes only the `Pair` of `variant` and its partner on `dataset`, which is cheaper than
    /// `Ratios::new`.
    pub fn pair(run: &'run Run, dataset: &'run DatasetInfo, variant: &'run Variant) -> Option<Pair<'run>> {
        Pair::new(run, dataset, variant, false_alarm(run))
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

    /// Returns the speed-up of `ends[0]` over `ends[1]` in each round in which every comparison on the route
    /// between them was measured.
    pub(super) fn speedups(&self, dataset: &DatasetInfo, ends: [&Variant; 2]) -> Series {
        if !self.run.are_comparable(ends) {
            return Series::default();
        }
        let Route { pairs: [up, down], whole } = self.route(dataset, ends);
        let most_bias = up.iter().chain(&down).map(|pair| pair.most_bias).reduce(MostBias::and);
        let is_product_of_turns = whole.is_none() && up.len() + down.len() > 1;
        let margins = |pairs: &[&Pair]| {
            pairs.iter().map(|pair| Unsteady::margins(pair.unsteady)).fold(Margins::default(), Margins::plus)
        };
        let unsteady = margins(&up).plus(margins(&down).inverse());
        let up = up.iter().map(|pair| pair.speedups());
        let down = down.iter().map(|pair| pair.speedups().inverse());
        let across = whole.map(|roots| self.whole_speedups(dataset, roots, Cost::Time));
        let product =
            up.chain(across).chain(down).reduce(|product, next| product.times(&next)).unwrap_or_default();
        let product = match most_bias
            .filter(|_| is_product_of_turns)
            .and_then(|most| Some(most.of(product.estimate()?.value())))
        {
            Some(most) => product.with_bias_of_at_most(most),
            None => product,
        };
        product.with_more_bias(unsteady)
    }

    /// Returns the speed-up of `ends[0]` over `ends[1]` in each round of whole runs, with wider margins if
    /// the pair is unsteady.
    pub(super) fn whole_speedups(&self, dataset: &DatasetInfo, ends: [&Variant; 2], cost: Cost) -> Series {
        let margins = Unsteady::margins(self.unsteady_whole_runs(dataset, ends, cost));
        self.run.whole_speedups(dataset, ends, cost).with_more_bias(margins)
    }

    /// The geometric mean of [`speedups`](Self::speedups) over the datasets.
    pub(super) fn pooled(&self, datasets: &[&DatasetInfo], ends: [&Variant; 2]) -> Series {
        Series::pool(datasets.iter().map(|dataset| self.speedups(dataset, ends)))
    }

    /// Estimates a speed-up from its value in each round. The confidence interval misses the true value with
    /// probability `risk`, and allows for drift.
    pub(super) fn interval(&self, speedups: &Series, risk: f64) -> Option<Ratio> {
        Some(self.drift.widen(speedups.estimate()?.interval(risk)))
    }

    /// Returns the unsteady pairs among those that take turns, and among the whole-run comparisons on the
    /// routes to the baseline.
    pub fn unsteady(&self) -> Vec<Unsteady<'_>> {
        let plan = &self.run.plan;
        let mut unsteady: Vec<_> = self.pairs().filter_map(|pair| pair.unsteady).collect();
        for dataset in &plan.datasets {
            let compared = plan.variants.iter().filter(|variant| variant.competes());
            let roots = compared.filter_map(|variant| self.route(dataset, [variant, plan.baseline()]).whole);
            for ends in distinct(roots.filter(|&roots| self.run.are_comparable(roots))) {
                unsteady.extend(self.unsteady_whole_runs(dataset, ends, Cost::Time));
            }
        }
        unsteady
    }

    fn unsteady_whole_runs<'a>(
        &self,
        dataset: &'a DatasetInfo,
        ends: [&'a Variant; 2],
        cost: Cost,
    ) -> Option<Unsteady<'a>> {
        Unsteady::of(dataset, ends, &ends.map(|end| self.run.times(dataset, end, cost)))
    }
}

/// Returns [`FALSE_ALARM`] divided by the number of pairs that take turns.
fn false_alarm(run: &Run) -> f64 {
    let takes_turns =
        |&(dataset, variant): &_| matches!(run.method(dataset, variant), Some((_, TimingMethod::Turns(_))));
    FALSE_ALARM / run.plan.tasks().filter(takes_turns).count().max(1) as f64
}
