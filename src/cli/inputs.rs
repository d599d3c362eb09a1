//! The files that a verb reads.

use std::path::PathBuf;

use super::tell;
use crate::cleanup::truncation;
use crate::files::{self, Input, ReadObserver};
use crate::input::{InputRemark, SMALL_FILE};

pub struct Inputs {
    /// The datasets, and after them the maps of their scenarios.
    pub all: Vec<Input>,
    datasets: usize,
}

impl Inputs {
    /// Takes datasets and folders of them. From now on, a bus error names the file that has shrunk.
    pub fn list(arguments: &[PathBuf]) -> anyhow::Result<Self> {
        let mut all = files::list(arguments, |note| tell(format_args!("note: {note}")))?;
        let datasets = all.len();
        for input in all.iter().filter(|input| !input.is_stdin()) {
            // Among several files, a small one is read and not mapped.
            if let Some(length) = input.length.filter(|&length| datasets == 1 || length > SMALL_FILE) {
                truncation::watch(input.path.clone(), length);
            }
        }
        let maps: Vec<Input> = all.iter().flat_map(Input::maps).collect();
        all.extend(maps);
        Ok(Self { all, datasets })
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

/// Shows the warnings about a dataset, for a verb that has no use for its notes.
pub struct Warnings;

impl ReadObserver for Warnings {
    fn remark(&self, remark: &InputRemark) {
        if matches!(remark, InputRemark::Warning(_)) {
            tell(remark);
        }
    }
}
