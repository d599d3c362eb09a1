//! Checks that the other subcommands accept every name that `list` prints.

use crate::workbench::Workbench;

#[test]
fn every_listed_name_is_described_and_works() {
    let bench = Workbench::new();
    bench.write("queen", "1 3\nS.F\n");
    bench.write("king", "1 2\nSF\n");
    bench.write("maze", "1 2\n01\n");
    let uses = [
        ("Engines for queen", "solve queen --engine"),
        ("Engines for maze", "solve maze --engine"),
        ("Engines for king", "solve king --problem king --engine"),
        ("Layouts of the textbook", "solve queen --engine textbook --layout"),
        ("Layouts of the auto", "solve queen --layout"),
        ("Allocators", "solve maze --allocator"),
        ("Families", "generate --rows 9 --cols 9"),
    ];
    let list = bench.output("list");
    assert_eq!(list.split("\n\n").count(), uses.len());
    for (section, (heading, command)) in list.split("\n\n").zip(uses) {
        assert!(section.starts_with(heading) && section.lines().count() > 2, "{section}");
        for row in section.lines().skip(1) {
            let (name, description) = row.trim().split_once(' ').unwrap();
            assert!(!description.trim().is_empty(), "{name}");
            assert!(bench.output(&format!("{command} {name}")).starts_with("1\n"), "{name}");
        }
    }
}

/// If an allocator were built with assertions, their messages would appear in the binary.
#[test]
fn no_allocator_is_built_with_its_assertions() {
    let binary = std::fs::read(crate::workbench::BINARY).unwrap();
    for message in ["mimalloc: assertion failed", "Failed assertion: ", "assert fail: "] {
        assert!(memchr::memmem::find(&binary, message.as_bytes()).is_none(), "{message}");
    }
}
