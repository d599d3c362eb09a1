use super::Outcome;

/// Show what changed between two benchmarks
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("`compare` is not built yet")
}
