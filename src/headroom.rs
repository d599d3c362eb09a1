//! Checks in advance that memory is available, by allocating it and freeing it again. This lets callers
//! report an error, whereas Rust aborts the process when an ordinary allocation fails.

use gridrush_engines::{Grid, Refusal};

/// Boards with at most this many cells need so little memory that the advance check is skipped.
const SMALL_BOARD: usize = 1 << 14;

/// The error for a failed allocation of `bytes` bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoMemory {
    pub bytes: usize,
}

/// Checks that there is enough memory for the searches of one `Scratch` (a thread's reusable engine memory).
/// It remembers the largest amount that has passed the check, so only larger amounts are checked again.
pub struct Headroom {
    ask: fn(usize) -> Result<(), NoMemory>,
    granted: usize,
}

impl Default for Headroom {
    fn default() -> Self {
        Self::asking(ask_allocator)
    }
}

impl Headroom {
    pub fn asking(ask: fn(usize) -> Result<(), NoMemory>) -> Self {
        Self { ask, granted: 0 }
    }

    /// Checks that the number of bytes returned by `footprint` can be allocated. A board of at most
    /// `SMALL_BOARD` cells always passes. The check also passes if `footprint` returns an error, because the
    /// engine will reject that board before it allocates anything.
    #[inline]
    pub fn check(
        &mut self,
        grid: Grid<'_>,
        footprint: impl FnOnce() -> Result<usize, Refusal>,
    ) -> Result<(), NoMemory> {
        let bytes = if grid.area() <= SMALL_BOARD { 0 } else { footprint().unwrap_or(0) };
        if bytes > self.granted {
            (self.ask)(bytes)?;
            self.granted = bytes;
        }
        Ok(())
    }
}

/// Checks that a total of `bytes` bytes can be allocated, not necessarily in one contiguous block.
///
/// It first tries an anonymous memory map, because going through the allocator would show in the allocator's
/// statistics and change how glibc serves later requests. If the map fails, it tries the allocator: under an
/// address-space limit, the free space may be in a region that the allocator has already reserved (mimalloc
/// reserves 1 GiB at startup).
pub fn ask_system(bytes: usize) -> Result<(), NoMemory> {
    const BLOCKS: usize = 32;
    // Refuse a request above the address-space limit without trying. The fallback below allocates block after
    // block, so it would briefly use up the address space and could make an allocation on another thread
    // fail.
    if exceeds_address_space_limit(bytes) {
        return Err(NoMemory { bytes });
    }
    if memmap2::MmapMut::map_anon(bytes).is_err() {
        let blocks: Result<Vec<_>, _> = (0..BLOCKS).map(|_| room_for::<u8>(bytes.div_ceil(BLOCKS))).collect();
        std::hint::black_box(blocks).map_err(|_| NoMemory { bytes })?;
    }
    Ok(())
}

#[cfg(unix)]
fn exceeds_address_space_limit(bytes: usize) -> bool {
    use rustix::process::{Resource, getrlimit};
    getrlimit(Resource::As).current.is_some_and(|limit| bytes as u64 > limit)
}

#[cfg(not(unix))]
fn exceeds_address_space_limit(_bytes: usize) -> bool {
    false
}

/// Checks that the allocator can provide one contiguous block of `bytes` bytes.
pub fn ask_allocator(bytes: usize) -> Result<(), NoMemory> {
    // `black_box` stops the compiler from optimising the unused allocation away.
    std::hint::black_box(room_for::<u8>(bytes)?);
    Ok(())
}

/// Returns an empty vector with capacity for `items` elements, or an error if the allocation fails.
pub fn room_for<T>(items: usize) -> Result<Vec<T>, NoMemory> {
    let mut vector = Vec::new();
    vector.try_reserve_exact(items).map_err(|_| NoMemory { bytes: items.saturating_mul(size_of::<T>()) })?;
    Ok(vector)
}
