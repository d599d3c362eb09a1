//! A `.map` file: the lines `type octile`, `height H`, `width W` and `map`, then the rows. Published maps may lack the
//! first of these, and have the two sides in either order.

use gridrush_engines::{Descriptor, Problem, Terrain};

/// Ground, swamp, and the stations and pick-up points of warehouse maps.
const FLOOR: &[u8] = b".GSE";
/// Out of bounds, trees and water.
const BLOCKED: &[u8] = b"@OTW";

/// Fails with the number of lines above the fault, and its cause.
pub fn parse(text: &str, problem: Problem) -> Result<Terrain, (u64, String)> {
    let mut reader = Reader { lines: super::filled_lines(text).peekable(), line: 0, lines_passed: 0 };
    reader.terrain(problem).map_err(|why| (reader.line, why))
}

struct Reader<I: Iterator> {
    lines: std::iter::Peekable<I>,
    /// The last line that was asked for, which is where any error lies.
    line: u64,
    lines_passed: u64,
}

impl<'a, I: Iterator<Item = (u64, u64, &'a str)>> Reader<I> {
    fn terrain(&mut self, problem: Problem) -> Result<Terrain, String> {
        if self.is_at("type") {
            self.next();
        }
        let (height, width) = match self.is_at("width") {
            true => {
                let width = self.side("width")?;
                (self.side("height")?, width)
            }
            false => (self.side("height")?, self.side("width")?),
        };
        let most = Descriptor::of(problem).max_cells;
        let too_large = || format!("a board may have at most {most} cells");
        if height.saturating_mul(width) > most {
            return Err(too_large());
        }
        self.header("map")?;
        let rows: Vec<&str> =
            (0..height).map(|done| self.row(done, height, width)).collect::<Result<_, _>>()?;
        if self.next().is_some() {
            return Err(format!("the map has more rows than its height of {height}"));
        }
        let walls = rows.iter().flat_map(|row| row.bytes()).map(|cell| is_among(cell, BLOCKED));
        Terrain::from_walls(problem, (height, width), walls).map_err(|_| too_large())
    }

    fn row(&mut self, done: usize, height: usize, width: usize) -> Result<&'a str, String> {
        let row = self.next().ok_or_else(|| format!("the map ends after {done} of its {height} rows"))?;
        let length = row.chars().count();
        if length != width {
            return Err(format!("the row has {length} cells, but the width is {width}"));
        }
        let is_known = |cell: u8| is_among(cell, FLOOR) | is_among(cell, BLOCKED);
        match row.bytes().position(|cell| !is_known(cell)) {
            Some(at) => Err(format!(
                "unknown terrain {:?} in column {}",
                row[at..].chars().next().unwrap_or_default(),
                at + 1
            )),
            None => Ok(row),
        }
    }

    fn side(&mut self, name: &str) -> Result<usize, String> {
        let value = self.header(name)?;
        let side = value.parse().ok().filter(|&side| side > 0);
        side.ok_or_else(|| format!("the {name} must be a positive number, not {value:?}"))
    }

    /// What follows `name` on the next line.
    fn header(&mut self, name: &str) -> Result<&'a str, String> {
        let value = self.next().and_then(|line| after(name, line));
        value.ok_or_else(|| format!("expected the `{name}` line of a Moving AI map"))
    }

    fn is_at(&mut self, name: &str) -> bool {
        self.lines.peek().is_some_and(|(.., line)| after(name, line).is_some())
    }

    fn next(&mut self) -> Option<&'a str> {
        let next = self.lines.next();
        self.line = next.map_or(self.lines_passed, |(line, ..)| line);
        self.lines_passed = self.line + 1;
        next.map(|(.., text)| text)
    }
}

fn after<'a>(name: &str, line: &'a str) -> Option<&'a str> {
    let (word, value) = line.split_at_checked(name.len())?;
    word.eq_ignore_ascii_case(name).then(|| value.trim())
}

/// This has no branches, since a map's cells follow no pattern.
fn is_among(cell: u8, kinds: &[u8]) -> bool {
    kinds.iter().fold(false, |found, &kind| found | (kind == cell))
}
