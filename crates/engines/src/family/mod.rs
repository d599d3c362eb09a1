//! A family is an endless, seeded supply of boards of one kind.
//!
//! Case `i` of a seed depends on nothing but the two numbers, so cases can be made in any order and on any
//! thread. Its sides are known without making it, so a dataset's size is known before it is written.
//! All arithmetic is on integers, which gives the same bytes on every machine.

mod region;
mod rng;
mod terrain;

use std::ops::RangeInclusive;

pub use region::Region;
pub use rng::CaseRng;
pub use terrain::{FREE, labyrinth, mirror, scatter, wander};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Board, Descriptor, PROBLEMS};

/// The families of all problems, each with its problem.
pub fn families() -> impl Iterator<Item = (&'static Descriptor, &'static Family)> {
    PROBLEMS
        .into_iter()
        .flat_map(|descriptor| descriptor.families.iter().map(move |family| (descriptor, family)))
}

/// A row of a problem's table of families.
#[derive(Debug)]
pub struct Family {
    pub name: &'static str,
    pub about: &'static str,
    pub sides: Sides,
    /// The fewest rows and columns that `build` can work with, given two cells in all.
    pub smallest: (usize, usize),
    /// Scattered walls in a thousand cells, or `None` if the walls follow a pattern.
    pub walls: Option<RangeInclusive<usize>>,
    pub build: fn(BoardSpec, &mut CaseRng) -> Board,
}

/// How a family's boards get their rows and columns.
#[derive(Clone, Copy, Debug)]
pub enum Sides {
    Fixed(usize, usize),
    /// Each side on its own, from the first number to the second.
    Between(usize, usize),
    /// One side of at most `across` and one of `along`, either way round.
    Thin {
        across: usize,
        along: usize,
    },
    /// Squares of side `usual`, but of side `rare` once in `one_in` cases.
    Skewed {
        usual: usize,
        rare: usize,
        one_in: u64,
    },
}

/// What a family is asked to build.
#[derive(Clone, Copy, Debug)]
pub struct BoardSpec {
    pub rows: usize,
    pub cols: usize,
    /// Scattered walls in a thousand cells.
    pub walls: usize,
}

impl Sides {
    /// The rows and columns of a case. Hashing is much cheaper than setting up [`CaseRng`].
    pub fn of_case(self, seed: u64, case: u64) -> (usize, usize) {
        let luck = xxh3_64_with_seed(&case.to_le_bytes(), seed);
        let first = luck as u32 as usize;
        let second = (luck >> 32) as usize;
        match self {
            Self::Fixed(rows, cols) => (rows, cols),
            Self::Between(least, most) => {
                (least + first % (most - least + 1), least + second % (most - least + 1))
            }
            Self::Thin { across, along } if second.is_multiple_of(2) => (1 + first % across, along),
            Self::Thin { across, along } => (along, 1 + first % across),
            Self::Skewed { rare, one_in, .. } if case % one_in == seed % one_in => (rare, rare),
            Self::Skewed { usual, .. } => (usual, usual),
        }
    }
}

impl std::fmt::Display for Sides {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Fixed(rows, cols) => write!(f, "{rows}x{cols}"),
            Self::Between(least, most) => write!(f, "{least}-{most} a side"),
            Self::Thin { across, along } => write!(f, "1-{across} by {along}"),
            Self::Skewed { usual, rare, .. } => write!(f, "{usual} or {rare} a side"),
        }
    }
}
