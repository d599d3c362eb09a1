//! Splits text into cases. This module checks the number and length of the rows, and the engines check the
//! cells.
//!
//! A case can be read in two ways. The fast path, [`Reader::clean_case`], borrows the rows from the text
//! without copying, and only checks that each row ends where the header says. If that check fails, or an
//! engine rejects the cells, the `Iterator` implementation rereads the case line by line. That slow path
//! accepts everything that the format allows, such as padding and blank lines.
//!
//! A header is the `rows cols` line that starts a case, and a count line declares how many cases follow.
//! Padding is white space at either end of a line.

use gridrush_engines::{Grid, MAX_CELLS, PROBLEMS};

use crate::headroom::NoMemory;
use crate::input::errors::{Cause, Fault, Foreign, Resemblance};
use crate::input::line::{Header, Line, after_line_end, is_line_start};

/// The parser's state, which decides how it treats a line that is not part of a case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Context {
    /// No header has been seen yet, so free text is treated as a title.
    #[default]
    Top,
    BetweenCases,
    /// An error was found, so lines are skipped until the next header.
    AfterFault,
}

pub enum Item<'a> {
    /// A line above the first header. `resembles` is set if a file of another format might start with this
    /// line.
    Title {
        line: u64,
        resembles: Option<Resemblance>,
    },
    Count {
        cases: u64,
        line: u64,
    },
    Case(RawCase<'a>),
    /// Unexpected text outside any case, which is an error.
    Stray(Fault),
    /// A line to ignore, because it follows an error or carries no data (such as a code fence).
    Skipped,
}

/// The result of `Reader::clean_case`, which tries to borrow a case's rows from the text without copying.
pub enum Clean<'a> {
    /// The case's rows, and a reader positioned after the case.
    Case(Grid<'a>, Reader<'a>),
    /// The case must be read line by line. The failed attempt examined the text up to offset `looked_to`.
    No { looked_to: usize },
}

/// A header and the lines under it, before the cells have been validated.
#[derive(Clone, Copy)]
pub struct RawCase<'a> {
    /// A reader positioned just before the header.
    pub(super) from: Reader<'a>,
    pub(super) header: Header,
    pub(super) completeness: Completeness,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Completeness {
    Whole,
    /// The rows so far match the header, but the text ends before the last row.
    Unfinished,
    Broken,
}

impl<'a> RawCase<'a> {
    /// Copies the rows into `buffer` without their padding, and returns them as a grid. Returns `Ok(None)` if
    /// the rows do not match the size in the header.
    pub fn tidy<'b>(&self, buffer: &'b mut Vec<u8>) -> Result<Option<Grid<'b>>, NoMemory> {
        let size = self.header.size_within(MAX_CELLS).filter(|_| self.completeness == Completeness::Whole);
        let Some((rows, cols)) = size else { return Ok(None) };
        let mut reader = self.body();
        buffer.clear();
        buffer.try_reserve_exact(rows * cols).map_err(|_| NoMemory { bytes: rows * cols })?;
        // A memory-mapped file may have lost rows since they were counted. The buffer is then too short, and
        // `Grid::new` returns `None`.
        for row in std::iter::from_fn(|| reader.next_filled_line()?.content.get(..cols)).take(rows) {
            buffer.extend_from_slice(row);
        }
        Ok(Grid::new(buffer, rows, cols, cols))
    }

    /// Returns a reader positioned just after the header.
    pub(super) fn body(&self) -> Reader<'a> {
        Reader { at: self.header.body, line: self.from.line + 1, ..self.from }
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub(super) text: &'a [u8],
    pub(super) at: usize,
    /// The number of lines consumed so far.
    pub(super) line: u64,
    pub(super) context: Context,
    /// The reader stops at the first header that starts at or after this offset. Another reader handles that
    /// case.
    stop: usize,
    /// Whether the end of `text` is also the end of the file.
    ends_file: bool,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a [u8], at: usize, stop: usize, context: Context) -> Self {
        Self { text, at, line: 0, context, stop, ends_file: true }
    }

    /// Creates a reader for all of `text`, which is one `Piece` (a run of whole cases) of a stream.
    pub fn of_piece(text: &'a [u8], context: Context, ends_file: bool) -> Self {
        Self { ends_file, ..Self::new(text, 0, usize::MAX, context) }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn lines_passed(&self) -> u64 {
        self.line
    }

    /// Returns true if `offset` is past this reader's range, in text that another reader handles.
    pub(super) fn is_beyond(&self, offset: usize) -> bool {
        offset > self.stop
    }

    /// The fast path: borrows the next case's rows from the text without copying. It succeeds only if the
    /// rows have no padding and all have the same line ending.
    #[inline(always)]
    pub fn clean_case(&self) -> Clean<'a> {
        let Some((header, grid, stride)) = self.promised_rows() else {
            return Clean::No { looked_to: self.at };
        };
        let rows = grid.rows();
        let cols = grid.cols();
        let body = &self.text[header.body..];
        let last_row = (rows - 1) * stride;
        if rows > 2
            && let Some(unlike) = first_unlike_end(&body[..last_row], cols, stride)
        {
            return Clean::No { looked_to: header.body + unlike };
        }
        let no = Clean::No { looked_to: header.body + last_row };
        let Some(length) = after_line_end(body, last_row + cols) else { return no };
        let at = header.body + length;
        let after = Self { at, line: self.line + 1 + header.rows, context: Context::BetweenCases, ..*self };
        let next_is_no_row = Header::short_at(self.text, at).is_some() || !after.has_surplus_row(cols);
        if next_is_no_row { Clean::Case(grid, after) } else { no }
    }

    /// Parses the next header, and returns it with a grid of the rows and their stride (bytes from row to
    /// row). This assumes that every row has the layout of the first row, and only checks that the text is
    /// long enough.
    #[inline(always)]
    fn promised_rows(&self) -> Option<(Header, Grid<'a>, usize)> {
        let header = Header::at(self.text, self.at).filter(|_| self.at < self.stop)?;
        let (rows, cols) = header.size_within(MAX_CELLS)?;
        let body = &self.text[header.body..];
        let stride = after_line_end(body, cols)?;
        Some((header, Grid::new(body, rows, cols, stride)?, stride))
    }

    /// Skips blank lines, and returns the next non-blank line without consuming it.
    pub(super) fn peek_filled_line(&mut self) -> Option<Line<'a>> {
        while self.at < self.text.len() {
            let line = Line::at(self.text, self.at);
            if !line.content.is_empty() {
                return Some(line);
            }
            self.pass(line);
        }
        None
    }

    pub(super) fn next_filled_line(&mut self) -> Option<Line<'a>> {
        self.peek_filled_line().inspect(|&line| self.pass(line))
    }

    pub(super) fn pass(&mut self, line: Line<'_>) {
        self.at = line.next;
        self.line += 1;
    }

    pub(super) fn at_header(&self) -> bool {
        Header::at(self.text, self.at).is_some()
    }

    /// Returns true if the next non-blank line looks like an extra row. Call this after the last row of a
    /// case.
    pub(super) fn has_surplus_row(mut self, cols: usize) -> bool {
        !self.at_header()
            && self.peek_filled_line().is_some_and(|line| {
                let fits =
                    line.content.len() == cols && !matches!(line.content[0], b'0'..=b'9' | b'-' | b'+');
                line.count().is_none() && !line.is_fence() && (fits || is_row(line.content))
            })
    }

    /// Advances past the rows that `header` declares. Stops early at a header or at a line of the wrong
    /// length.
    fn pass_rows(&mut self, header: Header) -> Completeness {
        let Some((rows, cols)) = header.size_within(MAX_CELLS) else { return Completeness::Broken };
        for row in 1..=rows {
            let Some(line) = self.peek_filled_line() else { return Completeness::Unfinished };
            if self.at_header() {
                return Completeness::Broken;
            } else if line.content.len() == cols {
                self.pass(line);
            } else if row == rows && self.joins_next_file(header, line) {
                self.at = line.start + cols;
                return Completeness::Whole;
            } else {
                return Completeness::Broken;
            }
        }
        if self.has_surplus_row(cols) { Completeness::Broken } else { Completeness::Whole }
    }

    /// Returns true if a header or a count follows `last_row` on the same line. This happens when `cat` joins
    /// files and one file lacks its final newline. In a maze, `0` and `1` are the start and an exit. If the
    /// board contains a `0`, a number made only of these digits could be extra cells, so it is not accepted
    /// as a count.
    pub(super) fn joins_next_file(&self, header: Header, last_row: Line<'_>) -> bool {
        if last_row.content.len() as u64 <= header.cols {
            return false;
        }
        let end = last_row.start + header.cols as usize;
        let rest = Line::at(self.text, end);
        let could_be_cells = || is_row(rest.content) && self.text[header.body..end].contains(&b'0');
        Header::at(self.text, end).is_some()
            || (rest.count().is_some_and(|count| count > 0) && !could_be_cells())
    }

    /// Returns true if the reader is at a `0 0` line that ends the input. Such a line follows a case, and
    /// only blank lines and code fences come after it.
    pub(super) fn at_terminator(mut self) -> bool {
        Header::at(self.text, self.at).is_some_and(|header| header.is_terminator())
            && self.context != Context::Top
            && std::iter::from_fn(|| self.next_filled_line()).skip(1).all(|line| line.is_fence())
    }

    fn stray(&mut self, line: Line<'_>) -> Item<'a> {
        let cause = match line.many_numbers() {
            Some(_) => Cause::ManyNumbers,
            None if is_row(line.content) => Cause::RowWithoutHeader,
            None => Cause::NotAHeader,
        };
        let fault = match (self.context == Context::Top).then(|| self.resemblance(line)).flatten() {
            Some(resemblance) => Fault::of_line(self.line, "", Cause::Resembles(resemblance)),
            None => Fault::new(self.text, self.line, line.start, cause),
        };
        self.context = Context::AfterFault;
        Item::Stray(fault)
    }
}

impl<'a> Iterator for Reader<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        if let Some(foreign) =
            (self.at == 0 && self.context == Context::Top).then(|| Foreign::of(self.text)).flatten()
        {
            // Check for a more specific format first. An .npz file is a zip archive, but advising the user to
            // unzip it would not help.
            let cause = Resemblance::of_magic(self.text).map_or(Cause::Foreign(foreign), Cause::Resembles);
            self.at = self.text.len();
            self.context = Context::AfterFault;
            return Some(Item::Stray(Fault::of_line(0, "", cause)));
        }
        let line = self.peek_filled_line()?;
        if let Some(header) = Header::at(self.text, self.at) {
            if self.at >= self.stop && !header.is_terminator() && is_line_start(self.text, self.at) {
                return None;
            } else if header.is_terminator() && self.ends_file && self.at_terminator() {
                self.pass(line);
                return Some(Item::Skipped);
            }
            let from = *self;
            self.pass(line);
            let completeness = self.pass_rows(header);
            self.context =
                if completeness == Completeness::Whole { Context::BetweenCases } else { Context::AfterFault };
            return Some(Item::Case(RawCase { from, header, completeness }));
        }
        let item = match (self.context, line.count()) {
            (Context::AfterFault, _) => Item::Skipped,
            (Context::Top, Some(_)) if self.starts_binary_grid(line) => self.stray(line),
            (_, Some(cases)) => Item::Count { cases, line: self.line },
            (Context::Top, None) if self.is_title(line) => {
                Item::Title { line: self.line, resembles: self.resemblance(line) }
            }
            _ if line.is_fence() => Item::Skipped,
            _ => self.stray(line),
        };
        self.pass(line);
        Some(item)
    }
}

/// Methods that classify the lines above the first header.
impl<'a> Reader<'a> {
    fn resemblance(self, line: Line<'_>) -> Option<Resemblance> {
        let of_magic = (self.at == 0).then(|| Resemblance::of_magic(self.text)).flatten();
        of_magic.or_else(|| Resemblance::of_lines(line.content, self.text_below(line)))
    }

    /// Returns true if `line`, which parses as a count, and the next line are valid rows of the same length
    /// (two cells or more), as in a grid of zeros and ones without a header. Parsing them as count lines
    /// would also fail, but with a confusing message.
    fn starts_binary_grid(self, line: Line<'_>) -> bool {
        let next = self.text_below(line);
        next.len() >= 2 && next.len() == line.content.len() && is_row(line.content) && is_row(next)
    }

    /// Returns the next non-blank line after `line`, or an empty slice if that is a header or there is none.
    fn text_below(mut self, line: Line<'_>) -> &'a [u8] {
        self.pass(line);
        self.peek_filled_line().filter(|_| !self.at_header()).map_or(&[], |next| next.content)
    }

    /// Returns true if `line` can be skipped as a title.
    ///
    /// A row of a board is not a title. Neither is the line just above a row, which is probably a malformed
    /// header. A word such as `face` does not count as a row, although its letters are valid maze cells. A
    /// list of numbers also counts as a malformed header if one of the numbers is the length of the next
    /// line.
    fn is_title(mut self, line: Line<'_>) -> bool {
        let is_word =
            |content: &[u8]| content.iter().all(|byte| byte.is_ascii_hexdigit() && !byte.is_ascii_digit());
        let is_board =
            |line: Line<'_>| is_row(line.content) && line.count().is_none() && !is_word(line.content);
        self.pass(line);
        let next = self.peek_filled_line();
        let has_width = |numbers: Vec<u64>| match next {
            Some(next) => {
                !self.at_header() && next.count().is_none() && numbers.contains(&(next.content.len() as u64))
            }
            None => self.ends_file,
        };
        !(line.content.contains(&0)
            || is_board(line)
            || next.is_some_and(is_board)
            || line.many_numbers().is_some_and(has_width))
    }
}

/// Returns the offset in `all` of the first row whose line ending differs from the first row's. A line ending
/// is one or two bytes long.
#[inline]
fn first_unlike_end(all: &[u8], cols: usize, stride: usize) -> Option<usize> {
    let first = all[cols];
    let last = all[stride - 1];
    let mut rows = all;
    while let Some((row, rest)) = rows.split_at_checked(stride) {
        if (row[cols] ^ first) | (row[stride - 1] ^ last) != 0 {
            return Some(all.len() - rows.len());
        }
        rows = rest;
    }
    None
}

fn is_row(content: &[u8]) -> bool {
    PROBLEMS.iter().any(|problem| content.iter().all(|&byte| problem.has_cell(byte)))
}
