//! Checks the output of a measured process.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::time::Duration;

use crate::command::{RunLimits, first_mistake};

/// The most bytes that a process may print if its output's size cannot be estimated from expected answers.
const MOST_BYTES: u64 = 4 << 30;

/// The output that a correct program prints for a dataset.
pub enum Expected {
    /// The output must consist of these words. Differences in white space are ignored.
    Answers(String),
    /// The output must be byte for byte the same as that of the first program's first run.
    SameAsFirst,
    Anything,
}

/// The first output produced for a dataset, and the variant that produced it. `Expected::SameAsFirst`
/// compares later outputs with it.
pub(super) struct FirstOutput {
    variant: String,
    file: File,
}

impl Expected {
    pub(super) fn limits(&self, copies: u32, time: Duration) -> RunLimits {
        match self {
            Self::Answers(answers) => RunLimits::for_output(answers.len() as u64 * u64::from(copies), time),
            Self::SameAsFirst => RunLimits { time, output_bytes: MOST_BYTES, discards_output: false },
            Self::Anything => RunLimits { time, output_bytes: MOST_BYTES, discards_output: true },
        }
    }

    /// Checks the `output` that `variant` printed for `copies` copies of the dataset. Returns the mismatch as
    /// a phrase to print after the variant's name, or `None` if the output is correct.
    pub(super) fn mistake(
        &self,
        variant: &str,
        mut output: File,
        copies: u32,
        first: &mut Option<FirstOutput>,
    ) -> io::Result<Option<String>> {
        match (self, &mut *first) {
            (Self::Anything, _) => Ok(None),
            (Self::Answers(answers), _) => {
                let mut bytes = Vec::new();
                output.read_to_end(&mut bytes)?;
                first_mistake(answers, copies, &bytes)
            }
            (Self::SameAsFirst, None) => {
                *first = Some(FirstOutput { variant: variant.to_owned(), file: output });
                Ok(None)
            }
            (Self::SameAsFirst, Some(first)) => {
                first.file.rewind()?;
                let whose = if first.variant == variant { "its own first run" } else { &first.variant };
                Ok(first_difference(&first.file, output)?.map(|line| {
                    format!("printed output that differs from that of {whose} in line {line}; --ignore-output allows that")
                }))
            }
        }
    }
}

/// Returns the number of the first line (counted from 1) in which two texts differ, or `None` if they are
/// equal.
fn first_difference(one: impl Read, other: impl Read) -> io::Result<Option<usize>> {
    let mut one = BufReader::new(one);
    let mut other = BufReader::new(other);
    let mut line = 1;
    loop {
        let left = one.fill_buf()?;
        let right = other.fill_buf()?;
        let same = left.iter().zip(right).take_while(|(left, right)| left == right).count();
        if same == 0 {
            return Ok((left != right).then_some(line));
        }
        line += memchr::memchr_iter(b'\n', &left[..same]).count();
        one.consume(same);
        other.consume(same);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_byte_makes_a_difference_and_its_line_is_named() {
        let long = "12345\n".repeat(5000);
        let line = |one: &str, other: &str| first_difference(one.as_bytes(), other.as_bytes()).unwrap();
        assert_eq!([line("", ""), line(&long, &long)], [None; 2]);
        assert_eq!([line("a\n", "a"), line("", "a"), line("a\nb", "a\nb ")], [Some(1), Some(1), Some(2)]);
        assert_eq!(line(&(long.clone() + "a"), &(long + "b")), Some(5001));
    }
}
