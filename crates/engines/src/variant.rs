//! Options that change how a case is solved, but never change its answer.

use crate::{Descriptor, InstructionSet, Layout, PROBLEMS, Problem};

pub const AUTO: &str = "auto";
pub const TEXTBOOK: &str = "textbook";

#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub engine: &'static str,
    /// One of the [engine's layouts](Layout::of_engine), or `None` for its default.
    pub layout: Option<Layout>,
    pub buffers: Buffers,
    pub instruction_set: InstructionSet,
    pub limits: Limits,
}

impl Default for Variant {
    fn default() -> Self {
        Self {
            engine: AUTO,
            layout: None,
            buffers: Buffers::Reuse,
            instruction_set: InstructionSet::new(),
            limits: Limits::DEFAULT,
        }
    }
}

impl Variant {
    /// Checks that the layout belongs to the engine, and that the engine solves `problem` if one is given.
    /// The error is a message for the user.
    pub fn check(&self, problem: Option<Problem>) -> Result<(), String> {
        let engine = self.engine;
        if let Some(layout) = self.layout.filter(|layout| !layout.engines().contains(&engine)) {
            let owners = layout.engines().join("` and `");
            let noun = if layout.engines().len() == 1 { "engine" } else { "engines" };
            return Err(format!(
                "layout `{}` belongs to the `{owners}` {noun}, not to `{engine}`",
                layout.name()
            ));
        }
        match problem {
            Some(problem) if Descriptor::of(problem).engine(engine).is_none() => {
                Err(format!("the `{engine}` engine does not solve {problem} cases"))
            }
            _ => Ok(()),
        }
    }
}

/// The thresholds at which the engines switch to another method. Tests lower them, so that small boards can
/// exercise both sides of each threshold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The maximum number of cells, including padding, that the queen's `rays` method accepts. It stores one
    /// byte per cell.
    pub ray_cells: usize,
    /// The maximum number of 8x64-cell blocks that may be used to store a queen board.
    pub blocks: usize,
    /// The maximum number of patches (64x64 cells each) that `auto` uses to store a maze.
    pub patches: usize,
    /// A percentage that scales every `StepLimit`: the work that `auto` allows a search method before it
    /// switches to another.
    pub steps_percent: u32,
}

impl Limits {
    pub const DEFAULT: Self = Self {
        ray_cells: crate::queen::MAX_RAY_CELLS,
        // This many blocks of 8x64 cells take 384 MiB. The largest square board needs about half as many.
        blocks: 1 << 20,
        // The largest square maze needs half this many patches.
        patches: 1 << 13,
        steps_percent: 100,
    };
}

/// Returns the names of the engines of all problems, without duplicates.
pub fn engine_names() -> Vec<&'static str> {
    let mut names = Vec::new();
    for engine in PROBLEMS.into_iter().flat_map(|descriptor| descriptor.engines) {
        if !names.contains(&engine.name) {
            names.push(engine.name);
        }
    }
    names
}

/// Whether an engine keeps its scratch memory from one case to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffers {
    Reuse,
    Fresh,
}

impl Buffers {
    pub const ALL: &[Self] = &[Self::Reuse, Self::Fresh];

    pub fn name(self) -> &'static str {
        match self {
            Self::Reuse => "reuse",
            Self::Fresh => "fresh",
        }
    }
}

/// The instruction sets that this CPU has, by name, best first.
pub fn instruction_sets() -> Vec<(&'static str, InstructionSet)> {
    let best = InstructionSet::new();
    let sets = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", best.as_avx512().map(InstructionSet::Avx512)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", best.as_avx2().map(InstructionSet::Avx2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse4.2", best.as_sse4_2().map(InstructionSet::Sse4_2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse2", best.as_sse2().map(InstructionSet::Sse2)),
        #[cfg(target_arch = "aarch64")]
        ("neon", best.as_neon().map(InstructionSet::Neon)),
        ("portable", best.is_fallback().then_some(best)),
    ];
    sets.into_iter().filter_map(|(name, set)| Some((name, set?))).collect()
}
