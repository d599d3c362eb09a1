//! Generates the datasets for a run that is given no files: either the standard suite, or a *sweep* (one
//! family of boards at several sizes).

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Request;
use crate::Generator;
use crate::dataset::{self, Packing, SUITE, Standard};

/// The minimum number of cases per thread for all threads to finish at about the same time.
pub const CASES_PER_THREAD: u64 = 4;

/// The default run times many configurations, so unless `--scale` is given, it shrinks the standard suite to
/// `DEFAULT_SCALE` times the usual number of cells. If a dataset's boards have a fixed size of more than
/// `DEFAULT_SIDE` rows, their height and width are also halved, and there are four times as many of them.
const DEFAULT_SCALE: f64 = 1.0 / 3.0;
const DEFAULT_SIDE: usize = 500;

/// The approximate number of cells in each dataset of a sweep, before `--scale` is applied. Datasets of large
/// boards can have more.
const SWEEP_CELLS: f64 = 1e6;

pub struct Sweep {
    pub family: &'static str,
    /// The side lengths of the boards, in ascending order.
    pub sides: Vec<u32>,
}

impl Sweep {
    pub fn new(family: &'static str, mut sides: Vec<u32>) -> Self {
        sides.sort_unstable();
        sides.dedup();
        Self { family, sides }
    }
}

/// Writes the datasets into `folder`, each with enough cases to keep `threads` threads busy. Returns each
/// dataset's path and, in a sweep, the side length of its boards.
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
