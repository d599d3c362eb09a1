//! The last resort of `auto`: finishes a search of the [rays](super::rays) by `textbook`'s method, and so at
//! no more than its cost.
//!
//! The start's side goes on alone, with a flag for each line through a cell. What it has left behind becomes
//! wall, since the lines through those cells have been walked. It ends in the finish's side, which is at
//! least a move deep. So it never works on `textbook`'s last level, where the order of the cells would decide
//! how soon either of them is done.

use super::cost;
use super::rays::{LONG_AGO, Rays, SIDES, WALL};
use super::turns::{FINISH, START, Turns};
use crate::grid::buffer;
use crate::{Budget, Method};

/// A stamp keeps its bits for a wall and for the finish's side. These two take the place of the others.
const QUEUED: u8 = SIDES[START];
const FIRST_LINE: u8 = 0b1_0000;

pub fn finish(rays: &mut Rays, turns: &Turns, budget: &mut Budget) -> Option<u32> {
    budget.note(Method::Lines);
    let (stamps, stride) = (&mut rays.stamps.cells[..], rays.stamps.stride);
    let lines = [1, stride, stride + 1, stride - 1];
    let mut moves = turns.moves();
    if turns.depths[FINISH] == 0 {
        moves += 1;
        if look_from(rays.sides[FINISH].frontier()[0] as usize, stamps, lines, budget) {
            return Some(moves);
        }
    }

    for stamp in &mut *stamps {
        *stamp = if *stamp & SIDES[START] != 0 { WALL } else { *stamp & !LONG_AGO };
    }
    budget.spend(stamps.len() as u64 / 8);
    let side = &rays.sides[START];
    let (queue, mut head, mut tail) = (buffer::at_least(&mut rays.queue, stamps.len()), 0, side.width);
    queue[..tail].copy_from_slice(side.frontier());
    queue[..tail].iter().for_each(|&cell| stamps[cell as usize] = QUEUED);

    let (first_tail, mut touched) = (tail, 0);
    while head < tail && touched & SIDES[FINISH] == 0 {
        moves += 1;
        let level_end = tail;
        while head < level_end && touched & SIDES[FINISH] == 0 {
            let from = queue[head] as usize;
            head += 1;
            for (line, step) in lines.into_iter().enumerate() {
                if stamps[from] & FIRST_LINE << line == 0 {
                    touched |= walk(stamps, queue, &mut tail, from, step, FIRST_LINE << line);
                }
            }
        }
    }
    budget.spend(cost::textbook(tail - first_tail, head));
    (touched & SIDES[FINISH] != 0).then_some(moves)
}

/// Stamps all that the finish sees as its side's, and says whether it sees a cell of the start's.
fn look_from(finish: usize, stamps: &mut [u8], lines: [usize; 4], budget: &mut Budget) -> bool {
    let (mut touched, mut seen) = (0, 0);
    for step in lines.into_iter().flat_map(|step| [step, step.wrapping_neg()]) {
        let mut cell = finish.wrapping_add(step);
        while stamps[cell] != WALL && touched & SIDES[START] == 0 {
            touched |= std::mem::replace(&mut stamps[cell], SIDES[FINISH]);
            (cell, seen) = (cell.wrapping_add(step), seen + 1);
        }
    }
    budget.spend(seen * cost::LOOK_CELL);
    touched & SIDES[START] != 0
}

/// Flags a line from wall to wall, queues its new cells, and gives all their stamps together.
#[inline(always)]
fn walk(stamps: &mut [u8], queue: &mut [u32], tail: &mut usize, from: usize, step: usize, flag: u8) -> u8 {
    let mut touched = 0;
    for step in [step, step.wrapping_neg()] {
        let mut cell = from.wrapping_add(step);
        while let stamp = stamps[cell]
            && stamp != WALL
        {
            (stamps[cell], queue[*tail]) = (stamp | QUEUED | flag, cell as u32);
            *tail += usize::from(stamp & QUEUED == 0);
            touched |= stamp;
            cell = cell.wrapping_add(step);
        }
    }
    touched
}
