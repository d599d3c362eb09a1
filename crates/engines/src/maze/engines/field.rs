//! The maze's [distance fields](crate::field): the planes until all waves have died out, or else a state at a time.
//!
//! A cell's distance is that of its first visit, with whatever keys. Exits are floor, so the search goes on past them.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::bit_parallel::useful_letters;
use super::code::{Keys, SUBSETS};
use super::planes::{Planes, Recorder};
use super::walk::seems_labyrinth;
use super::waves::arrivals::Arrivals;
use super::waves::cells::{Cells, SIDE, VECTORS};
use super::waves::patches::Patches;
use super::waves::{SingleWave, TiledWave, Wave};
use crate::engine::Attempt;
use crate::field::{self, Depths, FieldFinder, Half, MOST_DEPTH, UNREACHED};
use crate::grid::{PaddedGrid, buffer};
use crate::maze::DESCRIPTOR;
use crate::step_limit::StepLimit;
use crate::{Cell, Grid, Method, Refusal, SearchLog, Variant};

/// A maze is read into patches if they take up at most this many times its cells.
const PADDING: usize = 32;

/// With fewer states for each step of the planes, the plain BFS is faster.
const STATES_PER_STEP: f64 = 2.5;
/// Every frontier starts thin, so the planes get this many steps free for each patch.
const FREE_STEPS_PER_PATCH: usize = 64;

pub struct Field {
    variant: Variant,
    maze: Patches,
    single: Planes<SingleWave>,
    tiled: Planes<TiledWave>,
    /// This has a tile for each patch and colour.
    depths: Depths<VECTORS>,
    plain: Plain,
}

impl Field {
    pub fn new(variant: &Variant) -> Self {
        Self {
            variant: *variant,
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

/// Says whether the search came to its end within its step limit.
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
    // The last move finds nothing, so it may lie beyond the most depth.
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
    fn find(
        &mut self,
        grid: Grid<'_>,
        source: Option<Cell>,
        distances: &mut [i32],
        log: &mut SearchLog,
    ) -> Result<(), Refusal> {
        let instruction_set = self.variant.instruction_set;
        if let Some(patches) = self.patches(grid.rows(), grid.cols()) {
            self.maze.load(instruction_set, grid)?;
            source.inspect(|&source| self.maze.set_ends(source, source));
            self.maze.remove_exits();
            self.depths.reset(2 * patches);
            let letters = dispatch!(instruction_set, simd => useful_letters(simd, &self.maze));
            let limit = StepLimit::new(FREE_STEPS_PER_PATCH * patches, STATES_PER_STEP, &self.variant.limits);
            log.start(Method::Planes);
            let Self { maze, single, tiled, depths, .. } = self;
            let has_ended = !seems_labyrinth(grid)
                && dispatch!(instruction_set, simd => match patches {
                    1 => search(simd, single, maze, letters, limit, depths),
                    _ => search(simd, tiled, maze, letters, limit, depths),
                });
            if has_ended {
                self.depths.end();
                dispatch!(instruction_set, simd => self.write(simd, grid.cols(), distances));
                return Ok(());
            }
        } else {
            field::checked_start(&DESCRIPTOR, grid)?;
        }
        log.start(Method::Textbook);
        self.plain.find(grid, source, distances)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let in_patches = |patches| {
            Patches::footprint(patches)
                + Planes::<TiledWave>::footprint(patches)
                + Depths::<VECTORS>::footprint(2 * patches)
        };
        self.patches(rows, cols).map_or(0, in_patches) + (rows + 2) * (cols + 2) * Plain::BYTES_PER_CELL
    }
}

/// Breadth-first search over cells and key sets, where a key set covers its subsets.
#[derive(Default)]
struct Plain {
    maze: PaddedGrid,
    /// For each cell, the key sets that have been there.
    seen: Vec<u64>,
    depths: Vec<i32>,
    /// The cells and keys of this move and of the next.
    levels: [Vec<(u32, u8)>; 2],
}

impl Plain {
    /// The levels are reckoned at one state for each cell.
    const BYTES_PER_CELL: usize = 1 + size_of::<u64>() + size_of::<i32>() + size_of::<(u32, u8)>();

    fn find(&mut self, grid: Grid<'_>, source: Option<Cell>, distances: &mut [i32]) -> Result<(), Refusal> {
        let Self { maze, seen, depths, levels: [level, next] } = self;
        maze.copy(grid, grid.cols() + 2, b'#');
        let source = source
            .map(|cell| maze.index_of(cell))
            .or_else(|| maze.only(b'0', b'0'))
            .ok_or(Refusal::BreaksRules)?;
        seen.clear();
        seen.reserve_exact(maze.cells.len());
        seen.extend(maze.cells.iter().map(|&byte| if byte == b'#' { u64::MAX } else { 0 }));
        depths.clear();
        buffer::resize(depths, seen.len(), UNREACHED);
        (seen[source], depths[source]) = (SUBSETS[0], 0);
        next.clear();
        next.push((source as u32, 0));
        let mut depth = 0;
        while !next.is_empty() {
            std::mem::swap(level, next);
            next.clear();
            depth += 1;
            for &(from, held) in &*level {
                for step in [1, maze.stride, 1usize.wrapping_neg(), maze.stride.wrapping_neg()] {
                    let cell = (from as usize).wrapping_add(step);
                    if seen[cell] >> held & 1 == 1 {
                        continue;
                    }
                    let keys = match maze.cells[cell] {
                        door @ b'A'..=b'F' if held >> (door - b'A') & 1 == 0 => continue,
                        key @ b'a'..=b'f' => held | 1 << (key - b'a'),
                        _ => held,
                    };
                    depths[cell] = if seen[cell] == 0 { depth } else { depths[cell] };
                    seen[cell] |= SUBSETS[usize::from(keys % 64)];
                    next.push((cell as u32, keys));
                }
            }
        }
        field::unpad(depths, grid.cols(), distances);
        Ok(())
    }
}
