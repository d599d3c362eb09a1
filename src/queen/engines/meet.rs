//! Breadth-first search from both ends, a whole level at a time.
//!
//! Moves are reversible, so the finish can search for the start as well. The side with the smaller frontier
//! grows by a level. The first level to find a cell that the other side has visited completes a shortest
//! way, since a shorter one would have met a level earlier. If a side dies out, there is no way.
//!
//! ```text
//!   S 1 1 X X X       One level from S finds the cells marked 1, and one from F those
//!   X X X 2 X X       marked f. The second from S finds 2 and goes on into an f. That
//!   X X X X f F       makes three levels, so three moves.
//! ```
//!
//! Levels are worked out by [`blocks`](super::blocks) or by [`rays`](super::rays). Changing over costs a
//! pass over the board, so it is done once the other method would have saved that much. That is the rule
//! for renting or buying skis, and it keeps the total within a small factor of the best choice.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::blocks::Blocks;
use super::plane::{Shape, Site};
use super::rays::Rays;
use crate::grid::{Cell, Engine, Grid, Refusal};

/// Costs, in the time that the rays take for one cell: a block in a level, and a block in a change-over.
const LEVEL_COST: usize = 7;
const CHANGE_COST: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Blocks,
    Rays,
    Cheaper,
}

pub enum Outcome {
    Met,
    DiedOut,
    Grew,
}

impl Outcome {
    #[inline(always)]
    pub fn of(met: bool, cells_found: usize) -> Self {
        match cells_found {
            _ if met => Self::Met,
            0 => Self::DiedOut,
            _ => Self::Grew,
        }
    }
}

pub struct Meet {
    level: Level,
    method: Method,
    ends: [Cell; 2],
    blocks: Blocks,
    rays: Rays,
    moves: u32,
}

impl Meet {
    pub fn new(level: Level, method: Method) -> Self {
        let (ends, blocks, rays, moves) = Default::default();
        Self { level, method, ends, blocks, rays, moves }
    }

    fn change_cost(&self) -> usize {
        CHANGE_COST * self.blocks.shape.blocks
    }

    /// Ends with [`Outcome::Grew`] when it is time to change over.
    #[inline(always)]
    fn run_blocks<S: Simd>(&mut self, simd: S) -> Outcome {
        let mut regret = 0usize;
        while self.method == Method::Blocks || (self.method == Method::Cheaper && regret < self.change_cost())
        {
            let side = usize::from(self.blocks.widths[1] < self.blocks.widths[0]);
            let (outcome, effort) = self.blocks.advance(simd, side);
            self.moves += 1;
            let Outcome::Grew = outcome else { return outcome };
            regret = (regret + LEVEL_COST * effort.blocks).saturating_sub(effort.cells);
        }
        Outcome::Grew
    }

    /// Ends with [`Outcome::Grew`] when it is time to change back.
    #[inline(always)]
    fn run_rays<S: Simd>(&mut self, simd: S) -> Outcome {
        let may_change = self.method == Method::Cheaper;
        let mut budget = 4 * self.change_cost();
        self.rays.take_over(simd, &mut self.blocks);
        loop {
            match self.rays.advance(simd, &mut self.moves, budget) {
                Some(Outcome::Grew) if may_change && self.rays.density() > 2 * LEVEL_COST => break,
                Some(Outcome::Grew) => {}
                Some(outcome) => return outcome,
                None if may_change => break,
                None => budget *= 2,
            }
        }
        self.rays.hand_back(simd, &mut self.blocks);
        Outcome::Grew
    }
}

impl Engine for Meet {
    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        if !Shape::of(grid.rows(), grid.cols()).is_addressable() {
            return Err(Refusal::TakesOnly("boards that fit into 2^20 blocks of 8x64 cells"));
        }
        self.ends = dispatch!(self.level, simd => self.blocks.load(simd, grid))?;
        Ok(())
    }

    fn search(&mut self, _: Grid<'_>) -> Option<u32> {
        self.moves = 0;
        (0..2).for_each(|side| self.blocks.put(side, self.ends[side]));
        let met = loop {
            let outcome = match dispatch!(self.level, simd => self.run_blocks(simd)) {
                Outcome::Grew => dispatch!(self.level, simd => self.run_rays(simd)),
                outcome => outcome,
            };
            match outcome {
                Outcome::Met => break true,
                Outcome::DiedOut => break false,
                Outcome::Grew => {}
            }
        };
        (0..2).for_each(|side| self.blocks.drain(side, None));
        met.then_some(self.moves)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        // The rays take a byte for each cell, and about as much for their lists.
        Shape::of(rows, cols).blocks * (size_of::<Site>() + 2 * 512)
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::grid::family::{Dice, Shape, scatter};

    /// A level that ends early stops in mid-word, and a stale mark would hide a block from the next case.
    #[test]
    fn a_search_leaves_nothing_behind() {
        let mut meet = Meet::new(Level::new(), Method::Cheaper);
        for case in 0..2000 {
            let dice = &mut Dice::new(0, case);
            let mut board = scatter(Shape { rows: 40, cols: 130, walls: dice.below(550) }, b'X', dice);
            board[Cell::new(dice.below(20), dice.below(130))] = b'S';
            board[Cell::new(20 + dice.below(20), dice.below(130))] = b'F';
            meet.load(board.grid()).unwrap();
            meet.search(board.grid());
            for Site { frontier, found, entering, queued, .. } in &meet.blocks.sites {
                let rays = [entering.straight, entering.rightward, entering.leftward];
                let words = [&frontier[0].0[..], &frontier[1].0, &found.0, &rays, queued].concat();
                assert!(words.iter().all(|&word| word == 0), "after\n{board}");
            }
        }
    }
}
