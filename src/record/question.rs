//! What one choice is worth: "is mimalloc faster than the system allocator?"
//!
//! The answer pools every pair of variants that differ in that choice alone. Pooling would hide an effect
//! that depends on another choice, so a question is asked once per engine, and about allocators once per
//! buffer mode as well.

use super::plan::distinct;
use super::series::Series;
use super::stats::Estimate;
use super::{Axis, Dataset, Plan, Ratio, Run, Variant};

/// The values of one axis, each against the first.
pub struct Question<'run> {
    pub axis: Axis,
    /// The choices that are held fixed, of those that the run varies.
    pub context: Vec<(Axis, &'run str)>,
    pub reference: &'run str,
    /// The best first, and never empty.
    pub effects: Vec<Effect<'run>>,
}

/// The speed-up from choosing `level` over the question's reference.
pub struct Effect<'run> {
    pub level: &'run str,
    pub speedup: Ratio,
    pub by_dataset: Vec<(&'run Dataset, f64)>,
    estimate: Estimate,
}

/// Every question that the run can answer. Each interval stands alone until [`Question::widen`].
pub fn ask(run: &Run) -> Vec<Question<'_>> {
    let solvers = || run.plan.variants.iter().filter(|variant| !run.has_failed(variant));
    let mut questions = Vec::new();
    for axis in Axis::ALL {
        let context_of = |variant| context(&run.plan, axis, variant);
        for context in distinct(solvers().map(context_of)) {
            let variants: Vec<_> = solvers().filter(|variant| context_of(variant) == context).collect();
            questions.extend(Question::new(run, axis, context, &variants));
        }
    }
    questions
}

impl<'run> Question<'run> {
    fn new(
        run: &'run Run,
        axis: Axis,
        context: Vec<(Axis, &'run str)>,
        among: &[&'run Variant],
    ) -> Option<Self> {
        let levels = distinct(among.iter().filter_map(|variant| variant.level(axis)));
        let (&reference, others) = levels.split_first()?;
        let at = |level| among.iter().copied().filter(move |variant| variant.level(axis) == Some(level));
        let effect = |&level| {
            let twin = |variant| at(reference).find(|other| differ_only_in(axis, variant, other));
            let mut pairs: Vec<(&Variant, &Variant)> = Vec::new();
            for (variant, twin) in at(level).filter_map(|variant| Some((variant, twin(variant)?))) {
                // An engine without layouts is the twin of every layout of another. The first one counts.
                if pairs.iter().all(|(_, taken)| taken.name != twin.name) {
                    pairs.push((variant, twin));
                }
            }
            Effect::new(run, level, &pairs)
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
    fn new(run: &'run Run, level: &'run str, pairs: &[(&Variant, &Variant)]) -> Option<Self> {
        let on =
            |dataset| Series::pool(pairs.iter().map(|(variant, twin)| run.speedups(dataset, variant, twin)));
        let datasets = run.plan.datasets.iter();
        let estimate = Series::pool(datasets.clone().map(on)).estimate()?;
        let by_dataset =
            datasets.filter_map(|dataset| Some((dataset, on(dataset).estimate()?.value()))).collect();
        Some(Self { level, speedup: estimate.among(1), by_dataset, estimate })
    }
}

fn context<'run>(plan: &Plan, axis: Axis, variant: &'run Variant) -> Vec<(Axis, &'run str)> {
    let fixed: &[Axis] = match axis {
        Axis::Engine => &[],
        // Reusing buffers hides most of what an allocator does.
        Axis::Allocator => &[Axis::Engine, Axis::Buffers],
        _ => &[Axis::Engine],
    };
    let varied = fixed.iter().filter(|&&axis| plan.levels(axis).len() > 1);
    varied.filter_map(|&axis| Some((axis, variant.level(axis)?))).collect()
}

/// An axis that one of the two lacks, as most engines lack a layout, is no difference.
fn differ_only_in(axis: Axis, one: &Variant, other: &Variant) -> bool {
    let agree = |axis| one.level(axis).zip(other.level(axis)).is_none_or(|(a, b)| a == b);
    Axis::ALL.into_iter().filter(|&each| each != axis).all(agree)
}
