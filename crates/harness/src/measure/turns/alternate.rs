//! Runs one program while polling its threads (`watch`), or runs two programs in alternating turns of a few
//! milliseconds, pausing one while the other runs (`alternate`).

use std::io;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::process::{PidfdFlags, getpid, pidfd_open};

use super::cores::SharedCore;
use super::process::Process;
use super::writes::WriteWatch;
use super::{TurnRules, Watched, Writes};
use crate::command::RunLimits;
use crate::measure::suspension::Postponed;
use crate::record::{Cores, TurnLength};

/// Each pair of turns is randomly lengthened or shortened by up to this fraction.
const JITTER: f64 = 0.25;
/// The faster program gets shorter turns, but never shorter than the nominal turn length divided by this
/// factor.
const MOST_SHRINKING: f64 = 1.5;

/// The interval at which `watch` polls the program. In a long run, the interval grows to the elapsed time
/// divided by `LOOKS_PER_DOUBLING`.
const LOOK_INTERVAL: Duration = Duration::from_micros(400);
const LOOKS_PER_DOUBLING: u32 = 500;

/// Returns the reason why this system cannot time programs in turns, or `None` if it can. The reason is
/// worded to follow "because".
pub fn unavailable() -> Option<&'static str> {
    let works = pidfd_open(getpid(), PidfdFlags::empty()).is_ok()
        && Path::new("/proc/thread-self/children").exists()
        && SharedCore::new().and_then(|core| core.start(|| Ok(()))).is_ok();
    (!works).then_some("this kernel or sandbox does not let processes be watched and pinned to a core")
}

/// Runs a program without pausing it, and polls its threads throughout. If `watches_writes` is true, also
/// records which files it writes. Returns `None` if Ctrl-Z interrupts the run.
pub fn watch(
    command: Command,
    limits: RunLimits,
    watches_writes: bool,
    suspension: &Postponed,
) -> io::Result<Option<Watched>> {
    let began = Instant::now();
    let (started, mut writes) = match watches_writes {
        true => WriteWatch::start(|| Process::start(command, limits)),
        false => (Process::start(command, limits), None),
    };
    let mut process = started?;
    let breach = loop {
        let next_look = Instant::now() + LOOK_INTERVAL.max(process.wall / LOOKS_PER_DOUBLING);
        writes.iter_mut().for_each(|writes| writes.serve_until(next_look));
        let has_ended = process.ends_by(next_look)?;
        process.wall = began.elapsed();
        if suspension.is_asked() {
            return Ok(None);
        } else if has_ended {
            break None;
        } else if let Some(breach) = process.breach()? {
            break Some(breach);
        }
        // Do not count the program as idle while it is blocked on a system call that the harness has yet to
        // answer.
        process.tree.look_closely(|| writes.as_ref().is_some_and(WriteWatch::has_request));
    };
    let mut watched = process.finish(breach)?;
    if watches_writes {
        watched.survey.writes = writes.map_or(Writes::Unknown, WriteWatch::finish);
    }
    Ok(Some(watched))
}

/// Runs two programs in alternating turns until both have ended. Returns `None` if Ctrl-Z interrupts the run.
pub fn alternate(
    programs: [(Command, RunLimits); 2],
    rules: TurnRules,
    suspension: &Postponed,
) -> io::Result<Option<[Watched; 2]>> {
    let core = (rules.cores == Cores::One).then(SharedCore::new).transpose()?;
    let mut states = programs.map(|(command, limits)| ProcessState::Unstarted(command, limits));
    let mut rng = fastrand::Rng::with_seed(rules.seed);
    let turns = turn_lengths(rules.turn_length, rules.lengths);
    let first = rng.usize(..2);
    while !suspension.is_asked() {
        // Randomise the turn length, because fixed turns could synchronise with some periodic activity on the
        // machine.
        let stretch = 1.0 + JITTER * (2.0 * rng.f64() - 1.0);
        let [one, other] = states;
        let turn =
            |state: ProcessState, side: usize| state.take_turn(turns[side].mul_f64(stretch), core.as_ref());
        states = if first == 0 {
            [turn(one, 0)?, turn(other, 1)?]
        } else {
            let other = turn(other, 1)?;
            [turn(one, 0)?, other]
        };
        if let [ProcessState::Ended(one), ProcessState::Ended(other)] = states {
            return Ok(Some([one, other]));
        }
    }
    Ok(None)
}

/// Returns each program's turn length. The lengths are proportional to the programs' running times, so that
/// both programs finish together.
fn turn_lengths(mean: TurnLength, [one, other]: [Duration; 2]) -> [Duration; 2] {
    let ratio = one.max(LOOK_INTERVAL).div_duration_f64(other.max(LOOK_INTERVAL));
    let shorter =
        Duration::from_millis(mean.millis()).div_f64(ratio.max(ratio.recip()).sqrt().min(MOST_SHRINKING));
    [ratio, ratio.recip()].map(|ratio| shorter.mul_f64(ratio.max(1.0)))
}

enum ProcessState {
    Unstarted(Command, RunLimits),
    Paused(Process),
    Ended(Watched),
}

impl ProcessState {
    fn take_turn(self, length: Duration, core: Option<&SharedCore>) -> io::Result<Self> {
        /// The longest time to wait for all threads to stop. After that the turns continue, and the program's
        /// time limit deals with a stuck thread.
        const LONGEST_PAUSING: Duration = Duration::from_secs(10);
        let began = Instant::now();
        let mut process = match (self, core) {
            (Self::Unstarted(command, limits), Some(core)) => {
                core.start(|| Process::start(command, limits))?
            }
            (Self::Unstarted(command, limits), None) => Process::start(command, limits)?,
            (Self::Paused(process), _) => process.resume().map(|()| process)?,
            (ended, _) => return Ok(ended),
        };
        let has_ended = process.ends_by(began + length)?;
        if !has_ended {
            process.tree.look();
            process.pause()?;
            // Programs that do not share one core are timed by the wall clock. Wait until every thread has
            // stopped, so that all of the program's work falls within its turn. On a shared core CPU time is
            // used, which is correct whenever the work happens.
            if core.is_none() {
                process.await_pause(LONGEST_PAUSING);
            }
        }
        process.wall += began.elapsed();
        let breach = if has_ended { None } else { process.breach()? };
        Ok(if has_ended || breach.is_some() {
            Self::Ended(process.finish(breach)?)
        } else {
            Self::Paused(process)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_turns_are_in_the_ratio_of_the_programs_and_never_short() {
        let micros = |lengths: [u64; 2]| {
            turn_lengths(TurnLength::Short, lengths.map(Duration::from_millis))
                .map(|turn| (turn.as_secs_f64() * 1e6).round())
        };
        assert_eq!(micros([100, 100]), [3000.0, 3000.0]);
        assert_eq!(micros([144, 100]), [3600.0, 2500.0]);
        assert_eq!(micros([10, 100]), [2000.0, 20_000.0]);
    }
}
