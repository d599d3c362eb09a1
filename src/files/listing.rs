//! Expands the path arguments of a command line into a list of files, replacing each folder with the datasets
//! under it.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use walkdir::WalkDir;

use super::input::Input;
use crate::Error;
use crate::input::printable_name;

/// The extensions of files that hold a contest test's expected answers.
const ANSWER_EXTENSIONS: [&str; 3] = ["out", "ans", "answers"];
/// Extensions of other files that are not datasets: the maps that Moving AI `.scen` files refer to, and the
/// state files of `solve --resume`.
const OTHER_EXTENSIONS: [&str; 3] = ["map", "partial", "progress"];

/// If a folder has at least this many files, their metadata is read in parallel.
const MANY_FILES: usize = 1000;

/// Lists the input files that `arguments` name. A missing file is an error here, before any work is done.
/// `note` is called with a message for each skipped file that the user might have expected to be read.
pub fn list(arguments: &[PathBuf], mut note: impl FnMut(String)) -> Result<Vec<Input>, Error> {
    let mut inputs = Vec::new();
    for argument in arguments {
        match Input::at(argument.clone()) {
            Err(Error::Open { source, .. }) if source.kind() == io::ErrorKind::IsADirectory => {
                let paths = datasets_under(argument, &mut note)?;
                let found: Vec<_> = match (paths.len() >= MANY_FILES).then(crate::threads::pool) {
                    Some(Ok(pool)) => pool.install(|| paths.into_par_iter().map(Input::at).collect()),
                    _ => paths.into_iter().map(Input::at).collect(),
                };
                found.into_iter().try_for_each(|input| input.map(|input| inputs.push(input)))?;
            }
            input => inputs.push(input?),
        }
    }
    Ok(inputs)
}

fn datasets_under(folder: &Path, note: &mut impl FnMut(String)) -> Result<Vec<PathBuf>, Error> {
    let mut paths = files_under(folder, note)?;
    paths.retain(|path| {
        if has_extension(&without_packing(path), &ANSWER_EXTENSIONS) {
            return false;
        } else if is_readme(path) {
            note(format!("left out {}; name it to have it read", printable_name(path)));
        }
        !is_readme(path)
    });
    if paths.is_empty() {
        let source = io::Error::new(io::ErrorKind::NotFound, "this folder holds no dataset");
        return Err(Error::Open { file: printable_name(folder), source });
    }
    Ok(paths)
}

pub fn is_readme(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"))
}

/// Returns the path without its `.gz` or `.zst` extension.
pub fn without_packing(path: &Path) -> PathBuf {
    if has_extension(path, &["gz", "zst"]) { path.with_extension("") } else { path.into() }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

/// Lists the regular files under a folder, recursively and in natural order (`2.in` before `10.in`). It skips
/// hidden files, maps, and the state files of `solve --resume`.
pub fn files_under(folder: &Path, note: &mut impl FnMut(String)) -> Result<Vec<PathBuf>, Error> {
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .into_iter()
        .filter_entry(|it| !is_hidden(it.file_name()))
    {
        let entry = match entry {
            // Ignore errors on hidden files, because an editor's lock file is a hidden, dangling symbolic
            // link.
            Err(error)
                if error.path().and_then(Path::file_name).is_some_and(is_hidden) && error.depth() > 0 =>
            {
                continue;
            }
            entry => entry.map_err(|error| Error::Open {
                file: printable_name(error.path().unwrap_or(folder)),
                source: error
                    .into_io_error()
                    .unwrap_or_else(|| io::Error::other("it is a link to a folder that holds it")),
            })?,
        };
        let path = entry.path();
        if entry.file_type().is_dir() || has_extension(&without_packing(path), &OTHER_EXTENSIONS) {
            continue;
        } else if !entry.file_type().is_file() {
            note(format!("left out {}, which is no regular file", printable_name(path)));
        } else {
            paths.push(entry.into_path());
        }
    }
    paths.sort_by_cached_key(|path| natural_key(path.as_os_str().as_encoded_bytes()));
    Ok(paths)
}

/// Returns a sort key that orders paths component by component, and compares runs of digits by numeric value.
fn natural_key(path: &[u8]) -> Vec<u8> {
    let mut key = Vec::with_capacity(2 * path.len() + 8);
    for run in path.chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            // The number of digits fits in a `u8`, because no file name is longer than 255 bytes.
            key.extend([b'0', digits.len() as u8].iter().chain(digits));
        } else {
            key.extend(run.iter().map(|&byte| if std::path::is_separator(byte.into()) { 1 } else { byte }));
        }
    }
    // Append the original path to break ties, such as between `01` and `1`.
    key.extend([0].iter().chain(path));
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_compared_by_value_and_a_folder_stays_together() {
        let sorted = [
            "01.in",
            "1.in",
            "2.in",
            "10.in",
            "99999999999999999999999.in",
            "a/2",
            "a/10",
            "a.in",
            "a2b3",
            "a2b10",
            "a10",
        ];
        let mut paths = sorted;
        paths.reverse();
        paths.sort_by_key(|path| natural_key(path.as_bytes()));
        assert_eq!(paths, sorted);
    }
}
