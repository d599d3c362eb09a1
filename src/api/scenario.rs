use std::path::Path;

use gridrush_engines::{Cell, Problem};

use crate::Error;
use crate::input::ScenarioFile;

/// A start and a goal on a named map: one line of a Moving AI `.scen` benchmark file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scenario {
    /// The name of the scenario's map, exactly as written in the file.
    pub map: String,
    /// Where the path begins.
    pub start: Cell,
    /// Where the path ends.
    pub goal: Cell,
}

impl Scenario {
    /// Reads all scenarios from a file, which may be compressed with gzip or zstd. This does not read their
    /// maps. Use [`Map::load`](crate::Map::load) for that.
    ///
    /// # Errors
    /// [`Error::Open`] if the file cannot be opened, [`Error::Input`] for the first malformed line, and
    /// [`Error::Memory`] if there is not enough memory for the result.
    pub fn load_all(path: impl AsRef<Path>) -> Result<Vec<Self>, Error> {
        let mut scenarios = Vec::new();
        // `Problem::Queen` is an arbitrary choice. The problem only affects how maps are loaded, and none is
        // loaded here.
        ScenarioFile::open(path.as_ref(), None, Problem::Queen)?.for_each_line(|line| {
            let mut map = String::new();
            let room = scenarios.try_reserve(1).and_then(|()| map.try_reserve_exact(line.map_name.len()));
            room.map_err(|_| Error::Memory { bytes: size_of_val(&scenarios[..]) })?;
            map.push_str(line.map_name);
            scenarios.push(Self { map, start: line.start, goal: line.goal });
            Ok(())
        })?;
        Ok(scenarios)
    }
}
