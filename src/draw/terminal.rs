//! Draws a `Scene` (a board and a path) as text for a terminal. The path is drawn with characters, so it is
//! visible even without colour.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::Scene;
use gridrush_engines::{Cell, Tile};

/// On boards with at most this many columns, each cell is drawn two characters wide so that it looks square.
const ROOMY_COLS: usize = 50;

/// The offset that distinguishes move numbers from characters in `path_marks`. A byte below this value is an
/// ASCII character. `FIRST_STOP + n` marks the cell where a move ends, and `n` is the last one or two digits
/// of that move's number.
const FIRST_STOP: u8 = 128;

const PATH: Style = AnsiColor::BrightYellow.on_default().bold();

const LETTERS: [AnsiColor; 6] = [
    AnsiColor::Red,
    AnsiColor::Green,
    AnsiColor::Blue,
    AnsiColor::Magenta,
    AnsiColor::Cyan,
    AnsiColor::Yellow,
];

/// Writes the board with colour codes, which the caller's stream may strip.
pub fn terminal(scene: &Scene<'_>, out: &mut dyn Write) -> io::Result<()> {
    let width = if scene.grid.cols() <= ROOMY_COLS { 2 } else { 1 };
    let path = path_marks(scene, width);
    for row in 0..scene.grid.rows() {
        let mut line = Vec::new();
        let mut current = Style::new();
        for cell in (0..scene.grid.cols()).map(|col| Cell::new(row, col)) {
            let tile = scene.tile(cell);
            let mark = Some(path[scene.index(cell)]).filter(|&mark| mark != 0 && tile == Tile::Floor);
            let style = if mark.is_some() { PATH } else { style_of(tile) };
            if style != current {
                write!(line, "{current:#}{style}")?;
                current = style;
            }
            match mark {
                Some(stop @ FIRST_STOP..) => write!(line, "{:>width$}", stop - FIRST_STOP)?,
                Some(stroke) => write!(line, "{:>width$}", char::from(stroke))?,
                None => write!(line, "{:>width$}", scene.symbol(cell))?,
            }
        }
        writeln!(line, "{current:#}")?;
        out.write_all(&line)?;
    }
    let itinerary = scene.itinerary();
    if itinerary.is_empty() { Ok(()) } else { writeln!(out, "{itinerary}") }
}

/// Returns the mark to draw in each cell, or 0 for cells off the path. A queen's path is drawn as lines, with
/// the last digits of the move number where each move stops. Other paths are drawn as arrows, with slashes
/// for diagonal moves.
fn path_marks(scene: &Scene<'_>, width: usize) -> Vec<u8> {
    let stroke = |direction| match (scene.problem.slides, direction) {
        (true, (0, _)) => b'-',
        (true, (_, 0)) => b'|',
        (false, (-1, 0)) => b'^',
        (false, (1, 0)) => b'v',
        (false, (0, -1)) => b'<',
        (false, (0, 1)) => b'>',
        (_, (down, right)) if down == right => b'\\',
        _ => b'/',
    };
    let mut marks = scene.trail_marks(stroke);
    if scene.problem.slides {
        let numbers = (0..10_u8.pow(width as u32)).cycle();
        scene
            .path
            .iter()
            .zip(numbers)
            .for_each(|(&cell, number)| marks[scene.index(cell)] = FIRST_STOP + number);
    }
    marks
}

fn style_of(tile: Tile) -> Style {
    match tile {
        Tile::Floor => Style::new().dimmed(),
        Tile::Wall => AnsiColor::White.on(AnsiColor::BrightBlack),
        Tile::Start => AnsiColor::Black.on(AnsiColor::BrightGreen).bold(),
        Tile::Goal => AnsiColor::Black.on(AnsiColor::BrightRed).bold(),
        Tile::Key(letter) => LETTERS[usize::from(letter) % LETTERS.len()].on_default().bold(),
        Tile::Door(letter) => LETTERS[usize::from(letter) % LETTERS.len()].on_default().invert(),
    }
}
