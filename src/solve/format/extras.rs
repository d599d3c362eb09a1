//! The fields that `--with` adds to each line.

use super::settings::{Field, Format};
use super::text::Text;
use crate::batch::Details;
use crate::input::Place;

pub struct Extras {
    fields: Vec<Field>,
    is_json: bool,
    /// The name of each input file, already quoted for the output format.
    files: Vec<String>,
}

impl Extras {
    pub fn new(fields: &[Field], format: Format, files: impl Iterator<Item = String>) -> Self {
        let mut extras = Self { fields: fields.into(), is_json: format == Format::Jsonl, files: Vec::new() };
        if extras.has(Field::File) {
            extras.files = files.map(|name| extras.quoted(&name)).collect();
        }
        extras
    }

    pub fn has(&self, field: Field) -> bool {
        self.fields.contains(&field)
    }

    /// Appends the extra fields of one output line to `text`. Pass `details` for a solved case, or the error
    /// message as `cause` for an invalid case.
    #[inline(never)]
    pub fn spell(&self, place: Place, details: Option<&Details>, cause: Option<&str>, text: &mut Text<'_>) {
        let (nothing, quote) = if self.is_json { ("null", "") } else { ("", "\"") };
        for &field in &self.fields {
            for (index, name) in field.columns().iter().enumerate() {
                if self.is_json {
                    text.put(",\"").put(name).put("\":")
                } else {
                    text.put(",")
                };
                match (field, details, cause) {
                    (Field::File, ..) if index == 0 => text.put(&self.files[place.source]),
                    (Field::File, ..) => text.number(place.case_in_file),
                    (Field::Ends, Some(details), _) => match details.ends[index] {
                        Some(end) => text.put(quote).cells(&[end], ["[", ","]).put("]").put(quote),
                        None => text.put(nothing),
                    },
                    (Field::Time, Some(Details { timing, .. }), _) => {
                        let nanos = (timing.parse + timing.search).as_nanos() as u64;
                        text.number(nanos / 1000)
                            .put(".")
                            .number(nanos / 100 % 10)
                            .number(nanos / 10 % 10)
                            .number(nanos % 10)
                    }
                    (Field::Error, _, Some(cause)) => text.put(&self.quoted(cause)),
                    _ => text.put(nothing),
                };
            }
        }
    }

    fn quoted(&self, text: &str) -> String {
        if self.is_json {
            return serde_json::Value::from(text).to_string();
        }
        // Prefix an apostrophe if the text starts like a formula, because a spreadsheet would otherwise
        // evaluate it.
        let apostrophe = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        format!("\"{apostrophe}{}\"", text.replace('"', "\"\""))
    }
}
