//! One worker: reads a segment's cases and solves them with scratch that it keeps.

use std::sync::Mutex;
use std::time::Instant;

use super::harvest::{Event, Harvest, Record};
use super::{Options, Timing};
use crate::grid::{Grid, Refusal};
use crate::input::{Case, Cause, End, Fault, Item, Reader, Segment};
use crate::solver::{Extras, Problem, Scratch};

/// The workers' own scratch stays within this many bytes in all. A case that needs more than a worker's
/// share waits for the one scratch that they have in common.
const SCRATCH_BUDGET: u64 = 2 << 30;

/// Below this many cells, no case comes near a share.
const SMALL_CASE: usize = 1 << 14;

/// A buffer for text that has grown past this is not kept.
pub const KEPT_TEXT: usize = 32 << 20;

pub struct Worker<'a> {
    options: &'a Options,
    own: Scratch,
    share: usize,
    common: &'a Mutex<Scratch>,
    /// Rows without their padding, for cases that are not clean.
    tidied: Vec<u8>,
}

impl<'a> Worker<'a> {
    pub fn new(options: &'a Options, threads: usize, common: &'a Mutex<Scratch>) -> Self {
        let share = (SCRATCH_BUDGET / threads as u64) as usize;
        Self { options, own: Scratch::new(options.variant), share, common, tidied: Vec::new() }
    }

    /// Fills `harvest`, and gives the offset where reading stopped.
    pub fn reap(&mut self, segment: Segment, buffer: &[u8], harvest: &mut Harvest) -> usize {
        let (mut reached, mut looked_wrong) = (0, false);
        if let Some(mut reader) = segment.reader(buffer) {
            let start = reader.offset();
            looked_wrong = self.read(&mut reader, harvest);
            reached = reader.offset();
            (harvest.lines, harvest.bytes) = (reader.lines_passed(), (reached - start) as u64);
        }
        let intact = segment.finish(reached, looked_wrong);
        if intact.is_err() {
            harvest.clear();
        }
        (harvest.source, harvest.raw_bytes) = (segment.source, segment.raw_bytes);
        harvest.streamed = segment.is_streamed();
        harvest.end = intact.map_or_else(|fault| Some(End::Failed(fault)), |()| segment.end);
        if self.tidied.capacity() > KEPT_TEXT {
            self.tidied = Vec::new();
        }
        reached
    }

    /// Says whether there was a fault.
    fn read(&mut self, reader: &mut Reader<'_>, harvest: &mut Harvest) -> bool {
        let mut faulty = false;
        loop {
            while let Some((grid, after)) = reader.clean_case()
                && self.solve(grid, harvest).is_ok()
            {
                *reader = after;
            }
            let event = match reader.next() {
                None => return faulty,
                Some(Item::Title { line }) => Event::Title { line },
                Some(Item::Count { cases, line }) => Event::Count { cases, line },
                Some(Item::Stray(fault)) => Event::Fault(fault.into()),
                Some(Item::Case(case)) => match self.solve_untidy(case, harvest) {
                    Ok(()) => continue,
                    Err(fault) => Event::Fault(fault.into()),
                },
            };
            faulty |= matches!(event, Event::Fault(_));
            harvest.push_event(event);
            if faulty && !self.options.keep_going {
                return true;
            }
        }
    }

    fn solve_untidy(&mut self, case: Case<'_>, harvest: &mut Harvest) -> Result<(), Fault> {
        let mut tidied = std::mem::take(&mut self.tidied);
        let solved =
            case.tidy(&mut tidied).ok_or(Refusal::Invalid).and_then(|grid| self.solve(grid, harvest));
        self.tidied = tidied;
        solved.map_err(|refusal| {
            case.diagnose(self.options.problem).unwrap_or_else(|| {
                let engine = self.options.variant.engine;
                let takes = match (case.likely_problem(), refusal) {
                    (Problem::Queen, _) if Problem::Queen.engine(engine).is_none() => "mazes",
                    (_, Refusal::TakesOnly(takes)) if case.likely_problem().engine(engine).is_some() => takes,
                    _ => "queen boards",
                };
                case.fault_at_header(Cause::Unsuited { engine, takes })
            })
        })
    }

    #[inline]
    fn solve(&mut self, grid: Grid<'_>, harvest: &mut Harvest) -> Result<(), Refusal> {
        let Self { options, share, common, .. } = *self;
        let began = options.timings.then(Instant::now);
        let mut loaded_at = began;
        let mut extras =
            Extras { path: options.paths.then_some(&mut harvest.paths), loaded_at: loaded_at.as_mut() };
        let solution = self.own.recognise(options.problem, |own, problem| {
            if grid.area() < SMALL_CASE || own.footprint(problem, grid, options.paths) <= share {
                own.solve_as(problem, grid, &mut extras)
            } else {
                common.lock().expect("another worker panicked").solve_as(problem, grid, &mut extras)
            }
        })?;
        if let Some((began, loaded_at)) = began.zip(loaded_at) {
            harvest.timings.push(Timing { parse: loaded_at - began, search: loaded_at.elapsed() });
        }
        if options.boards {
            harvest.boards.push(grid.into());
        }
        harvest.records.push(Record { solution, rows: grid.rows() as u32, cols: grid.cols() as u32 });
        Ok(())
    }
}
