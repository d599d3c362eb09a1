//! What a run found, in plain sentences.

use super::number::{count, figure, interval, list, times};
use crate::record::{Analysis, Axis, AxisUse, Question, Ranking, Ratio, Row, Verdict, distinct};

/// A control whose interval is wider than this factor gets a caveat.
const NOISY: f64 = 1.2;
/// An interval wider than this factor says nothing, and must not be read as "the same".
const INCONCLUSIVE: f64 = 1.5;
/// Samples shorter than this get a caveat.
const BRIEF_NS: u64 = 5_000_000;

/// The words with which every format opens.
pub struct Findings {
    pub headline: String,
    /// How fast the winner is, and how surely it won.
    pub summary: String,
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
        let mut answers = vec![Answer { topic: "Contenders".into(), sentences: contenders.collect() }];
        answers.extend(analysis.run.plan.axes.iter().map(about));
        answers.push(Answer { topic: "Noise".into(), sentences: noise(analysis).into_iter().collect() });
        answers.retain(|answer| !answer.sentences.is_empty());
        Self { headline: headline(analysis), summary: summary(analysis), caveats: caveats(analysis), answers }
    }
}

/// The choices that a question holds fixed: `textbook and fresh buffers`.
pub fn setting(question: &Question) -> Option<String> {
    let phrases = question.context.iter().map(|&(axis, value)| axis.phrase(value));
    (!question.context.is_empty()).then(|| list(phrases))
}

fn headline(analysis: &Analysis) -> String {
    let rows = &analysis.overall.rows;
    let Some(winner) = rows.first() else { return "No variant has a result".to_owned() };
    let ties = analysis.ties();
    let name = shared_choices(analysis, winner, &ties).unwrap_or_else(|| winner.variant.name.clone());
    let lead = winner.speedup.filter(|speedup| speedup.verdict() == Verdict::Faster);
    match lead {
        _ if rows.len() == 1 => format!("{name} solves {} MB/s", figure(winner.rates.mb_per_s.into())),
        Some(lead) => format!("{name} leads, at {} the baseline’s speed", times(lead.value)),
        None if ties.len() + 1 == rows.len() => "No variant is measurably the fastest".to_owned(),
        None if analysis.overall.row(analysis.run.plan.baseline()).is_none() => format!("{name} leads"),
        None => format!("Nothing measurably beats the baseline, {}", analysis.run.plan.baseline().name),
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
    let (name, rate) = (&winner.variant.name, f64::from(winner.rates.mb_per_s));
    let mut text = match &overall.datasets[..] {
        [only] => format!("On {}, {name} solves {} MB/s", only.name, figure(rate)),
        all => format!("Over {} datasets (geometric mean), {name} solves {} MB/s", all.len(), figure(rate)),
    };
    if let Some(limit) = &overall.read_limit {
        text += &format!(", where merely reading reaches {} MB/s", figure(limit.rates.mb_per_s.into()));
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

/// One clause for the faster choices, one for the slower, and one for the rest.
fn answer(question: &Question) -> String {
    let reference = question.axis.phrase(question.reference);
    let mut clauses = Vec::new();
    for verdict in [Verdict::Faster, Verdict::Slower, Verdict::NoDifference] {
        let effects = question.effects.iter().filter(|effect| effect.speedup.verdict() == verdict);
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
    let (is, makes) = if plural || group.len() > 1 { ("are", "make") } else { ("is", "makes") };
    let after = |word| reference.map(|reference| format!(" {word} {reference}")).unwrap_or_default();
    let (against, than) = (after("against"), after("than"));
    let span = group.iter().fold(first, |all, (_, one)| Ratio {
        low: all.low.min(one.low),
        high: all.high.max(one.high),
        ..all
    });
    let range = interval(span);

    Some(match first.verdict() {
        Verdict::NoDifference if span.high / span.low > INCONCLUSIVE => {
            format!("{names} cannot be judged{against} in this much noise ({range})")
        }
        Verdict::NoDifference => format!("{names} {makes} no measurable difference{against} ({range})"),
        verdict if group.len() == 1 => {
            format!("{names} {is} {}{than} ({}, {range})", verdict.words(), times(first.value))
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
    let speedup = row.speedup.filter(|_| row.variant.is_contender())?;
    Some(
        clause(&[(row.variant.name.clone(), speedup)], false, Some(&analysis.run.plan.baseline().name))?
            + ".",
    )
}

fn noise(analysis: &Analysis) -> Option<String> {
    let control = analysis.overall.control.as_ref()?.speedup?;
    Some(format!("The baseline against itself comes to {} ({}).", times(control.value), interval(control)))
}

/// The datasets on which the winner's samples were over in a moment.
fn too_brief(analysis: &Analysis) -> Option<String> {
    let is_brief = |row: &Row| row.samples().all(|sample| sample.usage.wall_ns < BRIEF_NS);
    let brief = analysis.by_dataset.iter().filter(|ranking| ranking.rows.first().is_some_and(is_brief));
    Some(list(brief.map(|ranking| ranking.datasets[0].name.clone()))).filter(|names| !names.is_empty())
}

fn caveats(analysis: &Analysis) -> Vec<String> {
    let run = analysis.run;
    let mut caveats = Vec::new();
    for failure in &run.failures {
        let (variant, dataset, reason) = (&failure.variant, &failure.dataset, &failure.reason);
        caveats.push(format!("{variant} gets no time and no rank. On {dataset} it {reason}."));
    }
    if run.missing_samples() > 0 {
        let missing = count(run.missing_samples(), "sample");
        caveats.push(format!("The run is unfinished: it lacks {missing}, which --resume takes."));
    }
    caveats.extend(run.plan.warnings.iter().cloned());

    if let Some(datasets) = too_brief(analysis) {
        caveats.push(format!("Some samples on {datasets} are so short that starting the process weighs heavily. A larger dataset would help."));
    }

    let partial = run.plan.variants.iter().filter(|variant| !variant.skips.is_empty());
    for program in distinct(partial.map(|variant| run.plan.program(variant))) {
        caveats.push(format!("{program} solves only some of the datasets, and is ranked on those alone."));
    }
    let control_of = |ranking: &Ranking| ranking.control.as_ref()?.speedup;
    if analysis.rankings().filter_map(control_of).any(|control| control.verdict() != Verdict::NoDifference) {
        caveats
            .push("The baseline differed measurably from itself, so distrust small differences.".to_owned());
    } else if control_of(&analysis.overall).is_some_and(|control| control.high / control.low > NOISY) {
        caveats.push(
            "The noise can hide a difference of 10%. More rounds or a quieter machine would help.".to_owned(),
        );
    }
    caveats
}
