use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Outcome, Verb};

const EXAMPLES: &str = "\
Examples:
  gridrush completions bash > ~/.local/share/bash-completion/completions/gridrush
  gridrush completions fish > ~/.config/fish/completions/gridrush.fish";

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell that will load the script
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    // Generate into memory first, because `clap_complete` panics if a write fails.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Verb::command(), "gridrush", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(Outcome::Done)
}
