//! Follows a single corridor with a plain loop. With so few rays, the lists cost more than the branches that they save.
//! The family `queen-serpentine` shows the gain.

use super::stamps::next_level;
use super::{Side, WALL};

/// A corridor's frontier has at most this many cells.
const NARROW: usize = 4;

/// Grows a narrow frontier by up to `most_levels`, and gives the levels and the cells that it has grown by.
/// It stops before the first level that is wide, is empty, or meets the other side, and leaves that one to
/// the lists.
#[inline(never)]
pub fn sprint(
    side: &mut Side,
    own: u8,
    stamps: &mut [u8],
    offsets: &[u32; 8],
    most_levels: usize,
) -> (u32, usize) {
    debug_assert!(side.width <= NARROW);
    let offsets = offsets.map(|offset| offset.cast_signed() >> 3);
    let mut width = side.width;
    let mut level = side.level;
    let mut levels = 0;
    let mut cells = 0;
    // The frontier and the next one take turns in the first entries of the side's list.
    let (mut frontier, mut found) = side.cells.split_at_mut(NARROW);
    'levels: while levels < most_levels {
        let now = own | level;
        let mut new = 0;
        for &from in &frontier[..width] {
            for offset in offsets {
                // A ray passes the cells of this level, and ends at a wall or at an earlier level.
                let mut cell = from.wrapping_add_signed(offset);
                while let stamp = stamps[cell as usize]
                    && stamp != WALL
                    && (stamp & own == 0 || stamp == now)
                {
                    if stamp != now {
                        // The other side's cell, or one too many: undo the level.
                        if stamp != 0 || new == NARROW {
                            found[..new].iter().for_each(|&cell| stamps[cell as usize] = 0);
                            break 'levels;
                        }
                        stamps[cell as usize] = now;
                        found[new] = cell;
                        new += 1;
                    }
                    cell = cell.wrapping_add_signed(offset);
                }
            }
        }
        if new == 0 {
            break;
        }
        std::mem::swap(&mut frontier, &mut found);
        width = new;
        level = next_level(level);
        levels += 1;
        cells += new;
    }
    // After an odd number of turns, the frontier lies in the second half and must come to the front.
    if levels % 2 == 1 {
        found[..width].copy_from_slice(&frontier[..width]);
    }
    side.width = width;
    side.level = level;
    (levels as u32, cells)
}
