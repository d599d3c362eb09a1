//! Prefetches input text into the cache. The hardware prefetcher is not enough, because it stops at every
//! page boundary.
//!
//! The parsing loops issue the prefetches, because they have other work to do while the memory loads.

#![allow(unsafe_code)]

const DISTANCE: usize = 4096;

/// Prefetches the address one page (4096 bytes) after the start of `text`. Does nothing on processors other
/// than x86-64.
#[inline(always)]
pub fn page_after(text: &[u8]) {
    let ahead = text.as_ptr().wrapping_add(DISTANCE);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch is a hint that cannot fault, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(ahead.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = ahead;
}
