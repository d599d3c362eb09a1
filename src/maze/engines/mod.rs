//! The maze's engines, one algorithm a file.

mod auto;
mod corridors;
mod landmarks;
mod planes;
mod scout;
mod squeeze;
mod textbook;
mod walk;

mod cells;
mod code;
mod graph;
mod kit;
mod map;
mod wave;
mod waves;

use kit::Method;
use waves::Waves;

use crate::grid::EngineKind;

pub const ENGINES: &[EngineKind] = &[
    EngineKind {
        name: "auto",
        summary: "bounds the answer, then planes, landmarks or walk, whichever proves cheaper (the default)",
        build: |level, _| Box::new(auto::Auto::new(level)),
    },
    EngineKind {
        name: "textbook",
        summary: "the contest solution: breadth-first search with a flag for each cell and key set",
        build: |level, layout| layout.build::<_, textbook::Textbook>(level),
    },
    EngineKind {
        name: "planes",
        summary: "a bit-parallel wave for each key set; for mazes with many doors",
        build: |level, _| Box::new(Waves::new(level, Method::Planes)),
    },
    EngineKind {
        name: "landmarks",
        summary: "searches a graph of the keys, doors and exits; up to 63 of those only",
        build: |level, _| Box::new(Waves::new(level, Method::Landmarks)),
    },
    EngineKind {
        name: "walk",
        summary: "follows corridors a state at a time; for deep and for very thin mazes",
        build: |level, _| Box::new(walk::Walk::new(level)),
    },
];
