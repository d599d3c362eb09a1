//! Records how [walk](super) entered each state (a cell and a set of keys held), so that the path can be
//! reconstructed. Nothing is recorded unless a path is requested.
//!
//! Each state takes four bits: the side by which it was entered, and whether that step picked up a key. A
//! corridor cell (floor with exactly two open sides) needs no record, because a shortest path enters it by
//! one side and leaves by the other.

use super::super::code::{ALL_KEYS, FIRST_KEY, Keys, WALL};
use super::links::{Links, SideSet, neighbour};
use crate::Cell;
use crate::grid::buffer;

const SIDE: u8 = 0b011;
const PICKED_UP: u8 = 0b100;

#[derive(Default)]
pub struct Entries {
    /// Four bits per state. All cells of one key set are contiguous, so the memory pages of key sets that the
    /// search never reaches are never touched. The entries of unvisited states hold stale data.
    halves: Vec<u8>,
    cells: usize,
    /// The cell index of the exit that was reached, the keys held there, and the side by which it was
    /// entered.
    pub exit: (usize, u8, SideSet),
}

impl Entries {
    pub fn footprint(cells: usize) -> usize {
        cells * (ALL_KEYS + 1) / 2
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.halves)
    }

    pub fn make_room(&mut self, cells: usize) {
        self.cells = cells;
        buffer::at_least(&mut self.halves, Self::footprint(cells));
    }

    /// Records that `cell` was entered through the side `back`. `keys` are the keys held after that step.
    #[inline(always)]
    pub fn note(&mut self, cell: usize, keys: u8, back: SideSet, has_picked_up: bool) {
        let entry = back.trailing_zeros() as u8 & SIDE | (PICKED_UP * u8::from(has_picked_up));
        let (byte, shift) = self.place(cell, keys);
        self.halves[byte] = self.halves[byte] & !(15 << shift) | entry << shift;
    }

    /// Fills `path` backwards, starting with the exit in its last element. Returns the keys that were held on
    /// arriving at the first cell of `path`.
    ///
    /// Returns `None` if the records do not form a path. That can happen only if `walk` took over from
    /// another search, and the memory-mapped input file changed in between.
    pub fn retrace(&self, maze: &mut Links, path: &mut [Cell]) -> Option<Keys> {
        let maze = maze.view();
        let (mut index, mut keys, back) = self.exit;
        let steps = maze.steps();
        let mut cell = maze.cell_of(index);
        let mut step = steps[back.trailing_zeros() as usize % 4];
        let mut earlier = path.iter_mut().rev();
        earlier.next().into_iter().for_each(|last| *last = cell);
        for place in earlier {
            index = index.wrapping_add_signed(step);
            cell = neighbour(cell, maze.side_of(step));
            *place = cell;
            if index >= self.cells {
                return None;
            }
            step = match maze.step_on(index, step) {
                Some(step) => step,
                None => {
                    let code = maze.at(index).0;
                    let (byte, shift) = self.place(index, keys);
                    let entry = Some(self.halves[byte] >> shift).filter(|_| code != WALL)?;
                    if entry & PICKED_UP != 0 {
                        keys ^= 1 << code.checked_sub(FIRST_KEY)?;
                    }
                    steps[usize::from(entry & SIDE)]
                }
            };
        }
        Some(keys.into())
    }

    #[inline(always)]
    fn place(&self, cell: usize, keys: u8) -> (usize, usize) {
        let state = usize::from(keys) * self.cells + cell;
        (state / 2, state % 2 * 4)
    }
}
