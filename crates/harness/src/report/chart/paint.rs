//! The colours and marker shapes of the charts. The colours come from Okabe and Ito's colour-blind-safe
//! palette, and each series also has a shape. `chart.css` replaces some of the colours in dark mode.

use plotters::style::RGBColor;

use crate::record::{Plan, Ruling, distinct};

pub const INK: RGBColor = RGBColor(0x1f, 0x23, 0x28);
pub const MUTED: RGBColor = RGBColor(0x65, 0x6d, 0x76);
pub const RULE: RGBColor = RGBColor(0xe4, 0xe8, 0xec);
/// The colour of all bars except the best ones.
pub const PALE: RGBColor = RGBColor(0xb6, 0xc2, 0xce);

pub const BLUE: RGBColor = RGBColor(0x00, 0x72, 0xb2);
pub const ORANGE: RGBColor = RGBColor(0xe6, 0x9f, 0x00);
pub const GREEN: RGBColor = RGBColor(0x00, 0x9e, 0x73);
pub const PINK: RGBColor = RGBColor(0xcc, 0x79, 0xa7);
pub const SKY: RGBColor = RGBColor(0x56, 0xb4, 0xe9);
pub const RED: RGBColor = RGBColor(0xd5, 0x5e, 0x00);

#[derive(Clone, Copy)]
pub enum Symbol {
    Dot,
    Square,
    Triangle,
    Diamond,
    Ring,
    /// A pale square, which represents a shaded band in a legend.
    Band,
    /// A vertical stroke.
    Post,
    /// A horizontal stroke, which represents a line in a legend.
    Dash,
}

#[derive(Clone, Copy)]
pub struct Mark(pub Symbol, pub RGBColor);

impl Mark {
    /// Returns the marker for series number `index`. Cycling through six colours and five shapes gives thirty
    /// distinct markers.
    pub fn of_series(index: usize) -> Self {
        let shapes = [Symbol::Dot, Symbol::Square, Symbol::Triangle, Symbol::Diamond, Symbol::Ring];
        let colours = [ORANGE, BLUE, GREEN, PINK, SKY, RED];
        Self(shapes[index % shapes.len()], colours[index % colours.len()])
    }

    pub fn of_ruling(ruling: Ruling) -> Self {
        match ruling {
            Ruling::Pass => Self(Symbol::Dot, GREEN),
            Ruling::Fail => Self(Symbol::Diamond, RED),
            Ruling::Undecided => Self(Symbol::Ring, BLUE),
        }
    }

    /// Returns the marker for `program` (an engine or an external program), which is the same in all charts
    /// of a run.
    pub fn of_program(plan: &Plan, program: &str) -> Self {
        Self::of_series(programs(plan).iter().position(|&each| each == program).unwrap_or(0))
    }
}

/// The engines and external programs of a run.
pub fn programs(plan: &Plan) -> Vec<&str> {
    distinct(plan.variants.iter().filter(|variant| variant.competes()).map(|variant| plan.program(variant)))
}
