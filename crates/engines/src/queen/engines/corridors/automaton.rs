//! A finite automaton that counts a queen's moves along a corridor.
//!
//! The queen can enter the next cell of a corridor in three ways: from the current cell, diagonally from the
//! previous cell, or from the first cell of a dead end that branches off the current cell. The automaton's
//! state therefore records how the last two cells were reached, with move counts relative to the total so
//! far. Its input is the current cell's [byte](crate::corridors::Corridors), or *neighbour byte*. The low
//! four bits mark the two sides by which the corridor passes, and the high four mark all open sides.
//! Transitions are computed on first use, because a labyrinth needs only a few hundred of them.
//!
//! ```text
//!   S . X X      The corridor turns at every cell, but the first move runs along
//!   X . . X      the diagonal and cuts two corners. So F takes two moves.
//!   X X . F
//! ```

use crate::corridors::SIDES;
use crate::grid::buffer;

/// An exclusive upper bound on the number of states that the automaton can reach.
const MOST_STATES: usize = 256;

/// Encodes the direction `(down, right)` as a single bit. Both components range from -1 to 1.
fn ray(down: isize, right: isize) -> u16 {
    1 << (3 * (down + 1) + right + 1)
}

/// Returns the direction bit of a step through the given side of a cell, where `side` is an index into
/// `SIDES`.
fn straight(side: usize) -> u16 {
    ray(SIDES[side].0, SIDES[side].1)
}

/// Returns the direction bit of the diagonal formed by a step through side `first` and then side `second`, or
/// `None` if the two steps are not perpendicular.
fn diagonal(first: usize, second: usize) -> Option<u16> {
    (first / 2 != second / 2).then(|| ray(SIDES[first].0 + SIDES[second].0, SIDES[first].1 + SIDES[second].1))
}

/// How a cell is best reached: the minimum number of moves, and a mask of the directions that the last of
/// those moves can have. Continuing in one of those directions adds no move.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Reach {
    moves: i8,
    rays: u16,
}

impl Reach {
    /// Returns the `Reach` of the neighbouring cell in direction `ray`, when the queen gets there through
    /// this cell.
    fn along(self, ray: u16) -> Self {
        Self { moves: self.moves + i8::from(self.rays & ray == 0), rays: ray }
    }

    fn best(self, other: Self) -> Self {
        match self.moves == other.moves {
            true => Self { moves: self.moves, rays: self.rays | other.rays },
            false => std::cmp::min_by_key(self, other, |reach| reach.moves),
        }
    }
}

/// How the previous cell and the current cell were reached. Move counts are relative to the current cell, so
/// `here.moves` is 0.
#[derive(Clone, Copy, PartialEq, Eq)]
struct AutomatonState {
    before: Reach,
    here: Reach,
    /// The direction of the step from the previous cell to the current cell, as an index into `SIDES`.
    heading: usize,
}

impl AutomatonState {
    /// Given the current cell's neighbour byte, returns the state at the next cell and the number of moves
    /// that the step adds.
    fn after(self, byte: u8) -> (Self, i8) {
        let back = self.heading ^ 1;
        let onward = (byte & !(1 << back)).trailing_zeros() as usize;
        let neighbour = |side: usize| {
            let from_here = self.here.along(straight(side));
            diagonal(self.heading, side).map_or(from_here, |ray| from_here.best(self.before.along(ray)))
        };
        let mut next = neighbour(onward);
        for side in (0..4).filter(|&side| byte >> (4 + side) & 1 == 1 && side != onward && side != back) {
            let ray = diagonal(side ^ 1, onward).unwrap_or(straight(onward));
            next = next.best(Reach { moves: neighbour(side).moves + 1, rays: ray });
        }
        let before = Reach { moves: self.here.moves - next.moves, ..self.here };
        (Self { before, here: Reach { moves: 0, ..next }, heading: onward }, next.moves)
    }
}

/// The queen's progress along a corridor: the automaton's state number times 256 (the state's offset in the
/// transition table), and the number of moves so far.
#[derive(Clone, Copy)]
pub struct Queen {
    state: u32,
    moves: i32,
}

impl Queen {
    pub fn moves(self) -> u32 {
        self.moves as u32
    }
}

#[derive(Clone, Copy, Default)]
struct Transition {
    /// The number of the next state times 256. States are numbered from 1, and 0 marks a transition that has
    /// not been computed yet.
    state: u32,
    moves: i32,
}

#[derive(Default)]
pub struct Automaton {
    /// The states discovered so far. State number `n` is at index `n - 1`.
    states: Vec<AutomatonState>,
    /// The transition table, indexed by `256 * state number + input byte`.
    transitions: Vec<Transition>,
}

impl Automaton {
    pub const FOOTPRINT: usize = MOST_STATES * (256 * size_of::<Transition>() + size_of::<AutomatonState>());

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.states) + buffer::bytes(&self.transitions)
    }

    /// Returns the queen's progress after her first step, which leaves the start cell through `side`.
    pub fn leave_start(&mut self, side: usize) -> Queen {
        let state = AutomatonState {
            before: Reach { moves: -1, rays: 0 },
            here: Reach { moves: 0, rays: straight(side) },
            heading: side,
        };
        Queen { state: self.number_of(state), moves: 1 }
    }

    /// Advances `queen` through the corridor cells whose neighbour bytes are `bytes`. Returns her progress at
    /// the cell after the last of them.
    #[inline(always)]
    pub fn pass_all(&mut self, mut queen: Queen, bytes: impl Iterator<Item = u8>) -> Queen {
        for byte in bytes {
            let mut transition = self.transitions[usize::from(byte)..][queen.state as usize];
            if transition.state == 0 {
                transition = self.learn(queen.state, byte);
            }
            queen = Queen { state: transition.state, moves: queen.moves + transition.moves };
        }
        queen
    }

    #[cold]
    #[inline(never)]
    fn learn(&mut self, state: u32, byte: u8) -> Transition {
        let (next, moves) = self.states[state as usize / 256 - 1].after(byte);
        let transition = Transition { state: self.number_of(next), moves: moves.into() };
        self.transitions[state as usize + usize::from(byte)] = transition;
        transition
    }

    fn number_of(&mut self, state: AutomatonState) -> u32 {
        let index = self.states.iter().position(|&known| known == state).unwrap_or_else(|| {
            self.states.push(state);
            buffer::resize(&mut self.transitions, (self.states.len() + 1) * 256, Transition::default());
            self.states.len() - 1
        });
        (index as u32 + 1) * 256
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_way_leads_to_more_states_than_the_footprint_allows() {
        let mut automaton = Automaton::default();
        (0..4).for_each(|side| _ = automaton.leave_start(side));
        let mut done = 0;
        while let Some(&state) = automaton.states.get(done) {
            let back = state.heading ^ 1;
            for onward in (0..4).filter(|&side| side != back) {
                let way = 1 << back | 1 << onward;
                for open in (0..16).filter(|open| open & way == way) {
                    automaton.number_of(state.after(open << 4 | way).0);
                }
            }
            assert!(automaton.states.len() < MOST_STATES);
            done += 1;
        }
    }
}
