use super::Outcome;

/// Write a seeded dataset
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("`generate` is not built yet")
}
