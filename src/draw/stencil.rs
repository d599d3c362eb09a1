//! Draws a stencil: a set of cells in one colour, as a single SVG element in which one unit is one cell.
//!
//! A small board is drawn with rectangles, which look sharp in every viewer. For a million cells, rectangles
//! would take megabytes, so a large board is drawn as an embedded PNG with one bit per cell.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use gridrush_engines::{Cell, Grid};

const MOST_CELLS_AS_RECTANGLES: usize = 150 * 150;

/// An RGB colour, as in `0xff8000`.
#[derive(Clone, Copy)]
pub struct Colour(pub u32);

impl std::fmt::Display for Colour {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{:06x}", self.0)
    }
}

pub fn stencil(
    grid: Grid<'_>,
    colour: Colour,
    covers: impl Fn(Cell) -> bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let rows = grid.rows();
    let cols = grid.cols();
    let covered = (0..rows).map(|row| (0..cols).map(|col| covers(Cell::new(row, col))).collect());
    if grid.area() <= MOST_CELLS_AS_RECTANGLES {
        writeln!(out, r#"<path fill="{colour}" shape-rendering="crispEdges" d="{}"/>"#, rectangles(covered))
    } else {
        let data = BASE64_STANDARD.encode(png((rows, cols), colour, covered)?);
        writeln!(out, r#"<image width="{cols}" height="{rows}" href="data:image/png;base64,{data}"/>"#)
    }
}

fn rectangles(rows: impl Iterator<Item = Vec<bool>>) -> String {
    let mut outline = String::new();
    for (row, cells) in rows.enumerate() {
        let mut col = 0;
        for run in cells.chunk_by(bool::eq) {
            if run[0] {
                outline += &format!("M{col} {row}h{0}v1h-{0}z", run.len());
            }
            col += run.len();
        }
    }
    outline
}

/// Encodes `rows` as a 1-bit PNG, in which `true` cells have `colour` and `false` cells are transparent.
fn png(
    (height, width): (usize, usize),
    colour: Colour,
    rows: impl Iterator<Item = Vec<bool>>,
) -> io::Result<Vec<u8>> {
    let pack = |cells: &[bool]| (0..8).rev().zip(cells).map(|(bit, &set)| u8::from(set) << bit).sum::<u8>();
    let pixels: Vec<u8> = rows.flat_map(|cells| cells.chunks(8).map(pack).collect::<Vec<u8>>()).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_palette(colour.0.to_be_bytes()[1..].repeat(2));
    encoder.set_trns([0].as_slice());
    encoder.write_header()?.write_image_data(&pixels)?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_png_holds_one_bit_a_cell() -> io::Result<()> {
        let rows = ["#........#", ".##......."].map(|row| row.bytes().map(|byte| byte == b'#').collect());
        let file = png((2, 10), Colour(0x123456), rows.into_iter())?;
        assert_eq!(file[12..24], *b"IHDR\0\0\0\x0a\0\0\0\x02");
        assert!(file.ends_with(b"IEND\xae\x42\x60\x82"));
        let data = memchr::memmem::find(&file, b"IDAT").unwrap() + 4;
        let mut pixels = Vec::new();
        io::copy(&mut flate2::read::ZlibDecoder::new(&file[data..]), &mut pixels)?;
        assert_eq!(pixels, [0, 0b1000_0000, 0b0100_0000, 0, 0b0110_0000, 0]);
        Ok(())
    }
}
