//! One step of the walk: onto a cell, or along a corridor and onto the timing wheel.

use super::super::code::{EXIT, FIRST_DOOR, FIRST_KEY, SUBSETS};
use super::Earlier;
use super::entries::Entries;
use super::links::{SideSet, View, opposite};

/// A jump is shorter than one turn of the wheel, whose slots are the bits of a word.
pub const SLOTS: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct State {
    pub cell: u32,
    pub keys: u8,
    /// The sides that are left to try. While the state is on the wheel, the side that it comes in by.
    pub sides: SideSet,
}

#[derive(Clone, Copy, Default)]
pub struct WalkTally {
    /// The states that have been visited, and the corridor cells that those on the wheel have passed by now.
    pub visited: usize,
    pub passed: usize,
    /// How many cells jumps may pass besides twice that many, and how many they have.
    pub head_start: usize,
    pub followed: usize,
}

/// The states that are in the middle of a jump, by the move at which they arrive.
pub struct Wheel {
    pub slots: [Vec<State>; SLOTS],
    pub occupied: u64,
    pub count: usize,
}

/// Lets states onto cells, and keeps those that are new for the next level.
pub struct StateVisitor<'a, const IS_TRACING: bool> {
    pub maze: View<'a>,
    pub seen: &'a mut [u64],
    /// This takes cells until its capacity is used up.
    pub seen_cells: &'a mut Vec<u32>,
    pub letters: u8,
    pub earlier: Option<Earlier<'a>>,
    pub entries: &'a mut Entries,
}

/// A step has reached an exit.
pub struct Exit;

impl<const IS_TRACING: bool> StateVisitor<'_, IS_TRACING> {
    #[inline(always)]
    fn has_seen(&self, cell: usize, keys: u8) -> bool {
        self.seen[cell] >> (keys % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn was_visited_earlier(&self, cell: usize, keys: u8) -> bool {
        self.earlier.is_some_and(|earlier| earlier(self.maze.cell_of(cell), keys.into()))
    }

    /// Sends a state along the corridor beyond this side, whose first cell it would enter at this move. Says
    /// whether the corridor was long enough for that.
    #[inline(always)]
    pub fn jump(
        &mut self,
        from: usize,
        side: usize,
        keys: u8,
        moves: u32,
        wheel: &mut Wheel,
        tally: &mut WalkTally,
    ) -> bool {
        let allowed = tally.head_start + 2 * (tally.visited + tally.passed) - tally.followed;
        let Some(jump) = self.maze.follow(from, side, allowed.min(SLOTS - 1)) else {
            return false;
        };
        tally.followed += jump.length;
        if self.maze.is_dead_end(jump.cell, jump.side) {
            self.maze.close(from, side);
        } else if !self.has_seen(jump.cell, keys) {
            wheel.push(
                moves as usize - 1 + jump.length,
                State { cell: jump.cell as u32, keys, sides: opposite(jump.side) },
            );
        }
        true
    }

    /// Steps onto a cell by the side `back`. Gives the state there, unless a door is shut or it is not new.
    #[inline(always)]
    pub fn enter(&mut self, cell: usize, mut keys: u8, back: SideSet) -> Result<Option<State>, Exit> {
        let (code, open) = self.maze.at(cell);
        let mut sides = open & !back;
        let held = keys;
        match code {
            ..EXIT => {}
            EXIT => {
                self.entries.exit = (cell, keys, back);
                return Err(Exit);
            }
            FIRST_KEY.. => {
                let key = 1 << (code - FIRST_KEY) & self.letters & !keys;
                if key != 0 {
                    keys |= key;
                    sides = open;
                    if self.was_visited_earlier(cell, keys) {
                        return Ok(None);
                    }
                }
            }
            _ if keys >> (code - FIRST_DOOR) & 1 == 0 => return Ok(None),
            _ => {}
        }
        if self.has_seen(cell, keys) {
            return Ok(None);
        }
        self.seen[cell] |= SUBSETS[usize::from(keys % 64)];
        if self.seen_cells.len() < self.seen_cells.capacity() {
            self.seen_cells.push(cell as u32);
        }
        if IS_TRACING {
            self.entries.note(cell, keys, back, keys != held);
        }
        Ok(Some(State { cell: cell as u32, keys, sides }))
    }
}

impl Wheel {
    #[inline(always)]
    fn push(&mut self, moves: usize, state: State) {
        self.slots[moves % SLOTS].push(state);
        self.occupied |= 1 << (moves % SLOTS);
        self.count += 1;
    }

    #[inline(always)]
    pub fn empty(&mut self, slot: usize) {
        self.occupied &= !(1 << slot);
        self.count -= self.slots[slot].len();
        self.slots[slot].clear();
    }
}
