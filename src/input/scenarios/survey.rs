//! Recognises scenario files and lists the maps that they name, without reading those maps.
//!
//! A scenario file is a Moving AI `.scen` file. Its lines are scenarios, each a start and a goal on a named
//! map.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::finder::{NameCache, find_map};
use super::lines::Lines;
use super::syntax;
use crate::input::line::starts_case;

/// Returns true if the file name has the extension of a scenario file, compressed or not.
pub fn has_scenario_name(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    let ends_in = |end: &str| {
        name.len().checked_sub(end.len()).is_some_and(|at| name[at..].eq_ignore_ascii_case(end.as_bytes()))
    };
    [".scen", ".scen.gz", ".scen.zst"].into_iter().any(ends_in)
}

/// Returns true if `path` should be read as a scenario file. The extension alone is not enough, because a
/// file of cases could have it too. A file is treated as cases if its first 64 KiB contain a case's
/// `rows cols` line and no scenario.
pub fn is_scenario_file(path: &Path) -> bool {
    const GLANCE: u64 = 64 << 10;
    if !(has_scenario_name(path) && path.is_file()) {
        return false;
    }
    let Ok(mut lines) = Lines::open(path) else { return true };
    let mut has_header = false;
    while lines.advance() == Ok(true) && lines.offset < GLANCE {
        if syntax::parse(&lines.current).is_ok() {
            return true;
        }
        has_header |= starts_case(lines.current.as_bytes(), 0);
    }
    !has_header
}

/// Returns true if the second non-blank line of `head`, the first bytes of a file, is a scenario. This
/// recognises a scenario file regardless of its name.
pub fn begins_with_scenario(head: Vec<u8>) -> bool {
    Lines::new(Box::new(std::io::Cursor::new(head))).is_ok_and(|mut lines| {
        lines.advance() == Ok(true) && lines.advance() == Ok(true) && syntax::parse(&lines.current).is_ok()
    })
}

/// Returns the paths of the maps that a scenario file names, in order of first appearance. Maps that cannot
/// be found are omitted.
pub fn named_maps(path: &Path) -> Vec<PathBuf> {
    let mut maps = Vec::new();
    let Ok(mut lines) = Lines::open(path) else { return maps };
    let mut names = NameCache::new();
    let mut seen = HashSet::new();
    while lines.advance() == Ok(true) {
        let Ok(scenario) = syntax::parse(&lines.current) else { continue };
        names.get_or_make(scenario.map_name, || {
            maps.extend(find_map(path, scenario.map_name).ok().filter(|map| seen.insert(map.clone())));
        });
    }
    maps
}
