//! Generates the standard suite of datasets as a user would: by running `gridrush generate` with the
//! arguments in `datasets/manifest.csv`.

use std::process::Command;

/// Returns the family name and the text of each dataset in the suite.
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
