//! Finds the test inputs in a folder, and pairs each with its answer files.
//!
//! Judges distinguish inputs from answers by marker words in file or folder names: `1.in` and `1.out`,
//! `in/01` and `out/01`, `x.in.3` and `x.out.3`, `input1.txt` and `output1.txt`. Two files form a pair if
//! their paths are equal apart from the marker words.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::Error;
use crate::files::{self, without_packing};
use crate::input::{InputErrorKind, Source, is_scenario_file, printable_name};

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
const ANSWER_WORDS: [&str; 8] = ["out", "output", "outputs", "ans", "answer", "answers", "expected", "sol"];
/// Words that mark an answer file only when they are its extension.
const ANSWER_EXTENSIONS: [&str; 3] = ["a", "ok", "res"];

pub struct TestFiles {
    pub input: PathBuf,
    pub answers: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FileSide {
    Input,
    Answer,
}

impl FileSide {
    fn of_word(word: &str) -> Option<Self> {
        let is_among = |words: &[&str]| words.iter().any(|it| it.eq_ignore_ascii_case(word));
        is_among(&INPUT_WORDS).then_some(Self::Input).or(is_among(&ANSWER_WORDS).then_some(Self::Answer))
    }

    fn of_extension(extension: &str) -> Option<Self> {
        let is_answer = ANSWER_EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(extension));
        Self::of_word(extension).or(is_answer.then_some(Self::Answer))
    }
}

/// A file's path, parsed for pairing inputs with answer files.
#[derive(Debug, PartialEq, Eq)]
struct Name {
    /// The path without `.txt`, `.gz` and `.zst`, and without folders and extensions that are marker words
    /// (such as `in` or `out`). A marker word elsewhere in the file name becomes `*`. An input and its answer
    /// file have the same key.
    key: PathBuf,
    /// Whether the file is an input or an answer file, according to the last marker word in its path.
    side: Option<FileSide>,
    /// Whether that marker word is a file extension. Elsewhere in a path, the word may be a coincidence, as
    /// in `no-way-out.txt`.
    is_certain: bool,
}

impl Name {
    /// Parses `path`, which is relative to the test folder. `side` is what the test folder's own name
    /// indicates, and applies if `path` has no marker word.
    fn of(path: &Path, mut side: Option<FileSide>) -> Self {
        let mut key = PathBuf::new();
        for folder in path.parent().into_iter().flatten() {
            match FileSide::of_word(&folder.to_string_lossy()) {
                None => key.push(folder),
                marked => side = marked,
            }
        }
        let file = without_packing(path).file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut stem = file.as_str();
        let mut side_of_extension = None;
        while let Some((rest, extension)) = stem.rsplit_once('.')
            && (FileSide::of_extension(extension).is_some() || extension.eq_ignore_ascii_case("txt"))
        {
            side_of_extension = side_of_extension.or(FileSide::of_extension(extension));
            stem = rest;
        }
        let runs =
            stem.as_bytes().chunk_by(|one, other| one.is_ascii_alphabetic() == other.is_ascii_alphabetic());
        let mut unmarked = String::new();
        for run in runs.map(String::from_utf8_lossy) {
            side = FileSide::of_word(&run).or(side);
            unmarked += if FileSide::of_word(&run).is_some() { "*" } else { &run };
        }
        key.push(unmarked);
        Self { key, side: side_of_extension.or(side), is_certain: side_of_extension.is_some() }
    }
}

/// Lists the tests under a folder, in natural order. `note` is called with a message for each skipped file.
pub fn tests_under(folder: &Path, mut note: impl FnMut(String)) -> Result<Vec<TestFiles>> {
    let absolute = folder.canonicalize().unwrap_or_else(|_| folder.into());
    let own_side = absolute.file_name().and_then(|name| FileSide::of_word(&name.to_string_lossy()));
    let below = |root: &Path, path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();

    let mut answers: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
    let mut candidates = Vec::new();
    let own_files = files::files_under(folder, &mut note)?;
    for path in &own_files {
        let name = Name::of(&below(folder, path), own_side);
        if name.side == Some(FileSide::Answer) && (name.is_certain || first_case(path).is_err()) {
            answers.entry(name.key).or_default().push(path.clone());
        } else {
            candidates.push((path, name));
        }
    }
    for twin in answer_folders(folder).into_iter().chain(answer_folders(&absolute)) {
        for path in files::files_under(&twin, &mut note)? {
            let paired = answers.entry(Name::of(&below(&twin, &path), None).key).or_default();
            if !paired.iter().any(|other| same_file::is_same_file(other, &path).unwrap_or(false)) {
                paired.push(path);
            }
        }
    }

    let mut tests = Vec::new();
    for (path, name) in candidates {
        let paired = answers.get(&name.key);
        let is_marked = name.side == Some(FileSide::Input) && (name.is_certain || paired.is_some());
        if !files::is_readme(path) && (is_marked || paired.is_some() || seems_dataset(path)) {
            // Also try the key without its extension, because the answers for `boards.dat` may be in
            // `boards.out`.
            let paired = paired.or_else(|| answers.get(&name.key.with_extension("")));
            tests.push(TestFiles { input: path.clone(), answers: paired.cloned().unwrap_or_default() });
        }
    }
    let used: HashSet<_> = tests.iter().flat_map(|test| test.answers.iter().chain([&test.input])).collect();
    for path in own_files.iter().filter(|path| !used.contains(path)) {
        note(format!("skipped {}, which is neither a test nor the answer file of one", printable_name(path)));
    }
    ensure!(!tests.is_empty(), "cannot read {}: this folder holds no dataset", printable_name(folder));
    Ok(tests)
}

/// Returns the existing answer folders that correspond to an input folder: for example, `tests/out` for
/// `tests/in`, or `output/group1` for `input/group1`.
fn answer_folders(folder: &Path) -> Vec<PathBuf> {
    let side_of = |path: &Path| FileSide::of_word(&path.file_name()?.to_string_lossy());
    let Some(marked) = folder.ancestors().find(|path| side_of(path) == Some(FileSide::Input)) else {
        return Vec::new();
    };
    let rest = folder.strip_prefix(marked).unwrap_or(Path::new(""));
    let siblings = std::fs::read_dir(marked.with_file_name(".")).into_iter().flatten().flatten();
    let mut twins: Vec<PathBuf> = siblings.map(|entry| marked.with_file_name(entry.file_name())).collect();
    twins.retain(|path| side_of(path) == Some(FileSide::Answer) && path.join(rest).is_dir());
    twins.sort();
    twins.into_iter().map(|path| path.join(rest)).collect()
}

fn first_case(path: &Path) -> Result<(), Error> {
    files::first_problem(Source::file(path), None).map(drop)
}

/// Guesses whether a file is meant as a dataset when it has no answer file and no extension such as `.in`. A
/// malformed file counts too, so that it is reported and not skipped, provided that its extension is absent,
/// `.txt` or a number, and that it has either a case header or a digit in its name.
fn seems_dataset(path: &Path) -> bool {
    let unpacked = without_packing(path);
    let has_digit = |name: &std::ffi::OsStr| name.as_encoded_bytes().iter().any(u8::is_ascii_digit);
    let is_plain_name = unpacked
        .extension()
        .is_none_or(|it| it.eq_ignore_ascii_case("txt") || it.to_string_lossy().parse::<u64>().is_ok());
    match first_case(path) {
        Err(Error::Input(error)) if !is_scenario_file(path) => {
            let has_no_header = matches!(
                error.kind(),
                InputErrorKind::NoCase | InputErrorKind::Header | InputErrorKind::Format
            );
            is_plain_name && (!has_no_header || unpacked.file_name().is_some_and(has_digit))
        }
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_judges_namings_are_paired() {
        for (input, answers) in [
            ("1.in", "1.OUT"),
            ("1.in.gz", "1.ans.zst"),
            ("01", "01.a"),
            ("x.in.3", "x.out.3"),
            ("5.dat.in", "5.dat.sol"),
            ("in/01", "out/01"),
            ("input/input00.txt", "output/output00.txt"),
            ("a.txt", "a.txt.answers"),
            ("größe_in.txt", "größe_out.txt"),
            ("out/way-out.in", "out/way-out.out"),
        ] {
            let [input, answers] = [input, answers].map(|path| Name::of(Path::new(path), None));
            assert_eq!(input.key, answers.key);
            assert!(
                input.side != Some(FileSide::Answer) && answers.side == Some(FileSide::Answer),
                "{input:?}"
            );
        }
    }

    #[test]
    fn different_tests_have_different_keys() {
        let keys = [
            "1.in", "01.in", "x.in.1", "x.in.2", "a/1.in", "b/1.in", "1-1.in", "11.in", "inner.in",
            "outer.in",
        ];
        assert_eq!(HashSet::from(keys.map(|path| Name::of(Path::new(path), None).key)).len(), keys.len());
    }
}
