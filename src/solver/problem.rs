use std::fmt;

use crate::grid::EngineKind;
use crate::{maze, queen};

/// Which of the two problems a case poses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// The wandering queen (SPOJ QUEEN): fewest queen moves from `S` to `F`.
    Queen,
    /// The key-and-door maze (Baekjoon 1194): fewest steps from `0` to any `1`.
    Maze,
}

impl Problem {
    pub(crate) const ALL: [Self; 2] = [Self::Queen, Self::Maze];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Queen => "queen",
            Self::Maze => "maze",
        }
    }

    pub(crate) fn engines(self) -> &'static [EngineKind] {
        match self {
            Self::Queen => queen::engines::ENGINES,
            Self::Maze => maze::engines::ENGINES,
        }
    }

    pub(crate) fn engine(self, name: &str) -> Option<&'static EngineKind> {
        self.engines().iter().find(|engine| engine.name == name)
    }

    pub(crate) fn max_cells(self) -> usize {
        match self {
            Self::Queen => queen::rules::MAX_CELLS,
            Self::Maze => maze::rules::MAX_CELLS,
        }
    }

    pub(crate) fn has_cell(self, byte: u8) -> bool {
        match self {
            Self::Queen => queen::rules::Square::of(byte).is_some(),
            Self::Maze => maze::rules::Square::of(byte).is_some(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
