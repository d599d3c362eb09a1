//! What a run found, in plain sentences.

use super::answer::{Answer, Line};
use super::choices::{self, clause};
use super::number::{figure, interval, list, times};
use super::{caveats, gate, glossary, race, sweep, timing};
use crate::record::{Analysis, Axis, AxisUse, Question, Ranking, Ratio, Row, Verdict};

/// The words with which every format opens.
pub struct Findings {
    pub headline: String,
    /// What the programs do, and what was compared.
    pub introduction: String,
    /// Which variant is the fastest, by how much and how surely.
    pub summary: String,
    /// The gate's ruling, if the run has a gate.
    pub gate: Option<String>,
    /// Failures, and reasons for doubt.
    pub caveats: Vec<String>,
    /// The contenders and the choices, the fine ones first.
    pub answers: Vec<Answer>,
    /// The datasets, the noise and the timing.
    pub background: Vec<Answer>,
}

impl Findings {
    pub fn new(analysis: &Analysis) -> Self {
        let plan = &analysis.run.plan;
        let mut answers = answers(analysis, &analysis.overall, &analysis.questions);
        let sizes =
            Some(Answer::of_sentences("Size", sweep::sentences(analysis))).filter(|it| !it.lines.is_empty());
        answers.splice(..0, sizes);
        glossary::explain(plan, &mut answers);
        let mut background = vec![
            Answer { terms: glossary::datasets(plan), ..Answer::of_sentences("Datasets", None) },
            Answer::of_sentences("Noise", control(&analysis.overall)),
            Answer::of_sentences("Timing", timing::sentences(analysis)),
        ];
        background.retain(|answer| !(answer.lines.is_empty() && answer.terms.is_empty()));

        let picks = choices::headline(analysis).filter(|_| !plan.variants.iter().any(|it| it.is_contender()));
        Self {
            headline: picks.unwrap_or_else(|| leader(analysis)),
            introduction: glossary::introduction(plan),
            summary: summary(analysis),
            gate: analysis.gate.as_ref().map(gate::ruling),
            caveats: caveats::all(analysis),
            answers,
            background,
        }
    }
}

/// What one dataset's view finds.
pub fn on_dataset(analysis: &Analysis, ranking: &Ranking) -> Vec<Answer> {
    let plan = &analysis.run.plan;
    let about = ranking.only_dataset().and_then(|dataset| plan.glossary.datasets.get(&dataset.name));
    let leader = match best_sure_lead(ranking) {
        Some((row, lead)) => format!(
            "{} {}, at {} the baseline’s speed ({}).",
            row.variant.name,
            pace(analysis, row),
            times(lead.value),
            interval(lead)
        ),
        None => "Nothing measurably beats the baseline here.".into(),
    };
    let opening = [
        Answer::of_sentences("Dataset", about.map(|it| format!("{it}."))),
        Answer::of_sentences("Fastest", Some(leader)),
    ];
    let rest = answers(analysis, ranking, &analysis.questions_on(ranking))
        .into_iter()
        .chain([Answer::of_sentences("Noise", control(ranking))]);
    opening.into_iter().chain(rest).filter(|answer| !answer.lines.is_empty()).collect()
}

fn answers(analysis: &Analysis, ranking: &Ranking, questions: &[Question]) -> Vec<Answer> {
    let plan = &analysis.run.plan;
    let programs = match plan.is_race() {
        true => Answer::of_sentences("Commands", race::sentences(analysis)),
        false => {
            Answer::of_sentences("Contenders", ranking.rows.iter().filter_map(|row| contender(analysis, row)))
        }
    };
    let about = |axis: &Axis| {
        let line = |question| Line { advice: choices::advice(question), text: choices::answer(question) };
        Answer {
            lines: questions.iter().filter(|it| it.axis == axis).map(line).collect(),
            ..Answer::of_sentences(&axis.topic, None)
        }
    };
    let (leading, following): (Vec<_>, Vec<_>) = plan.axes.iter().partition(|axis| axis.leads());
    [programs]
        .into_iter()
        .chain(leading.into_iter().chain(following).map(about))
        .filter(|answer| !answer.lines.is_empty())
        .collect()
}

/// Who leads. It agrees with the verdict of every row, on every dataset.
fn leader(analysis: &Analysis) -> String {
    let (rows, baseline) = (&analysis.overall.rows, analysis.run.plan.baseline());
    let Some(winner) = rows.first() else { return "No variant has a result".to_owned() };
    let ties = analysis.ties();
    let name = shared_choices(analysis, winner, &ties).unwrap_or_else(|| winner.variant.name.clone());
    if rows.len() == 1 {
        return format!("{name} {}", pace(analysis, winner));
    } else if analysis.overall.row(baseline).is_none() && ties.len() + 1 < rows.len() {
        return format!("{name} leads");
    }
    // The best estimate need not be a sure one.
    if let Some((row, lead)) = best_sure_lead(&analysis.overall) {
        let lead = times(lead.value);
        return match row.variant == winner.variant {
            true => format!("{name} leads, at {lead} the baseline’s speed"),
            false => format!("{} beats the baseline, at {lead} its speed", row.variant.name),
        };
    }
    let on_one = analysis.by_dataset.iter().find_map(|it| Some((it.datasets[0], best_sure_lead(it)?.0)));
    match on_one {
        Some((dataset, row)) => {
            format!("{} beats the baseline on {}, with no sure lead overall", row.variant.name, dataset.name)
        }
        None if ties.len() + 1 == rows.len() => "No variant is measurably the fastest".to_owned(),
        None => format!("Nothing measurably beats the baseline, {}", baseline.name),
    }
}

fn best_sure_lead<'a>(ranking: &'a Ranking) -> Option<(&'a Row<'a>, Ratio)> {
    let mut leads = ranking.rows.iter().filter_map(|row| Some((row, row.speedup?)));
    leads.find(|(_, lead)| lead.verdict() == Verdict::Faster)
}

/// How fast a row is, as a phrase that follows its name.
fn pace(analysis: &Analysis, row: &Row) -> String {
    match row.rates.mb_per_s.filter(|_| !analysis.run.plan.is_race()) {
        Some(rate) => format!("solves {} MB/s", figure(rate.into())),
        None => format!("takes {}", race::duration(row)),
    }
}

/// Names the winner by the choices that it shares with its ties, since the others may have won by chance.
fn shared_choices(analysis: &Analysis, winner: &Row, ties: &[&Row]) -> Option<String> {
    let shared = |axis| {
        winner
            .variant
            .value(axis)
            .filter(|&value| ties.iter().all(|tie| tie.variant.value(axis) == Some(value)))
    };
    let plan = &analysis.run.plan;
    let program_axis = plan.axis_for(AxisUse::Program)?;
    let program = shared(program_axis)?;
    let varied = plan.axes.iter().filter(|&axis| axis != program_axis && plan.values(axis).len() > 1);
    let choices = list(varied.filter_map(|axis| Some(axis.phrase(shared(axis)?))));
    Some(if choices.is_empty() { program.to_owned() } else { format!("{program} with {choices}") })
}

fn summary(analysis: &Analysis) -> String {
    let overall = &analysis.overall;
    let Some(winner) = overall.rows.first() else { return String::new() };
    let (name, pace) = (&winner.variant.name, pace(analysis, winner));
    let mut text = match &overall.datasets[..] {
        [only] if only.bytes == 0 => format!("{name} {pace}"),
        [only] => format!("On {}, {name} {pace}", only.name),
        all => format!("Over {} datasets (geometric mean), {name} {pace}", all.len()),
    };
    if let Some(limit) = overall.read_limit.as_ref().and_then(|limit| limit.rates.mb_per_s) {
        text += &format!(", where merely reading reaches {} MB/s", figure(limit.into()));
    }
    text += ".";
    if let Some(lead) = winner.speedup {
        let baseline = &analysis.run.plan.baseline().name;
        text += &format!(
            " It is {} as fast as the baseline, {baseline} (95% interval: {}).",
            times(lead.value),
            interval(lead)
        );
    }
    match &analysis.ties()[..] {
        [] if overall.rows.len() == 1 => text,
        [] => text + " Every other variant is measurably slower.",
        [tie] => format!("{text} Its lead over {} is not measurable.", tie.variant.name),
        ties => format!("{text} Its lead over {} other variants is not measurable.", ties.len()),
    }
}

fn contender(analysis: &Analysis, row: &Row) -> Option<String> {
    // Against a contender as the baseline, the run's own variants have no other sentence.
    let baseline = analysis.run.plan.baseline();
    let is_told = row.variant.is_contender() || (baseline.is_contender() && analysis.questions.is_empty());
    let speedup = row.speedup.filter(|_| is_told)?;
    Some(clause(&[(row.variant.name.clone(), speedup)], false, Some(&baseline.name))? + ".")
}

fn control(ranking: &Ranking) -> Option<String> {
    let control = ranking.control.as_ref()?.speedup?;
    Some(format!("The baseline against itself comes to {} ({}).", times(control.value), interval(control)))
}
