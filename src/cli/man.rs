use std::io::Write;

use clap::CommandFactory;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use super::{Outcome, Verb};

const EXAMPLES: &str = "\
Examples:
  gridrush man | man -l -
  gridrush man > ~/.local/share/man/man1/gridrush.1";

const EXIT_STATUS: &str =
    "0 when done; 1 for a finding, such as answers that differ; 2 for bad usage, bad input or failed I/O.";

/// Print the man page
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

/// Prints a single man page that covers every subcommand, so that there is only one file to install.
pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    let mut program = Verb::command().disable_help_subcommand(true);
    program.build();
    let mut page = Vec::new();
    let head = Man::new(program.clone());
    head.render_title(&mut page)?;
    head.render_name_section(&mut page)?;
    head.render_synopsis_section(&mut page)?;
    head.render_description_section(&mut page)?;
    for verb in program.get_subcommands().filter(|verb| !verb.is_hide_set()) {
        describe(verb, &mut page)?;
    }
    Roff::new().control("SH", ["EXIT STATUS"]).text([roman(EXIT_STATUS)]).to_writer(&mut page)?;
    std::io::stdout().write_all(&page)?;
    Ok(Outcome::Done)
}

/// Appends a subcommand's man page to `page` as one section, demoting its own sections to subsections.
fn describe(verb: &clap::Command, page: &mut Vec<u8>) -> anyhow::Result<()> {
    let man = Man::new(verb.clone());
    let mut sections = Vec::new();
    man.render_synopsis_section(&mut sections)?;
    man.render_description_section(&mut sections)?;
    man.render_options_section(&mut sections)?;
    writeln!(page, ".SH GRIDRUSH {}", verb.get_name().to_uppercase())?;
    page.write_all(String::from_utf8(sections)?.replace("\n.SH ", "\n.SS ").as_bytes())?;
    if let Some(examples) = verb.get_after_help() {
        // Use roff's no-fill mode (`.nf`), so that each example command stays on its own line.
        let mut block = Roff::new();
        block.control("PP", []).control("nf", []).text([roman(examples.to_string())]).control("fi", []);
        block.to_writer(page)?;
    }
    Ok(())
}
