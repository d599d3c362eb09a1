//! Collects a report's caveats: the failures in a run, and the reasons to doubt its results.
//!
//! A *variant* is one program with one set of options.

use super::number::{count, list, percent, seconds};
use super::timing;
use crate::record::{Analysis, Observed, Plan, Ranking, Ratio, Row, Run, Variant, Verdict, distinct};

/// The report warns if all of the winner's samples on a dataset are shorter than this many nanoseconds.
const BRIEF_NS: u64 = 5_000_000;
/// The report warns if a variant's first execution takes over `SLOW_FIRST_FACTOR` times as long as the later
/// ones, and also over `SLOW_FIRST_SECONDS` longer.
const SLOW_FIRST_FACTOR: f64 = 3.0;
const SLOW_FIRST_SECONDS: f64 = 0.05;
/// The report warns if start-up time accounts for more than this fraction of the difference between two
/// variants.
const START_UP_SHARE: f64 = 0.5;

pub fn all(analysis: &Analysis) -> Vec<String> {
    let run = analysis.run;
    let plan = &run.plan;
    let mut caveats = of_programs(run);
    caveats.extend(observed(analysis));
    caveats.extend(start_up(analysis));
    caveats.extend(timing::disagreements(analysis));
    caveats.extend(timing::unsteadiness(analysis));
    if !run.is_finished() {
        let missing = run.missing_samples().map_or("rounds".to_owned(), |missing| count(missing, "sample"));
        caveats.push(format!("The run is unfinished: it lacks {missing}, which --resume takes."));
    }
    caveats.extend(plan.warnings.iter().cloned());
    caveats.extend(too_brief(analysis));
    caveats.extend(skipped_datasets(plan));
    caveats.extend(noise(analysis));
    caveats
}

/// Returns a caveat that names the variants that skip a dataset. If all variants of a program do, it names
/// the program instead.
fn skipped_datasets(plan: &Plan) -> Option<String> {
    let (complete, partial): (Vec<&Variant>, _) = plan.variants.iter().partition(|it| it.skips.is_empty());
    let names = distinct(partial.into_iter().map(|variant| {
        let program = plan.program(variant);
        let has_complete_variant = complete.iter().any(|other| plan.program(other) == program);
        if has_complete_variant { variant.name.clone() } else { program.to_owned() }
    }));
    match names.as_slice() {
        [] => None,
        [name] => Some(format!("{name} solves only some of the datasets, and is ranked on those alone.")),
        _ => Some(format!("{} solve only some of the datasets, and are ranked on those alone.", list(names))),
    }
}

/// Returns a caveat for each failure, and for any text that a variant wrote to standard error without
/// failing.
fn of_programs(run: &Run) -> Vec<String> {
    let failures = run.failures.iter().map(|failure| {
        let subject = if run.plan.is_race() { "It".to_owned() } else { format!("On {} it", failure.dataset) };
        format!("{} gets no time and no rank. {subject} {}.", failure.variant, failure.reason)
    });
    let remarks = run.remarks.iter().filter(|remark| !run.failed().contains(&remark.variant.as_str()));
    failures.chain(remarks.map(|it| format!("{} wrote to standard error: {}", it.variant, it.text))).collect()
}

fn observed(analysis: &Analysis) -> Vec<String> {
    let run = analysis.run;
    let tell = |dataset: &str, variant: &Variant, observed: &Observed| {
        let name = &variant.name;
        match observed {
            Observed::Leftover(process) => Some(format!(
                "{name} left the process `{process}` running. That work is missing from its time, so it is compared with \
                 nothing. Make the command wait for it (in sh, `&>` means `&`){}.",
                if run.plan.is_race() { ", or start it in --setup" } else { "" }
            )),
            Observed::IgnoredFailure(ending) => {
                Some(format!("{name} {ending}, which --ignore-failure allows."))
            }
            Observed::FirstRunNs(nanoseconds) => {
                let ranking =
                    analysis.by_dataset.iter().find(|ranking| ranking.datasets[0].name == dataset)?;
                let later = ranking.row(variant)?.whole_seconds;
                let first = *nanoseconds as f64 / 1e9;
                (first > (later * SLOW_FIRST_FACTOR).max(later + SLOW_FIRST_SECONDS)).then(|| {
                    format!(
                        "The first run of {name} took {}, and the timed ones {}. If it keeps results between runs, as a build \
                         does, remove them {}.",
                        seconds(first),
                        seconds(later),
                        if run.plan.is_race() { "with --prepare" } else { "in its command" }
                    )
                })
            }
            Observed::StartUpNs(_) => None,
        }
    };
    let competing =
        |name| run.plan.variant(name).filter(|variant| variant.competes() && !run.has_failed(variant));
    run.observations
        .iter()
        .filter_map(|it| tell(&it.dataset, competing(&it.variant)?, &it.observed))
        .collect()
}

/// Returns a caveat if start-up time explains most of a measurable difference between two variants, as can
/// happen with a preloaded library. Only the first such pair is reported.
fn start_up(analysis: &Analysis) -> Option<String> {
    let run = analysis.run;
    let effects = analysis.questions.iter().flat_map(|question| &question.effects);
    let with_baseline = run.plan.variants.iter().map(|variant| [variant, run.plan.baseline()]);
    let mut pairs = effects.flat_map(|effect| effect.pairs.iter().copied()).chain(with_baseline);
    let explained = |ranking: &Ranking, [slow, fast]: [&Variant; 2]| {
        let extra = run.start_up_seconds(slow)? - run.start_up_seconds(fast)?;
        let speedup =
            analysis.speedup(ranking, [slow, fast], 1).filter(|it| it.verdict() == Verdict::Slower)?;
        let row = ranking.row(fast)?;
        let difference =
            row.seconds * f64::from(row.samples().next()?.copies) * (speedup.value.recip() - 1.0);
        let dataset = ranking.only_dataset().filter(|dataset| dataset.bytes > 0);
        (extra > START_UP_SHARE * difference).then(|| {
            format!(
                "{} takes {} longer than {} just to start, and their difference{} is {} a run. To compare their work, give them \
                 a larger input.",
                slow.name,
                seconds(extra),
                fast.name,
                dataset.map(|dataset| format!(" on {}", dataset.name)).unwrap_or_default(),
                seconds(difference),
            )
        })
    };
    pairs.find_map(|[one, other]| {
        analysis
            .by_dataset
            .iter()
            .find_map(|it| explained(it, [one, other]).or_else(|| explained(it, [other, one])))
    })
}

/// Returns a caveat if, on some datasets, all of the winner's samples were shorter than `BRIEF_NS`.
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
