//! Checks that `--help`, the man page and the shell completions cover every subcommand.

use crate::workbench::Workbench;

const VERBS: [&str; 13] = [
    "solve",
    "merge",
    "generate",
    "convert",
    "verify",
    "show",
    "bench",
    "race",
    "report",
    "compare",
    "list",
    "completions",
    "man",
];

#[test]
fn the_examples_of_a_verb_use_only_its_own_options() {
    let bench = Workbench::new();
    for verb in VERBS {
        let help = bench.output(&format!("{verb} --help"));
        let (options, examples) =
            help.split_once("Example").unwrap_or_else(|| panic!("{verb} has no example"));
        let call = format!("gridrush {verb}");
        let calls: Vec<&str> =
            examples.split(['\n', '|']).filter(|command| command.trim().starts_with(&call)).collect();
        assert!(!calls.is_empty(), "{verb}");
        for word in calls.into_iter().flat_map(shlex::split).flatten() {
            assert!(!word.starts_with("--") || options.contains(&word), "{verb} has no {word}");
        }
    }
}

#[test]
fn one_man_page_holds_every_verb() {
    let page = Workbench::new().output("man");
    assert_eq!(page.matches("\n.TH gridrush 1").count(), 1);
    let sections: Vec<&str> = page.lines().filter_map(|line| line.strip_prefix(".SH GRIDRUSH ")).collect();
    assert_eq!(sections, VERBS.map(str::to_uppercase));
    assert!(page.contains(r"\-\-per\-case"));
}

#[test]
fn completions_know_the_verbs_and_their_options() {
    let bench = Workbench::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = bench.output(&format!("completions {shell}"));
        assert!(VERBS.iter().all(|verb| script.contains(verb)) && script.contains("per-case"), "{shell}");
    }
    bench.refuses("completions dos", "possible values: bash");
}
