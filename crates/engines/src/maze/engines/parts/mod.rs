//! What the maze's engines are made of. No part knows an engine.

pub mod arrivals;
pub mod bounds;
pub mod cells;
pub mod code;
pub mod corridors;
pub mod cost;
pub mod dead_ends;
pub mod detours;
pub mod entries;
pub mod graph;
pub mod map;
pub mod reachability;
pub mod retrace;
pub mod shortcuts;
pub mod sizes;
pub mod wave;
