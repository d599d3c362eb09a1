//! The Moving AI Lab's grid benchmarks: a `.scen` file of starts and goals, on the `.map` files that it names.

mod line;
mod map;

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use gridrush_engines::{Cell, Problem, Terrain};

use super::fault::{Cause, Fault, InputError, printable_name};
use super::wrapping;

/// The scenarios of one file, and their maps.
pub struct Scenarios {
    pub maps: Vec<(PathBuf, Terrain)>,
    /// Each scenario with the offset of its line, or what is wrong with that line.
    pub trips: Vec<(u64, Result<Trip, Box<Fault>>)>,
    /// The length of the text.
    pub bytes: u64,
}

/// Both ends lie on the map, though perhaps on a blocked cell.
#[derive(Clone, Copy)]
pub struct Trip {
    pub line: u64,
    pub map: usize,
    pub start: Cell,
    pub goal: Cell,
}

/// Whether a file's name says that it holds scenarios, perhaps compressed.
pub fn has_scenario_name(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    let ends_in = |end: &str| {
        name.len().checked_sub(end.len()).is_some_and(|at| name[at..].eq_ignore_ascii_case(end.as_bytes()))
    };
    [".scen", ".scen.gz", ".scen.zst"].into_iter().any(ends_in)
}

impl Scenarios {
    /// Reads a scenario file, with the maps that it names or with `chosen_map` for them all. A fault of the whole file or
    /// of a map is an error that holds an [`InputError`].
    pub fn read(path: &Path, chosen_map: Option<&Path>, problem: Problem) -> io::Result<Self> {
        Self::parse(&read_text(path)?, path, chosen_map, problem)
    }

    /// The same, or `None` for a file of cases that merely has the name of a scenario file.
    pub fn read_if_such(path: &Path, problem: Problem) -> io::Result<Option<Self>> {
        const GLANCE: u64 = 64 << 10;
        let mut head = Vec::new();
        open(path)?.take(GLANCE).read_to_end(&mut head)?;
        let holds_cases = super::line::next_header(&head, 0, head.len()).is_some();
        (!holds_cases).then(|| Self::read(path, None, problem)).transpose()
    }

    fn parse(text: &str, path: &Path, chosen_map: Option<&Path>, problem: Problem) -> io::Result<Self> {
        let mut all = Self { maps: Vec::new(), trips: Vec::new(), bytes: text.len() as u64 };
        let mut lines = filled_lines(text);
        let (first, _, version) = lines.next().unwrap_or_default();
        line::check_version(version).map_err(|why| malformed(path, first, why))?;
        let mut loaded = HashMap::new();
        for (line, offset, text) in lines {
            let trip = match line::parse(text) {
                Err(why) => Err(why),
                Ok(scenario) => {
                    let name = if chosen_map.is_some() { "" } else { scenario.map_name };
                    if !loaded.contains_key(name) {
                        let found = chosen_map.map_or_else(|| find_map(path, name), |map| Ok(map.to_owned()));
                        loaded.insert(
                            name,
                            match found {
                                Ok(map) => Ok(all.load(map, problem)?),
                                Err(why) => Err(why),
                            },
                        );
                    }
                    loaded[name].clone().and_then(|map| all.trip(&scenario, line, map))
                }
            };
            all.trips
                .push((offset, trip.map_err(|why| Fault::of_line(line, "", Cause::Scenario(why)).into())));
        }
        Ok(all)
    }

    /// Gives the map's number.
    fn load(&mut self, path: PathBuf, problem: Problem) -> io::Result<usize> {
        if let Some(known) = self.maps.iter().position(|(known, _)| *known == path) {
            return Ok(known);
        }
        let text =
            read_text(&path).map_err(|error| malformed(&path, 0, format!("cannot read the map: {error}")))?;
        let terrain = map::parse(&text, problem).map_err(|(line, why)| malformed(&path, line, why))?;
        self.maps.push((path, terrain));
        Ok(self.maps.len() - 1)
    }

    fn trip(&self, scenario: &line::Scenario<'_>, line: u64, map: usize) -> Result<Trip, String> {
        let &line::Scenario { width, height, start, goal, .. } = scenario;
        let (path, (rows, cols)) = (&self.maps[map].0, self.maps[map].1.size());
        if (width, height) != (cols, rows) {
            return Err(format!(
                "the scenario is for a map {width} wide and {height} high, but {path:?} is {cols} wide and {rows} high; \
                 the format then asks for the map to be scaled, which is not supported"
            ));
        }
        Ok(Trip { line, map, start, goal })
    }
}

/// Each line that is not blank, with the number of lines above it and its offset.
fn filled_lines(text: &str) -> impl Iterator<Item = (u64, u64, &str)> {
    let mut next = 0;
    let lines = (0..).map_while(move |number| {
        let (offset, line) =
            (next, (next < text.len()).then(|| super::line::Line::at(text.as_bytes(), next))?);
        next = line.next;
        // Padding is taken off bytewise, and may have been the end of a character.
        Some((number, offset as u64, std::str::from_utf8(line.content).unwrap_or("\u{fffd}")))
    });
    lines.filter(|(.., line)| !line.is_empty())
}

/// The folders in a map's name may be those of the machine that made the file, so its bare name is tried too.
fn find_map(scenarios: &Path, name: &str) -> Result<PathBuf, String> {
    let written = name.replace('\\', "/");
    let bare = scenarios.with_file_name(written.rsplit('/').next().unwrap_or_default());
    let relative = scenarios.with_file_name("").join(&written);
    let missing = format!("there is no map at {bare:?}; put it there, or give it to `convert` with --map");
    [relative, bare, written.into()].into_iter().find(|path| path.is_file()).ok_or(missing)
}

fn open(path: &Path) -> io::Result<wrapping::Bytes> {
    wrapping::unwrap_all(Box::new(std::fs::File::open(path)?), &mut None, None)
}

fn read_text(path: &Path) -> io::Result<String> {
    /// This holds the largest map.
    const LONGEST: u64 = 1 << 30;
    let mut bytes = Vec::new();
    if open(path)?.take(LONGEST).read_to_end(&mut bytes)? as u64 == LONGEST {
        return Err(io::Error::other("it is longer than 1 GiB"));
    }
    Ok(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()))
}

fn malformed(path: &Path, line: u64, why: String) -> io::Error {
    let fault = Fault::of_line(line, "", Cause::Scenario(why));
    io::Error::other(InputError { file: printable_name(path), case: None, fault })
}
