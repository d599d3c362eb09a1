//! Builds the commands that start each variant of a benchmark run.
//!
//! A *variant* is one program with one set of options.

use anyhow::{Context, Result, ensure};
use gridrush_harness::measure::{Environment, Invocation, Program, quoted_library};
use gridrush_harness::record::{Role, Settings, Variant, distinct};

use super::matrix::{self, ALLOCATOR, ENGINE, HUGE_PAGES};
use super::{Request, axes, build};
use crate::memory::{self, system};

/// Returns the command for the launcher, the small process that starts and measures each sample. It is the
/// same for every variant, and uses the system allocator, which keeps its memory use lowest.
pub fn launcher() -> Invocation {
    Invocation::own(["probe", "launch"]).with_variable(memory::VARIABLE, "system")
}

/// Returns all programs of a run: gridrush's variants and the contenders (external programs), with the
/// `baseline` first. Two helpers follow: the control, which repeats the baseline to show the noise, and the
/// read limit, which only reads the dataset.
pub fn all(solvers: Vec<Variant>, request: &Request) -> Result<Vec<Program>> {
    let Request { contenders, baseline, .. } = request;
    let threads = matrix::most_threads(solvers.iter().filter_map(Variant::settings));
    let read = Invocation::own(["probe", "read", "--threads", &threads.to_string()]);
    let mut programs: Vec<Program> = solvers.into_iter().map(|variant| solver(variant, request)).collect();
    contenders.iter().try_for_each(|contender| add(&mut programs, contender.program()))?;
    if let Some(name) = baseline {
        move_to_front(&mut programs, name)?;
    }
    let helper = |name: &str, role| Variant { name: name.into(), role, skips: Vec::new() };
    let control = Program {
        may_write_files: programs[0].may_write_files,
        ..Program::new(helper("control", Role::Control), programs[0].timed.clone())
    };
    add(&mut programs, control)?;
    add(&mut programs, Program::new(helper("read limit", Role::ReadLimit), read))?;
    if !contenders.is_empty() {
        programs.iter_mut().for_each(|program| program.timed = program.timed.clone().through_shell());
    }
    Ok(programs)
}

fn add(programs: &mut Vec<Program>, program: Program) -> Result<()> {
    let name = &program.variant.name;
    let has_name =
        |other: &Variant| other.name == *name || other.settings().and_then(|it| it.get(ENGINE)) == Some(name);
    let is_taken = programs.iter().any(|other| has_name(&other.variant));
    ensure!(!is_taken, "the name `{name}` is taken; give the contender another");
    programs.push(program);
    Ok(())
}

fn move_to_front(programs: &mut [Program], name: &str) -> Result<()> {
    let names: Vec<&str> = programs.iter().map(|program| program.variant.name.as_str()).collect();
    let index = (names.iter().position(|&each| each == name))
        .with_context(|| format!("no variant is called {name:?}; --baseline takes {}", names.join(", ")))?;
    ensure!(
        programs[index].variant.skips.is_empty(),
        "{name} does not run on every dataset, as a baseline must"
    );
    programs[..=index].rotate_right(1);
    Ok(())
}

/// Checks in a child process that each combination of allocator and huge-page setting takes effect, so that a
/// setting that does not is reported before any measuring starts.
pub fn check(all: &[Settings], request: &Request) -> Result<()> {
    let of_memory = |settings: &Settings| -> Settings {
        settings
            .clone()
            .into_iter()
            .filter(|(axis, _)| [ALLOCATOR, HUGE_PAGES].contains(&axis.as_str()))
            .collect()
    };
    for settings in distinct(all.iter().map(of_memory)) {
        let flags =
            || settings.iter().map(|(axis, value)| format!("--{axis} {value}")).collect::<Vec<_>>().join(" ");
        let checked = invocation(&["probe", "check"], &settings, request)
            .check(&build::binary()?, Environment::Controlled);
        checked.with_context(|| format!("{} does not take effect", flags()))?;
    }
    Ok(())
}

fn solver(variant: Variant, request: &Request) -> Program {
    let settings = variant.settings().cloned().unwrap_or_default();
    let [timed, profiled] =
        [&["solve"][..], &["probe", "profile"]].map(|verb| invocation(verb, &settings, request));
    // Measure start-up time only if some allocator is preloaded. Nothing else takes long enough to load to
    // matter.
    let has_library = request.choices.allocators.iter().any(|allocator| allocator.library.is_some());
    let start_up = has_library.then(|| invocation(&["probe", "start"], &settings, request));
    Program {
        simulated: Some(timed.clone()),
        profiled: Some(profiled),
        start_up,
        ..Program::new(variant, timed)
    }
}

/// Returns the command line that runs a variant with a preloaded allocator, which needs `LD_PRELOAD` instead
/// of a flag. Returns `None` for any other variant.
pub fn preloading_command(variant: &Variant, request: &Request) -> Option<String> {
    let mut settings = variant.settings()?.clone();
    let name = settings.insert(ALLOCATOR.into(), "system".into())?;
    let library = request.choices.allocators.iter().find(|it| it.name == name)?.library.as_ref()?;
    let flags: String = settings.iter().map(|(axis, value)| format!(" --{axis} {value}")).collect();
    Some(format!("LD_PRELOAD={} {}{flags} FILE", quoted_library(library), axes::COMMAND))
}

/// Builds the command that runs the subcommand `verb` with `settings`. The allocator and huge-page settings
/// are also passed as environment variables, so that the process does not have to restart itself to apply
/// them.
fn invocation(verb: &[&str], settings: &Settings, request: &Request) -> Invocation {
    let mut settings = settings.clone();
    let mut variables = Vec::new();
    let chosen = request.choices.allocators.iter().find(|it| settings.get(ALLOCATOR) == Some(&it.name));
    if let Some(library) = chosen.and_then(|it| it.library.as_ref()?.to_str()) {
        variables.extend([("LD_PRELOAD", library), (system::PRELOADED, library)]);
        settings.insert(ALLOCATOR.into(), "system".into());
    }
    for (axis, variable) in [(ALLOCATOR, memory::VARIABLE), (HUGE_PAGES, system::HUGE_PAGES)] {
        variables.extend(settings.get(axis).map(|value| (variable, value.as_str())));
    }
    let flags = settings.iter().map(|(axis, value)| format!("--{axis}={value}"));
    let own = Invocation::own(verb.iter().map(|&word| word.to_owned()).chain(flags));
    variables.into_iter().fold(own, |own, (name, value)| own.with_variable(name, value))
}
