//! Solves one case of a text dataset: detects which problem it poses, runs the engine, and records the
//! answer.

use std::time::Instant;

use gridrush_engines::{
    Descriptor, Grid, Method, PROBLEMS, Problem, Recogniser, Refusal, Scratch, SearchLog, Tile,
};

use super::answer::{CaseTimes, Details};
use super::options::Options;
use super::result::UnitResult;
use super::room::Room;
use crate::input::{Declined, Event, recognise};

/// Unless the user chose a problem, the first boards of each segment (the text that a worker takes at a time)
/// are scanned for characters that suggest they were meant for a different problem. The scan stops after
/// about this many bytes per segment.
const GLANCE: usize = 16 << 10;

pub struct BoardSolver<'a> {
    options: &'a Options,
    recogniser: Recogniser,
    end_spellings: [EndSpellings; PROBLEMS.len()],
    /// The number of bytes of the `GLANCE` allowance that remain for the current segment.
    glance: usize,
}

/// The characters that mark a problem's start and its goal.
#[derive(Clone, Copy)]
struct EndSpellings {
    start: [u8; 2],
    goal: [u8; 2],
}

impl<'a> BoardSolver<'a> {
    pub fn new(options: &'a Options) -> Self {
        let end_spellings = PROBLEMS.map(|problem| EndSpellings {
            start: problem.spellings_of(Tile::Start),
            goal: problem.spellings_of(Tile::Goal),
        });
        Self { options, recogniser: Recogniser::new(options.problem), end_spellings, glance: 0 }
    }

    pub fn start_segment(&mut self) {
        self.glance = if self.options.problem.is_none() { GLANCE } else { 0 };
    }

    /// Solves the board and appends its record to `result`. A small board may be queued in a batch instead.
    /// Its record then has no move count until [`fill_in_batched`] is called.
    #[inline(always)]
    pub fn solve(
        &mut self,
        grid: Grid<'_>,
        room: &mut Room<'_>,
        result: &mut UnitResult,
    ) -> Result<(), Declined> {
        let Self { options, recogniser, end_spellings, .. } = self;
        let is_detailed = options.paths || options.timings || options.ends;
        let problem = recognise(
            recogniser,
            grid,
            #[inline(always)]
            |problem| {
                if !is_detailed && room.push_to_batch(problem, &grid, result.records.len())? {
                    result.finished_by.count(Method::Lanes);
                    result.push_answer(problem, grid, None);
                    return Ok(problem);
                }
                let mut log = SearchLog::default();
                let moves = room.with_scratch(
                    problem,
                    grid,
                    #[inline(always)]
                    |scratch| match is_detailed {
                        false => Ok(scratch.prepare(problem, grid)?.solve_logged(&mut log)),
                        true => solve_in_detail(
                            problem,
                            grid,
                            end_spellings[problem as usize],
                            scratch,
                            options,
                            &mut log,
                            result,
                        ),
                    },
                )??;
                result.finished_by.count(log.finished_by());
                result.push_answer(problem, grid, moves);
                Ok(problem)
            },
        )?;
        if self.glance > 0 {
            self.glance_at(problem, grid, result);
        }
        Ok(())
    }

    #[inline(never)]
    fn glance_at(&mut self, problem: Problem, grid: Grid<'_>, result: &mut UnitResult) {
        self.glance = self.glance.saturating_sub(grid.span().len().min(Descriptor::GLANCE));
        if let Some(remark) = Descriptor::of(problem).hint_for(grid) {
            result.push_event(Event::Remark(remark));
            self.glance = 0;
        }
    }
}

/// Solves the boards that are still queued in batches, and writes the move counts of all batched boards into
/// their records.
pub fn fill_in_batched(room: &mut Room<'_>, result: &mut UnitResult) {
    room.finish_batches().for_each(|solved| result.records[solved.number].moves = Some(solved.moves));
}

/// Solves a board, and appends to `result` whichever of its path, start and goal, and timings `options`
/// requests.
#[inline(never)]
fn solve_in_detail(
    problem: Problem,
    grid: Grid<'_>,
    spellings: EndSpellings,
    scratch: &mut Scratch,
    options: &Options,
    log: &mut SearchLog,
    result: &mut UnitResult,
) -> Result<Option<u32>, Refusal> {
    let mut ends = [None; 2];
    let mut has_many_goals = false;
    if options.ends {
        let mut goals = grid.find(spellings.goal);
        ends = [grid.find(spellings.start).next(), goals.next()];
        has_many_goals = goals.next().is_some();
    }
    let now = || options.timings.then(Instant::now);
    let first = result.paths.len();
    let began = now();
    let mut loaded = began;
    let moves = if options.paths || has_many_goals {
        scratch.solve_with_path_logged(problem, grid, log, &mut result.paths)?
    } else {
        let board = scratch.prepare(problem, grid)?;
        loaded = now();
        board.solve_logged(log)
    };
    let timing = began
        .zip(loaded)
        .map(|(began, loaded)| CaseTimes { parse: loaded - began, search: loaded.elapsed() });
    if has_many_goals {
        ends[1] = result.paths[first..].last().copied();
    }
    if !options.paths {
        result.paths.clear();
    }
    if options.timings || options.ends {
        result.details.push(Details { ends, timing: timing.unwrap_or_default() });
    }
    Ok(moves)
}
