//! Verifies a folder of tests as an online judge would, and prints one result line per test.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use gridrush_harness::measure::launch::Meter;

use super::super::Outcome;
use super::super::inputs::Warnings;
use super::say;
use crate::bench;
use crate::cleanup::temporary;
use crate::input::printable_name;
use crate::verify::{self, Bill, Finding, ProgramCost, TestFiles, TestedProgram, VerifyOutcome, VerifyPlan};

/// The maximum width of the name column. A longer name shifts only its own line, instead of widening the
/// column for all tests.
const WIDEST_NAME: usize = 40;

/// Verifies each test with the settings in `plan`. Returns the overall outcome, and the first `Finding`
/// (failure) that needs a follow-up: it has a failing case to shrink, or the program's standard error to
/// show.
pub fn verify(tests: &[TestFiles], plan: VerifyPlan<'_>) -> Result<(Outcome, Option<Finding>)> {
    let (scratch, _guard) = temporary::folder()?;
    let meter = Meter {
        binary: bench::binary()?,
        launcher: bench::launcher(),
        usage_file: scratch.path().join("usage.json"),
    };
    let bill = Arc::new(Bill::new(Some(meter)));
    let program = plan.against.map(|program| TestedProgram { bill: Some(bill.clone()), ..program.clone() });
    let names: Vec<String> = tests.iter().map(|test| printable_name(&test.input)).collect();
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .filter(|&width| width <= WIDEST_NAME)
        .max()
        .unwrap_or(0);

    let mut failed = 0;
    let mut broken = 0;
    let mut first = None;
    for (test, name) in tests.iter().zip(names) {
        let plan =
            VerifyPlan { dataset: &test.input, answers: &test.answers, against: program.as_ref(), ..plan };
        let (verdict, remark) = match verify::run(&plan, &Warnings) {
            Ok(VerifyOutcome::Agreed { .. }) => {
                ("ok", if test.answers.is_empty() { "no answer file" } else { "" }.to_owned())
            }
            Ok(VerifyOutcome::Found(finding)) => {
                let remark = finding.to_string();
                failed += 1;
                first = first.or(Some(finding).filter(|it| it.suspect.is_some() || it.errors.len() > 1));
                ("FAILED", remark)
            }
            Err(error) if error.is::<verify::CannotRun>() => return Err(error),
            Err(error) => {
                broken += 1;
                ("BROKEN", format!("{error:#}").lines().next().unwrap_or_default().to_owned())
            }
        };
        let cost = bill.settle();
        let columns = if program.is_some() { spell(cost) } else { String::new() };
        let slowest =
            cost.and_then(|cost| cost.slowest).map_or(String::new(), |slowest| format!("  {slowest}"));
        say(format!("{name:<width$}  {verdict:<6}{columns}{slowest}  {remark}").trim_end())?;
    }
    say(format_args!("{} of {} tests are ok", tests.len() - failed - broken, tests.len()))?;
    let outcome = match (broken, failed) {
        (0, 0) => Outcome::Done,
        (0, _) => Outcome::Finding,
        _ => Outcome::Failed,
    };
    Ok((outcome, first))
}

/// Formats the cost columns of a result line: wall time, peak memory and CPU time.
fn spell(cost: Option<ProgramCost>) -> String {
    let seconds =
        |time: Option<Duration>| time.map_or("-".into(), |time| format!("{:.3} s", time.as_secs_f64()));
    let memory = cost
        .and_then(|cost| cost.peak_bytes)
        .map_or("-".into(), |bytes| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)));
    let time = seconds(cost.map(|cost| cost.time));
    let cpu_time = seconds(cost.and_then(|cost| cost.cpu_time));
    format!("{time:>10}{memory:>12}{cpu_time:>10} CPU")
}
