//! The nodes of a labyrinth, and the corridors between them.

use crate::grid::buffer;

/// One side of a node.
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

/// The corridor that leaves a node by one port.
#[derive(Clone, Copy)]
pub struct Link {
    /// The port by which it enters the next node.
    pub to: Port,
    pub length: u32,
    /// Where the walkers' log has the first cell of the corridor. Its bits are inverted if the log runs the other way.
    pub(super) logged: i32,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub(super) index: u32,
    /// The byte that its cell had.
    pub byte: u8,
    /// A bit for each side whose corridor is still in the graph.
    pub sides: u8,
    links: [Link; 4],
}

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    /// A hash table with linear probing, from the index of a cell to one more than the number of its node.
    table: Vec<u32>,
    /// A stack of the ports that have not been given out, with room to write past them.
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

    /// Starts an empty graph, with room for so many nodes.
    pub(super) fn reset(&mut self, nodes: usize) {
        self.nodes.clear();
        self.nodes.reserve_exact(nodes);
        self.table.clear();
        buffer::resize(&mut self.table, table_length(nodes), 0);
        buffer::grow(&mut self.ports, 4 * (nodes + 1), Port::NONE);
        self.listed = 0;
    }

    /// Adds the node of a cell, and lists its ports but for the `walked` sides.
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

    /// The node of the cell at this index.
    #[inline]
    pub(super) fn find(&self, index: u32) -> Option<usize> {
        let mut nodes = self.slots(index).map_while(|slot| (self.table[slot] as usize).checked_sub(1));
        nodes.find(|&node| self.nodes[node].index == index)
    }

    /// The slots of the table in which the node of this index may be.
    #[inline(always)]
    fn slots(&self, index: u32) -> impl Iterator<Item = usize> + use<> {
        let length = self.table.len();
        let first = ((u64::from(index.wrapping_mul(0x9e37_79b1)) * length as u64) >> 32) as usize;
        (first..).map(move |slot| slot & (length - 1))
    }

    /// The last listed port whose corridor has not been walked from its other end. Going depth first takes 15% fewer rounds on
    /// `maze-chain`, since two walkers less often set out from both ends of one corridor.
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

    /// The ports of a node that are still in the graph.
    #[inline(always)]
    pub fn ports_of(&self, node: usize) -> impl Iterator<Item = Port> + use<> {
        crate::grid::bits::ones(self.nodes[node].sides.into()).map(move |side| Port::new(node, side % 4))
    }

    /// Removes the nodes with one corridor again and again, but for the first `marked` nodes.
    pub(super) fn peel(&mut self, marked: usize) {
        for first in (marked..self.nodes.len()).rev() {
            let mut node = first;
            // A node that comes before `first` will still get its turn.
            while node >= first && self.nodes[node].sides.is_power_of_two() {
                let side = std::mem::take(&mut self.nodes[node].sides).trailing_zeros() as usize;
                let next = self.nodes[node].links[side % 4].to;
                self.nodes[next.node()].sides &= !(1 << next.side());
                node = next.node();
            }
        }
    }

    /// Joins the two corridors of each node that has just two, but for the first `marked` nodes. No link leads to such a node
    /// afterwards, and the joined links have no log.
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
