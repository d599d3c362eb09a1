//! Distance fields: the fewest moves between each cell and a source or a goal, and the moves that begin a shortest path.
//!
//! Each problem has a [`FieldFinder`], which runs a bit-parallel search until it dies out. If that finds too few cells per step, as it
//! does in a labyrinth, a plain BFS starts over.
//!
//! Without keys and doors every move can be reversed, so the field to the goals is the field from them, and the [`best_moves`] follow
//! from it. With keys or doors, [`backward`] finds both.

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

/// The distance of a wall, and of a cell that no path leads to.
pub(crate) const UNREACHED: i32 = -1;

/// The number of sets that the six keys can form. In the number of a set, bit 0 is the key `a`.
pub const KEY_SETS: usize = 64;

/// Finds one problem's distance fields, and keeps its buffers between boards.
pub trait FieldFinder: Send {
    /// Writes each cell's fewest moves from the nearest source, in reading order. The board has been checked, and the sources are floor.
    fn find(&mut self, grid: Grid<'_>, sources: &[Cell], distances: &mut [i32], log: &mut SearchLog);

    /// Does as [`find`](Self::find), on a board with keys or doors. A cell's distance is that of its first visit, with whatever keys.
    fn find_with_letters(
        &mut self,
        grid: Grid<'_>,
        sources: &[Cell],
        distances: &mut [i32],
        log: &mut SearchLog,
    ) {
        self.find(grid, sources, distances, log);
    }

    /// About the most bytes that it allocates for a board of this size.
    fn footprint(&self, rows: usize, cols: usize) -> usize;
}

/// The fields of one problem's boards.
///
/// Each method checks the board, which needs only the end that the field starts from. Walls and cells without a path get the distance -1.
/// A method panics unless its result has the length that it describes.
pub struct Fields {
    descriptor: &'static Descriptor,
    survey: BoardSurvey,
    finder: Box<dyn FieldFinder>,
    backward: Backward,
    best_moves: BestMoves,
    /// The field that the best moves are read from.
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

    /// Writes each cell's fewest moves from the start.
    pub fn distances_from_start(
        &mut self,
        grid: Grid<'_>,
        distances: &mut [i32],
    ) -> Result<SearchLog, Refusal> {
        self.survey.check(grid)?;
        let start = self.survey.start.ok_or(Refusal::BreaksRules)?;
        Ok(self.search_forward(grid, &[start], distances))
    }

    /// Writes each cell's fewest moves from the nearest of the `sources`, which must be floor.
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

    /// Writes the fewest moves from each cell to a goal, for someone who holds only the key on that cell. The result may instead have one
    /// such field for each of the [`KEY_SETS`] that they may hold besides.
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

    /// Writes for each entry of [`distances_to_goal`](Self::distances_to_goal) a bit for each of the [`DIRECTIONS`](crate::DIRECTIONS)
    /// in which a shortest path starts.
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

    /// A valid maze may have no exit. Any other board without a goal is refused.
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

    /// About the most bytes that it allocates for a field from a start or from sources.
    pub fn forward_footprint(&self, grid: Grid<'_>) -> usize {
        self.finder.footprint(grid.rows(), grid.cols())
    }

    /// About the most bytes that it allocates for a field to the goals, or for the best moves.
    pub fn backward_footprint(&self, grid: Grid<'_>) -> usize {
        let without_letters = grid.area() * size_of::<i32>() + BestMoves::footprint(grid.rows(), grid.cols());
        let with_letters =
            if self.descriptor.has_letters() { Backward::footprint(grid.rows(), grid.cols()) } else { 0 };
        (self.forward_footprint(grid) + without_letters).max(with_letters)
    }
}

/// Copies the first field to the places of the other key sets, if there are any.
fn repeat_first<T: Copy>(fields: &mut [T], cells: usize) {
    let (first, others) = fields.split_at_mut(cells);
    others.chunks_exact_mut(cells).for_each(|other| other.copy_from_slice(first));
}
