//! `Grid`, which lets the engines read a board directly from the input text, without copying it.

use super::Cell;

/// A borrowed view of a board's rows, which may be stored in a memory-mapped file, a buffer or a
/// [`Board`](super::Board).
///
/// The cells are bytes of text that have not been validated. `text` may continue past the last row, which
/// lets a parser load whole vectors near the end of a row without leaving the slice.
///
/// Another process can change a mapped file at any time, so reading a cell twice may return two different
/// values. Code that takes a `Grid` must not panic when that happens.
#[derive(Clone, Copy, Debug)]
pub struct Grid<'a> {
    text: &'a [u8],
    rows: usize,
    cols: usize,
    stride: usize,
}

impl<'a> Grid<'a> {
    /// Creates a view of rows that start `stride` bytes apart in `text`. Returns `None` if there are no
    /// cells, `stride` is less than `cols`, or `text` is too short.
    #[inline]
    pub fn new(text: &'a [u8], rows: usize, cols: usize, stride: usize) -> Option<Self> {
        let needed = rows.checked_sub(1)?.checked_mul(stride)?.checked_add(cols)?;
        (0 < cols && cols <= stride && needed <= text.len()).then_some(Self { text, rows, cols, stride })
    }

    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    #[inline]
    pub fn area(&self) -> usize {
        self.rows * self.cols
    }

    #[inline]
    pub fn row(&self, row: usize) -> &'a [u8] {
        &self.row_onwards(row)[..self.cols]
    }

    /// The row and whatever text follows it.
    #[inline]
    pub fn row_onwards(&self, row: usize) -> &'a [u8] {
        &self.text[row * self.stride..]
    }

    /// The text from the first cell to the last, including any bytes between the rows, such as line endings.
    #[inline]
    pub fn span(&self) -> &'a [u8] {
        &self.text[..(self.rows - 1) * self.stride + self.cols]
    }

    /// Returns the cells that contain either of the two bytes, in row-major order.
    pub fn find(self, [byte, or]: [u8; 2]) -> impl Iterator<Item = Cell> + 'a {
        let cells = memchr::memchr2_iter(byte, or, self.span())
            .map(move |at| Cell::new(at / self.stride, at % self.stride));
        cells.filter(move |cell| cell.col < self.cols)
    }

    #[inline]
    pub fn at(&self, cell: Cell) -> u8 {
        self.row(cell.row)[cell.col]
    }

    /// The cell's character, if the cell is on the board.
    pub fn get(&self, cell: Cell) -> Option<u8> {
        (cell.row < self.rows && cell.col < self.cols).then(|| self.at(cell))
    }

    /// Returns every cell with its character, in row-major order.
    pub fn cells(self) -> impl Iterator<Item = (Cell, u8)> + 'a {
        (0..self.rows).flat_map(move |row| {
            self.row(row).iter().enumerate().map(move |(col, &byte)| (Cell::new(row, col), byte))
        })
    }

    /// Returns the cell at the offset `(down, right)` from `cell`, or `None` if that is outside the board.
    #[inline]
    pub fn step(&self, cell: Cell, (down, right): (isize, isize)) -> Option<Cell> {
        let next = Cell::new(cell.row.checked_add_signed(down)?, cell.col.checked_add_signed(right)?);
        (next.row < self.rows && next.col < self.cols).then_some(next)
    }
}
