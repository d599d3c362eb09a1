//! Checks a board's rows against the rules of its problem, and reports the first violation.

use gridrush_engines::{Descriptor, Problem, Unique};

use super::cause::Cause;
use super::fault::Fault;
use super::printable::printable;
use crate::input::line::Header;

/// Specifies whether a board that is passed in memory, not read from a file, must contain a start or a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NeededEnds {
    /// The board must contain a start. For a search from start to goal, it must also contain any other cell
    /// that its problem requires, such as a queen board's finish.
    Start,
    Goal,
    /// The board may contain any number of starts and goals.
    Any,
}

/// Explains why an engine rejected a board that was passed in memory, by returning the first error in `rows`.
/// The `line` of the returned `Fault` is the index of the offending row.
pub fn diagnose_rows<'a>(
    rows: impl Iterator<Item = &'a [u8]>,
    size: (usize, usize),
    problem: Problem,
    needed: NeededEnds,
) -> Fault {
    let mut check =
        match RuleCheck::new(problem, Header { rows: size.0 as u64, cols: size.1 as u64, body: 0 }) {
            Ok(check) => check,
            Err(cause) => return Fault::of_line(0, "", cause),
        };
    check.unique.retain(|_| needed != NeededEnds::Any);
    for (index, row) in (0..).zip(rows) {
        if let Err((col, cause)) = check.row(index + 1, row) {
            // `Fault::new` reports a NUL byte as a sign of a binary file. This board is not from a file, so
            // restore the original cause.
            let mut fault = Fault::new(row, index, col, cause.clone());
            fault.cause = cause;
            return fault;
        }
    }
    let cause = if needed == NeededEnds::Goal { Some(Cause::NoGoal) } else { check.missing() };
    Fault::of_line(0, "", cause.unwrap_or(Cause::Changed))
}

/// Checks a board against a problem's rules, one row at a time.
pub struct RuleCheck {
    pub rules: &'static Descriptor,
    pub cols: usize,
    /// The kinds of cell that must occur exactly once, such as the start, and whether each has been seen yet.
    unique: Vec<(&'static Unique, bool)>,
}

impl RuleCheck {
    pub fn new(problem: Problem, header: Header) -> Result<Self, Cause> {
        let rules = Descriptor::of(problem);
        let zero = header.rows == 0 || header.cols == 0;
        let size = header.size_within(rules.max_cells);
        let (_, cols) = size.ok_or(if zero { Cause::ZeroSize } else { Cause::TooLarge { problem } })?;
        Ok(Self { rules, cols, unique: rules.unique.iter().map(|unique| (unique, false)).collect() })
    }

    /// Checks the `cells` of one row. On failure, returns the zero-based column and the cause of the error.
    pub fn row(&mut self, row: u64, cells: &[u8]) -> Result<(), (usize, Cause)> {
        for (col, cell) in cells.iter().enumerate().take(self.cols + 1) {
            if !self.rules.has_cell(*cell) {
                return Err((col, stray(&cells[col..], self.rules)));
            }
            for (Unique { name, spellings }, seen) in &mut self.unique {
                if col < self.cols && spellings.contains(cell) && std::mem::replace(seen, true) {
                    return Err((col, Cause::Second(name)));
                }
            }
        }
        let found = cells.len() as u64;
        let expected = self.cols as u64;
        if found == expected {
            Ok(())
        } else {
            Err((cells.len().min(self.cols), Cause::RowLength { row, found, expected }))
        }
    }

    pub fn missing(&self) -> Option<Cause> {
        self.unique.iter().find(|(.., seen)| !seen).map(|(unique, _)| Cause::Missing(unique.name))
    }
}

fn stray(onwards: &[u8], rules: &Descriptor) -> Cause {
    let problem = rules.problem;
    match (rules.explain_stray)(onwards[0]) {
        Some(explanation) => Cause::Explained(explanation),
        None if onwards[0] == b' ' => Cause::StrayCharacter { character: "(a space)".into(), problem },
        None => {
            let character = printable(&onwards[..onwards.len().min(4)]).next().unwrap_or_default();
            Cause::StrayCharacter { character: format!("`{character}`"), problem }
        }
    }
}
