//! What each of a level's two passes does with the rays in one block.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::fill::{Shear, fill, fill_rows};
use super::storage::{Block, BlockState, Entering, lane_of};
use super::{DOWN, UP};

/// What the downward pass has found in a block, and leaves for the upward one.
#[derive(Clone, Copy, Default)]
pub struct Halfway {
    /// The cells found along the rows and the columns.
    found: Block,
    /// The frontier and its rays along the falling diagonals and the rising ones. They stay sheared, since the upward
    /// pass needs them so.
    diagonals: [Block; 2],
}

/// What a block hands to its neighbour in the band, which a pass visits next unless both are empty.
pub struct Sideways<S: Simd> {
    /// A 1 in each row where a ray goes on.
    pub rays: u64x8<S>,
    /// The neighbour's cells that this block's parallelograms have found, in the upward pass.
    pub cells: u64x8<S>,
}

/// Follows the rays that go down or east. Gives the cells found so far, apart from those on diagonals, and the rays in
/// the last row.
#[inline(always)]
pub fn downward<S: Simd, const SIDE: usize>(
    [before, here]: [&BlockState; 2],
    sideways: &mut Sideways<S>,
    halfway: &mut Halfway,
) -> (u64x8<S>, Entering) {
    let (simd, entering, last) = (sideways.rays.simd, here.entering, lane_of(7));
    let [falling, rising] = Shear::both(simd);
    let open = [before.unvisited[SIDE].load(simd), here.unvisited[SIDE].load(simd)];
    let from = [before.frontier[SIDE].load(simd), here.frontier[SIDE].load(simd)];

    let straight = fill::<S, DOWN>(from[1], entering.straight, open[1]);
    let found = (straight & open[1]) | fill_rows::<S, DOWN>(from[1], &mut sideways.rays, open[1]);
    let right = fill::<S, DOWN>(falling.apply(from), entering.rightward, falling.apply(open));
    let left = fill::<S, DOWN>(rising.apply(from), entering.leftward, rising.apply(open));

    *halfway = Halfway { found: Block::of(found), diagonals: [Block::of(right), Block::of(left)] };
    (found, Entering { straight: straight[last], rightward: right[last], leftward: left[last] })
}

/// Follows the rays that go up or west. Gives all that the level has found in the block, and the rays in the first row.
#[inline(always)]
pub fn upward<S: Simd, const SIDE: usize>(
    [before, here]: [&BlockState; 2],
    sideways: &mut Sideways<S>,
    halfway: &Halfway,
) -> (u64x8<S>, Entering) {
    let (simd, entering, first) = (sideways.rays.simd, here.entering, lane_of(0));
    let [falling, rising] = Shear::both(simd);
    let open = [before.unvisited[SIDE].load(simd), here.unvisited[SIDE].load(simd)];
    let from = here.frontier[SIDE].load(simd);

    let straight = fill::<S, UP>(from, entering.straight, open[1]);
    let found = halfway.found.load(simd)
        | sideways.cells
        | straight
        | fill_rows::<S, UP>(from, &mut sideways.rays, open[1]);
    // The downward rays may turn back along their diagonals, since they find only what they have passed.
    let right = fill::<S, UP>(halfway.diagonals[1].load(simd), entering.rightward, rising.apply(open));
    let left = fill::<S, UP>(halfway.diagonals[0].load(simd), entering.leftward, falling.apply(open));
    let leaving = Entering { straight: straight[first], rightward: right[first], leftward: left[first] };

    let (right, left) = (rising.undo(right), falling.undo(left));
    sideways.cells = (right[0] | left[0]) & open[0];
    ((found | right[1] | left[1]) & open[1], leaving)
}
