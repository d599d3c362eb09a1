//! The main loop of the worker threads, and the queue that puts their results back into input order.
//!
//! A unit is the part of the input that a worker takes from the `Feed` at a time. It is "in flight" from the
//! time a worker takes it until its answers are written. The limit on work in flight is in bytes of memory
//! (its "weight"), not in units. One slow case therefore blocks the other workers only after they have
//! produced many megabytes of later answers.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::in_order::InOrder;
use super::lock::lock;
use super::options::{Options, ResumePoint};
use super::ordered::OrderedOutput;
use super::result::UnitResult;
use super::shared_scratch::SharedScratch;
use super::sink::{Formatter, Sink};
use super::summary::{Summary, Workers};
use super::worker::{KEPT_TEXT, Worker};
use crate::Error;
use crate::input::{Feed, Next, Parcel, Place, TextBuffers};

/// The default limit on the bytes in flight is `IN_FLIGHT`, or `IN_FLIGHT_PER_THREAD` for each thread if that
/// is more.
const IN_FLIGHT: usize = 64 << 20;
const IN_FLIGHT_PER_THREAD: usize = 8 << 20;

pub fn run<S: Sink>(
    feed: Feed,
    formatter: Option<&dyn Formatter>,
    output: OrderedOutput<'_, S>,
    options: &Options,
    threads: usize,
) -> Result<Summary, Error> {
    let ResumePoint { source, count, .. } = options.start;
    let next = Place { source, case: count.cases + 1, case_in_file: count.cases_in_file + 1 };
    let pool = Pool {
        supply: Mutex::new(Supply { feed, next_number: 0 }),
        queue: Mutex::new(WorkQueue { next, ..WorkQueue::default() }),
        changed: Condvar::new(),
        formatter,
        stop: options.stop.as_deref(),
        output: Mutex::new(output),
        most_in_flight: options.most_in_flight.unwrap_or(IN_FLIGHT.max(threads * IN_FLIGHT_PER_THREAD)),
    };
    let shared = SharedScratch::new(options.variant, options.memory);
    let work = || pool.work(Worker::new(options, &shared));
    // Start one thread fewer than `threads`, because the calling thread is a worker too.
    let helpers =
        match (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build()) {
            Some(Err(error)) if options.threads.is_some() => {
                return Err(Error::Threads(std::io::Error::other(error)));
            }
            // If threads cannot be started and the user did not ask for a thread count, the calling thread
            // does all the work.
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
    let threads = if helpers.is_some() { threads } else { 1 };
    let memory_wait = shared.waited();
    let workers =
        Workers { threads, busy: queue.busy.saturating_sub(memory_wait), serial: queue.serial, memory_wait };
    queue.error.take().map_or(Ok(Summary { workers, ..lock(&pool.output).summary() }), Err)
}

struct Pool<'a, S> {
    supply: Mutex<Supply>,
    queue: Mutex<WorkQueue>,
    changed: Condvar,
    formatter: Option<&'a dyn Formatter>,
    output: Mutex<OrderedOutput<'a, S>>,
    most_in_flight: usize,
    stop: Option<&'a AtomicBool>,
}

struct Supply {
    feed: Feed,
    /// The sequence number for the feed's next unit.
    next_number: u64,
}

#[derive(Default)]
struct WorkQueue {
    /// `solved` holds the results that are waiting for case numbers. `next` is the next case number to
    /// assign.
    solved: InOrder<UnitResult>,
    next: Place,
    /// The formatted results that are waiting to be written.
    formatted: InOrder<UnitResult>,
    spare: Vec<UnitResult>,
    in_flight: usize,
    /// Whether a worker is currently writing results to the output.
    writing: bool,
    /// Whether a worker is waiting for the queue to change, and so must be notified.
    awaited: bool,
    stopped: bool,
    error: Option<Error>,
    busy: Duration,
    serial: Duration,
}

impl<S: Sink> Pool<'_, S> {
    fn work(&self, mut worker: Worker<'_>) {
        let _on_panic = StopOnPanic(self);
        let mut buffers = TextBuffers::default();
        let mut passed = None;
        loop {
            let mut supply = lock(&self.supply);
            let Some(mut result) = self.wait_for_room() else { return };
            let began = Instant::now();
            if let Some((source, offset)) = passed.take() {
                supply.feed.passed(source, offset);
            }
            let parcel = match supply.feed.next(&mut buffers) {
                Next::Done => return,
                Next::Silence => continue,
                Next::Parcel(parcel) => Some(parcel),
                Next::Failed(error) => {
                    result.failure = Some(error);
                    None
                }
            };
            let number = supply.next_number;
            supply.next_number += 1;
            let text_weight = buffers.text.len() + parcel.as_ref().map_or(0, Parcel::weight);
            let mut queue = lock(&self.queue);
            queue.in_flight += text_weight;
            queue.serial += began.elapsed();
            drop(queue);
            drop(supply);

            passed =
                parcel.and_then(|parcel| self.solve(number, parcel, &mut worker, &mut buffers, &mut result));
            if buffers.text.capacity() > KEPT_TEXT {
                buffers = TextBuffers::default();
            }
            self.deliver(number, result, text_weight, began);
        }
    }

    /// Opens `parcel` (a unit that may still need reading or decompressing) and solves it into `result`.
    /// Returns the index of its input file and the offset at which reading stopped.
    fn solve(
        &self,
        number: u64,
        parcel: Parcel,
        worker: &mut Worker<'_>,
        buffers: &mut TextBuffers,
        result: &mut UnitResult,
    ) -> Option<(usize, usize)> {
        let pass_on = |part: &mut UnitResult| self.write_early(number, part);
        let mut feed = match parcel.open(buffers) {
            Ok(unit) => {
                worker.solve(unit, &buffers.text, result, pass_on);
                return result.end.as_ref().map(|end| (result.source, end.reached));
            }
            Err(feed) => feed,
        };
        // The parcel was a small file that could not be read as one unit, so it has its own `Feed`, which may
        // yield several units. Later sequence numbers are already taken, so all these units share `number`,
        // and each is written out before the next is solved.
        loop {
            match feed.next_unit(buffers) {
                Ok(unit) => worker.solve(unit?, &buffers.text, result, pass_on),
                Err(error) => {
                    result.failure = Some(error);
                    return None;
                }
            }
            pass_on(result).continue_value()?;
        }
    }

    /// Blocks until `ready` returns true or the run stops, and returns the locked queue.
    fn wait_until(&self, ready: impl Fn(&WorkQueue) -> bool) -> MutexGuard<'_, WorkQueue> {
        let mut queue = lock(&self.queue);
        while !ready(&queue) && !queue.stopped {
            queue.awaited = true;
            queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        queue
    }

    /// Blocks until the bytes in flight are within the limit, and returns an empty result for the worker to
    /// fill. Returns `None` if the run has stopped.
    fn wait_for_room(&self) -> Option<UnitResult> {
        let mut queue = self.wait_until(|queue| queue.in_flight <= self.most_in_flight);
        let is_wanted = self.stop.is_none_or(|stop| !stop.load(Ordering::Relaxed));
        (is_wanted && !queue.stopped).then(|| queue.spare.pop().unwrap_or_default())
    }

    /// Waits until all units before unit `number` have been written, and then writes `part`, a partial result
    /// of that unit.
    fn write_early(&self, number: u64, part: &mut UnitResult) -> ControlFlow<()> {
        let mut queue = self.wait_until(|queue| queue.formatted.next == number && !queue.writing);
        if !queue.stopped {
            queue = self.format(queue, part);
            queue = self.write(queue, part);
        }
        if queue.stopped { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn deliver(&self, number: u64, result: UnitResult, text_weight: usize, began: Instant) {
        let mut queue = lock(&self.queue);
        queue.in_flight -= text_weight;
        queue.in_flight += result.weight();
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
                queue.in_flight -= weight;
                queue.in_flight += result.weight();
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

    /// Assigns the next case numbers to `result` and formats it. The queue is unlocked during formatting, so
    /// that other workers can format later results in parallel. Does nothing if the sink has no formatter.
    fn format<'q>(
        &'q self,
        mut queue: MutexGuard<'q, WorkQueue>,
        result: &mut UnitResult,
    ) -> MutexGuard<'q, WorkQueue> {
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

    /// Writes `result` to the output. The sink may be slow, so the queue is unlocked during the write.
    /// Meanwhile the `writing` flag tells the other workers to queue their results instead of writing them.
    fn write<'q>(
        &'q self,
        mut queue: MutexGuard<'q, WorkQueue>,
        result: &mut UnitResult,
    ) -> MutexGuard<'q, WorkQueue> {
        queue.writing = true;
        drop(queue);
        let began = Instant::now();
        let written = lock(&self.output).write(result);
        queue = lock(&self.queue);
        queue.serial += began.elapsed();
        queue.writing = false;
        if let Err(error) = written {
            queue.stopped = true;
            queue.error = Some(error);
        }
        queue
    }
}

/// A guard that stops the run if its worker panics. The other workers would otherwise wait forever for that
/// worker's result.
struct StopOnPanic<'p, 'a, S>(&'p Pool<'a, S>);

impl<S> Drop for StopOnPanic<'_, '_, S> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            lock(&self.0.queue).stopped = true;
            self.0.changed.notify_all();
        }
    }
}
