//! The `corridors` method, for labyrinths (boards of one-cell-wide corridors) without loops. It finds the
//! only route from the start to the finish, and counts the queen's moves along that route.
//!
//! **The idea.** The shared [corridors](crate::corridors) module removes the dead ends, which leaves only
//! that route, and logs the cells along it. An [`automaton`] then reads the log and counts moves, with one
//! table lookup per cell.
//!
//! **Why it is exact.** The method declines any board on which two open cells touch only at a corner. On the
//! remaining boards every diagonal step has an open cell beside it, so the queen can leave the route only by
//! entering a dead end. Going beyond the first cell of a dead end never saves a move, and the automaton
//! accounts for that first cell.
//!
//! **Gain.** The method takes about 1 ns per cell of the board, whereas `rays` takes 10 ns per cell that it
//! visits. The `queen-labyrinth` family shows the speed-up.

mod automaton;

use fearless_simd::dispatch;

use crate::corridors::{Corridors, DeadEnds, Port};
use crate::engine::Attempt;
use crate::{Cell, Grid, InstructionSet, Method, SearchLog};
use automaton::Automaton;

/// The node indices of the start and the finish in the corridor graph.
const START: usize = 0;
const FINISH: usize = 1;

#[derive(Default)]
pub struct Labyrinth {
    board: DeadEnds,
    /// The cells that the board's text marks as start and finish. The search may run between other cells, if
    /// the caller has used `set_ends`.
    written_ends: Vec<Cell>,
    corridors: Corridors,
    automaton: Automaton,
}

impl Labyrinth {
    pub fn footprint(rows: usize, cols: usize) -> usize {
        match Corridors::takes(rows, cols) {
            true => {
                DeadEnds::footprint(rows, cols)
                    + Corridors::footprint(rows, cols, true)
                    + Automaton::FOOTPRINT
            }
            false => 0,
        }
    }

    pub fn bytes(&self) -> usize {
        self.board.bytes() + self.corridors.bytes() + self.automaton.bytes()
    }

    /// Finds the minimum number of moves between the two `ends`. Returns `Attempt::Unfinished` if the method
    /// does not apply: the board has loops or open cells that touch only at a corner, or it exceeds a limit.
    pub fn search(
        &mut self,
        instruction_set: InstructionSet,
        grid: Grid<'_>,
        ends: [Cell; 2],
        log: &mut SearchLog,
    ) -> Attempt {
        if !Corridors::takes(grid.rows(), grid.cols()) {
            return Attempt::Unfinished;
        }
        log.start(Method::Corridors);
        let Self { board, written_ends, corridors, .. } = self;
        let has_graph = dispatch!(instruction_set, simd => {
            board.read(simd, grid, *b"Xx#", written_ends, ends.len()) && board.may_be_plain_forest(simd) && {
                ends.into_iter().for_each(|end| board.keep(end));
                board.fill(simd);
                corridors.build::<_, true>(simd, board, &ends, log)
            }
        });
        if has_graph { self.count_moves() } else { Attempt::Unfinished }
    }

    /// Follows the route from the start and counts the moves. Returns `Attempt::Unfinished` at a fork,
    /// because a fork remains in the graph only if the board has a loop.
    fn count_moves(&mut self) -> Attempt {
        let Self { corridors, automaton, .. } = self;
        let nodes = &corridors.graph.nodes;
        let mut port = match nodes[START].sides {
            0 => return Attempt::Done(None),
            sides if sides.is_power_of_two() => Port::new(START, sides.trailing_zeros() as usize),
            _ => return Attempt::Unfinished,
        };
        let mut queen = automaton.leave_start(port.side());
        loop {
            queen = automaton.pass_all(queen, corridors.logged_bytes(port));
            let entry = corridors.graph.link(port).to;
            let node = &nodes[entry.node()];
            let onward = node.sides & !(1 << entry.side());
            if entry.node() == FINISH {
                return if onward == 0 { Attempt::Done(Some(queen.moves())) } else { Attempt::Unfinished };
            } else if !onward.is_power_of_two() {
                return Attempt::Unfinished;
            }
            queen = automaton.pass_all(queen, [node.byte & 0xf0 | node.sides].into_iter());
            port = Port::new(entry.node(), onward.trailing_zeros() as usize);
        }
    }
}
