//! The exact input formats and limits of the two online judges (SPOJ and Baekjoon), and generators of test
//! sets that respect them.

mod maze;
mod queen;
mod strict;
mod test;

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gridrush_engines::Problem;
use rayon::prelude::*;
pub use strict::checked_text;
use test::GeneratedTest;

use crate::input::printable_name;

/// The name of the file in a test set that describes the purpose of each test.
pub const LIST: &str = "README.md";

pub const JUDGES: [&Judge; 2] = [&queen::JUDGE, &maze::JUDGE];

#[derive(Debug)]
pub struct Judge {
    pub problem: Problem,
    name: &'static str,
    /// The maximum number of cases in a file. The problem's `Descriptor` says whether a file begins with a
    /// count line.
    most_cases: usize,
    sides: RangeInclusive<usize>,
    /// Generates the tests for a seed. The smallest tests come first, because a failure on them is easiest to
    /// understand.
    tests: fn(u64) -> Vec<GeneratedTest>,
}

impl Judge {
    /// Writes `01.in`, `01.out` and so on into a new or empty folder, followed by a README that lists the
    /// tests. Returns the number of tests.
    pub fn write_test_set(&self, seed: u64, folder: &Path) -> Result<usize> {
        let name = printable_name(folder);
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {name}"))?;
        let is_empty = fs::read_dir(folder).with_context(|| format!("cannot read {name}"))?.next().is_none();
        ensure!(is_empty, "{name} is not empty; give a new folder, so that nothing is overwritten");
        let write = |file: String, text: &[u8]| {
            let path = folder.join(file);
            fs::write(&path, text).with_context(|| format!("cannot write {}", printable_name(&path)))
        };

        let pool = crate::threads::pool()?;
        let tests = pool.install(|| (self.tests)(seed));
        let digits = tests.len().to_string().len().max(2);
        let write_test = |(index, test): (usize, &GeneratedTest)| {
            let number = format!("{:0digits$}", index + 1);
            write(format!("{number}.in"), &test.input(self.problem))?;
            write(format!("{number}.out"), test.answers(self.problem).as_bytes())?;
            Ok(format!("| {number} | {} | {} |\n", test.size(), test.purpose))
        };
        let rows: Result<String> = pool.install(|| tests.par_iter().enumerate().map(write_test).collect());
        let list = format!(
            "# Tests for {}\n\nMade by `gridrush generate --tests {} --seed {seed}`.\n\n| Test | Size | Purpose |\n|---|---|---|\n{}",
            self.name, self.problem, rows?
        );
        write(LIST.into(), list.as_bytes())?;
        Ok(tests.len())
    }
}
