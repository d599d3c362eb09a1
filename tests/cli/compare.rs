//! Tests `gridrush compare` on a recorded run, whose timings the tests replace with their own.

use assert_cmd::assert::Assert;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::Value;

use crate::workbench::Workbench;

/// Returns the fixture's lines, without its failed variant and with synthetic timings. Each sample takes
/// slightly over 100 ms, except that `rival` takes `slowdown` times as long on the mazes.
fn run(slowdown: f64) -> Vec<Value> {
    let lines =
        include_str!("../fixtures/samples-v1.jsonl").lines().map(|line| serde_json::from_str(line).unwrap());
    let mut lines: Vec<Value> = lines.filter(|line: &Value| line["type"] != "failure").collect();
    lines[0]["variants"].as_array_mut().unwrap().retain(|variant| variant["name"] != "wrong");
    for sample in lines.iter_mut().filter(|line| line["type"] == "sample") {
        let factor =
            if sample["variant"] == "rival" && sample["dataset"] == "mazes.txt" { slowdown } else { 1.0 };
        sample["wall_ns"] = (((1e8 + sample["round"].as_f64().unwrap() * 1e4) * factor) as u64).into();
    }
    lines
}

fn compare(old: &[Value], new: &[Value], flags: &[&str]) -> Assert {
    let bench = Workbench::new();
    for (name, lines) in [("old", old), ("new", new)] {
        bench.write(
            &format!("{name}/samples.jsonl"),
            lines.iter().map(|line| format!("{line}\n")).collect::<String>(),
        );
    }
    bench.command("compare old new").args(flags).assert()
}

#[test]
fn a_run_does_not_differ_from_itself() {
    let no_change = contains("slower").or(contains("faster")).or(contains("differ:")).not();
    compare(&run(1.0), &run(1.0), &["--fail-above", "1"]).success().stdout(no_change);
}

#[test]
fn only_a_loss_beyond_the_allowance_fails() {
    let row = |verdict| {
        let expected = format!("rival mazes.txt 100 108 +8% +7.9% to +8.1% {verdict}");
        predicate::function(move |text: &str| {
            text.split_whitespace().collect::<Vec<_>>().join(" ").contains(&expected)
        })
    };
    compare(&run(1.0), &run(1.08), &[])
        .code(1)
        .stdout(row("REGRESSION").and(contains("1 regression beyond 5%")));
    compare(&run(1.0), &run(1.08), &["--fail-above", "10%"]).success().stdout(row("slower"));
    compare(&run(1.08), &run(1.0), &[]).success().stdout(contains("faster"));
}

#[test]
fn a_loss_that_the_noise_may_explain_is_undecided() {
    let mut new = run(1.1);
    for sample in new.iter_mut().filter(|line| line["type"] == "sample") {
        let noise = [0.7, 1.0 / 0.7, 1.0, 0.8, 1.25][sample["round"].as_u64().unwrap() as usize - 1];
        sample["wall_ns"] = ((sample["wall_ns"].as_f64().unwrap() * noise) as u64).into();
    }
    compare(&run(1.0), &new, &[]).code(3).stdout(contains("Gate: undecided"));
    compare(&run(1.0), &new, &["--fail-above", "20%"]).success().stderr(contains("undecided"));
}

#[test]
fn a_variant_that_has_gone_wrong_fails() {
    let mut new = run(1.0);
    new.push(serde_json::json!({"type": "failure", "dataset": "mazes.txt", "variant": "rival", "reason": "crashed"}));
    compare(&run(1.0), &new, &[]).code(1).stdout(contains("Failed in the new run"));
}

#[test]
fn another_machine_is_pointed_out() {
    let mut new = run(1.0);
    new[0]["machine"]["cores"] = 64.into();
    compare(&run(1.0), &new, &[]).success().stdout(contains("The machines differ: Cores was 2, is 64."));
}

#[test]
fn a_changed_dataset_is_left_out() {
    let mut new = run(2.0);
    new[0]["datasets"][1]["hash"] = "changed".into();
    compare(&run(1.0), &new, &[])
        .success()
        .stdout(contains("The datasets differ").and(contains("new mazes.txt")));
    new[0]["datasets"][0]["hash"] = "changed too".into();
    compare(&run(1.0), &new, &[]).code(2).stderr(contains("the datasets differ"));
}

#[test]
fn the_allowance_is_a_percentage() {
    for allowance in ["--fail-above=lots", "--fail-above=-5%", "--fail-above=NaN"] {
        compare(&[], &[], &[allowance]).code(2).stderr(contains("expected a percentage"));
    }
}
