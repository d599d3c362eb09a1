//! The state of one worker thread, which solves a unit of work and produces its `UnitResult`.
//!
//! A unit is the part of the input that one worker takes at a time.

use std::ops::ControlFlow;

use super::boards::{BoardSolver, fill_in_batched};
use super::options::Options;
use super::queries;
use super::result::UnitResult;
use super::room::Room;
use super::shared_scratch::SharedScratch;
use crate::input::{Cases, Found, ReadOptions, Segment, Unit, UnitEnd, Work};

/// A text buffer whose capacity exceeds this many bytes is freed instead of being reused.
pub const KEPT_TEXT: usize = 32 << 20;

/// A partial result is written early once it has this many events (errors and other items that are not
/// answers). This bounds memory use, because a malformed file may have an event on every line.
pub const MOST_EVENTS: usize = 1 << 12;

pub struct Worker<'a> {
    options: &'a Options,
    room: Room<'a>,
    boards: BoardSolver<'a>,
    /// A buffer for the rows of a case that cannot be used in place. They are copied here without their
    /// padding.
    tidied: Vec<u8>,
}

impl<'a> Worker<'a> {
    pub fn new(options: &'a Options, shared: &'a SharedScratch) -> Self {
        Self {
            options,
            room: Room::new(options, shared),
            boards: BoardSolver::new(options),
            tidied: Vec::new(),
        }
    }

    /// Solves `unit` into `result`. `buffer` holds the unit's text, unless the text is memory-mapped.
    ///
    /// Whenever `result` reaches `MOST_EVENTS` events, it is passed to `pass_on`. That callback must either
    /// empty `result` or return `Break` to stop the unit.
    pub fn solve(
        &mut self,
        unit: Unit,
        buffer: &[u8],
        result: &mut UnitResult,
        pass_on: impl FnMut(&mut UnitResult) -> ControlFlow<()>,
    ) {
        result.source = unit.source;
        if let Some(warning) = unit.warning() {
            result.push_event(warning);
        }
        result.end = Some(match unit.work {
            Work::Text(segment) => self.solve_text(&segment, buffer, result, pass_on),
            Work::Queries(queries) => queries::solve(queries, &mut self.room, self.options, result),
        });
    }

    fn solve_text(
        &mut self,
        segment: &Segment,
        buffer: &[u8],
        result: &mut UnitResult,
        mut pass_on: impl FnMut(&mut UnitResult) -> ControlFlow<()>,
    ) -> UnitEnd {
        let Options { problem, variant, keep_going, .. } = *self.options;
        let mut cases =
            Cases::new(segment, buffer, &mut self.tidied, ReadOptions { problem, engine: variant.engine });
        self.boards.start_segment();
        while let Some(found) = cases.next(
            #[inline(always)]
            |grid| self.boards.solve(grid, &mut self.room, result),
        ) {
            let Found::Event(event) = found else { continue };
            result.push_event(event);
            if result.faults > 0 && !keep_going {
                break;
            }
            if result.events.len() >= MOST_EVENTS {
                fill_in_batched(&mut self.room, result);
                if pass_on(result).is_break() {
                    break;
                }
            }
        }
        fill_in_batched(&mut self.room, result);
        let end = cases.finish();
        if end.is_truncated {
            result.clear();
        }
        if self.tidied.capacity() > KEPT_TEXT {
            self.tidied = Vec::new();
        }
        end
    }
}
