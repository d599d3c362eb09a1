//! Computes distance fields and best moves. A *distance field* holds the minimum number of moves between each
//! cell and the nearest *source* (a cell that the search starts from) or goal. A cell's *best moves* are the
//! moves that begin a shortest path to a goal.
//!
//! Each problem has a [`FieldFinder`], which runs a bit-parallel search until it finds no new cells. If that
//! search finds too few cells for the work that it does, the finder starts again with a plain BFS. A board
//! that is very thin or looks like a labyrinth may go straight to the plain BFS.
//!
//! On a board without keys and doors, every move is reversible. The distances to the goals then equal the
//! distances from the goals, and [`best_moves`] derives the best moves from those distances. On a board with
//! keys or doors, [`backward`] computes both the distances to the goals and the best moves.

mod backward;
mod best_moves;
mod depths;
mod linked;

pub(crate) use depths::{Depths, Half, MOST_DEPTH};
pub(crate) use linked::Linked;

use crate::grid::buffer;
use crate::survey::BoardSurvey;
use crate::{Cell, Descriptor, Grid, Refusal, SearchLog, Variant};
use backward::Backward;
use best_moves::BestMoves;

/// The distance reported for walls and for unreachable cells.
pub(crate) const UNREACHED: i32 = -1;

/// The number of subsets of the six keys. A key set is numbered by its bit mask, in which bit 0 is the key
/// `a`.
pub const KEY_SETS: usize = 64;

/// Computes distance fields for one problem, and reuses its buffers between boards.
pub trait FieldFinder: Send {
    /// Writes the minimum number of moves from the nearest source to each cell, in row-major order. The board
    /// must already be validated, and the sources must be floor cells.
    fn find(&mut self, grid: Grid<'_>, sources: &[Cell], distances: &mut [i32], log: &mut SearchLog);

    /// Like [`find`](Self::find), but for a board with keys or doors. A cell's distance is the minimum over
    /// all key sets with which the cell can be reached.
    fn find_with_letters(
        &mut self,
        grid: Grid<'_>,
        sources: &[Cell],
        distances: &mut [i32],
        log: &mut SearchLog,
    ) {
        self.find(grid, sources, distances, log);
    }

    /// Estimates the peak number of bytes that the finder allocates for a board of this size.
    fn footprint(&self, rows: usize, cols: usize) -> usize;
}

/// Computes distance fields and best moves for the boards of one problem.
///
/// Each search validates the board first. Only `distances_from_start` requires the board to have a start, and
/// only `distances_to_goal` and `best_moves` use its goals. Walls and unreachable cells get the distance -1.
/// A search panics unless its output slice has one entry per cell, or another length that it documents.
pub struct Fields {
    descriptor: &'static Descriptor,
    survey: BoardSurvey,
    finder: Box<dyn FieldFinder>,
    backward: Backward,
    best_moves: BestMoves,
    /// A buffer for the distances to the goals, from which the best moves are derived.
    distances: Vec<i32>,
}

impl Fields {
    pub(crate) fn new(descriptor: &'static Descriptor, variant: &Variant) -> Self {
        Self {
            descriptor,
            survey: BoardSurvey::new(descriptor, variant.instruction_set),
            finder: (descriptor.field_finder)(variant),
            backward: Backward::new(descriptor),
            best_moves: BestMoves::new(descriptor, variant.instruction_set),
            distances: Vec::new(),
        }
    }

    /// Writes the minimum number of moves from the start to each cell.
    pub fn distances_from_start(
        &mut self,
        grid: Grid<'_>,
        distances: &mut [i32],
    ) -> Result<SearchLog, Refusal> {
        self.survey.check(grid)?;
        let start = self.survey.start.ok_or(Refusal::BreaksRules)?;
        Ok(self.search_forward(grid, &[start], distances))
    }

    /// Writes the minimum number of moves from the nearest of the `sources` to each cell. The sources must be
    /// floor cells.
    pub fn distances_from(
        &mut self,
        grid: Grid<'_>,
        sources: &[Cell],
        distances: &mut [i32],
    ) -> Result<SearchLog, Refusal> {
        self.survey.check(grid)?;
        Ok(self.search_forward(grid, sources, distances))
    }

    fn search_forward(&mut self, grid: Grid<'_>, sources: &[Cell], distances: &mut [i32]) -> SearchLog {
        assert_eq!(distances.len(), grid.area(), "there is one distance for each cell");
        let mut log = SearchLog::default();
        match self.survey.has_letters {
            true => self.finder.find_with_letters(grid, sources, distances, &mut log),
            false => self.finder.find(grid, sources, distances, &mut log),
        }
        log
    }

    /// Writes the minimum number of moves from each cell to a goal.
    ///
    /// If `distances` has one entry per cell, the player is assumed to hold no key except one that lies on
    /// that cell. `distances` may instead be [`KEY_SETS`] times as long. It then receives one field for each
    /// set of keys that the player may already hold.
    pub fn distances_to_goal(&mut self, grid: Grid<'_>, distances: &mut [i32]) -> Result<(), Refusal> {
        self.check_for_goals(grid, distances.len())?;
        if self.survey.has_letters {
            self.backward.distances(grid, &self.survey.goals, distances);
        } else {
            self.finder.find(
                grid,
                &self.survey.goals,
                &mut distances[..grid.area()],
                &mut SearchLog::default(),
            );
            repeat_first(distances, grid.area());
        }
        Ok(())
    }

    /// Writes the best moves, as one bit mask for each entry that
    /// [`distances_to_goal`](Self::distances_to_goal) would write. The mask has a bit for each of the
    /// [`DIRECTIONS`](crate::DIRECTIONS) in which a shortest path starts.
    pub fn best_moves(&mut self, grid: Grid<'_>, moves: &mut [u8]) -> Result<(), Refusal> {
        self.check_for_goals(grid, moves.len())?;
        if self.survey.has_letters {
            self.backward.best_moves(grid, &self.survey.goals, moves);
        } else {
            let distances = buffer::at_least(&mut self.distances, grid.area());
            self.finder.find(grid, &self.survey.goals, distances, &mut SearchLog::default());
            self.best_moves.write(distances, grid.cols(), &mut moves[..grid.area()]);
            repeat_first(moves, grid.area());
        }
        Ok(())
    }

    /// Validates the board and the output length, `results`. A board without a goal is rejected. The
    /// exception is a maze that has a start, because a valid maze may have no exit.
    fn check_for_goals(&mut self, grid: Grid<'_>, results: usize) -> Result<(), Refusal> {
        assert!(
            results == grid.area() || results == KEY_SETS * grid.area(),
            "there is one result for each cell, or for each cell and key set"
        );
        self.survey.check(grid)?;
        let is_valid_without_goal = self.survey.start.is_some() && !self.descriptor.has_one_goal();
        if self.survey.goals.is_empty() && !is_valid_without_goal {
            Err(Refusal::BreaksRules)
        } else {
            Ok(())
        }
    }

    /// Estimates the peak number of bytes allocated by `distances_from_start` or `distances_from`.
    pub fn forward_footprint(&self, grid: Grid<'_>) -> usize {
        self.finder.footprint(grid.rows(), grid.cols())
    }

    /// Estimates the peak number of bytes allocated by `distances_to_goal` or `best_moves`.
    pub fn backward_footprint(&self, grid: Grid<'_>) -> usize {
        let without_letters = grid.area() * size_of::<i32>() + BestMoves::footprint(grid.rows(), grid.cols());
        let with_letters =
            if self.descriptor.has_letters() { Backward::footprint(grid.rows(), grid.cols()) } else { 0 };
        (self.forward_footprint(grid) + without_letters).max(with_letters)
    }
}

/// Copies the field of key set 0 (the first `cells` entries) to the fields of all other key sets, if `fields`
/// has any.
fn repeat_first<T: Copy>(fields: &mut [T], cells: usize) {
    let (first, others) = fields.split_at_mut(cells);
    others.chunks_exact_mut(cells).for_each(|other| other.copy_from_slice(first));
}
