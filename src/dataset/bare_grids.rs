//! Reads grids that have no `rows cols` header line and use custom characters, such as Pacman layouts and
//! puzzle inputs.
//!
//! Empty lines separate the grids. Rows shorter than the longest row are padded with spaces, because editors
//! strip trailing spaces.

use anyhow::{Result, anyhow, bail, ensure};
use gridrush_engines::{Board, Cell, Descriptor, Problem, Tile};

use crate::files::ReadObserver;
use crate::input::{Bytes, InputRemark, Pieces};

/// Zero-width characters, which do not count as cells: the byte-order mark, the Ctrl-Z that ends a DOS file,
/// the zero-width space, and the variation selector that follows some emoji.
const INVISIBLE: [char; 4] = ['\u{feff}', '\x1a', '\u{200b}', '\u{fe0f}'];

/// Defines which characters stand for walls, the start and goals. Every other printable character is floor.
pub struct Legend {
    walls: Vec<char>,
    start: char,
    goals: Vec<char>,
    pub problem: Problem,
}

/// The meaning of one character of the input grid.
#[derive(Clone, Copy, PartialEq, Eq)]
enum GridMark {
    Wall,
    Start,
    Goal,
    Floor,
    /// A space to which the legend gives no meaning. It counts as floor, unless it is padding around the
    /// grid.
    Blank,
    Tab,
}

impl Legend {
    pub fn new(walls: &str, start: &str, goals: &str, problem: Problem) -> Result<Self> {
        let [walls, starts, goals] = [walls, start, goals].map(|text| visible(text).collect::<Vec<char>>());
        ensure!(
            !starts.contains(&' ') && !goals.contains(&' '),
            "a space can be floor or a wall, but not an end"
        );
        let [start] = starts[..] else { bail!("--start takes one character") };
        ensure!(!goals.is_empty(), "--goal needs a character");
        let repeated = walls.iter().chain([&start]).find(|it| goals.contains(it));
        if let Some(character) = repeated.or(walls.iter().find(|&&wall| wall == start)) {
            bail!("{character:?} cannot have two meanings among --walls, --start and --goal");
        }
        Ok(Self { walls, start, goals, problem })
    }

    fn mark(&self, character: char) -> GridMark {
        match character {
            _ if self.walls.contains(&character) => GridMark::Wall,
            _ if self.goals.contains(&character) => GridMark::Goal,
            _ if self.start == character => GridMark::Start,
            ' ' | '\u{a0}' => GridMark::Blank,
            '\t' => GridMark::Tab,
            _ => GridMark::Floor,
        }
    }
}

fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|character| !INVISIBLE.contains(character))
}

/// A reader for the grids in one file.
pub struct BareGrids<'a> {
    name: String,
    legend: &'a Legend,
    observer: &'a dyn ReadObserver,
    lines: Pieces,
    lines_read: usize,
    grids_read: u64,
}

/// The lines of one grid.
struct Drawing {
    /// The 1-based line number of the first row.
    first_line: usize,
    rows: Vec<Vec<GridMark>>,
}

impl<'a> BareGrids<'a> {
    pub fn new(
        name: String,
        bytes: Bytes,
        legend: &'a Legend,
        observer: &'a dyn ReadObserver,
    ) -> Result<Self> {
        let lines = Pieces::new(bytes).map_err(|cause| anyhow!("{name}:1: {cause}"))?;
        Ok(Self { name, legend, observer, lines, lines_read: 0, grids_read: 0 })
    }

    /// Reads the next grid and converts it to a valid board. Returns `None` at the end of the file.
    pub fn next_board(&mut self) -> Result<Option<Board>> {
        let Some(drawing) = self.next_drawing()? else {
            ensure!(self.grids_read > 0, "{}:1: the file holds no grid", self.name);
            return Ok(None);
        };
        self.grids_read += 1;
        self.check_ends(&drawing)?;
        self.board_of(drawing).map(Some)
    }

    fn next_drawing(&mut self) -> Result<Option<Drawing>> {
        let Descriptor { name: problem, max_cells, .. } = *Descriptor::of(self.legend.problem);
        let mut drawing = Drawing { first_line: self.lines_read + 1, rows: Vec::new() };
        let mut width = 0;
        loop {
            let row = self.next_row()?;
            if row.as_ref().is_some_and(|row| !row.is_empty()) {
                drawing.rows.extend(row);
                width = width.max(drawing.rows[drawing.rows.len() - 1].len());
                ensure!(
                    width.saturating_mul(drawing.rows.len()) <= max_cells,
                    "{}:{}: the grid is too large: the limit for a {problem} case is {max_cells} cells",
                    self.name,
                    self.lines_read
                );
            } else if drawing.rows.iter().any(|row| extent(row).is_some()) {
                return Ok(Some(drawing));
            } else if row.is_none() {
                return Ok(None);
            } else {
                drawing = Drawing { first_line: self.lines_read + 1, rows: Vec::new() };
                width = 0;
            }
        }
    }

    /// Reads the cells of the next line. A Markdown code fence counts as an empty line.
    fn next_row(&mut self) -> Result<Option<Vec<GridMark>>> {
        self.lines_read += 1;
        let Self { name, lines_read: line, legend, .. } = self;
        let bytes = self.lines.next_line().map_err(|cause| anyhow!("{name}:{line}: {cause}"))?;
        if bytes.is_empty() {
            return Ok(None);
        }
        let Ok(text) = str::from_utf8(bytes) else {
            bail!("{name}:{line}: this is not UTF-8 text; save the file as UTF-8");
        };
        let text = text.trim_end_matches(['\r', '\n']);
        if text.trim_start_matches(INVISIBLE).starts_with("```") {
            return Ok(Some(Vec::new()));
        }
        let marks = visible(text).enumerate().map(|(col, character)| match legend.mark(character) {
            GridMark::Floor if character.is_control() => {
                bail!("{name}:{line}:{}: the control character {character:?} is no cell; is this a binary file?", col + 1)
            }
            mark => Ok(mark),
        });
        marks.collect::<Result<_>>().map(Some)
    }

    fn check_ends(&self, drawing: &Drawing) -> Result<()> {
        let Legend { start, goals, problem, .. } = self.legend;
        let whole = || self.place(drawing, Cell::new(0, 0));
        let mut starts = drawing.find(GridMark::Start);
        if starts.next().is_none() {
            let last_line = drawing.first_line + drawing.rows.len() - 1;
            bail!("{}: no start {start:?} from here to line {last_line}; an empty line ends a grid", whole());
        } else if let Some(second) = starts.next() {
            bail!(
                "{}: a second start {start:?}; put an empty line between two grids",
                self.place(drawing, second)
            );
        }
        let needs_one_goal = Descriptor::of(*problem).unique.len() > 1;
        let no_goal = || format!("{}: no goal {:?}", whole(), String::from_iter(goals));
        let mut goals = drawing.find(GridMark::Goal);
        match (goals.next(), goals.next()) {
            (None, _) if needs_one_goal => bail!("{}: a {problem} case needs exactly one", no_goal()),
            (None, _) => {
                self.observer.remark(&InputRemark::Warning(format!("{}, so there is no path", no_goal())))
            }
            (_, Some(second)) if needs_one_goal => {
                bail!("{}: a second goal: a {problem} case needs exactly one", self.place(drawing, second));
            }
            _ => {}
        }
        Ok(())
    }

    fn board_of(&self, drawing: Drawing) -> Result<Board> {
        let mut rows = 0..drawing.rows.len();
        let mut cols = 0..drawing.rows.iter().map(Vec::len).max().unwrap_or(0);
        if drawing.has_visible_floor() {
            // The floor is drawn with visible characters, so white space around the grid is only padding.
            // Trim it, because treating it as floor would open a path around the outer walls.
            let extents =
                || drawing.rows.iter().enumerate().filter_map(|(row, marks)| Some((row, extent(marks)?)));
            rows = extents().next().map_or(0, |(row, _)| row)
                ..extents().next_back().map_or(0, |(row, _)| row + 1);
            cols = extents().map(|(_, it)| it.start).min().unwrap_or(0)
                ..extents().map(|(_, it)| it.end).max().unwrap_or(0);
            if let Some(row) = rows.clone().find(|&row| drawing.rows[row].len() < cols.end) {
                let place = self.place(&drawing, Cell::new(row, drawing.rows[row].len()));
                let warning =
                    format!("{place}: this row is shorter than the longest, and is filled with floor");
                self.observer.remark(&InputRemark::Warning(warning));
            }
        }
        let spelling_of = Descriptor::of(self.legend.problem).spelling_of;
        let mut board = Board::filled(rows.len(), cols.len(), 0);
        for (row, cells) in rows.zip(board.cells_mut().chunks_mut(cols.len())) {
            for (col, cell) in cols.clone().zip(cells) {
                *cell = spelling_of(
                    match drawing.rows[row].get(col).copied().unwrap_or_else(|| self.legend.mark(' ')) {
                        GridMark::Wall => Tile::Wall,
                        GridMark::Start => Tile::Start,
                        GridMark::Goal => Tile::Goal,
                        GridMark::Floor | GridMark::Blank => Tile::Floor,
                        GridMark::Tab => bail!(
                            "{}: a tab may stand for any number of cells; replace it with spaces",
                            self.place(&drawing, Cell::new(row, col))
                        ),
                    },
                );
            }
        }
        Ok(board)
    }

    fn place(&self, drawing: &Drawing, cell: Cell) -> String {
        format!("{}:{}:{}: grid {}", self.name, drawing.first_line + cell.row, cell.col + 1, self.grids_read)
    }
}

impl Drawing {
    fn find(&self, wanted: GridMark) -> impl Iterator<Item = Cell> {
        self.rows.iter().enumerate().flat_map(move |(row, marks)| {
            marks
                .iter()
                .enumerate()
                .filter(move |&(_, &mark)| mark == wanted)
                .map(move |(col, _)| Cell::new(row, col))
        })
    }

    /// Whether most floor cells are drawn with a character other than a space. Leading and trailing spaces in
    /// a row are not counted.
    fn has_visible_floor(&self) -> bool {
        let inner = || self.rows.iter().filter_map(|row| Some(&row[extent(row)?])).flatten();
        let count = |wanted| inner().filter(|&&mark| mark == wanted).count();
        count(GridMark::Floor) > count(GridMark::Blank)
    }
}

/// Returns the range of columns from a row's first visible character to its last, or `None` for a blank row.
fn extent(row: &[GridMark]) -> Option<std::ops::Range<usize>> {
    let is_visible = |mark: &GridMark| !matches!(mark, GridMark::Blank | GridMark::Tab);
    Some(row.iter().position(is_visible)?..row.iter().rposition(is_visible)? + 1)
}
