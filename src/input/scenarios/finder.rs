//! Finds the map file that a scenario (one line of a Moving AI `.scen` file) names.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// The most names that a `NameCache` holds. A limit is needed because a malformed file may name a different
/// map on every line.
const REMEMBERED_NAMES: usize = 1024;

/// Caches the result of looking up each map name, so that most scenario lines need no disk access.
pub struct NameCache<T>(HashMap<String, T>);

impl<T: Clone> NameCache<T> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    pub fn get_or_make(&mut self, name: &str, make: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.get(name) {
            return known.clone();
        }
        if self.0.len() == REMEMBERED_NAMES {
            self.0.clear();
        }
        self.0.entry(name.into()).or_insert(make()).clone()
    }
}

/// Returns the path of the map that `scenario_file` calls `name`. It tries `name` relative to the folder of
/// `scenario_file`, then the bare file name in that folder, and then `name` relative to the working
/// directory. The bare name is tried because the directories in `name` may exist only on the machine that
/// made the file.
pub fn find_map(scenario_file: &Path, name: &str) -> Result<PathBuf, String> {
    let written = name.replace('\\', "/");
    let bare = scenario_file.with_file_name(written.rsplit('/').next().unwrap_or_default());
    let relative = scenario_file.with_file_name("").join(&written);
    let found = [&relative, &bare, Path::new(&written)].into_iter().find(|path| path.is_file());
    found.map(PathBuf::from).ok_or_else(|| {
        format!("there is no map at {bare:?}; put it there, or give it to `convert` with --map")
    })
}
