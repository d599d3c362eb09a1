//! Draws one case with its path, for a terminal or as an SVG.
//!
//! Every problem becomes a [`Scene`] of [`Tile`]s first, so the painters know no rules.

mod badges;
mod stencil;
mod svg;
mod terminal;

use std::iter::successors;

pub use svg::svg;
pub use terminal::terminal;

use gridrush_engines::{Cell, Descriptor, Grid, Tile};

/// The longest path that is drawn. No picture could show a longer one, and it would take gigabytes to try.
pub const MOST_MOVES: u32 = 1 << 22;

/// A valid board and a legal path on it, which is empty if there is none.
pub struct Scene<'a> {
    grid: Grid<'a>,
    path: &'a [Cell],
    problem: &'static Descriptor,
}

impl<'a> Scene<'a> {
    pub fn new(problem: &'static Descriptor, grid: Grid<'a>, path: &'a [Cell]) -> Self {
        Self { grid, path, problem }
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
        (self.problem.tile_of)(self.grid.at(cell)).unwrap_or(Tile::Wall)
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

    /// A byte for each cell, in reading order: `mark` of the trail's direction there, or 0 off the trail.
    fn trail_marks(&self, mark: impl Fn((isize, isize)) -> u8) -> Vec<u8> {
        let mut marks = vec![0; self.grid.area()];
        self.trail().for_each(|(cell, direction)| marks[self.index(cell)] = mark(direction));
        marks
    }

    fn index(&self, cell: Cell) -> usize {
        cell.row * self.grid.cols() + cell.col
    }

    /// The moves that first reach a key or a door of each letter.
    fn milestones(&self) -> impl Iterator<Item = (usize, Cell)> {
        let mut seen = Vec::new();
        self.path.iter().copied().enumerate().filter(move |&(_, cell)| {
            let tile = self.tile(cell);
            let is_first = matches!(tile, Tile::Key(_) | Tile::Door(_)) && !seen.contains(&tile);
            seen.extend(is_first.then_some(tile));
            is_first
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
