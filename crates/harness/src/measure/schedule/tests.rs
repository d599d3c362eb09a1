//! Tests of the schedule, run on the simulated `FakeMachine`.

use super::fake::FakeMachine;
use super::*;
use crate::record::{Analysis, Ratio, Ruling, Run, Timing, Verdict, synthetic};
use crate::report::terminal;

/// Returns the plan of a race timed in turns, which stops at a precision of ±1% or after `seconds`.
fn race(commands: &[&str], seconds: f64) -> Plan {
    let mut plan = Plan { timing: Timing::Auto, ..synthetic::plan(&["a"], commands, 1) };
    plan.variants.truncate(commands.len());
    plan.goal.length = Length::Until { precision: 0.01, seconds };
    plan
}

/// Returns the time of the variant at index `variant`, divided by the baseline's time.
fn time_ratio(run: &Run, variant: usize) -> Ratio {
    Analysis::new(run).overall.row(&run.plan.variants[variant]).unwrap().speedup.unwrap().inverse()
}

fn count(names: &[String], name: &str) -> usize {
    names.iter().filter(|each| *each == name).count()
}

#[test]
fn every_round_runs_every_variant_once_and_none_keeps_its_place() {
    let mut machine = FakeMachine::quiet();
    machine.measure(synthetic::plan(&["a"], &["auto", "@rival"], 400));
    let rounds: Vec<_> = machine.whole_runs.rchunks_exact(4).take(400).collect();
    for name in ["auto", "@rival", "control", "read limit"] {
        assert!(rounds.iter().all(|round| count(round, name) == 1));
        for place in 0..4 {
            assert!((70..130).contains(&rounds.iter().filter(|round| round[place] == name).count()));
        }
    }
}

#[test]
fn the_seed_decides_the_order() {
    let journal = |seed| {
        let plan = Plan { seed, ..synthetic::plan(&["a"], &["auto", "textbook"], 5) };
        FakeMachine::quiet().measure(plan).1.split_once('\n').unwrap().1.to_owned()
    };
    assert_eq!(journal(1), journal(1));
    assert_ne!(journal(1), journal(2));
}

#[test]
fn a_fast_engine_gets_more_copies_unless_there_is_a_contender() {
    let copies = |variants| -> Vec<u32> {
        let (run, _) = FakeMachine::quiet().measure(synthetic::plan(&["a"], variants, 1));
        run.plan
            .tasks()
            .map(|(dataset, variant)| run.results(dataset, variant).unwrap().samples[&1].copies)
            .collect()
    };
    assert_eq!(copies(&["auto//system", "auto//mimalloc", "textbook"]), [18, 18, 1, 18, 18]);
    assert_eq!(copies(&["auto", "@rival"]), [1; 4]);
}

#[test]
fn a_run_that_has_more_time_takes_longer_samples() {
    let copies = |seconds| {
        let (run, _) = FakeMachine::quiet().measure(race(&["textbook", "auto"], seconds));
        let copies = |variant| run.results(&run.plan.datasets[0], variant).unwrap().samples[&1].copies;
        run.plan.variants.iter().map(copies).collect::<Vec<_>>()
    };
    // One copy of the dataset takes 50 ms with `textbook` and 1 ms with `auto`. Process start-up adds 1 ms.
    assert_eq!(
        [60.0, 120.0, 300.0, 900.0, 9000.0].map(copies),
        [[1, 18], [1, 18], [1, 48], [3, 100], [3, 100]]
    );
}

#[test]
fn a_run_killed_at_any_point_resumes_to_the_same_journal() {
    let plan = Plan { timing: Timing::Auto, ..synthetic::plan(&["a", "b"], &["auto", "textbook"], 3) };
    let mut unbroken = FakeMachine::quiet();
    let (_, whole) = unbroken.measure(plan.clone());
    for call in 0..unbroken.whole_runs.len() {
        let mut machine = FakeMachine::quiet();
        machine.killed_at = Some(call);
        assert_eq!(machine.measure(plan.clone()).1, whole);
    }
}

#[test]
fn a_variant_that_goes_wrong_late_is_dropped_and_the_rest_go_on() {
    let mut machine = FakeMachine::quiet();
    machine.flaky_from = Some(15);
    let (run, _) = machine.measure(synthetic::plan(&["a"], &["auto", "@flaky"], 10));
    assert_eq!((run.failures.len(), run.missing_samples()), (1, Some(0)));
    assert_eq!(count(&machine.whole_runs[14..], "@flaky"), 1);
}

#[test]
fn a_variant_takes_turns_with_its_own_program_one_choice_away() {
    let variants = ["textbook//a/x", "textbook//b/x", "auto//a/x", "auto//a/y", "auto//b/x", "auto//b/y"];
    let (run, _) =
        FakeMachine::quiet().measure(Plan { timing: Timing::Auto, ..synthetic::plan(&["d"], &variants, 2) });
    let partner = |(dataset, variant)| Some(run.method(dataset, variant)?.0.name.as_str());
    let partners: Vec<_> = run.plan.tasks().filter_map(partner).collect();
    assert_eq!(partners, [0, 0, 2, 2, 3, 0].map(|index| variants[index]));
    // Variant 5 is linked to the baseline by a chain of three pairs. In one of these pairs, the two variants
    // process different numbers of copies.
    assert!((time_ratio(&run, 5).value - 19.0 / 18.0 / 51.0).abs() < 1e-6);
}

#[test]
fn times_are_in_the_ratio_of_the_turns_however_noisy_the_whole_runs_are() {
    let (run, _) = FakeMachine::new(1, 0.02).measure(race(&["@100", "@101"], 3.0));
    let overall = Analysis::new(&run).overall;
    let [first, second] = [0, 1].map(|index| overall.row(&run.plan.variants[index]).unwrap());
    assert!((second.seconds / first.seconds / time_ratio(&run, 1).value - 1.0).abs() < 1e-9);
    assert!((second.whole_seconds / first.whole_seconds / time_ratio(&run, 1).value - 1.0).abs() > 1e-3);
}

#[test]
fn rounds_go_to_the_comparisons_that_are_open() {
    let mut machine = FakeMachine::new(1, 0.003);
    let (run, _) = machine.measure(race(&["@100", "@101", "@noisy"], 1000.0));
    assert_eq!(count(&machine.runs_in_turns, "@101"), 36);
    assert!(count(&machine.runs_in_turns, "@noisy") > 60);
    assert_eq!(run.progress.unwrap().stop, Some(Stop::Precision));
    assert!([1, 2].iter().all(|&variant| time_ratio(&run, variant).half_width() <= 0.01));
}

#[test]
fn the_time_ends_a_run_but_not_before_two_rounds() {
    let end =
        |seconds| FakeMachine::new(1, 0.01).measure(race(&["@100", "@noisy"], seconds)).0.progress.unwrap();
    let long = end(10.0);
    let short = end(0.001);
    assert!((9.7..10.5).contains(&long.seconds) && long.stop == Some(Stop::Time), "{long:?}");
    assert_eq!(short.round, 2);
}

#[test]
fn slow_commands_run_twice_each_and_the_time_is_announced() {
    let mut machine = FakeMachine::new(1, 0.002);
    let (run, _) = machine.measure(race(&["@5000", "@5100"], 10.0));
    assert!(machine.whole_runs.len() == 4 && machine.runs_in_turns.is_empty());
    assert!((20.0..20.5).contains(&run.progress.unwrap().seconds) && time_ratio(&run, 1).high.is_finite());
    assert!(matches!(&machine.notes[..], [note] if note.contains("about 20s")), "{:?}", machine.notes);
}

#[test]
fn a_far_slower_first_run_is_no_sample_and_draws_a_warning() {
    let (run, _) = FakeMachine::quiet().measure(race(&["@cold100", "@100"], 10.0));
    let text = terminal::race(&Analysis::new(&run), None);
    assert!(text.contains("The first run of @cold100 took 10.0 s") && text.contains("--prepare"), "{text}");
    assert_eq!(time_ratio(&run, 1).value, 1.0);
}

#[test]
fn a_program_that_turns_would_mistime_is_timed_whole_and_not_blamed() {
    for (name, reason) in [
        ("@sleepy", "because @sleepy sleeps or waits for 50% of its time"),
        ("@moody", "because in turns, @moody sleeps"),
        ("@jealous", "because @jealous failed beside the other"),
    ] {
        let (run, _) = FakeMachine::quiet().measure(race(&["@100", name], 10.0));
        let text = terminal::race(&Analysis::new(&run), None);
        assert!(text.contains(reason) && run.failures.is_empty() && run.is_finished(), "{text}");
        assert!((time_ratio(&run, 1).value - 1.0).abs() < 1e-9);
    }
}

#[test]
fn programs_are_unlike_only_if_a_second_survey_says_so_too() {
    for (name, is_unlike) in [("@glimpsed100", false), ("@100", true)] {
        let (_, journal) = FakeMachine::quiet().measure(race(&["@large100", name], 10.0));
        assert_eq!(journal.contains(r#""length":"short""#), !is_unlike, "{name}");
    }
}

#[test]
fn whole_runs_overrule_turns_that_disagree_with_them() {
    let (run, _) = FakeMachine::new(1, 0.01).measure(race(&["@100", "@cached"], 10.0));
    let text = terminal::race(&Analysis::new(&run), None);
    assert!(text.contains("Turns and whole runs disagree on @cached against @100"), "{text}");
    assert_eq!(time_ratio(&run, 1).verdict(), Verdict::NoDifference);
}

/// Simulates ten-second races, and returns the fraction in which `holds` is true for the second command's
/// time ratio.
fn share_of_races(commands: [&str; 2], spread: f64, holds: impl Fn(Ratio) -> bool) -> f64 {
    const TRIALS: u64 = 100;
    let trial = |seed| time_ratio(&FakeMachine::new(seed, spread).measure(race(&commands, 10.0)).0, 1);
    (0..TRIALS).filter(|&seed| holds(trial(seed))).count() as f64 / TRIALS as f64
}

#[test]
fn stopping_early_keeps_the_error_rate() {
    // Each noise level makes races stop at a different point: as early as allowed, around that time, much
    // later, and at the time limit.
    for spread in [0.002, 0.01, 0.014, 0.03] {
        let wrong =
            share_of_races(["@100", "@100again"], spread, |ratio| ratio.verdict() != Verdict::NoDifference);
        assert!(wrong <= 0.05, "with noise of {spread}, equals differed in {wrong} of the races");
    }
}

#[test]
fn two_percent_is_caught_under_noise_that_hides_it_from_whole_runs() {
    let caught = share_of_races(["@100", "@102"], 0.014, |ratio| ratio.low > 1.0);
    assert!(caught >= 0.9, "caught in {caught} of the races");
}

#[test]
fn a_program_that_is_slow_in_one_run_of_four_is_slower_by_a_quarter() {
    let commands = ["@50", "@twofold50"];
    let right = share_of_races(commands, 0.003, |ratio| (ratio.low..ratio.high).contains(&1.25));
    assert!(right >= 0.93, "the interval held in {right} of the races");
    assert_eq!(
        share_of_races(commands, 0.003, |ratio| Ruling::of(ratio.inverse(), 0.05) == Ruling::Pass),
        0.0
    );

    let (run, _) = FakeMachine::new(1, 0.003).measure(race(&commands, 10.0));
    assert!(terminal::race(&Analysis::new(&run), None).contains("No round is set aside"));
}

#[test]
fn a_cost_per_pause_stays_within_the_interval() {
    for (name, truth) in
        [("@paused100", 1.0), ("@largepaused100", 1.0), ("@paused150", 1.5), ("@paused95", 0.95)]
    {
        let right = share_of_races(["@100", name], 0.005, |ratio| (ratio.low..ratio.high).contains(&truth));
        assert!(right >= 0.9, "for {name}, the interval held in {right} of the races");
    }
}

#[test]
fn a_ratio_that_depends_on_a_neighbour_gets_a_wider_interval_and_a_warning() {
    let commands = ["@50", "@largeevicted80"];
    let right = share_of_races(commands, 0.003, |ratio| (ratio.low..ratio.high).contains(&1.6));
    assert!(right >= 17.0 / 20.0, "the interval held in {right} of the races");

    let text = |commands: [&str; 2]| {
        let (run, _) = FakeMachine::new(1, 0.01).measure(race(&commands, 10.0));
        terminal::race(&Analysis::new(&run), None)
    };
    assert!(text(commands).contains("The time of @largeevicted80 varies by"), "{}", text(commands));
    assert!(!text(["@50", "@large80"]).contains("varies by"));

    let (run, _) = FakeMachine::new(1, 0.003).measure(race(&commands, 60.0));
    let whole = Analysis::new(&run).overall.row(&run.plan.variants[1]).unwrap().whole_speedup.unwrap();
    assert!(whole.half_width() > 0.12, "{whole:?}");
}

#[test]
fn an_unsteady_ratio_stays_wide_when_it_comes_from_whole_runs() {
    let plan = race(&["@50", "@largeevictedcached80"], 60.0);
    let (run, _) = FakeMachine::new(1, 0.003).measure(plan);
    let text = terminal::race(&Analysis::new(&run), None);
    assert!(text.contains("Turns and whole runs disagree") && text.contains("varies by"), "{text}");
    assert!(time_ratio(&run, 1).half_width() > 0.12, "{text}");
}

#[test]
fn a_pair_that_never_takes_turns_can_be_unsteady_too() {
    // The second command takes over three times as long as the first, which rules out turns.
    let commands = ["@20", "@largeevicted80"];
    let right = share_of_races(commands, 0.003, |ratio| (ratio.low..ratio.high).contains(&4.0));
    assert!(right >= 17.0 / 20.0, "the interval held in {right} of the races");

    for timing in [Timing::Auto, Timing::Whole] {
        let mut machine = FakeMachine::new(1, 0.003);
        let (run, _) = machine.measure(Plan { timing, ..race(&commands, 10.0) });
        let text = terminal::race(&Analysis::new(&run), None);
        assert!(machine.runs_in_turns.is_empty());
        assert_eq!(text.matches("The time of @largeevicted80 varies by").count(), 1, "{text}");
    }
}

#[test]
fn a_ratio_that_drifts_between_races_stays_within_the_interval() {
    let right = share_of_races(["@50", "@drifting90"], 0.002, |ratio| (ratio.low..ratio.high).contains(&1.8));
    assert!(right >= 0.93, "the interval held in {right} of the races");
}

#[test]
fn the_allowance_for_drift_does_not_prolong_a_run() {
    let (run, _) = FakeMachine::new(1, 0.002).measure(race(&["@50", "@100"], 60.0));
    let text = terminal::race(&Analysis::new(&run), None);
    assert!(text.contains("Sampling reached ±1%") && text.contains("allows for 2.9% of drift"), "{text}");
    assert!(run.progress.unwrap().seconds < 10.0 && time_ratio(&run, 1).half_width() > 0.025, "{text}");
}

#[test]
fn an_unsteady_program_that_is_slower_is_still_called_slower() {
    let caught = share_of_races(["@50", "@largetwofold50"], 0.003, |ratio| ratio.low > 1.0);
    assert!(caught >= 0.9, "caught in {caught} of the races");
}
