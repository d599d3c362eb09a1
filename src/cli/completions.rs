use super::Outcome;

/// Print a shell's completion script
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("`completions` is not built yet")
}
