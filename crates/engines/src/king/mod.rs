//! The king problem. A king moves to any of the eight neighbouring cells, and may pass diagonally between two
//! walls that touch at a corner.
//!
//! King boards have the same format as queen boards. This problem therefore has no board generators of its
//! own, and the user must select it explicitly, because it cannot be detected from a board.

mod path;
mod textbook;

use crate::flood::{Flood, FloodEngine};
use crate::grid::layout;
use crate::{AUTO, Cell, Descriptor, EngineKind, Grid, Problem, TEXTBOOK, queen};

pub static DESCRIPTOR: Descriptor = Descriptor {
    problem: Problem::King,
    name: "king",
    plural: "king boards",
    is_recognised: false,
    mistakable: None,
    alphabet: "a king board holds `.`, `X`, `S` and `F`",
    slides: false,
    engines: ENGINES,
    batch: None,
    path_finder: || Box::<path::Finder>::default(),
    path_bytes_per_cell: 5,
    field_finder: |variant| Box::new(Flood::new(&DESCRIPTOR, variant)),
    check_path: replay,
    #[cfg(feature = "families")]
    families: &[],
    ..queen::DESCRIPTOR
};

const ENGINES: &[EngineKind] = &[
    EngineKind {
        name: AUTO,
        summary: "bit-parallel BFS on squares of 32x32 cells, or a queue where the frontier is thin (the default)",
        build: |variant| Box::new(FloodEngine::new(&DESCRIPTOR, variant)),
    },
    EngineKind {
        name: TEXTBOOK,
        summary: "breadth-first search with a flag for each cell",
        build: layout::build::<_, textbook::AnyLayout>,
    },
];

/// Checks a path, and returns an error that describes the broken rule if the path is invalid. A valid king's
/// path is a valid queen's path in which every move is one cell long.
fn replay(grid: Grid<'_>, path: &[Cell]) -> Result<(), String> {
    let length = |step: &[Cell]| step[0].row.abs_diff(step[1].row).max(step[0].col.abs_diff(step[1].col));
    match path.windows(2).position(|step| length(step) != 1) {
        Some(index) => Err(format!("move {} is not a step to a neighbouring cell", index + 1)),
        None => queen::replay(grid, path),
    }
}
