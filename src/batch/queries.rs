//! Answers the queries of Moving AI `.scen` files. A query is a start and a goal on a map. A map is loaded
//! into the engine once for each run of consecutive queries on that map within a unit of work. If paths are
//! requested, it is loaded again for every query.

use std::time::{Duration, Instant};

use gridrush_engines::{Cell, Ends, Refusal, Scratch, SearchLog, Terrain};

use super::answer::{CaseTimes, Details};
use super::options::Options;
use super::result::UnitResult;
use super::room::Room;
use crate::input::{Cause, Event, Fault, MapQueries, Query, Scenarios, UnitEnd};

pub fn solve(unit: Scenarios, room: &mut Room<'_>, options: &Options, result: &mut UnitResult) -> UnitEnd {
    for MapQueries { map, queries } in &unit.maps {
        let terrain = &map.terrain;
        let solved = room.with_scratch(terrain.problem(), terrain.grid(), |scratch| {
            solve_on(terrain, queries, scratch, options, result)
        });
        if let Err(shortage) = solved {
            queries.iter().for_each(|query| fail(query, Cause::NoMemory(shortage), result));
        }
    }
    unit.faults.into_iter().for_each(|fault| result.push_event(Event::Fault(fault.into())));
    unit.end
}

fn solve_on(
    terrain: &Terrain,
    queries: &[Query],
    scratch: &mut Scratch,
    options: &Options,
    result: &mut UnitResult,
) {
    let problem = terrain.problem();
    if options.paths {
        // The engines can return a path only between the start and goal that are marked on a board. Copy the
        // map, so that each query's start and goal can be marked on the copy.
        let mut board = terrain.clone();
        let mut search = |start, goal, log: &mut SearchLog, path: &mut Vec<Cell>| {
            scratch.solve_with_path_logged(problem, board.with_ends(start, goal), log, path)
        };
        queries.iter().for_each(|query| answer(terrain, query, options, result, &mut search));
    } else {
        let mut loaded = scratch.prepare(problem, terrain.grid()).map(|board| board.for_queries());
        let mut search = |start, goal, log: &mut SearchLog, _: &mut Vec<Cell>| {
            loaded.as_mut().map_err(|refusal| *refusal)?.moves_logged(start, goal, log)
        };
        queries.iter().for_each(|query| answer(terrain, query, options, result, &mut search));
    }
}

fn answer(
    terrain: &Terrain,
    query: &Query,
    options: &Options,
    result: &mut UnitResult,
    search: impl FnOnce(Cell, Cell, &mut SearchLog, &mut Vec<Cell>) -> Result<Option<u32>, Refusal>,
) {
    let Query { start, goal, .. } = *query;
    let began = Instant::now();
    let ends = terrain.judge(start, goal);
    let mut log = SearchLog::default();
    let moves = match ends.moves(|| search(start, goal, &mut log, &mut result.paths)) {
        Ok(moves) => moves,
        Err(refusal) => {
            // A `Terrain` is always a valid board, so the error must come from an engine that supports only
            // some boards.
            let takes = if let Refusal::TakesOnly(takes) = refusal { takes } else { "other boards" };
            return fail(query, Cause::Unsuited { engine: options.variant.engine, takes }, result);
        }
    };
    if ends == Ends::Apart {
        result.finished_by.count(log.finished_by());
    }
    result.paths.extend((options.paths && ends == Ends::Equal).then_some(start));
    if options.timings || options.ends {
        let timing = CaseTimes { parse: Duration::ZERO, search: began.elapsed() };
        result.details.push(Details { ends: [Some(start), Some(goal)], timing });
    }
    result.push_answer(terrain.problem(), terrain.grid(), moves);
}

fn fail(query: &Query, cause: Cause, result: &mut UnitResult) {
    result.push_event(Event::Fault(Fault::of_line(query.line, "", cause).into()));
}
