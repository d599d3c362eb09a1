//! What the queen's engines are made of. `convert` knows both `blocks` and `rays`, which do not know each
//! other, and no part knows an engine.

pub mod blocks;
pub mod contour;
pub mod convert;
pub mod cost;
pub mod lines;
pub mod plan;
pub mod rays;
pub mod retrace;
pub mod rows;
pub mod scan;
pub mod turns;
