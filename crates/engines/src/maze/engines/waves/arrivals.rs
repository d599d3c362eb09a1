//! Records the *arrivals* of a search: where and when it reached keys and exits. These records are enough for
//! the path to be [retraced](super::retrace).

use fearless_simd::Simd;

use super::super::code::{ALL_KEYS, Keys};
use super::cells::Cells;
use super::patches::Position;
use crate::grid::buffer;

/// The value of `Arrival::after` that marks an arrival at an exit. It is not a valid key set.
pub const OUT: Keys = ALL_KEYS + 1;

#[derive(Clone, Copy)]
pub struct Arrival {
    pub moves: u32,
    patch: u32,
    /// The cell's position within its 64x64 patch of the maze: the fields `member` and `colour` of its
    /// `Position`, packed as `2 * member + colour`.
    place: u16,
    /// The keys held before this arrival and after it.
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
    /// The maximum number of arrivals to record. It is 0 if no path is requested, and is set to 0 if the
    /// limit is exceeded, which stops the recording.
    room: usize,
}

impl Arrivals {
    /// Returns the limit on recorded arrivals for a maze of `area` cells. The limit is one arrival per cell,
    /// but at least 4,096, which is enough to reach 64 key cells with each of the 64 key sets.
    fn room_for(area: usize) -> usize {
        area.max((ALL_KEYS + 1) * 64)
    }

    pub fn footprint(area: usize) -> usize {
        2 * Self::room_for(area) * size_of::<Arrival>()
    }

    pub fn bytes(&self) -> usize {
        buffer::bytes(&self.noted)
    }

    /// Prepares for a new search. To record arrivals, pass the maze's number of cells as `area`. `None` turns
    /// recording off.
    pub fn begin(&mut self, area: Option<usize>) {
        self.noted.clear();
        self.room = area.map_or(0, Self::room_for);
    }

    /// Stops recording, and returns the arrivals. Returns `None` if recording was off or the limit was
    /// exceeded.
    pub fn end(&mut self) -> Option<&[Arrival]> {
        (std::mem::take(&mut self.room) > 0).then_some(&self.noted)
    }

    /// Discards the arrivals recorded so far. `landmarks` calls this once it has the answer, to replace the
    /// arrivals of earlier methods with its own.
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

    /// Records an arrival at each of `cells`, if recording is on. `keys` holds the key sets before and after
    /// the arrival.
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
