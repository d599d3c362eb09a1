//! The workers' loop, and the queue that puts their results back in order.
//!
//! Work in flight is bounded by its weight in bytes, not by a number of segments. One slow case therefore
//! holds the others up only once they are many megabytes of answers ahead.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::in_order::InOrder;
use super::ordered::OrderedOutput;
use super::result::SegmentResult;
use super::shared_scratch::SharedScratch;
use super::worker::{KEPT_TEXT, Worker};
use super::{Formatter, Options, Position, Sink, Summary, Workers};
use crate::Error;
use crate::input::{Feed, Next, Parcel, Place, Unpacker};

/// The weight that may be in flight, or so much for each of many threads.
const IN_FLIGHT: usize = 64 << 20;
const IN_FLIGHT_PER_THREAD: usize = 8 << 20;

pub fn run<S: Sink>(
    feed: Feed,
    (formatter, output): (Option<&dyn Formatter>, OrderedOutput<'_, S>),
    options: &Options,
    threads: usize,
) -> Result<Summary, Error> {
    let Position { source, count, .. } = options.start;
    let next = Place { source, case: count.cases + 1, case_in_file: count.cases_in_file + 1 };
    let pool = Pool {
        feed: Mutex::new((feed, 0)),
        queue: Mutex::new(Queue { next, ..Queue::default() }),
        changed: Condvar::new(),
        formatter,
        stop: options.stop.as_deref(),
        output: Mutex::new(output),
        most_in_flight: options.most_in_flight.unwrap_or(IN_FLIGHT.max(threads * IN_FLIGHT_PER_THREAD)),
    };
    let shared = SharedScratch::new(options.variant, options.memory);
    let work = || pool.work(Worker::new(options, &shared));
    // The calling thread is a worker too.
    let helpers =
        match (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build()) {
            Some(Err(error)) if options.threads.is_some() => {
                return Err(Error::Threads(std::io::Error::other(error)));
            }
            // Where no thread can be started, and no number was asked for, the caller does all the work.
            built => built.and_then(Result::ok),
        };
    match &helpers {
        Some(helpers) => helpers.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| work());
            work();
        }),
        None => work(),
    }
    let mut queue = lock(&pool.queue);
    let (threads, memory_wait) = (if helpers.is_some() { threads } else { 1 }, shared.waited());
    let workers =
        Workers { threads, busy: queue.busy.saturating_sub(memory_wait), serial: queue.serial, memory_wait };
    queue.error.take().map_or(Ok(Summary { workers, ..lock(&pool.output).summary() }), Err)
}

struct Pool<'a, S> {
    /// The feed, and the number of its next segment.
    feed: Mutex<(Feed, u64)>,
    queue: Mutex<Queue>,
    changed: Condvar,
    formatter: Option<&'a dyn Formatter>,
    output: Mutex<OrderedOutput<'a, S>>,
    most_in_flight: usize,
    stop: Option<&'a AtomicBool>,
}

#[derive(Default)]
struct Queue {
    /// The results that wait for their cases' numbers, and the place that is given out next.
    solved: InOrder<SegmentResult>,
    next: Place,
    /// The results that wait to be written.
    formatted: InOrder<SegmentResult>,
    spare: Vec<SegmentResult>,
    in_flight: usize,
    /// A worker is passing results to the output.
    writing: bool,
    /// A worker waits for the queue to change.
    awaited: bool,
    stopped: bool,
    error: Option<Error>,
    busy: Duration,
    serial: Duration,
}

impl<S: Sink> Pool<'_, S> {
    fn work(&self, mut worker: Worker<'_>) {
        let _on_panic = StopOnPanic(self);
        let (mut buffer, mut unpacker) = (Vec::new(), Unpacker::default());
        let mut passed = None;
        loop {
            let mut feed = lock(&self.feed);
            let Some(mut result) = self.wait_for_room() else { return };
            let began = Instant::now();
            if let Some((source, offset)) = passed.take() {
                feed.0.passed(source, offset);
            }
            buffer.clear();
            let parcel = match feed.0.next(&mut buffer) {
                Next::Done => return,
                Next::Silence => continue,
                Next::Parcel(parcel) => Some(parcel),
                Next::Unopened(source, error) => {
                    (result.source, result.unopened) = (source, Some(error));
                    None
                }
            };
            let (number, text_weight) = (feed.1, buffer.len() + parcel.as_ref().map_or(0, |it| it.weight()));
            feed.1 += 1;
            let mut queue = lock(&self.queue);
            queue.in_flight += text_weight;
            queue.serial += began.elapsed();
            drop((queue, feed));

            passed = parcel.and_then(|parcel| {
                self.solve((number, parcel), &mut worker, (&mut unpacker, &mut buffer), &mut result)
            });
            if buffer.capacity() > KEPT_TEXT {
                (buffer, unpacker) = Default::default();
            }
            self.deliver(number, result, text_weight, began);
        }
    }

    /// Fills `result`, and gives the source and the offset where reading stopped.
    fn solve(
        &self,
        (number, parcel): (u64, Parcel),
        worker: &mut Worker<'_>,
        (unpacker, buffer): (&mut Unpacker, &mut Vec<u8>),
        result: &mut SegmentResult,
    ) -> Option<(usize, usize)> {
        let pass_on = |part: &mut SegmentResult| self.write_early(number, part);
        let mut feed = match parcel.open(unpacker, buffer) {
            Ok(segment) => {
                return Some((segment.source, worker.solve_segment(&segment, buffer, result, pass_on)));
            }
            Err(feed) => feed,
        };
        // The later numbers have been given out, so all segments of this feed go under one.
        loop {
            match feed.next_segment(unpacker, buffer) {
                Ok(segment) => worker.solve_segment(&segment?, buffer, result, pass_on),
                Err((source, error)) => {
                    (result.source, result.unopened) = (source, Some(error));
                    return None;
                }
            };
            pass_on(result).continue_value()?;
        }
    }

    /// The queue, once it is `ready` or the run has stopped.
    fn wait_until(&self, ready: impl Fn(&Queue) -> bool) -> MutexGuard<'_, Queue> {
        let mut queue = lock(&self.queue);
        while !ready(&queue) && !queue.stopped {
            queue.awaited = true;
            queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        queue
    }

    /// An empty result once there is room for more work, or `None` if the run has stopped.
    fn wait_for_room(&self) -> Option<SegmentResult> {
        let mut queue = self.wait_until(|queue| queue.in_flight <= self.most_in_flight);
        let is_wanted = self.stop.is_none_or(|stop| !stop.load(Ordering::Relaxed));
        (is_wanted && !queue.stopped).then(|| queue.spare.pop().unwrap_or_default())
    }

    /// Writes the first part of a segment's result, once all segments before it are out.
    fn write_early(&self, number: u64, part: &mut SegmentResult) -> ControlFlow<()> {
        let mut queue = self.wait_until(|queue| queue.formatted.next == number && !queue.writing);
        if !queue.stopped {
            queue = self.format(queue, part);
            queue = self.write(queue, part);
        }
        if queue.stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn deliver(&self, number: u64, result: SegmentResult, text_weight: usize, began: Instant) {
        let mut queue = lock(&self.queue);
        queue.in_flight = queue.in_flight + result.weight() - text_weight;
        queue.solved.put(number, result);
        while !queue.stopped {
            if !queue.writing
                && let Some((_, mut result)) = queue.formatted.take()
            {
                let weight = result.weight();
                queue = self.write(queue, &mut result);
                queue.in_flight -= weight;
                queue.spare.push(result);
            } else if let Some((number, mut result)) = queue.solved.take() {
                let weight = result.weight();
                queue = self.format(queue, &mut result);
                queue.in_flight = queue.in_flight + result.weight() - weight;
                queue.formatted.put(number, result);
            } else {
                break;
            }
        }
        queue.busy += began.elapsed();
        if std::mem::take(&mut queue.awaited) {
            self.changed.notify_all();
        }
    }

    /// Gives the next case numbers to a result, and spells it out while other workers do so with the next.
    fn format<'q>(
        &'q self,
        mut queue: MutexGuard<'q, Queue>,
        result: &mut SegmentResult,
    ) -> MutexGuard<'q, Queue> {
        let Some(formatter) = self.formatter else { return queue };
        let is_new_file = result.source != queue.next.source;
        let first = if is_new_file {
            Place { source: result.source, case_in_file: 1, ..queue.next }
        } else {
            queue.next
        };
        queue.next = first.after(result.cases());
        drop(queue);
        result.format(formatter, first);
        lock(&self.queue)
    }

    /// The sink may be slow, so it runs with the queue unlocked, and the other workers leave their results.
    fn write<'q>(
        &'q self,
        mut queue: MutexGuard<'q, Queue>,
        result: &mut SegmentResult,
    ) -> MutexGuard<'q, Queue> {
        queue.writing = true;
        drop(queue);
        let began = Instant::now();
        let written = lock(&self.output).write(result);
        queue = lock(&self.queue);
        queue.serial += began.elapsed();
        queue.writing = false;
        if let Err(error) = written {
            (queue.stopped, queue.error) = (true, Some(error));
        }
        queue
    }
}

/// A worker that panics never delivers, and the others must not wait for it.
struct StopOnPanic<'p, 'a, S>(&'p Pool<'a, S>);

impl<S> Drop for StopOnPanic<'_, '_, S> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.queue).stopped = true;
            self.0.changed.notify_all();
        }
    }
}

/// A panic stops the run and is passed on by rayon, so a poisoned lock needs no second one.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
