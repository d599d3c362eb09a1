//! A family, a seed and a few adjustments: all that it takes to make a dataset again.

use anyhow::{Context, Result, ensure};

use super::writer::{Cases, case_bytes};
use crate::grid::Board;
use crate::grid::family::{Dice, Family, Shape, Sides};
use crate::{maze, queen};

/// Each problem's families, and the most cells that its boards may have.
static TABLES: [(&[Family], usize); 2] = [
    (queen::families::FAMILIES, queen::rules::MAX_CELLS),
    (maze::families::FAMILIES, maze::rules::MAX_CELLS),
];

/// The families of both problems.
pub fn families() -> impl Iterator<Item = &'static Family> {
    TABLES.iter().flat_map(|(table, _)| *table)
}

pub fn family(name: &str) -> Result<&'static Family> {
    families().find(|family| family.name == name).with_context(|| format!("no family is named {name:?}"))
}

#[derive(Clone, Debug)]
pub struct Recipe {
    family: &'static Family,
    seed: u64,
    sides: Sides,
    walls: std::ops::RangeInclusive<usize>,
}

impl Recipe {
    pub fn new(family: &'static Family, seed: u64) -> Self {
        Self { family, seed, sides: family.sides, walls: family.walls.clone().unwrap_or(0..=0) }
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
        for (_, most) in TABLES.iter().filter(|(table, _)| table.iter().any(|family| family.name == name)) {
            ensure!(cells <= *most, "{rows}x{cols} is too large: {name} allows at most {most} cells");
        }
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
    pub fn cases_to_fill(&self, bytes: u64) -> u64 {
        if let Sides::Fixed(rows, cols) = self.sides {
            return bytes.div_ceil(case_bytes((rows, cols)));
        }
        let (mut cases, mut filled) = (0, 0);
        while filled < bytes {
            filled += case_bytes(self.sides(cases));
            cases += 1;
        }
        cases
    }
}

impl Cases for Recipe {
    fn sides(&self, case: u64) -> (usize, usize) {
        self.sides.of_case(self.seed, case)
    }

    fn board(&self, case: u64) -> Board {
        let (rows, cols) = self.sides(case);
        let mut dice = Dice::new(self.seed, case);
        let walls = dice.within(self.walls.clone());
        (self.family.build)(Shape { rows, cols, walls }, &mut dice)
    }
}
