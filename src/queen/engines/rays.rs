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
//! is stamped with its level modulo 5, which is enough: next to a new cell, none is more than two levels old.
//!
//! **Cost.** About 25 instructions for each cell and for each step of a ray, and a byte for each cell.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, mask32x8, u8x16, u8x64, u32x4, u32x8};
use fearless_simd_macros::simd;

use super::blocks::Blocks;
use super::meet::Outcome;
use crate::grid::Cell;
use crate::queen::rules::DIRECTIONS;

/// A cell's stamp is 0, or `WALL`, or the bit of the side that found it together with a bit for the level.
const SIDES: [u8; 2] = [0b01, 0b10];
const WALL: u8 = 0b100;
const FIRST_LEVEL: u8 = 0b1000;
/// All the levels' bits, which no single level has.
const LONG_AGO: u8 = 0b1111_1000;

/// A corridor's frontier has at most this many cells.
const NARROW: usize = 4;

#[derive(Default)]
pub struct Rays {
    /// With a row of walls above and below.
    stamps: Vec<u8>,
    stride: usize,
    sides: [Side; 2],
    /// A ray is the cell that it enters next, times 8, plus its direction.
    rays: Vec<u32>,
    /// Where the next frontier is written.
    spare: Vec<u32>,
}

#[derive(Default)]
struct Side {
    /// The frontier, and room to write past it.
    cells: Vec<u32>,
    width: usize,
    level: u8,
}

impl Side {
    fn frontier(&self) -> &[u32] {
        &self.cells[..self.width]
    }

    fn push(&mut self, cell: u32) {
        match self.cells.get_mut(self.width) {
            Some(slot) => *slot = cell,
            None => self.cells.push(cell),
        }
        self.width += 1;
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
    /// Takes the search over from the blocks. A cell that is closed to both sides is a wall.
    #[simd]
    #[inline(never)]
    pub fn take_over<S: Simd>(&mut self, simd: S, blocks: &mut Blocks) {
        let shape = blocks.shape;
        // An odd number of cache lines, or the cells of a column would crowd into a few of the cache's sets.
        let stride = (shape.stride | 1) * 64;
        let (first, end) = (index_of(Cell::new(0, 0), stride), index_of(Cell::new(shape.rows, 0), stride));
        self.stride = stride;
        self.stamps.resize(end + stride + 4, 0);
        self.stamps[..first].fill(WALL);
        self.stamps[end..].fill(WALL);
        let [zero, wall, first_side, second_side] =
            [0, WALL, SIDES[0] | LONG_AGO, SIDES[1] | LONG_AGO].map(|stamp| u8x64::splat(simd, stamp));
        for (row, stamps) in self.stamps[first..end].chunks_exact_mut(stride).enumerate() {
            let sites = &blocks.sites[shape.block_of(Cell::new(row, 0))..][..shape.stride];
            wall.store_slice(&mut stamps[stride - 64..]);
            for (stamps, site) in stamps.as_chunks_mut().0.iter_mut().zip(sites) {
                let open_to_first = mask8x64::from_bitmask(simd, site.unvisited[0].0[row % 8]);
                let open_to_second = mask8x64::from_bitmask(simd, site.unvisited[1].0[row % 8]);
                let (if_open, if_closed) =
                    (open_to_second.select(zero, second_side), open_to_second.select(first_side, wall));
                open_to_first.select(if_open, if_closed).store_array(stamps);
            }
        }
        for (index, side) in self.sides.iter_mut().enumerate() {
            (side.width, side.level) = (0, FIRST_LEVEL);
            blocks.drain(index, Some(&mut |cell| side.push(index_of(cell, stride) as u32)));
        }
    }

    /// Gives the search back to the blocks.
    #[simd]
    #[inline(never)]
    pub fn hand_back<S: Simd>(&self, simd: S, blocks: &mut Blocks) {
        let (shape, first) = (blocks.shape, index_of(Cell::new(0, 0), self.stride));
        for (row, stamps) in self.stamps[first..].chunks_exact(self.stride).take(shape.rows).enumerate() {
            let sites = &mut blocks.sites[shape.block_of(Cell::new(row, 0))..][..shape.stride];
            for (stamps, site) in stamps.as_chunks().0.iter().zip(sites) {
                let stamps = u8x64::load_array_ref(simd, stamps);
                for (unvisited, side) in site.unvisited.iter_mut().zip(SIDES) {
                    unvisited.0[row % 8] = (stamps & (side | WALL)).simd_eq(0).to_bitmask();
                }
            }
        }
        for (index, side) in self.sides.iter().enumerate() {
            side.frontier().iter().for_each(|&cell| blocks.put(index, cell_of(cell, self.stride)));
        }
    }

    /// How many cells the narrower frontier has in each block that it touches.
    pub fn density(&mut self) -> usize {
        let cells = self.sides[usize::from(self.sides[1].width < self.sides[0].width)].frontier();
        self.rays.resize(self.rays.len().max(cells.len()), 0);
        let blocks = &mut self.rays[..cells.len()];
        for (block, &index) in blocks.iter_mut().zip(cells) {
            let cell = cell_of(index, self.stride);
            *block = ((cell.row / 8 * self.stride + cell.col) / 64) as u32;
        }
        blocks.sort_unstable();
        cells.len() / blocks.chunk_by(u32::eq).count()
    }

    /// Grows the narrower side, level after level, and counts them in `moves`. It pauses with
    /// [`Outcome::Grew`] after about `budget` steps. A level that alone takes more is undone, and gives `None`.
    #[simd]
    #[inline(never)]
    pub fn advance<S: Simd>(&mut self, simd: S, moves: &mut u32, budget: usize) -> Option<Outcome> {
        let Self { stamps, stride, sides, rays, spare } = self;
        let room = 8 * sides[0].width.max(sides[1].width) + budget + 256;
        for list in sides.iter_mut().map(|side| &mut side.cells).chain([&mut *rays, spare]) {
            list.resize(list.len().max(room), 0);
        }
        let (stamps, rays) = (&mut stamps[..], &mut rays[..room]);
        let steps = DIRECTIONS.map(|(down, right)| ((down * *stride as isize + right) * 8) as u32);

        let (mut spent, mut turn) = (0, 0);
        while spent < budget {
            // Equal sides take turns, which lets the processor overlap their levels.
            turn ^= usize::from(sides[1 - turn].width <= sides[turn].width);
            let side = &mut sides[turn];
            if 8 * side.width + 8 > room {
                break;
            }
            if side.width == 1 {
                let levels = sprint(side, SIDES[turn], stamps, &steps, budget - spent);
                (*moves, spent) = (*moves + levels as u32, spent + levels);
            }
            let listed =
                list_rays(Neighbours::new(simd, stamps, *stride, SIDES[turn]), steps, side.frontier(), rays);
            let level = follow_rays(stamps, SIDES[turn] | side.level, &steps, rays, listed, spare);
            let met = level.touched & SIDES[1 - turn] != 0;
            if !level.complete && !met {
                spare[..level.found].iter().for_each(|&cell| stamps[cell as usize] = 0);
                return None;
            }
            (*moves, spent) = (*moves + 1, spent + level.steps);
            if met || level.found == 0 {
                return Some(Outcome::of(met, level.found));
            }
            std::mem::swap(&mut side.cells, spare);
            (side.width, side.level) = (level.found, next_level(side.level));
        }
        Some(Outcome::Grew)
    }
}

/// Tells which of a cell's neighbours are open to one side.
#[derive(Clone, Copy)]
struct Neighbours<'a, S> {
    simd: S,
    /// The stamps from the row above, the cell's own and the one below. One check serves for all three.
    rows: [&'a [u8]; 3],
    to_corner: u32,
    closed: u8,
}

impl<'a, S: Simd> Neighbours<'a, S> {
    #[inline(always)]
    fn new(simd: S, stamps: &'a [u8], stride: usize, side: u8) -> Self {
        let length = stamps.len() - 2 * stride;
        let rows = [&stamps[..length], &stamps[stride..][..length], &stamps[2 * stride..][..length]];
        Self { simd, rows, to_corner: stride as u32 + 1, closed: side | WALL }
    }

    /// A bit for each of [`DIRECTIONS`].
    #[inline(always)]
    fn open(self, cell: u32) -> u64 {
        let corner = (cell - self.to_corner) as usize;
        let four = |row: usize| {
            u32::from_ne_bytes(self.rows[row][corner..corner + 4].try_into().expect("four bytes"))
        };
        let window: u8x16<S> = u32x4::load_array(self.simd, [four(0), four(1), four(2), 0]).to_bytes();
        let around = window.swizzle_dyn_within_blocks([0, 1, 2, 4, 6, 8, 9, 10, 0, 0, 0, 0, 0, 0, 0, 0]);
        (around & self.closed).simd_eq(0).to_bitmask() & 0xff
    }
}

/// Lists a ray from each frontier cell to each open neighbour, and counts them.
#[inline(always)]
fn list_rays<S: Simd>(
    neighbours: Neighbours<'_, S>,
    steps: [u32; 8],
    frontier: &[u32],
    rays: &mut [u32],
) -> usize {
    let simd = neighbours.simd;
    let first_steps = u32x8::load_array(simd, steps) + u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
    let mut listed = 0u32;
    for &cell in frontier {
        let open = neighbours.open(cell);
        let slots = &mut rays[listed as usize..listed as usize + 8];
        (first_steps + cell * 8).compress(mask32x8::from_bitmask(simd, open)).store_slice(slots);
        listed += open.count_ones();
    }
    listed as usize
}

/// What following a level's rays came to.
struct Followed {
    steps: usize,
    found: usize,
    /// The stamps of all cells that a ray entered or ran into, together.
    touched: u8,
    complete: bool,
}

/// Steps the `listed` rays until all have ended or `rays` is full. It stamps the cells that they enter with
/// `now`, and writes the new ones to `found`.
#[inline(always)]
fn follow_rays(
    stamps: &mut [u8],
    now: u8,
    steps: &[u32; 8],
    rays: &mut [u32],
    mut listed: usize,
    found: &mut [u32],
) -> Followed {
    let (mut taken, mut new, mut touched) = (0, 0, 0);
    // In rounds, so that no round reads what it writes. Otherwise each step would wait for the one before.
    while taken < listed {
        // Counts of 8 bits into arrays of 256 need no bounds checks.
        let (round, later) = rays.split_at_mut(listed);
        let (Some(later), Some(fresh)) =
            (later.first_chunk_mut::<256>(), found[new..].first_chunk_mut::<256>())
        else {
            break;
        };
        let round = &round[taken..listed.min(taken + 255)];
        let (mut going_on, mut entered) = (0u8, 0u8);
        for &ray in round {
            let (cell, next) = (ray / 8, ray.wrapping_add(steps[ray as usize % 8]));
            let (stamp, ahead) = (stamps[cell as usize], stamps[next as usize / 8]);
            stamps[cell as usize] = now;
            (fresh[usize::from(entered)], later[usize::from(going_on)]) = (cell, next);
            touched |= stamp | ahead;
            entered += u8::from(stamp == 0);
            going_on += u8::from(ahead & !now == 0);
        }
        (taken, listed, new) =
            (taken + round.len(), listed + usize::from(going_on), new + usize::from(entered));
    }
    Followed { steps: taken, found: new, touched, complete: taken == listed }
}

/// Grows a narrow frontier along its corridor, where lists cost more than the branches that they save. It
/// stops before the first level that is wide, empty or the last, and gives the number of levels.
#[inline(never)]
fn sprint(side: &mut Side, own: u8, stamps: &mut [u8], steps: &[u32; 8], most_levels: usize) -> usize {
    let steps = steps.map(|step| step.cast_signed() >> 3);
    let (mut width, mut level, mut levels) = (side.width, side.level, 0);
    let (mut frontier, mut found) = side.cells.split_at_mut(NARROW);
    'levels: while levels < most_levels {
        let (now, mut new) = (own | level, 0);
        for &from in &frontier[..width] {
            for step in steps {
                let mut cell = from.wrapping_add_signed(step);
                while let stamp = stamps[cell as usize]
                    && stamp != WALL
                    && (stamp & own == 0 || stamp == now)
                {
                    if stamp != now {
                        if stamp != 0 || new == NARROW {
                            found[..new].iter().for_each(|&cell| stamps[cell as usize] = 0);
                            break 'levels;
                        }
                        (stamps[cell as usize], found[new], new) = (now, cell, new + 1);
                    }
                    cell = cell.wrapping_add_signed(step);
                }
            }
        }
        if new == 0 {
            break;
        }
        (frontier, found, width, level, levels) = (found, frontier, new, next_level(level), levels + 1);
    }
    if levels % 2 == 1 {
        found[..width].copy_from_slice(&frontier[..width]);
    }
    (side.width, side.level) = (width, level);
    levels
}

fn next_level(level: u8) -> u8 {
    (level << 1).max(FIRST_LEVEL)
}
