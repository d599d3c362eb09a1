//! Asks for text before it is needed. The processor's own prefetcher stops at every page's end.
//!
//! The loops that parse call this, since they have other work to do while the text is on its way.

#![allow(unsafe_code)]

const DISTANCE: usize = 4096;

/// Starts loading what lies a page after the start of `text`. It does nothing on processors other than x86-64.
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
