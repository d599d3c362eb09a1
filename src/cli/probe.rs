use super::Outcome;

/// The child process behind `bench`
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("`probe` is not built yet")
}
