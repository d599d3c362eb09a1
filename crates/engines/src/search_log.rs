//! What a search records about itself: the methods that ran, and the steps that they took.

/// An algorithm that an engine can run. `auto` may run several on one board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    #[default]
    Textbook,
    Pocket,
    Lanes,
    Blocks,
    Rays,
    Contour,
    Corridors,
    Chessboard,
    Detours,
    Bounds,
    Planes,
    Landmarks,
    Walk,
    Squares,
    Queue,
}

impl Method {
    /// Every method, in the order of its discriminant.
    pub const ALL: [Self; 15] = [
        Self::Textbook,
        Self::Pocket,
        Self::Lanes,
        Self::Blocks,
        Self::Rays,
        Self::Contour,
        Self::Corridors,
        Self::Chessboard,
        Self::Detours,
        Self::Bounds,
        Self::Planes,
        Self::Landmarks,
        Self::Walk,
        Self::Squares,
        Self::Queue,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Textbook => "textbook",
            Self::Pocket => "pocket",
            Self::Lanes => "lanes",
            Self::Blocks => "blocks",
            Self::Rays => "rays",
            Self::Contour => "contour",
            Self::Corridors => "corridors",
            Self::Chessboard => "chessboard",
            Self::Detours => "detours",
            Self::Bounds => "bounds",
            Self::Planes => "planes",
            Self::Landmarks => "landmarks",
            Self::Walk => "walk",
            Self::Squares => "squares",
            Self::Queue => "queue",
        }
    }

    #[inline]
    fn bit(self) -> u16 {
        1 << self as u16
    }
}

/// The record of one search. No engine reads it, so it cannot change an answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct SearchLog {
    /// The total number of steps of all methods. A step is one iteration of a method's inner loop, in which
    /// it processes, for example, one state (`textbook`), 8x64 cells (`blocks`) or one 64x64 patch
    /// (`planes`).
    pub steps: u64,
    last: Method,
    /// A bit for each method that has run.
    used: u16,
    /// For each method, a bit mask of the methods that the search has switched to directly from it.
    successors: [u16; Method::ALL.len()],
}

impl SearchLog {
    /// Records that the search starts with, or switches to, `method`.
    #[inline]
    pub(crate) fn start(&mut self, method: Method) {
        if self.used != 0 && self.last != method {
            self.successors[self.last as usize] |= method.bit();
        }
        self.used |= method.bit();
        self.last = method;
    }

    /// The method that gave the answer.
    #[inline]
    pub fn finished_by(&self) -> Method {
        self.last
    }

    pub fn has_used(&self, method: Method) -> bool {
        self.used & method.bit() != 0
    }

    /// Whether the method `to` has run right after the method `from`.
    pub fn has_switched(&self, from: Method, to: Method) -> bool {
        self.successors[from as usize] & to.bit() != 0
    }
}

/// How many searches each method has finished.
#[derive(Clone, Copy, Debug, Default)]
pub struct MethodCounts([u64; Method::ALL.len()]);

impl MethodCounts {
    #[inline]
    pub fn count(&mut self, method: Method) {
        self.0[method as usize] += 1;
    }

    /// The methods that have finished a search, with their counts.
    pub fn iter(&self) -> impl Iterator<Item = (Method, u64)> {
        Method::ALL.into_iter().zip(self.0).filter(|&(_, count)| count > 0)
    }
}

impl std::ops::AddAssign for MethodCounts {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, count)| *sum += count);
    }
}
