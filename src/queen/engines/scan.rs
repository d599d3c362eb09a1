//! Checks and classifies 64 cells at once.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

/// A bit for each of 64 bytes.
pub struct Scan {
    /// All but walls.
    pub open: u64,
    /// Neither wall nor free: the start, the finish, or something that is no cell.
    pub odd: u64,
}

impl Scan {
    /// Bytes outside `on_board` count as walls.
    #[inline(always)]
    pub fn of<S: Simd>(bytes: u8x64<S>, on_board: u64) -> Self {
        let walls = ((bytes | 0x20).simd_eq(b'x') | bytes.simd_eq(b'#')).to_bitmask();
        let open = on_board & !walls;
        Self { open, odd: open & !bytes.simd_eq(b'.').to_bitmask() }
    }
}

/// Whether one of these is the start and the other the finish. Moves are reversible, so the engines need
/// not know which is which.
#[inline(always)]
pub fn are_ends(one: u8, other: u8) -> bool {
    let (one, other) = (one | 0x20, other | 0x20);
    (one.min(other), one.max(other)) == (b'f', b's')
}
