//! Searches a labyrinth (a maze of one-cell-wide corridors). It walks each corridor only once, instead of
//! once for each set of keys that the player may hold.
//!
//! **The idea.** The shared [corridors](crate::corridors) module reduces the maze to a graph whose nodes are
//! the forks, keys, doors, start and exits. If the maze has no doors, Dijkstra's algorithm searches that
//! graph. Otherwise the Bellman-Ford algorithm searches it for all 64 key sets at once. Both algorithms are
//! in [`route`].
//!
//! **Why it is exact.** A path cannot branch inside a corridor, and a shortest path enters a dead end only to
//! reach a key or an exit. Corridors that form loops are ordinary edges of the graph.
//!
//! **Gain.** A plain BFS walks each corridor once for each key set that reaches it. The families `maze-chain`
//! and `maze-perfect` show the speedup.

mod route;

use fearless_simd::dispatch;

use super::code::{self, EXIT, FREE, START};
use crate::corridors::{Corridors, DeadEnds};
use crate::engine::Attempt;
use crate::grid::buffer;
use crate::{Cell, Grid, InstructionSet, Method, SearchLog};
use route::Router;

/// `Labyrinth::load` rejects a maze with more than `FREE_MARKS + area / CELLS_PER_MARK` marked cells. The
/// marked cells are the start, the exits, the keys and the doors.
const FREE_MARKS: usize = 64;
const CELLS_PER_MARK: usize = 64;

#[derive(Default)]
pub struct Labyrinth {
    /// The maze as bitmaps, with its dead ends filled in.
    pub dead_ends: DeadEnds,
    /// The cells of the start, the exits, the keys and the doors, with the start first. `codes` holds the
    /// cell code of each.
    marked: Vec<Cell>,
    codes: Vec<u8>,
    corridors: Corridors,
    router: Router,
}

impl Labyrinth {
    pub fn takes(rows: usize, cols: usize) -> bool {
        Corridors::takes(rows, cols)
    }

    pub fn footprint(rows: usize, cols: usize) -> usize {
        // `marked` can overshoot its limit by one 64-cell word before `DeadEnds::read` checks its length, and
        // its capacity can be twice its length.
        let marks = 2 * (most_marks(rows * cols) + 64 + 2) * (size_of::<Cell>() + 1);
        let graph = Corridors::footprint(rows, cols, false)
            + Router::footprint(Corridors::most_nodes(rows * cols), rows * cols);
        DeadEnds::footprint(rows, cols) + marks + graph
    }

    pub fn bytes(&self) -> usize {
        let marks = buffer::bytes(&self.marked) + buffer::bytes(&self.codes);
        self.dead_ends.bytes() + marks + self.corridors.bytes() + self.router.bytes()
    }

    /// Loads a maze and fills in its dead ends. The maze's size must be one that [takes](Self::takes)
    /// accepts. If `ends` is given, that start and goal replace the maze's own start and exits.
    ///
    /// Returns `false` if the maze is invalid, or has too many keys, doors and exits.
    pub fn load(
        &mut self,
        instruction_set: InstructionSet,
        grid: Grid<'_>,
        ends: Option<(Cell, Cell)>,
    ) -> bool {
        let Self { dead_ends, marked, codes, .. } = self;
        if !dispatch!(instruction_set, simd => dead_ends.read(simd, grid, [b'#'], marked, most_marks(grid.area())))
        {
            return false;
        }
        codes.clear();
        codes.extend(marked.iter().map(|&cell| code::of_character(grid.at(cell))));
        let starts = codes.iter().filter(|&&code| code == START).count();
        if starts != 1 || codes.iter().any(|&code| code <= FREE) {
            return false;
        }
        if let Some((start, goal)) = ends {
            let mut old_codes = codes.iter();
            marked.retain(|&cell| {
                old_codes.next().is_some_and(|&code| code > EXIT) && cell != start && cell != goal
            });
            codes.clear();
            codes.extend(marked.iter().map(|&cell| code::of_character(grid.at(cell)).max(EXIT)));
            for (cell, code) in [(start, START), (goal, EXIT)] {
                dead_ends.keep(cell);
                marked.push(cell);
                codes.push(code);
            }
        }
        let start = codes.iter().position(|&code| code == START).expect("there is one start");
        marked.swap(0, start);
        codes.swap(0, start);
        dispatch!(instruction_set, simd => dead_ends.fill(simd));
        true
    }

    /// Builds the corridor graph, and searches it for the fewest moves to an exit. Returns
    /// `Attempt::Unfinished` if building or searching the graph exceeds a limit.
    pub fn search(
        &mut self,
        instruction_set: InstructionSet,
        log: &mut SearchLog,
        path: Option<&mut Vec<Cell>>,
    ) -> Attempt {
        log.start(Method::Corridors);
        let Self { dead_ends, marked, codes, corridors, router } = self;
        if !dispatch!(instruction_set, simd => corridors.build::<_, false>(simd, dead_ends, marked, log)) {
            return Attempt::Unfinished;
        }
        corridors.graph.splice(marked.len());
        let area = dead_ends.rows() * dead_ends.cols();
        let attempt = router.search(instruction_set, &corridors.graph, codes, area, log);
        if let (Attempt::Done(Some(_)), Some(path)) = (attempt, path) {
            let first = path.len();
            let (exit, ports) = router.retrace(&corridors.graph, codes);
            path.push(marked[exit]);
            ports.for_each(|port| corridors.append_edge(port, path));
            path[first..].reverse();
        }
        attempt
    }
}

fn most_marks(area: usize) -> usize {
    FREE_MARKS + area / CELLS_PER_MARK
}
