//! Runs the commands of docs/tutorial.md exactly as they are written.

#![cfg(unix)]

use crate::workbench::Workbench;

#[test]
fn the_tutorial_leads_to_a_dataset_a_comparison_and_a_report() {
    let blocks = include_str!("../../docs/tutorial.md").split("```sh\n").skip(1);
    let commands: String = blocks.map(|block| block.split_once("```").unwrap().0).collect();
    let bench = Workbench::new();
    let output = bench.shell(&format!("set -e; PATH=$(dirname \"$0\"):$PATH\n{commands}")).good();
    assert!(output.starts_with("3\nCase 1: queen") && output.contains(r#""moves":6"#), "{output}");
    assert_eq!(bench.read("answers.txt").lines().count(), 100);
    assert!(bench.read("site/first/summary.csv").contains("32x64/mimalloc"));
    assert!(bench.read("site/index.html").contains("all cores"));
}
