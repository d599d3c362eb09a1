//! Tests `gridrush report` on recorded runs. There is a fixture for each version of the samples format, and
//! all of them must stay readable.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::assert::Assert;
use predicates::str::contains;
use serde_json::Value;

use crate::workbench::Workbench;

const SAMPLES: &str = include_str!("../fixtures/samples-v1.jsonl");

/// Returns the samples of the benchmark run that was published with the first release.
fn published() -> String {
    String::from_utf8(zstd::decode_all(&include_bytes!("../fixtures/published-v1.jsonl.zst")[..]).unwrap())
        .unwrap()
}

fn place(home: &Workbench, name: &str, samples: &str) -> PathBuf {
    home.write(&format!("{name}/samples.jsonl"), samples);
    home.path(name)
}

fn report(folders: &[&Path]) -> Assert {
    Workbench::new().command("report").args(folders).assert()
}

/// Writes a report for `samples`, and returns the contents of each of its files, keyed by file name.
fn files_for(samples: &str) -> BTreeMap<String, String> {
    let home = Workbench::new();
    let folder = place(&home, "run", samples);
    report(&[&folder]).success();
    let entries = fs::read_dir(&folder).unwrap().chain(fs::read_dir(folder.join("charts")).unwrap());
    let files = entries.map(Result::unwrap).filter(|entry| entry.path().is_file());
    files
        .map(|file| (file.file_name().into_string().unwrap(), fs::read_to_string(file.path()).unwrap()))
        .collect()
}

fn csv_rows(text: &str) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn the_same_samples_give_the_same_bytes() {
    assert!(files_for(SAMPLES) == files_for(SAMPLES));
}

#[test]
fn format_2_keeps_its_turns_its_fall_backs_its_remarks_and_its_later_goal() {
    let files = files_for(include_str!("../fixtures/samples-v2.jsonl"));
    let rows = csv_rows(&files["summary.csv"]);
    let cells = |name: &str| {
        let row = rows.iter().find(|row| row["variant"] == name).unwrap();
        ["verdict", "timing", "gate"].map(|column| row[column].as_str())
    };
    assert_eq!([cells("more"), cells("sleepy")], [["slower", "turns", "fail"], ["slower", "whole", "fail"]]);
    for words in ["sleepy sleeps or waits", "wrote to standard error: yawn", "beyond the 5% allowed"] {
        assert!(files["README.md"].contains(words), "{words}");
    }
}

#[test]
fn format_3_keeps_its_label_its_long_turns_and_its_observations() {
    let files = files_for(include_str!("../fixtures/samples-v3.jsonl"));
    let lead = "Gate failed: leaky left work running";
    for (file, opening) in [("README.md", "# "), ("comment.md", "### "), ("index.html", "<h1>")] {
        assert!(files[file].contains(&format!("{opening}{lead}")), "{file}");
    }
    for words in [
        "third format",
        "The turns lasted 3 and 30 ms",
        "left the process",
        "exited with status 3",
        "first run of cold",
    ] {
        assert!(files["README.md"].contains(words), "{words}");
    }
}

#[test]
fn the_export_for_bencher_has_values_within_their_bounds() {
    let home = Workbench::with("run/samples.jsonl", SAMPLES);
    home.output("report run --bencher out.json");
    let export: BTreeMap<String, BTreeMap<String, BTreeMap<String, f64>>> =
        serde_json::from_str(&home.read("out.json")).unwrap();
    assert!(export["mazes.txt: rival"].keys().eq(["latency", "speedup", "throughput"]));
    for metric in export.values().flat_map(BTreeMap::values) {
        assert!(
            metric.len() == 3
                && metric["lower_value"] <= metric["value"]
                && metric["value"] <= metric["upper_value"]
        );
    }
    let rows = csv_rows(&home.read("run/summary.csv"));
    let row = rows.iter().find(|row| row["variant"] == "rival" && row["dataset"] == "mazes.txt").unwrap();
    assert!(
        (export["mazes.txt: rival"]["latency"]["value"] / row["wall_ms"].parse::<f64>().unwrap() - 1e6).abs()
            < 20.0
    );
    home.refuses("report run --bencher run/samples.jsonl", "holds the samples");
}

#[test]
fn a_dataset_of_mixed_sizes_is_described_by_its_range() {
    let home = Workbench::with("mixed", "1 2\nSF\n2 3\nS..\n..F\n");
    home.output("bench mixed --engine auto --rounds 1 --out run");
    assert!(home.read("run/index.html").contains("2 boards from 1×2 to 2×3"));
}

#[test]
fn the_readme_shows_every_chart_and_each_is_sound_svg() {
    let files = files_for(&published());
    for chart in
        ["throughput", "speedups", "allocator-layout", "memory", "choice-threads", "phases", "rounds"]
    {
        assert!(files["README.md"].contains(&format!("(charts/{chart}.svg)")), "{chart}");
        roxmltree::Document::parse(&files[&format!("{chart}.svg")]).unwrap();
    }
}

#[test]
fn a_speedup_is_the_geometric_mean_of_the_ratios_within_rounds() {
    let log_times = |variant: &str| -> Vec<f64> {
        let lines = SAMPLES.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let samples = lines.filter(|line| line["variant"] == variant && line["dataset"] == "mazes.txt");
        samples.filter_map(|line| Some((line["wall_ns"].as_f64()? / line["copies"].as_f64()?).ln())).collect()
    };
    let baseline = log_times("textbook/packed/system/1t");
    let rival = log_times("rival");
    let expected = (baseline.iter().zip(&rival).map(|(a, b)| a - b).sum::<f64>() / rival.len() as f64).exp();

    let rows = csv_rows(&files_for(SAMPLES)["summary.csv"]);
    let row = rows.iter().find(|row| row["variant"] == "rival" && row["dataset"] == "mazes.txt").unwrap();
    assert!((row["speedup"].parse::<f64>().unwrap() / expected - 1.0).abs() < 1e-5, "{row:?}");
}

#[test]
fn names_stay_text_in_every_format() {
    const NAME: &str = "=1|<b>&*[x](y)*\"";
    let renamed = |samples: String, old| samples.replace(old, &serde_json::to_string(NAME).unwrap());
    let files = files_for(&["\"rival\"", "\"mazes.txt\""].into_iter().fold(SAMPLES.to_owned(), renamed));

    assert!(!files["index.html"].contains("|<b>") && files["index.html"].contains("=1|&#60;b&#62;"));
    assert!(
        !files["README.md"].contains("<b>") && files["README.md"].contains(r#"| =1\|\<b\>\&\*\[x\](y)\*" |"#)
    );
    let chart = roxmltree::Document::parse(&files["throughput.svg"]).unwrap();
    assert_eq!(chart.descendants().filter(|node| node.is_text() && node.text() == Some(NAME)).count(), 2);
    let inert = format!("'{NAME}");
    assert!(
        csv_rows(&files["summary.csv"]).iter().any(|row| row["variant"] == inert && row["dataset"] == inert)
    );
}

#[test]
fn several_runs_get_an_index_in_order_of_time() {
    let home = Workbench::new();
    let earlier =
        SAMPLES.replace("\"started\":\"20", "\"started\":\"19").replace("\"cores\":2", "\"cores\":64");
    let new = place(&home, "a new #1", SAMPLES);
    let old = place(&home, "old/b", &earlier);
    report(&[&new, &old]).success();

    let index = home.path("index.html");
    let page = fs::read_to_string(&index).unwrap();
    assert!(page.find("\"a%20new%20%231/index.html\"").unwrap() < page.find("\"old/b/index.html\"").unwrap());
    assert!(page.contains("<svg") && page.contains("Cores was 64, is 2"));
    // Pass the index too, as a shell glob would when `report` is run a second time.
    report(&[&old, &index, &new]).success();
    assert!(fs::read_to_string(&index).unwrap() == page);
}

#[test]
fn someone_elses_files_are_left_alone() {
    let home = Workbench::new();
    let one = place(&home, "one", SAMPLES);
    let other = place(&home, "other", SAMPLES);
    for foreign in [home.path("index.html"), one.join("README.md")] {
        fs::write(&foreign, "mine").unwrap();
        report(&[&one, &other]).code(2).stderr(contains("is not a gridrush report"));
        assert_eq!(fs::read_to_string(&foreign).unwrap(), "mine");
    }
}

#[test]
fn the_export_is_what_github_action_benchmark_reads() {
    let home = Workbench::new();
    let folder = place(&home, "run", SAMPLES);
    let export = home.path("out.json");
    report(&[&folder, Path::new("--github-benchmark"), &export]).success();
    let entries: Vec<Value> = serde_json::from_slice(&fs::read(export).unwrap()).unwrap();
    assert!(entries.iter().all(|entry| entry["unit"] == "MB/s" && entry["value"].as_f64().unwrap() > 0.0));
    assert!(entries.iter().any(|entry| entry["name"] == "mazes.txt: rival"));
    assert!(!entries.iter().any(|entry| entry["name"].as_str().unwrap().contains("wrong")));
}

#[test]
fn bad_samples_are_an_error_that_says_where() {
    let home = Workbench::new();
    report(&[&home.path("")]).code(2).stderr(contains("cannot read a run from"));
    let folder = place(&home, "run", &SAMPLES.replacen("\n{", "\n{{", 1));
    report(&[&folder]).code(2).stderr(contains("samples.jsonl, line 2: broken JSON"));
}

#[test]
fn the_trend_keeps_earlier_runs_with_their_faults_and_gives_each_change() {
    let home = Workbench::new();
    let started = |century: &str| SAMPLES.replace("\"started\":\"20", &format!("\"started\":\"{century}"));
    let torn: String = started("19").split_inclusive('\n').take(100).collect();
    let runs = [("gone", started("18")), ("torn", torn), ("new", started("20")), ("newer", started("21"))];
    let [gone, torn, new, newer] = runs.map(|(name, samples)| place(&home, name, &samples));
    report(&[&gone, &torn]).success();
    fs::remove_dir_all(gone).unwrap();
    report(&[&new, &newer]).success();

    let index = home.read("index.html");
    for words in ["in 3 runs", "The run gone was listed here", "unfinished", "wrong", "Since the first run"] {
        assert!(index.contains(words), "{words}: {index}");
    }
    assert!(home.read("newer/index.html").contains("<a href=\"../index.html\">The trend"));

    home.output("report new --prune");
    assert!(home.read("index.html").contains("in 3 runs") && !home.read("index.html").contains("gone"));
}

#[test]
fn the_run_that_the_first_release_published_still_reports_and_compares() {
    let home = Workbench::new();
    place(&home, "run", &published());
    home.output("report run");
    assert_eq!(csv_rows(&home.read("run/summary.csv")).len(), (96 + 2) * (8 + 1));
    for words in ["a tuned contest solution", "snmalloc was built with its assertions"] {
        assert!(home.read("run/index.html").contains(words), "{words}");
    }
    assert!(home.output("compare run run").contains("0 regressions"));
}

#[test]
fn the_run_that_the_second_release_published_still_reports_and_compares() {
    let samples = zstd::decode_all(&include_bytes!("../fixtures/published-v2.jsonl.zst")[..]).unwrap();
    let home = Workbench::with("run/samples.jsonl", samples);
    home.output("report run");
    assert_eq!(csv_rows(&home.read("run/summary.csv")).len(), 96);
    assert!(home.output("compare run run").contains("0 regressions"));
}
