//! Tells a stranger what was measured, and what each name stands for where it first comes up.

use super::answer::{Answer, Term};
use super::number::{count, list};
use crate::record::{Axis, AxisUse, Plan, Role};

/// What the programs do and what was compared. Nearly every finding names a program, so those are explained here.
pub fn introduction(plan: &Plan) -> String {
    let varied = plan
        .axes
        .iter()
        .map(|axis| (plan.values(axis).len(), axis.topic.to_lowercase()))
        .filter(|&(values, _)| values > 1);
    let choices =
        |(index, (values, topic))| format!("{values}{} of {topic}", if index == 0 { " choices" } else { "" });
    let mut compared: Vec<String> = varied.enumerate().map(choices).collect();
    let others = plan.variants.iter().filter(|variant| variant.is_contender()).count();
    compared.extend(
        (others > 0).then(|| count(others, if plan.is_race() { "command" } else { "other program" })),
    );
    let subject = if compared.is_empty() {
        "measures one variant".into()
    } else {
        format!("compares {}", list(compared))
    };
    let datasets = match plan.datasets.iter().filter(|dataset| dataset.bytes > 0).count() {
        0 => String::new(),
        datasets => format!(", on {}", count(datasets, "dataset")),
    };

    let mut sentences = vec![plan.glossary.about.clone(), format!("This run {subject}{datasets}.")];
    if let Some(axis) = plan.axis_for(AxisUse::Program) {
        let tell = |(name, meaning)| format!("The {} {name} is {meaning}.", axis.topic.to_lowercase());
        sentences.extend(values(plan, axis).into_iter().map(tell));
    }
    sentences.join(" ").trim_start().to_owned()
}

/// Gives each answer the meanings of its topic and values, and of the datasets that no earlier one has named.
pub fn explain(plan: &Plan, answers: &mut [Answer]) {
    let mut untold = datasets(plan);
    for answer in answers {
        match plan.axes.iter().find(|axis| axis.topic == answer.topic) {
            Some(axis) if axis.usage == Some(AxisUse::Program) => {}
            Some(axis) => {
                answer.about = plan.glossary.axes.get(&axis.name).cloned().unwrap_or_default();
                answer.terms = values(plan, axis);
            }
            None => {
                answer.terms = commands(plan)
                    .filter(|(name, _)| answer.sentences().any(|it| it.contains(name)))
                    .collect()
            }
        }
        let said: String = answer.sentences().collect();
        answer.terms.extend(untold.extract_if(.., |(name, _)| said.contains(&format!(" on {name}"))));
    }
}

pub fn datasets(plan: &Plan) -> Vec<Term> {
    let meaning = |name: &String| Some((name.clone(), plan.glossary.datasets.get(name)?.clone()));
    plan.datasets.iter().filter_map(|dataset| meaning(&dataset.name)).collect()
}

fn values(plan: &Plan, axis: &Axis) -> Vec<Term> {
    let meaning =
        |value: &str| Some((axis.phrase(value), plan.glossary.values.get(&axis.name)?.get(value)?.clone()));
    plan.values(axis).into_iter().filter_map(meaning).collect()
}

fn commands(plan: &Plan) -> impl Iterator<Item = Term> {
    plan.variants.iter().filter_map(|variant| match &variant.role {
        Role::Contender { command, .. } if *command != variant.name => {
            Some((variant.name.clone(), format!("the command {command}")))
        }
        _ => None,
    })
}
