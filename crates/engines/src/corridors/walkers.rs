//! Follows several corridors at once.
//!
//! A corridor cell has two neighbours, so the step out of it is the step into it plus the sum of the steps to both. A step
//! is therefore two loads and two additions, with no branch but the one that ends the corridor. Each step must wait for
//! its loads, so several walkers take their steps in one loop, where those waits overlap.
//!
//! ```text
//!   # # # #      The cell * has neighbours at -1 and at +stride, so its sum is stride - 1.
//!   . . * #      A walker that came by a step of +1 leaves by a step of stride.
//!   # # . #
//! ```

use super::SIDES;
use super::graph::{Graph, Link, Port};
use crate::grid::bits::ones;
use crate::grid::buffer;

/// With more walkers, their positions no longer stay in the registers of x86-64.
pub const WALKERS: usize = 4;

/// In place of a sum: the cell is a node.
const NODE: i32 = i32::MIN;

/// An idle walker stands still on the first cell, whose byte no cell of a corridor has.
const IDLE_BYTE: u8 = 0xf0;

#[derive(Clone, Copy, Default)]
struct Walker {
    index: usize,
    step: isize,
}

pub struct Walkers {
    /// The sum for each byte, and the stride that they are for.
    sums: [i32; 256],
    stride: usize,
    /// For each round, the byte that each walker has stood on.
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

    /// Walks every corridor that the graph's nodes lead to, and adds the nodes that it finds. Gives the rounds that this took,
    /// or `None` if `most_rounds` were not enough.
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
                self.sums[byte] = ones(byte as u64 & 15).map(|side| steps[side] as i32).sum();
            }
            self.sums[usize::from(IDLE_BYTE)] = 0;
        }
        if IS_LOGGED {
            buffer::at_least(&mut self.log, most_rounds);
        }
        cells[0] = IDLE_BYTE;

        let mut walkers = [Walker::default(); WALKERS];
        // The port and the round at which each walker has set out.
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

            let walker = self.step_to_node::<IS_LOGGED>(cells, &mut walkers, &mut round, most_rounds)?;
            let Walker { index, step } = std::mem::take(&mut walkers[walker]);
            idle |= 1 << walker;
            let side = usize::from(step < 0) + 2 * usize::from(step.abs() > 1);
            let node = match std::mem::take(&mut cells[index]) {
                0 => graph.find(index as u32).expect("a cleared cell has a node"),
                byte => graph.add(index as u32, byte, 1 << side),
            };
            let (from, first_round) = origins[walker];
            let to = Port::new(node, side);
            let length = (round - first_round + 1) as u32;
            let [first, end] = [first_round, round].map(|round| (round * WALKERS + walker) as i32);
            graph.set_link(from, Link { to, length, logged: first });
            graph.set_link(to, Link { to: from, length, logged: !(end - WALKERS as i32) });
        }
    }

    /// Steps all walkers, round after round, until one of them stands on a node, and gives that walker.
    #[inline(never)]
    fn step_to_node<const IS_LOGGED: bool>(
        &mut self,
        cells: &[u8],
        walkers: &mut [Walker; WALKERS],
        round: &mut usize,
        most_rounds: usize,
    ) -> Option<usize> {
        let log = if IS_LOGGED { &mut self.log[..most_rounds] } else { &mut [] };
        let sums = &self.sums;
        let mut moved = *walkers;
        #[expect(clippy::needless_range_loop, reason = "the log is empty unless `IS_LOGGED`")]
        for now in *round..most_rounds {
            let mut turns = [0; WALKERS];
            for walker in 0..WALKERS {
                let byte = cells[moved[walker].index];
                turns[walker] = sums[usize::from(byte)];
                if turns[walker] == NODE {
                    *walkers = moved;
                    *round = now;
                    return Some(walker);
                }
                if IS_LOGGED {
                    log[now][walker] = byte;
                }
            }
            for (walker, turn) in moved.iter_mut().zip(turns) {
                walker.step += turn as isize;
                walker.index = walker.index.wrapping_add_signed(walker.step);
            }
        }
        None
    }

    /// The bytes of the cells between the two nodes of a link.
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
