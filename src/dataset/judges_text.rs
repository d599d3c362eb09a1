//! Provides a dataset in the format in which an online judge would pass it to a program: at most one count
//! line (the number of cases), rows without padding, and one canonical character for each kind of cell.

use std::io::{self, BufWriter, Seek, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result};
use gridrush_engines::{Descriptor, Ends, Grid, PROBLEMS, Problem};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::cleanup::temporary;
use crate::files::{self, Read, Unobserved};

/// An uncompressed file that holds a dataset in the judge's format. This is the user's own file if that is an
/// uncompressed regular file in exactly this format, and otherwise a temporary converted copy.
pub struct JudgesText {
    pub path: PathBuf,
    /// The number of cases in the file. For a Moving AI `.scen` file, it excludes the start and goal pairs
    /// that cannot be written as valid boards: those whose start or goal is on a wall, or whose start equals
    /// the goal.
    pub cases: u64,
    /// Whether the file begins with a count line. It does if the original dataset does, or if the judge's
    /// format for the first case's problem has one.
    pub has_count_line: bool,
    copy: Option<TemporaryFile>,
}

impl JudgesText {
    pub fn of(dataset: &Path, problem: Option<Problem>) -> Result<Self> {
        if dataset != Path::new("-")
            && let Some(mapped) = files::map_plain(dataset)
        {
            let mut hash = BufWriter::new(Xxh3::new());
            let text = Self::transcribe(dataset, problem, &mut hash)?;
            hash.flush()?;
            if mapped.strip_prefix(text.count_line().as_bytes()).map(xxh3_128)
                == Some(hash.get_ref().digest128())
            {
                // Resolve symbolic links, because a path such as /dev/stdin would refer to a different file
                // in the tested program.
                return Ok(if dataset.is_symlink() {
                    Self { path: dataset.canonicalize()?, ..text }
                } else {
                    text
                });
            }
        }
        // The count line comes first but is known only at the end, so buffer the cases in a temporary file.
        let mut cases = BufWriter::new(tempfile::tempfile().context("cannot make a temporary file")?);
        let text = Self::transcribe(dataset, problem, &mut cases)?;
        let copy = TemporaryFile::new(|file| {
            file.write_all(text.count_line().as_bytes())?;
            cases.rewind()?;
            io::copy(cases.get_mut(), file).map(drop)
        })?;
        Ok(Self { path: copy.path().to_owned(), copy: Some(copy), ..text })
    }

    pub fn is_copy(&self) -> bool {
        self.copy.is_some()
    }

    /// Writes the cases of `dataset` to `out` in the judge's format, without a count line. The `path` of the
    /// returned value is still `dataset`; the caller replaces it if a copy is needed.
    fn transcribe(dataset: &Path, problem: Option<Problem>, out: &mut impl Write) -> Result<Self> {
        let mut cases = 0;
        let mut first = None;
        let read = files::read_cases(files::source_of(dataset), problem, &Unobserved, |case| {
            first.get_or_insert(case.problem);
            if case.ends != Ends::Apart {
                return ControlFlow::Continue(());
            }
            cases += 1;
            write_for_judge(case.problem, case.grid, out)
                .map_or_else(ControlFlow::Break, ControlFlow::Continue)
        })?;
        match read {
            Read::Whole { begins_with_count, .. } => {
                let has_count_line =
                    begins_with_count || first.is_some_and(|first| Descriptor::of(first).has_count_line);
                Ok(Self { path: dataset.to_owned(), cases, has_count_line, copy: None })
            }
            Read::Stopped(error) => Err(error).context("cannot copy the dataset into a temporary file"),
        }
    }

    fn count_line(&self) -> String {
        if self.has_count_line { format!("{}\n", self.cases) } else { String::new() }
    }
}

/// Writes the `rows cols` line and the rows of a valid case, using the judge's canonical character for each
/// cell.
pub fn write_for_judge(problem: Problem, grid: Grid<'_>, out: &mut impl Write) -> io::Result<()> {
    const PIECE: usize = 64 << 10;
    static SPELLINGS: LazyLock<[[u8; 256]; PROBLEMS.len()]> =
        LazyLock::new(|| PROBLEMS.map(Descriptor::judges_spellings));
    let spellings = &SPELLINGS[problem as usize];
    let mut text = Vec::with_capacity(PIECE.min(grid.area() + grid.rows() + 24));
    for (side, end) in [(grid.rows(), b' '), (grid.cols(), b'\n')] {
        text.extend_from_slice(itoa::Buffer::new().format(side).as_bytes());
        text.push(end);
    }
    for row in 0..grid.rows() {
        text.extend(grid.row(row).iter().map(|&cell| spellings[usize::from(cell)]));
        text.push(b'\n');
        if text.len() >= PIECE {
            out.write_all(&text)?;
            text.clear();
        }
    }
    out.write_all(&text)
}

/// A temporary input file for a tested program. It is removed even if gridrush is interrupted.
pub struct TemporaryFile {
    file: NamedTempFile,
    _on_interrupt: temporary::Guard,
}

impl TemporaryFile {
    pub fn new(fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        let made = temporary::file(|| NamedTempFile::with_prefix("gridrush-"));
        let filled =
            made.and_then(|(mut file, _on_interrupt)| fill(&mut file).map(|()| Self { file, _on_interrupt }));
        filled.context("cannot write the program's input to a temporary file")
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }
}
