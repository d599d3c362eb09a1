//! Counts instructions, L1 data cache misses and branch misses with Valgrind's cachegrind simulator, for
//! machines without hardware counters.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Command, Stdio};

use super::Environment;
use crate::command::{self, RunLimits};
use crate::record::{Simulated, plain_text};

/// Runs `process` under cachegrind and returns its counts, or the reason why there are none. The process must
/// not start child processes. Cachegrind writes its results to `file`.
pub fn simulate(
    process: &Command,
    environment: Environment,
    limits: RunLimits,
    file: &Path,
) -> io::Result<Simulated> {
    let mut out = OsString::from("--cachegrind-out-file=");
    // Escape `%`, which Valgrind treats as a format specifier in file names.
    out.push(file.to_string_lossy().replace('%', "%%"));
    let mut valgrind = Command::new("valgrind");
    valgrind.args(["--quiet", "--tool=cachegrind", "--cache-sim=yes", "--branch-sim=yes"]).arg(out);
    valgrind.arg(process.get_program()).args(process.get_args()).stdin(Stdio::null());
    valgrind.envs(process.get_envs().filter_map(|(name, value)| Some((name, value?))));
    environment.apply(&mut valgrind);
    let obstacle = match command::run(valgrind, limits) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            "this machine has neither hardware counters nor valgrind; install that (`apt install valgrind`) to have them simulated".into()
        }
        finished => match finished?.complaint() {
            Some(complaint) => format!("under cachegrind it {}", plain_text(&super::privacy::without_folders(&complaint))),
            None => match std::fs::read(file).ok().and_then(|counts| parse(&String::from_utf8_lossy(&counts))) {
                Some(counts) => return Ok(counts),
                None => "cachegrind's output cannot be read".into(),
            },
        },
    };
    Ok(Simulated::Obstacle(obstacle))
}

fn parse(text: &str) -> Option<Simulated> {
    let line = |label| text.lines().find_map(|line| line.strip_prefix(label)).map(str::split_whitespace);
    let totals: Vec<(&str, &str)> = line("events:")?.zip(line("summary:")?).collect();
    let total = |event: &&str| totals.iter().find(|(name, _)| name == event)?.1.parse::<u64>().ok();
    let sum = |events: &[&str]| events.iter().map(total).sum::<Option<u64>>();
    Some(Simulated::Counts {
        instructions: sum(&["Ir"])?,
        cache_misses: sum(&["D1mr", "D1mw"])?,
        branch_misses: sum(&["Bcm", "Bim"])?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_totals_are_found_by_their_events_names() {
        let text = "events: Ir D1mr Bc Bcm D1mw Bim\nfl=a\n1 2 3\nsummary: 900 20 80 4 10 1\n";
        assert_eq!(
            parse(text),
            Some(Simulated::Counts { instructions: 900, cache_misses: 30, branch_misses: 5 })
        );
        assert_eq!(parse("events: Ir\nsummary: 900\n"), None);
    }
}
