//! A `.map` file: the lines `type octile`, `height H`, `width W` and `map`, then the rows.

use std::path::Path;
use std::str::Lines;

use anyhow::{Context, Result, bail, ensure};

use super::place;
use gridrush_engines::Board;
use gridrush_engines::MAX_CELLS;
use gridrush_engines::family::FREE;

/// The map as a queen board with no ends yet.
pub fn parse(text: &str, path: &Path) -> Result<Board> {
    let mut reader = Reader { lines: text.lines(), line: 0 };
    reader.board().with_context(|| place(path, reader.line))
}

struct Reader<'a> {
    lines: Lines<'a>,
    /// The number of the last line asked for, which is where any error lies.
    line: usize,
}

impl<'a> Reader<'a> {
    fn board(&mut self) -> Result<Board> {
        self.header("type")?;
        let (height, width) = (self.side("height")?, self.side("width")?);
        ensure!(height.saturating_mul(width) <= MAX_CELLS, "a board may have at most {MAX_CELLS} cells");
        self.header("map")?;
        let mut board = Board::filled(height, width, FREE);
        for (done, cells) in board.cells_mut().chunks_mut(width).enumerate() {
            let row =
                self.next().with_context(|| format!("the map ends after {done} of its {height} rows"))?;
            let length = row.chars().count();
            ensure!(length == width, "the row has {length} cells, but the width is {width}");
            for (column, (cell, terrain)) in (1..).zip(cells.iter_mut().zip(row.chars())) {
                *cell = match terrain {
                    '.' | 'G' | 'S' => FREE,
                    '@' | 'O' | 'T' | 'W' => b'X',
                    _ => bail!("unknown terrain {terrain:?} in column {column}"),
                };
            }
        }
        while let Some(rest) = self.next() {
            ensure!(rest.is_empty(), "the map has more rows than its height of {height}");
        }
        Ok(board)
    }

    fn side(&mut self, name: &str) -> Result<usize> {
        let value = self.header(name)?;
        let side = value.parse().ok().filter(|&side| side > 0);
        side.with_context(|| format!("the {name} must be a positive number, not {value:?}"))
    }

    /// What follows `name` on the next line.
    fn header(&mut self, name: &str) -> Result<&'a str> {
        let value = self.next().and_then(|line| line.strip_prefix(name));
        value.map(str::trim).with_context(|| format!("expected the `{name}` line of a Moving AI map"))
    }

    fn next(&mut self) -> Option<&'a str> {
        self.line += 1;
        self.lines.next().map(str::trim)
    }
}
