//! How a run was timed and why it ended, in sentences.

use super::number::{change, count, figure, list, percent, short, time_interval};
use crate::record::{Analysis, Cores, CrossCheck, Length, Method, Pair, Progress, Run, Stop, distinct};

/// So many reasons for whole runs are told, with so many variants each. The samples have them all.
const MOST_REASONS: usize = 6;
const MOST_NAMES: usize = 3;

/// Whole runs that leave room for a larger gap are no check on the turns.
const LOOSEST_CHECK: f64 = 0.25;

pub fn sentences(analysis: &Analysis) -> Vec<String> {
    in_turns(analysis).into_iter().chain(whole(analysis.run)).chain(ending(analysis.run)).collect()
}

/// A sentence for each pair on which turns and whole runs disagree.
pub fn disagreements(analysis: &Analysis) -> Vec<String> {
    let tell = |pair: &Pair| {
        let CrossCheck { in_turns, whole, .. } = pair.check.as_ref().filter(|check| check.disagrees)?;
        let place =
            if analysis.by_dataset.len() > 1 { format!(" on {}", pair.dataset.name) } else { String::new() };
        Some(format!(
            "Turns and whole runs disagree on {} against {}{place}: its time is {} in turns, and {} ({}) in whole \
             runs. The results go by the whole runs.",
            pair.variant.name,
            pair.partner.name,
            change(in_turns.inverse().value),
            change(whole.inverse().value),
            time_interval(*whole),
        ))
    };
    analysis.ratios.pairs().filter_map(tell).collect()
}

fn in_turns(analysis: &Analysis) -> Option<String> {
    let pairs: Vec<&Pair> = analysis.ratios.pairs().filter(|pair| !pair.disagrees()).collect();
    let by = match distinct(pairs.iter().map(|pair| pair.cores))[..] {
        [] => return None,
        [Cores::One] => "on one core, by CPU time",
        [Cores::All] => "on all cores, by the clock",
        _ => "by CPU time on one core, or by the clock where threads work in parallel",
    };
    let mut gaps: Vec<f64> =
        pairs.iter().filter_map(|pair| Some(pair.check.as_ref()?.gap.largest_difference())).collect();
    gaps.sort_by(f64::total_cmp);
    let (opening, typically) = match pairs[..] {
        [only] => (format!("Timed in turns {by}, in {}.", count(only.rounds(), "round")), ""),
        _ => (format!("{} were timed in turns {by}.", count(pairs.len(), "pair")), "typically "),
    };
    Some(match gaps.get(gaps.len() / 2).filter(|&&gap| gap < LOOSEST_CHECK) {
        Some(&gap) => format!("{opening} Whole runs agree, {typically}to within {}.", percent(gap)),
        None => format!("{opening} The whole runs are too few or too noisy to check that."),
    })
}

fn whole(run: &Run) -> Vec<String> {
    let reason_of = |(dataset, variant)| match run.method(dataset, variant)? {
        (_, Method::Whole(reason)) => Some((reason, variant)),
        (_, Method::Turns(_)) => None,
    };
    let fallen: Vec<_> = run.plan.tasks().filter_map(reason_of).filter(|(_, it)| it.competes()).collect();
    let tell = |reason| {
        let mut names = distinct(fallen.iter().filter(|it| it.0 == reason).map(|it| it.1.name.clone()));
        if names.len() > MOST_NAMES + 1 {
            let others = count(names.len() - MOST_NAMES, "other");
            names.splice(MOST_NAMES.., [others]);
        }
        let some = if run.plan.datasets.len() > 1 { " on some or all datasets" } else { "" };
        format!("Whole runs are used for {}{some}, because {reason}.", list(names))
    };
    distinct(fallen.iter().map(|it| it.0)).into_iter().take(MOST_REASONS).map(tell).collect()
}

fn ending(run: &Run) -> Option<String> {
    let (Length::Until { precision, .. }, Progress { seconds, stop, .. }) =
        (run.plan.goal.length, run.progress?)
    else {
        return None;
    };
    let (precision, seconds) = (short(precision * 100.0), figure(seconds));
    Some(match stop? {
        Stop::Precision => format!("Sampling reached ±{precision}% in {seconds} s."),
        Stop::Time => format!("The time was up after {seconds} s, short of ±{precision}%."),
    })
}
