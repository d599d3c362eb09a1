//! What can be told of a scenario file without reading its maps.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::finder::{NameCache, find_map};
use super::lines::Lines;
use super::syntax;
use crate::input::line::starts_case;

/// Whether a file's name says that it holds scenarios, perhaps compressed.
pub fn has_scenario_name(path: &Path) -> bool {
    let name = path.as_os_str().as_encoded_bytes();
    let ends_in = |end: &str| {
        name.len().checked_sub(end.len()).is_some_and(|at| name[at..].eq_ignore_ascii_case(end.as_bytes()))
    };
    [".scen", ".scen.gz", ".scen.zst"].into_iter().any(ends_in)
}

/// A file of cases may merely have the name of a scenario file. Its first lines then hold a header, and no scenario.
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

/// Whether a file of any name that begins with these bytes holds scenarios, because its second line is one.
pub fn begins_with_scenario(head: Vec<u8>) -> bool {
    Lines::new(Box::new(std::io::Cursor::new(head))).is_ok_and(|mut lines| {
        lines.advance() == Ok(true) && lines.advance() == Ok(true) && syntax::parse(&lines.current).is_ok()
    })
}

/// The maps that a scenario file names, as far as they can be found, in the order in which they first come up.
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
