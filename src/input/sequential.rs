//! Reads a dataset's cases one after another on the caller's thread, checked but not solved.

use std::ops::ControlFlow;

use gridrush_engines::{AUTO, Grid, Problem, Recogniser, Scratch, Variant};

use super::{Cases, Entry, Feed, Next, Notice, Numbering, ReadOptions, Source, Unpacker};
use crate::Error;

const SEGMENT_BYTES: usize = 512 << 10;

/// A valid case.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    /// Its number in the dataset, from 1.
    pub number: u64,
    pub problem: Problem,
    pub grid: Grid<'a>,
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

/// Shows each case to `visit` until that breaks. A fault before then ends the reading.
pub fn read_cases<T>(
    source: Source,
    observer: &dyn Observer,
    mut visit: impl FnMut(Case<'_>) -> ControlFlow<T>,
) -> Result<Read<T>, Error> {
    let sources = vec![source];
    let mut numbering = Numbering::new(&sources, false);
    let mut feed = Feed::new(sources, None, SEGMENT_BYTES);
    let (mut scratch, mut recogniser) = (Scratch::new(Variant::default()), Recogniser::new(None));
    let (mut buffer, mut tidied, mut unpacker) = (Vec::new(), Vec::new(), Unpacker::default());
    let heed = |notice| match notice {
        Some(Notice::Fault { error, .. }) => Err(Error::Input(error.into())),
        Some(Notice::Note(note)) => {
            observer.note(&note);
            Ok(())
        }
        None => Ok(()),
    };
    loop {
        let segment = match feed.next(&mut buffer) {
            Next::Parcel(parcel) => parcel.open(&mut unpacker, &mut buffer),
            Next::Silence => continue,
            Next::Unopened(source, error) => return Err(numbering.unopened(source, error)),
            Next::Done => break,
        };
        let mut cases =
            Cases::new(&segment, &buffer, &mut tidied, ReadOptions { problem: None, engine: AUTO });
        let mut outcome = Ok(());
        while outcome.is_ok() {
            let check = |grid: Grid<'_>| {
                let problem =
                    recogniser.find(grid, |problem| scratch.prepare(problem, grid).map(|_| problem))?;
                Ok(visit(Case { number: numbering.add_cases(1), problem, grid }))
            };
            match cases.next(check) {
                Some(Entry::Case(ControlFlow::Break(found))) => return Ok(Read::Stopped(found)),
                Some(Entry::Case(ControlFlow::Continue(()))) => {}
                Some(Entry::Event(event)) => outcome = heed(numbering.add_event(segment.source, event)),
                None => break,
            }
        }
        let end = cases.finish();
        // A truncation is the cause of whatever else looked wrong.
        if !end.is_truncated {
            outcome?;
        }
        feed.passed(segment.source, end.reached);
        observer.advance(end.raw_bytes);
        heed(numbering.end_segment(segment.source, end)?)?;
    }
    Ok(Read::Whole { cases: numbering.cases, begins_with_count: numbering.boundary.leading_cases == 0 })
}
