//! One level of the rays, as two loops without branches: one lists the rays, and one follows them.

use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u32x4, u32x8};

use super::stamps::WALL;
use crate::queen::rules::DIRECTIONS;

/// Which of the directions is straight down.
const DOWN: usize = 6;

/// For each set of directions, its rays side by side: how many rows each goes down, and what else it adds to a cell's
/// ray. Looking that up is quicker than gathering the set's lanes from all eight.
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

/// Tells which of a cell's neighbours are open to one side.
#[derive(Clone, Copy)]
pub struct Neighbours<'a, S> {
    simd: S,
    /// The stamps from the row above, the cell's own and the one below. One check serves for all three.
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

    /// A bit for each of the eight directions.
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

/// Lists a ray from each frontier cell to each open neighbour, and counts them. Gives `None` if they do
/// not fit into `rays`.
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

/// What following a level's rays came to.
pub struct Followed {
    pub steps: usize,
    pub found: usize,
    /// The stamps of all cells that a ray entered or ran into, together.
    pub touched: u8,
    pub complete: bool,
}

/// Steps the `listed` rays until all have ended, or have taken `most` steps. It stamps the cells that they enter with
/// `now`, and writes the new ones to `found`.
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
    // In rounds, so that no round reads what it writes. Otherwise each step would wait for the one before.
    while taken < listed && taken < most {
        // Counts of 8 bits into arrays of 256 need no bounds checks.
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
