//! Parses Moving AI `.map` files. A map has the lines `type octile`, `height H`, `width W` and `map`,
//! followed by its rows. Some published maps omit the `type` line, or give the width before the height.
//!
//! A scenario is a start and goal pair from a Moving AI `.scen` file.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridrush_engines::{Descriptor, Problem, Terrain};

use super::lines::{Lines, located};
use crate::Error;
use crate::headroom::{self, NoMemory};
use crate::input::errors::{Cause, Fault, InputError, printable_name};

/// The passable cells: ground, swamp, and the stations and pick-up points of warehouse maps.
const FLOOR: &[u8] = b".GSE";
/// The impassable cells: out of bounds, trees and water.
const BLOCKED: &[u8] = b"@OTW";

pub struct MapFile {
    pub path: PathBuf,
    pub terrain: Terrain,
}

/// A cache of parsed maps, all for the same `Problem`. Benchmark sets have many scenario files per map, so
/// the maps of one scenario file stay cached while the next file is read. A map is dropped if that next file
/// does not use it.
#[derive(Default)]
pub struct MapCache {
    of_this_file: HashMap<PathBuf, Arc<MapFile>>,
    of_last_file: HashMap<PathBuf, Arc<MapFile>>,
}

impl MapCache {
    pub fn start_file(&mut self) {
        self.of_last_file = std::mem::take(&mut self.of_this_file);
    }

    /// Returns the paths of the maps that the current scenario file has used so far.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.of_this_file.keys().map(PathBuf::as_path)
    }

    pub(super) fn get(&mut self, path: &Path, problem: Problem) -> Result<Arc<MapFile>, Box<InputError>> {
        if let Some(map) = self.of_this_file.get(path) {
            return Ok(map.clone());
        }
        let map = match self.of_last_file.remove(path) {
            Some(map) => map,
            None => Arc::new(MapFile { path: path.into(), terrain: read_named(path, problem)? }),
        };
        self.of_this_file.insert(path.into(), map.clone());
        Ok(map)
    }
}

/// Reads the map at `path`. Fails if the map has more than `most_cells` cells.
pub fn read_map(path: &Path, problem: Problem, most_cells: usize) -> Result<Terrain, Error> {
    let mut reader = MapReader { lines: Lines::open(path)? };
    reader.terrain(problem, most_cells).map_err(|cause| located(path, reader.lines.number, cause))
}

/// Reads a map that a scenario refers to. The map has the same size limit as a case, because a scenario can
/// be converted into a case.
fn read_named(path: &Path, problem: Problem) -> Result<Terrain, Box<InputError>> {
    read_map(path, problem, Descriptor::of(problem).max_cells).map_err(|error| {
        let reason = match error {
            Error::Input(error) => return error,
            Error::Open { source, .. } => source.to_string(),
            other => other.to_string(),
        };
        let cause = Cause::Scenario(format!("cannot read the map: {reason}"));
        Box::new(InputError::in_file(printable_name(path), Fault::of_line(0, "", cause)))
    })
}

/// Parses a map. When a method fails, the current line of `lines` is the location of the error.
struct MapReader {
    lines: Lines,
}

impl MapReader {
    fn terrain(&mut self, problem: Problem, most: usize) -> Result<Terrain, Cause> {
        let (height, width) = self.size()?;
        let too_large = || Cause::Scenario(format!("a board may have at most {most} cells"));
        if height.saturating_mul(width) > most {
            return Err(too_large());
        }
        self.lines.advance()?;
        self.value_of("map")?;
        // Loading needs two bytes per cell, because `walls` and the `Terrain` briefly exist at the same time.
        let no_memory = Cause::NoMemory(NoMemory { bytes: 2 * height * width });
        let mut walls = Vec::new();
        for done in 0..height {
            let row = self.row(done, height, width)?;
            walls.try_reserve(width).map_err(|_| no_memory.clone())?;
            walls.extend(row.bytes().map(|cell| is_among(cell, BLOCKED)));
        }
        headroom::ask_allocator(walls.len()).map_err(|_| no_memory)?;
        if self.lines.advance()? {
            return Err(Cause::Scenario(format!("the map has more rows than its height of {height}")));
        }
        Terrain::from_walls(problem, (height, width), walls).map_err(|_| too_large())
    }

    /// Parses the lines that give the map's size, and returns `(height, width)`.
    fn size(&mut self) -> Result<(usize, usize), Cause> {
        self.lines.advance()?;
        if self.value_of("type").is_ok() {
            self.lines.advance()?;
        }
        let starts_with_width = self.value_of("width").is_ok();
        let first = self.side(if starts_with_width { "width" } else { "height" })?;
        self.lines.advance()?;
        let second = self.side(if starts_with_width { "height" } else { "width" })?;
        Ok(if starts_with_width { (second, first) } else { (first, second) })
    }

    fn row(&mut self, done: usize, height: usize, width: usize) -> Result<&str, Cause> {
        if !self.lines.advance()? {
            return Err(Cause::Scenario(format!("the map ends after {done} of its {height} rows")));
        }
        let row = &self.lines.current;
        let length = row.chars().count();
        if length != width {
            return Err(Cause::Scenario(format!("the row has {length} cells, but the width is {width}")));
        }
        let is_known = |cell: u8| is_among(cell, FLOOR) | is_among(cell, BLOCKED);
        if let Some(at) = row.bytes().position(|cell| !is_known(cell)) {
            let cell = row[at..].chars().next().unwrap_or_default();
            return Err(Cause::Scenario(format!("unknown terrain {cell:?} in column {}", at + 1)));
        }
        Ok(row)
    }

    fn side(&self, name: &str) -> Result<usize, Cause> {
        let value = self.value_of(name)?;
        let side = value.parse().ok().filter(|&side| side > 0);
        side.ok_or_else(|| Cause::Scenario(format!("the {name} must be a positive number, not {value:?}")))
    }

    /// Returns the text after `name` on the current line. Fails if the line does not start with `name`.
    fn value_of(&self, name: &str) -> Result<&str, Cause> {
        match self.lines.current.split_at_checked(name.len()) {
            Some((word, value)) if word.eq_ignore_ascii_case(name) => Ok(value.trim()),
            _ => Err(Cause::Scenario(format!("expected the `{name}` line of a Moving AI map"))),
        }
    }
}

/// Returns true if `kinds` contains `cell`. It avoids branches, which a map's irregular cells would make
/// unpredictable.
fn is_among(cell: u8, kinds: &[u8]) -> bool {
    kinds.iter().fold(false, |found, &kind| found | (kind == cell))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_is_parsed_once_and_kept_while_the_files_go_on_naming_it() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "height 1\nwidth 2\nmap\n..\n").unwrap();
        let mut maps = MapCache::default();
        let first = maps.get(file.path(), Problem::Queen).unwrap();
        for _ in 0..3 {
            assert!(Arc::ptr_eq(&first, &maps.get(file.path(), Problem::Queen).unwrap()));
            maps.start_file();
        }
        maps.start_file();
        assert_eq!(Arc::strong_count(&first), 1);
    }
}
