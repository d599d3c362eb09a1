//! Formats the output line for one case as plain text, CSV or JSON Lines.

use std::sync::Arc;

use gridrush_engines::{Cell, Descriptor};

use super::extras::Extras;
use super::settings::{Field, Format};
use super::text::Text;
use crate::batch::{Answer, Formatter, RecordAnswers};
use crate::input::Place;

/// Formats one output line per case. The standard fields are numbers and fixed words, so they need no
/// escaping. The exception is an error message, which is escaped by the JSON encoder.
#[derive(Clone)]
pub struct LineFormatter {
    pub format: Format,
    pub paths: bool,
    pub extras: Option<Arc<Extras>>,
}

impl LineFormatter {
    #[inline(always)]
    pub fn answer(&self, answer: &Answer<'_>, text: &mut Text<'_>) {
        let Answer { case, problem, rows, cols, moves, path, .. } = *answer;
        let name = Descriptor::of(problem).name;
        match self.format {
            Format::Plain => text.moves(moves).put("\n"),
            Format::Csv => {
                text.number(case)
                    .put(",")
                    .put(name)
                    .put(",")
                    .number(rows as u64)
                    .put(",")
                    .number(cols as u64)
                    .put(",")
                    .moves(moves);
                match path {
                    Some(path) => as_pairs(path, text.put(",\"")).put("\""),
                    None if self.paths => text.put(","),
                    None => text,
                };
                self.extras.as_ref().inspect(|extras| extras.spell(answer.place, answer.details, None, text));
                text.put("\n")
            }
            Format::Jsonl => {
                text.put(r#"{"case":"#).number(case).put(r#","problem":""#).put(name);
                text.put(r#"","rows":"#).number(rows as u64).put(r#","cols":"#).number(cols as u64);
                text.put(r#","moves":"#).moves(moves);
                match path {
                    Some(path) => as_pairs(path, text.put(r#","path":"#)),
                    None if self.paths => text.put(r#","path":null"#),
                    None => text,
                };
                self.extras.as_ref().inspect(|extras| extras.spell(answer.place, answer.details, None, text));
                text.put("}\n")
            }
        };
    }

    pub fn error(&self, place: Place, cause: &str, text: &mut Text<'_>) {
        let has_own_field = self.extras.as_ref().is_some_and(|extras| extras.has(Field::Error));
        match self.format {
            Format::Plain => text.put("error"),
            Format::Csv => text
                .number(place.case)
                .put(if has_own_field { ",,,," } else { ",,,,error" })
                .put(if self.paths { "," } else { "" }),
            Format::Jsonl => {
                text.put(r#"{"case":"#).number(place.case);
                text.put(r#","problem":null,"rows":null,"cols":null,"moves":null"#);
                text.put(if self.paths { r#","path":null"# } else { "" })
            }
        };
        self.extras.as_ref().inspect(|extras| extras.spell(place, None, Some(cause), text));
        if self.format == Format::Jsonl && !has_own_field {
            text.put(r#","error":"#).put(&serde_json::Value::from(cause).to_string());
        }
        text.put(if self.format == Format::Jsonl { "}\n" } else { "\n" });
    }
}

impl Formatter for LineFormatter {
    fn format(&self, answers: &mut RecordAnswers<'_>, text: &mut Vec<u8>) {
        answers.for_each(|answer| self.answer(&answer, &mut Text(text)));
    }
}

#[inline(never)]
fn as_pairs<'t, 'a>(path: &[Cell], text: &'t mut Text<'a>) -> &'t mut Text<'a> {
    let Some((start, rest)) = path.split_first() else { return text.put("[]") };
    text.put("[[")
        .number(start.row as u64)
        .put(",")
        .number(start.col as u64)
        .cells(rest, ["],[", ","])
        .put("]]")
}
