//! A fast path of the `rays` method that follows a single corridor with an ordinary loop, and is entered when
//! a frontier has just one cell. The `rays` method normally keeps its rays (queen moves in progress) in
//! lists, to avoid branches. A corridor has so few rays that the lists cost more than the branches. The
//! `queen-serpentine` family shows the speed-up.

use super::stamps::next_level;
use super::{Side, WALL};

/// The largest frontier, in cells, that `sprint` handles.
const NARROW: usize = 4;

/// Expands a frontier of at most `NARROW` cells by up to `most_levels` BFS levels. Returns the number of
/// levels completed and the number of cells found.
///
/// Stops before the first level that has more than `NARROW` cells, is empty, or meets the other side of the
/// bidirectional search. The caller handles that level with the general list-based code.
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
    // The first `2 * NARROW` entries of the side's list serve as a double buffer for the current frontier and
    // the next.
    let (mut frontier, mut found) = side.cells.split_at_mut(NARROW);
    'levels: while levels < most_levels {
        let now = own | level;
        let mut new = 0;
        for &from in &frontier[..width] {
            for offset in offsets {
                // A ray passes through cells of the current level, and stops at a wall or at a cell of an
                // earlier level.
                let mut cell = from.wrapping_add_signed(offset);
                while let stamp = stamps[cell as usize]
                    && stamp != WALL
                    && (stamp & own == 0 || stamp == now)
                {
                    if stamp != now {
                        // Undo this level if the cell belongs to the other side, or if the new frontier would
                        // exceed `NARROW` cells.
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
    // After an odd number of levels the frontier is in the second buffer, so copy it to the front of the
    // list.
    if levels % 2 == 1 {
        found[..width].copy_from_slice(&frontier[..width]);
    }
    side.width = width;
    side.level = level;
    (levels as u32, cells)
}
