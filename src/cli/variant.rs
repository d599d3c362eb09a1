//! The flags that choose how cases are solved.

use std::num::NonZeroUsize;

use anyhow::{Context, anyhow};

use super::values::{self, one_of};
use crate::batch::Options;
use crate::bench::SIMD_VARIABLE;
use crate::bench::on_or_off;
use crate::input::Io;
use crate::memory::{self, Allocator, system};
use gridrush_engines::{AUTO, Buffers, InstructionSet, Layout, Problem, Variant, engine_names};

#[derive(clap::Args)]
#[command(next_help_heading = "Variants (the answers stay the same; see `gridrush list`)")]
pub struct VariantArgs {
    /// Worker threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
    /// The search engine
    #[arg(long, value_name = "NAME", default_value = AUTO, value_parser = one_of(&engine_names(), |name| name))]
    engine: &'static str,
    /// The queen's block size in auto and blocks [default: 16x64], or the visited set of textbook [default: packed]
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
    /// The engines' instruction set, such as avx2 [default: the best that this CPU has]
    #[arg(long, value_name = "LEVEL", value_parser = values::instruction_set)]
    simd: Option<(&'static str, InstructionSet)>,
    /// Ask for transparent huge pages, or forbid them [default: as the system and the allocator choose]
    #[arg(long, value_name = "MODE", value_parser = one_of(&[true, false], on_or_off))]
    pub huge_pages: Option<bool>,
}

impl VariantArgs {
    /// Validates the flags and converts them to `Options`. If they ask for an allocator or huge-page mode
    /// that is not in effect, the process sets the environment variable for that choice and re-executes
    /// itself.
    pub fn apply(&self, problem: Option<Problem>) -> anyhow::Result<Options> {
        let Self { engine, layout, buffers, io, .. } = *self;
        let variant = Variant {
            engine,
            layout,
            buffers,
            instruction_set: self.instruction_set()?,
            ..Variant::default()
        };
        variant.check(problem).map_err(|reason| anyhow!(reason))?;
        match (self.allocator, std::env::var_os(memory::VARIABLE)) {
            (Some(wanted), _) if wanted.name != memory::in_use().name => {
                restart_with(memory::VARIABLE, wanted.name)?
            }
            (None, Some(name)) => {
                memory::allocator(&name.to_string_lossy())
                    .map_err(|reason| anyhow!(reason))
                    .context(memory::VARIABLE)?;
            }
            _ => {}
        }
        if let Some(are_wanted) = self.huge_pages {
            if std::env::var_os(system::HUGE_PAGES).is_none_or(|mode| mode != on_or_off(are_wanted)) {
                restart_with(system::HUGE_PAGES, on_or_off(are_wanted))?;
            }
            system::check_huge_pages(are_wanted)?;
        }
        std::env::var_os(system::PRELOADED)
            .map_or(Ok(()), |library| system::check_malloc(library.as_ref()))?;
        let threads = self.threads.and_then(NonZeroUsize::new);
        Ok(Options { threads, variant, io, problem, ..Options::default() })
    }

    fn instruction_set(&self) -> anyhow::Result<InstructionSet> {
        match (self.simd, std::env::var_os(SIMD_VARIABLE)) {
            (Some((_, set)), _) => Ok(set),
            (None, Some(name)) => Ok(values::instruction_set(&name.to_string_lossy())
                .map_err(|why| anyhow!(why))
                .context(SIMD_VARIABLE)?
                .1),
            (None, None) => Ok(InstructionSet::new()),
        }
    }
}

fn restart_with(variable: &str, value: &str) -> anyhow::Result<()> {
    let failed = || format!("cannot restart with {variable}={value}");
    // Fail if the variable already has this value. Setting it has evidently had no effect, so restarting the
    // process again would loop forever.
    anyhow::ensure!(std::env::var_os(variable).is_none_or(|old| old != value), failed());
    let mut again = std::process::Command::new(std::env::current_exe().with_context(failed)?);
    again.args(std::env::args_os().skip(1)).env(variable, value);
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut again)).with_context(failed);
    #[cfg(not(unix))]
    std::process::exit(again.status().with_context(failed)?.code().unwrap_or(2));
}
