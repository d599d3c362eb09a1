//! What the characters of a queen board mean.

use crate::Tile;

/// The most cells that a queen board may have.
pub const MAX_CELLS: usize = 1 << 28;

// A shortest path never stops on the same cell twice, so it has fewer moves than the board has cells.
const _: () = assert!(MAX_CELLS <= u32::MAX as usize, "a number of moves fits into 32 bits");

/// The eight directions in which a queen moves, as `(down, right)`.
pub const DIRECTIONS: [(isize, isize); 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

#[inline]
pub const fn tile_of(byte: u8) -> Option<Tile> {
    match byte {
        b'.' => Some(Tile::Floor),
        b'X' | b'x' | b'#' => Some(Tile::Wall),
        b'S' | b's' => Some(Tile::Start),
        b'F' | b'f' => Some(Tile::Goal),
        _ => None,
    }
}

pub fn spelling_of(tile: Tile) -> u8 {
    match tile {
        Tile::Floor | Tile::Key(_) => b'.',
        Tile::Wall | Tile::Door(_) => b'X',
        Tile::Start => b'S',
        Tile::Goal => b'F',
    }
}
