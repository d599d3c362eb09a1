//! Finds the first thing wrong with a case that was refused. This is slow and careful, so that the
//! engines' own checks only have to say yes or no.

use gridrush_engines::{Descriptor, MAX_CELLS, Problem, likeliest_problem};

use super::reader::{RawCase, Reader};
use crate::input::errors::{Cause, Fault, RuleCheck};
use crate::input::line::Line;

impl<'a> RawCase<'a> {
    /// The first fault in reading order, or `None` if the case is valid.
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
        // A size beyond all limits is refused at once, so a few rows must do.
        let rows = self.header.size_within(MAX_CELLS).map_or(4, |(rows, _)| rows);
        likeliest_problem(self.lines().take(rows))
    }

    fn is_swapped(&self) -> bool {
        let fitting = self.lines().take_while(|line| line.len() as u64 == self.header.rows);
        fitting.count() as u64 == self.header.cols
    }

    /// The filled lines up to the next header.
    fn lines(&self) -> impl Iterator<Item = &'a [u8]> {
        let mut reader = self.body();
        std::iter::from_fn(move || {
            let line = reader.peek_filled_line().filter(|_| !reader.at_header())?;
            reader.pass(line);
            Some(line.content)
        })
    }
}

/// Whether this line, where a row should be, is the next header, the count above it or a code fence. A stream's piece
/// ends before a header, so the end of the text must count as one.
fn ends_case(mut reader: Reader<'_>, line: Line<'_>, rules: &Descriptor) -> bool {
    if reader.at_header() || line.is_fence() {
        return true;
    }
    reader.pass(line);
    let is_count = line.count().is_some() && !line.content.iter().all(|&byte| rules.has_cell(byte));
    is_count && (reader.peek_filled_line().is_none() || reader.at_header())
}
