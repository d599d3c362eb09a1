//! Breadth-first search from both ends, a whole level at a time.
//!
//! Moves are reversible, so the finish can search for the start as well. The side with the smaller frontier
//! grows by a level. The first level to find a cell that the other side has visited completes a shortest
//! way, since a shorter one would have met a level earlier. If a side dies out, there is no way.
//!
//! ```text
//!   1 1 1 2 X . .       after two levels from S and one from F, the cell * has been
//!   1 S 1 X 2 . .       found by both: three moves
//!   1 1 1 1 X * a
//!   2 X 2 1 2 a F
//! ```
//!
//! A level is worked out by [`blocks`](super::blocks) or by [`rays`](super::rays). They share the planes,
//! so the choice can be made anew for each level.

use fearless_simd::prelude::*;
use fearless_simd::{Level as InstructionSet, dispatch};

use super::blocks::Blocks;
use super::plane::{self, Block, Cells, Shape};
use super::rays::Rays;
use crate::grid::bits::ones;
use crate::grid::{Engine, Grid, Refusal};

/// A block costs about as much as the rays of this many cells.
const CELLS_PER_BLOCK: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Blocks,
    Rays,
    /// Rays for a thin frontier, until they prove to be long.
    Cheaper,
}

/// The cells that a side found last: listed one by one, or by blocks.
#[derive(Default)]
pub struct Frontier {
    pub cells: Vec<u32>,
    pub blocks: Vec<u32>,
    pub contents: Vec<Block>,
    /// How many cells it has, and about how many blocks they lie in.
    pub size: usize,
    pub spread: usize,
}

impl Frontier {
    pub fn clear(&mut self) {
        self.cells.clear();
        self.blocks.clear();
        self.contents.clear();
    }

    /// Moves what is in `blocks` to `cells`.
    #[inline(always)]
    pub fn list_cells<S: Simd>(&mut self, simd: S) {
        if self.blocks.is_empty() {
            return;
        }
        for (block, rows) in self.blocks.drain(..).zip(self.contents.drain(..)) {
            for row in ones(rows.load(simd).simd_ne(0).to_bitmask()) {
                self.cells.extend(ones(rows.0[row]).map(|col| block * 512 + (row * 64 + col) as u32));
            }
        }
    }

    fn cost(&self) -> usize {
        self.size.min(self.spread * CELLS_PER_BLOCK)
    }
}

/// The planes that one side's level works on.
pub struct Level<'a> {
    pub shape: Shape,
    pub unvisited: &'a mut [Block],
    /// What the other side has not visited.
    pub others: &'a [Block],
    /// Zero between levels.
    pub found: &'a mut [Block],
}

pub enum Outcome {
    Met,
    DiedOut,
    Grew,
}

impl Outcome {
    #[inline(always)]
    pub fn of(met: bool, frontier: &Frontier) -> Self {
        match frontier.size {
            _ if met => Self::Met,
            0 => Self::DiedOut,
            _ => Self::Grew,
        }
    }
}

pub struct Meet {
    instruction_set: InstructionSet,
    method: Method,
    shape: Shape,
    ends: [u32; 2],
    unvisited: [Vec<Block>; 2],
    found: Vec<Block>,
    frontiers: [Frontier; 2],
    blocks: Blocks,
    rays: Rays,
}

impl Meet {
    pub fn new(instruction_set: InstructionSet, method: Method) -> Self {
        let (shape, ends, unvisited, found, frontiers, blocks, rays) = Default::default();
        Self { instruction_set, method, shape, ends, unvisited, found, frontiers, blocks, rays }
    }

    #[inline(always)]
    fn run<S: Simd>(&mut self, simd: S) -> Option<u32> {
        let shape = self.shape;
        let [one, other] = &mut self.unvisited;
        other.clear();
        other.extend_from_slice(&one[..shape.blocks]);
        self.rays.fit(shape);
        for ((frontier, unvisited), end) in self.frontiers.iter_mut().zip(&mut self.unvisited).zip(self.ends)
        {
            unvisited.unset(end);
            frontier.clear();
            frontier.cells.push(end);
            (frontier.size, frontier.spread) = (1, 1);
        }

        for moves in 1.. {
            let side = usize::from(self.frontiers[1].cost() < self.frontiers[0].cost());
            let [one, other] = &mut self.unvisited;
            let (unvisited, others) = if side == 0 { (one, &*other) } else { (other, &*one) };
            let mut level = Level { shape, unvisited, others, found: &mut self.found };
            let frontier = &mut self.frontiers[side];

            let thin = frontier.size <= frontier.spread * CELLS_PER_BLOCK;
            let mut by_rays = self.method == Method::Rays || (self.method == Method::Cheaper && thin);
            let mut budget = 8 * frontier.size + 64;
            let outcome = loop {
                if !by_rays {
                    break simd.vectorize(
                        #[inline(always)]
                        || self.blocks.advance(simd, &mut level, frontier),
                    );
                }
                if let Some(outcome) = self.rays.advance(simd, &mut level, frontier, budget) {
                    break outcome;
                }
                (by_rays, budget) = (self.method == Method::Rays, budget * 4);
            };
            match outcome {
                Outcome::Met => return Some(moves),
                Outcome::DiedOut => break,
                Outcome::Grew => {}
            }
        }
        None
    }
}

impl Engine for Meet {
    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        let shape = Shape::of(grid.rows(), grid.cols());
        if !shape.is_addressable() {
            return Err(Refusal::TakesOnly("boards that fit into 2^20 blocks of 8x64 cells"));
        }
        if self.found.len() < shape.blocks {
            self.found.resize(shape.blocks, Block::default());
            self.unvisited[0].resize(shape.blocks, Block::default());
        }
        let open = &mut self.unvisited[0][..shape.blocks];
        self.ends = dispatch!(self.instruction_set, simd => plane::parse(simd, grid, shape, open))?;
        self.shape = shape;
        Ok(())
    }

    fn search(&mut self, _: Grid<'_>) -> Option<u32> {
        dispatch!(self.instruction_set, simd => self.run(simd))
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        // Three planes, and a frontier in every block at worst.
        Shape::of(rows, cols).blocks * (5 * size_of::<Block>() + Blocks::BYTES_PER_BLOCK)
    }
}
