//! What the maze's engines are made of. No part knows an engine.

pub mod bounds;
pub mod cells;
pub mod code;
pub mod corridors;
pub mod cost;
pub mod graph;
pub mod map;
pub mod reachability;
pub mod sizes;
pub mod wave;
