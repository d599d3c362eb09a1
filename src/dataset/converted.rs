//! Converts scenarios (start and goal pairs from a Moving AI `.scen` file) to boards. Each scenario becomes a
//! copy of its map with the start and the goal marked.

use std::path::Path;
use std::sync::Arc;

use gridrush_engines::{Board, Ends, Problem};

use super::CaseSource;
use crate::Error;
use crate::input::{
    Bytes, End, InputError, MapCache, MapFile, MapQueries, Query, ScenarioFile, printable_name,
};

/// The scenarios of one file that can be converted to valid boards, and counts of the skipped ones.
#[derive(Default)]
pub struct Converted {
    maps: MapCache,
    queries: Vec<Usable>,
    /// The number of scenarios skipped because their start or goal is on a blocked cell.
    pub blocked: usize,
    /// The number of scenarios skipped because their start equals their goal.
    pub equal: usize,
    /// A warning that explains why the file may be incomplete.
    pub warning: Option<&'static str>,
}

#[derive(Clone)]
struct Usable {
    /// The scenario's 1-based position in its file, which is also the case number that `solve` gives it.
    number: u64,
    map: Arc<MapFile>,
    query: Query,
}

impl Converted {
    /// Reads a `.scen` file and loads the maps that it names. If `chosen_map` is given, all scenarios use
    /// that map instead.
    pub fn read(
        bytes: Bytes,
        path: &Path,
        chosen_map: Option<&Path>,
        problem: Problem,
    ) -> Result<Self, Error> {
        let error_of = |fault| Error::Input(InputError::in_file(printable_name(path), fault).into());
        let mut file = ScenarioFile::of_bytes(bytes, path, chosen_map, problem)?;
        let mut converted = Self::default();
        loop {
            let unit = file.next_unit(&mut converted.maps)?;
            for MapQueries { map, queries } in unit.maps {
                queries.into_iter().for_each(|query| converted.add(&map, query));
            }
            if let Some(fault) = unit.faults.into_iter().next() {
                return Err(error_of(fault));
            }
            match unit.end.source_end {
                None => {}
                Some(End::Reached { warning }) => return Ok(Self { warning, ..converted }),
                Some(End::Failed(fault)) => return Err(error_of(fault)),
            }
        }
    }

    fn add(&mut self, map: &Arc<MapFile>, query: Query) {
        match map.terrain.judge(query.start, query.goal) {
            Ends::Blocked => self.blocked += 1,
            Ends::Equal => self.equal += 1,
            Ends::Apart => {
                self.queries.push(Usable { number: self.scenarios() + 1, map: map.clone(), query })
            }
        }
    }

    pub fn count(&self) -> u64 {
        self.queries.len() as u64
    }

    /// The total number of scenarios, including skipped ones. Only valid before [thinning](Self::thin_to).
    pub fn scenarios(&self) -> u64 {
        self.count() + (self.blocked + self.equal) as u64
    }

    /// Converts `case`, a 0-based index into the usable scenarios, to the 1-based position among all of the
    /// file's scenarios.
    pub fn number(&self, case: u64) -> u64 {
        self.queries[case as usize].number
    }

    pub fn map_paths(&self) -> impl Iterator<Item = &Path> {
        self.maps.paths()
    }

    /// Reduces the scenarios to `count`, by splitting them into `count` equal ranges and keeping the middle
    /// scenario of each. Scenario files are sorted by path length, so this samples all lengths.
    pub fn thin_to(&mut self, count: u64) {
        let all = self.count();
        if count < all {
            let middles = (0..count).map(|stretch| (2 * stretch + 1) * all / (2 * count));
            self.queries = middles.map(|index| self.queries[index as usize].clone()).collect();
        }
    }
}

impl CaseSource for Converted {
    fn sides(&self, case: u64) -> (usize, usize) {
        self.queries[case as usize].map.terrain.size()
    }

    fn board(&self, case: u64) -> Board {
        let Usable { map, query, .. } = &self.queries[case as usize];
        map.terrain.picture(query.start, query.goal)
    }
}
