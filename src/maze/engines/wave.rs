//! A breadth-first wave over bit sets: the one moving part of all the bit-parallel maze engines.
//!
//! A wave has cells that it may pass, and targets that it reports when it reaches them. [`Single`] covers a
//! maze of one patch. [`Mosaic`] covers any maze, and only works on the patches that its front is in.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::cells::{Bits, Cells};
use super::code::{self, EXITS, Keys, Kinds, START};
use super::map::{GROUND, Map, Patch};

#[derive(Clone, Copy, Default)]
pub struct Rules {
    pub passable: Kinds,
    pub targets: Kinds,
}

impl Rules {
    /// For someone who holds these keys, and looks for an exit and for the others of `letters`.
    pub fn holding(keys: Keys, letters: Keys) -> Self {
        Self { passable: GROUND | code::doors(keys), targets: EXITS | code::keys(letters & !keys) }
    }
}

/// Hears of the targets that a wave reaches.
pub trait Listener<S: Simd, const N: usize> {
    /// Gives those of the cells that the wave must not go on from.
    fn reached(&mut self, simd: S, patch: usize, cells: Cells<S, N>) -> Cells<S, N>;
}

pub trait Wave<const N: usize>: Default + Send {
    /// Stepping one patch takes about as long as [`walk`](super::walk) takes for this many half states.
    const STEP_COST: usize;

    /// Starts anew, with no cell visited.
    fn reset<S: Simd>(&mut self, simd: S, map: &Map<N>, rules: Rules);

    /// Lets these cells arrive with the next step, which must be one of their colour.
    fn add<S: Simd>(&mut self, simd: S, map: &Map<N>, patch: usize, colour: usize, cells: Cells<S, N>);

    /// Visits the arriving cells, and sends their neighbours on their way. Gives the number of patches
    /// where something new was visited: 0 once the wave has died out.
    fn step<S: Simd>(
        &mut self,
        simd: S,
        map: &Map<N>,
        colour: usize,
        listener: &mut impl Listener<S, N>,
    ) -> usize;

    /// How many cells the next step will visit.
    fn front_size<S: Simd>(&self, simd: S, colour: usize) -> usize;

    /// Starts anew from the maze's start.
    #[inline(always)]
    fn start<S: Simd>(&mut self, simd: S, map: &Map<N>, rules: Rules) {
        let (patch, colour) = map.start;
        self.reset(simd, map, rules);
        self.add(simd, map, patch, colour, map.patches()[patch].kind(simd, START, colour));
    }
}

/// A wave's state in one patch, by colour.
#[derive(Clone, Copy, Default)]
struct Ground<const N: usize> {
    unvisited: [Bits<N>; 2],
    targets: [Bits<N>; 2],
}

impl<const N: usize> Ground<N> {
    #[inline(always)]
    fn reset<S: Simd>(&mut self, simd: S, patch: &Patch<N>, rules: Rules) {
        let (passable, targets) = (patch.kinds(simd, rules.passable), patch.kinds(simd, rules.targets));
        self.unvisited = [passable[0].store(), passable[1].store()];
        self.targets = [targets[0].store(), targets[1].store()];
    }

    /// The cells that the wave goes on from.
    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        patch: usize,
        colour: usize,
        arriving: Cells<S, N>,
        listener: &mut impl Listener<S, N>,
    ) -> Cells<S, N> {
        let unvisited = self.unvisited[colour % 2].load(simd);
        let new = arriving & unvisited;
        self.unvisited[colour % 2] = unvisited.without(arriving).store();
        let hits = new & self.targets[colour % 2].load(simd);
        if hits.any() { new.without(listener.reached(simd, patch, hits)) } else { new }
    }
}

#[derive(Default)]
pub struct Single<const N: usize> {
    ground: Ground<N>,
    arriving: Bits<N>,
}

impl<const N: usize> Wave<N> for Single<N> {
    const STEP_COST: usize = 3;

    #[inline(always)]
    fn reset<S: Simd>(&mut self, simd: S, map: &Map<N>, rules: Rules) {
        self.ground.reset(simd, &map.patches()[0], rules);
        self.arriving = Bits::EMPTY;
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, _: &Map<N>, _: usize, _: usize, cells: Cells<S, N>) {
        self.arriving = (self.arriving.load(simd) | cells).store();
    }

    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        _: &Map<N>,
        colour: usize,
        listener: &mut impl Listener<S, N>,
    ) -> usize {
        let front = self.ground.visit(simd, 0, colour, self.arriving.load(simd), listener);
        self.arriving = front.spread(colour).store();
        usize::from(front.any())
    }

    #[inline(always)]
    fn front_size<S: Simd>(&self, simd: S, colour: usize) -> usize {
        (self.arriving.load(simd) & self.ground.unvisited[colour].load(simd)).count()
    }
}

#[derive(Default)]
pub struct Mosaic<const N: usize> {
    rules: Rules,
    /// For each patch, its place in `sites`. A patch gets one when the wave first comes to it.
    places: Vec<Option<u32>>,
    sites: Vec<Site<N>>,
    /// The sites where cells are arriving, by colour.
    active: [Vec<u32>; 2],
}

#[derive(Default)]
struct Site<const N: usize> {
    ground: Ground<N>,
    arriving: [Bits<N>; 2],
    active: [bool; 2],
    patch: usize,
}

impl<const N: usize> Mosaic<N> {
    pub const BYTES_PER_PATCH: usize = size_of::<Site<N>>();

    #[inline(always)]
    fn add_to_site<S: Simd>(&mut self, simd: S, place: u32, colour: usize, cells: Cells<S, N>) {
        let site = &mut self.sites[place as usize];
        site.arriving[colour % 2] = (site.arriving[colour % 2].load(simd) | cells).store();
        if !std::mem::replace(&mut site.active[colour % 2], true) {
            self.active[colour % 2].push(place);
        }
    }

    #[simd]
    #[inline(never)]
    fn open_site<S: Simd>(&mut self, simd: S, map: &Map<N>, patch: usize) -> u32 {
        let mut site = Site { patch, ..Site::default() };
        site.ground.reset(simd, &map.patches()[patch], self.rules);
        self.sites.push(site);
        *self.places[patch].insert(self.sites.len() as u32 - 1)
    }
}

impl<const N: usize> Wave<N> for Mosaic<N> {
    const STEP_COST: usize = 8;

    #[inline(always)]
    fn reset<S: Simd>(&mut self, _: S, map: &Map<N>, rules: Rules) {
        self.rules = rules;
        self.sites.drain(..).for_each(|site| self.places[site.patch] = None);
        self.places.resize(map.patches().len().max(self.places.len()), None);
        self.active.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, map: &Map<N>, patch: usize, colour: usize, cells: Cells<S, N>) {
        let place = self.places[patch].unwrap_or_else(|| self.open_site(simd, map, patch));
        self.add_to_site(simd, place, colour, cells);
    }

    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        map: &Map<N>,
        colour: usize,
        listener: &mut impl Listener<S, N>,
    ) -> usize {
        let (colour, mut busy) = (colour % 2, 0);
        while let Some(place) = self.active[colour].pop() {
            let site = &mut self.sites[place as usize];
            site.active[colour] = false;
            let (patch, arriving) = (site.patch, std::mem::take(&mut site.arriving[colour]).load(simd));
            let front = site.ground.visit(simd, patch, colour, arriving, listener);
            if !front.any() {
                continue;
            }
            busy += 1;
            self.add_to_site(simd, place, 1 - colour, front.spread(colour));
            let (spills, neighbours) = (front.spill(colour), map.patches()[patch].neighbours);
            // Unrolled, so that each side is compiled for the few vectors that it can touch.
            macro_rules! spill {
                ($($side:literal)*) => {$(
                    if let Some(neighbour) = neighbours[$side] && spills[$side].any() {
                        self.add(simd, map, neighbour as usize, 1 - colour, spills[$side]);
                    }
                )*};
            }
            spill!(0 1 2 3);
        }
        busy
    }

    #[inline(always)]
    fn front_size<S: Simd>(&self, simd: S, colour: usize) -> usize {
        let mut size = 0;
        for site in self.active[colour].iter().map(|&place| &self.sites[place as usize]) {
            size += (site.arriving[colour].load(simd) & site.ground.unvisited[colour].load(simd)).count();
        }
        size
    }
}
