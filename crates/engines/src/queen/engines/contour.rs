//! Proves that walls separate the ends, by following the contour of those walls (the Bug2 algorithm).
//!
//! **The idea.** A search that finds no path has visited all that one end can reach. But whether there is a path shows
//! at the rim of that region, which is far shorter. Walk from the start along its row, and then along the finish's
//! column. At a wall, follow its contour in both directions, until one of them meets the route further on. If instead they meet
//! each other, or both come to the board's edge, the wall separates the ends.
//!
//! ```text
//!   . . . ^ X . .      The walk from S meets the wall. Its contour
//!   S > > > X . F      leads to the edge in both directions, and does
//!   . . . v X . .      not come back to the route.
//! ```
//!
//! **Why it is exact.** A queen passes between walls that touch only at a corner, so a wall is a set of cells that share sides.
//! The walk visits every free cell along a closed piece of its contour, or along one from edge to edge, and such a piece divides
//! the board in two. If the finish is on the start's side of it, the route comes back out of the wall at one of those cells.
//!
//! **Cost.** A step for each side of a wall cell that it passes. The caller sets a limit. The family `queen-split` shows the gain.

use crate::{Cell, Grid};

/// A place or a direction, as row and column.
type Vector = (isize, isize);

/// Says whether the ends are sure to be separated, and how many of the `most` steps that took. `is_free` is asked
/// about cells on the board and just beside it.
#[inline(never)]
pub fn separates(
    is_free: impl Fn(Vector) -> bool,
    grid: Grid<'_>,
    ends: [Cell; 2],
    most: usize,
) -> (bool, usize) {
    let [start, finish] = ends.map(|end| (end.row as isize, end.col as isize));
    let distance = |one: Vector, other: Vector| one.0.abs_diff(other.0) + one.1.abs_diff(other.1);
    let is_on_route = |cell: Vector| {
        (cell.0 == start.0 || cell.1 == finish.1)
            && distance(start, cell) + distance(cell, finish) == distance(start, finish)
    };

    let is_at_edge = |touch: Touch| {
        let (row, col) = plus(touch.cell, touch.hand);
        row as usize >= grid.rows() || col as usize >= grid.cols()
    };

    let mut here = start;
    let mut steps = 0;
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
        let mut one = Touch { cell: here, hand: onward };
        let mut other = one;
        let is_further =
            |touch: Touch| is_on_route(touch.cell) && distance(touch.cell, finish) < distance(here, finish);
        here = loop {
            if !is_at_edge(one) {
                one = one.next::<1>(&is_free);
                steps += 1;
            }
            let have_met = one == other;
            if !is_at_edge(other) {
                other = other.next::<-1>(&is_free);
                steps += 1;
            }
            if is_further(one) {
                break one.cell;
            } else if is_further(other) || steps >= most {
                break other.cell;
            } else if have_met || one == other || (is_at_edge(one) && is_at_edge(other)) {
                return (true, steps);
            }
        };
    }
    (false, steps)
}

/// A free cell, and the direction in which it touches a wall.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Touch {
    cell: Vector,
    hand: Vector,
}

impl Touch {
    /// The next touch along the wall's contour, in the direction `TURN`, which is 1 or -1.
    #[inline(always)]
    fn next<const TURN: isize>(self, is_free: impl Fn(Vector) -> bool) -> Self {
        let along = (TURN * self.hand.1, -TURN * self.hand.0);
        let ahead = plus(self.cell, along);
        let round_the_corner = plus(ahead, self.hand);
        if is_free(round_the_corner) {
            Self { cell: round_the_corner, hand: (-along.0, -along.1) }
        } else if is_free(ahead) {
            Self { cell: ahead, ..self }
        } else {
            Self { hand: along, ..self }
        }
    }
}

fn plus(one: Vector, other: Vector) -> Vector {
    (one.0 + other.0, one.1 + other.1)
}
