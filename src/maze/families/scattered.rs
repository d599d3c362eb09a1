//! Mazes whose walls fall at random.

use std::iter::repeat_n;

use super::{DOORS, EXIT, KEYS, START, WALL};
use crate::grid::family::{Dice, FREE, Region, Shape, scatter};
use crate::grid::{Board, Cell};

/// The top left corner of a vault.
const STRONGROOM: [&[u8; 9]; 2] = [b"1FEDCBA..", b"#######.."];

/// The strongroom, and a row for the start and the keys.
pub const SMALLEST_VAULT: (usize, usize) = (STRONGROOM.len() + 1, STRONGROOM[0].len());

/// So many keys and doors of each letter, and so many exits, anywhere, as far as there is room.
pub fn strewn<const SPARES: usize, const LOCKS: usize, const EXITS: usize>(
    shape: Shape,
    dice: &mut Dice,
) -> Board {
    let mut board = scatter(shape, WALL, dice);
    let whole = Region::whole(&board);
    let ends = [START].into_iter().chain([EXIT; EXITS]);
    for item in ends.chain(sets(KEYS, SPARES)).chain(sets(DOORS, LOCKS)) {
        whole.put(&mut board, item, WALL, dice);
    }
    board
}

/// The exit lies behind all six doors, and there are so many keys of each letter.
pub fn vault<const SPARES: usize>(shape: Shape, dice: &mut Dice) -> Board {
    let mut board = scatter(shape, WALL, dice);
    for (row, plan) in board.cells_mut().chunks_mut(shape.cols).zip(STRONGROOM) {
        row[..plan.len()].copy_from_slice(plan);
    }
    let outside = Region::from_row(&board, STRONGROOM.len());
    for item in [START].into_iter().chain(sets(KEYS, SPARES)) {
        outside.put(&mut board, item, WALL, dice);
    }
    board
}

pub fn locked(shape: Shape, dice: &mut Dice) -> Board {
    let mut board = vault::<2>(shape, dice);
    board[Cell::new(0, 1)] = WALL;
    board
}

/// Far too many landmarks to tabulate. The last key stays rare, so that the way is not a straight walk.
pub fn crammed(shape: Shape, dice: &mut Dice) -> Board {
    let mut board = vault::<1>(shape, dice);
    for cell in &mut board.cells_mut()[STRONGROOM.len() * shape.cols..] {
        if *cell == FREE && dice.one_in(2) {
            *cell = if dice.one_in(4) { dice.pick(DOORS) } else { dice.pick(&KEYS[..5]) };
        }
    }
    board
}

/// Whole sets of the letters, so that a full board runs short of all alike.
fn sets(letters: &[u8; 6], count: usize) -> impl Iterator<Item = u8> {
    repeat_n(*letters, count).flatten()
}
