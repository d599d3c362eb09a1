//! The engines, one algorithm a file.

mod textbook;

use crate::grid::EngineKind;

pub const ENGINES: &[EngineKind] = &[
    EngineKind {
        name: "auto",
        summary: "the fastest engine for each board",
        build: |_, layout| layout.build::<_, textbook::Textbook>(),
    },
    EngineKind {
        name: "textbook",
        summary: "the contest solution: breadth-first search, a state at a time",
        build: |_, layout| layout.build::<_, textbook::Textbook>(),
    },
];
