//! Parses the lines of a `.scen` file. The first line is `version 1`, and each later line is one scenario: a
//! start and a goal on a named map.

use gridrush_engines::Cell;

const FIELDS: &str = "bucket, map, width, height, start x, start y, goal x, goal y, length";

/// A parsed scenario. `start` and `goal` are guaranteed to be within `width` and `height`.
pub struct ScenarioLine<'a> {
    pub map_name: &'a str,
    pub width: usize,
    pub height: usize,
    pub start: Cell,
    pub goal: Cell,
}

pub fn check_version(line: &str) -> Result<(), String> {
    let words: Vec<&str> = line.split_whitespace().take(3).collect();
    let version = match words[..] {
        [word, number] if word.eq_ignore_ascii_case("version") => number.parse::<f64>().ok(),
        _ => None,
    };
    match version {
        Some(1.0) => Ok(()),
        Some(2.0) => {
            Err("version 2 of the scenario format, whose maps change between queries, is not supported"
                .into())
        }
        Some(other) => {
            Err(format!("version {other} of the scenario format is not supported; only version 1 is"))
        }
        None => Err("expected the `version 1` line of a Moving AI scenario file".into()),
    }
}

/// Parses a scenario line. The map's name may contain spaces, so the first field is split off from the left
/// and the last seven from the right. The remainder is the name.
pub fn parse(line: &str) -> Result<ScenarioLine<'_>, String> {
    let missing = || format!("expected nine fields: {FIELDS}");
    let (_bucket, mut rest) = line.split_once(char::is_whitespace).ok_or_else(missing)?;
    let mut fields = [""; 7];
    for field in fields.iter_mut().rev() {
        (rest, *field) = rest.trim().rsplit_once(char::is_whitespace).ok_or_else(missing)?;
    }
    let [width, height, start_x, start_y, goal_x, goal_y, _length] = fields;
    let width = number(width, "width")?;
    let height = number(height, "height")?;
    let end = |x, y, name| match (number(x, name)?, number(y, name)?) {
        (x, y) if x < width && y < height => Ok(Cell::new(y, x)),
        (x, y) => Err(format!("the {name} at x {x}, y {y} is off a map {width} wide and {height} high")),
    };
    let start = end(start_x, start_y, "start")?;
    let goal = end(goal_x, goal_y, "goal")?;
    Ok(ScenarioLine { map_name: rest.trim(), width, height, start, goal })
}

fn number(field: &str, name: &str) -> Result<usize, String> {
    field.parse().map_err(|_| format!("expected a whole number for the {name}, found {field:?}"))
}
