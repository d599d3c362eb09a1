//! Tests runs under an address-space limit. A run that is out of memory must print an error and leave no
//! temporary file.
#![cfg(target_os = "linux")]

use super::{Ran, Workbench, gzip};

/// Returns a maze whose answer is one move, but which is so large that solving it may need over 200 MiB.
fn large_maze() -> String {
    format!("2000 2000\n01{}\n{}", "#".repeat(1998), format!("{}\n", "#".repeat(2000)).repeat(1999))
}

fn within_150_mib(bench: &Workbench, arguments: &str) -> Ran {
    bench.shell(&format!(r#"ulimit -v 153600; exec "$0" {arguments}"#))
}

#[test]
fn a_case_that_may_not_fit_is_named_with_the_memory_that_it_needs() {
    let text = format!("1 2\n01\n{}1 2\nSF\n", large_maze());
    let bench = Workbench::with("data", &text);
    let ran = within_150_mib(&bench, "solve data -o out --threads 2");
    let needed = ran.err.split_once("data:3:1: case 2: this case may need ").expect(&ran.err).1;
    assert!(needed.split_once(" MiB").unwrap().0.parse::<u32>().unwrap() > 150);
    assert_eq!((ran.status, bench.files()), (2, vec!["data".to_owned()]));

    bench.write("data", gzip(text.as_bytes()));
    assert_eq!(
        within_150_mib(&bench, "solve data --keep-going --threads 1").refused("case 2"),
        "1\nerror\n1\n"
    );
    within_150_mib(&bench, "show data --case 2").refused("data:3:1: case 2: this case may need");
}

#[test]
fn a_queen_board_is_not_refused_for_what_it_would_need_as_a_maze() {
    let queen = large_maze().replacen("\n01", "\nSF", 1).replace('#', "X");
    let bench = Workbench::with("data", format!("1 2\n01\n{queen}"));
    assert_eq!(within_150_mib(&bench, "solve data --threads 1").good(), "1\n1\n");
}

#[test]
fn a_scenario_on_a_map_that_may_not_fit_is_named_too() {
    let bench = Workbench::with("a.scen", "version 1\n0 m.map 2000 2000 0 0 1 0 1\n");
    bench.write(
        "m.map",
        format!("height 2000\nwidth 2000\nmap\n{}", format!("{}\n", ".".repeat(2000)).repeat(2000)),
    );
    within_150_mib(&bench, "solve a.scen --problem maze --threads 1")
        .refused("a.scen:2:1: case 1: this case may need");
}

#[test]
fn any_other_failed_allocation_ends_the_run_with_a_message_and_no_litter() {
    let bench = Workbench::new();
    within_150_mib(&bench, "generate queen-open --rows 16000 --cols 16000 -o out")
        .refused("error: out of memory");
    assert!(bench.files().is_empty());
}

#[test]
fn broken_scenarios_take_no_memory_that_grows_with_their_number() {
    // The errors must not be accumulated in memory: all 300,000 would take about 100 MB, which exceeds the
    // limit.
    let bench = Workbench::with("a.scen", format!("version 1\n{}", "?\n".repeat(300_000)));
    let ran = bench.shell(r#"ulimit -v 71680; exec "$0" solve a.scen --threads 1"#);
    ran.refused("a.scen:2: case 1: expected nine fields");
}

/// mimalloc reserves most of this address-space limit at startup, so the case fits only in the allocator's
/// reserve, and not in a new mapping from the kernel.
#[test]
fn a_case_that_fits_into_what_the_allocator_has_reserved_is_solved() {
    let bench = Workbench::with("data", large_maze());
    assert_eq!(bench.shell(r#"ulimit -v 1258291; exec "$0" solve data --threads 1"#).good(), "1\n");
}
