//! What the queen and the maze do to a labyrinth: fill its dead ends in, and reduce its corridors to the edges of a small graph.
//!
//! A BFS in a labyrinth has a frontier of a few cells, and takes a branch that cannot be predicted at each of them. Instead:
//!
//! 1. [`DeadEnds`] fills the shallow dead ends in, on one bit for each cell.
//! 2. Each remaining cell gets a byte that lists its remaining neighbours.
//! 3. Several [`walkers`] follow corridors at once, from one node to the next. A node is a fork, a tip, or a cell
//!    that the caller has marked.
//! 4. The deep dead ends are peeled off that [`Graph`].
//!
//! The cost follows the size of the board, and not the distance between the ends.

mod dead_ends;
mod graph;
mod walkers;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};
use fearless_simd_macros::simd;

use crate::grid::buffer;
use crate::{Cell, Descriptor, Grid, SearchLog};
use dead_ends::Census;
pub use dead_ends::DeadEnds;
pub use graph::{Graph, Port};
use walkers::{WALKERS, Walkers};

/// The four sides of a cell are numbered west, east, north and south, so `side ^ 1` is the opposite side. These are their
/// steps, as `(down, right)`.
pub const SIDES: [(isize, isize); 4] = [(0, -1), (0, 1), (-1, 0), (1, 0)];

/// A labyrinth is declined if it has more nodes than this, and one more for so many cells. A node takes about as long as
/// a BFS takes for four cells.
const FREE_NODES: usize = 64;
const CELLS_PER_NODE: usize = 48;

/// It is also declined if it has more loops than this, and one more for so many cells. Loops keep a BFS short, and make
/// Bellman-Ford take more rounds.
const FREE_LOOPS: usize = 3;
const CELLS_PER_LOOP: usize = 1024;

/// The walkers are stopped after this many rounds, and one more for so many cells. That is enough for depth-first labyrinths.
/// More rounds mean a few long corridors, in which most walkers stand idle.
const FREE_ROUNDS: usize = 768;
const CELLS_PER_ROUND: usize = 10;

/// A walker can only set out from a known node. So that all of them have work from the start, corridor cells are made nodes
/// until this many are known, and one more for so many cells.
const FIRST_NODES: usize = 8;
const CELLS_PER_FIRST_NODE: usize = 1 << 14;

/// The most cells with their padding, so that an index fits into 31 bits.
const MOST_BYTES: usize = 1 << 30;

#[derive(Default)]
pub struct Corridors {
    /// A byte for each cell, below one row that belongs to idle walkers. Its low half has a bit for each side that leads to
    /// a remaining cell. A node's byte is cleared when the node is found.
    cells: Vec<u8>,
    stride: usize,
    walkers: Walkers,
    pub graph: Graph,
}

impl Corridors {
    /// Whether a board of this size is compact enough. The bytes of a row are padded to a multiple of 64.
    pub fn takes(rows: usize, cols: usize) -> bool {
        let bytes = (rows + 1).saturating_mul(stride_for(cols));
        bytes <= MOST_BYTES.min(4096 + 2 * rows * cols) && DeadEnds::takes(rows, cols)
    }

    pub fn most_nodes(area: usize) -> usize {
        FREE_NODES + area / CELLS_PER_NODE
    }

    pub fn footprint(rows: usize, cols: usize, is_logged: bool) -> usize {
        let log = if is_logged { WALKERS * most_rounds(rows * cols) } else { 0 };
        (rows + 1) * stride_for(cols) + Graph::footprint(Self::most_nodes(rows * cols)) + log
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.cells) + self.walkers.bytes() + self.graph.bytes()
    }

    /// Builds the graph of all that the `marked` cells lead to, and says whether that was within the limits. Those cells must
    /// differ from each other and have been kept. They become the first nodes, in this order.
    ///
    /// With `IS_LOGGED`, the high half of a byte has a bit for each side that was open before the filling, and the
    /// [bytes along each corridor](Self::logged_bytes) are kept.
    #[inline(always)]
    pub fn build<S: Simd, const IS_LOGGED: bool>(
        &mut self,
        simd: S,
        board: &DeadEnds,
        marked: &[Cell],
        log: &mut SearchLog,
    ) -> bool {
        let area = board.rows() * board.cols();
        let first_nodes = marked.len().max(FIRST_NODES + area / CELLS_PER_FIRST_NODE);
        let Census { tips, forks } = board.census(simd);
        let nodes = tips + forks + first_nodes;
        // A tree has more tips than forks, and each loop adds two forks.
        if nodes > Self::most_nodes(area) || forks > tips + 2 * (FREE_LOOPS + area / CELLS_PER_LOOP) {
            return false;
        }
        self.write_cells::<S, IS_LOGGED>(simd, board);
        self.graph.reset(nodes);
        for cell in marked.iter().copied().chain(board.sample(first_nodes - marked.len())) {
            let index = self.index_of(cell);
            // A sample that is a node already has no byte any more. A marked cell without neighbours has none either.
            if self.cells[index] != 0 || self.graph.nodes.len() < marked.len() {
                self.graph.add(index as u32, std::mem::take(&mut self.cells[index]), 0);
            }
        }
        let rounds =
            self.walkers.run::<IS_LOGGED>(&mut self.cells, self.stride, &mut self.graph, most_rounds(area));
        log.steps += rounds.unwrap_or(most_rounds(area)) as u64;
        rounds.inspect(|_| self.graph.peel(marked.len())).is_some()
    }

    #[simd]
    #[inline(never)]
    fn write_cells<S: Simd, const IS_LOGGED: bool>(&mut self, simd: S, board: &DeadEnds) {
        self.stride = stride_for(board.cols());
        let strips = self.stride / 64;
        let (cells, _) =
            buffer::at_least(&mut self.cells, (board.rows() + 1) * self.stride).as_chunks_mut::<64>();
        let zero = u8x64::splat(simd, 0);
        board.for_each_strip::<S, IS_LOGGED>(
            simd,
            #[inline(always)]
            |row, strip, remaining, open| {
                let mut bytes = if IS_LOGGED { zero } else { u8x64::splat(simd, 0xf0) };
                for side in 0..4 {
                    bytes |= mask8x64::from_bitmask(simd, remaining[side])
                        .select(u8x64::splat(simd, 1 << side), zero);
                    if IS_LOGGED {
                        bytes |= mask8x64::from_bitmask(simd, open[side])
                            .select(u8x64::splat(simd, 16 << side), zero);
                    }
                }
                bytes.store_array(&mut cells[(row + 1) * strips + strip]);
            },
        );
    }

    fn index_of(&self, cell: Cell) -> usize {
        (cell.row + 1) * self.stride + cell.col
    }

    /// The bytes of the cells between a port's node and the next node, in the order of walking from that port.
    #[inline(always)]
    pub fn logged_bytes(&self, port: Port) -> impl Iterator<Item = u8> {
        self.walkers.logged_bytes(self.graph.link(port))
    }

    /// Appends the cells of the edge that leaves by this port, without the first and with the last.
    pub fn append_edge(&self, port: Port, path: &mut Vec<Cell>) {
        let mut index = self.graph.nodes[port.node()].index as usize;
        let mut cell = Cell::new(index / self.stride - 1, index % self.stride);
        let mut side = port.side();
        for _ in 0..self.graph.link(port).length {
            let (down, right) = SIDES[side % 4];
            cell = Cell::new(cell.row.wrapping_add_signed(down), cell.col.wrapping_add_signed(right));
            index = self.index_of(cell);
            path.push(cell);
            // An edge may pass nodes that have been spliced out of the graph.
            let sides = match self.cells[index] {
                0 => self.graph.find(index as u32).map_or(0, |node| self.graph.nodes[node].sides),
                byte => byte,
            };
            side = (sides & !(1 << (side ^ 1))).trailing_zeros() as usize;
        }
    }
}

/// An odd number of cache lines, or the cells of a column would crowd into a few of the cache's sets.
fn stride_for(cols: usize) -> usize {
    let strips = cols.div_ceil(64);
    64 * if strips < 4 { strips } else { strips | 1 }
}

fn most_rounds(area: usize) -> usize {
    FREE_ROUNDS + area / CELLS_PER_ROUND
}

/// Whether a board looks like a labyrinth, because two strips across it have no square of four open cells.
#[inline(always)]
pub fn seems_labyrinth(grid: Grid<'_>, descriptor: &Descriptor) -> bool {
    const STRIP: usize = 64;
    let walls = descriptor.walls;
    let is_wall = |&cell: &u8| (cell == walls[0]) | (cell == walls[1]) | (cell == walls[2]);
    let width = grid.cols().min(STRIP);
    [grid.rows() / 3, 2 * grid.rows() / 3].into_iter().filter(|row| row + 1 < grid.rows()).all(|row| {
        let [upper, lower] = [row, row + 1].map(|row| &grid.row(row)[(grid.cols() - width) / 2..][..width]);
        // Without branches, so that the compiler checks many cells at once.
        let squares = upper.iter().zip(lower).zip(upper[1..].iter().zip(&lower[1..]));
        squares.fold(true, |all, ((a, b), (c, d))| all & (is_wall(a) | is_wall(b) | is_wall(c) | is_wall(d)))
    })
}
