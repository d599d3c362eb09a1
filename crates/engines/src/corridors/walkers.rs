//! Follows several corridors at once. A *walker* is a cursor that moves along one corridor, and a *round*
//! moves every walker by one cell.
//!
//! A *node* is a cell where corridors end, such as a fork. Each cell is stored as one byte, whose low four
//! bits say which of its sides are open.
//!
//! A step is an offset between cell indices. A corridor cell has exactly two neighbours, and its *sum* is the
//! sum of the offsets to both. The step out of the cell equals the step into it plus that sum. A step
//! therefore takes two loads and two additions, and the only branch is the test for the end of the corridor.
//! Each step must wait for its loads, so one loop interleaves several walkers to overlap those waits.
//!
//! ```text
//!   # # # #      The cell * has neighbours at -1 and at +stride, so its sum is stride - 1.
//!   . . * #      A walker that came by a step of +1 leaves by a step of stride.
//!   # # . #
//! ```

use std::ops::Range;

use super::SIDES;
use super::graph::{Graph, Link, Port};
use crate::grid::bits::ones;
use crate::grid::buffer;

/// The number of corridors that are followed at once. More walkers would be no faster: their positions would
/// not fit in the registers of x86-64, and a small maze has too few corridors to keep them busy.
pub const WALKERS: usize = 5;

/// The entry of `Walkers::sums` for a node. Adding it moves a walker far beyond the last cell, so the bounds
/// check of the next step also detects that the walker has reached a node.
const NODE: isize = isize::MIN;

/// The byte of cell 0, where idle walkers are parked. No corridor cell has this byte. Its entry in
/// `Walkers::sums` is 0, so an idle walker does not move.
const IDLE_BYTE: u8 = 0xf0;

#[derive(Clone, Copy, Default)]
struct Walker {
    index: usize,
    step: isize,
}

pub struct Walkers {
    /// For each cell byte, the sum of the offsets to the cell's two neighbours, or `NODE` if the cell is a
    /// node. The table was computed for rows of `stride` bytes.
    sums: [isize; 256],
    stride: usize,
    /// For each round, the byte of the cell that each walker was on.
    log: Vec<[u8; WALKERS]>,
}

impl Default for Walkers {
    fn default() -> Self {
        Self { sums: [NODE; 256], stride: 0, log: Vec::new() }
    }
}

impl Walkers {
    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.log)
    }

    /// Walks every corridor that is reachable from the nodes of `graph`, and adds the nodes and links that it
    /// finds. Returns the number of rounds taken, or `None` if `most_rounds` were not enough.
    #[inline(never)]
    pub fn run<const IS_LOGGED: bool>(
        &mut self,
        cells: &mut [u8],
        stride: usize,
        graph: &mut Graph,
        most_rounds: usize,
    ) -> Option<usize> {
        let steps = SIDES.map(|(down, right)| down * stride as isize + right);
        if std::mem::replace(&mut self.stride, stride) != stride {
            for byte in (16..256_usize).filter(|byte| (byte & 15).count_ones() == 2) {
                self.sums[byte] = ones(byte as u64 & 15).map(|side| steps[side]).sum();
            }
            self.sums[usize::from(IDLE_BYTE)] = 0;
        }
        if IS_LOGGED {
            buffer::at_least(&mut self.log, most_rounds);
        }
        cells[0] = IDLE_BYTE;

        let mut walkers = [Walker::default(); WALKERS];
        // For each walker, the port that it started from and the round in which it started.
        let mut origins = [(Port::new(0, 0), 0); WALKERS];
        let all_idle = (1_u32 << WALKERS) - 1;
        let mut idle = all_idle;
        let mut round = 0;
        loop {
            while idle != 0
                && let Some(port) = graph.next_unwalked()
            {
                let walker = idle.trailing_zeros() as usize % WALKERS;
                let step = steps[port.side()];
                walkers[walker] = Walker {
                    index: (graph.nodes[port.node()].index as usize).wrapping_add_signed(step),
                    step,
                };
                origins[walker] = (port, round);
                idle &= idle - 1;
            }
            if idle == all_idle {
                return Some(round);
            }

            round = self.step_to_node::<IS_LOGGED>(cells, &mut walkers, round..most_rounds)?;
            let has_arrived = |walker: &Walker| u32::from(walker.index >= cells.len());
            let arrived = walkers.iter().rev().fold(0, |set, walker| 2 * set + has_arrived(walker));
            idle |= arrived;
            for walker in ones(arrived.into()).map(|walker| walker % WALKERS) {
                // The walker has stepped out of bounds from a node. Undo that step to find the node's cell.
                let beyond = std::mem::take(&mut walkers[walker]);
                let index = beyond.index.wrapping_sub(beyond.step as usize);
                let step = beyond.step.wrapping_sub(NODE);
                let side = usize::from(step < 0) + 2 * usize::from(step.abs() > 1);
                let node = match std::mem::take(&mut cells[index]) {
                    0 => graph.find(index as u32).expect("a cleared cell has a node"),
                    byte => graph.add(index as u32, byte, 1 << side),
                };
                let (from, first_round) = origins[walker];
                let to = Port::new(node, side);
                let length = (round - first_round) as u32;
                let entry_of = |round: usize| (round * WALKERS + walker) as i32;
                graph.set_link(from, Link { to, length, logged: entry_of(first_round) });
                graph
                    .set_link(to, Link { to: from, length, logged: !(entry_of(round) - 2 * WALKERS as i32) });
            }
        }
    }

    /// Moves every walker one cell per round, until at least one has reached a node and stepped out of
    /// bounds. Returns the number of the next round, or `None` if the range `rounds` runs out first.
    #[inline(never)]
    fn step_to_node<const IS_LOGGED: bool>(
        &mut self,
        cells: &[u8],
        walkers: &mut [Walker; WALKERS],
        rounds: Range<usize>,
    ) -> Option<usize> {
        let log = if IS_LOGGED { &mut self.log[..rounds.end] } else { &mut [] };
        let sums = &self.sums;
        let mut moved = *walkers;
        for round in rounds {
            if moved.iter().any(|walker| walker.index >= cells.len()) {
                *walkers = moved;
                return Some(round);
            }
            for (number, walker) in moved.iter_mut().enumerate() {
                let byte = cells[walker.index];
                if IS_LOGGED {
                    log[round][number] = byte;
                }
                walker.step = walker.step.wrapping_add(sums[usize::from(byte)]);
                walker.index = walker.index.wrapping_add_signed(walker.step);
            }
        }
        None
    }

    /// Returns the logged bytes of the cells between the two nodes of `link`.
    #[inline(always)]
    pub fn logged_bytes(&self, link: Link) -> impl Iterator<Item = u8> {
        let (first, step) = if link.logged < 0 {
            (!link.logged, -(WALKERS as isize))
        } else {
            (link.logged, WALKERS as isize)
        };
        let log = self.log.as_flattened();
        (0..link.length as isize - 1).map(move |cell| log[(first as isize + cell * step) as usize])
    }
}
