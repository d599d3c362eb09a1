//! Follows rays (queen moves in progress) through a single block of `8 * V` rows by 64 columns.
//!
//! Each BFS level takes two passes over the blocks. The downward pass follows the rays that go down or east,
//! and the upward pass follows those that go up or west. To follow diagonals, a block is *sheared*: each row
//! is shifted by a different amount, which turns diagonals into columns and brings in a corner of the block
//! to the left.

use fearless_simd::Simd;

use super::fill::{Constants, fill, fill_rows};
use super::storage::{Block, BlockState, Cells, Entering, RayBits, lane_of};
use super::{DOWN, UP};

/// The downward pass's results for one block, saved for the upward pass.
#[derive(Clone, Copy, Default)]
pub struct Halfway<const V: usize> {
    /// The cells found along the rows and the columns.
    found: Block<V>,
    /// The frontier cells and the cells that their rays reach, along the falling (`\`) and the rising (`/`)
    /// diagonals. They are stored sheared, because the upward pass needs them in that form.
    diagonals: [Block<V>; 2],
}

/// The data that a block passes to its horizontal neighbour. If either field has a bit set, the pass visits
/// that neighbour next.
pub struct Sideways<S: Simd, const V: usize> {
    /// A 1 in each row where a horizontal ray continues into the neighbour.
    pub rays: Cells<S, V>,
    /// In the upward pass, the cells of the left neighbour that were found while following this block's
    /// sheared diagonals.
    pub cells: Cells<S, V>,
}

/// Follows the rays that go down or east through one block. Returns the cells found along rows and columns
/// (but not diagonals), and the rays that reach the block's bottom row.
#[inline(always)]
pub fn downward<S: Simd, const V: usize>(
    [before, here]: [&BlockState<V>; 2],
    Constants { first_lane, falling, rising }: Constants<S, V>,
    sideways: &mut Sideways<S, V>,
    halfway: &mut Halfway<V>,
) -> (Cells<S, V>, Entering) {
    let simd = sideways.rays[0].simd;
    let entering = here.entering;
    let open = [before.unvisited.load(simd), here.unvisited.load(simd)];
    let from = [before.frontier.load(simd), here.frontier.load(simd)];

    // Store each result before computing the next, because AVX2 has too few registers to hold all of them.
    let right =
        fill::<S, V, DOWN>(falling.apply(from), entering.rightward.0, falling.apply(open), first_lane);
    halfway.diagonals[0] = Block::of(right);
    let left = fill::<S, V, DOWN>(rising.apply(from), entering.leftward.0, rising.apply(open), first_lane);
    halfway.diagonals[1] = Block::of(left);
    let straight = fill::<S, V, DOWN>(from[1], entering.straight.0, open[1], first_lane);
    let found = (straight & open[1]) | fill_rows::<S, V, DOWN>(from[1], &mut sideways.rays, open[1]);
    halfway.found = Block::of(found);
    (found, Entering { straight: last_row(straight), rightward: last_row(right), leftward: last_row(left) })
}

/// Follows the rays that go up or west through one block. Returns all cells that the level has found in the
/// block, and the rays that reach the block's top row.
#[inline(always)]
pub fn upward<S: Simd, const V: usize>(
    [before, here]: [&BlockState<V>; 2],
    Constants { first_lane, falling, rising }: Constants<S, V>,
    sideways: &mut Sideways<S, V>,
    halfway: &Halfway<V>,
) -> (Cells<S, V>, Entering) {
    let simd = sideways.rays[0].simd;
    let entering = here.entering;
    let open = [before.unvisited.load(simd), here.unvisited.load(simd)];
    let from = here.frontier.load(simd);

    // Start the upward diagonal fills from the downward pass's result instead of the frontier. This is safe,
    // because a downward ray that reverses along its diagonal finds only cells that it has already passed.
    let right = fill::<S, V, UP>(
        halfway.diagonals[1].load(simd),
        entering.rightward.0,
        rising.apply(open),
        first_lane,
    );
    let left = fill::<S, V, UP>(
        halfway.diagonals[0].load(simd),
        entering.leftward.0,
        falling.apply(open),
        first_lane,
    );
    let straight = fill::<S, V, UP>(from, entering.straight.0, open[1], first_lane);
    let leaving =
        Entering { straight: first_row(straight), rightward: first_row(right), leftward: first_row(left) };
    let found = halfway.found.load(simd)
        | sideways.cells
        | straight
        | fill_rows::<S, V, UP>(from, &mut sideways.rays, open[1]);

    let right = rising.undo(right);
    let left = falling.undo(left);
    sideways.cells = (right[0] | left[0]) & open[0];
    ((found | right[1] | left[1]) & open[1], leaving)
}

#[inline(always)]
fn first_row<S: Simd, const V: usize>(cells: Cells<S, V>) -> RayBits {
    RayBits(cells[0][lane_of(0)])
}

#[inline(always)]
fn last_row<S: Simd, const V: usize>(cells: Cells<S, V>) -> RayBits {
    RayBits(cells[V - 1][lane_of(7)])
}
