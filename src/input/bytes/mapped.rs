//! A text that all workers read in place: a memory-mapped file, or a caller's bytes.
//!
//! A file's pages are given back behind the workers, which keeps resident memory level.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicUsize, Ordering};

use memmap2::Mmap;

/// Pages are released in steps of this size, one step behind the latest range. Each release interrupts
/// the other cores, so they should be rare.
const RELEASE_STEP: usize = 16 << 20;

pub struct SharedText {
    bytes: Storage,
    released: AtomicUsize,
    /// The furthest offset to which a bad header has claimed rows.
    pub doubtful_until: AtomicUsize,
}

enum Storage {
    Mapped(Mmap, File),
    Owned(Box<dyn AsRef<[u8]> + Send + Sync>),
}

impl Deref for SharedText {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match &self.bytes {
            Storage::Mapped(bytes, _) => bytes,
            Storage::Owned(bytes) => (**bytes).as_ref(),
        }
    }
}

impl SharedText {
    pub fn map(file: File) -> io::Result<Self> {
        // SAFETY: this holds while no other process writes the file. Nothing can enforce that, so it is a
        // documented condition of mapping, and reading is offered instead. To limit the harm where it is broken,
        // the bytes are only read by safe code, are never taken for `str`, and no `expect` or index relies on a
        // second look finding what the first did. A truncation raises SIGBUS, which the binary reports.
        let bytes = unsafe { Mmap::map(&file)? };
        Ok(Self::of(Storage::Mapped(bytes, file)))
    }

    pub fn owning(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self::of(Storage::Owned(Box::new(bytes)))
    }

    fn of(bytes: Storage) -> Self {
        Self { bytes, released: AtomicUsize::new(0), doubtful_until: AtomicUsize::new(0) }
    }

    /// Notes that reading starts at this offset, so that no page before it needs to be given back.
    pub fn start_at(&self, offset: usize) {
        self.released.store(offset / RELEASE_STEP * RELEASE_STEP, Ordering::Relaxed);
    }

    pub fn is_truncated(&self) -> bool {
        matches!(&self.bytes, Storage::Mapped(bytes, file) if file.metadata().is_ok_and(|now| now.len() < bytes.len() as u64))
    }

    /// Gives back the pages that lie well behind a range that has just been read.
    pub fn release_behind(&self, read: Range<usize>) {
        let mark = (read.end / RELEASE_STEP).saturating_sub(1) * RELEASE_STEP;
        let released = self.released.fetch_max(mark, Ordering::Relaxed);
        // A slow worker may have touched pages again after a faster one released them.
        let from = released.min(read.start / RELEASE_STEP * RELEASE_STEP);
        let to = mark.max(released.min(read.end.next_multiple_of(RELEASE_STEP)));
        self.release(from..to);
    }

    /// Gives back the pages of this range, and those that the kernel may have mapped along with them.
    fn release(&self, range: Range<usize>) {
        const HUGE_PAGE: usize = 2 << 20;
        let from = range.start / HUGE_PAGE * HUGE_PAGE;
        let to = range.end.next_multiple_of(HUGE_PAGE).min(self.len());
        #[cfg(unix)]
        if let Storage::Mapped(bytes, _) = &self.bytes
            && from < to
        {
            // SAFETY: the map is shared and read-only, so a released page comes back from the file unchanged.
            let _ =
                unsafe { bytes.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, from, to - from) };
        }
        #[cfg(not(unix))]
        let _ = (from, to);
    }
}
