//! One worker: solves a segment's cases with scratch that it keeps or borrows.

use std::ops::ControlFlow;
use std::time::Instant;

use gridrush_engines::{Grid, Problem, Recogniser, Refusal, Scratch};

use super::result::{Record, SegmentResult};
use super::shared_scratch::SharedScratch;
use super::{Options, Timing};
use crate::input::{Cases, Entry, Event, ReadOptions, Segment};

/// A case that needs no more than this is solved in the worker's own scratch, outside the memory budget.
const OWN_SCRATCH: usize = 1 << 20;

/// Up to this many cells, a case is not worth asking about.
const SMALL_CASE: usize = 64 * 64;

/// A buffer for text that has grown past this is not kept.
pub const KEPT_TEXT: usize = 32 << 20;

/// A result is passed on early once it has this many events. A broken file may have one on every line.
pub const MOST_EVENTS: usize = 1 << 12;

pub struct Worker<'a> {
    solver: Solver<'a>,
    /// Rows without their padding, for cases that are not clean.
    tidied: Vec<u8>,
}

struct Solver<'a> {
    options: &'a Options,
    recogniser: Recogniser,
    own: Scratch,
    shared: &'a SharedScratch,
}

impl<'a> Worker<'a> {
    pub fn new(options: &'a Options, shared: &'a SharedScratch) -> Self {
        let (recogniser, own) = (Recogniser::new(options.problem), Scratch::new(options.variant));
        Self { solver: Solver { options, recogniser, own, shared }, tidied: Vec::new() }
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
        while let Some(entry) = cases.next(|grid| self.solver.solve(grid, result)) {
            let Entry::Event(event) = entry else { continue };
            let is_fault = matches!(event, Event::Fault(_));
            result.faults += u64::from(is_fault);
            result.events.push((result.records.len(), event));
            if (is_fault && !keep_going) || (result.events.len() >= MOST_EVENTS && pass_on(result).is_break())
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

impl Solver<'_> {
    #[inline]
    fn solve(&mut self, grid: Grid<'_>, result: &mut SegmentResult) -> Result<(), Refusal> {
        let Self { options, recogniser, own, shared } = self;
        recogniser.find(grid, |problem| {
            let footprint =
                if grid.area() <= SMALL_CASE { 0 } else { own.footprint(problem, grid, options.paths)? };
            if footprint <= OWN_SCRATCH {
                solve_as(problem, grid, own, options, result)
            } else {
                shared.lend((problem, grid.rows(), grid.cols()), footprint, |lent| {
                    solve_as(problem, grid, lent, options, result)
                })
            }
        })
    }
}

#[inline(always)]
fn solve_as(
    problem: Problem,
    grid: Grid<'_>,
    scratch: &mut Scratch,
    options: &Options,
    result: &mut SegmentResult,
) -> Result<(), Refusal> {
    let moves = if options.paths {
        scratch.solve_with_path(problem, grid, &mut result.paths)?
    } else if options.timings {
        let began = Instant::now();
        let board = scratch.prepare(problem, grid)?;
        let (loaded_at, moves) = (Instant::now(), board.solve());
        result.timings.push(Timing { parse: loaded_at - began, search: loaded_at.elapsed() });
        moves
    } else {
        scratch.prepare(problem, grid)?.solve()
    };
    result.cells += grid.area() as u64;
    result.records.push(Record { problem, moves, rows: grid.rows() as u32, cols: grid.cols() as u32 });
    Ok(())
}
