//! Measures the distances between the landmarks (start, exits, doors and keys) of a maze that is larger than
//! one *patch* of 64x64 cells. It runs one *wave* (a bit-parallel BFS) from each landmark in turn. A *step*
//! advances a wave by one move in one patch.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::super::code::{self, ALL_KEYS, FIRST_DOOR, FIRST_KEY, Kinds};
use super::super::waves::cells::Cells;
use super::super::waves::patches::{GROUND, Patches, Position};
use super::super::waves::{Listener, TiledWave, Wave, WaveRules};
use super::graph::{Landmark, LandmarkGraph};
use crate::grid::bits::low_bits;
use crate::grid::vectors::align_stack_frame;

/// The progress of measuring the distances between landmarks, stored so that `measure` can pause and resume.
#[derive(Clone, Copy, Default)]
pub struct WaveSurvey {
    /// The number of landmarks from which a wave has been started. The current wave started from landmark
    /// `sent - 1`.
    sent: usize,
    /// A bit mask of the landmarks, numbered `sent` and up, that the current wave has not yet reached.
    sought: u64,
    /// The chessboard colour (parity of row + column) of the cells that the wave visits next, and their
    /// distance from the landmark where the wave started.
    colour: usize,
    distance: u32,
}

impl WaveSurvey {
    pub fn is_complete(&self, graph: &LandmarkGraph) -> bool {
        self.sought == 0 && self.sent == graph.landmarks.len()
    }

    /// Continues measuring until `graph` has all its edges, or this call has taken about `most_steps` steps.
    /// Returns the number of steps taken.
    #[simd]
    #[inline(never)]
    pub fn measure<S: Simd>(
        &mut self,
        simd: S,
        maze: &Patches,
        wave: &mut TiledWave,
        graph: &mut LandmarkGraph,
        most_steps: usize,
    ) -> usize {
        align_stack_frame();
        let mut steps = 0;
        while steps < most_steps && !self.is_complete(graph) {
            if self.sought == 0 {
                self.send_wave(simd, maze, wave, graph);
            }
            let taken = wave.step(simd, maze, self.colour, &mut Measuring { graph, survey: self });
            if taken == 0 {
                self.sought = 0;
            }
            self.colour ^= 1;
            self.distance += 1;
            steps += taken;
        }
        steps
    }

    #[inline(always)]
    fn send_wave<S: Simd>(&mut self, simd: S, maze: &Patches, wave: &mut TiledWave, graph: &LandmarkGraph) {
        let Landmark { code, position: Position { patch, colour, member } } = graph.landmarks[self.sent];
        // Distances are symmetric, so the wave only needs to find the landmarks that are listed after its
        // starting landmark.
        let targets = Kinds::MAX << code;
        wave.reset(simd, maze, WaveRules { passable: GROUND | targets & code::doors(ALL_KEYS), targets });
        wave.add(simd, maze, patch, colour, Cells::only(simd, member));
        let sent = self.sent + 1;
        *self = Self { sent, sought: low_bits(graph.landmarks.len()) & !low_bits(sent), colour, distance: 0 };
    }
}

/// A `Listener` that adds an edge for each landmark that the current wave reaches, and stops the wave at
/// doors.
struct Measuring<'a> {
    graph: &'a mut LandmarkGraph,
    survey: &'a mut WaveSurvey,
}

impl<S: Simd> Listener<S> for Measuring<'_> {
    #[inline(always)]
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S>) -> Cells<S> {
        let WaveSurvey { sent, colour, distance, .. } = *self.survey;
        let mut stopped = Cells::none(simd);
        for member in cells.members().filter(|_| distance > 0) {
            let position = Position { patch, colour, member };
            let found = self.graph.landmarks.iter().position(|landmark| landmark.position == position);
            let found = found.expect("every target is a landmark");
            self.graph.connect(sent - 1, found, distance);
            self.survey.sought &= !(1 << found);
            if (FIRST_DOOR..FIRST_KEY).contains(&self.graph.landmarks[found].code) {
                stopped = stopped | Cells::only(simd, member);
            }
        }
        stopped
    }
}
