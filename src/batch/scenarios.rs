//! Answers a run of scenarios, with each map loaded once for all that follow each other on it.

use std::ops::Range;
use std::time::{Duration, Instant};

use gridrush_engines::{Cell, Ends, Refusal, Scratch, Terrain};

use super::result::SegmentResult;
use super::worker::Room;
use super::{Details, Options, Timing};
use crate::input::{Cause, Event, Fault, Scenarios, Trip};

/// Fills `result`, up to the first fault unless the run goes on after those.
pub fn solve(
    all: &Scenarios,
    trips: Range<usize>,
    room: &mut Room<'_>,
    options: &Options,
    result: &mut SegmentResult,
) {
    for run in all.trips[trips]
        .chunk_by(|one, next| matches!((&one.1, &next.1), (Ok(one), Ok(next)) if one.map == next.map))
    {
        match &run[0].1 {
            Err(fault) => result.push_event(Event::Fault(fault.clone())),
            Ok(first) => {
                let (terrain, trips) = (&all.maps[first.map].1, run.iter().flat_map(|(_, trip)| trip));
                room.with_scratch(terrain.problem(), terrain.grid(), |scratch| {
                    solve_on(terrain, trips, scratch, options, result)
                });
            }
        }
        if result.faults > 0 && !options.keep_going {
            return;
        }
    }
}

fn solve_on<'a>(
    terrain: &Terrain,
    trips: impl Iterator<Item = &'a Trip>,
    scratch: &mut Scratch,
    options: &Options,
    result: &mut SegmentResult,
) {
    let problem = terrain.problem();
    if options.paths {
        // The engines retrace only between a board's own ends.
        let mut board = terrain.clone();
        let mut search = |start, goal, path: &mut Vec<Cell>| {
            scratch.solve_with_path(problem, board.with_ends(start, goal), path)
        };
        trips.for_each(|trip| answer(terrain, trip, options, result, &mut search));
    } else {
        let mut queries = scratch.prepare(problem, terrain.grid()).map(|board| board.for_queries());
        let mut search =
            |start, goal, _: &mut Vec<Cell>| queries.as_mut().map_err(|refusal| *refusal)?.moves(start, goal);
        trips.for_each(|trip| answer(terrain, trip, options, result, &mut search));
    }
}

fn answer(
    terrain: &Terrain,
    &Trip { line, start, goal, .. }: &Trip,
    options: &Options,
    result: &mut SegmentResult,
    search: impl FnOnce(Cell, Cell, &mut Vec<Cell>) -> Result<Option<u32>, Refusal>,
) {
    let (began, ends) = (Instant::now(), terrain.judge(start, goal));
    let moves = match ends.moves(|| search(start, goal, &mut result.paths)) {
        Ok(moves) => moves,
        Err(refusal) => {
            // A terrain is a valid board, so only a specialist refuses it.
            let takes = if let Refusal::TakesOnly(takes) = refusal { takes } else { "other boards" };
            let cause = Cause::Unsuited { engine: options.variant.engine, takes };
            return result.push_event(Event::Fault(Fault::of_line(line, "", cause).into()));
        }
    };
    result.paths.extend((options.paths && ends == Ends::Equal).then_some(start));
    if options.timings || options.ends {
        let timing = Timing { parse: Duration::ZERO, search: began.elapsed() };
        result.details.push(Details { ends: [Some(start), Some(goal)], timing });
    }
    result.push_answer(terrain.problem(), terrain.grid(), moves);
}
