use std::ops::RangeInclusive;

use gridrush_engines::family::{BoardSpec, CaseRng, Family, Sides, families};
use gridrush_engines::{Board, Descriptor};

use crate::Error;

/// Generates any number of boards of one family (a named kind of board, such as `queen-30`) from a seed. The
/// boards are the same boards that `gridrush generate` writes, and are the same on every machine.
///
/// This type requires the Cargo feature `families`, which is enabled by default.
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
    /// Creates a generator for the family named `family`. `gridrush list` shows the names.
    ///
    /// # Errors
    /// [`Error::Generator`] if no family has this name.
    pub fn new(family: &str, seed: u64) -> Result<Self, Error> {
        let Some((problem, family)) = families().find(|(_, it)| it.name == family) else {
            let names: Vec<&str> = families().map(|(_, family)| family.name).collect();
            return refuse(format!("no family is named {family:?}; there are {}", names.join(", ")));
        };
        Ok(Self { family, problem, seed, sides: family.sides, walls: family.walls.clone().unwrap_or(0..=0) })
    }

    /// Makes every board `rows` by `cols` cells.
    ///
    /// # Errors
    /// [`Error::Generator`] if this size is too small for the family, or too large for the family's problem.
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

    /// Sets the density of randomly placed walls, in walls per thousand cells.
    ///
    /// # Errors
    /// [`Error::Generator`] if `per_mille` is above 1000, or if the family's walls follow a pattern and so
    /// have no density to set.
    pub fn with_walls(self, per_mille: usize) -> Result<Self, Error> {
        if self.family.walls.is_none() {
            refuse(format!("the walls of {} follow a pattern, and have no density to set", self.family.name))
        } else if per_mille > 1000 {
            refuse("a board cannot have more walls than cells".into())
        } else {
            Ok(Self { walls: per_mille..=per_mille, ..self })
        }
    }

    /// Returns the `(rows, cols)` that all boards share, or `None` if the size varies from board to board.
    pub fn fixed_sides(&self) -> Option<(usize, usize)> {
        if let Sides::Fixed(rows, cols) = self.sides { Some((rows, cols)) } else { None }
    }

    /// Returns the `(rows, cols)` of board number `case`, counting from 0. This is much faster than
    /// generating the board.
    pub fn sides(&self, case: u64) -> (usize, usize) {
        self.sides.of_case(self.seed, case)
    }

    /// Returns the cells of board number `case`, in row-major order. They depend only on the generator's
    /// settings and on `case`.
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
