//! The flags that choose how cases are solved.

use std::num::NonZeroUsize;

use anyhow::{Context, anyhow};

use super::values::{self, one_of};
use crate::batch::Options;
use crate::input::Io;
use crate::memory::{self, Allocator};
use gridrush_engines::{
    AUTO, Buffers, InstructionSet, Layout, Problem, Variant, engine_names, instruction_sets,
};

/// Holds the engines to one instruction set, for tests and comparisons.
const INSTRUCTION_SET: &str = "GRIDRUSH_SIMD";

#[derive(clap::Args)]
#[command(next_help_heading = "Variants (the answers stay the same; see `gridrush list`)")]
pub struct VariantArgs {
    /// Worker threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
    /// The search engine
    #[arg(long, value_name = "NAME", default_value = AUTO, value_parser = one_of(&engine_names(), |name| name))]
    engine: &'static str,
    /// How the textbook engine stores its visited set [default: packed]
    #[arg(long, value_name = "NAME", value_parser = one_of(Layout::ALL, Layout::name))]
    layout: Option<Layout>,
    /// mimalloc (the default) or system; jemalloc or snmalloc where built in
    #[arg(long, value_name = "NAME", value_parser = memory::allocator)]
    allocator: Option<&'static Allocator>,
    /// Keep scratch memory between cases, or allocate it for each
    #[arg(long, value_name = "MODE", default_value = "reuse", value_parser = one_of(Buffers::ALL, Buffers::name))]
    buffers: Buffers,
    /// Map files or read them [default: map whatever can be mapped]
    #[arg(long, value_name = "MODE", value_parser = one_of(Io::ALL, Io::name))]
    io: Option<Io>,
}

impl VariantArgs {
    /// Checks the choices and puts them into effect. For another allocator, the process starts anew.
    pub fn apply(&self, problem: Option<Problem>) -> anyhow::Result<Options> {
        let Self { engine, layout, buffers, io, .. } = *self;
        let variant =
            Variant { engine, layout, buffers, instruction_set: instruction_set()?, ..Variant::default() };
        variant.check(problem).map_err(|reason| anyhow!(reason))?;
        match (self.allocator, std::env::var_os(memory::VARIABLE)) {
            (Some(wanted), _) if wanted.name != memory::in_use().name => restart_with(wanted)?,
            (None, Some(name)) => {
                memory::allocator(&name.to_string_lossy())
                    .map_err(|reason| anyhow!(reason))
                    .context(memory::VARIABLE)?;
            }
            _ => {}
        }
        let threads = self.threads.and_then(NonZeroUsize::new);
        Ok(Options { threads, variant, io, problem, ..Options::default() })
    }
}

fn instruction_set() -> anyhow::Result<InstructionSet> {
    let Some(wanted) = std::env::var_os(INSTRUCTION_SET) else { return Ok(InstructionSet::new()) };
    let (names, sets): (Vec<_>, Vec<_>) = instruction_sets().into_iter().unzip();
    let index = names.iter().position(|&name| wanted == name);
    index
        .map(|index| sets[index])
        .with_context(|| format!("{INSTRUCTION_SET}: this CPU has {}", names.join(", ")))
}

fn restart_with(allocator: &Allocator) -> anyhow::Result<()> {
    let failed = || format!("cannot restart with {}", allocator.name);
    // If the variable was not heeded once, a restart would go round for ever.
    anyhow::ensure!(std::env::var_os(memory::VARIABLE).is_none_or(|name| name != allocator.name), failed());
    let mut again = std::process::Command::new(std::env::current_exe().with_context(failed)?);
    again.args(std::env::args_os().skip(1)).env(memory::VARIABLE, allocator.name);
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut again)).with_context(failed);
    #[cfg(not(unix))]
    std::process::exit(again.status().with_context(failed)?.code().unwrap_or(2));
}
