//! The options that determine the format of the output.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Plain,
    Csv,
    Jsonl,
}

impl Format {
    pub const ALL: &[Self] = &[Self::Plain, Self::Csv, Self::Jsonl];

    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Csv => "csv",
            Self::Jsonl => "jsonl",
        }
    }
}

/// The options that affect a run's output. They are stored in the part files of `--shard` and in the progress
/// files of `--resume`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FormatSettings {
    pub format: Format,
    pub paths: bool,
    pub problem: Option<String>,
    pub keep_going: bool,
    /// The extra fields that `--with` selects, in column order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub with: Vec<Field>,
}

impl FormatSettings {
    pub const PLAIN: Self =
        Self { format: Format::Plain, paths: false, problem: None, keep_going: false, with: Vec::new() };
}

/// What `--with` can add to each line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Field {
    File,
    Ends,
    Time,
    Error,
}

impl Field {
    pub const ALL: &[Self] = &[Self::File, Self::Ends, Self::Time, Self::Error];

    pub fn name(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Ends => "ends",
            Self::Time => "time",
            Self::Error => "error",
        }
    }

    pub fn columns(self) -> &'static [&'static str] {
        match self {
            Self::File => &["file", "case_in_file"],
            Self::Ends => &["start", "finish"],
            Self::Time => &["micros"],
            Self::Error => &["error"],
        }
    }
}
