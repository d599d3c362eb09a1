//! Summarises the results of a run in plain sentences.
//!
//! A *variant* is one program with one set of options. An *axis* is an option that the run varies, such as
//! the allocator.

use super::answer::ReportAnswer;
use super::lead::Lead;
use super::number::{as_fast_as, closeness, figure, interval, seconds, times};
use super::{caveats, choices, gate, glossary, sweep, timing};
use crate::record::{Analysis, Ranking, Row, Verdict};

/// The text of a report, which all output formats share.
pub struct Findings {
    pub lead: Lead,
    /// What the programs do, and what was compared.
    pub introduction: String,
    /// How fast the winner is, and whether any other variant ties with it.
    pub summary: String,
    /// The outcome of the regression gate (the check for a slowdown), if the run has one.
    pub gate: Option<String>,
    /// Failures, and reasons to doubt the results.
    pub caveats: Vec<String>,
    /// The main results by topic: first the comparison across case sizes, then the contenders (external
    /// programs), and then the axes, starting with the one that has the largest effect.
    pub answers: Vec<ReportAnswer>,
    /// Notes on the level of noise and on how the run was timed.
    pub background: Vec<ReportAnswer>,
}

impl Findings {
    pub fn new(analysis: &Analysis) -> Self {
        let mut answers = comparisons(analysis, &analysis.overall);
        let choices = choices::answer(&analysis.questions);
        answers.extend(
            choices.iter().map(|choice| ReportAnswer::new(&choice.question.axis.topic, choice.sentences())),
        );
        let mut background = vec![
            ReportAnswer::new("Noise", control(&analysis.overall)),
            ReportAnswer::new("Timing", timing::sentences(analysis)),
        ];
        background.retain(|answer| !answer.sentences.is_empty());
        Self {
            lead: Lead::new(analysis),
            introduction: glossary::introduction(&analysis.run.plan),
            summary: summary(analysis),
            gate: analysis.gate.as_ref().map(gate::ruling),
            caveats: caveats::all(analysis),
            answers,
            background,
        }
    }
}

/// Describes the results of `ranking` that are not about an axis: the best variant at each case size, and how
/// each contender (external program) compares with the baseline.
pub fn comparisons(analysis: &Analysis, ranking: &Ranking) -> Vec<ReportAnswer> {
    let is_overall = std::ptr::eq(ranking, &analysis.overall);
    let topic = if analysis.run.plan.is_race() { "Commands" } else { "Contenders" };
    let answers = [
        ReportAnswer::new("Size", if is_overall { sweep::sentences(analysis) } else { Vec::new() }),
        ReportAnswer::new(topic, ranking.rows.iter().filter_map(|row| contender(analysis, row))),
    ];
    answers.into_iter().filter(|answer| !answer.sentences.is_empty()).collect()
}

fn summary(analysis: &Analysis) -> String {
    let overall = &analysis.overall;
    let Some(winner) = overall.rows.first() else { return String::new() };
    let name = &winner.variant.name;
    let pace = match winner.rates.mb_per_s.filter(|_| !analysis.run.plan.is_race()) {
        Some(rate) => format!("reaches {} MB/s", figure(rate.into())),
        None => format!("takes {}", seconds(winner.seconds)),
    };
    let mut text = match &overall.datasets[..] {
        [only] if only.bytes == 0 => format!("{name} {pace}"),
        [only] => format!("On {}, {name} {pace}", only.name),
        all => format!("Over {} datasets (geometric mean), {name} {pace}", all.len()),
    };
    if let Some(limit) = overall.read_limit.as_ref().and_then(|limit| limit.rates.mb_per_s) {
        text += &format!(", where merely reading reaches {} MB/s", figure(limit.into()));
    }
    match &analysis.ties(overall)[..] {
        [] if overall.rows.len() == 1 => text + ".",
        [] => text + ". Every other variant is measurably slower.",
        [tie] => format!("{text}. Its lead over {} is not measurable.", tie.variant.name),
        ties => format!("{text}. Its lead over {} other variants is not measurable.", ties.len()),
    }
}

fn contender(analysis: &Analysis, row: &Row) -> Option<String> {
    // Describe each contender. If the baseline is a contender and no axis is compared, describe the built-in
    // variants too, because no other sentence covers them.
    let baseline = analysis.run.plan.baseline();
    let is_told = row.variant.is_contender() || (baseline.is_contender() && analysis.questions.is_empty());
    let speedup = row.speedup.filter(|_| is_told)?;
    let name = &row.variant.name;
    Some(match speedup.verdict() {
        Verdict::Faster => format!("{name} is {}.", as_fast_as(&baseline.name, speedup)),
        Verdict::Slower => format!("{} is {}.", baseline.name, as_fast_as(name, speedup.inverse())),
        Verdict::NoDifference => format!("{name} against {} is {}.", baseline.name, closeness(speedup)),
    })
}

fn control(ranking: &Ranking) -> Option<String> {
    let control = ranking.control.as_ref()?.speedup?;
    Some(format!("The baseline against itself comes to {} ({}).", times(control.value), interval(control)))
}
