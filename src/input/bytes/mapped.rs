//! Text that all workers read without copying: a memory-mapped file, or bytes that the caller supplied.
//!
//! The pages of a mapped file are released after the workers have read them, so that resident memory does not
//! grow with the size of the file.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::ops::{Deref, Range};
use std::sync::atomic::{AtomicUsize, Ordering};

use memmap2::Mmap;

/// Pages are released in steps of this many bytes, staying at least one step behind the furthest offset read.
/// The step is large because each release interrupts the other cores.
const RELEASE_STEP: usize = 16 << 20;

pub struct SharedText {
    bytes: Storage,
    released: AtomicUsize,
    /// The furthest offset that the fast parser scanned before giving up on a case, for example because its
    /// `rows cols` line was wrong. Workers parse the text before this offset line by line, so that many such
    /// cases cannot cause quadratic rescans.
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
        // SAFETY: the mapping is sound as long as no other process writes to the file. That cannot be
        // enforced, so it is a documented condition of mapping, and users can choose ordinary reads instead.
        // To limit the harm if the condition is violated, only safe code reads the bytes, they are never
        // treated as `str`, and no `expect` or index assumes that two reads of a byte give the same value.
        // Truncating the file raises SIGBUS, which the binary reports.
        let bytes = unsafe { Mmap::map(&file)? };
        Ok(Self::of(Storage::Mapped(bytes, file)))
    }

    pub fn owning(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self::of(Storage::Owned(Box::new(bytes)))
    }

    fn of(bytes: Storage) -> Self {
        Self { bytes, released: AtomicUsize::new(0), doubtful_until: AtomicUsize::new(0) }
    }

    /// Records that reading starts at `offset`, so that the pages before it do not need to be released.
    pub fn start_at(&self, offset: usize) {
        self.released.store(offset / RELEASE_STEP * RELEASE_STEP, Ordering::Relaxed);
    }

    pub fn is_truncated(&self) -> bool {
        matches!(&self.bytes, Storage::Mapped(bytes, file) if file.metadata().is_ok_and(|now| now.len() < bytes.len() as u64))
    }

    /// Releases the pages that are well behind `read`, the range that a worker has just finished reading.
    pub fn release_behind(&self, read: Range<usize>) {
        let mark = (read.end / RELEASE_STEP).saturating_sub(1) * RELEASE_STEP;
        let released = self.released.fetch_max(mark, Ordering::Relaxed);
        // Also release the part of `read` that was released before, because a slow worker may have touched
        // those pages again after a faster worker released them.
        let from = released.min(read.start / RELEASE_STEP * RELEASE_STEP);
        let to = mark.max(released.min(read.end.next_multiple_of(RELEASE_STEP)));
        self.release(from..to);
    }

    /// Releases the pages of `range`. The range is widened to huge-page boundaries, because the kernel may
    /// have mapped the neighbouring pages too.
    fn release(&self, range: Range<usize>) {
        const HUGE_PAGE: usize = 2 << 20;
        let from = range.start / HUGE_PAGE * HUGE_PAGE;
        let to = range.end.next_multiple_of(HUGE_PAGE).min(self.len());
        #[cfg(unix)]
        if let Storage::Mapped(bytes, _) = &self.bytes
            && from < to
        {
            // SAFETY: the mapping is shared and read-only, so a released page is reloaded from the file
            // unchanged.
            let _ =
                unsafe { bytes.unchecked_advise_range(memmap2::UncheckedAdvice::DontNeed, from, to - from) };
        }
        #[cfg(not(unix))]
        let _ = (from, to);
    }
}
