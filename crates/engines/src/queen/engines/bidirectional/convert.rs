//! Converts the state of a search between board representations (*forms*): `Blocks`, `Rays`, and `Floor`, a
//! plain bitmap of the open cells. Data is copied one *strip* (64 columns of one row) at a time.
//!
//! The search is bidirectional, with one *side* from the start and one from the finish. `Blocks` stores the
//! board as bit masks, and `Rays` stores one byte per cell.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::super::blocks::Blocks;
use super::super::rays::Rays;
use super::super::scan::strips;
use super::plan::SearchPlan;
use crate::grid::buffer;

/// A board representation that can report, for each side of the search, a mask of the unvisited cells in a
/// strip of 64 columns. A cell that is in neither mask is a wall, because no cell is visited by both sides
/// before they meet.
pub trait ReadableForm {
    fn unvisited<S: Simd>(&self, simd: S, row: usize, strip: usize) -> [u64; 2];
}

/// A board representation that can be filled from the masks that `ReadableForm` returns. The strips must be
/// set in row-major order.
pub trait WritableForm {
    fn set_unvisited<S: Simd>(&mut self, simd: S, row: usize, strip: usize, cells: [u64; 2]);
}

#[simd]
#[inline(never)]
pub fn copy<S: Simd>(simd: S, plan: &SearchPlan, from: &impl ReadableForm, to: &mut impl WritableForm) {
    for row in 0..plan.rows {
        for strip in 0..strips(plan.cols) {
            to.set_unvisited(simd, row, strip, from.unvisited(simd, row, strip));
        }
    }
}

/// A board representation that has recorded BFS depths. For each strip it returns two masks: the cells whose
/// depth is 1 modulo 3, and the cells whose depth is 2 modulo 3.
pub trait DepthSource {
    fn depths<S: Simd>(&self, simd: S, row: usize, strip: usize) -> [u64; 2];
}

/// A board representation that accepts the masks that `DepthSource` returns. Its visited cells must be set
/// first.
pub trait DepthTarget {
    fn set_depths<S: Simd>(&mut self, simd: S, row: usize, strip: usize, cells: [u64; 2]);
}

/// Copies the recorded depths from one representation to another. This is needed only when the caller wants a
/// path.
#[simd]
#[inline(never)]
pub fn copy_depths<S: Simd>(simd: S, plan: &SearchPlan, from: &impl DepthSource, to: &mut impl DepthTarget) {
    for row in 0..plan.rows {
        for strip in 0..strips(plan.cols) {
            to.set_depths(simd, row, strip, from.depths(simd, row, strip));
        }
    }
}

/// A bitmap of the non-wall cells, used to restore a board that is searched many times.
#[derive(Default)]
pub struct Floor {
    words: Vec<u64>,
    strips: usize,
}

impl Floor {
    pub fn reset(&mut self, rows: usize, cols: usize) {
        self.strips = strips(cols);
        buffer::resize(&mut self.words, rows * self.strips, 0);
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.words)
    }
}

impl ReadableForm for Floor {
    #[inline(always)]
    fn unvisited<S: Simd>(&self, _: S, row: usize, strip: usize) -> [u64; 2] {
        [self.words[row * self.strips + strip]; 2]
    }
}

impl WritableForm for Floor {
    #[inline(always)]
    fn set_unvisited<S: Simd>(&mut self, _: S, row: usize, strip: usize, cells: [u64; 2]) {
        self.words[row * self.strips + strip] = cells[0] | cells[1];
    }
}

impl<const V: usize> ReadableForm for Blocks<V> {
    #[inline(always)]
    fn unvisited<S: Simd>(&self, _: S, row: usize, strip: usize) -> [u64; 2] {
        self.strip(row, strip)
    }
}

impl<const V: usize> WritableForm for Blocks<V> {
    #[inline(always)]
    fn set_unvisited<S: Simd>(&mut self, _: S, row: usize, strip: usize, cells: [u64; 2]) {
        self.set_strip(row, strip, cells);
    }
}

impl ReadableForm for Rays {
    #[inline(always)]
    fn unvisited<S: Simd>(&self, simd: S, row: usize, strip: usize) -> [u64; 2] {
        self.stamps.strip(simd, row, strip)
    }
}

impl WritableForm for Rays {
    #[inline(always)]
    fn set_unvisited<S: Simd>(&mut self, simd: S, row: usize, strip: usize, cells: [u64; 2]) {
        self.stamps.set_strip(simd, row, strip, cells);
    }
}

impl<const V: usize> DepthSource for Blocks<V> {
    #[inline(always)]
    fn depths<S: Simd>(&self, _: S, row: usize, strip: usize) -> [u64; 2] {
        self.depths(row, strip)
    }
}

impl<const V: usize> DepthTarget for Blocks<V> {
    #[inline(always)]
    fn set_depths<S: Simd>(&mut self, _: S, row: usize, strip: usize, cells: [u64; 2]) {
        self.set_depths(row, strip, cells);
    }
}

impl DepthSource for Rays {
    #[inline(always)]
    fn depths<S: Simd>(&self, simd: S, row: usize, strip: usize) -> [u64; 2] {
        self.stamps.depths(simd, row, strip)
    }
}

impl DepthTarget for Rays {
    #[inline(always)]
    fn set_depths<S: Simd>(&mut self, simd: S, row: usize, strip: usize, cells: [u64; 2]) {
        self.stamps.set_depths(simd, row, strip, cells);
    }
}
