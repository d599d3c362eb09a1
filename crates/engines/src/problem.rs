//! The problems that gridrush solves. Each is described by one [`Descriptor`]. Code outside a problem's own
//! folder reads the descriptor instead of branching on which problem it is handling.
//!
//! The *online judge* is the contest site that a problem comes from: SPOJ for the queen, and Baekjoon for the
//! maze. A *tile* (`Tile`) is what a cell contains, such as a wall or a key.

use std::fmt;

use crate::engine::BuildBatch;
#[cfg(feature = "families")]
use crate::family::Family;
use crate::{Cell, DIRECTIONS, EngineKind, FieldFinder, Grid, Tile, Variant, king, maze, queen};

/// The kind of shortest-path problem that a board is solved as.
// `gridrush` re-exports this type, so any method on it would become part of the stable public API. Add
// methods to `Descriptor` instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// The wandering queen (SPOJ QUEEN): fewest queen moves from `S` to `F`.
    Queen,
    /// The key-and-door maze (Baekjoon 1194): fewest steps from `0` to any `1`.
    Maze,
    /// Fewest king moves from `S` to `F`, where a move is a step to any of the eight neighbouring cells. King
    /// boards look the same as queen boards, so this problem is never detected automatically and must be
    /// chosen explicitly.
    King,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Descriptor::of(*self).name)
    }
}

/// The descriptor of every problem, in the order of the variants of [`Problem`]. No board may be valid for
/// two problems that are both [recognised](Descriptor::is_recognised) automatically.
pub const PROBLEMS: [&Descriptor; 3] = [&queen::DESCRIPTOR, &maze::DESCRIPTOR, &king::DESCRIPTOR];

/// The most cells that a board of any problem may have.
pub const MAX_CELLS: usize = {
    let mut most = 0;
    let mut index = 0;
    while index < PROBLEMS.len() {
        assert!(PROBLEMS[index].problem as usize == index, "the problems are out of order");
        if PROBLEMS[index].max_cells > most {
            most = PROBLEMS[index].max_cells;
        }
        index += 1;
    }
    most
};

/// Everything that the rest of the program knows about a problem: its alphabet, rules, limits and engines.
pub struct Descriptor {
    pub problem: Problem,
    pub name: &'static str,
    /// The plural noun for the problem's boards in messages, such as "mazes" in "takes only mazes".
    pub plural: &'static str,
    pub max_cells: usize,
    /// Returns the tile that a character stands for, or `None` if the character is not in the problem's
    /// alphabet.
    pub tile_of: fn(u8) -> Option<Tile>,
    /// Returns the character that stands for a tile in the online judge's input files.
    pub spelling_of: fn(Tile) -> u8,
    /// The characters that stand for a wall. If there are fewer than three, one is repeated to fill the
    /// array.
    pub walls: [u8; 3],
    /// Whether automatic detection tries this problem when the user has not chosen one.
    pub is_recognised: bool,
    /// Whether the online judge's input files begin with the number of cases. If not, each file holds one
    /// case.
    pub has_count_line: bool,
    /// A character which suggests that the user meant a different problem's rules, and the hint to show them.
    pub mistakable: Option<(u8, &'static str)>,
    /// A clause that lists the valid characters, for the error message about an invalid character.
    pub alphabet: &'static str,
    /// Returns a more specific error message for an invalid character, if it is clear what the user meant by
    /// it.
    pub explain_stray: fn(u8) -> Option<String>,
    /// The kinds of cell that must occur exactly once on a board. The first entry is the start.
    pub unique: &'static [Unique],
    /// Characters that are typical of this problem's boards. When a board is invalid, they are counted to
    /// guess which problem it was meant for. The first list holds strong evidence, and the second holds
    /// weaker evidence that only breaks ties.
    pub clues: [&'static [u8]; 2],
    /// Whether a move may be diagonal.
    pub has_diagonals: bool,
    /// Whether one move may cross several cells. If so, a drawing of a path must mark where each move stops.
    pub slides: bool,
    /// The engines, which include [`AUTO`](crate::AUTO) and [`TEXTBOOK`](crate::TEXTBOOK).
    pub engines: &'static [EngineKind],
    /// Builds the batch solver that the `auto` engine uses to solve many small boards at once, if the problem
    /// has one.
    pub batch: Option<BuildBatch>,
    pub path_finder: fn() -> Box<dyn PathFinder>,
    /// An approximate upper bound on the memory that `path_finder` uses, in bytes per cell. A one-cell border
    /// around the board counts towards the cells.
    pub path_bytes_per_cell: usize,
    pub field_finder: fn(&Variant) -> Box<dyn FieldFinder>,
    /// Returns a descriptor with the same rules but a higher `max_cells`. It is used for a large
    /// [`Terrain`](crate::Terrain) that has only walls and floor.
    pub large_map: Option<fn() -> &'static Descriptor>,
    /// Checks a path move by move against the problem's rules, without searching. The error describes the
    /// first rule that the path breaks.
    pub check_path: fn(Grid<'_>, &[Cell]) -> Result<(), String>,
    #[cfg(feature = "families")]
    pub families: &'static [Family],
}

impl fmt::Debug for Descriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.problem, f)
    }
}

/// A kind of cell, such as the start, that must occur exactly once on a board.
pub struct Unique {
    /// The name of this kind of cell in error messages.
    pub name: &'static str,
    pub spellings: &'static [u8],
}

/// A plain search that finds one shortest path. It shares no search code with the engines, so it can check
/// them.
pub trait PathFinder: Send {
    /// Appends a shortest path to `path`, start first, or nothing if there is no path. The board should be
    /// valid. The finder must not panic if a memory-mapped input file changes during the search.
    fn find(&mut self, grid: Grid<'_>, path: &mut Vec<Cell>);

    /// Returns the number of bytes that the finder keeps allocated between cases.
    fn bytes(&self) -> usize;
}

impl Descriptor {
    /// The number of bytes at the beginning of a board that are scanned to decide whether to show a
    /// [hint](Self::hint_for).
    pub const GLANCE: usize = 4 << 10;

    #[inline]
    pub fn of(problem: Problem) -> &'static Self {
        match problem {
            // This `match` makes a new problem fail to compile until it has an entry in `PROBLEMS`.
            Problem::Queen => PROBLEMS[0],
            Problem::Maze => PROBLEMS[1],
            Problem::King => PROBLEMS[2],
        }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        PROBLEMS.into_iter().find(|descriptor| descriptor.name == name)
    }

    pub fn engine(&self, name: &str) -> Option<&'static EngineKind> {
        self.engines.iter().find(|engine| engine.name == name)
    }

    /// Returns a table that maps each character of the alphabet to the character that the online judge uses
    /// for the same tile. Other bytes map to themselves.
    pub fn judges_spellings(&self) -> [u8; 256] {
        std::array::from_fn(|byte| (self.tile_of)(byte as u8).map_or(byte as u8, self.spelling_of))
    }

    /// Returns the characters that stand for `end`, which is `Tile::Start` or `Tile::Goal`. These tiles have
    /// at most two characters each. If there is only one, it is returned twice.
    pub fn spellings_of(&self, end: Tile) -> [u8; 2] {
        let mut all = (0..=u8::MAX).filter(|&byte| (self.tile_of)(byte) == Some(end));
        [all.clone().next(), all.next_back()].map(|byte| byte.unwrap_or((self.spelling_of)(end)))
    }

    /// Returns the directions in which this problem allows a move, each with its index in [`DIRECTIONS`].
    #[inline]
    pub fn directions(&self) -> impl Iterator<Item = (usize, (isize, isize))> + use<> {
        (0..DIRECTIONS.len())
            .step_by(if self.has_diagonals { 1 } else { 2 })
            .map(|index| (index, DIRECTIONS[index]))
    }

    /// Returns the hint to show the user if the first `GLANCE` bytes of the board contain the
    /// [mistakable](Self::mistakable) character.
    #[inline]
    pub fn hint_for(&self, grid: Grid<'_>) -> Option<&'static str> {
        let (byte, hint) = self.mistakable?;
        memchr::memchr(byte, &grid.span()[..grid.span().len().min(Self::GLANCE)]).map(|_| hint)
    }

    /// Whether a board has exactly one goal. Otherwise it may have any number.
    pub fn has_one_goal(&self) -> bool {
        self.unique.len() == 2
    }

    /// Whether a board may have keys and doors.
    pub fn has_letters(&self) -> bool {
        (self.tile_of)((self.spelling_of)(Tile::Key(0))) == Some(Tile::Key(0))
    }

    /// Returns the maximum number of cells in a [`Terrain`](crate::Terrain) that has only walls and floor.
    pub fn max_map_cells(&self) -> usize {
        self.large_map.map_or(self.max_cells, |large| large().max_cells)
    }

    /// Whether this character is in the problem's alphabet.
    pub fn has_cell(&self, byte: u8) -> bool {
        (self.tile_of)(byte).is_some()
    }
}
