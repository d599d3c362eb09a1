//! Describes in words the outcome of a regression gate, which checks that a slowdown stays within a limit.

use super::number::{change, list, short, time_interval};
use crate::record::{Check, Gate, Ruling};

/// Describes the gate's outcome. The text starts with `Gate: pass`, `Gate: fail` or `Gate: undecided`, and
/// then names the deciding check.
pub fn ruling(gate: &Gate) -> String {
    let ruling = gate.ruling();
    let allowance = short(gate.allowance * 100.0);
    if let Some(fault) = fault(gate) {
        return format!("Gate: {}. {fault}.", ruling.word());
    }
    let reason = match (gate.worst(), ruling) {
        (None, _) => "Nothing was measured that it could rule on.".to_owned(),
        (Some(check), Ruling::Pass) => format!("{}, within the {allowance}% allowed.", loss(check)),
        (Some(check), Ruling::Fail) => format!("{}, beyond the {allowance}% allowed.", loss(check)),
        (Some(check), Ruling::Undecided) => {
            format!(
                "{}, which may or may not be within the {allowance}% allowed. Measure for longer.",
                loss(check)
            )
        }
    };
    format!("Gate: {}. {reason}", ruling.word())
}

/// Returns a clause describing a problem that fails the gate regardless of the times: a variant that failed,
/// or one that left a process running.
pub fn fault(gate: &Gate) -> Option<String> {
    let names = |names: &[&str]| list(names.iter().map(|&name| name.to_owned()));
    if !gate.failed.is_empty() {
        Some(format!("{} did not run to a right result", names(&gate.failed)))
    } else if !gate.leaving_work.is_empty() {
        Some(format!("{} left work running", names(&gate.leaving_work)))
    } else {
        None
    }
}

/// Returns an emoji for `ruling`. Markdown reports use it because they cannot colour text.
pub fn emoji(ruling: Ruling) -> &'static str {
    match ruling {
        Ruling::Pass => "✅",
        Ruling::Fail => "❌",
        Ruling::Undecided => "❔",
    }
}

fn loss(check: &Check) -> String {
    let place = match check.dataset {
        Some(dataset) if dataset.bytes == 0 => "The".to_owned(),
        Some(dataset) => format!("On {}, the", dataset.name),
        None => "Over all datasets, the".to_owned(),
    };
    let reference = check.reference.map_or("the old run", |reference| &reference.name);
    let estimate = change(check.speedup.inverse().value);
    let interval = time_interval(check.speedup);
    format!("{place} time of {} is {estimate} against {reference} ({interval})", check.variant.name)
}
