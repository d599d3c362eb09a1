//! Validates a board of any problem, finds its start and goals, and detects whether it has keys or doors.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::grid::bits::{first_64, low_bits, ones};
use crate::grid::prefetch;
use crate::{Cell, Descriptor, Grid, InstructionSet, Refusal, Tile};

/// The start, goals and other findings from the last board passed to [`check`](Self::check).
pub struct BoardSurvey {
    descriptor: &'static Descriptor,
    instruction_set: InstructionSet,
    pub start: Option<Cell>,
    pub goals: Vec<Cell>,
    /// Whether the board has a key or a door.
    pub has_letters: bool,
}

impl BoardSurvey {
    pub fn new(descriptor: &'static Descriptor, instruction_set: InstructionSet) -> Self {
        Self { descriptor, instruction_set, start: None, goals: Vec::new(), has_letters: false }
    }

    /// Scans the board and records what it contains. Fails on an invalid character, a second start, or a
    /// second goal if the problem allows only one. A missing start or goal is not an error.
    pub fn check(&mut self, grid: Grid<'_>) -> Result<(), Refusal> {
        self.start = None;
        self.goals.clear();
        self.has_letters = false;
        dispatch!(self.instruction_set, simd => self.scan(simd, grid))
    }

    #[simd]
    #[inline(never)]
    fn scan<S: Simd>(&mut self, simd: S, grid: Grid<'_>) -> Result<(), Refusal> {
        // If the rows are contiguous in memory, scan the whole board as one long row.
        let run = if grid.span().len() == grid.area() { grid.area() } else { grid.cols() };
        let walls = self.descriptor.walls;
        for row in 0..grid.area() / run {
            for offset in (0..run).step_by(64) {
                let text = &grid.row_onwards(row)[offset..];
                prefetch::page_after(text);
                let bytes = first_64(simd, text);
                let is_wall = bytes.simd_eq(walls[0]) | bytes.simd_eq(walls[1]) | bytes.simd_eq(walls[2]);
                let others = low_bits(run - offset) & !(is_wall | bytes.simd_eq(b'.')).to_bitmask();
                for bit in ones(others) {
                    self.note(text[bit], row * run + offset + bit, grid.cols())?;
                }
            }
        }
        Ok(())
    }

    /// Records a cell that is not a wall or `.`. `index` is the cell's position in row-major order.
    #[inline(never)]
    fn note(&mut self, byte: u8, index: usize, cols: usize) -> Result<(), Refusal> {
        let cell = || Cell::new(index / cols, index % cols);
        match (self.descriptor.tile_of)(byte) {
            Some(Tile::Start) if self.start.is_none() => self.start = Some(cell()),
            Some(Tile::Goal) if self.goals.is_empty() || !self.descriptor.has_one_goal() => {
                self.goals.push(cell())
            }
            Some(Tile::Key(_) | Tile::Door(_)) => self.has_letters = true,
            Some(Tile::Floor | Tile::Wall) => {}
            Some(Tile::Start | Tile::Goal) | None => return Err(Refusal::BreaksRules),
        }
        Ok(())
    }
}
