//! What the characters of a maze mean.

/// The most cells that a maze may have.
pub const MAX_CELLS: usize = 1 << 24;

/// Keys `a` to `f`, and their doors `A` to `F`.
pub const LETTERS: usize = 6;

/// The four steps, as `(down, right)`.
pub const DIRECTIONS: [(isize, isize); 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];

/// A key or door holds its letter, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    Free,
    Wall,
    Start,
    Exit,
    Key(u8),
    Door(u8),
}

impl Square {
    #[inline]
    pub const fn of(byte: u8) -> Option<Self> {
        match byte {
            b'.' => Some(Self::Free),
            b'#' => Some(Self::Wall),
            b'0' => Some(Self::Start),
            b'1' => Some(Self::Exit),
            b'a'..=b'f' => Some(Self::Key(byte - b'a')),
            b'A'..=b'F' => Some(Self::Door(byte - b'A')),
            _ => None,
        }
    }
}
