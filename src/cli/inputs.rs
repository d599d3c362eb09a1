//! The files that a verb reads.

use std::path::PathBuf;

use gridrush_harness::interrupt;

use super::tell;
use crate::input::{self, Input, SMALL_FILE};

pub struct Inputs {
    /// The datasets, and after them the maps of their scenarios.
    pub all: Vec<Input>,
    datasets: usize,
    _watching: interrupt::Guard,
}

impl Inputs {
    /// Takes datasets and folders of them. Until it is dropped, a bus error names the file that has shrunk.
    pub fn list(arguments: &[PathBuf]) -> anyhow::Result<Self> {
        let mut all = input::list(arguments, |note| tell(format_args!("note: {note}")))?;
        let (datasets, maps) = (all.len(), all.iter().flat_map(Input::maps).collect::<Vec<_>>());
        let is_mapped = |input: &&Input| datasets == 1 || input.length > Some(SMALL_FILE);
        let mapped: Vec<PathBuf> = all.iter().filter(is_mapped).map(|input| input.path.clone()).collect();
        all.extend(maps);
        Ok(Self { all, datasets, _watching: interrupt::watch_mapped(&mapped)? })
    }

    pub fn datasets(&self) -> &[Input] {
        &self.all[..self.datasets]
    }

    pub fn maps(&self) -> &[Input] {
        &self.all[self.datasets..]
    }

    /// The datasets' bytes, if all are files.
    pub fn length(&self) -> Option<u64> {
        self.datasets().iter().map(|input| input.length).sum()
    }
}

/// Those of these files that exist, so that an output is not one of them.
pub fn existing(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Vec<Input> {
    paths.into_iter().filter_map(|path| Input::at(path.into()).ok()).collect()
}
