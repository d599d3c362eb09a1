//! `README.md`: the overall results, as GitHub shows them when someone opens the run's folder.

use std::fmt;

use anyhow::Result;
use askama::Template;

use super::chart::Chart;
use super::columns::Table;
use super::facts;
use super::findings::Findings;
use crate::record::Analysis;

#[derive(Template)]
#[template(path = "README.md")]
struct Readme<'a> {
    analysis: &'a Analysis<'a>,
    findings: Findings,
    charts: &'a [Chart],
    table: Table,
    omission: Option<String>,
}

pub fn render(analysis: &Analysis, charts: &[Chart]) -> Result<String> {
    let (table, omission) = Table::brief(analysis);
    Ok(Readme { analysis, findings: Findings::new(analysis), charts, table, omission }.render()?)
}

/// Keeps text from being read as GitHub's Markdown. The template applies it to every value.
#[derive(Clone, Copy)]
pub struct Escape;

impl askama::filters::Escaper for Escape {
    fn write_escaped_str<W: fmt::Write>(&self, mut out: W, text: &str) -> fmt::Result {
        let text = text.trim_start();
        for (index, char) in text.char_indices() {
            let (before, after) = (&text[..index], &text[index + char.len_utf8()..]);
            let ends_number = || after.starts_with(' ') && before.bytes().all(|byte| byte.is_ascii_digit());
            let is_markup = match char {
                '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '#' | '~' | '$' => true,
                // These start a list.
                '-' | '+' => before.is_empty(),
                '.' | ')' if ends_number() => true,
                // These make a link, a mention or an emoji.
                '.' => before.ends_with("www"),
                ':' | '@' => !after.starts_with(' '),
                _ => false,
            };
            if is_markup {
                out.write_char('\\')?;
            }
            out.write_char(char)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use askama::filters::Escaper;

    use super::*;

    #[test]
    fn markup_is_escaped_and_prose_is_not() {
        for (text, expected) in [
            ("With auto: 1.5× (1.2–1.9), on maze-small.", "With auto: 1.5× (1.2–1.9), on maze-small."),
            ("    - a", r"\- a"),
            ("12. a", r"12\. a"),
            ("www.a.example :smile: @a", r"www\.a.example \:smile: \@a"),
        ] {
            let mut escaped = String::new();
            Escape.write_escaped_str(&mut escaped, text).unwrap();
            assert_eq!(escaped, expected);
        }
    }
}
