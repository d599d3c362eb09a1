//! A family, a seed and a few adjustments: all that it takes to make a dataset again.

use anyhow::{Context, Result, ensure};
use gridrush_engines::Board;
use gridrush_engines::family::{BoardSpec, CaseRng, Family, Sides, families};

use super::writer::{Cases, case_bytes, estimate_bytes};

/// Boards of varying size are counted one by one before the first is written, and more would take minutes.
const MOST_COUNTED_CASES: u64 = 1 << 32;

#[derive(Clone, Debug)]
pub struct Recipe {
    family: &'static Family,
    /// The most cells that the family's problem allows.
    max_cells: usize,
    seed: u64,
    sides: Sides,
    walls: std::ops::RangeInclusive<usize>,
}

impl Recipe {
    pub fn new(name: &str, seed: u64) -> Result<Self> {
        let (problem, family) = families()
            .find(|(_, family)| family.name == name)
            .with_context(|| format!("no family is named {name:?}"))?;
        let walls = family.walls.clone().unwrap_or(0..=0);
        Ok(Self { family, max_cells: problem.max_cells, seed, sides: family.sides, walls })
    }

    /// Gives every board these sides.
    pub fn with_sides(self, rows: usize, cols: usize) -> Result<Self> {
        let Family { name, smallest: (fewest_rows, fewest_cols), .. } = *self.family;
        let cells = rows.saturating_mul(cols);
        ensure!(cells >= 2, "a board needs two cells, for its start and its end");
        ensure!(
            rows >= fewest_rows && cols >= fewest_cols,
            "{name} needs at least --rows {fewest_rows} --cols {fewest_cols}"
        );
        ensure!(
            cells <= self.max_cells,
            "{rows}x{cols} is too large: {name} allows at most {} cells",
            self.max_cells
        );
        Ok(Self { sides: Sides::Fixed(rows, cols), ..self })
    }

    /// Scatters this many walls in a thousand cells.
    pub fn with_walls(self, per_mille: usize) -> Result<Self> {
        let name = self.family.name;
        ensure!(
            self.family.walls.is_some(),
            "the walls of {name} follow a pattern, and have no density to set"
        );
        Ok(Self { walls: per_mille..=per_mille, ..self })
    }

    /// The fewest cases that take up at least `bytes`.
    pub fn cases_to_fill(&self, bytes: u64) -> Result<u64> {
        if let Sides::Fixed(rows, cols) = self.sides {
            return Ok(bytes.div_ceil(case_bytes((rows, cols))));
        }
        let (name, most) = (self.family.name, estimate_bytes(self, MOST_COUNTED_CASES));
        ensure!(
            bytes <= most,
            "the boards of {name} vary in size, and filling more than {} GB would mean counting them for minutes; \
             give --cases, or --rows and --cols",
            most / 1_000_000_000
        );
        let (mut cases, mut filled) = (0, 0);
        while filled < bytes {
            filled += case_bytes(self.sides(cases));
            cases += 1;
        }
        Ok(cases)
    }
}

impl Cases for Recipe {
    fn sides(&self, case: u64) -> (usize, usize) {
        self.sides.of_case(self.seed, case)
    }

    fn board(&self, case: u64) -> Board {
        let (rows, cols) = self.sides(case);
        let mut rng = CaseRng::new(self.seed, case);
        let walls = rng.within(self.walls.clone());
        (self.family.build)(BoardSpec { rows, cols, walls }, &mut rng)
    }
}
