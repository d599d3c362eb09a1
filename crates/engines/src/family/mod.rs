//! Board generators. A *family* generates an unlimited number of boards of one kind from a seed.
//!
//! Case number `i` depends only on the seed and `i`, so cases can be generated in any order and on any
//! thread. A case's dimensions can be computed without generating it, so a dataset's size is known before it
//! is written. All arithmetic uses integers, so every machine produces the same bytes.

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

/// Describes one board generator. Each problem has a table of these.
#[derive(Debug)]
pub struct Family {
    pub name: &'static str,
    pub about: &'static str,
    pub sides: Sides,
    /// The minimum rows and columns that `build` supports. The board must also have at least two cells.
    pub smallest: (usize, usize),
    /// The range of densities of randomly placed walls, in walls per thousand cells, or `None` if the walls
    /// follow a pattern.
    pub walls: Option<RangeInclusive<usize>>,
    pub build: fn(BoardSpec, &mut CaseRng) -> Board,
}

/// How a family chooses the dimensions of each board.
#[derive(Clone, Copy, Debug)]
pub enum Sides {
    Fixed(usize, usize),
    /// The height and the width are chosen independently from this inclusive range.
    Between(usize, usize),
    /// One dimension is at most `across` and the other is exactly `along`. The board may be horizontal or
    /// vertical.
    Thin {
        across: usize,
        along: usize,
    },
    /// Square boards with side length `usual`, except that one case in every `one_in` has side length `rare`.
    Skewed {
        usual: usize,
        rare: usize,
        one_in: u64,
    },
}

/// The parameters of one board that a family is asked to build.
#[derive(Clone, Copy, Debug)]
pub struct BoardSpec {
    pub rows: usize,
    pub cols: usize,
    /// The density of randomly placed walls, in walls per thousand cells.
    pub walls: usize,
}

impl Sides {
    /// Returns the number of rows and columns of a case. They come from a hash of `seed` and `case`, which is
    /// much cheaper than setting up a [`CaseRng`].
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
