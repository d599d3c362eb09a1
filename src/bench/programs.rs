//! How each variant of a run is started.

use anyhow::{Result, ensure};
use gridrush_harness::measure::{Contender, Invocation, Program};
use gridrush_harness::record::{Role, Variant};

use super::matrix::{ALLOCATOR, ENGINE, THREADS};
use crate::memory;

/// The launcher is the same for every variant, and smallest with the system's allocator.
pub fn launcher() -> Invocation {
    Invocation::own(["probe", "launch"]).with_variable(memory::VARIABLE, "system")
}

/// The solvers, of which the first is the baseline, then the contenders, the control and the read limit.
pub fn all(solvers: Vec<Variant>, contenders: &[Contender]) -> Result<Vec<Program>> {
    let threads =
        solvers.iter().filter_map(|variant| variant.settings()?.get(THREADS)?.parse::<usize>().ok());
    let read = Invocation::own(["probe", "read", "--threads", &threads.max().unwrap_or(1).to_string()]);
    let mut programs: Vec<Program> = solvers.into_iter().map(solver).collect();

    let unranked =
        [("control", Role::Control, programs[0].timed.clone()), ("read limit", Role::ReadLimit, read)];
    let unranked = unranked.map(|(name, role, timed)| Program {
        variant: Variant { name: name.into(), role, skips: Vec::new() },
        timed,
        profiled: None,
    });
    for program in contenders.iter().map(Contender::program).chain(unranked) {
        let name = &program.variant.name;
        let has_name = |other: &Variant| {
            other.name == *name || other.settings().and_then(|it| it.get(ENGINE)) == Some(name)
        };
        ensure!(
            !programs.iter().any(|other| has_name(&other.variant)),
            "the name `{name}` is taken; give the contender another"
        );
        programs.push(program);
    }
    if !contenders.is_empty() {
        programs.iter_mut().for_each(|program| program.timed = program.timed.clone().through_shell());
    }
    Ok(programs)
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
