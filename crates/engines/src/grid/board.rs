//! `Board`, the owned counterpart of the borrowed `Grid`.

use std::fmt;
use std::ops::{Index, IndexMut};

use super::{Cell, Grid};

/// A board that owns its cells, for code that creates or edits boards. `Display` formats it as one case of a
/// dataset: a `rows cols` line followed by the rows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    rows: usize,
    cols: usize,
    cells: Vec<u8>,
}

impl Board {
    /// Creates a board in which every cell is `fill`. Panics if `rows` or `cols` is zero.
    pub fn filled(rows: usize, cols: usize, fill: u8) -> Self {
        assert!(rows > 0 && cols > 0, "a board has at least one cell");
        Self { rows, cols, cells: vec![fill; rows * cols] }
    }

    /// Creates a board from rows separated by white space, which is how tests write boards. Panics if the
    /// rows differ in length.
    pub fn drawn(picture: &str) -> Self {
        let rows: Vec<&str> = picture.split_whitespace().collect();
        assert!(rows.iter().all(|row| row.len() == rows[0].len()), "ragged picture");
        Self { rows: rows.len(), cols: rows[0].len(), cells: rows.concat().into_bytes() }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cols(&self) -> usize {
        self.cols
    }

    /// All cells, in row-major order.
    pub fn cells_mut(&mut self) -> &mut [u8] {
        &mut self.cells
    }

    pub fn into_cells(self) -> Vec<u8> {
        self.cells
    }

    pub fn grid(&self) -> Grid<'_> {
        Grid::new(&self.cells, self.rows, self.cols, self.cols).expect("a board holds all its cells")
    }

    /// Appends the board to `out` in the dataset format: a `rows cols` line followed by the rows.
    pub fn write_case(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(format!("{} {}\n", self.rows, self.cols).as_bytes());
        for row in self.cells.chunks(self.cols) {
            out.extend_from_slice(row);
            out.push(b'\n');
        }
    }
}

impl From<Grid<'_>> for Board {
    fn from(grid: Grid<'_>) -> Self {
        let mut cells = Vec::with_capacity(grid.area());
        (0..grid.rows()).for_each(|row| cells.extend_from_slice(grid.row(row)));
        Self { rows: grid.rows(), cols: grid.cols(), cells }
    }
}

impl Index<Cell> for Board {
    type Output = u8;

    fn index(&self, cell: Cell) -> &u8 {
        &self.cells[cell.row * self.cols..][..self.cols][cell.col]
    }
}

impl IndexMut<Cell> for Board {
    fn index_mut(&mut self, cell: Cell) -> &mut u8 {
        &mut self.cells[cell.row * self.cols..][..self.cols][cell.col]
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write_case(&mut text);
        f.write_str(&String::from_utf8_lossy(&text))
    }
}
