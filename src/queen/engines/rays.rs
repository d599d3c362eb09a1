//! The search's levels, a cell at a time but without branches, for frontiers of a few scattered cells.
//!
//! **The idea.** In a labyrinth a level finds two or three cells in each place, and a block of 512 is
//! wasted on them. What makes the textbook slow there is that no branch can be predicted. Here each
//! frontier cell reads its 3×3 neighbourhood into one vector, and lists a ray for each unvisited neighbour.
//! Then one loop takes a step of each listed ray, and lists it again if the next cell is open too. A list
//! grows by writing always and counting conditionally.
//!
//! ```text
//!   X X X X      Q lists two rays, east and south-east. The first finds 1 and ends at the
//!   v Q 1 X      wall. The second finds 2, is listed again, and finds 3. The visited cell v
//!   X X 2 X      gets no ray.
//!   X X X 3
//! ```
//!
//! **Why it is exact.** As in [`blocks`](super::blocks), rays stop only at walls and earlier levels. A cell
//! is stamped with its level modulo 64, so a ray may take an old cell for a new one. It then merely goes
//! further than it has to.
//!
//! **Cost.** About 25 instructions for each cell and for each step of a ray, and a byte for each cell.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, mask32x8, u8x16, u8x64, u32x4, u32x8};
use fearless_simd_macros::simd;

use super::blocks::Blocks;
use super::meet::Outcome;
use crate::grid::Cell;
use crate::queen::rules::DIRECTIONS;

#[derive(Default)]
pub struct Rays {
    /// A byte for each cell, with a row of walls above and below. Bits 0 and 1 close it to one side each,
    /// and the others hold the level that found it.
    stamps: Vec<u8>,
    stride: usize,
    level: u8,
    frontiers: [List; 2],
    spare: List,
    /// A ray is the cell that it enters next, times 8, plus its direction.
    rays: Vec<u32>,
}

/// Cells, with room to write past the last.
#[derive(Default)]
struct List {
    room: Vec<u32>,
    length: usize,
}

impl List {
    fn cells(&self) -> &[u32] {
        &self.room[..self.length]
    }
}

/// One byte comes before the first row, for the corner of the first cell's neighbourhood.
fn index_of(cell: Cell, stride: usize) -> usize {
    (cell.row + 1) * stride + cell.col + 1
}

fn cell_of(index: u32, stride: usize) -> Cell {
    Cell::new((index as usize - 1) / stride - 1, (index as usize - 1) % stride)
}

impl Rays {
    pub fn width(&self, side: usize) -> usize {
        self.frontiers[side].length
    }

    /// Takes the search over from the blocks.
    #[simd]
    #[inline(never)]
    pub fn take_over<S: Simd>(&mut self, simd: S, blocks: &mut Blocks) {
        let shape = blocks.shape;
        let stride = shape.stride * 64;
        let (first, end) = (index_of(Cell::new(0, 0), stride), index_of(Cell::new(shape.rows, 0), stride));
        self.stride = stride;
        self.stamps.resize(end + stride + 4, 0);
        self.stamps[..first].fill(0b11);
        self.stamps[end..].fill(0b11);
        let splat = |byte| u8x64::splat(simd, byte);
        for (row, stamps) in self.stamps[first..end].chunks_exact_mut(stride).enumerate() {
            let sites = &blocks.sites[shape.block_of(Cell::new(row, 0))..];
            for (stamps, site) in stamps.as_chunks_mut().0.iter_mut().zip(sites) {
                let one =
                    mask8x64::from_bitmask(simd, site.unvisited[0].0[row % 8]).select(splat(0), splat(1));
                let other =
                    mask8x64::from_bitmask(simd, site.unvisited[1].0[row % 8]).select(splat(0), splat(2));
                (one | other).store_array(stamps);
            }
        }
        for (side, frontier) in self.frontiers.iter_mut().enumerate() {
            frontier.room.clear();
            blocks.drain(side, Some(&mut |cell| frontier.room.push(index_of(cell, stride) as u32)));
            frontier.length = frontier.room.len();
        }
    }

    /// Gives the search back to the blocks.
    #[simd]
    #[inline(never)]
    pub fn hand_back<S: Simd>(&self, simd: S, blocks: &mut Blocks) {
        let (shape, first) = (blocks.shape, index_of(Cell::new(0, 0), self.stride));
        for (row, stamps) in self.stamps[first..].chunks_exact(self.stride).take(shape.rows).enumerate() {
            let sites = &mut blocks.sites[shape.block_of(Cell::new(row, 0))..];
            for (stamps, site) in stamps.as_chunks().0.iter().zip(sites) {
                let stamps = u8x64::load_array_ref(simd, stamps);
                site.unvisited[0].0[row % 8] = (stamps & 1).simd_eq(0).to_bitmask();
                site.unvisited[1].0[row % 8] = (stamps & 2).simd_eq(0).to_bitmask();
            }
        }
        for (side, frontier) in self.frontiers.iter().enumerate() {
            frontier.cells().iter().for_each(|&index| blocks.put(side, cell_of(index, self.stride)));
        }
    }

    /// How many blocks a side's frontier lies in.
    pub fn blocks_under(&mut self, side: usize) -> usize {
        let blocks = self.frontiers[side].cells().iter().map(|&index| {
            let cell = cell_of(index, self.stride);
            ((cell.row / 8 * self.stride + cell.col) / 64) as u32
        });
        self.spare.room.clear();
        self.spare.room.extend(blocks);
        self.spare.room.sort_unstable();
        self.spare.room.dedup();
        self.spare.room.len()
    }

    /// Grows a side by a level, and counts the steps. Gives `None`, with nothing changed, if there are more
    /// than `budget` beyond the first of each ray.
    #[inline(always)]
    pub fn advance<S: Simd>(&mut self, simd: S, side: usize, budget: usize) -> Option<(Outcome, usize)> {
        let (frontier, stride) = (&mut self.frontiers[side], self.stride);
        let room = 8 * frontier.length + budget + 8;
        for list in [&mut self.rays, &mut self.spare.room] {
            if list.len() < room {
                list.resize(2 * room, 0);
            }
        }
        let (stamps, rays, found) =
            (&mut self.stamps[..], &mut self.rays[..room], &mut self.spare.room[..room]);
        let steps = DIRECTIONS.map(|(down, right)| ((down * stride as isize + right) * 8) as u32);
        let closed = 1 << side;
        self.level = self.level.wrapping_add(4);
        let now = self.level | closed;

        let first_steps = u32x8::load_array(simd, steps) + u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let mut listed = 0;
        for &cell in frontier.cells() {
            let open =
                (neighbours(simd, stamps, cell as usize, stride) & closed).simd_eq(0).to_bitmask() & 0xff;
            (first_steps + cell * 8)
                .compress(mask32x8::from_bitmask(simd, open))
                .store_slice(&mut rays[listed..][..8]);
            listed += open.count_ones() as usize;
        }

        let (mut taken, mut new, mut seen) = (0, 0, 0);
        while taken < listed && listed < room {
            let ray = rays[taken];
            let stamp = std::mem::replace(&mut stamps[ray as usize / 8], now);
            seen |= stamp;
            found[new] = ray / 8;
            new += usize::from(stamp & closed == 0);
            let next = ray.wrapping_add(steps[ray as usize % 8]);
            let ahead = stamps[next as usize / 8];
            rays[listed] = next;
            listed += usize::from((ahead & closed == 0) | (ahead == now));
            taken += 1;
        }
        let met = seen & (closed ^ 0b11) != 0;
        if taken < listed && !met {
            found[..new].iter().for_each(|&cell| stamps[cell as usize] = 0);
            return None;
        }
        self.spare.length = new;
        std::mem::swap(frontier, &mut self.spare);
        Some((Outcome::of(met, new), taken))
    }
}

/// The stamps of the eight cells around one, in the order of [`DIRECTIONS`].
#[inline(always)]
fn neighbours<S: Simd>(simd: S, stamps: &[u8], cell: usize, stride: usize) -> u8x16<S> {
    let window = &stamps[cell - stride - 1..][..2 * stride + 4];
    let four = |at: usize| u32::from_ne_bytes([window[at], window[at + 1], window[at + 2], window[at + 3]]);
    let rows: u8x16<S> = u32x4::load_array(simd, [four(0), four(stride), four(2 * stride), 0]).to_bytes();
    rows.swizzle_dyn_within_blocks([0, 1, 2, 4, 6, 8, 9, 10, 0, 0, 0, 0, 0, 0, 0, 0])
}
