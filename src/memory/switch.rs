//! One global allocator that forwards to any in the table.
//!
//! Memory must go back to whoever gave it out, so the choice is made once, at the first allocation. That
//! is before `main`, and only the environment can be asked so early: a flag has to start the process anew.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::ffi::CStr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::system;
use super::table::{ALLOCATORS, Allocator};

/// Names the allocator. A name that is not in the table leaves the default, and `main` reports it.
pub const VARIABLE: &str = match C_VARIABLE.to_str() {
    Ok(name) => name,
    Err(_) => panic!("the name is ASCII"),
};
const C_VARIABLE: &CStr = c"GRIDRUSH_ALLOCATOR";

static CHOICE: AtomicUsize = AtomicUsize::new(usize::MAX);
static COUNTING: AtomicBool = AtomicBool::new(false);
static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);
static BYTES: AtomicU64 = AtomicU64::new(0);
static HAS_RUN_OUT: AtomicBool = AtomicBool::new(false);

/// The allocator that serves this process.
#[inline]
pub fn in_use() -> &'static Allocator {
    ALLOCATORS.get(CHOICE.load(Relaxed)).unwrap_or_else(choose)
}

#[cold]
fn choose() -> &'static Allocator {
    system::set_up();
    // SAFETY: the name is a C string, and `getenv` gives null or another, which stays valid because this
    // program never changes its environment. `std::env` would allocate.
    let wanted = unsafe { libc::getenv(C_VARIABLE.as_ptr()).as_ref().map(|value| CStr::from_ptr(value)) };
    let index =
        wanted.and_then(|name| ALLOCATORS.iter().position(|known| known.name.as_bytes() == name.to_bytes()));
    CHOICE.store(index.unwrap_or(0), Relaxed);
    &ALLOCATORS[index.unwrap_or(0)]
}

/// Requests for memory since [`start_counting`]. Growing a block counts as one, of the new size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    pub allocations: u64,
    pub bytes: u64,
}

/// Counting makes threads contend, so it is off unless asked for.
pub fn start_counting() {
    COUNTING.store(true, Relaxed);
}

pub fn counts() -> Counts {
    Counts { allocations: ALLOCATIONS.load(Relaxed), bytes: BYTES.load(Relaxed) }
}

#[inline]
fn backend_for(bytes: usize) -> &'static dyn GlobalAlloc {
    if COUNTING.load(Relaxed) {
        ALLOCATIONS.fetch_add(1, Relaxed);
        BYTES.fetch_add(bytes as u64, Relaxed);
    }
    in_use().backend
}

/// Whether the allocator has ever refused a request. A signal handler may call this.
#[cfg(unix)]
pub fn has_run_out() -> bool {
    HAS_RUN_OUT.load(Relaxed)
}

/// Passes on the backend's reply to a request for so many bytes.
#[inline]
fn received(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        HAS_RUN_OUT.store(true, Relaxed);
    }
    system::advise(block, bytes)
}

/// The binary's global allocator.
pub struct Switch;

// SAFETY: every call goes, with its arguments unchanged, to one allocator that is fixed for the process.
unsafe impl GlobalAlloc for Switch {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        received(unsafe { backend_for(layout.size()).alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        received(unsafe { backend_for(layout.size()).alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the block came from this same backend.
        received(unsafe { backend_for(new_size).realloc(block, layout, new_size) }, new_size)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block came from this same backend.
        unsafe { in_use().backend.dealloc(block, layout) }
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::c_void;
    use std::process::Command;

    use super::*;

    /// Asks the allocator itself whether the block is one of its own. Only the system's cannot be asked.
    fn owns(name: &str, block: *mut u8) -> Option<bool> {
        unsafe extern "C" {
            fn mi_is_in_heap_region(block: *const c_void) -> bool;
        }
        match name {
            // SAFETY: it only looks the address up.
            "mimalloc" => Some(unsafe { mi_is_in_heap_region(block.cast()) }),
            #[cfg(feature = "snmalloc")]
            "snmalloc" => Some(snmalloc_rs::SnMalloc.usable_size(block).is_some_and(|size| size > 0)),
            #[cfg(feature = "jemalloc")]
            "jemalloc" => {
                unsafe extern "C" {
                    fn _rjem_mallctl(
                        name: *const u8,
                        old: *mut u32,
                        length: *mut usize,
                        new: *const *mut u8,
                        size: usize,
                    ) -> i32;
                }
                let name = c"arenas.lookup".as_ptr().cast();
                let mut arena = 0;
                let mut length = size_of::<u32>();
                // SAFETY: this query takes an address and gives a `u32`, and all three pointers are to locals.
                Some(
                    unsafe { _rjem_mallctl(name, &mut arena, &mut length, &block, size_of_val(&block)) } == 0,
                )
            }
            _ => None,
        }
    }

    /// The choice is made once in a process, so this test runs itself again for each allocator.
    #[test]
    fn the_chosen_allocator_serves_the_allocations() {
        let Ok(chosen) = std::env::var(VARIABLE) else {
            for allocator in ALLOCATORS {
                let mut again = Command::new(std::env::current_exe().unwrap());
                let output =
                    again.arg("the_chosen_allocator_serves").env(VARIABLE, allocator.name).output().unwrap();
                let said = String::from_utf8_lossy(&output.stdout);
                assert!(said.contains("1 passed"), "{}: {said}", allocator.name);
            }
            return;
        };
        let small = Layout::new::<[u64; 8]>();
        let large = Layout::new::<[u64; 500]>();
        // SAFETY: the layouts are not empty, and each block is freed once, with its own.
        unsafe {
            // snmalloc cannot be asked about a block before it has given out one of its own.
            for other in ALLOCATORS {
                other.backend.dealloc(other.backend.alloc(small), small);
            }
            for block in [
                Switch.alloc(large),
                Switch.alloc_zeroed(large),
                Switch.realloc(Switch.alloc(small), small, large.size()),
            ] {
                for other in ALLOCATORS {
                    assert!(
                        owns(other.name, block).is_none_or(|owns| owns == (other.name == chosen)),
                        "{}",
                        other.name
                    );
                }
                Switch.dealloc(block, large);
            }
        }
    }
}
