//! Measures the effect of one axis (an option that the run varies), to answer a question such as "is mimalloc
//! faster than the system allocator?"
//!
//! The answer pools every pair of variants that differ only in that axis, leaving out variants that failed or
//! are in `Plan::discounted`. Pooling would hide an effect that depends on another option. So if an axis
//! [depends on](Axis::depends_on) other axes, it gets a separate `Question` for each combination of their
//! values.
//!
//! A *variant* is one program with one set of options.

use super::plan::distinct;
use super::series::Series;
use super::{Axis, DatasetInfo, Plan, Ratio, Ratios, Variant};

/// A comparison of each value of one axis (such as the allocator) with the axis's first value, the
/// `reference`.
pub struct Question<'run> {
    pub axis: &'run Axis,
    /// The other axes that are held fixed for this question, with their values. Axes that the run does not
    /// vary are omitted.
    pub context: Vec<(&'run Axis, &'run str)>,
    pub reference: &'run str,
    /// The effect of each other value, fastest first. It is never empty.
    pub effects: Vec<Effect<'run>>,
}

/// The speed-up from choosing `value` over the question's reference.
pub struct Effect<'run> {
    pub value: &'run str,
    pub speedup: Ratio,
    /// The speed-up on each dataset. The confidence intervals are Bonferroni-corrected for the number of
    /// datasets.
    pub by_dataset: Vec<(&'run DatasetInfo, Ratio)>,
    /// The compared pairs: a variant that uses `value`, and the otherwise equal variant that uses the
    /// reference value.
    pub pairs: Vec<[&'run Variant; 2]>,
    pub rounds: usize,
}

/// Returns every `Question` that the run's samples on `datasets` can answer.
pub fn ask<'run>(ratios: &Ratios<'run>, datasets: &[&'run DatasetInfo]) -> Vec<Question<'run>> {
    let run = ratios.run;
    let working = || {
        run.plan.variants.iter().filter(|it| !run.has_failed(it) && !run.plan.discounted.contains(&it.name))
    };
    let mut questions = Vec::new();
    for axis in &run.plan.axes {
        let context_of = |variant| context(&run.plan, axis, variant);
        for context in distinct(working().map(context_of)) {
            let variants: Vec<_> = working().filter(|variant| context_of(variant) == context).collect();
            questions.extend(Question::new(ratios, datasets, axis, context, &variants));
        }
    }
    questions
}

impl<'run> Question<'run> {
    fn new(
        ratios: &Ratios<'run>,
        datasets: &[&'run DatasetInfo],
        axis: &'run Axis,
        context: Vec<(&'run Axis, &'run str)>,
        among: &[&'run Variant],
    ) -> Option<Self> {
        let plan = &ratios.run.plan;
        let values = distinct(among.iter().filter_map(|variant| variant.value(axis)));
        let (&reference, others) = values.split_first()?;
        let at = |value| among.iter().copied().filter(move |variant| variant.value(axis) == Some(value));
        let pairs_of = |&value| {
            let twin = |variant| at(reference).find(|other| differ_only_in(plan, axis, variant, other));
            let mut pairs: Vec<[&Variant; 2]> = Vec::new();
            for (variant, twin) in at(value).filter_map(|variant| Some((variant, twin(variant)?))) {
                // Use each reference variant only once. If some axis does not apply to the reference variant,
                // it matches several variants of another program, one for each value of that axis. Keep the
                // first match.
                if pairs.iter().all(|[_, taken]| taken.name != twin.name) {
                    pairs.push([variant, twin]);
                }
            }
            (!pairs.is_empty()).then_some((value, pairs))
        };
        let compared: Vec<_> = others.iter().filter_map(pairs_of).collect();
        let risk = ratios.run.risk(compared.len());
        let mut effects: Vec<Effect> = compared
            .into_iter()
            .filter_map(|(value, pairs)| Effect::new(ratios, datasets, value, pairs, risk))
            .collect();
        effects.sort_by(|a, b| b.speedup.value.total_cmp(&a.speedup.value));
        (!effects.is_empty()).then_some(Self { axis, context, reference, effects })
    }
}

impl<'run> Effect<'run> {
    fn new(
        ratios: &Ratios<'run>,
        datasets: &[&'run DatasetInfo],
        value: &'run str,
        pairs: Vec<[&'run Variant; 2]>,
        risk: f64,
    ) -> Option<Self> {
        let on = |dataset| Series::pool(pairs.iter().map(|&ends| ratios.speedups(dataset, ends)));
        let shared_risk = risk / datasets.len() as f64;
        let datasets = datasets.iter().copied();
        let pooled = Series::pool(datasets.clone().map(on));
        let by_dataset = datasets
            .filter_map(|dataset| Some((dataset, ratios.interval(&on(dataset), shared_risk)?)))
            .collect();
        let speedup = ratios.interval(&pooled, risk)?;
        Some(Self { value, speedup, by_dataset, pairs, rounds: pooled.rounds() })
    }
}

fn context<'run>(plan: &'run Plan, axis: &Axis, variant: &'run Variant) -> Vec<(&'run Axis, &'run str)> {
    let is_fixed = |other: &Axis| axis.depends_on.contains(&other.name) && plan.values(other).len() > 1;
    plan.settings_of(variant).filter(|(other, _)| is_fixed(other)).collect()
}

/// Whether the two variants have the same value on every axis except `axis`. An axis that applies to only one
/// of the variants is ignored.
fn differ_only_in(plan: &Plan, axis: &Axis, one: &Variant, other: &Variant) -> bool {
    plan.settings_of(one)
        .all(|(each, value)| each == axis || other.value(each).is_none_or(|its| its == value))
}
