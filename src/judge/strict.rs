//! Checks that a file has exactly the input format of its online judge, and is within that judge's limits.

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use gridrush_engines::{Descriptor, Problem, Tile};

use super::{JUDGES, Judge};
use crate::files;
use crate::input::{Source, Unwrapped};

/// The maximum number of bytes to read. Every valid file of either judge is shorter.
const MOST_BYTES: u64 = 32 << 20;

/// Returns the text of a test file, or an error if it deviates from its judge's format or limits. A
/// compressed file is accepted, since it would be decompressed before the judge uses it.
pub fn checked_text(path: &Path, problem: Option<Problem>) -> Result<Vec<u8>> {
    let name = files::source_of(path).name;
    let mut stream =
        Unwrapped::open(files::bytes_of(path)?, None).map_err(|cause| anyhow!("{name}:1: {cause}"))?;
    ensure!(!stream.is_utf16, "{name}:1: the file is UTF-16, and the judges write ASCII");
    let mut text = Vec::new();
    let read = stream.by_ref().take(MOST_BYTES).read_to_end(&mut text);
    read.map_err(|error| anyhow!("{name}:1: {}", stream.cause_of(error)))?;

    let problem = files::first_problem(Source::bytes(&name, text.clone()), problem)?;
    let judge = JUDGES.into_iter().find(|judge| Some(judge.problem) == problem);
    let judge = judge.with_context(|| {
        format!("{name}:1: --strict checks only queen boards and mazes, since no judge sets other cases")
    })?;
    let mut reader = StrictReader { judge, rest: &text, line: 0 };
    reader
        .check_file()
        .map_err(|cause| anyhow!("{name}:{}: not valid for {}: {cause}", reader.line, judge.name))?;
    Ok(text)
}

struct StrictReader<'a> {
    judge: &'a Judge,
    rest: &'a [u8],
    /// The 1-based number of the line that is being checked.
    line: usize,
}

impl<'a> StrictReader<'a> {
    fn check_file(&mut self) -> Result<()> {
        let Judge { problem, most_cases, .. } = *self.judge;
        let has_count_line = Descriptor::of(problem).has_count_line;
        let cases = if has_count_line {
            let count = number(self.next_line()?).context("the first line must be the count of cases")?;
            within(count, "the count of cases", &(1..=most_cases))?
        } else {
            let is_count = self.rest.split(|&byte| byte == b'\n').next().and_then(number).is_some();
            if is_count {
                self.line = 1;
                bail!("a file holds one case, and no count line");
            }
            1
        };
        (0..cases).try_for_each(|_| self.check_case())?;
        self.line += 1;
        ensure!(self.rest.is_empty(), "nothing may follow case {cases}, not even an empty line");
        Ok(())
    }

    fn check_case(&mut self) -> Result<()> {
        let descriptor = Descriptor::of(self.judge.problem);
        let sides: Vec<_> = self.next_line()?.splitn(3, |&byte| byte == b' ').map(number).collect();
        let [Some(rows), Some(cols)] = sides[..] else {
            bail!("expected the rows and the columns, as two numbers with one space between them");
        };
        within(rows, "the number of rows", &self.judge.sides)?;
        within(cols, "the number of columns", &self.judge.sides)?;
        let spellings = descriptor.judges_spellings();
        let is_cell: [bool; 256] =
            std::array::from_fn(|byte| descriptor.has_cell(byte as u8) && spellings[byte] == byte as u8);
        let goal = (descriptor.spelling_of)(Tile::Goal);
        let header_line = self.line;
        let mut has_goal = false;
        for _ in 0..rows {
            let row = self.next_line()?;
            if let Some(col) = row.iter().position(|&byte| !is_cell[usize::from(byte)]) {
                bail!("column {} holds `{}`, but {}", col + 1, row[col].escape_ascii(), descriptor.alphabet);
            }
            ensure!(row.len() == cols, "the row has {} cells, and the header says {cols}", row.len());
            has_goal |= row.contains(&goal);
        }
        if !has_goal {
            self.line = header_line;
            bail!("the case has no `{}`, and needs at least one", char::from(goal));
        }
        Ok(())
    }

    fn next_line(&mut self) -> Result<&'a [u8]> {
        self.line += 1;
        ensure!(!self.rest.is_empty(), "the file ends too early");
        ensure!(!self.rest.starts_with("\u{feff}".as_bytes()), "the line begins with a byte-order mark");
        let end =
            memchr::memchr2(b'\n', b'\r', self.rest).context("the last line does not end in a line feed")?;
        ensure!(
            self.rest[end] == b'\n',
            "the line ends in a carriage return; save the file with LF line ends"
        );
        let line = &self.rest[..end];
        self.rest = &self.rest[end + 1..];
        ensure!(!line.is_empty(), "the line is empty");
        ensure!(line.trim_ascii() == line, "the line begins or ends with white space");
        Ok(line)
    }
}

/// Parses a decimal number, rejecting signs and leading zeros.
fn number(digits: &[u8]) -> Option<usize> {
    let text = str::from_utf8(digits).ok()?;
    text.parse().ok().filter(|number: &usize| number.to_string() == text)
}

fn within(value: usize, name: &str, limits: &RangeInclusive<usize>) -> Result<usize> {
    ensure!(
        limits.contains(&value),
        "{name} is {value}, and must be from {} to {}",
        limits.start(),
        limits.end()
    );
    Ok(value)
}
