//! Proves that walls separate the ends, by following the contour of those walls (the Bug2 algorithm).
//!
//! **The idea.** A search that finds no path has visited all that one end can reach. But whether there is a path shows
//! at the rim of that region, which is far shorter. Walk from the start along its row, and then along the finish's
//! column. At a wall, keep a hand on it until the route is met further on. Coming round without that means that the
//! wall closes one end in.
//!
//! ```text
//!   S > > X . .      The walk meets the wall, follows it and the
//!   ^ . v X . .      board's edge, and is back where it began.
//!   ^ < < X . F
//! ```
//!
//! **Why it is exact.** A queen passes between walls that touch only at a corner, so a wall is a set of cells that
//! share sides, and the board's outside is one too. The walk visits every free cell beside that wall, on its own side of
//! it. If the finish is on that side too, the route comes out of the wall at one of those cells.
//!
//! **Cost.** A step for each side of a wall cell that it passes. The caller sets a limit.

use crate::Cell;

/// A place or a direction, as row and column.
type Vector = (isize, isize);

/// Says whether the ends are sure to be separated, and how many of the `most` steps that took. `is_free` is asked
/// about cells on the board and just beside it.
#[inline(never)]
pub fn separates(is_free: impl Fn(Vector) -> bool, ends: [Cell; 2], most: usize) -> (bool, usize) {
    let [start, finish] = ends.map(|end| (end.row as isize, end.col as isize));
    let distance = |one: Vector, other: Vector| one.0.abs_diff(other.0) + one.1.abs_diff(other.1);
    let is_on_route = |cell: Vector| {
        (cell.0 == start.0 || cell.1 == finish.1)
            && distance(start, cell) + distance(cell, finish) == distance(start, finish)
    };

    let (mut here, mut steps) = (start, 0);
    while here != finish && steps < most {
        steps += 1;
        let onward = if here.1 == finish.1 {
            ((finish.0 - here.0).signum(), 0)
        } else {
            (0, (finish.1 - here.1).signum())
        };
        if is_free(plus(here, onward)) {
            here = plus(here, onward);
            continue;
        }
        // The hand points from the cell to the wall that it touches.
        let (left_at, mut hand) = (here, onward);
        while steps < most && !(is_on_route(here) && distance(here, finish) < distance(left_at, finish)) {
            steps += 1;
            let along = (hand.1, -hand.0);
            let (ahead, round_the_corner) = (plus(here, along), plus(plus(here, along), hand));
            if is_free(round_the_corner) {
                (here, hand) = (round_the_corner, (-along.0, -along.1));
            } else if is_free(ahead) {
                here = ahead;
            } else {
                hand = along;
            }
            if (here, hand) == (left_at, onward) {
                return (true, steps);
            }
        }
    }
    (false, steps)
}

fn plus(one: Vector, other: Vector) -> Vector {
    (one.0 + other.0, one.1 + other.1)
}
