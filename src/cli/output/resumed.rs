//! The final output of `solve --resume`, which is created from the saved answers when the run completes.

use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::xxh3_64;

use super::replacement::PREFIX;
use super::{Output, follow_links, refuse_input};
use crate::dataset::Packing;
use crate::files::Input;

pub struct ResumedOutput<'a> {
    path: &'a Path,
    /// The folder for the output's temporary files.
    folder: PathBuf,
    /// The prefix of the temporary files' names. It includes a hash of the output's name, so that leftovers
    /// from earlier attempts at this output can be told apart from the files of unrelated runs.
    prefix: String,
}

impl<'a> ResumedOutput<'a> {
    /// Checks, before any work is done, that `path` can be written as a regular file and is not one of
    /// `inputs`.
    pub fn check(path: &'a Path, inputs: &[Input]) -> Result<Self> {
        let no_file = || format!("--resume needs a file to write, and {} is none", path.display());
        ensure!(path != Path::new("-"), no_file());
        refuse_input(Some(path), inputs)?;
        let target = follow_links(path).with_context(|| cannot_write(path))?.with_context(no_file)?;
        let hash = xxh3_64(target.file_name().unwrap_or_default().as_encoded_bytes());
        let output =
            Self { path, folder: target.with_file_name(""), prefix: format!("{PREFIX}{hash:016x}-") };
        ensure!(output.create(None)?.pending.is_some(), no_file());
        Ok(output)
    }

    /// Removes the temporary files of attempts that were killed. The caller must hold the run's lock.
    pub fn remove_leftovers(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if entry.file_name().as_encoded_bytes().starts_with(self.prefix.as_bytes()) {
                // Ignore errors, because a leftover that cannot be removed should not stop the run.
                _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Replaces the output with the contents of the file `text`, compressed if the output's name ends in
    /// `.gz` or `.zst`. `text` must be in the output's folder, and is not removed.
    pub fn install(&self, text: &Path) -> Result<()> {
        let packing = Packing::of(self.path);
        // Try a hard link first, to avoid copying what may be gigabytes.
        if packing == Packing::Plain
            && let Ok(linked @ Output { pending: Some(_), .. }) = self.create(Some(text))
        {
            return linked.commit();
        }
        let mut output = self.create(None)?;
        output.writer.packing = packing;
        let copied = File::open(text)
            .and_then(|text| io::copy(&mut BufReader::with_capacity(1 << 20, text), &mut output));
        copied.with_context(|| cannot_write(self.path))?;
        output.commit()
    }

    fn create(&self, contents: Option<&Path>) -> Result<Output> {
        Output::create(self.path, &self.prefix, contents).with_context(|| cannot_write(self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
