//! How the [walk](super) has entered each state, which is kept only when a path is wanted.
//!
//! A state takes half a byte: the side that it came in by, and whether it picked a key up there. Corridor cells
//! need nothing, since a shortest path goes straight through them.

use super::super::code::{ALL_KEYS, FIRST_KEY, Keys, WALL};
use super::links::{Links, SideSet, neighbour};
use crate::Cell;
use crate::grid::buffer;

const SIDE: u8 = 0b011;
const PICKED_UP: u8 = 0b100;

#[derive(Default)]
pub struct Entries {
    /// One floor after another, so that the pages of the floors which nobody comes to cost nothing. The entries of
    /// unvisited states are stale.
    halves: Vec<u8>,
    cells: usize,
    /// The exit that was reached, the keys that were held, and the side that it was entered by.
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

    /// `keys` are those that are held after the step.
    #[inline(always)]
    pub fn note(&mut self, cell: usize, keys: u8, back: SideSet, has_picked_up: bool) {
        let entry = back.trailing_zeros() as u8 & SIDE | (PICKED_UP * u8::from(has_picked_up));
        let (byte, shift) = self.place(cell, keys);
        self.halves[byte] = self.halves[byte] & !(15 << shift) | entry << shift;
    }

    /// Fills `path` from its end, where the exit goes, and gives the keys with which its first cell was come to.
    ///
    /// It can lose its way only if the walk took over from a search of a mapped file that has changed since.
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
