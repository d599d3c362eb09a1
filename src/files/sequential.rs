//! Reads a dataset's cases sequentially on the calling thread. The cases are validated but not solved.

use std::ops::ControlFlow;

use gridrush_engines::{AUTO, Ends, Grid, Problem, Recogniser, Scratch, Variant};

use crate::Error;
use crate::headroom::{self, Headroom};
use crate::input::{
    Cases, Count, Event, Feed, Found, InputRemark, MapQueries, Notice, Numbering, OpenOptions, ReadOptions,
    Scenarios, Segment, Source, TextBuffers, UnitEnd, Work, recognise,
};

const SEGMENT_BYTES: usize = 512 << 10;

/// A valid case.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// The case's 1-based number in the dataset.
    pub number: u64,
    pub problem: Problem,
    pub grid: Grid<'a>,
    /// Whether the start and the goal are distinct, equal or blocked. They can be equal or blocked only in a
    /// case from a Moving AI `.scen` file; `grid` is then not a valid board, but can still be displayed.
    pub ends: Ends,
}

/// How `read_cases` ended.
pub enum Read<T> {
    /// The `visit` callback stopped the reading early, with this value.
    Stopped(T),
    Whole {
        cases: u64,
        begins_with_count: bool,
    },
}

/// Receives progress updates, notes and warnings while a dataset is read.
pub trait ReadObserver {
    fn advance(&self, _bytes: u64) {}

    fn remark(&self, _remark: &InputRemark) {}
}

pub struct Unobserved;

impl ReadObserver for Unobserved {}

/// Calls `visit` with each case until it returns `ControlFlow::Break`. An input error before that point stops
/// the reading and is returned. If `problem` is `None`, each case's problem is detected from its cells.
pub fn read_cases<T>(
    source: Source,
    problem: Option<Problem>,
    observer: &dyn ReadObserver,
    visit: impl FnMut(Case<'_>) -> ControlFlow<T>,
) -> Result<Read<T>, Error> {
    let mut visitor = Visitor {
        visit,
        observer,
        problem,
        numbering: Numbering::new(vec![source.name.clone()], false, Count::default()),
        recogniser: Recogniser::new(problem),
        scratch: Scratch::new(Variant::default()),
        headroom: Headroom::asking(headroom::ask_system),
        tidied: Vec::new(),
    };
    let mut feed = Feed::new(vec![source], OpenOptions { problem, ..OpenOptions::default() }, SEGMENT_BYTES);
    let mut buffers = TextBuffers::default();
    while let Some(unit) = feed.next_unit(&mut buffers)? {
        if let Some(warning) = unit.warning() {
            visitor.numbering.add_event(0, warning);
        }
        let flow = match unit.work {
            Work::Text(segment) => visitor.visit_text(&segment, &buffers.text)?,
            Work::Queries(queries) => visitor.visit_queries(queries)?,
        };
        let end = match flow {
            ControlFlow::Break(found) => return Ok(Read::Stopped(found)),
            ControlFlow::Continue(end) => end,
        };
        feed.passed(0, end.reached);
        observer.advance(end.raw_bytes);
        visitor.numbering.end_unit(0, end);
        heed(&mut visitor.numbering, observer)?;
    }
    let Numbering { count, ended, .. } = visitor.numbering;
    Ok(Read::Whole { cases: count.cases, begins_with_count: ended.file.leading_cases == 0 })
}

/// Returns the problem of the first case in `source`, or `None` if there is no case.
pub fn first_problem(source: Source, problem: Option<Problem>) -> Result<Option<Problem>, Error> {
    Ok(match read_cases(source, problem, &Unobserved, |case| ControlFlow::Break(case.problem))? {
        Read::Stopped(problem) => Some(problem),
        Read::Whole { .. } => None,
    })
}

struct Visitor<'a, V> {
    visit: V,
    observer: &'a dyn ReadObserver,
    problem: Option<Problem>,
    numbering: Numbering,
    recogniser: Recogniser,
    scratch: Scratch,
    headroom: Headroom,
    tidied: Vec<u8>,
}

impl<T, V: FnMut(Case<'_>) -> ControlFlow<T>> Visitor<'_, V> {
    fn visit_text(&mut self, segment: &Segment, buffer: &[u8]) -> Result<ControlFlow<T, UnitEnd>, Error> {
        let Self { visit, observer, problem, numbering, recogniser, scratch, headroom, tidied } = self;
        let mut cases = Cases::new(segment, buffer, tidied, ReadOptions { problem: *problem, engine: AUTO });
        let mut outcome = Ok(());
        while outcome.is_ok() {
            let check = |grid: Grid<'_>| {
                let problem = recognise(recogniser, grid, |problem| {
                    headroom.check(grid, || scratch.footprint(problem, grid, false))?;
                    scratch.prepare(problem, grid)?;
                    Ok(problem)
                })?;
                Ok(visit(Case { number: numbering.add_cases(0, 1).case, problem, grid, ends: Ends::Apart }))
            };
            let flow = match cases.next(check) {
                Some(Found::Case(flow)) => flow,
                Some(Found::Event(event)) => {
                    numbering.add_event(0, event);
                    ControlFlow::Continue(())
                }
                None => break,
            };
            outcome = heed(numbering, *observer);
            if let ControlFlow::Break(found) = flow {
                return Ok(ControlFlow::Break(found));
            }
        }
        let end = cases.finish();
        // If the input was truncated, ignore any other error, because it is only a symptom of the truncation.
        if !end.is_truncated {
            outcome?;
        }
        Ok(ControlFlow::Continue(end))
    }

    fn visit_queries(&mut self, unit: Scenarios) -> Result<ControlFlow<T, UnitEnd>, Error> {
        for MapQueries { map, queries } in &unit.maps {
            for query in queries {
                let board = map.terrain.picture(query.start, query.goal);
                let case = Case {
                    number: self.numbering.add_cases(0, 1).case,
                    problem: map.terrain.problem(),
                    grid: board.grid(),
                    ends: map.terrain.judge(query.start, query.goal),
                };
                if let ControlFlow::Break(found) = (self.visit)(case) {
                    return Ok(ControlFlow::Break(found));
                }
            }
        }
        unit.faults.into_iter().for_each(|fault| self.numbering.add_event(0, Event::Fault(fault.into())));
        heed(&mut self.numbering, self.observer).map(|()| ControlFlow::Continue(unit.end))
    }
}

/// Forwards the pending notes and warnings to `observer`, and returns the first pending input error, if any.
fn heed(numbering: &mut Numbering, observer: &dyn ReadObserver) -> Result<(), Error> {
    while let Some(notice) = numbering.next_notice() {
        match notice {
            Notice::Remark(remark) => observer.remark(&remark),
            Notice::Fault { error, .. } => return Err(Error::Input(error.into())),
        }
    }
    Ok(())
}

/// The number of cases in a source, including invalid ones, and its number of [lines](UnitEnd::lines).
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub lines: u64,
    pub cases: u64,
}

/// Counts the lines and cases of `source`. If reading fails, returns the counts up to that point.
pub fn measure(source: Source) -> Extent {
    let mut feed = Feed::new(vec![source], OpenOptions::default(), SEGMENT_BYTES);
    let mut buffers = TextBuffers::default();
    let mut extent = Extent::default();
    while let Ok(Some(unit)) = feed.next_unit(&mut buffers) {
        let (cases, end) = match unit.work {
            Work::Text(segment) => segment.skim(&buffers.text),
            Work::Queries(unit) => (
                (unit.maps.iter().map(|it| it.queries.len()).sum::<usize>() + unit.faults.len()) as u64,
                unit.end,
            ),
        };
        extent.cases += cases;
        extent.lines += end.lines;
        feed.passed(0, end.reached);
    }
    extent
}
