//! The output of a subcommand: either standard output, or a file that is replaced only once the new contents
//! are complete.

mod replacement;
mod resumed;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use replacement::{PREFIX, Replacement};
pub use resumed::ResumedOutput;
use same_file::Handle;

use crate::dataset::{Packer, Packing};
use crate::files::Input;

/// A writer for a subcommand's output, unbuffered unless it compresses. If it is dropped without
/// [`Output::commit`], the old file is left unchanged and the temporary file is removed.
pub struct Output {
    writer: Packer<Box<dyn Write + Send>>,
    pending: Option<Replacement>,
}

impl Output {
    /// Opens `path`, or standard output for `None` and `-`. Fails if the output is the same file as one of
    /// `inputs`.
    pub fn open(path: Option<&Path>, inputs: &[Input]) -> anyhow::Result<Self> {
        let path = path.filter(|path| *path != Path::new("-"));
        refuse_input(path, inputs)?;
        let Some(path) = path else { return Ok(Self::of(io::stdout(), None)) };
        Self::create(path, PREFIX, None).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Like `open`, but compresses the output if `path` ends in `.gz` or `.zst`.
    pub fn open_packed(path: Option<&Path>, inputs: &[Input]) -> anyhow::Result<Self> {
        let mut output = Self::open(path, inputs)?;
        output.writer.packing = path.map_or(Packing::Plain, Packing::of);
        Ok(output)
    }

    fn of(writer: impl Write + Send + 'static, pending: Option<Replacement>) -> Self {
        Self { writer: Packer::new(Box::new(writer), Packing::Plain), pending }
    }

    /// Opens the output through a temporary file whose name starts with `prefix`. The temporary file is a
    /// hard link to `contents` if that is given, and is empty otherwise.
    fn create(path: &Path, prefix: &str, contents: Option<&Path>) -> io::Result<Self> {
        // Report errors other than "not found" (such as a name that is too long) immediately. Otherwise they
        // would appear only at the final rename, after all the work. Windows is exempt, because devices such
        // as NUL have no metadata there.
        let old = match fs::metadata(path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound && cfg!(unix) => return Err(error),
            found => found.ok(),
        };
        let target = follow_links(path)?;
        let Some(target) = target.filter(|_| old.as_ref().is_none_or(|old| old.is_file())) else {
            // Devices, pipes and open file descriptors cannot be replaced by a rename, so write to them
            // directly.
            return Ok(Self::of(File::options().append(true).open(path)?, None));
        };
        let replacement = Replacement::begin(target, old, prefix, contents)?;
        Ok(Self::of(replacement.writer()?, Some(replacement)))
    }

    /// Creates an anonymous temporary file. If the output is a regular file, the temporary file is in the
    /// same folder, because that disk must have room for this amount of data anyway.
    pub fn scratch_file(&self) -> anyhow::Result<File> {
        let folder = self.pending.as_ref().map_or_else(std::env::temp_dir, Replacement::folder);
        tempfile::tempfile_in(&folder)
            .with_context(|| format!("cannot make a temporary file in {}", folder.display()))
    }

    /// Finishes the output and, if it is a regular file, replaces the old file with the new one.
    pub fn commit(self) -> anyhow::Result<()> {
        self.writer.finish().context("cannot write the output")?;
        self.pending.map_or(Ok(()), Replacement::commit)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Follows symbolic links and returns the final path, which need not exist. Returns `None` if the links lead
/// to an open file descriptor, as `/dev/stdout` does.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if names_folder(&path) {
            return Err(io::Error::new(
                io::ErrorKind::IsADirectory,
                "this names a folder; give a file's name",
            ));
        }
        path = std::path::absolute(path)?;
        if path.starts_with("/dev/fd") || path.starts_with("/proc") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(next) => path = path.with_file_name("").join(next),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("too many symbolic links"))
}

/// Whether a path ends in a separator, `.` or `..`. [`Path::file_name`] cannot be used for this, because it
/// ignores a trailing separator or `.`.
fn names_folder(path: &Path) -> bool {
    let mut names = path.as_os_str().as_encoded_bytes().rsplit(|&byte| std::path::is_separator(byte.into()));
    matches!(names.next(), Some(b"" | b"." | b".."))
}

fn refuse_input(output: Option<&Path>, inputs: &[Input]) -> anyhow::Result<()> {
    // Open only regular files for the comparison, because opening a named pipe would block.
    let regular = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(output) = output.map_or_else(|| Handle::stdout().ok(), regular) else { return Ok(()) };
    let Some(length) = output.as_file().metadata().ok().filter(|meta| meta.is_file()).map(|meta| meta.len())
    else {
        return Ok(());
    };
    // With many inputs, save time by opening only those that have the same length as the output.
    for input in inputs.iter().filter(|input| inputs.len() < 100 || input.length == Some(length)) {
        let handle = if input.is_stdin() { Handle::stdin().ok() } else { regular(&input.path) };
        if handle.is_some_and(|handle| handle == output) {
            bail!("the output is also an input ({}); write to another file", input.path.display());
        }
    }
    Ok(())
}
