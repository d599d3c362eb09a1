//! The files that a command line names: its arguments, with each folder replaced by the datasets under it.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gridrush_engines::PROBLEMS;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::fault::printable_name;
use super::frames::Seekable;
use super::scenarios::{Scenarios, has_scenario_name};
use super::source::{Origin, Source, Span, length_of, stdin_file};
use super::wrapping::Wrapping;
use crate::Error;

/// The extensions of a judge's answer files, in the order in which they are looked for.
pub const ANSWER_EXTENSIONS: [&str; 3] = ["out", "ans", "answers"];
/// Those of the maps that scenarios name, and of what `solve --resume` keeps.
const OTHER_EXTENSIONS: [&str; 3] = ["map", "partial", "progress"];

/// So many files are worth looking up on all cores.
const MANY_FILES: usize = 1000;

/// A file that exists, or standard input.
#[derive(Clone, Debug)]
pub struct Input {
    pub path: PathBuf,
    /// This is `None` for a pipe or a device.
    pub length: Option<u64>,
    pub modified: Option<SystemTime>,
}

/// Fails on anything that is missing, before work is spent. `note` hears of what is left out against expectation.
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
    let is_hidden = |name: &OsStr| name.as_encoded_bytes().starts_with(b".");
    let mut paths = Vec::new();
    for entry in WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .into_iter()
        .filter_entry(|it| !is_hidden(it.file_name()))
    {
        let entry = match entry {
            // An editor's lock is a hidden link that leads nowhere.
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
        let is = |part: Option<&OsStr>, name: &str| part.is_some_and(|part| part.eq_ignore_ascii_case(name));
        let unpacked = if ["gz", "zst"].iter().any(|it| is(path.extension(), it)) {
            Path::new(path.file_stem().unwrap_or_default())
        } else {
            path
        };
        if entry.file_type().is_dir()
            || ANSWER_EXTENSIONS.iter().chain(&OTHER_EXTENSIONS).any(|it| is(unpacked.extension(), it))
        {
            continue;
        } else if !entry.file_type().is_file() {
            note(format!("left out {}, which is no regular file", printable_name(path)));
        } else if is(path.file_stem(), "readme") {
            note(format!("left out {}; name it to have it read", printable_name(path)));
        } else {
            paths.push(entry.into_path());
        }
    }
    if paths.is_empty() {
        let source = io::Error::new(io::ErrorKind::NotFound, "this folder holds no dataset");
        return Err(Error::Open { file: printable_name(folder), source });
    }
    paths.sort_by_cached_key(|path| natural_key(path.as_os_str().as_encoded_bytes()));
    Ok(paths)
}

/// Bytes whose order is that of the paths folder by folder, with runs of digits compared as numbers.
fn natural_key(path: &[u8]) -> Vec<u8> {
    let mut key = Vec::with_capacity(2 * path.len() + 8);
    for run in path.chunk_by(|one, other| one.is_ascii_digit() == other.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            // No name is longer than 255 bytes.
            key.extend([b'0', digits.len() as u8].iter().chain(digits));
        } else {
            key.extend(run.iter().map(|&byte| if std::path::is_separator(byte.into()) { 1 } else { byte }));
        }
    }
    // The path itself settles the order of `01` and `1`.
    key.extend([0].iter().chain(path));
    key
}

impl Input {
    pub fn at(path: PathBuf) -> Result<Self, Error> {
        let look = || match path == Path::new("-") {
            true => Ok((Source::argument(&path).length()?, None)),
            false => {
                path.metadata().and_then(|metadata| Ok((length_of(&metadata)?, metadata.modified().ok())))
            }
        };
        match look() {
            Ok((length, modified)) => Ok(Self { path, length, modified }),
            Err(source) => Err(Error::Open { file: Source::argument(&path).name, source }),
        }
    }

    pub fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// Its name as it stands in the output.
    pub fn name(&self) -> String {
        if self.is_stdin() { "<stdin>".into() } else { self.path.to_string_lossy().into() }
    }

    pub fn source(&self, span: Span) -> Source {
        let mut source = Source::argument(&self.path);
        if let Origin::Path(_, length) = &mut source.origin {
            *length = self.length;
        }
        Source { span, ..source }
    }

    /// Runs `read` on the file, and leaves standard input where it was.
    pub fn peek<T>(&self, read: impl FnOnce(&mut File) -> io::Result<T>) -> Result<T, Error> {
        let peek = || {
            self.length.ok_or_else(|| super::source::unmappable("a pipe or device"))?;
            let mut file = if self.is_stdin() { stdin_file()? } else { File::open(&self.path)? };
            let position = file.stream_position()?;
            let result = read(&mut file);
            file.seek(io::SeekFrom::Start(position)).and(result)
        };
        peek().map_err(|source| Error::Open { file: Source::argument(&self.path).name, source })
    }

    /// Whether it can be read by ranges of bytes.
    pub fn is_splittable(&self) -> Result<bool, Error> {
        self.peek(|file| {
            let mut head = Vec::new();
            file.take(4).read_to_end(&mut head)?;
            Ok(Wrapping::of(&head).is_none() || Seekable::open(file.try_clone()?).is_some())
        })
    }

    /// The maps that its scenarios lie on, as far as they can be found.
    pub fn maps(&self) -> Vec<Self> {
        let is_candidate = has_scenario_name(&self.path) && self.length.is_some();
        let scenarios =
            is_candidate.then(|| Scenarios::read_if_such(&self.path, PROBLEMS[0].problem).ok()?).flatten();
        scenarios.into_iter().flat_map(|it| it.maps).filter_map(|(path, _)| Self::at(path).ok()).collect()
    }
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
