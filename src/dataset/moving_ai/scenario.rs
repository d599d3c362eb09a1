//! A `.scen` file: the line `version 1`, then one scenario a line.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::place;
use gridrush_engines::Cell;

const FIELDS: &str = "bucket, map, width, height, start x, start y, goal x, goal y, length";

/// Both ends lie within the width and the height.
pub struct Scenario<'a> {
    pub line: usize,
    pub map_name: &'a str,
    pub width: usize,
    pub height: usize,
    pub start: Cell,
    pub goal: Cell,
}

pub fn parse<'a>(text: &'a str, path: &Path) -> Result<Vec<Scenario<'a>>> {
    let mut lines = (1..).zip(text.lines());
    let version: Vec<&str> = lines.next().map_or("", |(_, line)| line).split_whitespace().collect();
    ensure!(
        matches!(version[..], ["version", "1" | "1.0"]),
        "{}: expected the `version 1` line of a Moving AI scenario file",
        place(path, 1)
    );
    lines
        .filter(|(_, text)| !text.trim().is_empty())
        .map(|(line, text)| parse_line(line, text).with_context(|| place(path, line)))
        .collect()
}

/// The numbers are taken from the two ends of the line, because the map's name may hold spaces.
fn parse_line(line: usize, text: &str) -> Result<Scenario<'_>> {
    let missing = || format!("expected nine fields: {FIELDS}");
    let (_bucket, mut rest) = text.trim().split_once(char::is_whitespace).with_context(missing)?;
    let mut fields = [""; 7];
    for field in fields.iter_mut().rev() {
        (rest, *field) = rest.trim().rsplit_once(char::is_whitespace).with_context(missing)?;
    }
    let [width, height, start_x, start_y, goal_x, goal_y, _length] = fields;
    let (width, height) = (number(width, "width")?, number(height, "height")?);
    let end = |x, y, name| {
        let (x, y) = (number(x, name)?, number(y, name)?);
        ensure!(
            x < width && y < height,
            "the {name} at x {x}, y {y} is off a map {width} wide and {height} high"
        );
        Ok(Cell::new(y, x))
    };
    let (start, goal) = (end(start_x, start_y, "start")?, end(goal_x, goal_y, "goal")?);
    Ok(Scenario { line, map_name: rest.trim(), width, height, start, goal })
}

fn number(field: &str, name: &str) -> Result<usize> {
    field.parse().ok().with_context(|| format!("expected a whole number for the {name}, found {field:?}"))
}
