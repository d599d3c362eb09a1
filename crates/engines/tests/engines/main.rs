//! The engines against an oracle, at their limits, and within their budget.

mod boards;
mod budget;
mod conformance;
mod contenders;
mod fields;
mod limits;
mod oracle;
mod path_checks;
mod queries;

/// The conformance tests are meant to run with the engines' invariants checked.
#[test]
fn a_test_build_has_debug_assertions() {
    let is_test_build = std::env::current_exe().unwrap().components().any(|part| part.as_os_str() == "debug");
    assert!(cfg!(debug_assertions) || !is_test_build);
}
