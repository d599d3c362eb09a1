//! A scene as text. The path is drawn in characters, so it survives the loss of colour.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::{Scene, Tile};
use crate::grid::Cell;

/// Up to this many columns, a cell is two characters wide and looks square.
const ROOMY_COLS: usize = 50;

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
            let mark = path.get(&cell).filter(|_| tile == Tile::Floor);
            let style = if mark.is_some() { PATH } else { style_of(tile) };
            if style != current {
                write!(line, "{current:#}{style}")?;
                current = style;
            }
            match mark {
                Some(mark) => write!(line, "{mark:>width$}")?,
                None => write!(line, "{:>width$}", scene.symbol(cell))?,
            }
        }
        writeln!(line, "{current:#}")?;
        out.write_all(&line)?;
    }
    let itinerary = scene.itinerary();
    if itinerary.is_empty() { Ok(()) } else { writeln!(out, "{itinerary}") }
}

/// A queen leaves lines, and the last digits of each move where it stops. A walker leaves arrows.
fn path_marks(scene: &Scene<'_>, width: usize) -> HashMap<Cell, String> {
    let stroke = |direction| match (scene.slides, direction) {
        (true, (0, _)) => "-",
        (true, (_, 0)) => "|",
        (true, (down, right)) if down == right => "\\",
        (true, _) => "/",
        (false, (-1, _)) => "^",
        (false, (1, _)) => "v",
        (false, (_, -1)) => "<",
        (false, _) => ">",
    };
    let mut marks: HashMap<_, _> =
        scene.trail().map(|(cell, direction)| (cell, stroke(direction).to_owned())).collect();
    if scene.slides {
        let numbers = (0..10_usize.pow(width as u32)).cycle().map(|number| number.to_string());
        marks.extend(scene.path.iter().copied().zip(numbers));
    }
    marks
}

fn style_of(tile: Tile) -> Style {
    match tile {
        Tile::Floor => Style::new().dimmed(),
        Tile::Wall => AnsiColor::White.on(AnsiColor::BrightBlack),
        Tile::Start => AnsiColor::Black.on(AnsiColor::BrightGreen).bold(),
        Tile::Goal => AnsiColor::Black.on(AnsiColor::BrightRed).bold(),
        Tile::Key(letter) => LETTERS[usize::from(letter)].on_default().bold(),
        Tile::Door(letter) => LETTERS[usize::from(letter)].on_default().invert(),
    }
}
