use super::Outcome;

/// Write a benchmark's report
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("`report` is not built yet")
}
