//! A finite automaton that counts a queen's moves along a corridor.
//!
//! The next cell of a corridor is entered from the current cell, diagonally from the cell before it, or from the first cell
//! of a dead end beside the current cell. So the automaton's state is how the last two cells were reached, relative to the
//! moves so far. Its input is the current cell's [byte](crate::corridors::Corridors). A transition is worked out when it is
//! first needed, since a labyrinth uses only a few hundred of them.
//!
//! ```text
//!   S . X X      The corridor turns at every cell, but the first move runs along
//!   X . . X      the diagonal and cuts two corners. So F takes two moves.
//!   X X . F
//! ```

use crate::corridors::SIDES;
use crate::grid::buffer;

/// Fewer states than this can occur.
const MOST_STATES: usize = 256;

/// A direction as a bit: one for each pair `(down, right)`, each from -1 to 1.
fn ray(down: isize, right: isize) -> u16 {
    1 << (3 * (down + 1) + right + 1)
}

/// The direction of a step through this side.
fn straight(side: usize) -> u16 {
    ray(SIDES[side].0, SIDES[side].1)
}

/// The direction that two steps through these sides add up to, if they turn a corner.
fn diagonal(first: usize, second: usize) -> Option<u16> {
    (first / 2 != second / 2).then(|| ray(SIDES[first].0 + SIDES[second].0, SIDES[first].1 + SIDES[second].1))
}

/// The fewest moves to a cell, and the directions in which the last of those moves can go on.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Reach {
    moves: i8,
    rays: u16,
}

impl Reach {
    /// How the next cell in this direction is reached through this one.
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

/// Moves count from those of the current cell.
#[derive(Clone, Copy, PartialEq, Eq)]
struct AutomatonState {
    before: Reach,
    here: Reach,
    /// The side through which the step from the cell before went.
    heading: usize,
}

impl AutomatonState {
    /// The state at the next cell, and the moves that this adds.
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

/// A queen on her way: the number of her state times 256, and her moves so far.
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
    /// The number of the next state times 256. No state has the number 0, which marks a transition that is not known yet.
    state: u32,
    moves: i32,
}

#[derive(Default)]
pub struct Automaton {
    /// State `n` is entry `n - 1`.
    states: Vec<AutomatonState>,
    /// By the number of a state times 256, plus a byte.
    transitions: Vec<Transition>,
}

impl Automaton {
    pub const FOOTPRINT: usize = MOST_STATES * (256 * size_of::<Transition>() + size_of::<AutomatonState>());

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.states) + buffer::bytes(&self.transitions)
    }

    /// The queen on the cell beyond this side of the start.
    pub fn leave_start(&mut self, side: usize) -> Queen {
        let state = AutomatonState {
            before: Reach { moves: -1, rays: 0 },
            here: Reach { moves: 0, rays: straight(side) },
            heading: side,
        };
        Queen { state: self.number_of(state), moves: 1 }
    }

    /// Takes the queen through the cells with these bytes, onto the cell after them.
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
