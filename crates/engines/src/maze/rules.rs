//! What the characters of a maze mean.

use crate::Tile;

/// The most cells that a maze may have.
pub const MAX_CELLS: usize = 1 << 24;

/// The number of letters. The keys are `a` to `f`, and the matching doors are `A` to `F`.
pub const LETTERS: usize = 6;

/// An upper bound on the length of a shortest path. The six keys divide such a path into at most seven parts,
/// and no part enters a cell twice.
pub const MAX_MOVES: usize = (LETTERS + 1) * MAX_CELLS;

/// The four steps, as `(down, right)`.
pub const DIRECTIONS: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];

#[inline]
pub const fn tile_of(byte: u8) -> Option<Tile> {
    match byte {
        b'.' => Some(Tile::Floor),
        b'#' => Some(Tile::Wall),
        b'0' => Some(Tile::Start),
        b'1' => Some(Tile::Goal),
        b'a'..=b'f' => Some(Tile::Key(byte - b'a')),
        b'A'..=b'F' => Some(Tile::Door(byte - b'A')),
        _ => None,
    }
}

pub fn spelling_of(tile: Tile) -> u8 {
    match tile {
        Tile::Floor => b'.',
        Tile::Wall => b'#',
        Tile::Start => b'0',
        Tile::Goal => b'1',
        Tile::Key(letter) => b'a' + letter,
        Tile::Door(letter) => b'A' + letter,
    }
}

/// Explains an invalid character for an error message. An invalid letter is described as a key or a door
/// beyond the allowed range. Returns `None` for non-letters and for `S`, `s`, `X` and `x`, which queen boards
/// use.
pub fn explain_stray(byte: u8) -> Option<String> {
    let kind = if byte.is_ascii_lowercase() { "key beyond `f`" } else { "door beyond `F`" };
    (byte.is_ascii_alphabetic() && !b"SsXx".contains(&byte))
        .then(|| format!("`{}` is a {kind}", char::from(byte)))
}
