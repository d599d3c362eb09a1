//! Draws a `Scene` (a board and a path) as an SVG whose longer side is up to about a thousand pixels,
//! whatever the size of the board.
//!
//! The board and the path scale with the cell size. Badges (labels) and the path's stroke width have a
//! minimum size, so they stay legible. Text is not XML-escaped, because it consists only of numbers, cell
//! characters and the problem's name.

use std::io::{self, Write};

use super::badges::{Badge, BadgeForm, Badges, Point};
use super::stencil::{Colour, stencil};
use super::{Scene, heading};
use gridrush_engines::{Cell, Tile};

const FLOOR: Colour = Colour(0xf7f5f0);
const WALL: Colour = Colour(0x4a5160);
/// A lighter wall colour for boards whose cells are only a few pixels wide, where dark walls would make the
/// path hard to see.
const FINE_WALL: Colour = Colour(0xa3a9b5);
const PATH: Colour = Colour(0xd9480f);
const START: Colour = Colour(0x1a7f37);
const GOAL: Colour = Colour(0x111111);
const LETTERS: [Colour; 6] = [
    Colour(0xd6336c),
    Colour(0x1c7ed6),
    Colour(0xb08800),
    Colour(0x7048e8),
    Colour(0x0c9999),
    Colour(0x8c5a3c),
];

// Lengths in pixels.
const LONGEST_SIDE: f64 = 1100.0;
const LARGEST_CELL: f64 = 44.0;
/// The smallest cell size, in pixels, at which a letter inside the cell is readable.
const ROOMY_CELL: f64 = 14.0;
const BADGE: f64 = 18.0;
const MARGIN: f64 = 30.0;
const TEXT_LINE: f64 = 24.0;

const MOST_NUMBERS: usize = 30;
/// When cells are too small for letters, every start, goal, key and door gets a badge only if the board has
/// at most this many in total. Otherwise badges go only to the start, one goal, and the first key and door of
/// each letter on the path.
const MOST_CRAMPED_BADGES: usize = 40;
/// A path that changes direction more often than this is drawn as coloured cells (see `stencil`), because a
/// line would make the file large and cover the board.
const MOST_TURNS: usize = 20_000;

/// Writes `scene` as an SVG. `title` is not XML-escaped, so it must be plain text that gridrush itself has
/// made.
pub fn svg(scene: &Scene<'_>, title: &str, out: &mut dyn Write) -> io::Result<()> {
    let rows = scene.grid.rows();
    let cols = scene.grid.cols();
    let fit = LONGEST_SIDE / rows.max(cols) as f64;
    let cell = if fit < 1.0 { fit } else { fit.floor().min(LARGEST_CELL) };
    let page = SvgPage { scene, cell, top: TEXT_LINE + MARGIN };

    let itinerary = scene.itinerary();
    let text_width = (title.len() as f64 * 9.5).max(itinerary.len() as f64 * 7.0);
    let width = ((cols as f64 * cell).max(text_width) + 2.0 * MARGIN).ceil();
    let bottom = (page.top + rows as f64 * cell + MARGIN).ceil();
    let height = if itinerary.is_empty() { bottom } else { bottom + TEXT_LINE };

    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif">
<title>{title}</title>
<rect width="{width}" height="{height}" fill="white"/>
<text x="{MARGIN}" y="{TEXT_LINE}" font-size="16">{title}</text>
<text x="{MARGIN}" y="{}" font-size="13">{itinerary}</text>
<g transform="translate({MARGIN} {}) scale({cell})" image-rendering="optimizeSpeed" style="image-rendering:pixelated">"#,
        bottom + TEXT_LINE / 2.0,
        page.top,
    )?;
    page.board(out)?;
    page.path(out)?;
    writeln!(out, "</g>")?;
    let inset = BADGE * 0.6;
    let mut badges = Badges::within([(inset, page.top - MARGIN + inset), (width - inset, bottom - inset)]);
    page.mark_items(&mut badges);
    page.number_moves(&mut badges);
    badges.write(out)?;
    writeln!(out, "</svg>")
}

struct SvgPage<'a> {
    scene: &'a Scene<'a>,
    /// The side of a cell, in pixels.
    cell: f64,
    /// The y coordinate of the board's top edge, in pixels.
    top: f64,
}

impl SvgPage<'_> {
    fn is_roomy(&self) -> bool {
        self.cell >= ROOMY_CELL
    }

    fn board(&self, out: &mut dyn Write) -> io::Result<()> {
        let Scene { grid, .. } = *self.scene;
        let rows = grid.rows();
        let cols = grid.cols();
        let pixel = 1.0 / self.cell;
        let wall = if self.is_roomy() { WALL } else { FINE_WALL };
        writeln!(
            out,
            r#"<rect width="{cols}" height="{rows}" fill="{FLOOR}" stroke="{wall}" stroke-width="{:.3}"/>"#,
            2.0 * pixel
        )?;
        if self.is_roomy() {
            let across = (1..rows).map(|row| format!("M0 {row}h{cols}"));
            let lines: String = across.chain((1..cols).map(|col| format!("M{col} 0v{rows}"))).collect();
            writeln!(out, r##"<path d="{lines}" stroke="#e2dfd6" stroke-width="{pixel:.3}"/>"##)?;
        } else {
            for (letter, colour) in (0..).zip(LETTERS) {
                let has_letter =
                    |cell| [Tile::Key(letter), Tile::Door(letter)].contains(&self.scene.tile(cell));
                if self.items().any(has_letter) {
                    stencil(grid, colour, has_letter, out)?;
                }
            }
        }
        stencil(grid, wall, |cell| self.scene.tile(cell) == Tile::Wall, out)
    }

    fn path(&self, out: &mut dyn Write) -> io::Result<()> {
        let path = self.scene.path;
        let (Some(&first), Some(&last)) = (path.first(), path.last()) else { return Ok(()) };
        let turns = path.windows(3).filter(|by| heading(by[0], by[1]) != heading(by[1], by[2]));
        if turns.clone().count() > MOST_TURNS {
            let trail = self.scene.trail_marks(|_| 1);
            return stencil(self.scene.grid, PATH, |cell| trail[self.scene.index(cell)] != 0, out);
        }
        write!(out, r#"<path d="m{}.5 {}.5"#, first.col, first.row)?;
        let mut from = first;
        for to in turns.map(|by| by[1]).chain([last]) {
            write!(out, " {} {}", to.col as isize - from.col as isize, to.row as isize - from.row as isize)?;
            from = to;
        }
        let thinnest = if path.len() > 2000 { 1.2 } else { 2.5 };
        let width = (self.cell / 7.0).max(thinnest) / self.cell;
        writeln!(out, r#"" fill="none" stroke="{PATH}" stroke-width="{width:.3}" stroke-linejoin="round"/>"#)
    }

    /// The cells that are neither floor nor wall.
    fn items(&self) -> impl Iterator<Item = Cell> {
        let cells = self.scene.grid.cells().map(|(cell, _)| cell);
        cells.filter(|&cell| !matches!(self.scene.tile(cell), Tile::Floor | Tile::Wall))
    }

    fn mark_items(&self, badges: &mut Badges) {
        if self.is_roomy() {
            return self.items().for_each(|cell| badges.add(self.item_badge(cell, self.cell * 0.85)));
        }
        let mut chosen: Vec<Cell> = self.items().take(MOST_CRAMPED_BADGES + 1).collect();
        if chosen.len() > MOST_CRAMPED_BADGES {
            let start = self.items().filter(|&cell| self.scene.tile(cell) == Tile::Start);
            let exits = self.items().filter(|&cell| self.scene.tile(cell) == Tile::Goal);
            let goal = self.scene.path.last().copied().into_iter().chain(exits).take(1);
            chosen = start.chain(goal).chain(self.scene.milestones().map(|(_, cell)| cell)).collect();
        }
        chosen.into_iter().for_each(|cell| badges.add_nearby(self.item_badge(cell, BADGE)));
    }

    fn item_badge(&self, cell: Cell, height: f64) -> Badge {
        let (form, colour) = match self.scene.tile(cell) {
            Tile::Key(letter) => (BadgeForm::Round, LETTERS[usize::from(letter) % LETTERS.len()]),
            Tile::Door(letter) => (BadgeForm::Square, LETTERS[usize::from(letter) % LETTERS.len()]),
            Tile::Start => (BadgeForm::Round, START),
            _ => (BadgeForm::Square, GOAL),
        };
        Badge { at: self.middle(cell), text: self.scene.symbol(cell).into(), form, colour, height }
    }

    /// Labels the path with move numbers, skipping labels that would overlap a badge. On a long path, only
    /// every 2nd, 5th, 10th, 20th (and so on) move is labelled.
    fn number_moves(&self, badges: &mut Badges) {
        let path = self.scene.path;
        let mut round_numbers = (0..).flat_map(|zeros| [1, 2, 5].map(|digit| digit * 10_usize.pow(zeros)));
        let every = round_numbers.find(|every| path.len() <= every * MOST_NUMBERS).unwrap_or(path.len());
        let height = (self.cell * 0.55).max(BADGE);
        for (number, &cell) in path.iter().enumerate().step_by(every).skip(1) {
            let text = number.to_string();
            badges.add_if_room(Badge {
                at: self.middle(cell),
                text,
                form: BadgeForm::Hollow,
                colour: PATH,
                height,
            });
        }
    }

    fn middle(&self, cell: Cell) -> Point {
        (MARGIN + (cell.col as f64 + 0.5) * self.cell, self.top + (cell.row as f64 + 0.5) * self.cell)
    }
}
