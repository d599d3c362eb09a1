//! Describes the conditions of a run (its machine, build, datasets and programs) as labelled lines for a
//! report.

use super::number::{count, figure};
use crate::record::{Analysis, Plan, Role, Run};

pub struct FactSheet {
    pub title: &'static str,
    pub facts: Vec<(String, String)>,
}

/// One line that says when, where and how much was measured.
pub fn byline(run: &Run) -> String {
    let plan = &run.plan;
    let variants = plan.variants.iter().filter(|variant| variant.competes()).count();
    let datasets = plan.datasets.iter().filter(|dataset| dataset.bytes > 0).count();
    let parts = [
        plan.label.clone().unwrap_or_default(),
        date(plan).to_owned(),
        count(variants, if plan.is_race() { "command" } else { "variant" }),
        if datasets > 0 { count(datasets, "dataset") } else { String::new() },
        count(plan.goal.rounds().unwrap_or(run.rounds) as usize, "round"),
        format!(
            "{}, {}",
            plan.machine.cpu.as_ref().unwrap_or(&plan.machine.os),
            count(plan.machine.cores, "core")
        ),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
}

pub fn date(plan: &Plan) -> &str {
    plan.started.split('T').next().unwrap_or_default()
}

/// Returns a paragraph that explains how the report's figures were measured and computed.
pub fn method(analysis: &Analysis) -> String {
    let checked = if analysis.run.plan.ignores_output { "was ignored" } else { "was checked" };
    let turns = analysis.ratios.pairs().next().map(|_| {
        "Where it is valid, a ratio comes from two programs that take turns \
         every few milliseconds and so meet the same noise, which makes it surer than the times. Its interval is \
         widened for the bias that the pauses may cause. Times and rates come from whole runs, and are fitted so that they agree \
         with the ratios. "
    });
    format!(
        "Each sample is a fresh process whose output {checked}. {}A speed-up is the trimmed geometric mean of the \
         ratios within each round, or the ratio of the mean times where trimming would change it by over 1%. The order in a \
         round is shuffled. The risk of error is held for each question \
         apart: with 95% confidence, all intervals of one table hold at once, and so do those of one sentence about \
         a choice, and those of the gate. They cover the noise of this run and a slow drift of the ratios, \
         but not another machine, compiler or dataset.",
        turns.unwrap_or_default(),
    )
}

pub fn sheets(plan: &Plan) -> Vec<FactSheet> {
    let sheets = [
        FactSheet { title: "Machine", facts: machine(plan) },
        FactSheet { title: if plan.is_race() { "Measured with" } else { "Build" }, facts: build(plan) },
        FactSheet { title: "Datasets", facts: datasets(plan) },
        FactSheet { title: "Programs", facts: programs(plan) },
    ];
    sheets.into_iter().filter(|sheet| !sheet.facts.is_empty()).collect()
}

fn machine(plan: &Plan) -> Vec<(String, String)> {
    let load = plan.machine.load.map(|load| ("Load before", format!("{load:.2}")));
    plan.machine.facts().into_iter().chain(load).map(|(label, fact)| (label.to_owned(), fact)).collect()
}

fn build(plan: &Plan) -> Vec<(String, String)> {
    let build = &plan.build;
    let facts = [
        ("gridrush", Some(&build.version)),
        ("Commit", build.commit.as_ref()),
        ("Compiler", build.compiler.as_ref()),
        ("Profile", Some(&build.profile)),
        ("Binary hash", Some(&build.hash)),
    ];
    let known = facts.into_iter().filter_map(|(label, fact)| Some((label.to_owned(), fact?.clone())));
    known.chain(build.allocators.clone()).collect()
}

fn datasets(plan: &Plan) -> Vec<(String, String)> {
    let facts = plan.datasets.iter().filter(|dataset| dataset.bytes > 0).map(|dataset| {
        let size = figure(dataset.bytes as f64 / 1e6);
        let cases = dataset.cases.map(|cases| count(cases as usize, "case") + ", ").unwrap_or_default();
        (dataset.name.clone(), format!("{size} MB, {cases}hash {}", dataset.hash))
    });
    facts.collect()
}

fn programs(plan: &Plan) -> Vec<(String, String)> {
    let facts = plan.variants.iter().filter_map(|variant| match &variant.role {
        Role::Configured(_) if variant == plan.baseline() => {
            Some(("Baseline".to_owned(), plan.command_of(variant)?))
        }
        Role::Contender { command, .. } => Some((variant.name.clone(), command.clone())),
        _ => None,
    });
    facts.collect()
}
