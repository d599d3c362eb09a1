//! Axes, which are the options that a benchmark run varies (such as the allocator), and the wording that
//! reports use for them.
//!
//! A *variant* is one program with one set of options.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A variant's options: maps the name of each axis that applies to the variant to its value.
pub type Settings = BTreeMap<String, String>;

/// One option that a benchmark run can vary, such as the allocator.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Axis {
    /// The name used for the axis's command-line flag, CSV column and chart file. It consists of lower-case
    /// letters, digits and hyphens.
    pub name: String,
    /// The heading under which a report shows the findings about this axis.
    pub topic: String,
    /// The template that formats a value as part of a variant's name. `{}` is replaced by the value.
    pub tag: String,
    /// Templates that format a value for use in a sentence, keyed by the value. The entry with the key `{}`
    /// is the default. In a template, `{}` is replaced by the value.
    pub phrases: BTreeMap<String, String>,
    /// The names of other axes that change this axis's effect on speed. The effect is reported separately for
    /// each value of those axes.
    pub depends_on: Vec<String>,
    pub usage: Option<AxisUse>,
}

/// A special role that an axis has in reports, in addition to having its effect on speed measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AxisUse {
    /// The axis selects the program (such as the engine), and the other axes are options of that program.
    Program,
    /// The axis sets the number of threads. The report charts its speed-ups against ideal scaling.
    Scaling,
    /// The axis's values are the columns of the heat map.
    MapColumns,
    /// The axis's values are the rows of the heat map. They also set the colours in the memory chart.
    MapRows,
    /// The report draws a separate heat map for each value of the axis.
    MapPanels,
}

/// The placeholder for the value in the `tag` and `phrases` templates.
const VALUE: &str = "{}";

impl Axis {
    /// Creates an axis whose values appear unchanged in variant names and in sentences.
    pub fn new(name: &str, topic: &str) -> Self {
        let name = name.into();
        let topic = topic.into();
        let tag = VALUE.into();
        Self { name, topic, tag, phrases: BTreeMap::new(), depends_on: Vec::new(), usage: None }
    }

    /// Formats `value` as part of a variant's name.
    pub fn tag(&self, value: &str) -> String {
        self.tag.replace(VALUE, value)
    }

    /// Formats `value` for use in a sentence.
    pub fn phrase(&self, value: &str) -> String {
        let phrase = self.phrases.get(value).or(self.phrases.get(VALUE));
        phrase.map_or_else(|| value.to_owned(), |phrase| phrase.replace(VALUE, value))
    }

    /// Whether the value's phrase takes a plural verb, as "2 threads" does.
    pub fn is_plural(&self, value: &str) -> bool {
        let phrase = self.phrase(value);
        phrase != value && phrase.ends_with('s')
    }

    /// Whether this axis comes first when a report explains speed differences. This is false only for the
    /// program and the thread count, whose effects are far larger but unsurprising.
    pub fn leads(&self) -> bool {
        !matches!(self.usage, Some(AxisUse::Program | AxisUse::Scaling))
    }

    pub(super) fn has_plain_name(&self) -> bool {
        self.name.starts_with(|char: char| char.is_ascii_lowercase())
            && self.name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    }
}
