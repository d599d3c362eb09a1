//! Asks for memory before it is needed, and gives it back. Rust aborts when an ordinary allocation fails.

use gridrush_engines::{Grid, Refusal};

/// Up to this many cells, a board's memory is not worth asking for beforehand.
const SMALL_BOARD: usize = 1 << 14;

/// The system refuses so many bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NoMemory {
    pub bytes: usize,
}

/// The memory that the searches in one scratch are known to get.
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

    /// A board that has no footprint is refused before anything is allocated.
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

/// Asks for so many bytes in all, which need not lie in one block.
///
/// The kernel is asked first, because a request would show in the allocator's counts, and change how glibc serves later ones. Under a
/// limit on the address space, the room may instead lie in what the allocator has reserved: mimalloc takes a gibibyte at the start.
pub fn ask_system(bytes: usize) -> Result<(), NoMemory> {
    const BLOCKS: usize = 32;
    if memmap2::MmapMut::map_anon(bytes).is_err() {
        let blocks: Result<Vec<_>, _> = (0..BLOCKS).map(|_| room_for::<u8>(bytes.div_ceil(BLOCKS))).collect();
        std::hint::black_box(blocks).map_err(|_| NoMemory { bytes })?;
    }
    Ok(())
}

/// Asks for one block of so many bytes.
pub fn ask_allocator(bytes: usize) -> Result<(), NoMemory> {
    // The compiler would drop an allocation that nothing looks at.
    std::hint::black_box(room_for::<u8>(bytes)?);
    Ok(())
}

/// An empty vector with room for so many items.
pub fn room_for<T>(items: usize) -> Result<Vec<T>, NoMemory> {
    let mut vector = Vec::new();
    vector.try_reserve_exact(items).map_err(|_| NoMemory { bytes: items.saturating_mul(size_of::<T>()) })?;
    Ok(vector)
}
