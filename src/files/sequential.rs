//! Reads a dataset's cases one after another on the caller's thread, checked but not solved.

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
    /// Its number in the dataset, from 1.
    pub number: u64,
    pub problem: Problem,
    pub grid: Grid<'a>,
    /// Only a scenario's ends can be blocked or equal. Its grid is then no valid board, but can be looked at.
    pub ends: Ends,
}

/// How reading has ended.
pub enum Read<T> {
    /// The caller has had enough.
    Stopped(T),
    Whole {
        cases: u64,
        begins_with_count: bool,
    },
}

/// Hears how the reading goes.
pub trait ReadObserver {
    fn advance(&self, _bytes: u64) {}

    fn remark(&self, _remark: &InputRemark) {}
}

pub struct Unobserved;

impl ReadObserver for Unobserved {}

/// Shows each case to `visit` until that breaks. A fault before then ends the reading. Without a `problem`, each case's is
/// recognised from its cells.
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

/// The problem of a source's first case.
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
        // A truncation is the cause of whatever else looked wrong.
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

/// Passes the waiting remarks on, and fails at the first fault.
fn heed(numbering: &mut Numbering, observer: &dyn ReadObserver) -> Result<(), Error> {
    while let Some(notice) = numbering.next_notice() {
        match notice {
            Notice::Remark(remark) => observer.remark(&remark),
            Notice::Fault { error, .. } => return Err(Error::Input(error.into())),
        }
    }
    Ok(())
}

/// A source's cases, broken ones included, and its [lines](UnitEnd::lines).
#[derive(Clone, Copy, Default)]
pub struct Extent {
    pub lines: u64,
    pub cases: u64,
}

/// The extent of a source, as far as it can be read.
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
