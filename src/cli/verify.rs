use super::Outcome;

/// Check answers, or someone's own solution
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("`verify` is not built yet")
}
