//! Turns Moving AI scenarios into boards: one for each, on its map.

use std::path::Path;

use gridrush_engines::{Board, Ends, Problem};

use super::Cases;
use crate::Error;
use crate::input::{InputError, Scenarios, Trip, open_error, printable_name};

/// The scenarios of one file that make a board.
pub struct Converted {
    scenarios: Scenarios,
    trips: Vec<Trip>,
    /// Scenarios left out for an end on a blocked cell.
    pub blocked: usize,
    /// Scenarios left out for starting at their goal.
    pub equal: usize,
}

impl Converted {
    /// Reads a `.scen` file, with the maps that it names or with `chosen_map` for them all.
    pub fn read(path: &Path, chosen_map: Option<&Path>, problem: Problem) -> Result<Self, Error> {
        let file = printable_name(path);
        let mut scenarios =
            Scenarios::read(path, chosen_map, problem).map_err(|error| open_error(&file, error))?;
        let (mut trips, mut blocked, mut equal) = (Vec::new(), 0, 0);
        for (_, trip) in std::mem::take(&mut scenarios.trips) {
            let trip = trip.map_err(|fault| {
                Error::Input(InputError { file: file.clone(), case: None, fault: *fault }.into())
            })?;
            match scenarios.maps[trip.map].1.judge(trip.start, trip.goal) {
                Ends::Blocked => blocked += 1,
                Ends::Equal => equal += 1,
                Ends::Apart => trips.push(trip),
            }
        }
        Ok(Self { scenarios, trips, blocked, equal })
    }

    pub fn count(&self) -> u64 {
        self.trips.len() as u64
    }

    pub fn map_paths(&self) -> impl Iterator<Item = &Path> {
        self.scenarios.maps.iter().map(|(path, _)| path.as_path())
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

impl Cases for Converted {
    fn sides(&self, case: u64) -> (usize, usize) {
        self.scenarios.maps[self.trips[case as usize].map].1.size()
    }

    fn board(&self, case: u64) -> Board {
        let Trip { map, start, goal, .. } = self.trips[case as usize];
        self.scenarios.maps[map].1.picture(start, goal)
    }
}
