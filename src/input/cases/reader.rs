//! Splits text into cases. It judges their shape, and leaves their cells to the engines.
//!
//! There are two routes through a case. [`Reader::clean_case`] borrows the rows where they lie, and only
//! checks that each ends where the header says. If that fails, or an engine refuses the cells, the
//! iterator reads the same case line by line, with every spelling that the format allows.

use gridrush_engines::{Grid, MAX_CELLS, PROBLEMS};

use crate::headroom::NoMemory;
use crate::input::errors::{Cause, Fault, Foreign, Resemblance};
use crate::input::line::{Header, Line, after_line_end, is_line_start};

/// What came before, which decides what a line of plain text means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Context {
    /// No header yet, so text is a title.
    #[default]
    Top,
    BetweenCases,
    /// Something was wrong, and lines are skipped up to the next header.
    AfterFault,
}

pub enum Item<'a> {
    /// A line above the first header. It `resembles` another format if a file of that format might start like this.
    Title {
        line: u64,
        resembles: Option<Resemblance>,
    },
    Count {
        cases: u64,
        line: u64,
    },
    Case(RawCase<'a>),
    /// Text that belongs to no case.
    Stray(Fault),
    /// A line after a fault, or one that means nothing.
    Skipped,
}

/// What came of taking a case where it lies.
pub enum Clean<'a> {
    /// Its rows, and the reader after it.
    Case(Grid<'a>, Reader<'a>),
    /// It must be read line by line. Finding that out took a look at the text up to this offset.
    No { looked_to: usize },
}

/// A header and the lines under it, which have not been checked.
#[derive(Clone, Copy)]
pub struct RawCase<'a> {
    /// A reader just before the header.
    pub(super) from: Reader<'a>,
    pub(super) header: Header,
    pub(super) completeness: Completeness,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Completeness {
    Whole,
    /// Right so far, but the text ends early.
    Unfinished,
    Broken,
}

impl<'a> RawCase<'a> {
    /// Copies the rows into `buffer` without their padding, if they have the header's shape.
    pub fn tidy<'b>(&self, buffer: &'b mut Vec<u8>) -> Result<Option<Grid<'b>>, NoMemory> {
        let size = self.header.size_within(MAX_CELLS).filter(|_| self.completeness == Completeness::Whole);
        let Some((rows, cols)) = size else { return Ok(None) };
        let mut reader = self.body();
        buffer.clear();
        buffer.try_reserve_exact(rows * cols).map_err(|_| NoMemory { bytes: rows * cols })?;
        // If a mapped file has lost rows since they were counted, the cells are too few for a grid.
        for row in std::iter::from_fn(|| reader.next_filled_line()?.content.get(..cols)).take(rows) {
            buffer.extend_from_slice(row);
        }
        Ok(Grid::new(buffer, rows, cols, cols))
    }

    /// A reader just after the header.
    pub(super) fn body(&self) -> Reader<'a> {
        Reader { at: self.header.body, line: self.from.line + 1, ..self.from }
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub(super) text: &'a [u8],
    pub(super) at: usize,
    /// How many lines have been passed.
    pub(super) line: u64,
    pub(super) context: Context,
    /// A header line that starts here or later belongs to another reader.
    stop: usize,
    /// Whether the file ends where the text does.
    ends_file: bool,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a [u8], at: usize, stop: usize, context: Context) -> Self {
        Self { text, at, line: 0, context, stop, ends_file: true }
    }

    /// A reader of a whole piece of a stream.
    pub fn of_piece(text: &'a [u8], context: Context, ends_file: bool) -> Self {
        Self { ends_file, ..Self::new(text, 0, usize::MAX, context) }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn lines_passed(&self) -> u64 {
        self.line
    }

    /// Whether this offset lies in another reader's text.
    pub(super) fn is_beyond(&self, offset: usize) -> bool {
        offset > self.stop
    }

    /// Takes the next case where it lies, if its rows are bare and end alike.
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

    /// The next header, and its rows with their stride if all are like the first and the text is long enough.
    #[inline(always)]
    fn promised_rows(&self) -> Option<(Header, Grid<'a>, usize)> {
        let header = Header::at(self.text, self.at).filter(|_| self.at < self.stop)?;
        let (rows, cols) = header.size_within(MAX_CELLS)?;
        let body = &self.text[header.body..];
        let stride = after_line_end(body, cols)?;
        Some((header, Grid::new(body, rows, cols, stride)?, stride))
    }

    /// Passes blank lines, and looks at the line after them.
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

    /// Whether a case that is complete here goes on all the same.
    pub(super) fn has_surplus_row(mut self, cols: usize) -> bool {
        !self.at_header()
            && self.peek_filled_line().is_some_and(|line| {
                let fits =
                    line.content.len() == cols && !matches!(line.content[0], b'0'..=b'9' | b'-' | b'+');
                line.count().is_none() && !line.is_fence() && (fits || is_row(line.content))
            })
    }

    /// Moves past the rows, or up to the first line that is not the row it should be.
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

    /// Whether this last row runs into a header or a count, as `cat` leaves it after a file with no last
    /// newline. In a maze, a count of only zeros and ones could be surplus cells, and is not taken.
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

    /// Whether the header here is a `0 0` that follows a case, with nothing of meaning after it in the text.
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
            // An .npz file is a zip archive, but unpacking it would not help.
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

/// The lines above the first header.
impl<'a> Reader<'a> {
    fn resemblance(self, line: Line<'_>) -> Option<Resemblance> {
        let of_magic = (self.at == 0).then(|| Resemblance::of_magic(self.text)).flatten();
        of_magic.or_else(|| Resemblance::of_lines(line.content, self.text_below(line)))
    }

    /// Whether this line and the next are rows of zeros and ones. As counts they would be an error too, but a puzzling one.
    fn starts_binary_grid(self, line: Line<'_>) -> bool {
        let next = self.text_below(line);
        next.len() >= 2 && next.len() == line.content.len() && is_row(line.content) && is_row(next)
    }

    /// The next line that is not blank, unless it is a header.
    fn text_below(mut self, line: Line<'_>) -> &'a [u8] {
        self.pass(line);
        self.peek_filled_line().filter(|_| !self.at_header()).map_or(&[], |next| next.content)
    }

    /// Rows are no title, nor is the line just above them: that is a header gone wrong. So are numbers of which one is
    /// the length of the next line.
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

/// Where the first of these rows starts that lacks the first one's line end, which is one byte or two.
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
