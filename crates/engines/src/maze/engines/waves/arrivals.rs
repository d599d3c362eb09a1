//! Where and when a search has come to keys and exits. That is all it has to note for its path to be
//! [retraced](super::retrace).

use fearless_simd::Simd;

use super::super::code::{ALL_KEYS, Keys};
use super::cells::Cells;
use super::patches::Position;
use crate::grid::buffer;

/// In place of the keys held after an arrival: it is at an exit.
pub const OUT: Keys = ALL_KEYS + 1;

#[derive(Clone, Copy)]
pub struct Arrival {
    pub moves: u32,
    patch: u32,
    /// The cell's member number, doubled, plus its colour.
    place: u16,
    /// The keys that are held before it, and after.
    pub before: u8,
    pub after: u8,
}

impl Arrival {
    #[inline(always)]
    pub fn new(moves: u32, Position { patch, colour, member }: Position, [before, after]: [Keys; 2]) -> Self {
        let place = (2 * member + colour) as u16;
        Self { moves, patch: patch as u32, place, before: before as u8, after: after as u8 }
    }

    #[inline(always)]
    pub fn position(self) -> Position {
        let place = usize::from(self.place);
        Position { patch: self.patch as usize, colour: place % 2, member: place / 2 }
    }
}

#[derive(Default)]
pub struct Arrivals {
    noted: Vec<Arrival>,
    /// How many may be noted. It is 0 unless a path is wanted, and drops to 0 if there are too many.
    room: usize,
}

impl Arrivals {
    /// There is room for one arrival a cell, and in a small maze for 64 keys that are reached with every key set.
    fn room_for(area: usize) -> usize {
        area.max((ALL_KEYS + 1) * 64)
    }

    pub fn footprint(area: usize) -> usize {
        2 * Self::room_for(area) * size_of::<Arrival>()
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.noted)
    }

    /// Starts a search, which takes notes if it is given the cells of its maze.
    pub fn begin(&mut self, area: Option<usize>) {
        self.noted.clear();
        self.room = area.map_or(0, Self::room_for);
    }

    /// Stops, and gives the notes unless some are missing.
    pub fn end(&mut self) -> Option<&[Arrival]> {
        (std::mem::take(&mut self.room) > 0).then_some(&self.noted)
    }

    /// Drops the notes so far, for those of a method that has the answer by itself.
    pub fn clear(&mut self) {
        self.noted.clear();
    }

    #[inline(always)]
    pub fn are_wanted(&self) -> bool {
        self.room > 0
    }

    #[inline]
    pub fn note(&mut self, arrival: Arrival) {
        if self.noted.len() < self.room {
            self.noted.push(arrival);
        } else {
            self.room = 0;
        }
    }

    /// Notes an arrival at each of these cells of one patch and colour, if that is wanted.
    #[inline(always)]
    pub fn note_all<S: Simd>(
        &mut self,
        moves: u32,
        patch: usize,
        colour: usize,
        cells: Cells<S>,
        keys: [Keys; 2],
    ) {
        if self.are_wanted() {
            cells
                .members()
                .for_each(|member| self.note(Arrival::new(moves, Position { patch, colour, member }, keys)));
        }
    }
}
