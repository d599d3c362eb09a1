//! The steps that all methods of [`Solver`](super::Solver) share: detecting the board's problem, checking
//! that there is enough memory, and turning an engine's refusal of the board into a detailed error.

use gridrush_engines::{
    Descriptor, Grid, Problem, Recogniser, Refusal, Scratch, Variant, likeliest_problem, recognised_problems,
};

use super::flat;
use crate::Error;
use crate::headroom::{Headroom, NoMemory};
use crate::input::{NeededEnds, diagnose_rows};

/// The engines of all problems, together with the state that detects which problem each board belongs to.
pub struct Recognising {
    pub scratch: Scratch,
    /// The problem that the caller chose for all boards, or `None` to detect it for each board.
    chosen: Option<Problem>,
    recogniser: Recogniser,
    headroom: Headroom,
    pub hint: Option<&'static str>,
}

impl Recognising {
    pub fn new(chosen: Option<Problem>) -> Self {
        Self {
            scratch: Scratch::new(Variant::default()),
            chosen,
            recogniser: Recogniser::new(chosen),
            headroom: Headroom::default(),
            hint: None,
        }
    }

    /// Concatenates `rows` into `cells`, and returns them as a `Grid`. Fails if the board is empty, the
    /// rows differ in length, or there is no memory for the copy.
    pub fn join<'a>(&self, rows: &[impl AsRef<[u8]>], cells: &'a mut Vec<u8>) -> Result<Grid<'a>, Error> {
        let cols = rows.first().map_or(0, |row| row.as_ref().len());
        let bytes = rows.iter().map(|row| row.as_ref().len()).sum();
        cells.clear();
        cells.try_reserve(bytes).map_err(|_| flat::no_memory(NoMemory { bytes }))?;
        rows.iter().for_each(|row| cells.extend_from_slice(row.as_ref()));
        let grid = Grid::new(cells, rows.len(), cols, cols)
            .filter(|_| rows.iter().all(|row| row.as_ref().len() == cols));
        grid.ok_or_else(|| {
            self.explain(rows.iter().map(AsRef::as_ref), (rows.len(), cols), NeededEnds::Start)
        })
    }

    /// Checks that there is enough memory to search `grid`. If no problem has been chosen, any recognised
    /// problem may be tried, so the check uses the largest `footprint` (memory estimate) among those
    /// problems.
    #[inline]
    pub fn check_memory(
        &mut self,
        grid: Grid<'_>,
        footprint: impl Fn(&mut Scratch, Problem) -> Result<usize, Refusal>,
    ) -> Result<(), Error> {
        let Self { scratch, chosen, headroom, .. } = self;
        let most = || match *chosen {
            Some(problem) => footprint(scratch, problem),
            None => Ok(recognised_problems()
                .filter_map(|it| footprint(scratch, it.problem).ok())
                .max()
                .unwrap_or(0)),
        };
        headroom.check(grid, most).map_err(flat::no_memory)
    }

    /// Calls `search` with each candidate problem until one accepts the board. If none does, returns an error
    /// that explains what is wrong with the board.
    #[inline]
    pub fn run<T>(
        &mut self,
        grid: Grid<'_>,
        needed: NeededEnds,
        mut search: impl FnMut(&mut Scratch, Problem) -> Result<T, Refusal>,
    ) -> Result<T, Error> {
        let found = self.recogniser.find(grid, |problem| Ok((problem, search(&mut self.scratch, problem)?)));
        let Ok((problem, result)) = found else {
            let rows = (0..grid.rows()).map(|row| grid.row(row));
            return Err(self.explain(rows, (grid.rows(), grid.cols()), needed));
        };
        if self.chosen.is_none() && self.hint.is_none() {
            self.hint = Descriptor::of(problem).hint_for(grid);
        }
        Ok(result)
    }

    #[cold]
    fn explain<'a>(
        &self,
        rows: impl Iterator<Item = &'a [u8]> + Clone,
        size: (usize, usize),
        needed: NeededEnds,
    ) -> Error {
        let problem = self.chosen.unwrap_or_else(|| likeliest_problem(rows.clone()));
        flat::error(diagnose_rows(rows, size, problem, needed))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Solver;

    #[test]
    fn every_search_of_a_large_board_checks_for_memory_first() {
        let rows = [format!("S{}F", ".".repeat(20_000))];
        let cells = rows[0].as_bytes();
        let mut solver = Solver::new();
        solver.engines.headroom = Headroom::asking(|bytes| Err(NoMemory { bytes }));
        let errors = [
            solver.solve(&rows).err(),
            solver.path(&rows).err(),
            solver.distances(&rows).err(),
            solver.solve_flat(cells, cells.len()).err(),
            solver.submit_flat(cells, cells.len()).err(),
            solver.path_flat(cells, cells.len()).err(),
        ];
        assert!(errors.iter().all(|error| matches!(error, Some(Error::Memory { .. }))), "{errors:?}");
    }
}
