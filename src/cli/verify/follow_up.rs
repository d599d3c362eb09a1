//! Handles a mistake that `verify` found in a program: checks that the program works on a trivial case, and
//! then shrinks the failing case to a small counterexample.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::super::output::Output;
use super::{Args, say};
use crate::verify::{self, Counterexample, Finding};

/// A counterexample with more rows or columns than this is saved, but not printed.
const LONGEST_PRINTED_SIDE: usize = 100;

/// Shrinks the case that a program failed on, prints the result, and saves it to `chosen` (the `--save` file)
/// or else to a new file. If the program fails even on a trivial case, or gets this case right on its own or
/// without the count line, only advice is printed.
pub fn follow_up(finding: &Finding, args: &Args, chosen: Option<Output>) -> Result<()> {
    // Print the program's standard error only if it has several lines, because a single line is already
    // quoted in full in the finding's message.
    if finding.errors.len() > 1 {
        say("Its standard error:")?;
        finding.errors.iter().try_for_each(|line| say(format_args!("    {line}")))?;
    }
    let Some((program, case)) = &finding.suspect else { return Ok(()) };
    if let Some(mistake) = program.mistake_on_trivial_case(case.problem)? {
        let input = match (program.gets_count_line(case.problem), args.per_case) {
            (true, false) => "begins with a count line; if it reads a single maze, add --per-case",
            (true, true) => "begins with the count 1, as the judge's does",
            (false, false) => "has no count line; if it reads one, put one at the top of the dataset",
            (false, true) => "has no count line; if it reads one, leave out --per-case",
        };
        say(format_args!("The program fails even on a trivial case: {mistake}."))?;
        return say(format_args!("So nothing is saved. Check the command. Its input {input}."));
    }
    if program.stumbles_on_count_line(case)? {
        return say(
            "The program gets this case right without the count line, so nothing is saved: add --per-case.",
        );
    }
    let Some(Counterexample { board, mistake, is_minimal }) =
        verify::counterexample(program, case, args.shrink_for)?
    else {
        return say(match finding.stops_after_one {
            true => "The program gets this case right on its own. If it reads only one case, add --per-case.",
            false => "The program gets this case right on its own, so look for state left by earlier cases.",
        });
    };
    let rows = board.rows();
    let cols = board.cols();
    let input = program.input(case.problem, &board);
    let label = if is_minimal { "shrunk to" } else { "not fully shrunk, at" };
    say(format_args!("{label} {rows}x{cols}: {mistake}"))?;
    if rows.max(cols) <= LONGEST_PRINTED_SIDE {
        say(format_args!("\n{}", String::from_utf8_lossy(&input)))?;
    }

    let path = args.save.clone().unwrap_or_else(unused_name);
    let mut output = chosen.map_or_else(|| Output::open(Some(&path), &[]), Ok)?;
    output.write_all(&input).with_context(|| format!("cannot write {}", path.display()))?;
    output.commit()?;
    say(format_args!("saved as {}", path.display()))
}

fn unused_name() -> PathBuf {
    let numbered = (2_u64..).map(|number| format!("counterexample-{number}.txt"));
    let mut names = ["counterexample.txt".to_owned()].into_iter().chain(numbered).map(PathBuf::from);
    names.find(|name| name.symlink_metadata().is_err()).expect("the numbers do not run out")
}
