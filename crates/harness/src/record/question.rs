//! What one choice is worth: "is mimalloc faster than the system allocator?"
//!
//! The answer pools every pair of variants that differ in that choice alone. Pooling would hide an effect
//! that depends on another choice, so a question is asked apart for each value of the axes that its own
//! [depends on](Axis::depends_on).

use super::plan::distinct;
use super::series::Series;
use super::stats::Estimate;
use super::{Axis, DatasetInfo, Plan, Ratio, Run, Variant};

/// The values of one axis, each against the first.
pub struct Question<'run> {
    pub axis: &'run Axis,
    /// The choices that are held fixed, of those that the run varies.
    pub context: Vec<(&'run Axis, &'run str)>,
    pub reference: &'run str,
    /// The best first, and never empty.
    pub effects: Vec<Effect<'run>>,
}

/// The speed-up from choosing `value` over the question's reference.
pub struct Effect<'run> {
    pub value: &'run str,
    pub speedup: Ratio,
    pub by_dataset: Vec<(&'run DatasetInfo, f64)>,
    estimate: Estimate,
}

/// Every question that the run can answer. Each interval stands alone until [`Question::widen`].
pub fn ask(run: &Run) -> Vec<Question<'_>> {
    let working = || run.plan.variants.iter().filter(|variant| !run.has_failed(variant));
    let mut questions = Vec::new();
    for axis in &run.plan.axes {
        let context_of = |variant| context(&run.plan, axis, variant);
        for context in distinct(working().map(context_of)) {
            let variants: Vec<_> = working().filter(|variant| context_of(variant) == context).collect();
            questions.extend(Question::new(run, axis, context, &variants));
        }
    }
    questions
}

impl<'run> Question<'run> {
    fn new(
        run: &'run Run,
        axis: &'run Axis,
        context: Vec<(&'run Axis, &'run str)>,
        among: &[&'run Variant],
    ) -> Option<Self> {
        let values = distinct(among.iter().filter_map(|variant| variant.value(axis)));
        let (&reference, others) = values.split_first()?;
        let at = |value| among.iter().copied().filter(move |variant| variant.value(axis) == Some(value));
        let effect = |&value| {
            let twin = |variant| at(reference).find(|other| differ_only_in(&run.plan, axis, variant, other));
            let mut pairs: Vec<(&Variant, &Variant)> = Vec::new();
            for (variant, twin) in at(value).filter_map(|variant| Some((variant, twin(variant)?))) {
                // A program that lacks an axis is the twin of each of its values in another. The first one counts.
                if pairs.iter().all(|(_, taken)| taken.name != twin.name) {
                    pairs.push((variant, twin));
                }
            }
            Effect::new(run, value, &pairs)
        };
        let mut effects: Vec<Effect> = others.iter().filter_map(effect).collect();
        effects.sort_by(|a, b| b.speedup.value.total_cmp(&a.speedup.value));
        (!effects.is_empty()).then_some(Self { axis, context, reference, effects })
    }

    /// Allows for there being `comparisons` intervals in the run.
    pub(super) fn widen(&mut self, comparisons: usize) {
        for effect in &mut self.effects {
            effect.speedup = effect.estimate.among(comparisons);
        }
    }
}

impl<'run> Effect<'run> {
    fn new(run: &'run Run, value: &'run str, pairs: &[(&Variant, &Variant)]) -> Option<Self> {
        let on =
            |dataset| Series::pool(pairs.iter().map(|(variant, twin)| run.speedups(dataset, variant, twin)));
        let datasets = run.plan.datasets.iter();
        let estimate = Series::pool(datasets.clone().map(on)).estimate()?;
        let by_dataset =
            datasets.filter_map(|dataset| Some((dataset, on(dataset).estimate()?.value()))).collect();
        Some(Self { value, speedup: estimate.among(1), by_dataset, estimate })
    }
}

fn context<'run>(plan: &'run Plan, axis: &Axis, variant: &'run Variant) -> Vec<(&'run Axis, &'run str)> {
    let is_fixed = |other: &Axis| axis.depends_on.contains(&other.name) && plan.values(other).len() > 1;
    plan.settings_of(variant).filter(|(other, _)| is_fixed(other)).collect()
}

/// An axis that one of the two lacks is no difference.
fn differ_only_in(plan: &Plan, axis: &Axis, one: &Variant, other: &Variant) -> bool {
    plan.settings_of(one)
        .all(|(each, value)| each == axis || other.value(each).is_none_or(|its| its == value))
}
