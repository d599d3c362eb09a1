//! The schedule on a fake clock.

use super::*;
use crate::record::{Run, synthetic};

/// Starting takes 1 ms, and a copy takes `textbook` 50 ms and anything else 1 ms.
#[derive(Default)]
struct FakeClock {
    /// The variant of each timed process.
    calls: Vec<String>,
    /// The harness is killed at this call.
    killed_at: Option<usize>,
    /// `@flaky` answers wrongly from this call on.
    flaky_from: Option<usize>,
}

impl Instrument for FakeClock {
    fn time(&mut self, _: &DatasetInfo, variant: &Variant, copies: u32) -> Result<Attempt<Usage>> {
        anyhow::ensure!(self.killed_at != Some(self.calls.len()), "killed");
        self.calls.push(variant.name.clone());
        if variant.name == "@flaky" && self.flaky_from.is_some_and(|from| self.calls.len() >= from) {
            return Ok(Err("answered wrongly".to_owned()));
        }
        let each = if variant.name.starts_with("textbook") { 50 } else { 1 };
        Ok(Ok(Usage { wall_ns: (1 + each * u64::from(copies)) * 1_000_000, ..Usage::default() }))
    }

    fn profile(&mut self, dataset: &DatasetInfo, variant: &Variant) -> Result<Option<Attempt<Profile>>> {
        let profile =
            Profile { dataset: dataset.name.clone(), variant: variant.name.clone(), ..Profile::default() };
        Ok(variant.settings().map(|_| Ok(profile)))
    }
}

impl Observer for Vec<String> {
    fn note(&mut self, note: &str) {
        self.push(note.to_owned());
    }
    fn stage(&mut self, _: &str, _: usize) {}
    fn step(&mut self) {}
}

/// The run, and the text of its journal. If the clock kills the harness, it is resumed.
fn measure(plan: Plan, clock: &mut FakeClock) -> (Run, String) {
    let folder = tempfile::tempdir().unwrap();
    let first = carry_out(&mut Journal::create(folder.path(), plan).unwrap(), clock, &mut Vec::new());
    assert_eq!(first.is_err(), clock.killed_at.take().is_some());
    carry_out(&mut Journal::reopen(folder.path()).unwrap(), clock, &mut Vec::new()).unwrap();
    (Journal::read(folder.path()).unwrap(), std::fs::read_to_string(Journal::path(folder.path())).unwrap())
}

fn copies(run: &Run) -> Vec<u32> {
    run.plan
        .pairings()
        .map(|(dataset, variant)| run.results(dataset, variant).unwrap().samples[&1].copies)
        .collect()
}

#[test]
fn every_round_runs_every_variant_once_and_none_keeps_its_place() {
    let mut clock = FakeClock::default();
    measure(synthetic::plan(&["a"], &["auto", "@rival"], 400), &mut clock);
    let rounds: Vec<_> = clock.calls.rchunks_exact(4).take(400).collect();
    for name in ["auto", "@rival", "control", "read limit"] {
        assert!(rounds.iter().all(|round| round.iter().any(|each| each == name)));
        for place in 0..4 {
            assert!((70..130).contains(&rounds.iter().filter(|round| round[place] == name).count()));
        }
    }
}

#[test]
fn the_seed_decides_the_order() {
    let journal = |seed| {
        let plan = Plan { seed, ..synthetic::plan(&["a"], &["auto", "textbook"], 5) };
        measure(plan, &mut FakeClock::default()).1.split_once('\n').unwrap().1.to_owned()
    };
    assert_eq!(journal(1), journal(1));
    assert_ne!(journal(1), journal(2));
}

#[test]
fn a_fast_engine_gets_more_copies_unless_there_is_a_contender() {
    let run = |variants| measure(synthetic::plan(&["a"], variants, 1), &mut FakeClock::default()).0;
    assert_eq!(copies(&run(&["auto//system", "auto//mimalloc", "textbook"])), [18, 18, 1, 18, 18]);
    assert_eq!(copies(&run(&["auto", "@rival"])), [1; 4]);
}

#[test]
fn a_run_killed_at_any_point_resumes_to_the_same_journal() {
    let plan = synthetic::plan(&["a", "b"], &["auto", "textbook"], 3);
    let mut unbroken = FakeClock::default();
    let (_, whole) = measure(plan.clone(), &mut unbroken);
    for call in 0..unbroken.calls.len() {
        assert_eq!(
            measure(plan.clone(), &mut FakeClock { killed_at: Some(call), ..Default::default() }).1,
            whole
        );
    }
}

#[test]
fn a_variant_that_goes_wrong_late_is_dropped_and_the_rest_go_on() {
    let mut clock = FakeClock { flaky_from: Some(15), ..FakeClock::default() };
    let (run, _) = measure(synthetic::plan(&["a"], &["auto", "@flaky"], 10), &mut clock);
    assert_eq!((run.failures.len(), run.missing_samples()), (1, 0));
    assert_eq!(clock.calls[14..].iter().filter(|name| *name == "@flaky").count(), 1);
}
