//! The problems. Each is one [`Descriptor`], and no code outside its folder asks which problem it has.

use std::fmt;

use crate::engine::BuildBatch;
#[cfg(feature = "families")]
use crate::family::Family;
use crate::{Cell, DIRECTIONS, EngineKind, FieldFinder, Grid, Tile, Variant, king, maze, queen};

/// Which problem a case poses.
// `gridrush` re-exports this type, so a method on it would be public for good. Methods go on `Descriptor`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// The wandering queen (SPOJ QUEEN): fewest queen moves from `S` to `F`.
    Queen,
    /// The key-and-door maze (Baekjoon 1194): fewest steps from `0` to any `1`.
    Maze,
    /// Fewest king moves from `S` to `F`: steps to any of the eight neighbouring cells. Its boards are those of the queen, so it is
    /// never recognised, and must be chosen.
    King,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Descriptor::of(*self).name)
    }
}

/// Every problem, in the order of [`Problem`]. No board may be valid for two that are [recognised](Descriptor::is_recognised).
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

/// All that the rest of the program knows of a problem.
pub struct Descriptor {
    pub problem: Problem,
    pub name: &'static str,
    /// What its boards are called, as in "takes only mazes".
    pub plural: &'static str,
    pub max_cells: usize,
    /// Gives the meaning of a character, or `None` for one that is not of the alphabet.
    pub tile_of: fn(u8) -> Option<Tile>,
    /// Gives the character that the judge writes for a tile of this problem.
    pub spelling_of: fn(Tile) -> u8,
    /// The characters of a wall. One is repeated if there are fewer.
    pub walls: [u8; 3],
    /// Whether it is tried on a board whose problem has not been chosen.
    pub is_recognised: bool,
    /// Whether the judge's files begin with a count of cases. Otherwise each holds one case.
    pub has_count_line: bool,
    /// A character that people write when they mean other rules, and what to tell them.
    pub mistakable: Option<(u8, &'static str)>,
    /// A clause that lists the alphabet, for the message about a stray character.
    pub alphabet: &'static str,
    /// Gives a better message for a stray character whose intent is clear.
    pub explain_stray: fn(u8) -> Option<String>,
    /// The cells that a board has exactly one of, the start first.
    pub unique: &'static [Unique],
    /// The characters that suggest this problem on a broken board, and weaker ones that settle a tie.
    pub clues: [&'static [u8]; 2],
    /// Whether a move may be diagonal.
    pub has_diagonals: bool,
    /// Whether a move may pass over cells, so that a drawing must show where each one stops.
    pub slides: bool,
    /// The engines, which include [`AUTO`](crate::AUTO) and [`TEXTBOOK`](crate::TEXTBOOK).
    pub engines: &'static [EngineKind],
    /// The method with which `auto` solves many small boards together, if there is one.
    pub batch: Option<BuildBatch>,
    pub path_finder: fn() -> Box<dyn PathFinder>,
    /// About the most bytes that the path finder needs for each cell, with a wall around the board.
    pub path_bytes_per_cell: usize,
    pub field_finder: fn(&Variant) -> Box<dyn FieldFinder>,
    /// The same rules with a higher limit on the cells, for a [`Terrain`](crate::Terrain) of walls alone.
    pub large_map: Option<fn() -> &'static Descriptor>,
    /// Replays a path by the rules alone, and says which one it breaks first.
    pub check_path: fn(Grid<'_>, &[Cell]) -> Result<(), String>,
    #[cfg(feature = "families")]
    pub families: &'static [Family],
}

impl fmt::Debug for Descriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.problem, f)
    }
}

/// A kind of cell that a board has exactly one of.
pub struct Unique {
    /// What messages call it.
    pub name: &'static str,
    pub spellings: &'static [u8],
}

/// A plain search that finds one shortest path. It shares no code with the engines, so it can check them.
pub trait PathFinder: Send {
    /// Appends a shortest path to `path`, start first, or nothing if there is none. The board should be
    /// valid. It works on a copy, so mapped text may change meanwhile.
    fn find(&mut self, grid: Grid<'_>, path: &mut Vec<Cell>);

    /// The bytes that it keeps between cases.
    fn bytes(&self) -> usize;
}

impl Descriptor {
    /// So many bytes of a board are searched for a [hint](Self::hint_for).
    pub const GLANCE: usize = 4 << 10;

    #[inline]
    pub fn of(problem: Problem) -> &'static Self {
        match problem {
            // A new problem does not compile until it has a place in `PROBLEMS`.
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

    /// For each character of the alphabet, the one that the judge writes for it.
    pub fn judges_spellings(&self) -> [u8; 256] {
        std::array::from_fn(|byte| (self.tile_of)(byte as u8).map_or(byte as u8, self.spelling_of))
    }

    /// The first and the last character that stand for a start or for a goal, which has at most two.
    pub fn spellings_of(&self, end: Tile) -> [u8; 2] {
        let mut all = (0..=u8::MAX).filter(|&byte| (self.tile_of)(byte) == Some(end));
        [all.clone().next(), all.next_back()].map(|byte| byte.unwrap_or((self.spelling_of)(end)))
    }

    /// The directions of its moves, each with its index in [`DIRECTIONS`].
    #[inline]
    pub fn directions(&self) -> impl Iterator<Item = (usize, (isize, isize))> + use<> {
        (0..DIRECTIONS.len())
            .step_by(if self.has_diagonals { 1 } else { 2 })
            .map(|index| (index, DIRECTIONS[index]))
    }

    /// What to tell the user if the beginning of a board holds the [mistakable](Self::mistakable) character.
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

    /// The most cells of a [`Terrain`](crate::Terrain) of walls alone.
    pub fn max_map_cells(&self) -> usize {
        self.large_map.map_or(self.max_cells, |large| large().max_cells)
    }

    /// Whether this character is of the problem's alphabet.
    pub fn has_cell(&self, byte: u8) -> bool {
        (self.tile_of)(byte).is_some()
    }
}
