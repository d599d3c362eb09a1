use super::Outcome;

/// List engines, layouts, allocators and families
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("`list` is not built yet")
}
