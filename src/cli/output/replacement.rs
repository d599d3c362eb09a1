//! Replaces a target file by writing a temporary file in the same folder first.
//!
//! The finished temporary file is normally renamed over the target. If a rename would break a hard link or
//! change the file's owner or group, or if the rename fails, the contents are copied into the existing file
//! instead.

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
    /// Creates the temporary file. If permissions would prevent replacing the target later, this fails now,
    /// before any work is done.
    ///
    /// `old` is the target's metadata, if the target exists. The temporary file's name starts with `prefix`.
    /// The file is a hard link to `contents` if that is given, and is empty otherwise.
    pub fn begin(
        target: PathBuf,
        old: Option<Metadata>,
        prefix: &str,
        contents: Option<&Path>,
    ) -> io::Result<Self> {
        if old.is_some() {
            // Check for write permission explicitly, because a rename would replace even a read-only file.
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
        // Sync before replacing the target, because some file systems report a full disk only at this point.
        durable::sync(temporary.as_file()).with_context(cannot)?;
        if may_rename {
            match temporary.persist(&target) {
                Ok(_) => return Ok(()),
                // Fall back to copying. A bind-mounted file, as in a container, can be written to but not
                // replaced by a rename.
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

/// Tries to give `new` the owner and group of the old file. Returns whether renaming `new` over the old file
/// is safe, meaning that it changes no ownership and breaks no hard link.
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

/// Overwrites `target` in place with the contents of `new`. The bytes past the old length are written first,
/// so that a full disk is detected while the old contents are still intact.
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
