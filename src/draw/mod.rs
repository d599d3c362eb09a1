//! Draws one case with its path, for a terminal or as an SVG.
//!
//! A case of any problem is first converted to a [`Scene`] of [`Tile`]s, so the drawing code does not depend
//! on a problem's rules.

mod badges;
mod stencil;
mod svg;
mod terminal;

use std::iter::successors;

pub use svg::svg;
pub use terminal::terminal;

use gridrush_engines::{Cell, Descriptor, Grid, Tile};

/// The maximum number of moves in a drawn path. A longer path would not be legible in any picture, and
/// drawing it would take gigabytes.
pub const MOST_MOVES: u32 = 1 << 22;

/// A valid board and a legal path on it. The path is empty if the goal is unreachable.
pub struct Scene<'a> {
    grid: Grid<'a>,
    path: &'a [Cell],
    problem: &'static Descriptor,
}

impl<'a> Scene<'a> {
    pub fn new(problem: &'static Descriptor, grid: Grid<'a>, path: &'a [Cell]) -> Self {
        Self { grid, path, problem }
    }

    /// Describes the board's size and the answer, as in "5x8, 3 moves".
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

    /// Iterates over every cell that a move starts from or passes over, paired with the direction of that
    /// move.
    fn trail(&self) -> impl Iterator<Item = (Cell, (isize, isize))> {
        self.path.windows(2).flat_map(move |ends| {
            let direction = heading(ends[0], ends[1]);
            successors(Some(ends[0]), move |&cell| self.grid.step(cell, direction))
                .take_while(|&cell| cell != ends[1])
                .map(move |cell| (cell, direction))
        })
    }

    /// Returns one byte per cell, in row-major order: `mark(direction)` for a cell that `trail` yields, and 0
    /// for any other cell.
    fn trail_marks(&self, mark: impl Fn((isize, isize)) -> u8) -> Vec<u8> {
        let mut marks = vec![0; self.grid.area()];
        self.trail().for_each(|(cell, direction)| marks[self.index(cell)] = mark(direction));
        marks
    }

    fn index(&self, cell: Cell) -> usize {
        cell.row * self.grid.cols() + cell.col
    }

    /// Yields the move number and the cell at which the path first reaches each key letter and each door
    /// letter.
    fn milestones(&self) -> impl Iterator<Item = (usize, Cell)> {
        let mut seen = Vec::new();
        self.path.iter().copied().enumerate().filter(move |&(_, cell)| {
            let tile = self.tile(cell);
            let is_first = matches!(tile, Tile::Key(_) | Tile::Door(_)) && !seen.contains(&tile);
            seen.extend(is_first.then_some(tile));
            is_first
        })
    }

    /// Formats `milestones` as text, as in "Keys and doors by move: a 3, A 9". Returns an empty string if the
    /// path reaches no key or door.
    fn itinerary(&self) -> String {
        let stops: Vec<_> =
            self.milestones().map(|(at, cell)| format!("{} {at}", self.symbol(cell))).collect();
        if stops.is_empty() { String::new() } else { format!("Keys and doors by move: {}", stops.join(", ")) }
    }
}

fn heading(from: Cell, to: Cell) -> (isize, isize) {
    (to.row.cmp(&from.row) as isize, to.col.cmp(&from.col) as isize)
}
