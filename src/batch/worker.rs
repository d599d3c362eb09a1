//! One worker: solves a segment's cases with scratch that it keeps or borrows.

use std::ops::ControlFlow;
use std::time::Instant;

use gridrush_engines::{Cell, Descriptor, Grid, PROBLEMS, Problem, Recogniser, Refusal, Scratch, Tile};

use super::result::SegmentResult;
use super::shared_scratch::SharedScratch;
use super::{Details, Options, Timing, scenarios};
use crate::input::{Cases, Entry, Event, ReadOptions, Segment};

/// A case that needs no more than this is solved in the worker's own scratch, outside the memory budget.
const OWN_SCRATCH: usize = 1 << 20;

/// Up to this many cells, a case is not worth asking about.
const SMALL_CASE: usize = 64 * 64;

/// A buffer for text that has grown past this is not kept.
pub const KEPT_TEXT: usize = 32 << 20;

/// A result is passed on early once it has this many events. A broken file may have one on every line.
pub const MOST_EVENTS: usize = 1 << 12;

/// So much of a segment's boards, and of any one, is searched for a character that hints at other rules.
const GLANCE: usize = 16 << 10;
const GLANCE_AT_BOARD: usize = 4 << 10;

pub struct Worker<'a> {
    solver: Solver<'a>,
    /// Rows without their padding, for cases that are not clean.
    tidied: Vec<u8>,
}

struct Solver<'a> {
    options: &'a Options,
    recogniser: Recogniser,
    room: Room<'a>,
    /// For each problem, the spellings of its start and of its goal.
    end_spellings: [[[u8; 2]; 2]; PROBLEMS.len()],
    /// How much of this segment may still be searched for a character that hints at other rules.
    glance: usize,
}

/// The scratch that a worker can use.
pub struct Room<'a> {
    own: Scratch,
    shared: &'a SharedScratch,
    is_tracing: bool,
}

impl<'a> Worker<'a> {
    pub fn new(options: &'a Options, shared: &'a SharedScratch) -> Self {
        let room =
            Room { own: Scratch::new(options.variant), shared, is_tracing: options.paths || options.ends };
        let end_spellings =
            PROBLEMS.map(|problem| [Tile::Start, Tile::Goal].map(|end| problem.spellings_of(end)));
        let solver =
            Solver { options, recogniser: Recogniser::new(options.problem), room, end_spellings, glance: 0 };
        Self { solver, tidied: Vec::new() }
    }

    /// Fills `result`, and gives the offset where reading stopped. `pass_on` must empty a result that has grown
    /// too large, or else break.
    pub fn solve_segment(
        &mut self,
        segment: &Segment,
        buffer: &[u8],
        result: &mut SegmentResult,
        mut pass_on: impl FnMut(&mut SegmentResult) -> ControlFlow<()>,
    ) -> usize {
        let Options { problem, variant, keep_going, .. } = *self.solver.options;
        let mut cases =
            Cases::new(segment, buffer, &mut self.tidied, ReadOptions { problem, engine: variant.engine });
        result.source = segment.source;
        if let Some((all, trips)) = segment.scenarios() {
            scenarios::solve(all, trips, &mut self.solver.room, self.solver.options, result);
        }
        self.solver.glance = if problem.is_none() { GLANCE } else { 0 };
        while let Some(entry) = cases.next(|grid| self.solver.solve(grid, result)) {
            let Entry::Event(event) = entry else { continue };
            result.push_event(event);
            if (result.faults > 0 && !keep_going)
                || (result.events.len() >= MOST_EVENTS && pass_on(result).is_break())
            {
                break;
            }
        }
        let end = cases.finish();
        if end.is_truncated {
            result.clear();
        }
        if self.tidied.capacity() > KEPT_TEXT {
            self.tidied = Vec::new();
        }
        result.end.insert(end).reached
    }
}

impl Room<'_> {
    /// Runs `solve` in the worker's own scratch, or in a larger one from the budget.
    #[inline(always)]
    pub fn with_scratch<T>(
        &mut self,
        problem: Problem,
        grid: Grid<'_>,
        solve: impl FnOnce(&mut Scratch) -> T,
    ) -> T {
        // A board that has no footprint is refused before anything is allocated.
        let footprint = if grid.area() <= SMALL_CASE {
            0
        } else {
            self.own.footprint(problem, grid, self.is_tracing).unwrap_or(0)
        };
        if footprint <= OWN_SCRATCH {
            solve(&mut self.own)
        } else {
            self.shared.lend((problem, grid.rows(), grid.cols()), footprint, solve)
        }
    }
}

impl Solver<'_> {
    #[inline]
    fn solve(&mut self, grid: Grid<'_>, result: &mut SegmentResult) -> Result<(), Refusal> {
        let Self { options, recogniser, room, end_spellings, .. } = self;
        let problem = recogniser.find(
            grid,
            #[inline(always)]
            |problem| {
                let moves = room.with_scratch(
                    problem,
                    grid,
                    #[inline(always)]
                    |scratch| match options.paths || options.timings || options.ends {
                        false => Ok(scratch.prepare(problem, grid)?.solve()),
                        true => solve_in_detail(
                            (problem, end_spellings[problem as usize]),
                            grid,
                            scratch,
                            options,
                            result,
                        ),
                    },
                )?;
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
    fn glance_at(&mut self, problem: Problem, grid: Grid<'_>, result: &mut SegmentResult) {
        let cells = &grid.span()[..grid.span().len().min(GLANCE_AT_BOARD)];
        self.glance = self.glance.saturating_sub(cells.len());
        if let Some((byte, remark)) = Descriptor::of(problem).mistakable
            && memchr::memchr(byte, cells).is_some()
        {
            result.push_event(Event::Remark(remark));
            self.glance = 0;
        }
    }
}

#[inline(never)]
fn solve_in_detail(
    (problem, [starts, goals]): (Problem, [[u8; 2]; 2]),
    grid: Grid<'_>,
    scratch: &mut Scratch,
    options: &Options,
    result: &mut SegmentResult,
) -> Result<Option<u32>, Refusal> {
    let (mut ends, mut has_many_goals): ([Option<Cell>; 2], _) = ([None; 2], false);
    if options.ends {
        let mut goals = grid.find(goals);
        (ends, has_many_goals) = ([grid.find(starts).next(), goals.next()], goals.next().is_some());
    }
    let now = || options.timings.then(Instant::now);
    let (first, began) = (result.paths.len(), now());
    let (loaded, moves) = if options.paths || has_many_goals {
        (began, scratch.solve_with_path(problem, grid, &mut result.paths)?)
    } else {
        let board = scratch.prepare(problem, grid)?;
        (now(), board.solve())
    };
    let timing =
        began.zip(loaded).map(|(began, loaded)| Timing { parse: loaded - began, search: loaded.elapsed() });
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
