//! Remembers where corridors lead, so that the key sets which come later need not follow them cell by cell.
//!
//! It is a small cache, since it pays in the mazes whose floors cross the same few corridors again and again.
//! Walling up a dead end can only lengthen a corridor, so what it holds stays true until the maze is linked anew.

use crate::grid::buffer;

const SLOTS: usize = 1 << 10;

/// How far a corridor has been followed.
#[derive(Clone, Copy, Default)]
pub struct Stretch {
    pub cell: u32,
    /// The last step, as an offset.
    pub step: i32,
    pub length: u16,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The cell and the side that the corridor begins at.
    origin: u32,
    /// A slot of an earlier generation is empty.
    generation: u16,
    stretch: Stretch,
}

#[derive(Default)]
pub struct Shortcuts {
    slots: Vec<Slot>,
    generation: u16,
}

impl Shortcuts {
    pub const FOOTPRINT: usize = SLOTS * size_of::<Slot>();

    pub fn forget(&mut self) {
        self.generation = self.generation.wrapping_add(1).max(1);
        if self.generation == 1 {
            self.slots.clear();
            buffer::resize(&mut self.slots, SLOTS, Slot::default());
        }
    }

    #[inline(always)]
    pub fn get(&self, cell: usize, side: usize) -> Option<Stretch> {
        let (origin, index) = place(cell, side);
        let slot = &self.slots[index];
        (slot.origin == origin && slot.generation == self.generation).then_some(slot.stretch)
    }

    #[inline(always)]
    pub fn put(&mut self, cell: usize, side: usize, stretch: Stretch) {
        let (origin, index) = place(cell, side);
        self.slots[index] = Slot { origin, generation: self.generation, stretch };
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.slots)
    }
}

// One row with its walls is the most padding that a maze can have.
const _: () =
    assert!(4 * (3 * (crate::maze::rules::MAX_CELLS + 2) + 64) <= u32::MAX as usize, "an origin fits");

#[inline(always)]
fn place(cell: usize, side: usize) -> (u32, usize) {
    let origin = (4 * cell + side) as u32;
    (origin, (origin.wrapping_mul(0x9e37_79b1) >> (32 - SLOTS.ilog2())) as usize)
}
