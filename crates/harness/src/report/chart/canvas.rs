//! What the charts share: a frame with axes or labelled rows, a legend, marks and text.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
pub use plotters::style::text_anchor::HPos;
use plotters::style::text_anchor::{Pos, VPos};

use super::paint::{INK, MUTED, Mark, RULE, Symbol};
use super::scale::Scale;

pub const WIDTH: i32 = 420;
pub const MARGIN: i32 = 8;
const LINE: i32 = 19;
/// The room under a plot for its ticks and title.
const FOOT: i32 = 38;
/// No font is at hand to measure with, so text is taken to be this wide per character.
const CHARACTER: f64 = 6.5;
/// The most characters that a label has beside a plot, and in a legend.
const LONGEST_LABEL: usize = 28;
const LONGEST_KEY: usize = 48;

pub type Point = (i32, i32);
pub type Plot<'a, 'svg> = ChartContext<'a, SVGBackend<'svg>, Cartesian2d<Scale, Scale>>;

/// A chart that is being drawn.
pub struct Canvas<'svg> {
    area: DrawingArea<SVGBackend<'svg>, Shift>,
    /// Where the legend ends.
    pub top: i32,
}

/// Draws a `legend`, and under it a body of the given height.
pub fn render(
    legend: &[(&str, Mark)],
    height: i32,
    draw: impl FnOnce(&Canvas) -> Result<()>,
) -> Result<String> {
    let places = flow(legend.iter().map(|(label, _)| 32 + text_width(&clipped(label, LONGEST_KEY))));
    let top = places.last().map_or(0, |(_, y)| y + LINE);
    let mut svg = String::new();
    {
        let area =
            SVGBackend::with_string(&mut svg, (WIDTH as u32, (top + height) as u32)).into_drawing_area();
        let canvas = Canvas { area, top };
        for ((label, mark), (x, y)) in legend.iter().zip(places) {
            canvas.mark((x + 6, y), *mark)?;
            canvas.text((x + 17, y), HPos::Left, INK, &clipped(label, LONGEST_KEY))?;
        }
        draw(&canvas)?;
        canvas.area.present()?;
    }
    Ok(without_defaults(svg))
}

/// Draws a plot with a scale on both axes.
pub fn plane(
    legend: &[(&str, Mark)],
    x: Scale,
    y: Scale,
    draw: impl FnOnce(&Canvas, &mut Plot) -> Result<()>,
) -> Result<String> {
    render(legend, 220 + FOOT, |canvas| draw(canvas, &mut canvas.plot(x, y, 58, 14)?))
}

/// One line of a chart of [`rows`].
pub struct Label {
    pub name: String,
    /// Stands at the right end.
    pub figure: String,
    pub is_heading: bool,
}

impl Label {
    pub fn new(name: impl Into<String>, figure: impl Into<String>) -> Self {
        Self { name: name.into(), figure: figure.into(), is_heading: false }
    }
}

/// Draws a plot with a labelled line for each item. The middle of line `n` is at `y = n`.
pub fn rows(
    legend: &[(&str, Mark)],
    labels: &[Label],
    x: Scale,
    draw: impl FnOnce(&Canvas, &mut Plot) -> Result<()>,
) -> Result<String> {
    let items = || labels.iter().filter(|label| !label.is_heading);
    let left =
        items().map(|label| text_width(&clipped(&label.name, LONGEST_LABEL))).max().unwrap_or(0).max(60)
            + 2 * MARGIN;
    let right = items().map(|label| text_width(&label.figure)).max().unwrap_or(0).min(130) + 3 * MARGIN;
    let line = if labels.len() > 12 { LINE } else { LINE + 6 };
    let y = Scale::linear("", labels.len() as f64 - 0.5..-0.5).with_ticks(Vec::new());

    render(legend, labels.len() as i32 * line + FOOT + 4, |canvas| {
        let mut plot = canvas.plot(x, y, left, right)?;
        draw(canvas, &mut plot)?;
        for (index, label) in labels.iter().enumerate() {
            let (_, y) = plot.backend_coord(&(1.0, index as f64));
            if label.is_heading {
                canvas.block((0, y - LINE / 2), (WIDTH, y + LINE / 2), RULE.filled())?;
                canvas.text((MARGIN, y), HPos::Left, INK, &label.name)?;
            } else {
                canvas.text((left - MARGIN, y), HPos::Right, INK, &clipped(&label.name, LONGEST_LABEL))?;
                canvas.text((WIDTH - MARGIN, y), HPos::Right, MUTED, &label.figure)?;
            }
        }
        Ok(())
    })
}

impl<'svg> Canvas<'svg> {
    fn plot(&self, x: Scale, y: Scale, left: i32, right: i32) -> Result<Plot<'_, 'svg>> {
        let (x_title, y_title) = (x.title, y.title);
        let mut plot = ChartBuilder::on(&self.area)
            .margin_top(self.top + 4)
            .margin_right(right)
            .x_label_area_size(FOOT)
            .y_label_area_size(left)
            .build_cartesian_2d(x.thinned(WIDTH - left - right, text_width), y)?;
        let mut mesh = plot.configure_mesh();
        mesh.bold_line_style(RULE).axis_style(TRANSPARENT).set_all_tick_mark_size(3);
        mesh.label_style(font(MUTED)).axis_desc_style(font(MUTED)).x_desc(x_title);
        if !y_title.is_empty() {
            mesh.y_desc(y_title);
        }
        mesh.draw()?;
        Ok(plot)
    }

    pub fn text(&self, at: Point, align: HPos, colour: RGBColor, text: &str) -> Result<()> {
        if !text.is_empty() {
            self.area.draw_text(text, &font(colour).pos(Pos::new(align, VPos::Center)), at)?;
        }
        Ok(())
    }

    pub fn block(&self, from: Point, to: Point, style: ShapeStyle) -> Result<()> {
        Ok(self.area.draw(&Rectangle::new([from, to], style))?)
    }

    pub fn mark(&self, (x, y): Point, Mark(shape, colour): Mark) -> Result<()> {
        let polygon = |corners: &[Point]| {
            let corners: Vec<Point> = corners.iter().map(|(right, down)| (x + right, y + down)).collect();
            self.area.draw(&Polygon::new(corners, colour))
        };
        Ok(match shape {
            Symbol::Dot => self.area.draw(&Circle::new((x, y), 4, colour.filled())),
            Symbol::Ring => self.area.draw(&Circle::new((x, y), 3, colour.stroke_width(2))),
            Symbol::Square => polygon(&[(-4, -4), (4, -4), (4, 4), (-4, 4)]),
            Symbol::Triangle => polygon(&[(0, -5), (5, 4), (-5, 4)]),
            Symbol::Diamond => polygon(&[(0, -5), (5, 0), (0, 5), (-5, 0)]),
            Symbol::Band => {
                self.area.draw(&Rectangle::new([(x - 6, y - 6), (x + 6, y + 6)], colour.mix(0.3).filled()))
            }
            Symbol::Post => polygon(&[(-1, -7), (1, -7), (1, 7), (-1, 7)]),
            Symbol::Dash => polygon(&[(-7, -1), (7, -1), (7, 2), (-7, 2)]),
        }?)
    }
}

/// Draws a line through `points`.
pub fn line(
    plot: &mut Plot,
    points: impl IntoIterator<Item = (f64, f64)>,
    style: impl Into<ShapeStyle>,
) -> Result<()> {
    plot.draw_series(LineSeries::new(points, style))?;
    Ok(())
}

/// Draws a line with a mark at each of its `points`.
pub fn marked_line(canvas: &Canvas, plot: &mut Plot, points: &[(f64, f64)], mark: Mark) -> Result<()> {
    line(plot, points.iter().copied(), mark.1.stroke_width(2))?;
    points.iter().try_for_each(|point| canvas.mark(plot.backend_coord(point), mark))
}

/// Plotters divides the size by 1.24, which makes this the 12 pixels of `chart.css`.
fn font(colour: RGBColor) -> TextStyle<'static> {
    ("sans-serif", 12.0 * 1.24).into_font().color(&colour)
}

fn text_width(text: &str) -> i32 {
    // Characters from the CJK blocks on are about twice as wide.
    let columns: usize = text.chars().map(|char| if char >= '\u{2e80}' { 2 } else { 1 }).sum();
    (columns as f64 * CHARACTER) as i32
}

/// Drops the middle of a long name, since names tend to differ at their ends.
fn clipped(name: &str, longest: usize) -> String {
    let mut chars: Vec<char> = name.chars().collect();
    let mut text = name.to_owned();
    while f64::from(text_width(&text)) > longest as f64 * CHARACTER {
        let kept = (chars.len() - 1).min(longest);
        chars.drain(kept / 2..chars.len() - kept.div_ceil(2));
        text = chars[..kept / 2].iter().chain(&['…']).chain(&chars[kept / 2..]).collect();
    }
    text
}

/// Places items of the given widths like words in a paragraph.
fn flow(widths: impl Iterator<Item = i32>) -> Vec<Point> {
    let (mut x, mut y) = (MARGIN, LINE / 2 + 2);
    let place = |width| {
        if x + width > WIDTH + MARGIN {
            (x, y) = (MARGIN, y + LINE);
        }
        x += width;
        (x - width, y)
    };
    widths.map(place).collect()
}

/// Halves the size by leaving out what SVG or `chart.css` says anyway. Quotes in text are escaped, so only
/// attributes can match.
fn without_defaults(svg: String) -> String {
    let defaults = [
        r#" opacity="1""#,
        r#" stroke="none""#,
        r#" stroke-width="1""#,
        r#" text-anchor="start""#,
        r#" font-family="sans-serif""#,
        r#" font-size="12""#,
        "\n",
    ];
    defaults.iter().fold(svg, |svg, default| svg.replace(default, ""))
}
