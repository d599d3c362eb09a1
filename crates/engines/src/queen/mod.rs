//! The wandering queen problem (SPOJ QUEEN): find the minimum number of chess queen moves from the start to
//! the finish on a board with walls.

mod check;
mod engines;
#[cfg(feature = "families")]
mod families;
mod padded;
mod path;
mod rules;

pub use check::replay;
pub use engines::MAX_RAY_CELLS;
pub use padded::{WALL, load_padded};

use crate::{Descriptor, Problem, Unique};

pub const DESCRIPTOR: Descriptor = Descriptor {
    problem: Problem::Queen,
    name: "queen",
    plural: "queen boards",
    max_cells: rules::MAX_CELLS,
    tile_of: rules::tile_of,
    spelling_of: rules::spelling_of,
    walls: *b"Xx#",
    is_recognised: true,
    has_count_line: true,
    mistakable: Some((
        b'#',
        "boards with `S`, `F` and `#` are solved in queen moves; for steps of one cell, write the ends as `0` and `1`, \
         or choose the problem `king`",
    )),
    alphabet: "a queen board holds `.`, `X`, `S` and `F`",
    explain_stray: |_| None,
    unique: &[
        Unique { name: "start `S`", spellings: b"Ss" },
        Unique { name: "finish `F`", spellings: b"Ff" },
    ],
    clues: [b"SsXx", b""],
    has_diagonals: true,
    slides: true,
    engines: engines::ENGINES,
    batch: Some(|variant| Box::new(engines::Lanes::new(variant))),
    path_finder: || Box::<path::Finder>::default(),
    path_bytes_per_cell: 5,
    field_finder: |variant| Box::new(engines::Field::new(variant)),
    large_map: None,
    check_path: replay,
    #[cfg(feature = "families")]
    families: families::FAMILIES,
};
