//! The standard suite, made as its manifest tells a user to make it.

use std::process::Command;

/// Each dataset's family and text.
pub fn standard_suite() -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    include_str!("../../datasets/manifest.csv").lines().skip(1).map(|row| {
        let fields: Vec<&str> = row.split(',').collect();
        let arguments = ["generate", fields[0], "--seed", fields[1], "--cases", fields[2]];
        let made =
            Command::new(env!("CARGO_BIN_EXE_gridrush")).args(arguments).output().expect("the binary runs");
        assert!(made.status.success(), "cannot generate {}", fields[0]);
        (fields[0], made.stdout)
    })
}
