//! Computes the queen's [distance fields](crate::field). It runs the `blocks` method (a bit-parallel BFS on
//! blocks of 8x64 cells) outwards from the source cells, instead of from both ends as usual. Where that
//! method is unsuitable, it falls back to a queue-based BFS.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::blocks::{Blocks, Tiling, lane_of};
use super::scan::OddCells;
use super::turns::START;
use crate::corridors::seems_labyrinth;
use crate::field::{Depths, FieldFinder, Half, Linked, MOST_DEPTH, UNREACHED};
use crate::grid::bits::ones;
use crate::queen::DESCRIPTOR;
use crate::step_limit::StepLimit;
use crate::{Cell, Grid, Method, SearchLog, Variant};

/// The `blocks` method is used only if the blocks, with their padding, cover at most `MOST_PADDING` times the
/// board's area, or if there are at most `FEW_BLOCKS` of them.
const MOST_PADDING: usize = 16;
const FEW_BLOCKS: usize = 256;

/// The minimum number of cells that the `blocks` method must find per block visited. Below this, the
/// queue-based BFS is faster.
const CELLS_PER_STEP: f64 = 4.0;

pub struct Field {
    variant: Variant,
    blocks: Blocks<1>,
    depths: Depths<1>,
    plain: Plain,
}

impl Field {
    pub fn new(variant: &Variant) -> Self {
        Self {
            variant: *variant,
            blocks: Blocks::default(),
            depths: Depths::default(),
            plain: Plain::default(),
        }
    }

    fn tiling(&self, rows: usize, cols: usize) -> Option<Tiling<1>> {
        let tiling = Tiling::of(rows, cols);
        let is_compact =
            tiling.blocks * (8 * 64 / MOST_PADDING) <= rows * cols || tiling.blocks <= FEW_BLOCKS;
        (is_compact && tiling.blocks <= self.variant.limits.blocks).then_some(tiling)
    }

    /// Runs the `blocks` method from `sources`. Returns true if it reached every reachable cell, and false if
    /// it exceeded `limit` or `MOST_DEPTH` first.
    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, sources: &[Cell], limit: StepLimit, log: &mut SearchLog) -> bool {
        log.start(Method::Blocks);
        sources.iter().for_each(|&source| self.blocks.put(START, source));
        let mut cells = sources.len();
        let mut steps = 0;
        for depth in 0..=MOST_DEPTH {
            self.blocks.note_distance(simd, depth, &mut self.depths);
            let level = self.blocks.advance(simd, START).expect("there is no other side to meet");
            if level.cells == 0 {
                return true;
            }
            cells += level.cells;
            steps += level.steps;
            if steps > limit.at(cells) {
                break;
            }
        }
        false
    }

    #[simd]
    #[inline(never)]
    fn write<S: Simd>(&self, simd: S, tiling: Tiling<1>, cols: usize, distances: &mut [i32]) {
        for (row, distances) in distances.chunks_exact_mut(cols).enumerate() {
            for (tile, strip) in (tiling.block_of(Cell::new(row, 0))..).zip(distances.chunks_mut(64)) {
                // A block stores each row as one `u64`, which `Depths` addresses as two `u32` words whose
                // order depends on endianness.
                let order = if cfg!(target_endian = "little") { [0, 1] } else { [1, 0] };
                self.depths.write::<S, false>(
                    simd,
                    order.map(|half| Half { tile, word: lane_of(row) * 2 + half }),
                    strip,
                );
            }
        }
    }
}

impl FieldFinder for Field {
    fn find(&mut self, grid: Grid<'_>, sources: &[Cell], distances: &mut [i32], log: &mut SearchLog) {
        let instruction_set = self.variant.instruction_set;
        if let Some(tiling) = self.tiling(grid.rows(), grid.cols())
            && !seems_labyrinth(grid, &DESCRIPTOR)
        {
            dispatch!(instruction_set, simd => self.blocks.load_walls(simd, grid, &mut OddCells::ignored()))
                .expect("only the ends can refuse a board");
            self.depths.reset(tiling.blocks);
            let limit = StepLimit::new(2 * tiling.blocks, CELLS_PER_STEP, &self.variant.limits);
            let has_ended = dispatch!(instruction_set, simd => self.search(simd, sources, limit, log));
            self.blocks.clear_frontiers();
            if has_ended {
                self.depths.end();
                return dispatch!(instruction_set, simd => self.write(simd, tiling, grid.cols(), distances));
            }
        }
        log.start(Method::Queue);
        dispatch!(instruction_set, simd => self.plain.cells.load(simd, &DESCRIPTOR, grid));
        self.plain.search(sources);
        self.plain.cells.write(distances);
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let in_blocks = |tiling| Blocks::footprint(tiling) + Depths::<1>::footprint(tiling.blocks);
        self.tiling(rows, cols).map_or(0, in_blocks)
            + Linked::footprint(rows, cols)
            + (rows + 2) * (cols + 2) * size_of::<u32>()
    }
}

/// A queue-based BFS that walks each line (row, column or diagonal segment) once, as `textbook` does. Walking
/// a line clears that line's two direction bits in the `links` of each cell on it.
#[derive(Default)]
struct Plain {
    cells: Linked,
    queue: Vec<u32>,
}

impl Plain {
    #[inline(never)]
    fn search(&mut self, sources: &[Cell]) {
        let mut tail = self.cells.enqueue(sources, &mut self.queue);
        let offsets = self.cells.offsets();
        let depths = &mut self.cells.depths[..];
        let unwalked = &mut self.cells.links[..depths.len()];
        let queue = &mut self.queue[..depths.len()];
        let mut head = 0;
        while head < tail {
            let origin = queue[head] as usize;
            let depth = depths[origin] + 1;
            for direction in ones(std::mem::take(&mut unwalked[origin]).into()) {
                let forward: u8 = 1 << direction;
                let line = forward | forward.rotate_left(4);
                let mut cell = origin;
                loop {
                    cell = cell.wrapping_add_signed(offsets[direction]);
                    let directions = unwalked[cell];
                    let is_new = depths[cell] == UNREACHED;
                    unwalked[cell] = directions & !line;
                    depths[cell] = std::hint::select_unpredictable(is_new, depth, depths[cell]);
                    // Queue a new cell only if it lies on another line that has not been walked. Otherwise it
                    // cannot lead to any new cell.
                    queue[tail] = cell as u32;
                    tail += usize::from(is_new & (directions & !line != 0));
                    if directions & forward == 0 {
                        break;
                    }
                }
            }
            head += 1;
        }
    }
}
