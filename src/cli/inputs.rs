//! The input files of a subcommand.

use std::path::PathBuf;

use super::tell;
use crate::cleanup::truncation;
use crate::files::{self, Input, ReadObserver};
use crate::input::{InputRemark, SMALL_FILE};

pub struct Inputs {
    /// The dataset files, followed by the map files that any Moving AI `.scen` files among them refer to.
    pub all: Vec<Input>,
    datasets: usize,
}

impl Inputs {
    /// Lists the datasets that `arguments` name, expanding folders. It also registers the files that may be
    /// memory-mapped, so that a SIGBUS caused by truncating one is reported with that file's name.
    pub fn list(arguments: &[PathBuf]) -> anyhow::Result<Self> {
        let mut all = files::list(arguments, |note| tell(format_args!("note: {note}")))?;
        let datasets = all.len();
        for input in all.iter().filter(|input| !input.is_stdin()) {
            // When there are several files, small ones are read instead of memory-mapped, so they cannot
            // cause a SIGBUS and are not registered.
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

    /// Returns the total size of the datasets in bytes, or `None` if any of them is a pipe or a device.
    pub fn length(&self) -> Option<u64> {
        self.datasets().iter().map(|input| input.length).sum()
    }
}

/// Returns an `Input` for each of `paths` that exists. Callers use the list to check that an output does not
/// overwrite an input.
pub fn existing(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Vec<Input> {
    paths.into_iter().filter_map(|path| Input::at(path.into()).ok()).collect()
}

/// A `ReadObserver` that prints the warnings about a dataset and ignores the informational notes.
pub struct Warnings;

impl ReadObserver for Warnings {
    fn remark(&self, remark: &InputRemark) {
        if matches!(remark, InputRemark::Warning(_)) {
            tell(remark);
        }
    }
}
