//! Where a verb's data go: standard output, or a file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use same_file::Handle;
use tempfile::TempPath;

use crate::interrupt;

/// Unbuffered. Dropped without [`Output::commit`], it leaves the old file and nothing else.
pub struct Output {
    writer: Box<dyn Write + Send>,
    pending: Option<Pending>,
}

/// A temporary file beside the target.
struct Pending {
    file: File,
    path: TempPath,
    target: PathBuf,
    _on_interrupt: interrupt::Guard,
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
        if old.is_some() {
            // Renaming would replace even a file that the user may not write.
            File::options().append(true).open(&target)?;
        }
        let folder =
            target.parent().filter(|_| target.file_name().is_some()).ok_or(io::ErrorKind::InvalidInput)?;
        let create = |path: &Path| File::create_new(path);
        let (temporary, on_interrupt) = interrupt::guard(
            || tempfile::Builder::new().prefix(".gridrush-").make_in(folder, create),
            |temporary| {
                let path = temporary.path().to_owned();
                move || drop(fs::remove_file(path))
            },
        )?;
        let (file, path) = temporary.into_parts();
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        let writer = Box::new(file.try_clone()?);
        Ok(Self { writer, pending: Some(Pending { file, path, target, _on_interrupt: on_interrupt }) })
    }

    /// Puts the new file in the old one's place.
    pub fn commit(mut self) -> anyhow::Result<()> {
        self.writer.flush().context("cannot write the output")?;
        drop(self.writer);
        let Some(Pending { file, path, target, _on_interrupt }) = self.pending else { return Ok(()) };
        // Some file systems only now tell that the disk is full.
        let stored = file.sync_data().and_then(|()| Ok(path.persist(&target)?));
        stored.with_context(|| format!("cannot write {}", target.display()))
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
