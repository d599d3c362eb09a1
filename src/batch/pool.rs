//! The workers' loop, and the queue that puts their harvests back in order.
//!
//! Work in flight is bounded by its weight in bytes, not by a number of segments. One slow case therefore
//! holds the others up only once they are many megabytes of answers ahead.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::harvest::{Event, Harvest};
use super::ledger::Ledger;
use super::worker::{KEPT_TEXT, Worker};
use super::{Error, Options, Sink, Summary};
use crate::input::{Feed, Next};
use crate::solver::Scratch;

/// No new segment is taken while streamed text and waiting harvests weigh more than this.
const MAX_IN_FLIGHT: usize = 64 << 20;

pub fn run<S: Sink>(
    feed: Feed,
    ledger: Ledger<'_, S>,
    options: &Options,
    threads: usize,
) -> Result<Summary, Error> {
    let pool = Pool {
        feed: Mutex::new((feed, 0)),
        queue: Mutex::default(),
        room: Condvar::new(),
        ledger: Mutex::new(ledger),
    };
    let common = Mutex::new(Scratch::new(options.variant));
    let work = || pool.work(Worker::new(options, threads, &common));
    if threads == 1 {
        work();
    } else {
        // The calling thread is a worker too.
        let helpers = rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build();
        helpers.map_err(|error| Error::Threads(std::io::Error::other(error)))?.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| work());
            work();
        });
    }
    let (mut queue, mut ledger) = (lock(&pool.queue), lock(&pool.ledger));
    let summary =
        Summary { threads, busy: queue.busy, serial: queue.serial, ..std::mem::take(&mut ledger.summary) };
    queue.error.take().map_or(Ok(summary), Err)
}

struct Pool<'a, S> {
    /// With the number of the next segment.
    feed: Mutex<(Feed, u64)>,
    queue: Mutex<Queue>,
    room: Condvar,
    ledger: Mutex<Ledger<'a, S>>,
}

#[derive(Default)]
struct Queue {
    /// Harvests that wait for an earlier one. The front is segment `oldest`.
    waiting: VecDeque<Option<Harvest>>,
    oldest: u64,
    spare: Vec<Harvest>,
    in_flight: usize,
    /// A worker is passing harvests to the ledger.
    draining: bool,
    /// A worker waits for room.
    crowded: bool,
    stopped: bool,
    error: Option<Error>,
    busy: Duration,
    serial: Duration,
}

impl<S: Sink> Pool<'_, S> {
    fn work(&self, mut worker: Worker<'_>) {
        let _on_panic = StopOnPanic(self);
        let mut buffer = Vec::new();
        let mut passed = None;
        loop {
            let mut feed = lock(&self.feed);
            let Some(mut harvest) = self.wait_for_room() else { return };
            let began = Instant::now();
            if let Some((source, offset)) = passed.take() {
                feed.0.passed(source, offset);
            }
            buffer.clear();
            let segment = match feed.0.next(&mut buffer) {
                Next::Done => return,
                Next::Silence => continue,
                Next::Segment(segment) => Some(segment),
                Next::Unopened(source, error) => {
                    harvest.source = source;
                    harvest.push_event(Event::Unopened(error));
                    None
                }
            };
            let number = feed.1;
            feed.1 += 1;
            let mut queue = lock(&self.queue);
            queue.in_flight += buffer.len();
            queue.serial += began.elapsed();
            drop((queue, feed));

            passed = segment.map(|segment| (segment.source, worker.reap(segment, &buffer, &mut harvest)));
            let text_weight = buffer.len();
            if buffer.capacity() > KEPT_TEXT {
                buffer = Vec::new();
            }
            self.deliver(number, harvest, text_weight, began);
        }
    }

    /// An empty harvest once there is room for more work, or `None` if the run has stopped.
    fn wait_for_room(&self) -> Option<Harvest> {
        let mut queue = lock(&self.queue);
        while queue.in_flight > MAX_IN_FLIGHT && !queue.stopped {
            queue.crowded = true;
            queue = self.room.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        (!queue.stopped).then(|| queue.spare.pop().unwrap_or_default())
    }

    fn deliver(&self, number: u64, harvest: Harvest, text_weight: usize, began: Instant) {
        let mut queue = lock(&self.queue);
        queue.in_flight = queue.in_flight + harvest.weight() - text_weight;
        let place = (number - queue.oldest) as usize;
        if queue.waiting.len() <= place {
            queue.waiting.resize_with(place + 1, || None);
        }
        queue.waiting[place] = Some(harvest);

        // The sink may be slow, so it runs with the queue unlocked, and the others leave their harvests.
        while !queue.draining
            && !queue.stopped
            && let Some(mut harvest) = queue.waiting.front_mut().and_then(Option::take)
        {
            queue.waiting.pop_front();
            queue.oldest += 1;
            queue.draining = true;
            drop(queue);
            let (weight, entering) = (harvest.weight(), Instant::now());
            let entered = lock(&self.ledger).enter(&mut harvest);
            harvest.clear();
            queue = lock(&self.queue);
            queue.serial += entering.elapsed();
            queue.draining = false;
            queue.in_flight -= weight;
            queue.spare.push(harvest);
            if let Err(error) = entered {
                (queue.stopped, queue.error) = (true, Some(error));
            }
        }
        queue.busy += began.elapsed();
        if std::mem::take(&mut queue.crowded) {
            self.room.notify_all();
        }
    }
}

/// A worker that panics never delivers, and the others must not wait for it.
struct StopOnPanic<'p, 'a, S>(&'p Pool<'a, S>);

impl<S> Drop for StopOnPanic<'_, '_, S> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.queue).stopped = true;
            self.0.room.notify_all();
        }
    }
}

/// A panic stops the run and is passed on by rayon, so a poisoned lock needs no second one.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
