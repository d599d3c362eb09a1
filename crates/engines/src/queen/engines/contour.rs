//! The `contour` method, which proves that walls separate the start from the finish by following the outline
//! of those walls (the Bug2 algorithm).
//!
//! **The idea.** To show that there is no path, a BFS must visit the whole region that is reachable from the
//! start or from the finish. Following the boundary of that region proves the same in far fewer steps. The
//! method walks a fixed route: along the start's row, and then along the finish's column. When the route hits
//! a wall, two walkers follow the wall's contour in opposite directions until one of them rejoins the route
//! closer to the finish. If instead the walkers meet each other, or both reach the board's edge, the wall
//! separates the start from the finish.
//!
//! ```text
//!   . . . ^ X . .      The walk from S meets the wall. Its contour
//!   S > > > X . F      leads to the edge in both directions, and does
//!   . . . v X . .      not come back to the route.
//! ```
//!
//! **Why it is exact.** A queen can pass between wall cells that touch only at a corner, so a wall here means
//! a set of wall cells connected by shared sides. Together, the two walkers trace either a closed loop or a
//! curve from board edge to board edge, and visit every free cell along it. Such a curve divides the board in
//! two. If the finish is in the same part as the start, the route must come back out of the wall at one of
//! those cells.
//!
//! **Cost.** One step for each side of a wall cell that a walker passes, up to a limit that the caller sets.
//! The `queen-split` family shows the speed-up.

use crate::{Cell, Grid};

/// A position or a direction, as `(row, column)`.
type Vector = (isize, isize);

/// Returns whether walls were proved to separate the two `ends`, and the number of steps taken. After `most`
/// steps it gives up and returns false. `is_free` must accept cells on the board and cells just outside it.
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

/// A walker's position on a contour: a free `cell`, and the direction (`hand`) from that cell to the wall
/// that it is following.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Touch {
    cell: Vector,
    hand: Vector,
}

impl Touch {
    /// Returns the next position along the wall's contour. `TURN` is 1 or -1, and selects which way to go
    /// round the wall.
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
