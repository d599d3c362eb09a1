use super::Outcome;

/// Print the man page
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("`man` is not built yet")
}
