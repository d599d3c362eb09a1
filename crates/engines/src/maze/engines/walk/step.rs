//! The two ways in which `walk` advances a state (a cell and a set of keys held): stepping onto a
//! neighbouring cell, and jumping along a corridor. A state that jumps waits in the timing wheel (`Wheel`, a
//! circular array with one bucket per move) until the move at which it arrives.

use super::super::code::{EXIT, FIRST_DOOR, FIRST_KEY, SUBSETS};
use super::Earlier;
use super::entries::Entries;
use super::links::{SideSet, View, opposite};

/// The number of slots in the timing wheel, one for each bit of `Wheel::occupied`. Every jump is shorter than
/// this, so it cannot wrap around the wheel.
pub const SLOTS: usize = 64;

#[derive(Clone, Copy, Default)]
pub struct State {
    pub cell: u32,
    pub keys: u8,
    /// The sides of the cell that are still to be tried. For a state that waits in the `Wheel`, this is
    /// instead the side by which it will enter the cell.
    pub sides: SideSet,
}

#[derive(Clone, Copy, Default)]
pub struct WalkTally {
    /// `visited` counts the states that the search has visited. `passed` counts the corridor cells that
    /// jumping states have passed up to the current move.
    pub visited: usize,
    pub passed: usize,
    /// All jumps together may scan at most `head_start + 2 * (visited + passed)` corridor cells. `followed`
    /// counts the cells that they have scanned so far.
    pub head_start: usize,
    pub followed: usize,
}

/// A timing wheel of the states that are jumping along a corridor. A state that arrives at move `m` waits in
/// slot `m % SLOTS`.
pub struct Wheel {
    pub slots: [Vec<State>; SLOTS],
    pub occupied: u64,
    pub count: usize,
}

/// Moves states onto cells: applies the rules for keys and doors, and filters out states that were already
/// visited.
pub struct StateVisitor<'a, const IS_TRACING: bool> {
    pub maze: View<'a>,
    pub seen: &'a mut [u64],
    /// The cell of each visited state. Cells are appended only while the vector has spare capacity.
    pub seen_cells: &'a mut Vec<u32>,
    pub letters: u8,
    pub earlier: Option<Earlier<'a>>,
    pub entries: &'a mut Entries,
}

/// Returned as an `Err` to stop the search when a step reaches an exit.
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

    /// Tries to jump from the cell `from` along the corridor behind `side`. `moves` is the move at which the
    /// state would enter the corridor's first cell. Returns `false` if the jump would be too short, in which
    /// case the caller must take a normal step.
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

    /// Enters `cell` through its side `back`, holding `keys`. Returns the new state, or `None` if the cell is
    /// a locked door or the state was already visited. Returns `Err(Exit)` if the cell is an exit.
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
