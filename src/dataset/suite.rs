//! The standard suite: the datasets that a benchmark runs on when it is given none.

use std::io::{self, Write};

use super::{Packing, Recipe, family, write};

/// One dataset of the suite. It takes a textbook solver about a tenth of a second.
#[derive(Clone, Copy, Debug)]
pub struct Standard {
    pub family: &'static str,
    pub seed: u64,
    pub cases: u64,
}

pub static SUITE: &[Standard] = &[
    Standard { family: "queen-open", seed: 1, cases: 12 },
    Standard { family: "queen-30", seed: 1, cases: 3 },
    Standard { family: "queen-labyrinth", seed: 1, cases: 8 },
    Standard { family: "queen-small", seed: 1, cases: 20_000 },
    Standard { family: "maze-random", seed: 1, cases: 1500 },
    Standard { family: "maze-vault", seed: 1, cases: 100 },
    Standard { family: "maze-chain", seed: 1, cases: 2500 },
    Standard { family: "maze-small", seed: 1, cases: 30_000 },
];

impl Standard {
    /// Writes the bytes that `gridrush generate FAMILY --seed SEED --cases CASES` does.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let recipe = Recipe::new(family(self.family).map_err(io::Error::other)?, self.seed);
        write(&recipe, self.cases, Packing::Plain, out, &mut |_| {})
    }
}
