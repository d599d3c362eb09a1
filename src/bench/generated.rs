//! The datasets that a run makes for itself: the standard suite, or one family in many sizes.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Request;
use crate::Generator;
use crate::dataset::{self, Packing, SUITE, Standard};

/// With so many cases for each, the threads end at about the same time.
pub const CASES_PER_THREAD: u64 = 4;

/// The default run has many variants, so it takes this share of the suite's cells, in boards of at most this side.
const DEFAULT_SCALE: f64 = 1.0 / 3.0;
const DEFAULT_SIDE: usize = 500;

/// Each step of a sweep has at least this many cells.
const SWEEP_CELLS: f64 = 1e6;

pub struct Sweep {
    pub family: &'static str,
    /// They rise.
    pub sides: Vec<u32>,
}

impl Sweep {
    pub fn new(family: &'static str, mut sides: Vec<u32>) -> Self {
        sides.sort_unstable();
        sides.dedup();
        Self { family, sides }
    }
}

/// Writes the datasets into `folder`, with enough cases for so many `threads`. Gives each one's path, and its side in a sweep.
pub fn write(request: &Request, threads: usize, folder: &Path) -> Result<Vec<(PathBuf, Option<u32>)>> {
    let fewest = if threads > 1 { CASES_PER_THREAD * threads as u64 } else { 1 };
    let save = |name: &str, generator: &Generator, cases: f64| {
        let path = folder.join(name);
        let write = || {
            let mut file = BufWriter::new(File::create(&path)?);
            dataset::write(
                generator,
                0..fewest.max(cases.round() as u64),
                true,
                Packing::Plain,
                &mut file,
                &mut |_| {},
            )?;
            file.flush()
        };
        write().with_context(|| format!("cannot write {}", path.display())).map(|()| path)
    };
    let scale = request.scale.unwrap_or(1.0);
    if let Some(Sweep { family, sides }) = &request.sweep {
        let step = |&side: &u32| {
            let generator = Generator::new(family, 1)?.with_sides(side as usize, side as usize)?;
            Ok((
                save(&format!("{family}@{side}"), &generator, scale * SWEEP_CELLS / f64::from(side).powi(2))?,
                Some(side),
            ))
        };
        return sides.iter().map(step).collect();
    }
    let standard = |&Standard { family, seed, cases }: &Standard| {
        let mut generator = Generator::new(family, seed)?;
        let mut cases = cases as f64 * scale;
        if request.is_default() && request.scale.is_none() {
            cases *= DEFAULT_SCALE;
            if let Some((rows, cols)) = generator.fixed_sides().filter(|&(rows, _)| rows > DEFAULT_SIDE) {
                generator = generator.with_sides(rows / 2, cols / 2)?;
                cases *= 4.0;
            }
        }
        Ok((save(family, &generator, cases.max(2.0))?, None))
    };
    SUITE.iter().map(standard).collect()
}
