//! The queen's [distance fields](crate::field): the blocks from one side only, or else line by line.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::blocks::{Blocks, Tiling, lane_of};
use super::turns::START;
use crate::field::{self, Depths, FieldFinder, Half, MOST_DEPTH, UNREACHED};
use crate::grid::{PaddedGrid, buffer};
use crate::queen::DESCRIPTOR;
use crate::step_limit::StepLimit;
use crate::{Cell, Grid, Method, Refusal, SearchLog, Variant};

/// A board is read into blocks if they take up at most this many times its cells, or if they are few.
const MOST_PADDING: usize = 16;
const FEW_BLOCKS: usize = 256;

/// With fewer cells for each block that a level visits, the plain BFS is faster.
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

    /// Says whether the search came to its end within its step limit.
    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, source: Cell, limit: StepLimit, log: &mut SearchLog) -> bool {
        log.start(Method::Blocks);
        self.blocks.put(START, source);
        let mut cells = 1;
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
                // A row of a block is one word of 64 bits, which the depths see as two.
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
    fn find(
        &mut self,
        grid: Grid<'_>,
        source: Option<Cell>,
        distances: &mut [i32],
        log: &mut SearchLog,
    ) -> Result<(), Refusal> {
        let Some(tiling) = self.tiling(grid.rows(), grid.cols()) else {
            let start = field::checked_start(&DESCRIPTOR, grid)?;
            self.plain.find(grid, source.unwrap_or(start), distances, log);
            return Ok(());
        };
        let instruction_set = self.variant.instruction_set;
        let [start, _] = dispatch!(instruction_set, simd => self.blocks.load(simd, grid))?;
        let source = source.unwrap_or(start);
        self.depths.reset(tiling.blocks);
        let limit = StepLimit::new(2 * tiling.blocks, CELLS_PER_STEP, &self.variant.limits);
        let has_ended = dispatch!(instruction_set, simd => self.search(simd, source, limit, log));
        self.blocks.clear_frontiers();
        if has_ended {
            self.depths.end();
            dispatch!(instruction_set, simd => self.write(simd, tiling, grid.cols(), distances));
        } else {
            self.plain.find(grid, source, distances, log);
        }
        Ok(())
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let in_blocks = |tiling| Blocks::footprint(tiling) + Depths::<1>::footprint(tiling.blocks);
        self.tiling(rows, cols).map_or(0, in_blocks) + (rows + 2) * (cols + 2) * Plain::BYTES_PER_CELL
    }
}

/// The textbook's search, which walks each line through a cell once.
#[derive(Default)]
struct Plain {
    /// For each cell, a bit for each line through it that has been walked, or [`Self::WALL`].
    marks: PaddedGrid,
    depths: Vec<i32>,
    queue: Vec<u32>,
}

impl Plain {
    const BYTES_PER_CELL: usize = 1 + size_of::<i32>() + size_of::<u32>();
    const WALL: u8 = u8::MAX;

    fn find(&mut self, grid: Grid<'_>, source: Cell, distances: &mut [i32], log: &mut SearchLog) {
        log.start(Method::Textbook);
        self.marks.copy(grid, grid.cols() + 2, b'X');
        let (source, stride, marks) =
            (self.marks.index_of(source), self.marks.stride, &mut self.marks.cells[..]);
        for mark in marks.iter_mut() {
            *mark = if (*mark == b'X') | (*mark == b'x') | (*mark == b'#') { Self::WALL } else { 0 };
        }
        self.depths.clear();
        buffer::resize(&mut self.depths, marks.len(), UNREACHED);
        let (depths, queue) = (&mut self.depths[..], buffer::at_least(&mut self.queue, marks.len()));
        (depths[source], queue[0]) = (0, source as u32);
        let (mut head, mut tail) = (0, 1);
        while head < tail {
            let origin = queue[head] as usize;
            let (walked, depth) = (marks[origin], depths[origin] + 1);
            for (line, step) in [(1, 1), (2, stride - 1), (4, stride), (8, stride + 1)] {
                for step in [step, step.wrapping_neg()].into_iter().filter(|_| walked & line == 0) {
                    let mut cell = origin.wrapping_add(step);
                    while marks[cell] != Self::WALL {
                        let is_new = depths[cell] == UNREACHED;
                        (marks[cell], depths[cell]) =
                            (marks[cell] | line, if is_new { depth } else { depths[cell] });
                        (queue[tail], tail) = (cell as u32, tail + usize::from(is_new));
                        cell = cell.wrapping_add(step);
                    }
                }
            }
            head += 1;
        }
        field::unpad(depths, grid.cols(), distances);
    }
}
