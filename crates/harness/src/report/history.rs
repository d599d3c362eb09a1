//! Tracks how speed changes over a series of runs, each of which compared a new program with an old one.
//!
//! Both programs of a run are measured under the same conditions, so their ratio is not affected by drift in
//! the machine's speed, as raw throughput is. If each run's old program is the previous run's new program,
//! the product of the ratios is the total change since the first run.

use super::facts;
use super::lead::{KeyFigure, Lead};
use super::number::{change, count, finding, percent_figure};
use crate::record::{Analysis, Check, Ratio, Role, Ruling, Variant, Verdict};

/// One run in a series of benchmark runs, with the change in speed that it measured.
pub struct Step<'a> {
    pub analysis: &'a Analysis<'a>,
    /// The run's label, or else the name of its folder.
    pub label: String,
    pub date: &'a str,
    /// The comparison of the run's new program with its old one, if the run has such a pair.
    pub change: Option<Check<'a>>,
    /// The speed-up of this run's new program over the first run's new program.
    pub since_first: Option<Ratio>,
}

impl Step<'_> {
    /// Whether the run's regression gate failed. If the run has no gate, a measurable slowdown in `change`
    /// counts as a regression.
    pub fn is_regression(&self) -> bool {
        match &self.analysis.gate {
            Some(gate) => gate.ruling() == Ruling::Fail,
            None => self.change.as_ref().is_some_and(|change| change.speedup.verdict() == Verdict::Slower),
        }
    }

    /// Whether this run used the same old program as the run `before`, rather than that run's new program.
    ///
    /// Programs are identified by their hashes. If neither program's hash has changed since `before`, the
    /// hashes cannot decide. The result is then true only if the two runs have the same label.
    fn shares_reference_with(&self, before: &Self) -> bool {
        let identity = |step: &Self, variant: &Variant| match &variant.role {
            Role::Contender { hash, .. } => hash.clone(),
            _ => step.analysis.run.plan.build.hash.clone(),
        };
        let old = |step: &Self| Some(identity(step, step.change.as_ref()?.reference?));
        let new = |step: &Self| Some(identity(step, step.change.as_ref()?.variant));
        old(self) == old(before) && (new(self) != new(before) || self.label == before.label)
    }
}

/// Builds a `Step` for each run. `runs` must be in chronological order, each with the name of its folder.
pub fn steps<'a>(runs: impl IntoIterator<Item = (String, &'a Analysis<'a>)>) -> Vec<Step<'a>> {
    let mut steps: Vec<Step> = Vec::new();
    // The speed-up of the most recent run's old program over the first run's new program.
    let mut reference = Ratio::ONE;
    for (folder, analysis) in runs {
        let plan = &analysis.run.plan;
        let label = plan.label.clone().unwrap_or(folder);
        let mut step =
            Step { analysis, label, date: facts::date(plan), change: analysis.change(), since_first: None };
        if let Some(change) = &step.change {
            step.since_first = match steps.iter().rfind(|before| before.change.is_some()) {
                None => {
                    reference = change.speedup.inverse();
                    Some(Ratio::ONE)
                }
                Some(before) => {
                    if !step.shares_reference_with(before) {
                        reference = before.since_first.unwrap_or(Ratio::ONE);
                    }
                    Some(reference.times(change.speedup))
                }
            };
        }
        steps.push(step);
    }
    steps
}

pub fn lead(steps: &[Step]) -> Lead {
    let runs = count(steps.len(), "run");
    let mut lead = Lead::plain(format!("Throughput over {runs}"), Vec::new());
    let measured: Vec<(&Step, &Check)> =
        steps.iter().filter_map(|step| Some((step, step.change.as_ref()?))).collect();
    let (Some(&(first, _)), Some(&(last, last_change))) = (measured.first(), measured.last()) else {
        return lead;
    };

    let regressions: Vec<&Step> = steps.iter().filter(|step| step.is_regression()).collect();
    lead.headline = match regressions.last() {
        Some(latest) => {
            let which = if regressions.len() == 1 { "" } else { "the latest, " };
            let loss = latest.change.as_ref().filter(|change| change.speedup.verdict() == Verdict::Slower);
            let loss = loss.map_or("failed its gate".to_owned(), |it| {
                format!("added {} to the time", percent_figure(it.speedup.value.recip() - 1.0))
            });
            let comma = if regressions.len() == 1 { "" } else { "," };
            format!(
                "{} in {runs}: {which}{}{comma} {loss}",
                count(regressions.len(), "regression"),
                latest.label
            )
        }
        None => format!("No regression in {runs}"),
    };
    if let Some((step, Some(change))) = regressions.last().map(|step| (step, &step.change)) {
        lead.figures
            .push(KeyFigure::of_change(change.speedup, format!("change in time that {} caused", step.label)));
    }
    if let Some(total) = last.since_first.filter(|_| measured.len() > 1) {
        lead.figures.push(KeyFigure::of_change(
            total,
            format!("change in time since the first run, {}", first.label),
        ));
    }
    if regressions.last().is_none_or(|latest| !std::ptr::eq(*latest, last)) {
        lead.figures.push(KeyFigure::of_change(
            last_change.speedup,
            format!("change in time that the latest, {}, caused", last.label),
        ));
    }
    lead
}

/// A change in time with its interval and its verdict: `+2.1% (+1.6% to +2.6%), slower`.
pub fn change_with_interval(speedup: Ratio) -> String {
    format!(
        "{} ({}), {}",
        change(speedup.inverse().value),
        super::number::time_interval(speedup),
        finding(speedup)
    )
}
