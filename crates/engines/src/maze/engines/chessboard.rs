//! A bit-parallel BFS for mazes of up to 64x64 cells with one exit and no keys or doors. Its whole state fits
//! in four 512-bit vectors.
//!
//! **The idea.** Each step flips the parity of row + column, which is the cell's *colour*, as on a
//! chessboard. So all cells that the search can be on after a given number of moves have the same colour. In
//! two adjacent rows, cells of one colour never share a column, so a pair of rows fits into one 64-bit word.
//!
//! ```text
//!   upper row    u . u . u .      A step to the other row of the pair keeps its bit, and a step
//!   lower row    . l . l . l      along a row moves it by one. A step to the pair above or below
//!   word         u l u l u l      keeps its bit too, but takes only the cells of one row.
//! ```
//!
//! **Why it is exact.** After *k* moves, the search holds every cell where a walk of exactly *k* moves can
//! end, including cells visited before. So it needs no visited set, and it can stop when two more moves add
//! no cell.
//!
//! **Gain.** A move takes about 25 vector operations and no branch. In a small labyrinth, that is cheaper
//! than building the graph of its corridors. The family `maze-perfect` shows the speedup.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use fearless_simd_macros::simd;

use crate::grid::vectors::{Vectors, each};
use crate::{Cell, Method, SearchLog};

pub const SIDE: usize = 64;

const VECTORS: usize = 4;
const EVEN_COLUMNS: u64 = 0x5555_5555_5555_5555;

/// A set of cells of one chessboard colour, with one word for each pair of rows. Pair `p` is lane `p / 4` of
/// vector `p % 4`, so most vertical steps between pairs need no shuffle.
type Cells<S> = Vectors<u64x8<S>, VECTORS>;

/// Returns the fewest moves from `start` to `exit`, or `None` if there is no path. `floor` has one word per
/// row, with a bit for each cell that is not a wall.
#[simd]
#[inline(never)]
pub fn search<S: Simd>(
    simd: S,
    floor: &[u64; SIDE],
    [start, exit]: [Cell; 2],
    log: &mut SearchLog,
) -> Option<u32> {
    log.start(Method::Chessboard);
    // The columns in which the upper row of each pair has the same chessboard colour as the exit.
    let columns = EVEN_COLUMNS << ((exit.row + exit.col) % 2);
    let like_exit = of_colour(simd, floor, columns);
    let unlike_exit = of_colour(simd, floor, !columns);
    let at_exit = only(simd, exit);
    let mut cells = only(simd, start);
    let mut moves = ((start.row + start.col + exit.row + exit.col) % 2) as u32;
    if moves == 1 {
        cells = neighbours(cells, !columns) & like_exit;
    }
    let mut is_growing = true;
    while is_growing & !any(cells & at_exit) {
        let before = cells;
        cells = neighbours(neighbours(before, columns) & unlike_exit, !columns) & like_exit;
        moves += 2;
        is_growing = any(cells & !before);
    }
    log.steps += u64::from(moves);
    any(cells & at_exit).then_some(moves)
}

/// Packs the open cells of one chessboard colour into a `Cells`. That colour occupies `columns` in the upper
/// row of each pair, and the other columns in the lower row.
#[inline(always)]
fn of_colour<S: Simd>(simd: S, floor: &[u64; SIDE], columns: u64) -> Cells<S> {
    let mut words = [[0; 8]; VECTORS];
    for (pair, [upper, lower]) in floor.as_chunks().0.iter().enumerate() {
        words[pair % VECTORS][pair / VECTORS] = upper & columns | lower & !columns;
    }
    each!(Vectors([u64x8::splat(simd, 0); VECTORS]), |i| u64x8::load_array(simd, words[i]))
}

#[inline(always)]
fn only<S: Simd>(simd: S, cell: Cell) -> Cells<S> {
    let none = u64x8::splat(simd, 0);
    let pairs = u64x8::load_array(simd, [0, 4, 8, 12, 16, 20, 24, 28]);
    let bit = u64x8::splat(simd, 1 << (cell.col % SIDE));
    each!(Vectors([none; VECTORS]), |i| (pairs + i as u64).simd_eq(cell.row as u64 / 2).select(bit, none))
}

/// Returns the cells that are one step from `cells`, ignoring walls. `columns` are the columns that the
/// colour of `cells` occupies in the upper row of each pair.
#[inline(always)]
fn neighbours<S: Simd>(cells: Cells<S>, columns: u64) -> Cells<S> {
    let none = u64x8::splat(cells[0].simd, 0);
    each!(cells, |i| {
        let above = if i == 0 { none.slide::<7>(cells[VECTORS - 1]) } else { cells[i - 1] };
        let below = if i == VECTORS - 1 { cells[0].slide::<1>(none) } else { cells[i + 1] };
        (cells[i] | cells[i] << 1 | cells[i] >> 1) | ((above & !columns) | (below & columns))
    })
}

#[inline(always)]
fn any<S: Simd>(cells: Cells<S>) -> bool {
    cells.merged().simd_ne(0).any_true()
}
