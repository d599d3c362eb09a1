//! A global allocator that forwards every call to one of the `ALLOCATORS`, chosen at run time.
//!
//! Memory must be freed by the allocator that allocated it, so the choice is made once, at the first
//! allocation. That happens before `main`, when only environment variables are available. A command-line flag
//! can therefore change the allocator only by restarting the process.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout};
use std::ffi::CStr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use super::system;
use super::table::{ALLOCATORS, Allocator};

/// The environment variable that selects the allocator. An unknown name selects the default allocator, and
/// `main` then reports the error.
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

/// Returns the allocator that this process uses, and chooses it on the first call.
#[inline]
pub fn in_use() -> &'static Allocator {
    ALLOCATORS.get(CHOICE.load(Relaxed)).unwrap_or_else(choose)
}

#[cold]
fn choose() -> &'static Allocator {
    system::set_up();
    // SAFETY: the name is a C string. `getenv` returns null or a C string that stays valid, because this
    // program never modifies its environment. `std::env` cannot be used here because it allocates.
    let wanted = unsafe { libc::getenv(C_VARIABLE.as_ptr()).as_ref().map(|value| CStr::from_ptr(value)) };
    let index =
        wanted.and_then(|name| ALLOCATORS.iter().position(|known| known.name.as_bytes() == name.to_bytes()));
    CHOICE.store(index.unwrap_or(0), Relaxed);
    &ALLOCATORS[index.unwrap_or(0)]
}

/// The allocations made since [`start_counting`]. A reallocation counts as one allocation of the new size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    pub allocations: u64,
    pub bytes: u64,
}

/// Starts counting allocations. Counting is off by default, because threads contend on the shared counters.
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

/// Returns whether any allocation has failed. This function is safe to call from a signal handler.
#[cfg(unix)]
pub fn has_run_out() -> bool {
    HAS_RUN_OUT.load(Relaxed)
}

/// Post-processes the result of allocating `bytes` bytes: records a failure if `block` is null, and requests
/// huge pages if they are enabled. Returns `block`.
#[inline]
fn received(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        HAS_RUN_OUT.store(true, Relaxed);
    }
    system::advise(block, bytes)
}

/// The binary's global allocator.
pub struct Switch;

// SAFETY: every call is forwarded with unchanged arguments to one allocator, which never changes during the
// process.
unsafe impl GlobalAlloc for Switch {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller upholds the `GlobalAlloc` contract, and the arguments are forwarded unchanged.
        received(unsafe { backend_for(layout.size()).alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller upholds the `GlobalAlloc` contract, and the arguments are forwarded unchanged.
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

    /// Asks the allocator called `name` whether it allocated `block`. Returns `None` for the system
    /// allocator, which has no such query.
    fn owns(name: &str, block: *mut u8) -> Option<bool> {
        unsafe extern "C" {
            fn mi_is_in_heap_region(block: *const c_void) -> bool;
        }
        match name {
            // SAFETY: the function only looks up the address, and does not dereference it.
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
                // SAFETY: `arenas.lookup` takes an address and returns a `u32`. All three pointers refer to
                // local variables.
                Some(
                    unsafe { _rjem_mallctl(name, &mut arena, &mut length, &block, size_of_val(&block)) } == 0,
                )
            }
            _ => None,
        }
    }

    /// A process chooses its allocator only once, so this test reruns itself in a child process for each
    /// allocator.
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
        // SAFETY: the layouts have non-zero sizes, and each block is freed once, with its own layout.
        unsafe {
            // Make one allocation with every allocator first, because snmalloc cannot be queried until it has
            // allocated a block.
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
