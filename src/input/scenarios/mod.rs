//! Reads the Moving AI Lab's grid benchmarks. A `.scen` file lists scenarios, each of which is a start and a
//! goal on a map. The maps are in separate `.map` files, which the scenarios name.

mod file;
mod finder;
mod lines;
mod map;
mod survey;
mod syntax;

pub use file::{MapQueries, Query, ScenarioFile, Scenarios};
pub use map::{MapCache, MapFile, read_map};
pub use survey::{begins_with_scenario, has_scenario_name, is_scenario_file, named_maps};
