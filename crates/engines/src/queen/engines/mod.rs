//! The queen's engines. Each file in this table is one, and [`parts`] holds what they are made of.
//!
//! | Engine | File | Made of |
//! |---|---|---|
//! | `textbook` | [`textbook`] | nothing else |
//! | `pocket` | [`pocket`] | `scan`, `rows`, and `retrace` for a path |
//! | `blocks`, `rays` | [`bidirectional`] | `scan`, `plan`, `turns`, `blocks` or `rays`, and `retrace` |
//! | `auto` | [`auto`] | all of these, `convert` between them, `contour`, and `lines` as the last resort |
//!
//! [`field`] is no engine: it runs `blocks` to every cell, for a distance field.

mod auto;
mod bidirectional;
mod field;
mod parts;
mod pocket;
mod textbook;

use bidirectional::Bidirectional;
pub use field::Field;
pub use parts::cost::reading_work;
use parts::plan::Strategy;
pub use parts::rays::MAX_CELLS as MAX_RAY_CELLS;

use crate::grid::layout;
use crate::{AUTO, EngineKind, TEXTBOOK};

pub const ENGINES: &[EngineKind] = &[
    EngineKind {
        name: AUTO,
        summary: "pocket for a tiny board, else blocks or rays, level by level (the default)",
        build: |variant| Box::new(auto::Auto::new(variant)),
    },
    EngineKind {
        name: TEXTBOOK,
        summary: "the contest solution: breadth-first search with a flag for each line through a cell",
        build: layout::build::<_, textbook::AnyLayout>,
    },
    EngineKind {
        name: "blocks",
        summary: "searches from both ends, filling 8x64 cells at a time; for wide frontiers",
        build: |variant| Box::new(Bidirectional::new(variant, Strategy::Blocks)),
    },
    EngineKind {
        name: "rays",
        summary: "searches from both ends, stepping rays without branches; for labyrinths",
        build: |variant| Box::new(Bidirectional::new(variant, Strategy::Rays)),
    },
    EngineKind {
        name: "pocket",
        summary: "keeps the whole board in a few vectors; up to 32x32 only",
        build: |variant| Box::new(pocket::Pocket::new(variant)),
    },
];
