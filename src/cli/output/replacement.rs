//! A temporary file beside its target, which takes the target's place once it is whole.
//!
//! That is a rename wherever a rename changes nothing but the contents. Where it would cut a hard link or change
//! the owner, the finished contents are copied into the old file instead.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use tempfile::NamedTempFile;

use crate::cleanup::temporary;
use crate::durable;

/// The name of every temporary file starts with this.
pub const PREFIX: &str = ".gridrush-";

pub struct Replacement {
    temporary: NamedTempFile,
    target: PathBuf,
    may_rename: bool,
    _on_interrupt: temporary::Guard,
}

impl Replacement {
    /// Fails now, before any work is spent, if the target could not be replaced later. `old` describes it if it exists.
    /// The new file's name starts with `prefix`. It is empty, or else a hard link to `contents`.
    pub fn begin(
        target: PathBuf,
        old: Option<Metadata>,
        prefix: &str,
        contents: Option<&Path>,
    ) -> io::Result<Self> {
        if old.is_some() {
            // Renaming would replace even a file that the user may not write.
            File::options().write(true).open(&target)?;
        }
        let folder =
            target.parent().filter(|_| target.file_name().is_some()).ok_or(ErrorKind::InvalidInput)?;
        let create = |path: &Path| match contents {
            Some(contents) => std::fs::hard_link(contents, path)
                .and_then(|()| File::options().read(true).write(true).open(path)),
            None => File::create_new(path),
        };
        let (temporary, _on_interrupt) =
            temporary::file(|| tempfile::Builder::new().prefix(prefix).make_in(folder, create))?;
        let mut may_rename = true;
        if let Some(old) = old {
            may_rename = can_stand_in(temporary.as_file(), &old, &target)?;
            temporary.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { temporary, target, may_rename, _on_interrupt })
    }

    pub fn folder(&self) -> PathBuf {
        self.target.with_file_name(".")
    }

    pub fn writer(&self) -> io::Result<File> {
        self.temporary.as_file().try_clone()
    }

    pub fn commit(self) -> anyhow::Result<()> {
        let Self { mut temporary, target, may_rename, _on_interrupt } = self;
        let cannot = || format!("cannot write {}", target.display());
        // Some file systems only now tell that the disk is full.
        durable::sync(temporary.as_file()).with_context(cannot)?;
        if may_rename {
            match temporary.persist(&target) {
                Ok(_) => return Ok(()),
                // A file that is mounted on its own, as in a container, can only be written.
                Err(failed) => temporary = failed.file,
            }
        }
        if let Err(error) = temporary::uninterrupted(|| copy_over(temporary.as_file(), &target)) {
            let (_, kept) = temporary.keep().with_context(cannot)?;
            bail!("{}: {error}; the whole output is in {}", cannot(), kept.display());
        }
        Ok(())
    }
}

/// Gives the new file the old one's owner if it can, and says whether a rename would then lose nothing.
#[cfg(unix)]
fn can_stand_in(new: &File, old: &Metadata, target: &Path) -> io::Result<bool> {
    use std::os::unix::fs::{MetadataExt, fchown};
    const STICKY: u32 = 0o1000;
    let own = new.metadata()?;
    let folder = target.with_file_name(".").metadata()?;
    if folder.mode() & STICKY != 0 && ![0, old.uid(), folder.uid()].contains(&own.uid()) {
        let why = "it is another user's file in a sticky folder, so it cannot be replaced";
        return Err(io::Error::new(ErrorKind::PermissionDenied, why));
    }
    let has_owner = (own.uid(), own.gid()) == (old.uid(), old.gid());
    Ok(old.nlink() == 1 && (has_owner || fchown(new, Some(old.uid()), Some(old.gid())).is_ok()))
}

#[cfg(windows)]
fn can_stand_in(_: &File, _: &Metadata, target: &Path) -> io::Result<bool> {
    Ok(winapi_util::file::information(File::open(target)?)?.number_of_links() == 1)
}

/// Writes the part beyond the old contents first, so that a full disk shows while those are still whole.
fn copy_over(mut new: &File, target: &Path) -> io::Result<()> {
    let mut old = File::options().write(true).open(target)?;
    let length = new.metadata()?.len();
    let old_length = old.metadata()?.len();
    let mut copy = |from: u64, bytes: u64| {
        new.seek(SeekFrom::Start(from))?;
        old.seek(SeekFrom::Start(from))?;
        io::copy(&mut new.take(bytes), &mut old)
    };
    if let Err(error) = copy(old_length, length.saturating_sub(old_length)) {
        return old.set_len(old_length).and(Err(error));
    }
    copy(0, length.min(old_length))?;
    old.set_len(length)?;
    durable::sync(&old)
}
