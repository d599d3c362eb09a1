//! Describes in sentences how a run was timed and why it ended.
//!
//! The two timing methods are *turns*, in which two programs run alternately, and *whole runs*, which are
//! ordinary uninterrupted executions.
//!
//! A *variant* is one program with one set of options.

use super::number::{change, count, figure, list, percent, short, time_interval};
use crate::record::{
    Analysis, Cores, CrossCheck, DatasetInfo, Extremes, Length, Pair, Progress, Run, Stop, TimingMethod,
    TurnLength, Unsteady, distinct,
};

/// The report lists at most `MOST_REASONS` reasons for using whole runs instead of turns, and shortens a long
/// list of affected variants to `MOST_NAMES` names. The samples file has the full information.
const MOST_REASONS: usize = 6;
const MOST_NAMES: usize = 3;
/// The report mentions the allowance for drift only if it reaches this fraction.
const NOTABLE_DRIFT: f64 = 0.005;

pub fn sentences(analysis: &Analysis) -> Vec<String> {
    let pairs: Vec<&Pair> =
        analysis.ratios.pairs().filter(|pair| !pair.disagrees() && pair.rounds() > 0).collect();
    let mut sentences = Vec::from_iter(in_turns(&pairs));
    let is_pinned = pairs.iter().any(|pair| pair.cores == Cores::One);
    let cores = analysis.run.plan.machine.cores;
    sentences.extend(
        (is_pinned && cores > 1)
            .then(|| format!("On one core a program sees 1 CPU, and in whole runs {cores}.")),
    );
    sentences.extend(check(&pairs));
    sentences.extend(whole(analysis.run));
    sentences.extend(extremes(analysis));
    sentences.extend(ending(analysis));
    sentences.extend(drift(analysis));
    sentences
}

/// Returns a warning for each pair of variants whose ratio in alternating turns disagrees with their ratio in
/// whole runs.
pub fn disagreements(analysis: &Analysis) -> Vec<String> {
    let tell = |pair: &Pair| {
        let CrossCheck { in_turns, whole, .. } = pair.check.as_ref().filter(|check| check.disagrees)?;
        let place = on_dataset(analysis, pair.dataset);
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

/// Returns a warning for each pair of variants in which one's time varies far more than the other's.
pub fn unsteadiness(analysis: &Analysis) -> Vec<String> {
    let tell = |Unsteady { dataset, variants, deviations, .. }| {
        let varying = usize::from(deviations[1] > deviations[0]);
        let steady = 1 - varying;
        format!(
            "The time of {}{} varies by ±{} from round to round, and that of {} by only ±{}. Their ratio may \
             depend on other work on the machine, so its interval is widened.",
            variants[varying].name,
            on_dataset(analysis, dataset),
            percent(deviations[varying]),
            variants[steady].name,
            percent(deviations[steady]),
        )
    };
    analysis.ratios.unsteady().into_iter().map(tell).collect()
}

/// Returns " on DATASET", or nothing if the run has only one dataset.
fn on_dataset(analysis: &Analysis, dataset: &DatasetInfo) -> String {
    if analysis.by_dataset.len() > 1 { format!(" on {}", dataset.name) } else { String::new() }
}

fn in_turns(pairs: &[&Pair]) -> Option<String> {
    let by = match distinct(pairs.iter().map(|pair| pair.cores))[..] {
        [] => return None,
        [Cores::One] => "on one core, by CPU time",
        [Cores::All] => "on all cores, by the clock",
        _ => "by CPU time on one core, or by the clock where threads work in parallel",
    };
    let used = [TurnLength::Short, TurnLength::Long]
        .into_iter()
        .filter(|&it| pairs.iter().any(|pair| pair.has_turns(it)));
    let lengths = list(used.map(|length| length.millis().to_string()));
    Some(match pairs {
        [only] => format!(
            "Timed in turns {by}, in {}. The turns lasted {lengths} ms.",
            count(only.rounds(), "round")
        ),
        _ => {
            format!("{} were timed in turns {by}. The turns lasted {lengths} ms.", count(pairs.len(), "pair"))
        }
    })
}

/// Describes how far the whole (uninterrupted) runs confirm the ratios measured in turns, and how much bias
/// the confidence intervals allow for.
fn check(pairs: &[&Pair]) -> Option<String> {
    let checks: Vec<&CrossCheck> = pairs.iter().filter_map(|pair| pair.check.as_ref()).collect();
    let bias = percent(checks.iter().map(|check| check.bias.largest()).reduce(f64::max)?);
    if let [only] = checks[..] {
        return Some(format!(
            "As a check, {} of whole runs put the change in time at {} ({}). The interval allows for {bias} of bias from the \
             turns.",
            count(only.whole_rounds, "round"),
            change(only.whole.inverse().value),
            time_interval(only.whole),
        ));
    }
    let mut gaps: Vec<f64> = checks.iter().map(|check| check.gap.largest_difference()).collect();
    gaps.sort_by(f64::total_cmp);
    let resolution = match gaps[gaps.len() / 2] {
        gap if gap < 1.0 => format!("would typically show a bias only if it were over {}", percent(gap)),
        _ => "are too few or too noisy to show a bias".to_owned(),
    };
    Some(format!(
        "The whole runs that check the turns {resolution}. The intervals allow for up to {bias} in each pair."
    ))
}

/// Describes whether the rounds with the highest and lowest ratios were left out of the comparisons with the
/// baseline.
fn extremes(analysis: &Analysis) -> Vec<String> {
    let rows = analysis.overall.rows.iter();
    let all: Vec<_> = rows.filter_map(|row| Some((row, row.speedups.estimate()?.extremes))).collect();
    match all[..] {
        [(row, Extremes::SetAside { rounds, mean })] => vec![format!(
            "The {rounds} most extreme of {} rounds are set aside. With them the change is {}, which the interval includes.",
            row.speedups.rounds(),
            change(mean.recip())
        )],
        [(_, Extremes::Kept { trimmed })] => vec![format!(
            "No round is set aside, because the extreme ones matter: without them the change would be {}.",
            change(trimmed.recip())
        )],
        _ => {
            let kept = all.iter().filter(|(_, extremes)| matches!(extremes, Extremes::Kept { .. })).count();
            let trimmed =
                all.iter().filter(|(_, extremes)| matches!(extremes, Extremes::SetAside { .. })).count();
            let set_aside = (trimmed > 0).then(|| {
                let comparisons = count(trimmed, "comparison");
                format!("In {comparisons} the most extreme rounds (up to a quarter) are set aside, and the interval includes the result with them.")
            });
            let counted = (kept > 0).then(|| {
                format!(
                    "In {} all rounds count, because the extreme ones move the result by over 1%.",
                    count(kept, "comparison")
                )
            });
            set_aside.into_iter().chain(counted).collect()
        }
    }
}

fn whole(run: &Run) -> Vec<String> {
    let reason_of = |(dataset, variant)| match run.method(dataset, variant)? {
        (_, TimingMethod::Whole(reason)) => Some((reason, variant)),
        (_, TimingMethod::Turns(_)) => None,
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

/// Says whether the run stopped because it reached its target precision or ran out of time. Returns `None` if
/// the run has a fixed number of rounds, has not stopped, or has no result.
fn ending(analysis: &Analysis) -> Option<String> {
    let run = analysis.run;
    let Progress { seconds, stop, .. } = run.progress?;
    let Length::Until { precision, .. } = run.plan.goal.length else { return None };
    if analysis.overall.rows.is_empty() || run.is_abandoned() {
        return None;
    }
    let precision = short(precision * 100.0);
    let seconds = figure(seconds);
    Some(match stop? {
        Stop::Precision => format!("Sampling reached ±{precision}% in {seconds} s."),
        Stop::Time => format!(
            "The time was up after {seconds} s, before every comparison was settled to ±{precision}%."
        ),
    })
}

/// Says how much the confidence intervals of the speed-ups over the baseline allow for drift.
fn drift(analysis: &Analysis) -> Option<String> {
    let speedups = analysis.rankings().flat_map(|ranking| &ranking.rows).filter_map(|row| row.speedup);
    let allowances: Vec<f64> =
        speedups.map(|speedup| analysis.ratios.drift.allowance(speedup).exp_m1()).collect();
    let largest = allowances.iter().copied().reduce(f64::max).filter(|&it| it >= NOTABLE_DRIFT)?;
    let allows = if allowances.len() == 1 {
        "The interval also allows for"
    } else {
        "The intervals also allow for up to"
    };
    Some(format!(
        "{allows} {} of drift, since a ratio changes with the load on the machine.",
        percent(largest)
    ))
}
