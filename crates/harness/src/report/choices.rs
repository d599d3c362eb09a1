//! Turns the measured effect of each axis (an option that the run varies, such as the allocator) into advice
//! on which value to pick. A `Question` holds the measured effects of one axis's values.

use super::number::{as_fast_as, list, margin, noise, percent};
use crate::record::{Effect, Question, Ratio, Verdict};

/// A dataset is reported as an exception only if, on it, the lower confidence bound of another value's
/// speed-up exceeds the upper bound of a recommended value's by more than this factor.
const NOTABLE_EXCEPTION: f64 = 1.02;

/// The advice on which value of an axis to pick, with the `Question` whose measurements it is based on.
pub struct Choice<'a> {
    pub question: &'a Question<'a>,
    /// The start of the sentence that gives the advice, such as `With textbook, pick bytes:`.
    pub advice: String,
    /// The reason for the advice, which completes the sentence that `advice` starts.
    pub reason: String,
    /// The value that `reason` names as slower, and its speed-up over `Question::reference`. If `reason`
    /// names none, this is the reference itself.
    pub compared_with: (&'a str, f64),
    /// A sentence about the dataset that contradicts the advice most, if any does.
    pub exception: Option<String>,
}

/// Returns the advice for each of `questions`, sorted so that the largest measurable effect comes first.
pub fn answer<'a>(questions: &'a [Question<'a>]) -> Vec<Choice<'a>> {
    let size = |choice: &Choice| {
        let measurable =
            choice.question.effects.iter().filter(|it| it.speedup.verdict() != Verdict::NoDifference);
        let values = || measurable.clone().map(|effect| effect.speedup.value);
        values().fold(1.0, f64::max) / values().fold(1.0, f64::min)
    };
    let mut choices: Vec<Choice> = questions.iter().map(Choice::new).collect();
    choices.sort_by(|a, b| size(b).total_cmp(&size(a)));
    choices
}

impl<'a> Choice<'a> {
    fn new(question: &'a Question<'a>) -> Self {
        let phrase = |value: &str| question.axis.phrase(value);
        let with =
            |verdict| question.effects.iter().filter(move |effect| effect.speedup.verdict() == verdict);
        let widest = |size: fn(Ratio) -> f64| {
            with(Verdict::NoDifference)
                .map(|effect| effect.speedup)
                .max_by(|a, b| size(*a).total_cmp(&size(*b)))
        };
        let reference_and_equals =
            || [question.reference].into_iter().chain(with(Verdict::NoDifference).map(|it| it.value));
        let beats = |fast: &str, slow: &str, speedup| {
            let is = if question.axis.is_plural(fast) { "are" } else { "is" };
            format!("{} {is} {}.", phrase(fast), as_fast_as(&phrase(slow), speedup))
        };

        let picks: Vec<&str> = match with(Verdict::Faster).next() {
            // Also recommend each value that beats the reference and whose confidence interval reaches the
            // best value's estimate, because that value may really be the best.
            Some(best) => with(Verdict::Faster)
                .filter(|it| it.speedup.high >= best.speedup.value)
                .map(|it| it.value)
                .collect(),
            None => reference_and_equals().collect(),
        };
        let names = || list(picks.iter().map(|value| phrase(value)));
        let mut advice = format!("pick {}", names().replacen(" and ", " or ", 1));
        let mut compared_with = (question.reference, 1.0);
        let reason = if let Some(best) = with(Verdict::Faster).next() {
            beats(best.value, question.reference, best.speedup)
        } else if let Some(next) = with(Verdict::Slower).next() {
            compared_with = (next.value, next.speedup.value);
            beats(question.reference, next.value, next.speedup.inverse())
        } else if with(Verdict::NoDifference).all(|effect| effect.speedup.is_close()) {
            advice = if picks.len() == 2 { "either will do" } else { "any will do" }.into();
            let within = widest(Ratio::largest_difference).map_or(0.0, Ratio::largest_difference);
            format!("{} are the same within {}.", names(), percent(within))
        } else {
            advice = "it is undecided".into();
            let widest = widest(Ratio::half_width).map(noise).unwrap_or_default();
            format!("the noise hides any difference between {} ({widest}).", names())
        };
        let advice = match setting(question) {
            Some(setting) => format!("With {setting}, {advice}:"),
            None => format!("{}{}:", advice[..1].to_uppercase(), &advice[1..]),
        };
        Self { question, advice, reason, compared_with, exception: exception(question, &picks) }
    }

    pub fn sentences(&self) -> impl Iterator<Item = String> {
        [format!("{} {}", self.advice, self.reason)].into_iter().chain(self.exception.clone())
    }
}

/// Lists the options that `question` holds fixed, such as `textbook and fresh buffers`. Returns `None` if
/// there are none.
pub fn setting(question: &Question) -> Option<String> {
    let phrases = question.context.iter().map(|&(axis, value)| axis.phrase(value));
    (!question.context.is_empty()).then(|| list(phrases))
}

/// Looks for a dataset on which another value beats one of the recommended `picks`, as defined at
/// `NOTABLE_EXCEPTION`. Returns a sentence about the largest such speed-up, if there is any.
fn exception(question: &Question, picks: &[&str]) -> Option<String> {
    let datasets = &question.effects.first().filter(|effect| effect.by_dataset.len() > 1)?.by_dataset;
    let mut cases = Vec::new();
    for &(dataset, _) in datasets {
        let on_it = |effect: &Effect| {
            effect.by_dataset.iter().find(|(it, _)| *it == dataset).map(|&(_, speedup)| speedup)
        };
        let effects = question.effects.iter().filter_map(|effect| Some((effect.value, on_it(effect)?)));
        let values: Vec<(&str, Ratio)> = effects.chain([(question.reference, Ratio::ONE)]).collect();
        for &(pick, picked) in values.iter().filter(|(value, _)| picks.contains(value)) {
            let better = values.iter().filter(|(_, speedup)| speedup.low > picked.high * NOTABLE_EXCEPTION);
            cases
                .extend(better.map(|&(value, speedup)| (speedup.value / picked.value, dataset, value, pick)));
        }
    }
    let (factor, dataset, value, pick) = cases.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let is = if question.axis.is_plural(value) { "are" } else { "is" };
    let [value, pick] = [value, pick].map(|value| question.axis.phrase(value));
    Some(format!("But on {}, {value} {is} {} as fast as {pick}.", dataset.name, margin(factor)))
}
