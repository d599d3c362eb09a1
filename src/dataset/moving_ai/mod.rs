//! Turns the Moving AI Lab's grid benchmarks into queen boards: one for each scenario, on its map.

mod map;
mod scenario;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Cases;
use gridrush_engines::family::FREE;
use gridrush_engines::{Board, Cell};

/// The scenarios of one file that make a board, and their maps.
#[derive(Default)]
pub struct Scenarios {
    maps: Vec<(PathBuf, Board)>,
    trips: Vec<Trip>,
    /// Scenarios left out for an end on a blocked cell.
    pub blocked: usize,
    /// Scenarios left out for starting at their goal.
    pub equal: usize,
}

#[derive(Clone, Copy)]
struct Trip {
    map: usize,
    start: Cell,
    goal: Cell,
}

impl Scenarios {
    /// Reads a `.scen` file, with the maps that it names or with `chosen_map` for them all.
    pub fn read(path: &Path, chosen_map: Option<&Path>) -> Result<Self> {
        let text = read_text(path)?;
        let mut all = Self::default();
        let mut loaded = HashMap::new();
        for scenario in scenario::parse(&text, path)? {
            let name = if chosen_map.is_some() { "" } else { scenario.map_name };
            if !loaded.contains_key(name) {
                let found = match chosen_map {
                    Some(map) => map.to_owned(),
                    None => find_map(path, name).with_context(|| place(path, scenario.line))?,
                };
                let board = map::parse(&read_text(&found)?, &found)?;
                loaded.insert(name, all.maps.len());
                all.maps.push((found, board));
            }
            all.add(&scenario, loaded[name]).with_context(|| place(path, scenario.line))?;
        }
        Ok(all)
    }

    fn add(&mut self, scenario: &scenario::Scenario<'_>, map: usize) -> Result<()> {
        let &scenario::Scenario { width, height, start, goal, .. } = scenario;
        let (path, board) = &self.maps[map];
        ensure!(
            (width, height) == (board.cols(), board.rows()),
            "the scenario is for a map {width} wide and {height} high, but {path:?} is {} wide and {} high",
            board.cols(),
            board.rows()
        );
        if board[start] != FREE || board[goal] != FREE {
            self.blocked += 1;
        } else if start == goal {
            self.equal += 1;
        } else {
            self.trips.push(Trip { map, start, goal });
        }
        Ok(())
    }

    pub fn count(&self) -> u64 {
        self.trips.len() as u64
    }

    pub fn map_paths(&self) -> impl Iterator<Item = &Path> {
        self.maps.iter().map(|(path, _)| path.as_path())
    }

    /// Keeps the middle one of each of `count` equal stretches, since the files run from short to long.
    pub fn thin_to(&mut self, count: u64) {
        let all = self.count();
        if count < all {
            let middles = (0..count).map(|stretch| (2 * stretch + 1) * all / (2 * count));
            self.trips = middles.map(|index| self.trips[index as usize]).collect();
        }
    }
}

impl Cases for Scenarios {
    fn sides(&self, case: u64) -> (usize, usize) {
        let (_, board) = &self.maps[self.trips[case as usize].map];
        (board.rows(), board.cols())
    }

    fn board(&self, case: u64) -> Board {
        let Trip { map, start, goal } = self.trips[case as usize];
        let mut board = self.maps[map].1.clone();
        board[start] = b'S';
        board[goal] = b'F';
        board
    }
}

/// A map lies beside its scenarios. The folders in its name are those of the machine that made the file.
fn find_map(scenarios: &Path, name: &str) -> Result<PathBuf> {
    let beside = scenarios.with_file_name(name.rsplit(['/', '\\']).next().unwrap_or(name));
    ensure!(beside.is_file(), "there is no map at {beside:?}; name it with --map");
    Ok(beside)
}

fn read_text(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}

fn place(path: &Path, line: usize) -> String {
    format!("{}:{line}", path.display())
}
