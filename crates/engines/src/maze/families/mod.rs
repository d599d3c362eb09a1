//! The table of maze families, which are the kinds of maze that can be generated. To add a family, write its
//! generator function and add an entry to `FAMILIES`.

mod chain;
mod scattered;

use scattered::{strewn, vault};

use crate::Board;
use crate::family::{BoardSpec, CaseRng, Family, Region, Sides, labyrinth};

const WALL: u8 = b'#';
const START: u8 = b'0';
const EXIT: u8 = b'1';
const KEYS: &[u8; 6] = b"abcdef";
const DOORS: &[u8; 6] = b"ABCDEF";

/// The largest maze size that the online judge's problem allows.
const LARGEST: Sides = Sides::Fixed(50, 50);

pub const FAMILIES: &[Family] = &[
    Family {
        name: "maze-random",
        about: "25% walls; a key and 25 doors of each letter",
        sides: LARGEST,
        smallest: (1, 1),
        walls: Some(250..=250),
        build: strewn::<1, 25, 1>,
    },
    Family {
        name: "maze-crowded",
        about: "20% walls; 4 keys and 100 doors of each letter; 2 exits",
        sides: LARGEST,
        smallest: (1, 1),
        walls: Some(200..=200),
        build: strewn::<4, 100, 2>,
    },
    Family {
        name: "maze-vault",
        about: "the exit lies behind all six doors, so all 64 key sets are searched",
        sides: LARGEST,
        smallest: scattered::SMALLEST_VAULT,
        walls: Some(150..=150),
        build: vault::<1>,
    },
    Family {
        name: "maze-vault-spares",
        about: "a vault with 3 keys of each letter",
        sides: LARGEST,
        smallest: scattered::SMALLEST_VAULT,
        walls: Some(150..=150),
        build: vault::<3>,
    },
    Family {
        name: "maze-chain",
        about: "a labyrinth with six doors on the way out, each key before its door",
        sides: Sides::Fixed(49, 49),
        smallest: chain::SMALLEST,
        walls: None,
        build: chain::build,
    },
    Family {
        name: "maze-locked",
        about: "a vault that is walled up, so there is no way",
        sides: LARGEST,
        smallest: scattered::SMALLEST_VAULT,
        walls: Some(150..=150),
        build: scattered::locked,
    },
    Family {
        name: "maze-small",
        about: "a key and a door of each letter in tiny mazes: the cost of a case itself",
        sides: Sides::Between(5, 16),
        smallest: (1, 1),
        walls: Some(200..=200),
        build: strewn::<1, 1, 1>,
    },
    Family {
        name: "maze-large",
        about: "a vault with 2 keys of each letter and 16 million states",
        sides: Sides::Fixed(500, 500),
        smallest: scattered::SMALLEST_VAULT,
        walls: Some(200..=200),
        build: vault::<2>,
    },
    Family {
        name: "maze-labyrinth",
        about: "a chain many words wide: a deep search with a thin frontier",
        sides: Sides::Fixed(199, 999),
        smallest: chain::SMALLEST,
        walls: None,
        build: chain::build,
    },
    Family {
        name: "maze-keys",
        about: "a vault where half the floor is keys and doors, and f is rare",
        sides: LARGEST,
        smallest: scattered::SMALLEST_VAULT,
        walls: Some(100..=100),
        build: scattered::crammed,
    },
    Family {
        name: "maze-skewed",
        about: "one vault in 1000 is huge: a test of load balancing",
        sides: Sides::Skewed { usual: 9, rare: 300, one_in: 1000 },
        smallest: scattered::SMALLEST_VAULT,
        walls: Some(150..=150),
        build: vault::<1>,
    },
    Family {
        name: "maze-plain",
        about: "25% walls and no keys, ends anywhere",
        sides: Sides::Fixed(500, 500),
        smallest: (1, 1),
        walls: Some(250..=250),
        build: strewn::<0, 0, 1>,
    },
    Family {
        name: "maze-perfect",
        about: "a labyrinth without loops or keys, ends anywhere",
        sides: Sides::Fixed(41, 41),
        smallest: (1, 1),
        walls: None,
        build: perfect,
    },
];

fn perfect(spec: BoardSpec, rng: &mut CaseRng) -> Board {
    let mut board = labyrinth(spec, WALL, rng);
    for end in [START, EXIT] {
        Region::whole(&board).put(&mut board, end, WALL, rng);
    }
    board
}
