//! A generator's boards as a dataset.

use anyhow::{Result, ensure};
use gridrush_engines::Board;

use super::writer::{CaseSource, case_bytes, estimate_bytes};
use crate::Generator;

/// Boards of varying size are counted one by one before the first is written, and more would take minutes.
const MOST_COUNTED_CASES: u64 = 1 << 32;

/// The fewest cases that take up at least `bytes`.
pub fn cases_to_fill(generator: &Generator, bytes: u64) -> Result<u64> {
    if let Some(sides) = generator.fixed_sides() {
        return Ok(bytes.div_ceil(case_bytes(sides)));
    }
    let most = estimate_bytes(generator, MOST_COUNTED_CASES);
    ensure!(
        bytes <= most,
        "these boards vary in size, and filling more than {} GB would mean counting them for minutes; \
         give --cases, or --rows and --cols",
        most / 1_000_000_000
    );
    let mut cases = 0;
    let mut filled = 0;
    while filled < bytes {
        filled += case_bytes(generator.sides(cases));
        cases += 1;
    }
    Ok(cases)
}

impl CaseSource for Generator {
    fn sides(&self, case: u64) -> (usize, usize) {
        Generator::sides(self, case)
    }

    fn board(&self, case: u64) -> Board {
        Generator::board(self, case)
    }
}
