//! The table of queen board generators, which are called *families*. To add a family, write its `build`
//! function and add an entry to `FAMILIES`.

mod patterns;
mod scattered;

use crate::family::{CaseRng, Family, Region, Sides};
use crate::grid::Board;

const WALL: u8 = b'X';

/// The largest board size that the SPOJ problem allows.
const LARGEST: Sides = Sides::Fixed(1000, 1000);

pub const FAMILIES: &[Family] = &[
    Family {
        name: "queen-open",
        about: "1% walls, ends anywhere: a few very long moves",
        sides: LARGEST,
        smallest: (1, 1),
        walls: Some(10..=10),
        build: scattered::anywhere,
    },
    Family {
        name: "queen-10",
        about: "10% walls, ends anywhere",
        sides: LARGEST,
        smallest: (1, 1),
        walls: Some(100..=100),
        build: scattered::anywhere,
    },
    Family {
        name: "queen-30",
        about: "30% walls, ends in opposite corners",
        sides: LARGEST,
        smallest: (1, 1),
        walls: Some(300..=300),
        build: scattered::across,
    },
    Family {
        name: "queen-50",
        about: "50% walls, ends in opposite corners: hundreds of short moves",
        sides: LARGEST,
        smallest: (1, 1),
        walls: Some(500..=500),
        build: scattered::across,
    },
    Family {
        name: "queen-rooms",
        about: "square rooms joined by one-cell gaps",
        sides: LARGEST,
        smallest: (1, 1),
        walls: None,
        build: patterns::rooms,
    },
    Family {
        name: "queen-split",
        about: "a wandering wall parts the ends, so there is no way",
        sides: LARGEST,
        smallest: (1, 5),
        walls: Some(200..=200),
        build: scattered::split,
    },
    Family {
        name: "queen-labyrinth",
        about: "one-cell corridors: a deep search with a thin frontier",
        sides: Sides::Fixed(999, 999),
        smallest: (1, 1),
        walls: None,
        build: patterns::labyrinth,
    },
    Family {
        name: "queen-small",
        about: "up to 45% walls on tiny boards: the cost of a case itself",
        sides: Sides::Between(4, 32),
        smallest: (1, 1),
        walls: Some(0..=450),
        build: scattered::anywhere,
    },
    Family {
        name: "queen-serpentine",
        about: "one zigzag corridor of about 300,000 moves, too many for 16 bits",
        sides: LARGEST,
        smallest: (1, 1),
        walls: None,
        build: patterns::serpentine,
    },
    Family {
        name: "queen-diagonals",
        about: "long diagonal corridors, joined end to end",
        sides: LARGEST,
        smallest: (1, 1),
        walls: None,
        build: patterns::diagonals,
    },
    Family {
        name: "queen-thin",
        about: "strips, lying or standing, that leave most of a vector empty",
        sides: Sides::Thin { across: 6, along: 1000 },
        smallest: (1, 1),
        walls: Some(300..=300),
        build: scattered::passable,
    },
    Family {
        name: "queen-skewed",
        about: "one board in 1000 is huge: a test of load balancing",
        sides: Sides::Skewed { usual: 24, rare: 1000, one_in: 1000 },
        smallest: (1, 1),
        walls: Some(300..=300),
        build: scattered::across,
    },
];

fn with_ends(mut board: Board, [start, finish]: [Region; 2], rng: &mut CaseRng) -> Board {
    start.put(&mut board, b'S', WALL, rng);
    finish.put(&mut board, b'F', WALL, rng);
    board
}

fn with_ends_in_corners(board: Board, rng: &mut CaseRng) -> Board {
    let corners = Region::corners(&board);
    with_ends(board, corners, rng)
}
