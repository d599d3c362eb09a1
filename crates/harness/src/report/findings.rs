//! What a run found, in plain sentences.

use super::number::{figure, interval, list, noise, percent, times};
use super::{caveats, gate, race, timing};
use crate::record::{Analysis, Axis, AxisUse, Question, Ranking, Ratio, Row, Verdict};

/// The words with which every format opens.
pub struct Findings {
    pub headline: String,
    /// How fast the winner is, and how surely it won.
    pub summary: String,
    /// The gate's ruling, if the run has a gate.
    pub gate: Option<String>,
    /// Failures, and reasons for doubt.
    pub caveats: Vec<String>,
    pub answers: Vec<Answer>,
}

pub struct Answer {
    pub topic: String,
    pub sentences: Vec<String>,
}

impl Findings {
    pub fn new(analysis: &Analysis) -> Self {
        let about = |axis: &Axis| {
            let questions = analysis.questions.iter().filter(|question| question.axis == axis);
            Answer { topic: axis.topic.clone(), sentences: questions.map(answer).collect() }
        };
        let contenders = analysis.overall.rows.iter().filter_map(|row| contender(analysis, row));
        let mut answers = vec![match analysis.run.plan.is_race() {
            true => Answer { topic: "Commands".into(), sentences: race::sentences(analysis) },
            false => Answer { topic: "Contenders".into(), sentences: contenders.collect() },
        }];
        answers.extend(analysis.run.plan.axes.iter().map(about));
        answers.push(Answer { topic: "Noise".into(), sentences: control(analysis).into_iter().collect() });
        answers.push(Answer { topic: "Timing".into(), sentences: timing::sentences(analysis) });
        answers.retain(|answer| !answer.sentences.is_empty());
        Self {
            headline: headline(analysis),
            summary: summary(analysis),
            gate: analysis.gate.as_ref().map(gate::ruling),
            caveats: caveats::all(analysis),
            answers,
        }
    }
}

/// The choices that a question holds fixed: `textbook and fresh buffers`.
pub fn setting(question: &Question) -> Option<String> {
    let phrases = question.context.iter().map(|&(axis, value)| axis.phrase(value));
    (!question.context.is_empty()).then(|| list(phrases))
}

/// It agrees with the verdict of every row, on every dataset.
fn headline(analysis: &Analysis) -> String {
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

/// One clause each for the faster choices, the slower, those that are about the same, and the rest.
fn answer(question: &Question) -> String {
    let reference = question.axis.phrase(question.reference);
    let kind = |speedup: Ratio| {
        (speedup.verdict(), speedup.verdict() == Verdict::NoDifference && speedup.is_close())
    };
    let kinds = [
        (Verdict::Faster, false),
        (Verdict::Slower, false),
        (Verdict::NoDifference, true),
        (Verdict::NoDifference, false),
    ];
    let mut clauses = Vec::new();
    for wanted in kinds {
        let effects = question.effects.iter().filter(|effect| kind(effect.speedup) == wanted);
        let plural = effects.clone().any(|effect| question.axis.is_plural(effect.value));
        let group: Vec<_> =
            effects.map(|effect| (question.axis.phrase(effect.value), effect.speedup)).collect();
        clauses.extend(clause(&group, plural, clauses.is_empty().then_some(&reference)));
    }
    let opening = setting(question).map(|setting| format!("With {setting}: ")).unwrap_or_default();
    format!("{opening}{}.{}", clauses.join("; "), spread(question).unwrap_or_default())
}

/// Tells of named speed-ups that share a verdict. A lone name may itself be `plural`.
fn clause(group: &[(String, Ratio)], plural: bool, reference: Option<&str>) -> Option<String> {
    let first = group.first()?.1;
    let names = list(group.iter().map(|(name, _)| name.clone()));
    let is = if plural || group.len() > 1 { "are" } else { "is" };
    let after = |word| reference.map(|reference| format!(" {word} {reference}")).unwrap_or_default();
    let (as_reference, from, than) = (after("as"), after("from"), after("than"));
    let worst = |size: fn(Ratio) -> f64| {
        group.iter().map(|(_, ratio)| *ratio).max_by(|a, b| size(*a).total_cmp(&size(*b))).unwrap_or(first)
    };

    Some(match first.verdict() {
        Verdict::NoDifference if first.is_close() => {
            let within = percent(worst(Ratio::largest_difference).largest_difference());
            format!("{names} {is} the same{as_reference} within {within}")
        }
        Verdict::NoDifference => {
            format!("{names} {is} too noisy to tell{from} ({})", noise(worst(Ratio::half_width)))
        }
        verdict if group.len() == 1 => {
            format!("{names} {is} {}{than} ({}, {})", verdict.words(), times(first.value), interval(first))
        }
        verdict => {
            let sized = group.iter().map(|(name, speedup)| format!("{name} ({})", times(speedup.value)));
            format!("{} are {}{than}", list(sized), verdict.words())
        }
    })
}

/// Says so when a lone effect depends on the dataset much more than its mean lets on.
fn spread(question: &Question) -> Option<String> {
    let [effect] = &question.effects[..] else { return None };
    let (worst, least) = effect.by_dataset.iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
    let (best, most) = effect.by_dataset.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    (effect.speedup.verdict() != Verdict::NoDifference && most / least > 1.5).then(|| {
        format!(" That ranges from {} on {} to {} on {}.", times(*least), worst.name, times(*most), best.name)
    })
}

fn contender(analysis: &Analysis, row: &Row) -> Option<String> {
    // Against a contender as the baseline, the run's own variants have no other sentence.
    let baseline = analysis.run.plan.baseline();
    let is_told = row.variant.is_contender() || (baseline.is_contender() && analysis.questions.is_empty());
    let speedup = row.speedup.filter(|_| is_told)?;
    Some(clause(&[(row.variant.name.clone(), speedup)], false, Some(&baseline.name))? + ".")
}

fn control(analysis: &Analysis) -> Option<String> {
    let control = analysis.overall.control.as_ref()?.speedup?;
    Some(format!("The baseline against itself comes to {} ({}).", times(control.value), interval(control)))
}
