//! Explains why variants differ in speed, by comparing their event counts (instructions, cache misses, branch
//! misses, page faults and allocations) with the baseline's.
//!
//! A *variant* is one program with one set of options. The *baseline* is the variant with which the others
//! are compared.

use super::columns::Table;
use super::number::{change, list, times};
use super::{choices, shortlist};
use crate::record::{
    Analysis, AxisUse, Counters, DatasetInfo, Ranking, Ratio, Run, Simulated, Variant, Verdict, distinct,
    geometric_mean,
};

const EVENTS: [&str; 5] = ["Instructions", "Cache misses", "Branch misses", "Page faults", "Allocations"];
const SIMULATED_EVENTS: [&str; 5] =
    ["Instructions*", "Cache misses*", "Branch misses*", "Page faults", "Allocations"];

/// A ratio between `1 / LARGE` and `LARGE` is shown as a percentage, and any other ratio as a factor.
const LARGE: f64 = 2.0;

pub struct Explanation {
    pub table: Table,
    /// Sentences about each option, other than the thread count, that measurably changes the time. Each names
    /// the event count that changes most in the same direction as the time, if any changes enough.
    pub sentences: Vec<String>,
    /// Where the counts come from, and why any are missing.
    pub notes: Vec<String>,
}

impl Explanation {
    /// Returns `None` unless the run's plan asks for an explanation and `ranking` includes the baseline.
    pub fn new(analysis: &Analysis, ranking: &Ranking) -> Option<Self> {
        let run = analysis.run;
        let baseline = analysis.run.plan.baseline();
        ranking.row(baseline).filter(|_| run.plan.explains)?;
        let mut rows = Vec::new();
        let mut values = Vec::new();
        let shown = shortlist::telling(&run.plan, ranking);
        for row in shown.iter().map(|&(_, row)| row).filter(|row| row.variant != baseline) {
            let counts = ratios(run, &ranking.datasets, &[[row.variant, baseline]]);
            let ratios = [Some(row.relative_speed().recip())].into_iter().chain(counts);
            let mut cells = vec![shortlist::label(&run.plan, row.variant)];
            cells.extend(ratios.clone().map(|ratio| ratio.map(size).unwrap_or_default()));
            if row.speedup.is_some_and(|speedup| speedup.verdict() == Verdict::NoDifference) {
                cells[1] = "≈".into();
            }
            rows.push(cells);
            values.push([None].into_iter().chain(ratios).collect());
        }
        let is_simulated = !run.has_counters()
            && simulations(run, ranking).any(|(_, it)| matches!(it, Simulated::Counts { .. }));
        let headings = ["Variant", "Time"]
            .into_iter()
            .chain(if is_simulated { SIMULATED_EVENTS } else { EVENTS })
            .collect();
        Some(Self {
            table: Table { headings, rows, values },
            sentences: sentences(analysis, ranking, is_simulated),
            notes: notes(run, ranking, is_simulated),
        })
    }
}

/// Returns the variant's count of each of the `EVENTS` on one copy of `dataset`. Simulated counts cover only
/// the start of the dataset.
fn counts(run: &Run, dataset: &DatasetInfo, variant: &Variant) -> [Option<f64>; 5] {
    let Some(results) = run.results(dataset, variant) else { return [None; 5] };
    let usages = || results.samples.values().map(|sample| (sample.usage, f64::from(sample.copies)));
    let counted = |event: fn(Counters) -> u64| {
        geometric_mean(
            usages().filter_map(|(usage, copies)| Some(event(usage.counters?).max(1) as f64 / copies)),
        )
    };
    let [instructions, cache_misses, branch_misses] = match results.simulated {
        Some(Simulated::Counts { instructions, cache_misses, branch_misses }) => {
            [instructions, cache_misses, branch_misses].map(|it| Some(it as f64))
        }
        _ => [counted(|it| it.instructions), counted(|it| it.cache_misses), counted(|it| it.branch_misses)],
    };
    let faults = geometric_mean(usages().filter_map(|(usage, copies)| {
        Some(usage.minor_faults?.saturating_add(usage.major_faults?).max(1) as f64 / copies)
    }));
    [
        instructions,
        cache_misses,
        branch_misses,
        faults,
        results.profile.as_ref().map(|profile| profile.allocations as f64),
    ]
}

/// For each of the `EVENTS`, divides the count of a pair's first variant by the count of its second. Returns
/// the geometric mean of these ratios over all `pairs` and `datasets`.
fn ratios(run: &Run, datasets: &[&DatasetInfo], pairs: &[[&Variant; 2]]) -> [Option<f64>; 5] {
    let all: Vec<_> = datasets
        .iter()
        .flat_map(|dataset| pairs.iter().map(move |pair| pair.map(|it| counts(run, dataset, it))))
        .collect();
    std::array::from_fn(|event| {
        let ratios = all.iter().map(|[own, other]| Some(own[event]?.max(1.0) / other[event]?.max(1.0)));
        geometric_mean(ratios.collect::<Option<Vec<_>>>()?)
    })
}

fn size(ratio: f64) -> String {
    if (LARGE.recip()..LARGE).contains(&ratio) { change(ratio) } else { times(ratio) }
}

fn sentences(analysis: &Analysis, ranking: &Ranking, is_simulated: bool) -> Vec<String> {
    let distance = |ratio: f64| ratio.ln().abs();
    let tell = |subject: String, reference: String, speedup: Ratio, pairs: &[[&Variant; 2]]| {
        let known = ratios(analysis.run, &ranking.datasets, pairs)
            .into_iter()
            .enumerate()
            .filter_map(|(event, ratio)| Some((event, ratio?)));
        // Ignore a count that changed in the opposite direction to the time, or by less than half as much on
        // a log scale, because it is unlikely to be the cause.
        let along = known.filter(|(_, ratio)| ratio.ln() / -speedup.value.ln() >= 0.5);
        let time = format!("{subject} against {reference}: time {}", size(speedup.value.recip()));
        match along.max_by(|a, b| distance(a.1).total_cmp(&distance(b.1))) {
            Some((event, ratio)) => {
                let source = if is_simulated && event < 3 { ", simulated" } else { "" };
                format!(
                    "{time}. The count that differs most that way is {} ({}{source}).",
                    EVENTS[event].to_lowercase(),
                    size(ratio)
                )
            }
            None => format!("{time}, which none of these counts explains."),
        }
    };
    let mut questions = analysis.questions_on(ranking);
    questions.retain(|question| question.axis.usage != Some(AxisUse::Scaling));
    questions.sort_by_key(|question| !question.axis.leads());
    let mut sentences = Vec::new();
    for question in &questions {
        let sure = question.effects.iter().filter(|effect| effect.speedup.verdict() != Verdict::NoDifference);
        // Explain only the option's best value, which the user will want to use, and the worst, which is the
        // most instructive.
        let best = sure.clone().next().filter(|it| it.speedup.value > 1.0);
        let worst = sure.clone().next_back().filter(|it| it.speedup.value < 1.0);
        let setting =
            choices::setting(question).map(|setting| format!("With {setting}, ")).unwrap_or_default();
        sentences.extend(best.into_iter().chain(worst).map(|effect| {
            tell(
                format!("{setting}{}", question.axis.phrase(effect.value)),
                question.axis.phrase(question.reference),
                effect.speedup,
                &effect.pairs,
            )
        }));
    }
    sentences.extend(sentences.is_empty().then(|| largest(analysis, ranking)).flatten());
    sentences
}

/// Describes the largest difference from the baseline in any event count. It is used when no option other
/// than the thread count measurably changes the time.
fn largest(analysis: &Analysis, ranking: &Ranking) -> Option<String> {
    let baseline = analysis.run.plan.baseline();
    let all = ranking.rows.iter().filter(|row| row.variant != baseline).flat_map(|row| {
        EVENTS
            .into_iter()
            .zip(ratios(analysis.run, &ranking.datasets, &[[row.variant, baseline]]))
            .filter_map(|(event, ratio)| Some((row.variant, event, ratio?)))
    });
    let (variant, event, ratio) = all.max_by(|a, b| a.2.ln().abs().total_cmp(&b.2.ln().abs()))?;
    Some(format!(
        "The largest difference from the baseline is in the {} of {} ({}).",
        event.to_lowercase(),
        variant.name,
        size(ratio)
    ))
}

fn simulations<'a>(run: &'a Run, ranking: &'a Ranking) -> impl Iterator<Item = (&'a Variant, &'a Simulated)> {
    let tasks = ranking
        .datasets
        .iter()
        .flat_map(|dataset| ranking.rows.iter().map(move |row| (dataset, row.variant)));
    tasks.filter_map(|(dataset, variant)| Some((variant, run.results(dataset, variant)?.simulated.as_ref()?)))
}

fn notes(run: &Run, ranking: &Ranking, is_simulated: bool) -> Vec<String> {
    let mut notes = vec![format!(
        "Each figure is against the baseline, {}, and has no interval. ≈ is a time that does not measurably differ.",
        run.plan.baseline().name
    )];
    notes.extend(is_simulated.then(|| {
        "* Simulated by cachegrind on the start of each dataset, since this machine has no hardware counters. Its cache misses \
         are those of the first level, its branch predictor is a simple one, and it has no AVX-512."
            .to_owned()
    }));
    let obstacles: Vec<_> = simulations(run, ranking)
        .filter_map(
            |(variant, it)| if let Simulated::Obstacle(why) = it { Some((why, variant)) } else { None },
        )
        .collect();
    for why in distinct(obstacles.iter().map(|&(why, _)| why)) {
        let names = distinct(obstacles.iter().filter(|it| it.0 == why).map(|it| it.1.name.clone()));
        let whose = if is_simulated { format!(" for {}", list(names)) } else { String::new() };
        notes.push(format!(
            "Instructions and misses are blank{whose}, because {}.",
            why.trim_end_matches('.')
        ));
    }
    if !run.has_counters() && simulations(run, ranking).next().is_none() {
        notes.push("Instructions and misses are blank, because this machine has no hardware counters and nothing was simulated.".into());
    }
    if ranking.rows.iter().any(|row| row.variant.is_contender()) {
        notes.push("Another program's allocations are not counted, and it is not simulated, so those cells are blank.".into());
    }
    notes
}
