//! Tests that the engines agree with a naive solver (the oracle), work at their size limits, and stay within
//! their step limits.

mod batches;
mod boards;
mod conformance;
mod contenders;
mod fields;
mod labyrinths;
mod limits;
mod memory;
mod oracle;
mod path_checks;
mod queries;
mod steps;

/// The conformance tests are meant to run with the engines' invariants checked.
#[test]
fn a_test_build_has_debug_assertions() {
    let is_test_build = std::env::current_exe().unwrap().components().any(|part| part.as_os_str() == "debug");
    assert!(cfg!(debug_assertions) || !is_test_build);
}
