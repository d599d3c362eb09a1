//! Computes [distance fields](crate::field) for the maze. A maze without keys and doors uses a [`Flood`]. Any
//! other maze uses `planes`, a bit-parallel BFS on *patches* of 64x64 cells, which runs until it finds no new
//! *state* (a cell with a set of keys held). A plain BFS, which visits one state at a time, runs instead if
//! there are several sources, if the maze is a labyrinth or is too thin or too large for patches, or if
//! `planes` exceeds its limits.
//!
//! A cell's distance is the fewest moves to reach it with any set of keys. Exits count as ordinary floor, so
//! the search continues past them.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::bit_parallel::useful_letters;
use super::code::{Keys, SUBSETS};
use super::planes::{Planes, Recorder};
use super::waves::arrivals::Arrivals;
use super::waves::cells::{Cells, SIDE, VECTORS};
use super::waves::patches::Patches;
use super::waves::{SingleWave, TiledWave, Wave};
use crate::corridors::seems_labyrinth;
use crate::engine::Attempt;
use crate::field::{Depths, FieldFinder, Half, Linked, MOST_DEPTH};
use crate::flood::Flood;
use crate::grid::bits::ones;
use crate::grid::buffer;
use crate::maze::DESCRIPTOR;
use crate::step_limit::StepLimit;
use crate::{Cell, Grid, Method, SearchLog, Variant};

/// `planes` is used only if padding the maze to whole 64x64 patches multiplies its area by at most this
/// factor.
const PADDING: usize = 32;

/// If `planes` finds fewer states per step than this, the plain BFS is faster. A step advances one key set by
/// one move in one patch.
const STATES_PER_STEP: f64 = 2.5;
/// `planes` gets an initial allowance of this many steps per patch, regardless of how many states it finds,
/// because every frontier is small at first.
const FREE_STEPS_PER_PATCH: usize = 64;

pub struct Field {
    variant: Variant,
    flood: Flood,
    maze: Patches,
    single: Planes<SingleWave>,
    tiled: Planes<TiledWave>,
    /// The distances that `planes` has found, with two `Depths` tiles for each patch: one for the cells whose
    /// row + column is even, and one for the others.
    depths: Depths<VECTORS>,
    plain: Plain,
}

impl Field {
    pub fn new(variant: &Variant) -> Self {
        Self {
            variant: *variant,
            flood: Flood::new(&DESCRIPTOR, variant),
            maze: Patches::default(),
            single: Planes::default(),
            tiled: Planes::default(),
            depths: Depths::default(),
            plain: Plain::default(),
        }
    }

    fn patches(&self, rows: usize, cols: usize) -> Option<usize> {
        let suit = |&patches: &usize| {
            patches <= self.variant.limits.patches && patches * Patches::PATCH_CELLS / PADDING <= rows * cols
        };
        Some(Patches::count_for(rows, cols)).filter(suit)
    }

    /// Tries to compute the field with `planes`, and writes it to `distances`. Returns `false` if the maze
    /// does not suit that method, or if the search exceeds its limits.
    fn try_planes(
        &mut self,
        grid: Grid<'_>,
        source: Cell,
        distances: &mut [i32],
        log: &mut SearchLog,
    ) -> bool {
        let instruction_set = self.variant.instruction_set;
        let Some(patches) = self.patches(grid.rows(), grid.cols()) else { return false };
        // Loading the patches fails for a map that has no floor cell to serve as its start.
        if seems_labyrinth(grid, &DESCRIPTOR) || self.maze.load(instruction_set, grid).is_err() {
            return false;
        }
        self.maze.set_ends(source, source);
        self.maze.remove_exits();
        self.depths.reset(2 * patches);
        let letters = dispatch!(instruction_set, simd => useful_letters(simd, &self.maze));
        let limit = StepLimit::new(FREE_STEPS_PER_PATCH * patches, STATES_PER_STEP, &self.variant.limits);
        log.start(Method::Planes);
        let Self { maze, single, tiled, depths, .. } = self;
        let has_ended = dispatch!(instruction_set, simd => match patches {
            1 => search(simd, single, maze, letters, limit, depths),
            _ => search(simd, tiled, maze, letters, limit, depths),
        });
        if has_ended {
            self.depths.end();
            dispatch!(instruction_set, simd => self.write(simd, grid.cols(), distances));
        }
        has_ended
    }

    #[simd]
    #[inline(never)]
    fn write<S: Simd>(&self, simd: S, cols: usize, distances: &mut [i32]) {
        for (band, distances) in distances.chunks_mut(SIDE * cols).enumerate() {
            for col in (0..cols).step_by(SIDE) {
                for (row, distances) in (SIDE * band..).zip(distances.chunks_exact_mut(cols)) {
                    let even = self.maze.position_of(Cell::new(row, col));
                    let halves = [even.colour, 1 - even.colour]
                        .map(|colour| Half { tile: 2 * even.patch + colour, word: even.member / 32 });
                    self.depths.write::<S, true>(simd, halves, &mut distances[col..]);
                }
            }
        }
    }
}

/// Runs `planes` until it finds no new state, recording distances in `depths`. Returns `false` if the search
/// exceeds the step limit or `MOST_DEPTH`.
#[inline(always)]
fn search<S: Simd, W: Wave>(
    simd: S,
    planes: &mut Planes<W>,
    maze: &Patches,
    letters: Keys,
    limit: StepLimit,
    depths: &mut Depths<VECTORS>,
) -> bool {
    planes.begin(simd, maze, letters);
    // Allow one move beyond `MOST_DEPTH`, because the last move finds no cell.
    let is_shallow = |moves| moves <= MOST_DEPTH + 1;
    while is_shallow(planes.moves) {
        let allowed = limit.at(planes.count_states(simd, maze));
        if planes.steps > allowed {
            break;
        }
        let most_steps = allowed.min(planes.next_count_due());
        if planes.run(simd, maze, most_steps, &mut Arrivals::default(), depths) != Attempt::Unfinished {
            return is_shallow(planes.moves);
        }
    }
    false
}

impl Recorder for Depths<VECTORS> {
    #[inline(always)]
    fn record<S: Simd>(&mut self, simd: S, moves: u32, patch: usize, colour: usize, cells: Cells<S>) {
        self.note(simd, 2 * patch + colour, cells.vectors(), moves);
    }
}

impl FieldFinder for Field {
    fn find(&mut self, grid: Grid<'_>, sources: &[Cell], distances: &mut [i32], log: &mut SearchLog) {
        self.flood.find(grid, sources, distances, log);
    }

    fn find_with_letters(
        &mut self,
        grid: Grid<'_>,
        sources: &[Cell],
        distances: &mut [i32],
        log: &mut SearchLog,
    ) {
        if !matches!(*sources, [source] if self.try_planes(grid, source, distances, log)) {
            log.start(Method::Queue);
            dispatch!(self.variant.instruction_set, simd => self.plain.cells.load(simd, &DESCRIPTOR, grid));
            self.plain.search(sources);
            self.plain.cells.write(distances);
        }
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let in_patches = |patches| {
            Patches::footprint(patches)
                + Planes::<TiledWave>::footprint(patches)
                + Depths::<VECTORS>::footprint(2 * patches)
        };
        let plain = Linked::footprint(rows, cols) + (rows + 2) * (cols + 2) * Plain::BYTES_PER_CELL;
        (self.patches(rows, cols).map_or(0, in_patches) + plain).max(self.flood.footprint(rows, cols))
    }
}

/// A plain breadth-first search over cells and key sets. Visiting a cell with one key set also marks it as
/// visited with every subset of those keys.
#[derive(Default)]
struct Plain {
    cells: Linked,
    /// For each cell, a bit for each key set with which the cell counts as visited.
    seen: Vec<u64>,
    /// The current BFS frontier and the next one.
    levels: [Vec<State>; 2],
}

#[derive(Clone, Copy)]
struct State {
    cell: u32,
    keys: u8,
    /// A bit for each direction in which the search should continue from this state.
    links: u8,
}

impl Plain {
    /// The estimated memory per cell: one entry of `seen`, and one `State` in the frontiers.
    const BYTES_PER_CELL: usize = size_of::<u64>() + size_of::<State>();

    fn search(&mut self, sources: &[Cell]) {
        let offsets = self.cells.offsets();
        let Self { cells: Linked { board, links, depths }, seen, levels: [level, next] } = self;
        seen.clear();
        buffer::resize(seen, depths.len(), 0);
        next.clear();
        for source in sources.iter().map(|&source| board.index_of(source)) {
            seen[source] = SUBSETS[0];
            depths[source] = 0;
            next.push(State { cell: source as u32, keys: 0, links: links[source] });
        }
        let mut depth = 0;
        while !next.is_empty() {
            std::mem::swap(level, next);
            next.clear();
            depth += 1;
            for from in &*level {
                for direction in ones(from.links.into()) {
                    let cell = (from.cell as usize).wrapping_add_signed(offsets[direction]);
                    if seen[cell] >> from.keys & 1 == 1 {
                        continue;
                    }
                    // Exclude the step back to the previous cell unless this cell is a key, because turning
                    // back helps only after picking up a new key.
                    let (keys, back) = match board.cells[cell] {
                        door @ b'A'..=b'F' if from.keys >> (door - b'A') & 1 == 0 => continue,
                        key @ b'a'..=b'f' => (from.keys | 1 << (key - b'a'), 0),
                        _ => (from.keys, 1 << (direction ^ 4)),
                    };
                    depths[cell] = if seen[cell] == 0 { depth } else { depths[cell] };
                    seen[cell] |= SUBSETS[usize::from(keys % 64)];
                    next.push(State { cell: cell as u32, keys, links: links[cell] & !back });
                }
            }
        }
    }
}
