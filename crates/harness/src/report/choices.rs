//! What each choice is worth, and which value to pick.

use super::number::{interval, list, noise, percent, times};
use crate::record::{Analysis, Axis, Question, Ratio, Verdict};

/// The value of a question that is surely the best, or surely as good as any that was tried.
enum Pick<'a> {
    /// No other value is faster than these, and the noise hides which of them is the best.
    AnyOf(Vec<&'a str>),
    /// All are the same within a few percent.
    Any,
    Unclear,
}

impl<'a> Pick<'a> {
    fn of(question: &Question<'a>) -> Self {
        let with =
            |verdict| question.effects.iter().filter(move |effect| effect.speedup.verdict() == verdict);
        if let Some(best) = with(Verdict::Faster).next() {
            // A value whose interval reaches the best one's estimate may well be the best.
            let rivals = with(Verdict::Faster).filter(|effect| effect.speedup.high >= best.speedup.value);
            return Self::AnyOf(rivals.map(|effect| effect.value).collect());
        }
        let equals: Vec<_> = with(Verdict::NoDifference).collect();
        if !equals.iter().all(|effect| effect.speedup.is_close()) {
            Self::Unclear
        } else if equals.len() == question.effects.len() {
            Self::Any
        } else {
            Self::AnyOf(
                [question.reference].into_iter().chain(equals.iter().map(|effect| effect.value)).collect(),
            )
        }
    }
}

/// What to pick, as a short sentence: `With textbook, pick bytes.`
pub fn advice(question: &Question) -> String {
    let advice = match Pick::of(question) {
        Pick::AnyOf(values) => format!("pick {}", any_of(question.axis, &values)),
        Pick::Any if question.effects.len() == 1 => "either will do".into(),
        Pick::Any => "any will do".into(),
        Pick::Unclear => "it is undecided".into(),
    };
    match setting(question) {
        Some(setting) => format!("With {setting}, {advice}."),
        None => format!("{}{}.", advice[..1].to_uppercase(), &advice[1..]),
    }
}

fn any_of(axis: &Axis, values: &[&str]) -> String {
    list(values.iter().map(|value| axis.phrase(value))).replacen(" and ", " or ", 1)
}

/// The picks of the leading choices as one sentence, if there is any to make. Where a choice is asked about in several
/// settings, it goes by that of the overall winner.
pub fn headline(analysis: &Analysis) -> Option<String> {
    let winner = analysis.overall.rows.first()?.variant;
    let suits_winner = |question: &&Question| {
        question.context.iter().all(|&(axis, value)| winner.value(axis) == Some(value))
    };
    let (mut picks, mut equal, mut unclear) = (Vec::new(), Vec::new(), Vec::new());
    for axis in analysis.run.plan.axes.iter().filter(|axis| axis.leads()) {
        let mut questions = analysis.questions.iter().filter(|question| question.axis == axis);
        let Some(question) = questions.clone().find(suits_winner).or_else(|| questions.next()) else {
            continue;
        };
        let topic = axis.topic.to_lowercase();
        match Pick::of(question) {
            Pick::AnyOf(values) => {
                let (names, is_bare) = (any_of(axis, &values), axis.phrase(values[0]) == values[0]);
                let names = if is_bare { format!("the {names} {topic}") } else { names };
                let proviso = setting(question).filter(|_| !suits_winner(&question));
                picks.push(names + &proviso.map(|setting| format!(" (with {setting})")).unwrap_or_default());
            }
            Pick::Any => equal.push(topic),
            Pick::Unclear => unclear.push(topic),
        }
    }
    let rest = [(equal, "makes no measurable difference"), (unclear, "is undecided")]
        .into_iter()
        .filter(|(topics, _)| !topics.is_empty());
    let rest: String =
        rest.map(|(topics, verdict)| format!("; the choice of {} {verdict}", list(topics))).collect();
    (!picks.is_empty()).then(|| format!("Pick {}{rest}", list(picks)))
}

/// The choices that a question holds fixed: `textbook and fresh buffers`.
pub fn setting(question: &Question) -> Option<String> {
    let phrases = question.context.iter().map(|&(axis, value)| axis.phrase(value));
    (!question.context.is_empty()).then(|| list(phrases))
}

/// One clause each for the faster choices, the slower, those that are about the same, and the rest.
pub fn answer(question: &Question) -> String {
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
    format!("{}.{}", clauses.join("; "), spread(question).unwrap_or_default())
}

/// Tells of named speed-ups that share a verdict. A lone name may itself be `plural`.
pub fn clause(group: &[(String, Ratio)], plural: bool, reference: Option<&str>) -> Option<String> {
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
