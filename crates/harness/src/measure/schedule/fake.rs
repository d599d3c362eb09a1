//! A simulated machine for testing the schedule. The true running times are known, and no real time passes.
//!
//! In *turns*, two programs run alternately for a few milliseconds each.

use std::time::Duration;

use anyhow::Result;

use super::super::instrument::{Instrument, Measured, RunFault, Task};
use super::super::turns::{Activity, Survey, TurnRules};
use super::{Observer, carry_out};
use crate::record::synthetic::Noise;
use crate::record::{Journal, Plan, Profile, Remark, Run, TurnLength, Usage};

/// An `Instrument` that computes times instead of running processes. One copy of a dataset takes 50 ms with
/// `textbook` and 1 ms with any other built-in variant, plus 1 ms for start-up. A contender (`@name`) takes
/// the number of milliseconds in its name, or else 100 ms. Certain words in a name add a behaviour:
///
/// | In the name | Behaviour |
/// |---|---|
/// | `noisy` | Its noise is ten times the machine's |
/// | `sleepy` | It waits half of the time |
/// | `moody` | It waits half of the time, but only when timed in turns |
/// | `jealous` | It fails when timed in turns with another program |
/// | `cached` | It takes 30% longer in turns |
/// | `paused` | Each pause costs it 0.3 ms, which is 10% in short turns and 1% in long ones |
/// | `large` | It has far more memory than the others |
/// | `glimpsed` | Like `large`, but its first survey misses the extra memory |
/// | `twofold` | It takes twice as long in one run of four |
/// | `evicted` | A neighbour changes its time by about 15% in each run, and by about 12% for the whole race |
/// | `drifting` | A neighbour changes its time by about 1% for the whole race |
/// | `cold` | It takes a hundred times as long if it is the first to run |
pub struct FakeMachine {
    /// The variant name of each whole run so far. `runs_in_turns` likewise lists the later variant of each
    /// pair that was timed in turns.
    pub whole_runs: Vec<String>,
    pub runs_in_turns: Vec<String>,
    /// Simulates the harness being killed at the whole run with this index.
    pub killed_at: Option<usize>,
    /// The variant `@flaky` fails from the whole run with this number onwards. The runs of all variants are
    /// counted, from 1.
    pub flaky_from: Option<usize>,
    /// The messages that the schedule has shown to the user.
    pub notes: Vec<String>,
    noise: Noise,
    /// The amount of random noise in the time of a process that runs in turns. Whole runs get four times as
    /// much.
    spread: f64,
    /// The factor by which a neighbour changes the time of an `evicted` program throughout this race. The
    /// time of a `drifting` program is multiplied by the twelfth root of this factor.
    neighbour: f64,
    elapsed: Duration,
    has_glimpsed: bool,
}

impl FakeMachine {
    pub fn new(seed: u64, spread: f64) -> Self {
        Self {
            whole_runs: Vec::new(),
            runs_in_turns: Vec::new(),
            killed_at: None,
            flaky_from: None,
            notes: Vec::new(),
            noise: Noise::new(seed),
            spread,
            neighbour: Noise::new(!seed).jitter(0.12),
            elapsed: Duration::ZERO,
            has_glimpsed: false,
        }
    }

    pub fn quiet() -> Self {
        Self::new(0, 0.0)
    }

    /// Carries out `plan`, and returns the run and the text of its journal. If `killed_at` interrupts the
    /// run, it is resumed.
    pub fn measure(&mut self, plan: Plan) -> (Run, String) {
        let folder = tempfile::tempdir().unwrap();
        let mut journal = Journal::create(folder.path(), plan).unwrap();
        let mut notes = Vec::new();
        let first = carry_out(&mut journal, self, &mut notes);
        assert_eq!(first.is_err(), self.killed_at.take().is_some());
        if first.is_err() {
            drop(journal);
            journal = Journal::reopen(folder.path(), |_| ()).unwrap();
            carry_out(&mut journal, self, &mut notes).unwrap();
        }
        self.notes = notes;
        (journal.run, std::fs::read_to_string(Journal::path(folder.path())).unwrap())
    }

    fn run(&mut self, Task { variant, copies, .. }: Task, turns: Option<TurnLength>) -> Survey {
        let is_in_turns = turns.is_some();
        let has = |habit| variant.name.contains(habit);
        let each = match variant.name.strip_prefix('@') {
            Some(name) => name.trim_matches(char::is_alphabetic).parse().unwrap_or(100.0),
            None if has("textbook") => 50.0,
            None => 1.0,
        };
        let start = if variant.is_contender() { 0.0 } else { 1.0 };
        let spread =
            self.spread * if is_in_turns { 1.0 } else { 4.0 } * if has("noisy") { 10.0 } else { 1.0 };
        let mut factor = self.noise.jitter(spread);
        if has("evicted") {
            factor *= self.neighbour * self.noise.jitter(0.15);
        } else if has("drifting") {
            factor *= self.neighbour.powf(1.0 / 12.0);
        }
        if is_in_turns && has("cached") {
            factor *= 1.3;
        } else if let Some(length) = turns.filter(|_| has("paused")) {
            factor *= 1.0 + 0.3 / length.millis() as f64;
        } else if has("twofold") && self.noise.uniform() < 0.25 {
            factor *= 2.0;
        } else if has("cold") && self.elapsed.is_zero() {
            factor *= 100.0;
        }
        let time = Duration::from_secs_f64((start + each * f64::from(copies)) * factor / 1e3);
        self.elapsed += time;
        let idle = if has("sleepy") || (has("moody") && is_in_turns) { 50 } else { 0 };
        Survey {
            wall: time,
            cpu: time,
            anonymous_bytes: if has("large") { 1 << 20 } else { 0 },
            activity: Activity { looks: 100, idle, ..Activity::default() },
            ..Survey::default()
        }
    }
}

fn fault<T>(task: Task) -> Result<Measured<T>> {
    Ok(Err(RunFault { variant: task.variant.name.clone(), ..RunFault::default() }))
}

impl Instrument for FakeMachine {
    fn time(&mut self, task: Task) -> Result<Measured<Usage>> {
        anyhow::ensure!(self.killed_at != Some(self.whole_runs.len()), "killed");
        self.whole_runs.push(task.variant.name.clone());
        if task.variant.name == "@flaky" && self.flaky_from.is_some_and(|from| self.whole_runs.len() >= from)
        {
            return fault(task);
        }
        Ok(Ok(Usage { wall_ns: self.run(task, None).wall.as_nanos() as u64, ..Usage::default() }))
    }

    fn profile(&mut self, Task { dataset, variant, .. }: Task) -> Result<Option<Measured<Profile>>> {
        let profile =
            Profile { dataset: dataset.name.clone(), variant: variant.name.clone(), ..Profile::default() };
        Ok(variant.settings().map(|_| Ok(profile)))
    }

    fn survey(&mut self, task: Task) -> Result<Measured<Survey>> {
        let mut survey = self.run(task, None);
        if task.variant.name.contains("glimpsed") && std::mem::replace(&mut self.has_glimpsed, true) {
            survey.anonymous_bytes = 1 << 20;
        }
        Ok(Ok(survey))
    }

    fn time_in_turns(&mut self, tasks: [Task; 2], rules: TurnRules) -> Result<Measured<[Survey; 2]>> {
        self.runs_in_turns.push(tasks[0].variant.name.clone());
        if tasks[0].variant.name.contains("jealous") {
            return fault(tasks[0]);
        }
        Ok(Ok(tasks.map(|task| self.run(task, Some(rules.turn_length)))))
    }

    fn remarks(&mut self) -> Vec<Remark> {
        Vec::new()
    }

    fn elapsed(&mut self) -> Duration {
        self.elapsed
    }
}

impl Observer for Vec<String> {
    fn note(&mut self, note: &str) {
        self.push(note.to_owned());
    }

    fn progress(&mut self, _: &str, _: f64) {}
}
