//! Verifies a folder of tests as a judge would, with a line for each.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use gridrush_harness::measure::launch::Meter;

use super::super::Outcome;
use super::super::inputs::Warnings;
use super::say;
use crate::bench;
use crate::cleanup::temporary;
use crate::dataset::Packing;
use crate::files::{ANSWER_EXTENSIONS, Input};
use crate::input::printable_name;
use crate::verify::{self, Bill, Cost, Finding, Plan, Program, Verdict};

/// Longer names push their own line to the right, and not all the others.
const WIDEST_NAME: usize = 40;

/// Holds each test to `plan`. Gives the first finding that has a case to shrink.
pub fn verify(tests: &[Input], plan: Plan<'_>) -> Result<(Outcome, Option<Finding>)> {
    let (scratch, _guard) = temporary::folder()?;
    let meter = Meter {
        binary: bench::binary()?,
        launcher: bench::launcher(),
        usage_file: scratch.path().join("usage.json"),
    };
    let bill = Arc::new(Bill::new(meter));
    let program = plan.against.map(|program| Program { bill: Some(bill.clone()), ..program.clone() });
    let names: Vec<String> = tests.iter().map(|test| printable_name(&test.path)).collect();
    let width = names
        .iter()
        .map(|name| name.chars().count())
        .filter(|&width| width <= WIDEST_NAME)
        .max()
        .unwrap_or(0);

    let (mut failed, mut broken, mut first) = (0, 0, None);
    for (test, name) in tests.iter().zip(names) {
        let answers = answer_file(&test.path);
        let plan =
            Plan { dataset: &test.path, answers: answers.as_deref(), against: program.as_ref(), ..plan };
        let (verdict, remark) = match verify::run(&plan, &Warnings) {
            Ok(Verdict::Agreed { .. }) => {
                ("ok", if answers.is_none() { "no answer file" } else { "" }.to_owned())
            }
            Ok(Verdict::Found(finding)) => {
                let remark = finding.to_string();
                (failed, first) = (failed + 1, first.or(Some(finding).filter(|it| it.suspect.is_some())));
                ("FAILED", remark)
            }
            Err(error) if error.is::<verify::CannotRun>() => return Err(error),
            Err(error) => {
                broken += 1;
                ("BROKEN", format!("{error:#}").lines().next().unwrap_or_default().to_owned())
            }
        };
        let cost = if program.is_some() { spell(bill.settle()) } else { String::new() };
        say(format!("{name:<width$}  {verdict:<6}{cost}  {remark}").trim_end())?;
    }
    say(format_args!("{} of {} tests are ok", tests.len() - failed - broken, tests.len()))?;
    let outcome = match (broken, failed) {
        (0, 0) => Outcome::Done,
        (0, _) => Outcome::Finding,
        _ => Outcome::Failed,
    };
    Ok((outcome, first))
}

/// The answers of `1.in` are in `1.out`, and those of `1` or `a.txt` may be in `1.ans` or `a.txt.answers`.
fn answer_file(test: &Path) -> Option<PathBuf> {
    let test = if Packing::of(test) == Packing::Plain { test.to_owned() } else { test.with_extension("") };
    let appended = |extension| {
        let mut name = test.clone().into_os_string();
        name.push(format!(".{extension}"));
        PathBuf::from(name)
    };
    let extensions = ANSWER_EXTENSIONS.into_iter().flat_map(|it| [it.to_owned(), it.to_uppercase()]);
    extensions.flat_map(|it| [test.with_extension(&it), appended(it)]).find(|path| path.is_file())
}

fn spell(cost: Option<Cost>) -> String {
    let time = cost.map_or("-".into(), |cost| format!("{:.3} s", cost.time.as_secs_f64()));
    let memory = cost
        .and_then(|cost| cost.peak_bytes)
        .map_or("-".into(), |bytes| format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)));
    format!("{time:>10}{memory:>12}")
}
