//! The choices that change how a case is solved, and never its answer.

use fearless_simd::Level;

use super::Problem;
use crate::grid::layout::Layout;

pub const AUTO: &str = "auto";
pub const TEXTBOOK: &str = "textbook";

#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub engine: &'static str,
    /// Only for [`TEXTBOOK`].
    pub layout: Option<Layout>,
    pub buffers: Buffers,
    pub level: Level,
}

impl Default for Variant {
    fn default() -> Self {
        Self { engine: AUTO, layout: None, buffers: Buffers::Reuse, level: Level::new() }
    }
}

impl Variant {
    /// Says why the choices do not go together, or do not suit the problem if that is known.
    pub fn check(&self, problem: Option<Problem>) -> Result<(), String> {
        let engine = self.engine;
        if let Some(layout) = self.layout.filter(|_| engine != TEXTBOOK) {
            return Err(format!(
                "layout `{}` belongs to the `{TEXTBOOK}` engine, not to `{engine}`",
                layout.name()
            ));
        }
        match problem {
            Some(problem) if problem.engine(engine).is_none() => {
                Err(format!("the `{engine}` engine does not solve {problem} cases"))
            }
            _ => Ok(()),
        }
    }
}

/// The engines of both problems, each name once.
pub fn engine_names() -> Vec<&'static str> {
    let mut names = Vec::new();
    for engine in Problem::ALL.into_iter().flat_map(Problem::engines) {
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
pub fn instruction_sets() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    let sets = [
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx512", best.as_avx512().map(Level::Avx512)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("avx2", best.as_avx2().map(Level::Avx2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        ("sse2", best.as_sse2().map(Level::Sse2)),
        #[cfg(target_arch = "aarch64")]
        ("neon", best.as_neon().map(Level::Neon)),
        #[cfg(not(test))]
        ("portable", best.is_fallback().then_some(best)),
        #[cfg(test)]
        ("portable", Some(Level::fallback())),
    ];
    sets.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}
