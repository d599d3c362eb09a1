//! The key-and-door maze (Baekjoon 1194).

mod check;
mod engines;
#[cfg(feature = "families")]
mod families;
mod path;
mod rules;

use crate::flood::{Flood, FloodEngine};
use crate::{AUTO, Descriptor, EngineKind, Problem, Unique};

pub const DESCRIPTOR: Descriptor = Descriptor {
    problem: Problem::Maze,
    name: "maze",
    plural: "mazes",
    max_cells: rules::MAX_CELLS,
    tile_of: rules::tile_of,
    spelling_of: rules::spelling_of,
    walls: *b"###",
    is_recognised: true,
    has_count_line: false,
    mistakable: None,
    alphabet: "a maze holds `.`, `#`, `0`, `1`, `a` to `f` and `A` to `F`",
    explain_stray: rules::explain_stray,
    unique: &[Unique { name: "start `0`", spellings: b"0" }],
    // `#` is only weak evidence of a maze, because a queen board may also use it for walls. `F` and `f` are
    // left out because they also mark a queen board's finish.
    clues: [b"01abcdeABCDE", b"#"],
    has_diagonals: false,
    slides: false,
    engines: engines::ENGINES,
    batch: None,
    path_finder: || Box::<path::Finder>::default(),
    path_bytes_per_cell: 40,
    field_finder: |variant| Box::new(engines::Field::new(variant)),
    large_map: Some(|| &LARGE_MAP),
    check_path: check::replay,
    #[cfg(feature = "families")]
    families: families::FAMILIES,
};

/// The descriptor for large maps without keys and doors. Such a map needs no memory for key sets, so it may
/// have as many cells as a queen board.
static LARGE_MAP: Descriptor = Descriptor {
    max_cells: crate::queen::DESCRIPTOR.max_cells,
    engines: &[EngineKind {
        name: AUTO,
        summary: "BFS on squares of 32x32 cells",
        build: |variant| Box::new(FloodEngine::new(&LARGE_MAP, variant)),
    }],
    // `FloodEngine` always reconstructs the path itself, so the separate `path_finder` never runs and needs
    // no memory.
    path_bytes_per_cell: 0,
    field_finder: |variant| Box::new(Flood::new(&LARGE_MAP, variant)),
    large_map: None,
    ..DESCRIPTOR
};
