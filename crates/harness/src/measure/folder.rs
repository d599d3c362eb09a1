//! The output folder of a run. Existing contents are never overwritten.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::record::{Entry, Journal, Plan, Upgrade};

/// A folder that is new, empty, or holds the run that is to be resumed.
pub struct RunFolder {
    path: PathBuf,
    earlier: Option<Journal>,
}

impl RunFolder {
    /// Checks that the folder at `path` can be used without overwriting anything. The folder is not created
    /// until `open` is called.
    pub fn claim(path: &Path, resume: bool, upgrade: Upgrade) -> Result<Self> {
        let shown = path.display();
        Journal::discard_unstarted(path)?;
        let mut earlier = None;
        if Journal::path(path).exists() {
            ensure!(resume, "{shown} holds a run already; go on with --resume, or choose another --out");
            earlier = Some(Journal::reopen(path, upgrade)?);
        } else if path.exists() {
            let mut entries =
                fs::read_dir(path).with_context(|| format!("cannot use {shown} as a folder"))?;
            let is_empty =
                entries.all(|entry| entry.is_ok_and(|entry| entry.file_name() == Journal::LOCK_FILE));
            ensure!(is_empty, "{shown} is not empty; choose a new folder for --out");
        }
        Ok(Self { path: path.to_owned(), earlier })
    }

    /// Creates the journal of a new run, or resumes the run that is already in the folder. Resuming fails if
    /// `plan` differs from the stored plan in anything but its `Goal` (the run's length and allowed
    /// slowdown).
    pub(super) fn open(self, plan: Plan) -> Result<Journal> {
        match self.earlier {
            Some(mut journal) => {
                ensure_same(&journal.run.plan, &plan)?;
                if journal.run.plan.goal != plan.goal {
                    journal
                        .append(Entry::Goal { goal: plan.goal, command: plan.command })
                        .context("cannot resume")?;
                }
                Ok(journal)
            }
            None => {
                fs::create_dir_all(&self.path)
                    .with_context(|| format!("cannot create {}", self.path.display()))?;
                Journal::create(&self.path, plan)
            }
        }
    }
}

/// Fails if the binary, the machine, the datasets, the variants or the options have changed since the
/// `earlier` plan. Samples taken under different conditions must not be mixed in one run.
fn ensure_same(earlier: &Plan, now: &Plan) -> Result<()> {
    let changed_dataset =
        now.datasets.iter().zip(&earlier.datasets).find(|(a, b)| a.name == b.name && a != b);
    let changed_variant =
        now.variants.iter().zip(&earlier.variants).find(|(a, b)| a.name == b.name && a != b);
    let change = if now.build.hash != earlier.build.hash {
        "the gridrush binary has changed".to_owned()
    } else if now.variants == earlier.variants && now.build.allocators != earlier.build.allocators {
        "an allocator's library has changed".to_owned()
    } else if let Some(change) = now.machine.changes_since(&earlier.machine).first() {
        format!("the machine has changed: {change}")
    } else if let Some((dataset, _)) = changed_dataset {
        format!("the dataset {} has changed", dataset.name)
    } else if let Some((variant, _)) = changed_variant.filter(|(variant, _)| variant.is_contender()) {
        format!("the command of {}, or a file that it names, has changed", variant.name)
    } else if (&now.datasets, &now.variants, now.timing, now.ignores_output, now.explains, now.seed)
        != (
            &earlier.datasets,
            &earlier.variants,
            earlier.timing,
            earlier.ignores_output,
            earlier.explains,
            earlier.seed,
        )
    {
        format!("the arguments differ from those of the run, which was `{}`", earlier.command)
    } else {
        return Ok(());
    };
    bail!("cannot resume: {change}")
}
