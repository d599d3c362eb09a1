//! Computes each cell's *best moves*, the moves that begin a shortest path, from the distances to the goals.
//! The board must have no keys or doors.
//!
//! A direction is best if a move in that direction can stop on a cell that is one move nearer to a goal. The
//! distances of cells that are one move apart differ by at most 1, so the distance modulo 4 is enough to
//! compare them. Each cell stores it one-hot, as the byte `1 << (distance % 4)`. The OR of the bytes along a
//! line then gives the distances of all cells that a queen can reach in that direction.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use fearless_simd_macros::simd;

use crate::grid::bits::look_up;
use crate::grid::buffer;
use crate::{Descriptor, InstructionSet};

const VECTOR: usize = 64;

/// A lookup table that maps the one-hot bit of distance `d` to the one-hot bit of distance `d - 1`, modulo 4.
const ONE_NEARER: [u8; 16] = [0, 8, 1, 0, 2, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0];

pub struct BestMoves {
    descriptor: &'static Descriptor,
    instruction_set: InstructionSet,
    /// For each cell, `1 << (distance % 4)`, or 0 if the cell has no distance. The array is padded at both
    /// ends with `cols + VECTOR` zeros.
    bits: Vec<u8>,
    /// For each cell, the OR of `bits` over the cell itself and all cells that a queen can reach from it in
    /// the direction being processed.
    in_line: Vec<u8>,
    /// The best-move mask of each cell, padded to a whole number of vectors.
    moves: Vec<[u8; VECTOR]>,
}

impl BestMoves {
    pub fn new(descriptor: &'static Descriptor, instruction_set: InstructionSet) -> Self {
        Self { descriptor, instruction_set, bits: Vec::new(), in_line: Vec::new(), moves: Vec::new() }
    }

    pub fn footprint(rows: usize, cols: usize) -> usize {
        3 * ((rows + 2) * cols + 2 * VECTOR)
    }

    pub fn write(&mut self, distances: &[i32], cols: usize, moves: &mut [u8]) {
        dispatch!(self.instruction_set, simd => self.find(simd, distances, cols));
        moves.copy_from_slice(&self.moves.as_flattened()[..moves.len()]);
    }

    #[simd]
    #[inline(never)]
    fn find<S: Simd>(&mut self, simd: S, distances: &[i32], cols: usize) {
        let Self { descriptor, bits, in_line, moves, .. } = self;
        let first = cols + VECTOR;
        let cells = first..first + distances.len();
        bits.clear();
        buffer::resize(bits, cells.end + first, 0);
        for (bit, &distance) in bits[cells.clone()].iter_mut().zip(distances) {
            *bit = u8::from(distance >= 0) << (distance & 3);
        }
        moves.clear();
        buffer::resize(moves, distances.len().div_ceil(VECTOR), [0; VECTOR]);
        for (direction, (down, right)) in descriptor.directions() {
            if descriptor.slides {
                in_line.clone_from(bits);
                extend_along_lines(&mut in_line[cells.clone()], cols, down, right);
            }
            let ahead = if descriptor.slides { &in_line[..] } else { &bits[..] };
            let ahead = ahead[first.wrapping_add_signed(down * cols as isize + right)..].as_chunks().0;
            for ((moves, here), ahead) in moves.iter_mut().zip(bits[first..].as_chunks().0).zip(ahead) {
                let wanted = look_up(ONE_NEARER, u8x64::load_array_ref(simd, here));
                let is_best = (wanted & u8x64::load_array_ref(simd, ahead)).simd_ne(0);
                let found = u8x64::load_array_ref(simd, moves);
                is_best.select(found | 1 << direction, found).store_array(moves);
            }
        }
        // Clear the moves that would leave the board to the left or the right. The rows are stored without
        // padding between them, so the loop above compared those moves against cells of another row.
        let towards = |side| {
            let directions = descriptor.directions().filter(|&(_, (_, right))| right == side);
            directions.fold(0, |set, (direction, _)| set | 1 << direction)
        };
        let leftward: u8 = towards(-1);
        let rightward: u8 = towards(1);
        for row in moves.as_flattened_mut().chunks_exact_mut(cols) {
            row[0] &= !leftward;
            row[cols - 1] &= !rightward;
        }
    }
}

/// For each cell that has a distance, ORs in the bits of the cells that follow it in the direction
/// `(down, right)`, up to the next wall.
#[inline(always)]
fn extend_along_lines(bits: &mut [u8], cols: usize, down: isize, right: isize) {
    let extended = |own: u8, following: u8| own | following & u8::from(own != 0).wrapping_neg();
    if down == 0 {
        for row in bits.chunks_exact_mut(cols) {
            let extend = |following, own: &mut u8| {
                *own = extended(*own, following);
                *own
            };
            _ = if right < 0 { row.iter_mut().fold(0, extend) } else { row.iter_mut().rfold(0, extend) };
        }
        return;
    }
    let rows = bits.len() / cols;
    for done in 1..rows {
        // Visit the rows against the direction of the move, so that `following` is already complete.
        let (upper, lower) = bits.split_at_mut(if down < 0 { done } else { rows - done } * cols);
        let upper_start = upper.len() - cols;
        let upper = &mut upper[upper_start..];
        let lower = &mut lower[..cols];
        let (row, following) = if down < 0 { (lower, upper) } else { (upper, lower) };
        for (own, &following) in
            row[usize::from(right < 0)..].iter_mut().zip(&following[usize::from(right > 0)..])
        {
            *own = extended(*own, following);
        }
    }
}
