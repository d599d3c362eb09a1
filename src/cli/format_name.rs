//! Infers an output format from the extension of the output file.

use std::path::Path;

use super::tell;
use crate::dataset::Packing;
use crate::solve::format::Format;

pub fn format_named_by(path: &Path) -> Option<Format> {
    let unpacked = if Packing::of(path) == Packing::Plain { path } else { Path::new(path.file_stem()?) };
    let extension = unpacked.extension()?.to_ascii_lowercase();
    match extension.to_str()? {
        "csv" => Some(Format::Csv),
        "jsonl" | "ndjson" | "json" => Some(Format::Jsonl),
        _ => None,
    }
}

/// Prints a note if the extension of `output` suggests a format other than `format`. The note advises the
/// user to add `--format` to `command`.
pub fn note_if_misnamed(output: Option<&Path>, format: Format, command: &str) {
    if let Some(named) = output.and_then(format_named_by).filter(|&named| named != format) {
        tell(format_args!(
            "note: the answers are in the {} format, whatever the file's name; add `--format {}` to {command}",
            format.name(),
            named.name()
        ));
    }
}
