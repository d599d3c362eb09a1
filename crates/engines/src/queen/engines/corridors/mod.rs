//! A queen in a labyrinth without loops: finds the one way from the start to the finish, and counts her moves along it.
//!
//! **The idea.** The shared [corridors](crate::corridors) leave only that way, and a log of its cells. An [`automaton`] reads
//! the log, with one table lookup for each cell.
//!
//! **Why it is exact.** The method declines a board on which two open cells touch only at a corner. Every diagonal step then
//! has an open cell beside it, so the queen can leave the way only into a dead end. She gains nothing there beyond the first
//! cell, which the automaton sees.
//!
//! **Gain.** It takes about a nanosecond for each cell of the board, where the rays take ten for each cell that they visit.
//! The family `queen-labyrinth` shows that.

mod automaton;

use fearless_simd::dispatch;

use crate::corridors::{Corridors, DeadEnds, Port};
use crate::engine::Attempt;
use crate::{Cell, Grid, InstructionSet, Method, SearchLog};
use automaton::Automaton;

/// The nodes of the two ends.
const START: usize = 0;
const FINISH: usize = 1;

#[derive(Default)]
pub struct Labyrinth {
    board: DeadEnds,
    /// The cells that the board's text gives as its ends.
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

    /// The fewest moves between these ends. It is unfinished if the board is no plain forest, or passes a limit.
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

    /// Follows the way from the start. It is unfinished at a fork, which only a loop can have left in the graph.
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
