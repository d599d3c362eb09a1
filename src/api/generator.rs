use std::ops::RangeInclusive;

use gridrush_engines::family::{BoardSpec, CaseRng, Family, Sides, families};
use gridrush_engines::{Board, Descriptor};

use crate::Error;

/// An endless, seeded supply of boards of one family: those that `gridrush generate` writes, on any machine.
///
/// It comes with the feature `families`, which the default one includes.
///
/// ```
/// let boards = gridrush::Generator::new("queen-30", 1)?.with_sides(8, 12)?;
/// let (cells, (_, cols)) = (boards.cells(0), boards.sides(0));
/// assert_eq!(cells.len(), 8 * 12);
/// gridrush::Solver::new().solve_flat(&cells, cols)?;
/// # Ok::<(), gridrush::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Generator {
    family: &'static Family,
    problem: &'static Descriptor,
    seed: u64,
    sides: Sides,
    walls: RangeInclusive<usize>,
}

impl Generator {
    /// The family of this name, as `gridrush list` shows them.
    ///
    /// # Errors
    /// [`Error::Generator`] if there is none.
    pub fn new(family: &str, seed: u64) -> Result<Self, Error> {
        let Some((problem, family)) = families().find(|(_, it)| it.name == family) else {
            let names: Vec<&str> = families().map(|(_, family)| family.name).collect();
            return refuse(format!("no family is named {family:?}; there are {}", names.join(", ")));
        };
        Ok(Self { family, problem, seed, sides: family.sides, walls: family.walls.clone().unwrap_or(0..=0) })
    }

    /// Gives every board these sides.
    ///
    /// # Errors
    /// [`Error::Generator`] if they are too small for the family, or too large for its problem.
    pub fn with_sides(self, rows: usize, cols: usize) -> Result<Self, Error> {
        let Family { name, smallest: (fewest_rows, fewest_cols), .. } = *self.family;
        let cells = rows.saturating_mul(cols);
        let most = self.problem.max_cells;
        if cells < 2 {
            refuse("a board needs two cells, for its start and its end".into())
        } else if rows < fewest_rows || cols < fewest_cols {
            refuse(format!("{name} needs boards of at least {fewest_rows}x{fewest_cols}"))
        } else if cells > most {
            refuse(format!("{rows}x{cols} is too large: {name} allows at most {most} cells"))
        } else {
            Ok(Self { sides: Sides::Fixed(rows, cols), ..self })
        }
    }

    /// Scatters this many walls in a thousand cells.
    ///
    /// # Errors
    /// [`Error::Generator`] for more than a thousand, or if the family's walls follow a pattern.
    pub fn with_walls(self, per_mille: usize) -> Result<Self, Error> {
        if self.family.walls.is_none() {
            refuse(format!("the walls of {} follow a pattern, and have no density to set", self.family.name))
        } else if per_mille > 1000 {
            refuse("a board cannot have more walls than cells".into())
        } else {
            Ok(Self { walls: per_mille..=per_mille, ..self })
        }
    }

    /// The rows and columns of all boards, unless they vary.
    pub fn fixed_sides(&self) -> Option<(usize, usize)> {
        if let Sides::Fixed(rows, cols) = self.sides { Some((rows, cols)) } else { None }
    }

    /// The rows and columns of a board, counted from 0. This is much quicker than making it.
    pub fn sides(&self, case: u64) -> (usize, usize) {
        self.sides.of_case(self.seed, case)
    }

    /// The cells of a board, in reading order. They depend on nothing but the generator and the number.
    pub fn cells(&self, case: u64) -> Vec<u8> {
        self.board(case).into_cells()
    }

    pub(crate) fn board(&self, case: u64) -> Board {
        let (rows, cols) = self.sides(case);
        let mut rng = CaseRng::new(self.seed, case);
        let walls = rng.within(self.walls.clone());
        (self.family.build)(BoardSpec { rows, cols, walls }, &mut rng)
    }
}

fn refuse(reason: String) -> Result<Generator, Error> {
    Err(Error::Generator { reason })
}
