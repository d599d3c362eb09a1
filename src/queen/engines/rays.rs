//! One level of the search, a cell at a time but without branches, for frontiers of a few scattered cells.
//!
//! **The idea.** In a labyrinth a level finds two or three cells in each place, and a block of 512 is
//! wasted on them. What makes the textbook slow there is that no branch can be predicted. Here each
//! frontier cell looks at its 3×3 neighbourhood and lists a ray for each unvisited neighbour. Then one
//! loop takes a step of each listed ray, and lists it again if the next cell is unvisited too. A list
//! grows by writing always and counting conditionally.
//!
//! ```text
//!   X X X X      Q lists two rays, east and south-east. The first finds 1 and ends at the
//!   v Q 1 X      wall. The second finds 2, is listed again, and finds 3. The visited cell v
//!   X X 2 X      gets no ray.
//!   X X X 3
//! ```
//!
//! **Why it is exact.** As in [`blocks`](super::blocks): rays stop only at walls and earlier levels.
//!
//! **Cost.** A few nanoseconds for each step of each ray, whatever the board's size.

use fearless_simd::prelude::*;
use fearless_simd::{mask32x8, u32x8};

use super::meet::{Frontier, Level, Outcome};
use super::plane::{Block, Cells, Shape};
use crate::grid::bits::ones;
use crate::queen::rules::DIRECTIONS;

const NORTH: usize = 1;
const SOUTH: usize = 6;

#[derive(Default)]
pub struct Rays {
    /// A ray is the cell that it enters next, times 8, plus its direction.
    rays: Vec<u32>,
    found: Vec<u32>,
    steps: Steps,
}

/// What a step adds to a cell: by whether the cell is in a block's first, last or another column, by its
/// row in the block, and by direction.
#[derive(Default)]
struct Steps {
    stride: usize,
    table: [[[u32; 8]; 8]; 3],
}

impl Steps {
    fn new(stride: usize) -> Self {
        let step = |col: isize, row: isize, (down, right): (isize, isize)| {
            let (to_row, to_col) = (row + down, col + right);
            let blocks = to_row.div_euclid(8) * stride as isize + to_col.div_euclid(64);
            (blocks * 512 + (to_row.rem_euclid(8) - row) * 64 + to_col.rem_euclid(64) - col) as u32
        };
        let rows =
            |col| std::array::from_fn(|row| DIRECTIONS.map(|direction| step(col, row as isize, direction)));
        Self { stride, table: [1, 0, 63].map(rows) }
    }

    #[inline(always)]
    fn from(&self, cell: u32) -> &[u32; 8] {
        let edge = usize::from(cell % 64 == 0) + 2 * usize::from(cell % 64 == 63);
        &self.table[edge][cell as usize / 64 % 8]
    }
}

impl Rays {
    pub fn fit(&mut self, shape: Shape) {
        if self.steps.stride != shape.stride {
            self.steps = Steps::new(shape.stride);
        }
    }

    /// Gives `None`, with nothing changed, if the level takes more than `budget` steps.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        level: &mut Level<'_>,
        frontier: &mut Frontier,
        budget: usize,
    ) -> Option<Outcome> {
        frontier.list_cells(simd);
        let room = budget.max(8 * frontier.cells.len()) + 8;
        if self.rays.len() < room {
            self.rays.resize(room, 0);
            self.found.resize(room, 0);
        }
        let blocks = level.shape.blocks;
        let (rays, found, steps) = (&mut self.rays[..room], &mut self.found[..room], &self.steps);
        let (unvisited, found_plane) = (&mut level.unvisited[..blocks], &mut level.found[..blocks]);

        let directions = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        let mut listed = 0;
        for &cell in &frontier.cells {
            let open = open_neighbours(unvisited, cell, steps);
            let all = (u32x8::load_array_ref(simd, steps.from(cell)) + cell) << 3 | directions;
            all.compress(mask32x8::from_bitmask(simd, open)).store_slice(&mut rays[listed..][..8]);
            listed += open.count_ones() as usize;
        }

        let (mut taken, mut new) = (0, 0);
        while taken < listed && listed < room {
            let (cell, direction) = (rays[taken] >> 3, rays[taken] & 7);
            found[new] = cell;
            new += usize::from(!found_plane.has(cell));
            found_plane.set(cell);
            let next = cell.wrapping_add(steps.from(cell)[direction as usize]);
            rays[listed] = next << 3 | direction;
            listed += usize::from(unvisited.has(next));
            taken += 1;
        }
        if taken < listed {
            found[..new].iter().for_each(|&cell| *found_plane.word_mut(cell) = 0);
            return None;
        }

        let (mut met, mut spread, mut last_block) = (false, 0, 0);
        for &cell in &found[..new] {
            *found_plane.word_mut(cell) = 0;
            unvisited.unset(cell);
            met |= !level.others.has(cell);
            spread += usize::from(std::mem::replace(&mut last_block, cell / 512) != cell / 512);
        }
        frontier.cells.clear();
        frontier.cells.extend_from_slice(&found[..new]);
        (frontier.size, frontier.spread) = (new, spread);
        Some(Outcome::of(met, frontier))
    }
}

/// A bit for each direction in which the next cell is unvisited.
#[inline(always)]
fn open_neighbours(unvisited: &[Block], cell: u32, steps: &Steps) -> u64 {
    let (steps, col) = (steps.from(cell), cell % 64);
    let neighbour = |direction: usize| cell.wrapping_add(steps[direction]);
    if col == 0 || col == 63 {
        return ones(0xff)
            .fold(0, |open, direction| open | u64::from(unvisited.has(neighbour(direction))) << direction);
    }
    let three = |cell: u32| unvisited.word(cell) >> (col - 1) & 0b111;
    // The cell itself is visited, so its bit is clear, and adding the west bit to itself moves it there.
    let beside = three(cell);
    three(neighbour(NORTH)) | (beside + (beside & 1)) << 2 | three(neighbour(SOUTH)) << 5
}
