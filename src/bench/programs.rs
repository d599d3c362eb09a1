//! How each variant of a run is started.

use anyhow::{Context, Result, ensure};
use gridrush_harness::measure::{Contender, Invocation, Program};
use gridrush_harness::record::{Role, Variant};

use super::matrix::{ALLOCATOR, ENGINE, THREADS};
use crate::memory;

/// The launcher is the same for every variant, and smallest with the system's allocator.
pub fn launcher() -> Invocation {
    Invocation::own(["probe", "launch"]).with_variable(memory::VARIABLE, "system")
}

/// The solvers and the contenders, with the `baseline` moved to the front. Then the control and the read limit.
pub fn all(solvers: Vec<Variant>, contenders: &[Contender], baseline: Option<&str>) -> Result<Vec<Program>> {
    let threads =
        solvers.iter().filter_map(|variant| variant.settings()?.get(THREADS)?.parse::<usize>().ok());
    let read = Invocation::own(["probe", "read", "--threads", &threads.max().unwrap_or(1).to_string()]);
    let mut programs: Vec<Program> = solvers.into_iter().map(solver).collect();
    contenders.iter().try_for_each(|contender| add(&mut programs, contender.program()))?;
    if let Some(name) = baseline {
        move_to_front(&mut programs, name)?;
    }
    let control = programs[0].timed.clone();
    for (name, role, timed) in [("control", Role::Control, control), ("read limit", Role::ReadLimit, read)] {
        let variant = Variant { name: name.into(), role, skips: Vec::new() };
        add(&mut programs, Program { variant, timed, profiled: None })?;
    }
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

fn solver(variant: Variant) -> Program {
    let settings = variant.settings().cloned().unwrap_or_default();
    let invocation = |verb: &[&str]| {
        let flags = settings.iter().map(|(axis, value)| format!("--{axis}={value}"));
        let own = Invocation::own(verb.iter().map(|&word| word.to_owned()).chain(flags));
        // With the allocator in its environment, the process need not start a second time.
        settings.get(ALLOCATOR).into_iter().fold(own, |own, name| own.with_variable(memory::VARIABLE, name))
    };
    Program { variant, timed: invocation(&["solve"]), profiled: Some(invocation(&["probe", "profile"])) }
}
