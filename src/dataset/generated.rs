//! Lets a `Generator` supply the cases of a dataset.

use anyhow::{Result, ensure};
use gridrush_engines::Board;

use super::writer::{CaseSource, case_bytes, estimate_bytes};
use crate::Generator;

/// The approximate limit on the number of cases when a target size is filled with boards of varying size.
/// Their sizes must be added up one by one before anything is written, which would take minutes for more
/// cases.
const MOST_COUNTED_CASES: u64 = 1 << 32;

/// Returns the smallest number of cases whose text is at least `bytes` long.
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
