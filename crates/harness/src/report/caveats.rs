//! A run's failures, and the reasons to doubt it.

use super::number::{count, list, percent};
use super::timing;
use crate::record::{Analysis, Ranking, Ratio, Row, Run, Verdict, distinct};

/// Samples shorter than this get a caveat.
const BRIEF_NS: u64 = 5_000_000;

pub fn all(analysis: &Analysis) -> Vec<String> {
    let (run, plan) = (analysis.run, &analysis.run.plan);
    let mut caveats = of_programs(run);
    caveats.extend(timing::disagreements(analysis));
    if !run.is_finished() {
        let missing = run.missing_samples().map_or("rounds".to_owned(), |missing| count(missing, "sample"));
        caveats.push(format!("The run is unfinished: it lacks {missing}, which --resume takes."));
    }
    caveats.extend(plan.warnings.iter().cloned());
    if plan.variants.iter().any(|variant| plan.has_debug_allocator(variant)) {
        caveats.push(
            "This run's snmalloc was built with its assertions on. Its rows say nothing about snmalloc, and it is \
             left out of the findings."
                .to_owned(),
        );
    }
    caveats.extend(too_brief(analysis));
    let partial = plan.variants.iter().filter(|variant| !variant.skips.is_empty());
    for program in distinct(partial.map(|variant| plan.program(variant))) {
        caveats.push(format!("{program} solves only some of the datasets, and is ranked on those alone."));
    }
    caveats.extend(noise(analysis));
    caveats
}

/// What programs did wrong, or wrote to standard error.
fn of_programs(run: &Run) -> Vec<String> {
    let failures = run.failures.iter().map(|failure| {
        let subject = if run.plan.is_race() { "It".to_owned() } else { format!("On {} it", failure.dataset) };
        format!("{} gets no time and no rank. {subject} {}.", failure.variant, failure.reason)
    });
    let remarks = run.remarks.iter().filter(|remark| !run.failed().contains(&remark.variant.as_str()));
    failures.chain(remarks.map(|it| format!("{} wrote to standard error: {}", it.variant, it.text))).collect()
}

/// Names the datasets on which the winner's samples were over in a moment.
fn too_brief(analysis: &Analysis) -> Option<String> {
    let is_brief = |row: &Row| row.samples().all(|sample| sample.usage.wall_ns < BRIEF_NS);
    let brief = analysis.by_dataset.iter().filter(|ranking| ranking.rows.first().is_some_and(is_brief));
    let datasets = list(brief.map(|ranking| ranking.datasets[0].name.clone()));
    let weighs = "are so short that starting the process weighs heavily";
    (!datasets.is_empty()).then(|| match analysis.run.plan.is_race() {
        true => format!("Some runs {weighs}."),
        false => format!("Some samples on {datasets} {weighs}. A larger dataset would help."),
    })
}

fn noise(analysis: &Analysis) -> Option<String> {
    let control_of = |ranking: &Ranking| ranking.control.as_ref()?.speedup;
    if control_of(&analysis.overall).is_some_and(|control| control.verdict() != Verdict::NoDifference) {
        return Some(
            "The baseline differed measurably from itself, so distrust small differences.".to_owned(),
        );
    }
    let speedups = analysis.overall.rows.iter().filter_map(|row| row.speedup);
    let unclear = speedups.filter(|it| it.verdict() == Verdict::NoDifference && !it.is_close());
    let hidden = unclear.map(Ratio::half_width).reduce(f64::max)?;
    let size =
        if hidden < 10.0 { format!("a difference of up to {}", percent(hidden)) } else { "anything".into() };
    Some(format!("The noise can hide {size}. Measuring for longer, or a quieter machine, would help."))
}
