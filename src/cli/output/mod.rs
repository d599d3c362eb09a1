//! Where a verb's data go: standard output, or a file that is replaced whole or not at all.

mod replacement;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use replacement::Replacement;
use same_file::Handle;

/// An unbuffered writer. Dropped without [`Output::commit`], it leaves the old file and nothing else.
pub struct Output {
    writer: Box<dyn Write + Send>,
    pending: Option<Replacement>,
}

impl Output {
    /// Opens `path`, or standard output for `None` and `-`. Refuses a file that is among `inputs`.
    pub fn open(path: Option<&Path>, inputs: &[PathBuf]) -> anyhow::Result<Self> {
        let path = path.filter(|path| *path != Path::new("-"));
        refuse_input(path, inputs)?;
        let Some(path) = path else { return Ok(Self { writer: Box::new(io::stdout()), pending: None }) };
        Self::create(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn create(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        let target = follow_links(path)?;
        let Some(target) = target.filter(|_| old.as_ref().is_none_or(|old| old.is_file())) else {
            // Devices, pipes and open descriptors cannot be replaced.
            return Ok(Self { writer: Box::new(File::options().append(true).open(path)?), pending: None });
        };
        let replacement = Replacement::begin(target, old)?;
        Ok(Self { writer: Box::new(replacement.writer()?), pending: Some(replacement) })
    }

    /// Puts the new file in the old one's place.
    pub fn commit(mut self) -> anyhow::Result<()> {
        self.writer.flush().context("cannot write the output")?;
        drop(self.writer);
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

/// The file that a chain of symbolic links ends at, which need not exist, or `None` if the chain leads to
/// an open descriptor, as `/dev/stdout` does.
fn follow_links(path: &Path) -> io::Result<Option<PathBuf>> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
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

fn refuse_input(output: Option<&Path>, inputs: &[PathBuf]) -> anyhow::Result<()> {
    // Opening a named pipe to look at it would block.
    let regular = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let output = output.map_or_else(|| Handle::stdout().ok(), regular);
    let Some(output) = output.filter(|output| output.as_file().metadata().is_ok_and(|meta| meta.is_file()))
    else {
        return Ok(());
    };
    for input in inputs {
        let handle = if input == Path::new("-") { Handle::stdin().ok() } else { regular(input) };
        if handle.is_some_and(|handle| handle == output) {
            bail!("the output is also an input ({}); write to another file", input.display());
        }
    }
    Ok(())
}
