//! Draws one case with its path, for a terminal or as an SVG.
//!
//! Both problems become the same [`Scene`] of [`Tile`]s first, so the painters know no rules.

mod badges;
mod stencil;
mod svg;
mod terminal;

use std::iter::successors;

pub use svg::svg;
pub use terminal::terminal;

use crate::grid::{Cell, Grid};
use crate::maze::rules::LETTERS;
use crate::{maze, queen};

/// A key or a door holds its letter, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tile {
    Floor,
    Wall,
    Start,
    Goal,
    Key(u8),
    Door(u8),
}

/// A valid board and a legal path on it, which is empty if there is no way.
pub struct Scene<'a> {
    grid: Grid<'a>,
    path: &'a [Cell],
    tile_of: fn(u8) -> Tile,
    /// Whether a move may be longer than one cell, so that it matters where each one stops.
    slides: bool,
}

impl<'a> Scene<'a> {
    pub fn queen(grid: Grid<'a>, path: &'a [Cell]) -> Self {
        use queen::rules::Square;
        let tile_of = |byte| match Square::of(byte) {
            Some(Square::Free) => Tile::Floor,
            Some(Square::Start) => Tile::Start,
            Some(Square::Finish) => Tile::Goal,
            Some(Square::Wall) | None => Tile::Wall,
        };
        Self { grid, path, tile_of, slides: true }
    }

    pub fn maze(grid: Grid<'a>, path: &'a [Cell]) -> Self {
        use maze::rules::Square;
        let tile_of = |byte| match Square::of(byte) {
            Some(Square::Free) => Tile::Floor,
            Some(Square::Start) => Tile::Start,
            Some(Square::Exit) => Tile::Goal,
            Some(Square::Key(letter)) => Tile::Key(letter),
            Some(Square::Door(letter)) => Tile::Door(letter),
            Some(Square::Wall) | None => Tile::Wall,
        };
        Self { grid, path, tile_of, slides: false }
    }

    /// The sides and the answer, as in "5x8, 3 moves".
    pub fn summary(&self) -> String {
        let sides = format!("{}x{}", self.grid.rows(), self.grid.cols());
        match self.path.len() {
            0 => format!("{sides}, no way"),
            2 => format!("{sides}, 1 move"),
            stops => format!("{sides}, {} moves", stops - 1),
        }
    }

    fn tile(&self, cell: Cell) -> Tile {
        (self.tile_of)(self.grid.at(cell))
    }

    fn symbol(&self, cell: Cell) -> char {
        char::from(self.grid.at(cell))
    }

    /// Every cell that a move leaves or passes over, with the direction of that move.
    fn trail(&self) -> impl Iterator<Item = (Cell, (isize, isize))> {
        self.path.windows(2).flat_map(move |ends| {
            let direction = heading(ends[0], ends[1]);
            successors(Some(ends[0]), move |&cell| self.grid.step(cell, direction))
                .take_while(|&cell| cell != ends[1])
                .map(move |cell| (cell, direction))
        })
    }

    /// The moves that first reach a key or a door of each letter.
    fn milestones(&self) -> impl Iterator<Item = (usize, Cell)> {
        let mut seen = [[false; LETTERS]; 2];
        self.path.iter().copied().enumerate().filter(move |&(_, cell)| match self.tile(cell) {
            Tile::Key(letter) => !std::mem::replace(&mut seen[0][usize::from(letter)], true),
            Tile::Door(letter) => !std::mem::replace(&mut seen[1][usize::from(letter)], true),
            _ => false,
        })
    }

    /// The milestones in words, as in "Key or door at move: a 3, A 9". Empty if there are none.
    fn itinerary(&self) -> String {
        let stops: Vec<_> =
            self.milestones().map(|(at, cell)| format!("{} {at}", self.symbol(cell))).collect();
        if stops.is_empty() { String::new() } else { format!("Keys and doors by move: {}", stops.join(", ")) }
    }
}

fn heading(from: Cell, to: Cell) -> (isize, isize) {
    (to.row.cmp(&from.row) as isize, to.col.cmp(&from.col) as isize)
}
