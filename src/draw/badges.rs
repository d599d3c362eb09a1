//! Places badges: small labelled shapes in an SVG picture. They never overlap, so they stay readable at any
//! scale.

use std::f64::consts::TAU;
use std::io::{self, Write};

use super::stencil::Colour;

/// An (x, y) position in the picture, in pixels.
pub type Point = (f64, f64);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BadgeForm {
    Round,
    Square,
    /// Round, with a white background and coloured text.
    Hollow,
}

pub struct Badge {
    pub at: Point,
    pub text: String,
    pub form: BadgeForm,
    pub colour: Colour,
    pub height: f64,
}

impl Badge {
    fn width(&self) -> f64 {
        self.height * (0.5 + 0.4 * self.text.len() as f64).max(1.0)
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.at.0 - other.at.0).abs() * 2.0 < self.width() + other.width()
            && (self.at.1 - other.at.1).abs() * 2.0 < self.height + other.height
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { at: (x, y), text, form, colour, height } = self;
        let width = self.width();
        let radius = if *form == BadgeForm::Square { height / 8.0 } else { height / 2.0 };
        let (ground, ink) = if *form == BadgeForm::Hollow { (WHITE, *colour) } else { (*colour, WHITE) };
        write!(
            out,
            r#"<rect x="{:.1}" y="{:.1}" width="{width:.1}" height="{height:.1}" rx="{radius:.1}" fill="{ground}" stroke="{ink}"/>"#,
            x - width / 2.0,
            y - height / 2.0,
        )?;
        let size = height * 0.68;
        let baseline = y + height * 0.24;
        writeln!(
            out,
            r#"<text x="{x:.1}" y="{baseline:.1}" font-size="{size:.1}" fill="{ink}">{text}</text>"#
        )
    }
}

const WHITE: Colour = Colour(0xffffff);

/// The badges of one picture. When badges compete for a position, the one added first gets it.
pub struct Badges {
    /// The top-left and bottom-right corners of the area in which the centre of a badge may lie.
    bounds: [Point; 2],
    placed: Vec<Badge>,
    /// Leader lines, which connect each displaced badge to the point that it labels.
    leaders: Vec<(Point, Point)>,
}

impl Badges {
    pub fn within(bounds: [Point; 2]) -> Self {
        Self { bounds, placed: Vec::new(), leaders: Vec::new() }
    }

    /// Adds a badge without checking for overlap. The caller must know that its position is free.
    pub fn add(&mut self, badge: Badge) {
        self.placed.push(badge);
    }

    pub fn add_if_room(&mut self, badge: Badge) {
        if self.has_room_for(&badge) {
            self.add(badge);
        }
    }

    /// Adds a badge at the nearest free position, searching in circles of growing radius around `badge.at`.
    /// If none of the positions tried is free, the badge is left out.
    pub fn add_nearby(&mut self, mut badge: Badge) {
        const RINGS: u32 = 8;
        const SPOKES: u32 = 24;
        let anchor = badge.at;
        for step in 0..RINGS * SPOKES {
            let reach = badge.height * 1.3 * f64::from(step / SPOKES);
            let angle = TAU * f64::from(step) / f64::from(SPOKES);
            badge.at = (anchor.0 + reach * angle.sin(), anchor.1 + reach * angle.cos());
            if self.has_room_for(&badge) {
                self.leaders.extend((reach > 0.0).then_some((anchor, badge.at)));
                return self.add(badge);
            }
        }
    }

    fn has_room_for(&self, badge: &Badge) -> bool {
        let [(left, top), (right, bottom)] = self.bounds;
        (left..=right).contains(&badge.at.0)
            && (top..=bottom).contains(&badge.at.1)
            && !self.placed.iter().any(|other| other.overlaps(badge))
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, r#"<g text-anchor="middle" font-weight="bold">"#)?;
        for ((x1, y1), (x2, y2)) in &self.leaders {
            writeln!(out, r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="black"/>"#)?;
        }
        self.placed.iter().try_for_each(|badge| badge.write(out))?;
        writeln!(out, "</g>")
    }
}
