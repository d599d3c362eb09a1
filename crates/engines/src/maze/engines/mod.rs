//! The maze's engines. Each module in this table is one, and [`parts`] holds what they are made of.
//!
//! | Engine | File | Made of |
//! |---|---|---|
//! | `textbook` | [`textbook`] | nothing else |
//! | `walk` | [`walk`] | `corridors` with their `shortcuts`, and `entries` for a path |
//! | `planes` | [`planes`] | a `wave` of `cells` for each key set, over the `map`, in three `sizes`; `arrivals` and `retrace` for a path |
//! | `landmarks` | [`landmarks`] | the same, with one wave that measures a `graph` |
//! | `auto` | [`auto`] | all of these, `detours`, `bounds` and `reachability` |
//!
//! [`field`] is no engine: it runs `planes` to every cell, for a distance field.

mod auto;
mod field;
mod landmarks;
mod parts;
mod planes;
mod textbook;
mod walk;

pub use field::Field;
pub use parts::cost::reading_work;
use parts::sizes::by_size;

use crate::grid::layout;
use crate::{AUTO, EngineKind, TEXTBOOK};

pub const ENGINES: &[EngineKind] = &[
    EngineKind {
        name: AUTO,
        summary: "detours without keys; else bounds, then planes, landmarks or walk, whichever proves cheaper (the default)",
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
        build: |variant| Box::new(<by_size!(planes::PlanesEngine)>::new(variant)),
    },
    EngineKind {
        name: "landmarks",
        summary: "searches a graph of the keys, doors and exits; up to 63 of those only",
        build: |variant| Box::new(<by_size!(landmarks::LandmarksEngine)>::new(variant)),
    },
    EngineKind {
        name: "walk",
        summary: "follows corridors a state at a time; for deep and for very thin mazes",
        build: |variant| Box::new(walk::Walk::new(variant)),
    },
];
