//! The Moving AI Lab's grid benchmarks: a `.scen` file of starts and goals, on the `.map` files that it names.

mod file;
mod finder;
mod lines;
mod map;
mod survey;
mod syntax;

pub use file::{MapQueries, Query, ScenarioFile, Scenarios};
pub use map::{MapCache, MapFile, read_map};
pub use survey::{begins_with_scenario, has_scenario_name, is_scenario_file, named_maps};
