//! The queen's engines, one algorithm a file.

mod auto;
mod blocks;
mod pocket;
mod rays;
mod textbook;

mod agenda;
mod fill;
mod meet;
mod plane;
mod scan;

use meet::{Meet, Method};

use crate::grid::EngineKind;

pub const ENGINES: &[EngineKind] = &[
    EngineKind {
        name: "auto",
        summary: "pocket for a tiny board, else blocks or rays, level by level (the default)",
        build: |level, _| Box::new(auto::Auto::new(level)),
    },
    EngineKind {
        name: "textbook",
        summary: "the contest solution: breadth-first search with a flag for each line through a cell",
        build: |level, layout| layout.build::<_, textbook::Textbook>(level),
    },
    EngineKind {
        name: "blocks",
        summary: "searches from both ends, filling 8x64 cells at a time; for wide frontiers",
        build: |level, _| Box::new(Meet::new(level, Method::Blocks)),
    },
    EngineKind {
        name: "rays",
        summary: "searches from both ends, stepping rays without branches; for labyrinths",
        build: |level, _| Box::new(Meet::new(level, Method::Rays)),
    },
    EngineKind {
        name: "pocket",
        summary: "keeps the whole board in two vectors; up to 32x32 only",
        build: |level, _| Box::new(pocket::Pocket::new(level)),
    },
];
