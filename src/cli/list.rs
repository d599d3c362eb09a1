use std::io::{self, Write};

use super::Outcome;
use crate::memory::ALLOCATORS;
use gridrush_engines::family::families;
use gridrush_engines::{AUTO, Layout, PROBLEMS, TEXTBOOK};
use gridrush_harness::report::wrapped;

const EXAMPLES: &str = "\
Examples:
  gridrush list
  gridrush list | grep maze-";

/// List the engines, layouts, allocators and families of this build
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {}

pub fn run(_args: Args) -> anyhow::Result<Outcome> {
    let mut sections = Vec::new();
    for problem in PROBLEMS {
        let engines = problem.engines.iter().map(|engine| (engine.name, engine.summary));
        sections.push(section(&format!("Engines for {} cases (--engine)", problem.name), engines));
    }
    for (engine, owners) in [(TEXTBOOK, "textbook engine"), (AUTO, "auto and blocks engines")] {
        let layouts = Layout::of_engine(engine).map(|layout| (layout.name(), layout.summary()));
        sections.push(section(&format!("Layouts of the {owners} (--layout)"), layouts));
    }
    let allocators = ALLOCATORS.iter().map(|allocator| (allocator.name, allocator.summary));
    sections.push(section("Allocators (--allocator)", allocators));
    let families = families().map(|(_, family)| (family.name, format!("{}; {}", family.sides, family.about)));
    sections.push(section("Families (generate)", families));
    io::stdout().write_all(sections.join("\n").as_bytes())?;
    Ok(Outcome::Done)
}

fn section(heading: &str, rows: impl Iterator<Item = (&'static str, impl std::fmt::Display)>) -> String {
    let width = super::screen::width().unwrap_or(usize::MAX);
    let heading = wrapped("", &format!("{heading}:"), width);
    rows.fold(heading, |text, (name, about)| {
        text + &wrapped(&format!("  {name:<18} "), &about.to_string(), width)
    })
}
