//! Records the BFS depth of the cells that the `blocks` method finds. This record, the *trail*, is kept only
//! when the caller wants a path or a distance field.
//!
//! A *block* is `8 * V` rows by 64 columns of the board. A *side* is one half of the bidirectional search.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use super::super::retrace::{Trail, TrailMark};
use super::storage::{Block, Tiling};
use super::{Blocks, DOWN, all_if};
use crate::grid::bits::ones;
use crate::grid::buffer;
use crate::grid::vectors::Vectors;
use crate::{Cell, field};

/// Two masks for a block: the cells whose depth is 1 modulo 3, and the cells whose depth is 2 modulo 3. The
/// bits of unvisited cells are unspecified.
pub type BlockDepths<const V: usize> = [Block<V>; 2];

/// The block and the cells in which one side of the search has met the other.
#[derive(Clone, Copy, Default)]
pub struct Meeting<const V: usize> {
    pub block: usize,
    pub cells: Block<V>,
    /// Whether the sides met during a BFS level's second (upward) pass, which visits the blocks in descending
    /// order. If so, the blocks with higher indices have already stored the new level as their frontier.
    pub is_upward: bool,
}

impl<const V: usize> Blocks<V> {
    pub fn trail_footprint(tiling: Tiling<V>) -> usize {
        tiling.blocks * size_of::<BlockDepths<V>>()
    }

    /// Allocates the depth masks for the loaded board.
    pub fn begin_trail(&mut self) {
        buffer::grow(&mut self.depths, self.tiling.blocks, BlockDepths::default());
    }

    /// Records `depth` for the cells of a side's frontier, in the blocks whose index is at least `first`.
    #[simd]
    #[inline(never)]
    pub fn note_depth<S: Simd>(&mut self, simd: S, side: usize, depth: u32, first: usize) {
        let active = &self.sides[side].active;
        let mut last = None;
        let wanted = [1, 2].map(|rest| Vectors([u64x8::splat(simd, all_if(depth % 3 == rest)); V]));
        while let Some(word) = active.next_word::<DOWN>(last) {
            for block in ones(active.word(word)).map(|bit| word * 64 + bit).filter(|&block| block >= first) {
                let frontier = self.sides[side].states[block].frontier.load(simd);
                for (cells, wanted) in self.depths[block].iter_mut().zip(wanted) {
                    *cells = Block::of((cells.load(simd) & !frontier) | (frontier & wanted));
                }
            }
            last = Some(word);
        }
    }

    /// Finishes recording depths after `side` has met the other side at `depth`, and returns a cell where the
    /// two met.
    #[inline(always)]
    pub fn end_trail<S: Simd>(&mut self, simd: S, side: usize, depth: u32) -> Cell {
        let Meeting { block, cells, is_upward } = self.meeting;
        if is_upward {
            self.note_depth(simd, side, depth, block + 1);
        }
        let (row, cols) = cells.occupied_rows().next().expect("the sides have met in this block");
        let corner = self.tiling.corner_of(block);
        Cell::new(corner.row + row, corner.col + cols.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub fn depths(&self, row: usize, strip: usize) -> [u64; 2] {
        let [one, two] = &self.depths[self.tiling.block_of(Cell::new(row, 64 * strip))];
        [one.row(row), two.row(row)]
    }

    #[inline(always)]
    pub fn set_depths(&mut self, row: usize, strip: usize, cells: [u64; 2]) {
        let [one, two] = &mut self.depths[self.tiling.block_of(Cell::new(row, 64 * strip))];
        [*one.row_mut(row), *two.row_mut(row)] = cells;
    }
}

impl Blocks<1> {
    /// Records `depth` in `field` for the cells of the start side's frontier. `field` must have one tile for
    /// each block.
    #[simd]
    #[inline(never)]
    pub fn note_distance<S: Simd>(&self, simd: S, depth: u32, field: &mut field::Depths<1>) {
        let active = &self.sides[0].active;
        let mut last = None;
        while let Some(word) = active.next_word::<DOWN>(last) {
            for block in ones(active.word(word)).map(|bit| word * 64 + bit) {
                field.note(
                    simd,
                    block,
                    [self.sides[0].states[block].frontier.load(simd)[0].bitcast()],
                    depth,
                );
            }
            last = Some(word);
        }
    }
}

impl<const V: usize> Trail for Blocks<V> {
    #[inline]
    fn mark(&self, side: usize, cell: Cell) -> TrailMark {
        let has = |cols: u64| cols >> (cell.col % 64) & 1 == 1;
        let unvisited = self.strip(cell.row, cell.col / 64).map(has);
        if unvisited[side] {
            TrailMark::Unvisited
        } else if unvisited[1 - side] {
            let [one, two] = self.depths(cell.row, cell.col / 64).map(has);
            TrailMark::At(u32::from(one) + 2 * u32::from(two))
        } else {
            TrailMark::Closed
        }
    }
}
