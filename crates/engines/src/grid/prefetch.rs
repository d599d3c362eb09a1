//! Asks for text before it is needed. The processor's own prefetcher stops at every page's end.

#![allow(unsafe_code)]

const DISTANCE: usize = 4096;

/// Starts loading what lies a page after `byte`. It does nothing on processors other than x86-64.
#[inline(always)]
pub fn page_after(byte: &u8) {
    let ahead = std::ptr::from_ref(byte).wrapping_add(DISTANCE);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch is a hint that cannot fault, whatever the address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(ahead.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = ahead;
}
