//! Reads a dataset's cases one after another on the caller's thread, checked but not solved.

use std::ops::ControlFlow;

use gridrush_engines::{AUTO, Ends, Grid, Problem, Recogniser, Scratch, Variant};

use super::reader::Item;
use super::{
    Cases, Count, Entry, Event, Feed, Notice, Numbering, OpenOptions, ReadOptions, Source, Unpacker,
};
use crate::Error;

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
pub trait Observer {
    fn advance(&self, _bytes: u64) {}

    fn note(&self, _note: &str) {}
}

pub struct Unobserved;

impl Observer for Unobserved {}

/// Shows each case to `visit` until that breaks. A fault before then ends the reading. Without a `problem`, each case's is
/// recognised from its cells.
pub fn read_cases<T>(
    source: Source,
    problem: Option<Problem>,
    observer: &dyn Observer,
    mut visit: impl FnMut(Case<'_>) -> ControlFlow<T>,
) -> Result<Read<T>, Error> {
    let mut numbering = Numbering::new(vec![source.name.clone()], false, Count::default());
    let mut feed = Feed::new(vec![source], OpenOptions { problem, ..OpenOptions::default() }, SEGMENT_BYTES);
    let (mut scratch, mut recogniser) = (Scratch::new(Variant::default()), Recogniser::new(problem));
    let (mut buffer, mut tidied, mut unpacker) = (Vec::new(), Vec::new(), Unpacker::default());
    let heed = |notice| match notice {
        Some(Notice::Fault { error, .. }) => Err(Error::Input(error.into())),
        Some(Notice::Note(note)) => {
            observer.note(&note);
            Ok(())
        }
        None => Ok(()),
    };
    while let Some(segment) =
        feed.next_segment(&mut unpacker, &mut buffer).map_err(|(_, error)| numbering.unopened(0, error))?
    {
        if let Some((all, trips)) = segment.scenarios() {
            for (_, trip) in &all.trips[trips] {
                let trip = match trip {
                    Ok(trip) => trip,
                    Err(fault) => {
                        heed(numbering.add_event(0, Event::Fault(fault.clone())))?;
                        continue;
                    }
                };
                let (number, terrain) = (numbering.add_cases(0, 1).case, &all.maps[trip.map].1);
                let (board, ends) =
                    (terrain.picture(trip.start, trip.goal), terrain.judge(trip.start, trip.goal));
                if let ControlFlow::Break(found) =
                    visit(Case { number, problem: terrain.problem(), grid: board.grid(), ends })
                {
                    return Ok(Read::Stopped(found));
                }
            }
        }
        let mut cases = Cases::new(&segment, &buffer, &mut tidied, ReadOptions { problem, engine: AUTO });
        let mut outcome = Ok(());
        while outcome.is_ok() {
            let check = |grid: Grid<'_>| {
                let problem =
                    recogniser.find(grid, |problem| scratch.prepare(problem, grid).map(|_| problem))?;
                Ok(visit(Case { number: numbering.add_cases(0, 1).case, problem, grid, ends: Ends::Apart }))
            };
            match cases.next(check) {
                Some(Entry::Case(ControlFlow::Break(found))) => return Ok(Read::Stopped(found)),
                Some(Entry::Case(ControlFlow::Continue(()))) => {}
                Some(Entry::Event(event)) => outcome = heed(numbering.add_event(0, event)),
                None => break,
            }
        }
        let end = cases.finish();
        // A truncation is the cause of whatever else looked wrong.
        if !end.is_truncated {
            outcome?;
        }
        feed.passed(0, end.reached);
        observer.advance(end.raw_bytes);
        heed(numbering.end_segment(0, end)?)?;
    }
    Ok(Read::Whole {
        cases: numbering.count.cases,
        begins_with_count: numbering.ended.file.leading_cases == 0,
    })
}

/// A source's lines and its cases, broken ones included, as far as it can be read. Scenarios know their own lines, so they
/// have none.
pub fn count_lines_and_cases(source: Source) -> (u64, u64) {
    let mut feed = Feed::new(vec![source], OpenOptions::default(), SEGMENT_BYTES);
    let (mut buffer, mut unpacker, mut lines, mut cases) = (Vec::new(), Unpacker::default(), 0, 0);
    while let Ok(Some(segment)) = feed.next_segment(&mut unpacker, &mut buffer) {
        let mut reader = segment.reader(&buffer);
        cases += reader.by_ref().filter(|item| matches!(item, Item::Case(_) | Item::Stray(_))).count() as u64;
        cases += segment.scenarios().map_or(0, |(_, trips)| trips.len() as u64);
        lines += reader.lines_passed();
        segment.release_up_to(reader.offset());
        feed.passed(0, reader.offset());
    }
    (lines, cases)
}
