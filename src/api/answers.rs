//! The iterator over a `Dataset`'s answers. A background thread solves the dataset and sends the answers to
//! it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::JoinHandle;
use std::{fmt, io};

use gridrush_engines::{Cell, Problem};

use crate::Error;
use crate::batch::{self, Answer, Options, Sink};
use crate::input::{InputError, Place, Source};

/// The solving thread sends its answers to the iterator once this many have accumulated. An answer with a
/// path counts once for each cell of the path.
const BUNDLE: usize = 4096;

type Bundle = Vec<Result<OwnedAnswer, Error>>;

/// An [`Answer`] that owns its path instead of borrowing it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OwnedAnswer {
    /// The case's number in the dataset, counting from 1. Invalid cases are counted too.
    pub case: u64,
    /// The problem that the case was solved as.
    pub problem: Problem,
    /// The board's height.
    pub rows: usize,
    /// The board's width.
    pub cols: usize,
    /// The fewest moves, or `None` if there is no path.
    pub moves: Option<u32>,
    /// One shortest path of `moves + 1` cells, start first, if paths were asked for and there is one.
    pub path: Option<Vec<Cell>>,
}

impl From<&Answer<'_>> for OwnedAnswer {
    fn from(&Answer { case, problem, rows, cols, moves, path, .. }: &Answer<'_>) -> Self {
        Self { case, problem, rows, cols, moves, path: path.map(<[Cell]>::to_vec) }
    }
}

/// The iterator returned by [`Dataset::answers`](crate::Dataset::answers).
#[must_use = "dropping it ends the run"]
pub struct Answers {
    current: std::vec::IntoIter<Result<OwnedAnswer, Error>>,
    running: Option<AnswerThread>,
}

struct AnswerThread {
    bundles: Receiver<Bundle>,
    stop: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Answers {
    pub(super) fn start(source: Source, options: Options) -> Self {
        let (sender, bundles) = mpsc::sync_channel(2);
        let stop = Arc::new(AtomicBool::new(false));
        let options = Options { keep_going: true, stop: Some(stop.clone()), ..options };
        let started = std::thread::Builder::new().name("gridrush".into()).spawn(move || {
            let mut sink = Bundler { sender, bundle: Vec::new(), weight: 0 };
            let ending = batch::run(vec![source], &options, &mut sink);
            sink.bundle.extend(ending.err().map(Err));
            // Ignore a failed flush, which only means that the iterator has been dropped.
            _ = sink.flush();
        });
        match started {
            Ok(thread) => Self {
                current: Vec::new().into_iter(),
                running: Some(AnswerThread { bundles, stop, thread }),
            },
            Err(error) => Self { current: vec![Err(Error::Threads(error))].into_iter(), running: None },
        }
    }
}

impl Iterator for Answers {
    type Item = Result<OwnedAnswer, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.current.len() == 0 {
            match self.running.as_ref()?.bundles.recv() {
                Ok(bundle) => self.current = bundle.into_iter(),
                // The thread has ended. Propagate its panic, if any, so that a panic is not mistaken for the
                // end of the dataset.
                Err(_) => self
                    .running
                    .take()?
                    .thread
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            }
        }
        self.current.next()
    }
}

impl std::iter::FusedIterator for Answers {}

impl Drop for Answers {
    fn drop(&mut self) {
        if let Some(AnswerThread { bundles, stop, thread }) = self.running.take() {
            stop.store(true, Ordering::Relaxed);
            drop(bundles);
            _ = thread.join();
        }
    }
}

impl fmt::Debug for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answers").finish_non_exhaustive()
    }
}

struct Bundler {
    sender: SyncSender<Bundle>,
    bundle: Bundle,
    weight: usize,
}

impl Bundler {
    fn push(&mut self, item: Result<OwnedAnswer, Error>, weight: usize) -> io::Result<()> {
        self.bundle.push(item);
        self.weight += weight;
        if self.weight < BUNDLE { Ok(()) } else { self.flush() }
    }
}

impl Sink for Bundler {
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        self.push(Ok(answer.into()), answer.path.map_or(1, <[Cell]>::len))
    }

    fn fault(&mut self, error: &InputError, _: Option<Place>) -> io::Result<()> {
        self.push(Err(Error::Input(error.clone().into())), 1)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.weight = 0;
        self.sender.send(std::mem::take(&mut self.bundle)).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}
