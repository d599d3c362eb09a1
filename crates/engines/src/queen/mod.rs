//! The wandering queen (SPOJ QUEEN).

mod check;
mod engines;
#[cfg(feature = "families")]
mod families;
mod path;
mod rules;

pub use engines::MAX_RAY_CELLS;

use crate::{Descriptor, Problem, Unique};

pub const DESCRIPTOR: Descriptor = Descriptor {
    problem: Problem::Queen,
    name: "queen",
    plural: "queen boards",
    max_cells: rules::MAX_CELLS,
    tile_of: rules::tile_of,
    alphabet: "a queen board holds `.`, `X`, `S` and `F`",
    explain_stray: |_| None,
    unique: &[
        Unique { name: "start `S`", spellings: b"Ss" },
        Unique { name: "finish `F`", spellings: b"Ff" },
    ],
    clues: [b"SsXx", b""],
    slides: true,
    engines: engines::ENGINES,
    reading_work: engines::reading_work,
    path_finder: || Box::<path::Finder>::default(),
    path_bytes_per_cell: 5,
    check_path: check::replay,
    #[cfg(feature = "families")]
    families: families::FAMILIES,
};
