//! The maze's engines, and the search methods that they use. An engine is what `--engine` selects. It runs
//! one method or chooses among several.
//!
//! | Engine | File | Methods |
//! |---|---|---|
//! | `textbook` | [`textbook`] | its own |
//! | `walk` | [`walk`] | its own |
//! | `planes`, `landmarks` | [`specialist`] | [`planes`] or [`landmarks`] |
//! | `auto` | [`auto`] | all but `textbook`, and [`pocket`], [`chessboard`], [`corridors`], [`detours`] and [`bounds`] |
//!
//! The methods share [`code`] to classify cells, [`waves`] for a bit-parallel BFS, and [`key_sets`] to search
//! a graph for all key sets at once. [`bit_parallel`] holds the state of the methods that use `waves`.
//! [`field`] is not an engine: it computes distance fields, and uses `planes` for the mazes that suit that
//! method.

mod auto;
mod bit_parallel;
mod bounds;
mod chessboard;
mod code;
mod corridors;
mod detours;
mod field;
mod key_sets;
mod landmarks;
mod planes;
mod pocket;
mod specialist;
mod textbook;
mod walk;
mod waves;

pub use field::Field;
use specialist::Specialist;

use crate::grid::layout;
use crate::{AUTO, EngineKind, Method, TEXTBOOK};

pub const ENGINES: &[EngineKind] = &[
    EngineKind {
        name: AUTO,
        summary: "chooses among all methods by the maze's size and shape, and by how the search goes (the default)",
        build: |variant| Box::new(auto::Auto::new(variant)),
    },
    EngineKind {
        name: TEXTBOOK,
        summary: "the contest solution: breadth-first search with a flag for each cell and key set",
        build: layout::build::<_, textbook::AnyLayout>,
    },
    EngineKind {
        name: "planes",
        summary: "a bit-parallel wave for each key set; for mazes with many doors",
        build: |variant| Box::new(Specialist::new(variant, Method::Planes)),
    },
    EngineKind {
        name: "landmarks",
        summary: "searches a graph of the keys, doors and exits; up to 63 of those only",
        build: |variant| Box::new(Specialist::new(variant, Method::Landmarks)),
    },
    EngineKind {
        name: "walk",
        summary: "follows corridors a state at a time; for deep and for very thin mazes",
        build: |variant| Box::new(walk::Walk::new(variant)),
    },
];
