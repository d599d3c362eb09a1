use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use super::variant::VariantArgs;
use crate::bench;
use gridrush_harness::measure::launch;

/// The child processes behind `bench` and `race`
#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    job: ProbeJob,
}

#[derive(clap::Subcommand)]
enum ProbeJob {
    /// Run one process, write what it cost to a file, and end as it did
    Launch { job: String, usage_file: PathBuf, datasets: Vec<PathBuf> },
    /// Solve a dataset with every instrument on, and print the readings
    Profile {
        cases: usize,
        dataset: PathBuf,
        #[command(flatten)]
        variant: VariantArgs,
    },
    /// Put a variant's choices into effect, and fail unless they have taken
    Check {
        #[command(flatten)]
        variant: VariantArgs,
    },
    /// Put a variant's choices into effect, and end
    Start {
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

pub fn run(args: Args) -> Result<Outcome> {
    match args.job {
        ProbeJob::Launch { job, usage_file, datasets } => {
            std::process::exit(launch::serve(&job, &usage_file, &datasets)?)
        }
        ProbeJob::Profile { cases, dataset, variant } => {
            serde_json::to_writer(io::stdout(), &bench::profile(&dataset, cases, variant.apply(None)?)?)?;
        }
        ProbeJob::Check { variant } => {
            variant.apply(None)?;
            variant.huge_pages.map_or(Ok(()), crate::memory::system::prove_huge_pages)?;
        }
        ProbeJob::Start { variant } => _ = variant.apply(None)?,
        ProbeJob::Read { threads, datasets } => {
            writeln!(io::stdout(), "{}", bench::read(&datasets, threads)?)?
        }
    }
    Ok(Outcome::Done)
}
