//! The queen's engines and their search methods. A *method* is one search algorithm. An *engine* is what
//! `--engine` selects: either a single method or a policy that chooses among several.
//!
//! | Engine | File | Methods |
//! |---|---|---|
//! | `textbook` | [`textbook`] | its own |
//! | `pocket` | [`pocket`] | its own |
//! | `blocks`, `rays` | [`specialist`] | [`blocks`] or [`rays`], in a [`bidirectional`] search |
//! | `auto` | [`auto`] | all of these, and [`lanes`], [`contour`] and [`corridors`] |
//!
//! The methods share three helper modules: [`scan`] parses a board, [`turns`] chooses which side of a
//! bidirectional search to expand next, and [`retrace`] reconstructs a path. [`field`] is not an engine. It
//! runs the `blocks` method until every reachable cell is visited, to compute a distance field.

mod auto;
mod bidirectional;
mod blocks;
mod contour;
mod corridors;
mod field;
mod lanes;
mod pocket;
mod rays;
mod retrace;
mod scan;
mod specialist;
mod textbook;
mod turns;

use auto::Auto;
use bidirectional::Form;
pub use field::Field;
pub use lanes::Lanes;
pub use rays::MAX_CELLS as MAX_RAY_CELLS;
use specialist::Specialist;

use crate::grid::layout;
use crate::{AUTO, EngineKind, Layout, TEXTBOOK};

/// Builds an engine that is generic over its block height, using the height that the variant's layout
/// selects.
macro_rules! with_block_height {
    ($engine:ident::new($variant:ident $(, $argument:expr)?)) => {
        match $variant.layout {
            Some(Layout::Blocks8) => Box::new($engine::<1>::new($variant $(, $argument)?)),
            Some(Layout::Blocks32) => Box::new($engine::<4>::new($variant $(, $argument)?)),
            _ => Box::new($engine::<2>::new($variant $(, $argument)?)),
        }
    };
}

pub const ENGINES: &[EngineKind] = &[
    EngineKind {
        name: AUTO,
        summary: "chooses among all methods by the board's size, and by how the search goes (the default)",
        build: |variant| with_block_height!(Auto::new(variant)),
    },
    EngineKind {
        name: TEXTBOOK,
        summary: "the contest solution: breadth-first search with a flag for each line through a cell",
        build: layout::build::<_, textbook::AnyLayout>,
    },
    EngineKind {
        name: "blocks",
        summary: "searches from both ends, filling a block of cells at a time; for wide frontiers",
        build: |variant| with_block_height!(Specialist::new(variant, Form::Blocks)),
    },
    EngineKind {
        name: "rays",
        summary: "searches from both ends, stepping rays without branches; for labyrinths",
        build: |variant| Box::new(Specialist::<1>::new(variant, Form::Rays)),
    },
    EngineKind {
        name: "pocket",
        summary: "keeps the whole board in a few vectors; up to 32x32 only",
        build: |variant| Box::new(pocket::Pocket::new(variant)),
    },
];
