use super::Outcome;

/// Measure variants against each other
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("`bench` is not built yet")
}
