//! What the characters of a queen board mean.

/// The most cells that a queen board may have.
pub const MAX_CELLS: usize = 1 << 28;

/// The eight ways a queen moves, as `(down, right)`.
pub const DIRECTIONS: [(isize, isize); 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Square {
    Free,
    Wall,
    Start,
    Finish,
}

impl Square {
    #[inline]
    pub const fn of(byte: u8) -> Option<Self> {
        match byte {
            b'.' => Some(Self::Free),
            b'X' | b'x' | b'#' => Some(Self::Wall),
            b'S' | b's' => Some(Self::Start),
            b'F' | b'f' => Some(Self::Finish),
            _ => None,
        }
    }
}
