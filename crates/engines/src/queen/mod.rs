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
    spelling_of: rules::spelling_of,
    has_count_line: true,
    mistakable: Some((
        b'#',
        "boards with `S`, `F` and `#` are solved in queen moves; for steps of one cell, write the ends as `0` and `1`",
    )),
    alphabet: "a queen board holds `.`, `X`, `S` and `F`",
    explain_stray: |_| None,
    unique: &[
        Unique { name: "start `S`", spellings: b"Ss" },
        Unique { name: "finish `F`", spellings: b"Ff" },
    ],
    clues: [b"SsXx", b""],
    slides: true,
    engines: engines::ENGINES,
    batch: Some(|variant| Box::new(engines::Lanes::new(variant))),
    path_finder: || Box::<path::Finder>::default(),
    path_bytes_per_cell: 5,
    field_finder: |variant| Box::new(engines::Field::new(variant)),
    check_path: check::replay,
    #[cfg(feature = "families")]
    families: families::FAMILIES,
};
