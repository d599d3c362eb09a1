//! Fits text and tables into a terminal's width, without breaking a word.

use comfy_table::{CellAlignment, presets};

use super::columns::Table;

/// If fewer columns than this remain beside a label, the text starts on the line below the label.
const NARROWEST_TEXT: usize = 44;

/// Wraps `text` to `width` columns, with `label` before the first line and a hanging indent. A line exceeds
/// `width` only if a single word does.
pub fn wrapped(label: &str, text: &str, width: usize) -> String {
    let mut indent = label.chars().count();
    let mut out = label.to_owned();
    if indent > 2 && width < indent + NARROWEST_TEXT {
        out = label.trim_end().lines().map(|line| format!("{line}\n")).collect::<String>() + "  ";
        indent = 2;
    }
    let mut column = indent;
    for (index, word) in text.split_whitespace().enumerate() {
        let length = word.chars().count();
        if index > 0 && column + 1 + length > width {
            column = if indent + length <= width { indent } else { 0 };
            out += &format!("\n{:column$}", "");
        } else if index > 0 {
            out += " ";
            column += 1;
        }
        out += word;
        column += length;
    }
    out + "\n"
}

/// Formats `table` to fit in `width` characters.
///
/// The columns named in `spare` are optional, and each is included only if there is room. If the table is too
/// wide without them, its headings are split into one word per line. If it is still too wide, each row is
/// printed as a paragraph.
pub fn fitted(table: &Table, spare: &[&str], width: usize) -> String {
    let fits = |text: &str| text.lines().all(|line| line.chars().count() <= width);
    if !fits(&aligned(table, spare, " ")) {
        let stacked = Some(aligned(table, spare, "\n")).filter(|text| fits(text));
        return stacked.unwrap_or_else(|| {
            table.rows.iter().filter_map(|row| paragraph(table, row, spare, width)).collect()
        });
    }
    let mut without = spare.to_vec();
    for heading in spare {
        let fewer: Vec<&str> = without.iter().copied().filter(|other| other != heading).collect();
        if fits(&aligned(table, &fewer, " ")) {
            without = fewer;
        }
    }
    aligned(table, &without, " ")
}

/// Formats `table` in aligned columns, omitting those named in `without`. The spaces in each heading are
/// replaced by `gap`.
fn aligned(table: &Table, without: &[&str], gap: &str) -> String {
    let kept = |cells: &[String]| -> Vec<String> {
        cells
            .iter()
            .zip(&table.headings)
            .filter(|(_, heading)| !without.contains(heading))
            .map(|(cell, _)| cell.clone())
            .collect()
    };
    let headings = kept(&table.headings.iter().map(|&heading| heading.into()).collect::<Vec<_>>());
    let mut text = comfy_table::Table::new();
    text.load_style(presets::NOTHING)
        .set_header(headings.iter().map(|heading| heading.replace(' ', gap)))
        .add_rows(table.rows.iter().map(|row| kept(row)));
    for (column, heading) in text.column_iter_mut().zip(&headings) {
        column.set_padding((0, 2));
        column.set_cell_alignment(if Table::is_wordy(heading) {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    text.trim_fmt() + "\n"
}

fn paragraph(table: &Table, row: &[String], without: &[&str], width: usize) -> Option<String> {
    let cells = table
        .headings
        .iter()
        .zip(row)
        .filter(|(heading, cell)| !cell.is_empty() && !without.contains(heading));
    let (name, rest): (Vec<_>, Vec<_>) = cells.partition(|(heading, _)| matches!(**heading, "#" | "Variant"));
    let labelled = |(heading, cell): (&&str, &String)| {
        if Table::is_wordy(heading) { cell.clone() } else { format!("{} {cell}", heading.to_lowercase()) }
    };
    let name = name.into_iter().map(|(_, cell)| cell.as_str()).collect::<Vec<_>>().join(" ");
    let rest: Vec<String> = rest.into_iter().map(labelled).collect();
    (!rest.is_empty()).then(|| wrapped("", &name, width) + &wrapped("  ", &rest.join(", "), width))
}
