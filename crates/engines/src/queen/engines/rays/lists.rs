//! Computes one BFS level of the `rays` method with two branch-free loops. `list_rays` creates the rays that
//! leave the frontier, and `follow_rays` advances them.
//!
//! A *ray* is a queen's move in progress, encoded as `8 * cell index + direction`. A *step* advances one ray
//! by one cell. A cell's *stamp* is a byte that says whether the cell is a wall, and otherwise which side of
//! the bidirectional search has visited it and at which level.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u32x4, u32x8};

use super::stamps::WALL;
use crate::queen::rules::DIRECTIONS;

/// The index in `DIRECTIONS` of the direction straight down.
const DOWN: usize = 6;

/// A lookup table from an 8-bit mask of directions to the first step in each of those directions, with one
/// step per lane, starting at lane 0. An entry's first array holds each step's row offset, and its second
/// array holds `8 * column offset + direction`, to match the encoding of a ray. This lookup is faster than
/// selecting the wanted lanes from a vector of all eight directions.
static FIRST_STEPS: [[[u32; 8]; 2]; 256] = {
    let mut table = [[[0; 8]; 2]; 256];
    let mut set = 0_usize;
    while set < table.len() {
        let mut left = set;
        let mut lane = 0;
        while left != 0 {
            let direction = left.trailing_zeros() as usize;
            let (down, right) = DIRECTIONS[direction];
            table[set][0][lane] = down as u32;
            table[set][1][lane] = (8 * right + direction as isize) as u32;
            left = left & (left - 1);
            lane += 1;
        }
        set += 1;
    }
    table
};

/// Finds the neighbours of a cell that one side of the search may enter: those that are neither walls nor
/// already visited by that side.
#[derive(Clone, Copy)]
pub struct Neighbours<'a, S> {
    simd: S,
    /// Three views of the stamps, offset by one row each, for the rows above, at and below a cell. They have
    /// equal lengths, so one bounds check covers all three.
    rows: [&'a [u8]; 3],
    to_corner: u32,
    closed: u8,
}

impl<'a, S: Simd> Neighbours<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, stamps: &'a [u8], stride: usize, side: u8) -> Self {
        let length = stamps.len() - 2 * stride;
        let rows = [&stamps[..length], &stamps[stride..][..length], &stamps[2 * stride..][..length]];
        Self { simd, rows, to_corner: stride as u32 + 1, closed: side | WALL }
    }

    /// Returns a mask with a bit for each of the eight directions in which the neighbour of `cell` may be
    /// entered.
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

/// Writes to `rays` one ray from each frontier cell to each of its open neighbours. Returns the number of
/// rays, or `None` if they do not fit.
#[inline(always)]
pub fn list_rays<S: Simd>(
    neighbours: Neighbours<'_, S>,
    offsets: [u32; 8],
    frontier: &[u32],
    rays: &mut [u32],
) -> Option<usize> {
    let simd = neighbours.simd;
    let band = u32x8::splat(simd, offsets[DOWN]);
    let mut listed = 0u32;
    for &cell in frontier {
        let open = neighbours.open(cell);
        let slots = rays.get_mut(listed as usize..listed as usize + 8)?;
        let [down, rest] = &FIRST_STEPS[open as usize];
        (u32x8::load_array_ref(simd, down) * band + u32x8::load_array_ref(simd, rest) + cell * 8)
            .store_slice(slots);
        listed += open.count_ones();
    }
    Some(listed as usize)
}

/// The result of `follow_rays` for one BFS level.
pub struct Followed {
    pub steps: usize,
    pub found: usize,
    /// The bitwise OR of the stamps of all cells that a ray entered or was stopped by.
    pub touched: u8,
    pub complete: bool,
}

/// Advances the first `listed` entries of `rays` until all rays have stopped or `most` steps have been taken
/// in total. Stamps every cell that a ray enters with `now`, and writes the newly visited cells to `found`.
#[inline(always)]
pub fn follow_rays(
    stamps: &mut [u8],
    now: u8,
    offsets: &[u32; 8],
    rays: &mut [u32],
    mut listed: usize,
    most: usize,
    found: &mut [u32],
) -> Followed {
    let mut taken = 0;
    let mut new = 0;
    let mut touched = 0;
    // Process the rays in rounds, so that no round reads a list entry that it writes. Otherwise each step
    // would have to wait for the previous one.
    while taken < listed && taken < most {
        // The counters are `u8` and the output arrays have 256 entries, so indexing needs no bounds checks.
        let (round, later) = rays.split_at_mut(listed);
        let (Some(later), Some(fresh)) =
            (later.first_chunk_mut::<256>(), found[new..].first_chunk_mut::<256>())
        else {
            break;
        };
        let round = &round[taken..listed.min(most).min(taken + 255)];
        let mut going_on = 0u8;
        let mut entered = 0u8;
        for &ray in round {
            let cell = ray / 8;
            let next = ray.wrapping_add(offsets[ray as usize % 8]);
            let stamp = stamps[cell as usize];
            let ahead = stamps[next as usize / 8];
            debug_assert!(stamp != WALL, "a ray has entered a wall");
            stamps[cell as usize] = now;
            fresh[usize::from(entered)] = cell;
            later[usize::from(going_on)] = next;
            touched |= stamp | ahead;
            entered += u8::from(stamp == 0);
            going_on += u8::from(ahead & !now == 0);
        }
        taken += round.len();
        listed += usize::from(going_on);
        new += usize::from(entered);
    }
    Followed { steps: taken, found: new, touched, complete: taken == listed }
}
