use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use super::Outcome;
use super::variant::VariantArgs;
use crate::bench::{self, child};
use crate::command::{Ending, Script};
use crate::memory;

/// The child processes behind `bench`
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    job: Job,
}

#[derive(clap::Subcommand)]
enum Job {
    /// Run one process, write what it cost to a file, and end as it did
    Launch(Launch),
    /// Solve a dataset with every instrument on, and print the readings
    Profile {
        cases: usize,
        dataset: PathBuf,
        #[command(flatten)]
        variant: VariantArgs,
    },
    /// Count the lines of datasets
    Read {
        #[arg(long)]
        threads: NonZeroUsize,
        datasets: Vec<PathBuf>,
    },
}

#[derive(clap::Args)]
struct Launch {
    /// A command for the shell, to run on the first dataset
    #[arg(long, conflicts_with = "own")]
    script: Option<Script>,
    /// Arguments for gridrush itself, to come before the datasets
    #[arg(long, value_delimiter = ' ', required_unless_present = "script")]
    own: Vec<String>,
    /// The allocator to name in the process's environment
    #[arg(long)]
    allocator: Option<String>,
    usage_file: PathBuf,
    #[arg(required = true)]
    datasets: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<Outcome> {
    match args.job {
        Job::Launch(job) => launch(job)?,
        Job::Profile { cases, dataset, variant } => {
            serde_json::to_writer(io::stdout(), &child::profile(&dataset, cases, variant.apply(None)?)?)?;
        }
        Job::Read { threads, datasets } => writeln!(io::stdout(), "{}", child::read(&datasets, threads)?)?,
    }
    Ok(Outcome::Done)
}

fn launch(job: Launch) -> Result<()> {
    let mut process = match job.script {
        Some(script) => script.on(&job.datasets[0])?,
        None => {
            let mut own = Command::new(bench::binary()?);
            own.args(job.own).args(job.datasets);
            own
        }
    };
    process.env_remove(memory::VARIABLE).envs(job.allocator.map(|name| (memory::VARIABLE, name)));
    let (status, usage) = child::launch(process)?;
    std::fs::write(job.usage_file, serde_json::to_vec(&usage)?)?;
    std::process::exit(Ending::shell_status(status))
}
