use super::Outcome;

/// Turn Moving AI scenarios into a queen dataset
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("`convert` is not built yet")
}
