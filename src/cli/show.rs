use super::Outcome;

/// Draw one case with its path
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("`show` is not built yet")
}
