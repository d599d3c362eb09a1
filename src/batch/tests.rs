//! Tests the worker pool together with the input reader. The tests split the input at arbitrary offsets, and
//! lower the size limits so that small inputs reach them.

#[path = "../../tests/cli/datasets.rs"]
mod datasets;

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use datasets::{damaged_dataset, dataset, seeded};
use gridrush_engines::{AUTO, Grid, Refusal, TEXTBOOK, Variant};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::input::{
    Cases, ChunkSource, Declined, InputError, Place, ReadEvent, ReadOptions, TextBuffers, Unit, Work,
};

/// A sink that records every answer and every error message as text.
#[derive(Default)]
struct Transcript(String);

impl Sink for Transcript {
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        let Answer { case, problem, rows, cols, moves, .. } = answer;
        writeln!(self.0, "{case}: {problem} {rows}x{cols} {moves:?}").map_err(io::Error::other)
    }

    fn fault(&mut self, error: &InputError, _: Option<Place>) -> io::Result<()> {
        writeln!(self.0, "{error}").map_err(io::Error::other)
    }
}

/// Solves `source` with `keep_going` set, and returns all answers and error messages as one string.
fn transcript(mut source: Source, range_size: usize, engine: &'static str, threads: usize) -> String {
    source.name = "dataset".into();
    let variant = Variant { engine, ..Variant::default() };
    let threads = NonZeroUsize::new(threads);
    let options = Options {
        variant,
        threads,
        range_size: NonZeroUsize::new(range_size),
        keep_going: true,
        ..Options::default()
    };
    let mut transcript = Transcript::default();
    match run(vec![source], &options, &mut transcript) {
        Ok(_) => transcript.0,
        Err(error) => format!("{}{error}\n", transcript.0),
    }
}

fn file_of(text: &[u8]) -> tempfile::NamedTempFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    file
}

fn mapped(text: &[u8], range_size: usize, engine: &'static str, threads: usize) -> String {
    transcript(Source::file(file_of(text).path()), range_size, engine, threads)
}

/// Solves `text` as a stream whose chunk sizes cycle through `sizes`. A size of zero simulates a pause in the
/// input.
fn streamed(mut text: &[u8], sizes: &[usize], engine: &'static str, threads: usize) -> String {
    let cut =
        |&size: &usize| (!text.is_empty()).then(|| text.split_off(..size.min(text.len())).unwrap().to_vec());
    let chunks: Vec<_> = sizes.iter().chain(&[1]).cycle().map_while(cut).collect();
    transcript(Source::chunks("", Chunks(chunks.into_iter())), 0, engine, threads)
}

struct Chunks<I>(I);

impl<I: Iterator<Item = Vec<u8>> + Send> ChunkSource for Chunks<I> {
    fn more(&mut self, text: &mut Vec<u8>) -> ReadEvent {
        let Some(chunk) = self.0.next() else { return ReadEvent::End { warning: None } };
        text.extend_from_slice(&chunk);
        if chunk.is_empty() { ReadEvent::Silence } else { ReadEvent::Bytes }
    }

    fn consumed(&self) -> u64 {
        0
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn any_mix_of_spellings_cut_anywhere_gives_the_clean_answers(
        (clean, spelt) in dataset(), sizes in vec(prop_oneof![0..3usize, 0..200usize], 0..6), range in 1..300usize, threads in 1..4usize,
    ) {
        let expected = streamed(clean.as_bytes(), &[usize::MAX], TEXTBOOK, 1);
        prop_assert!(!expected.contains("dataset"), "{expected}");
        prop_assert_eq!(&mapped(spelt.as_bytes(), range, AUTO, threads), &expected);
        prop_assert_eq!(&streamed(spelt.as_bytes(), &sizes, AUTO, threads), &expected);
    }

    #[test]
    fn damage_gives_the_same_errors_however_the_text_is_cut(
        bytes in damaged_dataset(), sizes in vec(1..200usize, 0..6), range in 1..300usize, threads in 1..4usize,
    ) {
        let whole = mapped(&bytes, 1 << 20, TEXTBOOK, 1);
        prop_assert_eq!(&mapped(&bytes, range, AUTO, threads), &whole);
        prop_assert_eq!(&streamed(&bytes, &sizes, AUTO, threads), &whole);
    }
}

#[test]
fn workers_stop_taking_text_while_the_sink_is_behind() {
    const CHUNKS: usize = 300;
    let taken = Arc::new(AtomicUsize::new(0));
    let chunk = "1 2\nSF\n".repeat(100).into_bytes();
    let counter = taken.clone();
    let chunks =
        std::iter::repeat_n(chunk, CHUNKS).inspect(move |_| _ = counter.fetch_add(1, Ordering::Relaxed));
    let options =
        Options { threads: NonZeroUsize::new(4), most_in_flight: Some(10_000), ..Options::default() };
    let mut furthest_ahead = 0;
    let mut sink = |answer: &Answer<'_>| {
        // Sleep to let the workers run ahead of the sink. The assertion below does not depend on the sleep's
        // length.
        if answer.case == 1 {
            std::thread::sleep(Duration::from_millis(300));
        }
        furthest_ahead = furthest_ahead.max(taken.load(Ordering::Relaxed) - answer.case as usize / 100);
        Ok(())
    };
    let summary = run(vec![Source::chunks("", Chunks(chunks))], &options, &mut sink).unwrap();
    // Each chunk adds at least its 700 bytes of text to the bytes in flight. Each worker may also have taken
    // one chunk beyond the limit.
    assert!(
        summary.cases == 100 * CHUNKS as u64 && furthest_ahead <= 10_000 / 700 + 4 + 2,
        "{furthest_ahead}"
    );
}

#[test]
fn a_segment_with_an_event_on_every_line_is_passed_on_in_parts_and_in_order() {
    let lines = 3 * worker::MOST_EVENTS;
    let text = format!("1 2\nSF\n{}1 2\nSF\n{}", "7\n".repeat(lines), "0\n".repeat(lines)).repeat(3);
    let whole = mapped(text.as_bytes(), 1 << 30, AUTO, 1);
    assert_eq!(whole.matches("promises 7").count(), 3 * lines);
    assert!(
        whole == mapped(text.as_bytes(), 1000, AUTO, 3)
            && whole == streamed(text.as_bytes(), &[5000], AUTO, 3)
    );

    let options = Options::default();
    let file = file_of(text.as_bytes());
    let mut feed = Feed::new(vec![Source::file(file.path())], OpenOptions::default(), 1 << 30);
    let unit = feed.next_unit(&mut TextBuffers::default()).unwrap().unwrap();
    let shared = shared_scratch::SharedScratch::new(options.variant, None);
    let mut result = Default::default();
    worker::Worker::new(&options, &shared).solve(unit, &[], &mut result, |part| {
        assert_eq!(part.events.len(), worker::MOST_EVENTS);
        part.clear();
        std::ops::ControlFlow::Continue(())
    });
    assert!(result.events.len() < worker::MOST_EVENTS);
}

/// Each header (`rows cols` line) in these files declares a large board, and the following lines happen to
/// end where its rows would. Checking each such board in full would take quadratic time.
#[test]
fn false_headers_do_not_have_the_same_text_checked_again_and_again() {
    for unit in ["20000 7\n".to_owned(), format!("2000 99\n2{}\n", ".".repeat(90))] {
        let file = file_of(unit.repeat(400_000 / unit.len()).as_bytes());
        let mut feed = Feed::new(vec![Source::file(file.path())], OpenOptions::default(), 4096);
        let mut tidied = Vec::new();
        let mut checked = 0;
        while let Some(Unit { work: Work::Text(segment), .. }) =
            feed.next_unit(&mut TextBuffers::default()).unwrap()
        {
            let mut cases =
                Cases::new(&segment, &[], &mut tidied, ReadOptions { problem: None, engine: AUTO });
            let mut refuse = |grid: Grid<'_>| -> Result<(), Declined> {
                checked += grid.area();
                Err(Refusal::BreaksRules.into())
            };
            while cases.next(&mut refuse).is_some() {}
        }
        assert!((1..=400_000).contains(&checked), "{checked} cells were checked");
    }
}
