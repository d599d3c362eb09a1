//! Drawing code that all charts share: frames with axes or labelled rows, legends, markers and text.

use std::cell::RefCell;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
pub use plotters::style::text_anchor::HPos;
use plotters::style::text_anchor::{Pos, VPos};

use super::labels::{distinct_labels, text_width};
use super::paint::{INK, MUTED, Mark, RULE, Symbol};
use super::scale::Scale;
use crate::record::Ratio;

/// The width of most charts, in pixels. On a phone screen 320 pixels wide, their text is still 11 pixels
/// high.
pub const NARROW: i32 = 340;
/// The width of a page's main chart on a wide screen.
pub const WIDE: i32 = 880;
pub const MARGIN: i32 = 8;
const LINE: i32 = 19;
/// The height in pixels reserved under a plot for the tick labels and the title of the x axis.
const FOOT: i32 = 38;
/// `LONGEST_LABEL` is the most characters in a row's label, and `LONGEST_KEY` the most in a legend entry.
const LONGEST_LABEL: usize = 34;
const LONGEST_KEY: usize = 42;

pub type Point = (i32, i32);
pub type Plot<'a, 'svg> = ChartContext<'a, SVGBackend<'svg>, Cartesian2d<Scale, Scale>>;

/// A chart that is being drawn.
pub struct Canvas<'svg> {
    area: DrawingArea<SVGBackend<'svg>, Shift>,
    pub width: i32,
    /// The y coordinate of the bottom of the legend, where the chart's body starts.
    pub top: i32,
    /// The position and the tooltip text of each data point.
    data: RefCell<Vec<(Point, String)>>,
}

/// Draws `legend`, calls `draw` to fill a body of the given `height` below it, and returns the SVG.
pub fn render(
    legend: &[(&str, Mark)],
    width: i32,
    height: i32,
    draw: impl FnOnce(&Canvas) -> Result<()>,
) -> Result<String> {
    let keys = distinct_labels(&legend.iter().map(|&(name, _)| name).collect::<Vec<_>>(), LONGEST_KEY);
    let places = flow(keys.iter().map(|key| 32 + text_width(key)), width);
    let top = places.last().map_or(0, |(_, y)| y + LINE);
    let mut svg = String::new();
    let data = {
        let area =
            SVGBackend::with_string(&mut svg, (width as u32, (top + height) as u32)).into_drawing_area();
        let canvas = Canvas { area, width, top, data: RefCell::default() };
        for (((_, mark), key), (x, y)) in legend.iter().zip(&keys).zip(places) {
            canvas.mark((x + 6, y), *mark)?;
            canvas.text((x + 17, y), HPos::Left, INK, key)?;
        }
        draw(&canvas)?;
        canvas.area.present()?;
        canvas.data.take()
    };
    // Plotters cannot attach a tooltip to a shape, so add an invisible circle with a `<title>` over each data
    // point.
    let datum = |((x, y), words): (Point, String)| {
        let words = words.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        format!(r#"<circle class="datum" role="img" cx="{x}" cy="{y}" r="9"><title>{words}</title></circle>"#)
    };
    Ok(without_defaults(svg).replace("</svg>", &(data.into_iter().map(datum).collect::<String>() + "</svg>")))
}

/// Draws a plot with a scale on both axes.
pub fn plane(
    legend: &[(&str, Mark)],
    width: i32,
    x: Scale,
    y: Scale,
    draw: impl FnOnce(&Canvas, &mut Plot) -> Result<()>,
) -> Result<String> {
    render(legend, width, 220 + FOOT, |canvas| draw(canvas, &mut canvas.plot(x, y, 58, 14)?))
}

/// The label of one row in a chart drawn by [`rows`].
pub struct Label {
    pub name: String,
    /// The formatted value that is shown at the right end of the row.
    pub figure: String,
}

impl Label {
    pub fn new(name: impl Into<String>, figure: impl Into<String>) -> Self {
        Self { name: name.into(), figure: figure.into() }
    }
}

/// Draws a plot with one horizontal row for each of `labels`. Row `n` is centred at `y = n`. The labels are
/// placed beside their rows if that leaves at least half of the width for the plot, and otherwise above them.
pub fn rows(
    legend: &[(&str, Mark)],
    width: i32,
    labels: &[Label],
    x: Scale,
    draw: impl FnOnce(&Canvas, &mut Plot) -> Result<()>,
) -> Result<String> {
    let names =
        distinct_labels(&labels.iter().map(|label| label.name.as_str()).collect::<Vec<_>>(), LONGEST_LABEL);
    let left = names.iter().map(|name| text_width(name)).max().unwrap_or(0) + 2 * MARGIN;
    let right = labels.iter().map(|label| text_width(&label.figure)).max().unwrap_or(0) + 3 * MARGIN;
    let are_beside = left + right <= width / 2;
    let line = if are_beside { LINE + 7 } else { 2 * LINE };
    let top = if are_beside { -0.5 } else { -0.7 };
    let y = Scale::linear("", labels.len() as f64 + top..top).with_ticks(Vec::new());

    render(legend, width, labels.len() as i32 * line + FOOT + 4, |canvas| {
        let mut plot = if are_beside {
            canvas.plot(x, y, left, right)?
        } else {
            canvas.plot(x, y, 2 * MARGIN, 3 * MARGIN)?
        };
        draw(canvas, &mut plot)?;
        for (index, label) in labels.iter().enumerate() {
            let (_, y) = plot.backend_coord(&(1.0, index as f64));
            let y = if are_beside { y } else { y - 15 };
            match are_beside {
                true => canvas.text((left - MARGIN, y), HPos::Right, INK, &names[index])?,
                false => canvas.text((2 * MARGIN + 2, y), HPos::Left, INK, &names[index])?,
            }
            canvas.text((width - MARGIN, y), HPos::Right, INK, &label.figure)?;
        }
        Ok(())
    })
}

/// Draws a bar from 0 to `value` in row `line` of a [`rows`] chart, with a whisker for the confidence
/// interval. `words` is the tooltip at the end of the bar.
pub fn bar(
    canvas: &Canvas,
    plot: &Plot,
    line: usize,
    value: Ratio,
    colour: RGBColor,
    words: String,
) -> Result<()> {
    let [start, end, low, high] =
        [0.0, value.value, value.low, value.high].map(|x| plot.backend_coord(&(x, line as f64)).0);
    let y = plot.backend_coord(&(0.0, line as f64)).1;
    canvas.block((start, y - 7), (end.max(start + 1), y + 7), colour.filled())?;
    if low < high {
        canvas.block((low, y - 1), (high, y + 1), INK.filled())?;
        [low, high].into_iter().try_for_each(|x| canvas.block((x, y - 4), (x + 1, y + 4), INK.filled()))?;
    }
    canvas.describe((end, y), words);
    Ok(())
}

impl<'svg> Canvas<'svg> {
    fn plot(&self, x: Scale, y: Scale, left: i32, right: i32) -> Result<Plot<'_, 'svg>> {
        let x_title = &x.title.clone();
        let y_title = &y.title.clone();
        let mut plot = ChartBuilder::on(&self.area)
            .margin_top(self.top + 4)
            .margin_right(right)
            .x_label_area_size(FOOT)
            .y_label_area_size(left)
            .build_cartesian_2d(x.thinned(self.width - left - right, text_width), y)?;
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

    /// Adds a tooltip at the point `at`. `words` should give the name and the value of what is drawn there.
    pub fn describe(&self, at: Point, words: String) {
        self.data.borrow_mut().push((at, words));
    }

    /// Draws `mark` at the point `at`, with `words` as its tooltip.
    pub fn datum(&self, at: Point, mark: Mark, words: String) -> Result<()> {
        self.describe(at, words);
        self.mark(at, mark)
    }

    fn mark(&self, (x, y): Point, Mark(shape, colour): Mark) -> Result<()> {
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

/// Draws a line through `points` with `mark` at each point. `words` returns the tooltip for a point.
pub fn marked_line(
    canvas: &Canvas,
    plot: &mut Plot,
    points: &[(f64, f64)],
    mark: Mark,
    words: impl Fn((f64, f64)) -> String,
) -> Result<()> {
    line(plot, points.iter().copied(), mark.1.stroke_width(2))?;
    points.iter().try_for_each(|point| canvas.datum(plot.backend_coord(point), mark, words(*point)))
}

/// Returns the chart font. The size is multiplied by 1.24 because plotters divides by that factor, and the
/// result must match the 12 pixels in `chart.css`.
fn font(colour: RGBColor) -> TextStyle<'static> {
    ("sans-serif", 12.0 * 1.24).into_font().color(&colour)
}

/// Lays out items of the given `widths` from left to right, starting a new line when `room` is used up.
/// Returns each item's position.
fn flow(widths: impl Iterator<Item = i32>, room: i32) -> Vec<Point> {
    let mut x = MARGIN;
    let mut y = LINE / 2 + 2;
    let place = |width| {
        if x + width > room + MARGIN {
            x = MARGIN;
            y += LINE;
        }
        x += width;
        (x - width, y)
    };
    widths.map(place).collect()
}

/// Removes attributes that only repeat the defaults of SVG or `chart.css`, which halves the size of `svg`.
/// The patterns cannot match a chart's text, because quotes in text are escaped.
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
