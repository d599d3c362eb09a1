//! Tests the statistics on simulated runs whose true speed ratios are known.

use super::super::synthetic::{self, Noise};
use super::super::{Comparison, Ratio, Variant};
use super::*;

const TRIALS: u64 = 1000;
/// The true ratio of a contender's time to the time of the other variants.
const SLOWDOWN: f64 = 1.1;

fn true_seconds(variant: &Variant) -> f64 {
    if variant.is_contender() { SLOWDOWN } else { 1.0 }
}

fn covers(ratio: Ratio, truth: f64) -> bool {
    (ratio.low..=ratio.high).contains(&truth)
}

/// Whether all intervals of the overall ranking contain the true ratios, even without their allowance for
/// drift. The true ratios of these simulations are constant, so the allowance would hide an interval that is
/// too narrow.
fn holds_the_truth(analysis: &Analysis) -> bool {
    let holds = |row: &Row, speedup: Ratio| {
        let truth = 1.0 / true_seconds(row.variant);
        let end = if truth < speedup.value { speedup.low } else { speedup.high };
        let error = (truth / speedup.value).ln();
        error.hypot(analysis.ratios.drift.allowance(speedup)) <= (end / speedup.value).ln().abs()
    };
    analysis.overall.rows.iter().all(|row| row.speedup.is_none_or(|speedup| holds(row, speedup)))
}

fn share_of_trials(mut holds: impl FnMut(&mut Noise) -> bool) -> f64 {
    (0..TRIALS).filter(|&seed| holds(&mut Noise::new(seed))).count() as f64 / TRIALS as f64
}

/// Returns the fraction of trials in which the overall ranking's confidence interval contains the true ratio.
/// Each time is multiplied by the result of `disturbance`, which receives the round number.
fn coverage(datasets: &[&str], rounds: u32, disturbance: impl Fn(&mut Noise, u32) -> f64) -> f64 {
    share_of_trials(|noise| {
        let plan = synthetic::plan(datasets, &["auto", "@rival"], rounds);
        let run = synthetic::run(plan, |_, variant, round| true_seconds(variant) * disturbance(noise, round));
        holds_the_truth(&Analysis::new(&run))
    })
}

#[track_caller]
fn assert_about_95_percent(coverage: f64) {
    assert!((0.93..0.98).contains(&coverage), "the intervals held in {coverage} of the runs");
}

#[test]
fn intervals_hold_the_truth_with_few_rounds_or_many() {
    for rounds in [3, 8, 10, 30] {
        assert_about_95_percent(coverage(&["a"], rounds, |noise, _| noise.jitter(0.03)));
    }
}

#[test]
fn intervals_hold_over_many_datasets() {
    assert_about_95_percent(coverage(&["a", "b", "c", "d", "e", "f"], 10, |noise, _| noise.jitter(0.03)));
}

#[test]
fn the_intervals_of_one_ranking_hold_together() {
    assert_about_95_percent(share_of_trials(|noise| {
        let plan = synthetic::plan(&["a"], &["auto", "@a", "@b", "@c", "@d"], 10);
        let run = synthetic::run(plan, |_, variant, _| true_seconds(variant) * noise.jitter(0.03));
        holds_the_truth(&Analysis::new(&run))
    }));
}

#[test]
fn intervals_hold_under_drift() {
    let warming = |round| 1.0 + 0.05 * f64::from(round);
    let neighbour = |round| if (4..8).contains(&round) { 1.5 } else { 1.0 };
    assert_about_95_percent(coverage(&["a"], 10, |noise, round| noise.jitter(0.02) * warming(round)));
    assert_about_95_percent(coverage(&["a"], 10, |noise, round| noise.jitter(0.02) * neighbour(round)));
}

#[test]
fn intervals_hold_when_some_samples_stall() {
    let stalling = |noise: &mut Noise, _| noise.jitter(0.02) * if noise.uniform() < 0.05 { 2.0 } else { 1.0 };
    assert_about_95_percent(coverage(&["a"], 16, stalling));
}

#[test]
fn ten_percent_is_caught_under_drift_five_times_as_large() {
    let caught = share_of_trials(|noise| {
        let run = synthetic::run(synthetic::plan(&["a"], &["auto", "@rival"], 10), |_, variant, round| {
            true_seconds(variant) * noise.jitter(0.03) * (1.0 + 0.05 * f64::from(round))
        });
        Analysis::new(&run).overall.rows[1].speedup.is_some_and(|ratio| ratio.verdict() == Verdict::Slower)
    });
    assert!(caught > 0.98, "caught in {caught} of the runs");
}

#[test]
fn intervals_between_two_runs_hold_the_truth() {
    assert_about_95_percent(share_of_trials(|noise| {
        let plan = |rounds| synthetic::plan(&["a"], &["auto"], rounds);
        let old = synthetic::run(plan(8), |_, _, _| noise.jitter(0.06));
        let new = synthetic::run(plan(16), |_, _, _| SLOWDOWN * noise.jitter(0.02));
        covers(Comparison::new(&old, &new).unwrap().changes[0].speedup, 1.0 / SLOWDOWN)
    }));
}

#[test]
fn an_allocator_is_judged_apart_for_each_buffer_mode() {
    let variants = ["e//system/reuse", "e//system/fresh", "e//mimalloc/reuse", "e//mimalloc/fresh"];
    let mut noise = Noise::new(1);
    let run = synthetic::run(synthetic::plan(&["a", "b"], &variants, 10), |_, variant, _| {
        noise.jitter(0.01) * if variant.name == "e//system/fresh" { 2.0 } else { 1.0 }
    });
    let analysis = Analysis::new(&run);
    let [reuse, fresh, buffers] = &analysis.questions[..] else { panic!("three questions were expected") };
    let [(held, value)] = reuse.context[..] else { panic!("one choice is held fixed") };
    assert_eq!([&reuse.axis.name, &held.name, value], ["allocator", "buffers", "reuse"]);
    assert!(covers(reuse.effects[0].speedup, 1.0));
    assert!(covers(fresh.effects[0].speedup, 2.0));
    assert!(covers(buffers.effects[0].speedup, 0.5f64.sqrt()));
    assert_eq!(analysis.ties(&analysis.overall).len(), 2);
}

#[test]
fn an_engine_without_layouts_is_held_against_the_first_layout() {
    for variants in
        [["textbook/packed", "textbook/nested", "auto"], ["auto", "textbook/packed", "textbook/nested"]]
    {
        let run =
            synthetic::run(synthetic::plan(&["a"], &variants, 3), |_, variant, _| match &*variant.name {
                "auto" => 1.0,
                "textbook/packed" => 8.0,
                _ => 20.0,
            });
        let ratio = Analysis::new(&run).questions[0].effects[0].speedup.value;
        assert!((ratio.max(ratio.recip()) - 8.0).abs() < 1e-6, "{ratio}");
    }
}

#[test]
fn one_wrong_answer_costs_every_time_and_rank() {
    let mut run = synthetic::run(synthetic::plan(&["a", "b"], &["auto", "@rival"], 3), |_, _, _| 1.0);
    run.add(synthetic::failure("b", "@rival")).unwrap();
    let analysis = Analysis::new(&run);
    assert!(
        analysis.rankings().all(|ranking| ranking.rows.len() == 1 && ranking.rows[0].variant.name == "auto")
    );
}

#[test]
fn a_variant_that_skips_a_dataset_has_no_overall_rank() {
    let mut plan = synthetic::plan(&["a", "b"], &["auto", "sweep"], 3);
    plan.variants[1].skips.push("b".to_owned());
    let run = synthetic::run(plan, |_, _, _| 1.0);
    let rows: Vec<usize> = Analysis::new(&run).rankings().map(|ranking| ranking.rows.len()).collect();
    assert_eq!(rows, [1, 2, 1]);
}
