//! The graph of a labyrinth. Its nodes are forks, dead-end tips and the cells that the caller has *marked*,
//! such as the start. Its edges are the corridors between them.
//!
//! A *port* is one of a node's four sides. The edges are found by *walkers*: cursors that each follow one
//! corridor from a port, by one cell per *round*.

use crate::grid::buffer;

/// One of the four sides of a node, where a corridor can attach. It is stored as `4 * node + side`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Port(u32);

impl Port {
    const NONE: Self = Self(u32::MAX);

    #[inline(always)]
    pub fn new(node: usize, side: usize) -> Self {
        Self((4 * node + side) as u32)
    }

    #[inline(always)]
    pub fn node(self) -> usize {
        self.0 as usize / 4
    }

    #[inline(always)]
    pub fn side(self) -> usize {
        self.0 as usize % 4
    }
}

/// A directed edge: the corridor that leaves a node by one port.
#[derive(Clone, Copy)]
pub struct Link {
    /// The port by which the corridor enters the node at its other end.
    pub to: Port,
    pub length: u32,
    /// The index of the corridor's first cell in the flattened `Walkers::log`. The index is bitwise inverted
    /// if the corridor was walked from its other end, so that the log must be read backwards.
    pub(super) logged: i32,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub(super) index: u32,
    /// The byte that this node's cell had in `Corridors::cells` before it was cleared.
    pub byte: u8,
    /// A bit for each side whose corridor is still in the graph.
    pub sides: u8,
    links: [Link; 4],
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// A hash table with linear probing that maps a cell index to its node. A slot holds the node number plus
    /// one, or 0 if it is empty.
    table: Vec<u32>,
    /// A stack of the ports that have not yet been assigned to a walker. Only the first `listed` entries are
    /// valid. The spare entries let `add` push without a branch.
    ports: Vec<Port>,
    listed: usize,
}

impl Graph {
    pub fn footprint(nodes: usize) -> usize {
        nodes * size_of::<Node>()
            + table_length(nodes) * size_of::<u32>()
            + 4 * (nodes + 1) * size_of::<Port>()
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.nodes) + buffer::bytes(&self.table) + buffer::bytes(&self.ports)
    }

    /// Empties the graph, and reserves room for `nodes` nodes.
    pub(super) fn reset(&mut self, nodes: usize) {
        self.nodes.clear();
        self.nodes.reserve_exact(nodes);
        self.table.clear();
        buffer::resize(&mut self.table, table_length(nodes), 0);
        buffer::grow(&mut self.ports, 4 * (nodes + 1), Port::NONE);
        self.listed = 0;
    }

    /// Adds a node for the cell at `index`, and returns the node's number. Also pushes a port onto `ports`
    /// for each of the cell's open sides, except the sides in the mask `walked`.
    #[inline(always)]
    pub(super) fn add(&mut self, index: u32, byte: u8, walked: u8) -> usize {
        let node = self.nodes.len();
        let link = Link { to: Port::NONE, length: 0, logged: 0 };
        self.nodes.push(Node { index, byte, sides: byte & 15, links: [link; 4] });
        let slot = self.slots(index).find(|&slot| self.table[slot] == 0).expect("the table is never full");
        self.table[slot] = node as u32 + 1;
        for side in 0..4 {
            self.ports[self.listed] = Port::new(node, side);
            self.listed += usize::from((byte & !walked) >> side & 1);
        }
        node
    }

    /// Returns the number of the node for the cell at `index`, if there is one.
    #[inline]
    pub(super) fn find(&self, index: u32) -> Option<usize> {
        let mut nodes = self.slots(index).map_while(|slot| (self.table[slot] as usize).checked_sub(1));
        nodes.find(|&node| self.nodes[node].index == index)
    }

    /// Returns the probe sequence for the cell `index`: the slots of `table` to try, in order.
    #[inline(always)]
    fn slots(&self, index: u32) -> impl Iterator<Item = usize> + use<> {
        let length = self.table.len();
        let first = ((u64::from(index.wrapping_mul(0x9e37_79b1)) * length as u64) >> 32) as usize;
        (first..).map(move |slot| slot & (length - 1))
    }

    /// Pops the most recently pushed port whose corridor has not already been walked from its other end.
    ///
    /// This depth-first order takes 15% fewer rounds on `maze-chain`, because two walkers less often start
    /// from opposite ends of the same corridor.
    #[inline(always)]
    pub(super) fn next_unwalked(&mut self) -> Option<Port> {
        while self.listed > 0 {
            self.listed -= 1;
            let port = self.ports[self.listed];
            if self.link(port).to == Port::NONE {
                return Some(port);
            }
        }
        None
    }

    #[inline(always)]
    pub fn link(&self, port: Port) -> Link {
        self.nodes[port.node()].links[port.side()]
    }

    #[inline(always)]
    pub(super) fn set_link(&mut self, port: Port, link: Link) {
        self.nodes[port.node()].links[port.side()] = link;
    }

    /// Returns the ports of `node` whose corridors are still in the graph.
    #[inline(always)]
    pub fn ports_of(&self, node: usize) -> impl Iterator<Item = Port> + use<> {
        crate::grid::bits::ones(self.nodes[node].sides.into()).map(move |side| Port::new(node, side % 4))
    }

    /// Removes dead ends, by repeatedly disconnecting nodes that have only one corridor. The first `marked`
    /// nodes are never removed.
    pub(super) fn peel(&mut self, marked: usize) {
        for first in (marked..self.nodes.len()).rev() {
            let mut node = first;
            // Follow the dead end, but stop at a node numbered below `first`: either it is marked, or the
            // outer loop will reach it later.
            while node >= first && self.nodes[node].sides.is_power_of_two() {
                let side = std::mem::take(&mut self.nodes[node].sides).trailing_zeros() as usize;
                let next = self.nodes[node].links[side % 4].to;
                self.nodes[next.node()].sides &= !(1 << next.side());
                node = next.node();
            }
        }
    }

    /// Bypasses each node that has exactly two corridors, by joining those corridors into one. The first
    /// `marked` nodes are never bypassed.
    ///
    /// Afterwards no link leads to a bypassed node, and the `logged` field of a joined link is not valid.
    pub fn splice(&mut self, marked: usize) {
        for node in marked..self.nodes.len() {
            let Node { sides, links, .. } = self.nodes[node];
            if sides.count_ones() == 2 {
                let [one, other] =
                    [sides.trailing_zeros(), sides.ilog2()].map(|side| links[side as usize % 4]);
                let length = one.length + other.length;
                self.set_link(one.to, Link { length, ..other });
                self.set_link(other.to, Link { length, ..one });
            }
        }
    }
}

fn table_length(nodes: usize) -> usize {
    (4 * nodes).next_power_of_two()
}
