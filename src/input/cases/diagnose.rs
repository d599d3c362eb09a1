//! Finds the first error in a case that was rejected. This slow, thorough check lets the engines' own checks
//! simply accept or reject a board, without explaining why.
//!
//! A header is the `rows cols` line that starts a case, and a count line declares how many cases follow.

use gridrush_engines::{Descriptor, MAX_CELLS, Problem, likeliest_problem};

use super::reader::{RawCase, Reader};
use crate::input::errors::{Cause, Fault, RuleCheck};
use crate::input::line::Line;

impl<'a> RawCase<'a> {
    /// Returns the first error in reading order, or `None` if the case is valid.
    pub fn diagnose(&self, forced: Option<Problem>) -> Option<Fault> {
        let header = self.header;
        let problem = forced.unwrap_or_else(|| self.likely_problem());
        let mut check = match RuleCheck::new(problem, header) {
            Ok(check) => check,
            Err(cause) => return Some(self.fault_at_header(cause)),
        };
        let cols = check.cols;
        let mut reader = self.body();
        let mut joined = false;
        for row in 1..=header.rows {
            let Some(line) = reader.peek_filled_line().filter(|&line| !ends_case(reader, line, check.rules))
            else {
                return Some(
                    self.fault_at_header(Cause::TooFewRows { found: row - 1, expected: header.rows }),
                );
            };
            joined = row == header.rows && reader.joins_next_file(header, line);
            let cells = if joined { &line.content[..cols] } else { line.content };
            if row == 1 && cells.len() != cols && self.is_swapped() {
                return Some(self.fault_at_header(Cause::Swapped { rows: header.rows, cols: header.cols }));
            }
            if let Err((col, cause)) = check.row(row, cells) {
                return Some(Fault::new(reader.text, reader.line, line.start + col, cause));
            }
            reader.pass(line);
        }

        if !joined && reader.has_surplus_row(cols) {
            let line = reader.peek_filled_line()?;
            return Some(Fault::new(
                reader.text,
                reader.line,
                line.start,
                Cause::TooManyRows { expected: header.rows },
            ));
        }
        check.missing().map(|cause| self.fault_at_header(cause))
    }

    pub fn fault_at_header(&self, cause: Cause) -> Fault {
        let Reader { text, at, line, .. } = self.from;
        Fault::new(text, line, Line::at(text, at).start, cause)
    }

    fn likely_problem(&self) -> Problem {
        // If the header declares a size that no problem allows, the case fails whatever its rows contain, so
        // read only four rows to guess the problem.
        let rows = self.header.size_within(MAX_CELLS).map_or(4, |(rows, _)| rows);
        likeliest_problem(self.lines().take(rows))
    }

    fn is_swapped(&self) -> bool {
        let fitting = self.lines().take_while(|line| line.len() as u64 == self.header.rows);
        fitting.count() as u64 == self.header.cols
    }

    /// Returns the non-blank lines between this case's header and the next header.
    fn lines(&self) -> impl Iterator<Item = &'a [u8]> {
        let mut reader = self.body();
        std::iter::from_fn(move || {
            let line = reader.peek_filled_line().filter(|_| !reader.at_header())?;
            reader.pass(line);
            Some(line.content)
        })
    }
}

/// Returns true if `line`, found where a row was expected, ends the case instead. That is so if `line` is a
/// header, a code fence, or a count line that is just above a header and is not made of valid cells. The end
/// of the text is treated like a header here, because a stream is split just before headers.
fn ends_case(mut reader: Reader<'_>, line: Line<'_>, rules: &Descriptor) -> bool {
    if reader.at_header() || line.is_fence() {
        return true;
    }
    reader.pass(line);
    let is_count = line.count().is_some() && !line.content.iter().all(|&byte| rules.has_cell(byte));
    is_count && (reader.peek_filled_line().is_none() || reader.at_header())
}
