//! Writes a report's introduction and glossary, which tell a new reader what was measured and what each name
//! means.
//!
//! An *axis* is an option that the run varies, such as the allocator.

use super::number::{count, list};
use crate::record::{Axis, Plan, Role};

/// A name and what it stands for.
pub type Term = (String, String);

/// Returns the report's introduction, which says what the programs do and what the run compares.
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

    format!("{} This run {subject}{datasets}.", plan.glossary.about).trim_start().to_owned()
}

/// Returns the glossary entries: each axis that the run varies, followed by its values, then the commands,
/// then the datasets. The program and thread axes are included even if they do not vary.
pub fn terms(plan: &Plan) -> Vec<Term> {
    let mut terms = Vec::new();
    for axis in plan.axes.iter().filter(|axis| plan.values(axis).len() > 1 || !axis.leads()) {
        let about = plan.glossary.axes.get(&axis.name);
        terms.extend(about.map(|about| (axis.topic.clone(), about.trim_end_matches('.').to_owned())));
        terms.extend(values(plan, axis));
    }
    terms.extend(commands(plan));
    terms.extend(datasets(plan));
    terms
}

fn datasets(plan: &Plan) -> Vec<Term> {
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
