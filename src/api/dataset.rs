//! `Dataset`, the public API for solving many cases (boards) in parallel.

use std::fmt;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::Path;

use super::Answers;
use crate::batch::{self, Answer, Options, Sink};
use crate::input::{InputRemark, Io, Source};
use crate::{Error, Problem};

/// A file, reader or buffer of cases, which are solved in parallel and answered in input order.
///
/// It accepts the same input as `gridrush solve`: every variant of the text format, uncompressed or
/// compressed with gzip or zstd. Given a path, it also accepts a Moving AI `.scen` file, which lists start
/// and goal pairs on maps.
///
/// ```
/// let text = "2\n1 3\nS.F\n1 4\n0A1b\n";
/// let mut moves = Vec::new();
/// let cases = gridrush::Dataset::from_reader(text.as_bytes()).threads(2).for_each(|answer| {
///     moves.push(answer.moves);
///     Ok(())
/// })?;
/// assert_eq!((cases, moves), (2, vec![Some(1), None]));
/// # Ok::<(), gridrush::Error>(())
/// ```
#[must_use = "nothing is read before `for_each` or `answers`"]
pub struct Dataset {
    source: Source,
    options: Options,
}

impl Dataset {
    /// Creates a dataset from a file. An uncompressed file is memory-mapped.
    ///
    /// No other process may write to a mapped file during the run. If the file is truncated, the system kills
    /// this process (with `SIGBUS` on Unix). Where that can happen, use [`unmapped`](Self::unmapped).
    pub fn from_path(path: impl AsRef<Path>) -> Self {
        Self { source: Source::file(path.as_ref()), options: Options::default() }
    }

    /// Creates a dataset from `reader`. A separate thread reads it, and cases are solved as they arrive.
    pub fn from_reader(reader: impl Read + Send + 'static) -> Self {
        Self { source: Source::reader("<reader>", reader), options: Options::default() }
    }

    /// Creates a dataset from `bytes`, without copying them.
    ///
    /// ```
    /// let text = "2 3
    ///             S.X
    ///             XXF";
    /// let answer = gridrush::Dataset::from_bytes(text).answers().next().unwrap()?;
    /// assert_eq!((answer.rows, answer.cols, answer.moves), (2, 3, Some(2)));
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    pub fn from_bytes(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Self {
        Self { source: Source::bytes("<bytes>", bytes), options: Options::default() }
    }

    /// Applies the rules of `problem` to every case. By default, the problem is detected from each board's
    /// characters. A Moving AI `.scen` file (start and goal pairs on maps) does not indicate a problem, so
    /// its default is `Problem::Queen`.
    pub fn problem(mut self, problem: Problem) -> Self {
        self.options.problem = Some(problem);
        self
    }

    /// Sets the number of worker threads. The default, 0, means one per core. The maximum is 512 or 8 per
    /// core, whichever is larger. A higher number makes the run fail with [`Error::Threads`].
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = NonZeroUsize::new(threads);
        self
    }

    /// Fills in [`Answer::path`], which takes longer.
    pub fn with_paths(mut self) -> Self {
        self.options.paths = true;
        self
    }

    /// Reads the file into buffers instead of mapping it.
    pub fn unmapped(mut self) -> Self {
        self.options.io = Some(Io::Read);
        self
    }

    /// Calls `take` with each answer in input order, one call at a time, and returns the number of cases.
    ///
    /// # Errors
    /// The first error in the dataset, after `take` has received all earlier answers. An error from `take` ends
    /// the run and is returned as [`Error::Output`]. If the system refuses the memory for a case, the error's
    /// kind is [`Memory`](crate::InputErrorKind::Memory).
    pub fn for_each(self, take: impl FnMut(&Answer<'_>) -> io::Result<()> + Send) -> Result<u64, Error> {
        self.for_each_with_warnings(take, |_| ())
    }

    /// Like [`for_each`](Self::for_each), and also calls `warn` with each warning about the input: for
    /// example, that a compressed file may be truncated, or that a board of `S`, `F` and `#` was solved in
    /// queen moves.
    ///
    /// ```
    /// let mut warnings = Vec::new();
    /// gridrush::Dataset::from_bytes("1 3\nS#F\n")
    ///     .for_each_with_warnings(|_| Ok(()), |warning| warnings.push(warning.to_owned()))?;
    /// assert!(warnings[0].contains("queen moves"));
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    ///
    /// # Errors
    /// The same as for `for_each`.
    pub fn for_each_with_warnings(
        self,
        take: impl FnMut(&Answer<'_>) -> io::Result<()> + Send,
        warn: impl FnMut(&str) + Send,
    ) -> Result<u64, Error> {
        Ok(batch::run(vec![self.source], &self.options, &mut Callbacks { take, warn })?.cases)
    }

    /// Returns an iterator over the answers, in input order. The workers run ahead by a bounded amount, and
    /// dropping the iterator stops them.
    ///
    /// For a malformed case, the iterator yields an error and continues with the next case. After any other
    /// error, such as a corrupt compressed file, the iterator ends.
    ///
    /// ```
    /// use gridrush::{Dataset, Error, InputErrorKind};
    ///
    /// let text = "1 3
    ///             S?F
    ///             1 5
    ///             a.0A1";
    /// let mut answers = Dataset::from_bytes(text).answers();
    /// let Some(Err(Error::Input(error))) = answers.next() else { panic!() };
    /// assert_eq!((error.kind(), error.case(), error.line()), (InputErrorKind::StrayCharacter, Some(1), 2));
    /// assert_eq!(answers.next().unwrap()?.moves, Some(6));
    /// # Ok::<(), gridrush::Error>(())
    /// ```
    pub fn answers(self) -> Answers {
        Answers::start(self.source, self.options)
    }
}

/// A `Sink` that passes answers and warnings to the callbacks of [`Dataset::for_each_with_warnings`].
struct Callbacks<Take, Warn> {
    take: Take,
    warn: Warn,
}

impl<Take, Warn> Sink for Callbacks<Take, Warn>
where
    Take: FnMut(&Answer<'_>) -> io::Result<()> + Send,
    Warn: FnMut(&str) + Send,
{
    fn answer(&mut self, answer: &Answer<'_>) -> io::Result<()> {
        (self.take)(answer)
    }

    fn remark(&mut self, remark: &InputRemark) {
        if let InputRemark::Warning(text) | InputRemark::Hint(text) = remark {
            (self.warn)(text);
        }
    }
}

impl fmt::Debug for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dataset").field("name", &self.source.name).finish_non_exhaustive()
    }
}
