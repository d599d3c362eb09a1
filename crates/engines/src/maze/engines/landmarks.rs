//! A small graph of the start, the exits, the doors and the keys, for mazes that have few of them.
//!
//! **The idea.** When all six keys are needed, every floor is searched from end to end, 64 times over the
//! same ground. But a shortest path goes from landmark to landmark, and the distance between two of them
//! does not depend on the keys, as long as it passes no door. One [wave](super::parts::wave) from each landmark
//! measures those distances. The floors are then searched on that [graph].
//!
//! ```text
//!   a . . 0 . A 1        a ──3── 0 ──2── A ──1── 1
//!                        └───────5───────┘
//! ```
//!
//! **Why it is exact.** Cut a shortest path at each door and each new key: the pieces are edges. Every walk
//! in the graph is a legal path, since it leaves a door only with its key.
//!
//! **Cost.** A wave for each landmark, and about 64 × landmarks² / 16 vector operations for the floors.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::parts::arrivals::Arrivals;
use super::parts::cells::Cells;
use super::parts::code::{self, ALL_KEYS, Kinds, START};
use super::parts::cost;
use super::parts::graph::{self, Graph, Place};
use super::parts::map::{GROUND, Map, Position};
use super::parts::retrace::Retracer;
use super::parts::sizes::ForSize;
use super::parts::wave::{Follower, Listener, Rules, Wave};
use crate::engine::{Progress, Search};
use crate::grid::bits::low_bits;
use crate::{Budget, Cell, Grid, InstructionSet, Method, Refusal, Variant};

/// How many landmarks the maze has.
#[simd]
#[inline(never)]
pub fn count<S: Simd, const N: usize>(simd: S, map: &Map<N>) -> usize {
    let mut count = 0;
    for patch in map.patches() {
        let [black, white] = patch.kinds(simd, Kinds::MAX << START);
        count += black.count() + white.count();
    }
    count
}

/// The graph, and how far it has been measured. That work can be done in many turns.
#[derive(Default)]
pub struct Landmarks<const N: usize> {
    graph: Graph<N>,
    is_listed: bool,
    /// How many landmarks have sent out their wave.
    sent: usize,
    survey: Survey,
}

/// The state of one landmark's wave.
#[derive(Clone, Copy, Default)]
struct Survey {
    from: usize,
    /// The landmarks that it has still to find, and the doors that it ends at.
    sought: u64,
    stops: u64,
    colour: usize,
    distance: u32,
}

impl<const N: usize> Landmarks<N> {
    /// Starts on a new maze, whose landmarks must fit into the graph.
    pub fn begin(&mut self) {
        (self.is_listed, self.sent, self.survey.sought) = (false, 0, 0);
    }

    /// Goes on until it has the answer, or would need more work than `limit`. Nothing else may use the wave
    /// between turns.
    #[simd]
    #[inline(never)]
    pub fn run<S: Simd, W: Wave<N>>(
        &mut self,
        simd: S,
        map: &Map<N>,
        wave: &mut W,
        limit: u64,
        budget: &mut Budget,
        arrivals: &mut Arrivals,
    ) -> Progress {
        budget.note(Method::Landmarks);
        let end = budget.spent().saturating_add(limit);
        if !self.is_listed {
            let work = budget.vector_work((map.patches().len() * N) as u64 * cost::LIST_LANDMARKS);
            if work > limit {
                return Progress::Unfinished;
            }
            budget.spend(work);
            self.list(simd, map);
        }
        while self.survey.sought != 0 || self.sent < self.graph.places.len() {
            if budget.spent() >= end {
                return Progress::Unfinished;
            }
            let opened = if self.survey.sought == 0 { 0 } else { wave.patches_opened() };
            if self.survey.sought == 0 {
                self.send_wave(simd, map, wave);
            }
            // A step may open a patch, and so cost more than a step.
            let step_work = budget.vector_work(N as u64 * W::SWEEP);
            let steps = (end - budget.spent()) / (step_work + W::opening_work(budget, 1) / 4);
            let work = self.measure(simd, map, wave, step_work, steps * step_work);
            budget.spend(work + W::opening_work(budget, wave.patches_opened() - opened));
        }
        let work = budget.vector_work(cost::route(self.graph.places.len()));
        if budget.spent() + work > end {
            return Progress::Unfinished;
        }
        budget.spend(work);
        arrivals.clear();
        Progress::Done(self.graph.route(simd, arrivals))
    }

    #[inline(always)]
    fn list<S: Simd>(&mut self, simd: S, map: &Map<N>) {
        self.graph.reset(map.patches().len());
        for code in START..16 {
            for (patch, kinds) in map.patches().iter().enumerate() {
                for colour in 0..2 {
                    self.graph.add(code, patch, colour, kinds.kind(simd, code, colour));
                }
            }
        }
        self.is_listed = true;
    }

    #[inline(always)]
    fn send_wave<S: Simd>(&mut self, simd: S, map: &Map<N>, wave: &mut impl Wave<N>) {
        let from = self.sent;
        let Place { code, position: Position { patch, colour, member } } = self.graph.places[from];
        // Distances are symmetric, so a wave only looks for the landmarks after its own.
        let (targets, sought) = (Kinds::MAX << code, low_bits(self.graph.places.len()) & !low_bits(from + 1));
        wave.reset(simd, map, Rules { passable: GROUND | targets & code::doors(ALL_KEYS), targets });
        wave.add(simd, map, patch, colour, Cells::only(simd, member));
        self.survey = Survey { from, sought, stops: self.graph.doors() & !(1 << from), colour, distance: 0 };
        self.sent += 1;
    }

    /// Steps the wave until it has found all that it can or has done more than `most` work, and gives the work.
    #[inline(always)]
    fn measure<S: Simd, W: Wave<N>>(
        &mut self,
        simd: S,
        map: &Map<N>,
        wave: &mut W,
        step_work: u64,
        most: u64,
    ) -> u64 {
        let mut follower =
            Measuring { graph: &mut self.graph, survey: self.survey, step_work, work: 0, most };
        if self.survey.sought != 0 {
            wave.sweep(simd, map, self.survey.colour, &mut follower);
        }
        self.survey = follower.survey;
        follower.work
    }

    pub fn footprint(patches: usize) -> usize {
        Graph::<N>::footprint(patches)
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes()
    }
}

/// Notes how far from one landmark its wave meets the others.
struct Measuring<'a, const N: usize> {
    graph: &'a mut Graph<N>,
    survey: Survey,
    step_work: u64,
    work: u64,
    most: u64,
}

impl<S: Simd, const N: usize> Follower<S, N> for Measuring<'_, N> {
    #[inline(always)]
    fn stepped(&mut self, patches: usize) -> bool {
        let survey = &mut self.survey;
        if patches == 0 {
            survey.sought = 0;
        }
        (survey.colour, survey.distance) = (survey.colour ^ 1, survey.distance + 1);
        self.work += patches as u64 * self.step_work;
        survey.sought != 0 && self.work <= self.most
    }
}

impl<S: Simd, const N: usize> Listener<S, N> for Measuring<'_, N> {
    #[inline(always)]
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S, N>) -> Cells<S, N> {
        let Survey { from, stops, colour, distance, .. } = self.survey;
        let mut stopped = Cells::none(simd);
        for member in cells.members() {
            let to = self.graph.connect(from, Position { patch, colour, member }, distance);
            self.survey.sought &= !(1 << to);
            self.work += cost::MEET_LANDMARK;
            if stops >> to & 1 == 1 {
                stopped = stopped | Cells::only(simd, member);
            }
        }
        stopped
    }
}

/// The engine that uses nothing but the landmarks.
pub struct LandmarksEngine<W, const N: usize> {
    instruction_set: InstructionSet,
    map: Map<N>,
    landmarks: Landmarks<N>,
    wave: W,
    arrivals: Arrivals,
    retracer: Retracer<N>,
}

impl<W, const N: usize> LandmarksEngine<W, N> {
    fn check_count(&self) -> Result<(), Refusal> {
        let fits = dispatch!(self.instruction_set, simd => count(simd, &self.map)) <= graph::MOST;
        fits.then_some(()).ok_or(Refusal::TakesOnly("mazes with at most 63 keys, doors and exits"))
    }
}

impl<W: Wave<N>, const N: usize> ForSize for LandmarksEngine<W, N> {
    fn new(variant: &Variant) -> Self {
        let (map, landmarks, wave, arrivals, retracer) = Default::default();
        Self { instruction_set: variant.instruction_set, map, landmarks, wave, arrivals, retracer }
    }

    fn footprint(_: &Variant, rows: usize, cols: usize) -> usize {
        let patches = Map::<N>::patches_for(rows, cols);
        Map::<N>::footprint(patches) + Landmarks::<N>::footprint(patches) + W::footprint(patches)
    }

    fn trail_footprint(_: &Variant, rows: usize, cols: usize) -> usize {
        Retracer::<N>::footprint(rows, cols)
    }

    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        self.map.load(self.instruction_set, grid)?;
        self.check_count()
    }

    fn bytes(&self) -> usize {
        self.map.bytes()
            + self.landmarks.bytes()
            + self.wave.bytes()
            + self.arrivals.bytes()
            + self.retracer.bytes()
    }
}

impl<W: Wave<N>, const N: usize> Search for LandmarksEngine<W, N> {
    fn run(&mut self, _: Grid<'_>, budget: &mut Budget) -> Option<u32> {
        let Self { map, landmarks, wave, arrivals, .. } = self;
        landmarks.begin();
        dispatch!(self.instruction_set, simd => landmarks.run(simd, map, wave, u64::MAX, budget, arrivals))
            .unlimited()
    }

    fn trace(&mut self, grid: Grid<'_>, budget: &mut Budget, path: &mut Vec<Cell>) -> Option<u32> {
        self.arrivals.begin(grid.area());
        let moves = self.run(grid, budget);
        let Self { instruction_set, map, wave, arrivals, retracer, .. } = self;
        retracer.append_path(*instruction_set, (grid, map), wave, (arrivals, moves), path);
        moves
    }

    fn set_ends(&mut self, start: Cell, goal: Cell) -> Result<(), Refusal> {
        self.map.set_ends(start, goal);
        self.check_count()
    }
}
