//! Generators for mazes with randomly placed walls.

use std::iter::repeat_n;

use super::{DOORS, EXIT, KEYS, START, WALL};
use crate::family::{BoardSpec, CaseRng, FREE, Region, scatter};
use crate::grid::{Board, Cell};

/// The top left corner of every `vault` maze: the exit, at the end of a passage through all six doors.
const STRONGROOM: [&[u8; 9]; 2] = [b"1FEDCBA..", b"#######.."];

/// The smallest size of a `vault` maze: `STRONGROOM`, plus one row for the start and the keys.
pub const SMALLEST_VAULT: (usize, usize) = (STRONGROOM.len() + 1, STRONGROOM[0].len());

/// Generates a maze with `SPARES` keys and `LOCKS` doors of each letter, and `EXITS` exits, all at random
/// cells. Any of these that do not fit on the board are left out.
pub fn strewn<const SPARES: usize, const LOCKS: usize, const EXITS: usize>(
    spec: BoardSpec,
    rng: &mut CaseRng,
) -> Board {
    let mut board = scatter(spec, WALL, rng);
    let whole = Region::whole(&board);
    let ends = [START].into_iter().chain([EXIT; EXITS]);
    for item in ends.chain(sets(KEYS, SPARES)).chain(sets(DOORS, LOCKS)) {
        whole.put(&mut board, item, WALL, rng);
    }
    board
}

/// Generates a maze whose exit lies behind all six doors, with `SPARES` keys of each letter.
pub fn vault<const SPARES: usize>(spec: BoardSpec, rng: &mut CaseRng) -> Board {
    let mut board = scatter(spec, WALL, rng);
    for (row, plan) in board.cells_mut().chunks_mut(spec.cols).zip(STRONGROOM) {
        row[..plan.len()].copy_from_slice(plan);
    }
    let outside = Region::from_row(&board, STRONGROOM.len());
    for item in [START].into_iter().chain(sets(KEYS, SPARES)) {
        outside.put(&mut board, item, WALL, rng);
    }
    board
}

pub fn locked(spec: BoardSpec, rng: &mut CaseRng) -> Board {
    let mut board = vault::<2>(spec, rng);
    board[Cell::new(0, 1)] = WALL;
    board
}

/// Generates a `vault` maze (whose exit lies behind all six doors) in which about half of the floor is keys
/// and doors, far too many for the `landmarks` method. No extra copies of key `f` are added, so that the
/// shortest path is not a straight walk to the exit.
pub fn crammed(spec: BoardSpec, rng: &mut CaseRng) -> Board {
    let mut board = vault::<1>(spec, rng);
    for cell in &mut board.cells_mut()[STRONGROOM.len() * spec.cols..] {
        if *cell == FREE && rng.one_in(2) {
            *cell = if rng.one_in(4) { rng.pick(DOORS) } else { rng.pick(&KEYS[..5]) };
        }
    }
    board
}

/// Yields all six `letters` in order, `count` times. The letters are interleaved so that, if the board fills
/// up, each has been placed about equally often.
fn sets(letters: &[u8; 6], count: usize) -> impl Iterator<Item = u8> {
    repeat_n(*letters, count).flatten()
}
