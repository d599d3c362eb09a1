//! Reconstructs a shortest path from a finished search's [arrivals](super::arrivals), which record where and
//! when the search reached each key and exit.
//!
//! **The idea.** A path consists of at most seven *legs*, each of which ends at a new key or at the exit. The
//! legs are reconstructed from last to first. For each leg, one wave (a bit-parallel BFS) spreads from the
//! leg's end and counts moves backwards. It passes the doors that the keys held on that leg open. The leg
//! begins at an arrival after which the player held exactly those keys, and which the wave reaches at that
//! arrival's move number. The first leg begins at the start.
//!
//! ```text
//!   maze                a . 0 A 1      The exit was reached at move 6, with the key a. The wave
//!   from the exit       2 3 4 5 6      is on a at move 2, which is when that key was picked up.
//! ```
//!
//! **Why it is exact.** The original search passed through such an arrival, so the wave is certain to meet
//! one. Any arrival that it meets gives a legal path of the same length.
//!
//! **Cost.** One wave advances once for each move of the path.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::super::code::{self, START};
use super::arrivals::{Arrival, Arrivals, OUT};
use super::cells::{Bits, Cells};
use super::patches::{GROUND, Patches, Position};
use super::{Listener, Wave, WaveRules};
use crate::grid::buffer;
use crate::maze::rules::DIRECTIONS;
use crate::{Cell, InstructionSet};

#[derive(Default)]
pub struct Retracer {
    /// For each 64x64 patch of the maze, the cells that the backward wave has visited, in four sets by move
    /// number modulo 4. The move numbers of adjacent cells differ by exactly 1, so this is enough to identify
    /// the next cell of the path.
    trail: Vec<[Bits; 4]>,
    /// The patches whose entry in `trail` is not empty, as a list (`used`) and as one flag per patch
    /// (`is_used`).
    used: Vec<u32>,
    is_used: Vec<bool>,
    /// The arrivals at which the current leg of the path may begin, sorted by ascending move number.
    origins: Vec<Arrival>,
}

impl Retracer {
    /// Returns the maximum number of bytes that a `Retracer` and the `Arrivals` allocate together. The
    /// arrivals count twice, because `origins` holds copies of some of them.
    pub fn footprint(rows: usize, cols: usize) -> usize {
        let patches = Patches::count_for(rows, cols);
        let trail = patches * (size_of::<[Bits; 4]>() + 1) + 2 * patches.max(2) * size_of::<u32>();
        trail + 2 * Arrivals::footprint(rows * cols)
    }

    pub fn bytes(&self) -> usize {
        let lists = buffer::bytes(&self.used) + buffer::bytes(&self.is_used) + buffer::bytes(&self.origins);
        buffer::bytes(&self.trail) + lists
    }

    /// Appends a shortest path to `path`, given the `arrivals` of a search that reached an exit in `moves`
    /// moves.
    pub fn append_path(
        &mut self,
        instruction_set: InstructionSet,
        maze: &Patches,
        wave: &mut impl Wave,
        arrivals: &[Arrival],
        moves: u32,
        path: &mut Vec<Cell>,
    ) {
        let is_exit = |arrival: &&Arrival| usize::from(arrival.after) == OUT && arrival.moves == moves;
        let exit = *arrivals.iter().rev().find(is_exit).expect("the search has noted its exit");
        let first = path.len();
        path.resize(first + moves as usize + 1, maze.cell_of(exit.position()));
        dispatch!(instruction_set, simd => self.fill_in(simd, maze, wave, arrivals, exit, &mut path[first..]));
    }

    /// Sets `path[m]` to the path's cell at move `m`, for each move before the arrival `end`. That arrival
    /// must lie on a shortest path to an exit.
    #[simd]
    #[inline(never)]
    pub fn fill_in<S: Simd, W: Wave>(
        &mut self,
        simd: S,
        maze: &Patches,
        wave: &mut W,
        arrivals: &[Arrival],
        mut end: Arrival,
        path: &mut [Cell],
    ) {
        buffer::grow(&mut self.trail, maze.all().len(), [Bits::EMPTY; 4]);
        buffer::grow(&mut self.is_used, maze.all().len(), false);
        while end.moves > 0 {
            self.origins.clear();
            if end.before == 0 {
                let (patch, colour) = maze.start;
                let starts = maze.all()[patch].kind(simd, START, colour).members();
                self.origins
                    .extend(starts.map(|member| Arrival::new(0, Position { patch, colour, member }, [0, 0])));
            } else {
                self.origins
                    .extend(arrivals.iter().filter(|it| it.after == end.before && it.moves < end.moves));
                self.origins.sort_unstable_by_key(|origin| origin.moves);
            }
            let origin = self.send_wave(simd, maze, wave, end);
            self.follow(maze, origin, &mut path[..end.moves as usize]);
            end = origin;
        }
    }

    /// Runs a wave backwards from `end`, recording its cells in `trail`, until it meets one of `origins`.
    /// Returns that arrival, which is where this leg of the path begins.
    #[inline(always)]
    fn send_wave<S: Simd>(&mut self, simd: S, maze: &Patches, wave: &mut impl Wave, end: Arrival) -> Arrival {
        for patch in self.used.drain(..).map(|patch| patch as usize) {
            self.trail[patch] = [Bits::EMPTY; 4];
            self.is_used[patch] = false;
        }
        let Position { patch, mut colour, member } = end.position();
        wave.reset(simd, maze, WaveRules { passable: GROUND | code::doors(end.before.into()), targets: 0 });
        wave.add(simd, maze, patch, colour, Cells::only(simd, member));
        for moves in (0..=end.moves).rev() {
            wave.for_each_frontier(
                simd,
                colour,
                #[inline(always)]
                |patch, cells| {
                    let visited = &mut self.trail[patch][moves as usize % 4];
                    *visited = (visited.load(simd) | cells).store();
                    if !std::mem::replace(&mut self.is_used[patch], true) {
                        self.used.push(patch as u32);
                    }
                },
            );
            while let Some(origin) = self.origins.pop_if(|origin| origin.moves == moves) {
                if self.has_visited(origin.position(), moves as usize) {
                    return origin;
                }
            }
            wave.step(simd, maze, colour, &mut Deaf);
            colour ^= 1;
        }
        unreachable!("the search came by one of the arrivals")
    }

    /// Fills `path` from the move of `origin` onwards, by following the cells that `send_wave` recorded in
    /// `trail`.
    #[inline(always)]
    fn follow(&self, maze: &Patches, origin: Arrival, path: &mut [Cell]) {
        let mut here = maze.cell_of(origin.position());
        let mut heading = DIRECTIONS[0];
        for (moves, cell) in path.iter_mut().enumerate().skip(origin.moves as usize) {
            *cell = here;
            let step = |direction| {
                let next = maze.step(here, direction)?;
                self.has_visited(maze.position_of(next), moves + 1).then_some((next, direction))
            };
            // Try the previous direction first, because it is the most likely to be right.
            (here, heading) = step(heading)
                .or_else(|| DIRECTIONS.into_iter().find_map(step))
                .expect("the wave came from a neighbour");
        }
    }

    #[inline(always)]
    fn has_visited(&self, Position { patch, member, .. }: Position, moves: usize) -> bool {
        self.trail[patch][moves % 4].contains(member)
    }
}

/// A `Listener` that does nothing, for a wave that has no targets.
struct Deaf;

impl<S: Simd> Listener<S> for Deaf {
    #[inline(always)]
    fn reached(&mut self, simd: S, _: usize, _: Cells<S>) -> Cells<S> {
        Cells::none(simd)
    }
}
