//! Reads a scenario file (a Moving AI `.scen` file) incrementally, and groups its lines into units of work.
//! Each scenario line is a query: a start and a goal on a named map.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridrush_engines::{Cell, Problem};

use super::finder::{NameCache, find_map};
use super::lines::{Lines, located};
use super::map::{MapCache, MapFile};
use super::syntax::{self, ScenarioLine};
use crate::Error;
use crate::input::bytes::Bytes;
use crate::input::end::{End, UnitEnd};
use crate::input::errors::{Cause, Fault, InputError, Resemblance};

/// The target amount of work in a unit, where each query counts as the number of cells in its map. That
/// number is clamped so that a full unit has from `FEWEST_QUERIES` to `MOST_QUERIES` queries. Units should
/// not be too small, because each has the fixed cost of loading its map into an engine.
const CELLS_PER_UNIT: usize = 16 << 20;
const FEWEST_QUERIES: usize = 8;
const MOST_QUERIES: usize = 256;
const MOST_FAULTS: usize = 256;

/// One scenario. Its start and goal are within the bounds of the map, but may be on blocked cells.
#[derive(Clone, Copy)]
pub struct Query {
    /// The zero-based number of the query's line in the scenario file.
    pub line: u64,
    pub start: Cell,
    pub goal: Cell,
}

/// A map, and a run of consecutive queries on it from the scenario file.
pub struct MapQueries {
    pub map: Arc<MapFile>,
    pub queries: Vec<Query>,
}

/// A unit of work from a scenario file: zero or more queries, followed by the errors of zero or more
/// malformed lines. `maps` gets a new entry each time the file switches to a different map.
#[derive(Default)]
pub struct Scenarios {
    pub maps: Vec<MapQueries>,
    pub faults: Vec<Fault>,
    pub end: UnitEnd,
    /// An estimate of the unit's work, counted as described at `CELLS_PER_UNIT`.
    cells: usize,
}

impl Scenarios {
    fn add(&mut self, map: Arc<MapFile>, query: Query) {
        let cells = map.terrain.grid().area();
        self.cells += cells.clamp(CELLS_PER_UNIT / MOST_QUERIES, CELLS_PER_UNIT / FEWEST_QUERIES);
        match self.maps.last_mut() {
            Some(last) if Arc::ptr_eq(&last.map, &map) => last.queries.push(query),
            _ => self.maps.push(MapQueries { map, queries: vec![query] }),
        }
    }

    fn is_full(&self) -> bool {
        self.cells >= CELLS_PER_UNIT || self.faults.len() == MOST_FAULTS
    }
}

pub struct ScenarioFile {
    /// The file's lines. The current line is the next scenario to read.
    lines: Lines,
    path: PathBuf,
    /// If set, this map is used for all scenarios, instead of the maps that they name.
    chosen_map: Option<PathBuf>,
    names: NameCache<Result<Arc<MapFile>, Unusable>>,
    problem: Problem,
    /// The byte range of the text that remains to be read. A scenario belongs to it if its line starts in it.
    left: Range<u64>,
}

/// The reason why a line cannot be turned into a query: the line itself is bad, or its map is.
#[derive(Clone)]
enum Unusable {
    Line(String),
    Map(Box<InputError>),
}

impl ScenarioFile {
    /// Opens a scenario file. If `chosen_map` is given, all scenarios use it instead of the maps that they
    /// name.
    pub fn open(path: &Path, chosen_map: Option<&Path>, problem: Problem) -> Result<Self, Error> {
        Self::of_lines(Lines::open(path)?, path, chosen_map, problem)
    }

    /// Like [`open`](Self::open), but reads from `bytes`, a file that is already open.
    pub fn of_bytes(
        bytes: Bytes,
        path: &Path,
        chosen_map: Option<&Path>,
        problem: Problem,
    ) -> Result<Self, Error> {
        let lines = Lines::new(bytes).map_err(|cause| located(path, 0, cause))?;
        Self::of_lines(lines, path, chosen_map, problem)
    }

    fn of_lines(
        mut lines: Lines,
        path: &Path,
        chosen_map: Option<&Path>,
        problem: Problem,
    ) -> Result<Self, Error> {
        if lines.stream().is_archive() && path.is_file() {
            // The checksum of a compressed file is at its end. Read the whole file once, so that corruption
            // is detected before any scenario is answered.
            Self::text_length(path)?;
        }
        advance(&mut lines, path)?;
        let version = std::mem::take(&mut lines.current);
        let version_line = lines.number;
        advance(&mut lines, path)?;
        if let Err(why) = syntax::check_version(&version) {
            let cause = match Resemblance::of_lines(version.as_bytes(), lines.current.as_bytes()) {
                Some(map @ Resemblance::MovingAiMap) => Cause::Resembles(map),
                _ => Cause::Scenario(why),
            };
            return Err(located(path, version_line, cause));
        }
        Ok(Self {
            lines,
            path: path.into(),
            chosen_map: chosen_map.map(PathBuf::from),
            names: NameCache::new(),
            problem,
            left: 0..u64::MAX,
        })
    }

    /// Reads the whole file and returns the length of its text in bytes, after any decompression.
    pub fn text_length(path: &Path) -> Result<u64, Error> {
        let mut lines = Lines::open(path)?;
        while advance(&mut lines, path)? {}
        Ok(lines.offset)
    }

    pub fn is_empty(&self) -> bool {
        self.lines.current.is_empty()
    }

    /// Restricts the file to the scenarios whose lines start within `range`, a byte range of the text.
    pub fn within(self, range: Range<u64>) -> Self {
        Self { left: range, ..self }
    }

    /// Returns the next unit. If no lines remain after it, the unit is marked as the end of the source.
    ///
    /// A malformed map causes an error, but only after all the earlier lines have been returned in units.
    pub fn next_unit(&mut self, maps: &mut MapCache) -> Result<Scenarios, Error> {
        let mut unit = Scenarios::default();
        unit.end.source_end = loop {
            if self.is_empty() || self.lines.offset >= self.left.end {
                break Some(End::Reached {
                    warning: self.lines.stream().warning().filter(|_| self.is_empty()),
                });
            }
            if unit.is_full() {
                break None;
            }
            if self.lines.offset >= self.left.start {
                match self.query(maps) {
                    Ok((map, query)) if unit.faults.is_empty() => unit.add(map, query),
                    Err(Unusable::Line(why)) => {
                        unit.faults.push(Fault::of_line(self.lines.number, "", Cause::Scenario(why)));
                    }
                    Err(Unusable::Map(error)) if unit.maps.is_empty() && unit.faults.is_empty() => {
                        return Err(Error::Input(error));
                    }
                    // End the unit without advancing, so that the next unit starts with this line.
                    _ => break None,
                }
            }
            if let Err(cause) = self.lines.advance() {
                break Some(End::Failed(Fault::of_line(self.lines.number, "", cause)));
            }
        };
        let reached = self.lines.offset.clamp(self.left.start, self.left.end);
        unit.end.bytes = reached - self.left.start;
        unit.end.raw_bytes = unit.end.bytes;
        unit.end.is_resumable = true;
        self.left.start = reached;
        Ok(unit)
    }

    /// Calls `take` on each scenario, without reading any map.
    pub fn for_each_line(
        mut self,
        mut take: impl FnMut(ScenarioLine<'_>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        while !self.is_empty() {
            let line = syntax::parse(&self.lines.current);
            take(line.map_err(|why| located(&self.path, self.lines.number, Cause::Scenario(why)))?)?;
            advance(&mut self.lines, &self.path)?;
        }
        Ok(())
    }

    /// Parses the current line, and returns its map and its query.
    fn query(&mut self, maps: &mut MapCache) -> Result<(Arc<MapFile>, Query), Unusable> {
        let ScenarioLine { map_name, width, height, start, goal } =
            syntax::parse(&self.lines.current).map_err(Unusable::Line)?;
        let map = self.names.get_or_make(map_name, || {
            let found = self.chosen_map.clone().map_or_else(|| find_map(&self.path, map_name), Ok);
            maps.get(&found.map_err(Unusable::Line)?, self.problem).map_err(Unusable::Map)
        })?;
        let (rows, cols) = map.terrain.size();
        if width != cols || height != rows {
            return Err(Unusable::Line(format!(
                "the scenario is for a map {width} wide and {height} high, but {:?} is {cols} wide and {rows} high; \
                 the format then asks for the map to be scaled, which is not supported",
                map.path
            )));
        }
        Ok((map, Query { line: self.lines.number, start, goal }))
    }
}

fn advance(lines: &mut Lines, path: &Path) -> Result<bool, Error> {
    lines.advance().map_err(|cause| located(path, lines.number, cause))
}
