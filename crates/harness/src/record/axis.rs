//! The choices that a run varies, and how reports speak of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A value for each axis that applies, by the axis's name.
pub type Settings = BTreeMap<String, String>;

/// One choice that a run can vary, such as the allocator.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Axis {
    /// The name of its flag, its CSV column and its chart's file: lower-case letters, digits and hyphens.
    pub name: String,
    /// The heading of its findings.
    pub topic: String,
    /// How a value stands in a variant's name, with `{}` for the value.
    pub tag: String,
    /// How a value stands in a sentence, with `{}` for the value. An entry for the value itself comes first.
    pub phrases: BTreeMap<String, String>,
    /// The axes that its question is asked apart for, because they change what it is worth.
    pub depends_on: Vec<String>,
    pub usage: Option<AxisUse>,
}

/// What reports use an axis for, besides asking what it is worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AxisUse {
    /// Its values are different programs, and the other axes are their options.
    Program,
    /// Its values are numbers of threads, which get a chart against the ideal.
    Scaling,
    /// It spans the heat map's columns.
    MapColumns,
    /// It spans the heat map's rows, and colours the chart of memory.
    MapRows,
    /// Each of its values gets a heat map.
    MapPanels,
}

/// Stands for the value in a tag or a phrase.
const VALUE: &str = "{}";

impl Axis {
    /// An axis whose values stand as they are.
    pub fn new(name: &str, topic: &str) -> Self {
        let name = name.into();
        let topic = topic.into();
        let tag = VALUE.into();
        Self { name, topic, tag, phrases: BTreeMap::new(), depends_on: Vec::new(), usage: None }
    }

    /// A value as a part of a variant's name.
    pub fn tag(&self, value: &str) -> String {
        self.tag.replace(VALUE, value)
    }

    /// A value as it stands in a sentence.
    pub fn phrase(&self, value: &str) -> String {
        let phrase = self.phrases.get(value).or(self.phrases.get(VALUE));
        phrase.map_or_else(|| value.to_owned(), |phrase| phrase.replace(VALUE, value))
    }

    /// Whether the value's phrase takes a plural verb, as "2 threads" does.
    pub fn is_plural(&self, value: &str) -> bool {
        let phrase = self.phrase(value);
        phrase != value && phrase.ends_with('s')
    }

    /// Whether it is one of the fine choices that an explanation begins with. The program and the threads are worth far
    /// more, but hold no surprise.
    pub fn leads(&self) -> bool {
        !matches!(self.usage, Some(AxisUse::Program | AxisUse::Scaling))
    }

    pub(super) fn has_plain_name(&self) -> bool {
        self.name.starts_with(|char: char| char.is_ascii_lowercase())
            && self.name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
    }
}
