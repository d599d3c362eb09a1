//! Runs a task for each board of a batch, with a solver for each thread.

use std::cell::Cell;
use std::ops::Range;
use std::sync::OnceLock;

use gridrush::{Error, Problem, Solver};
use pyo3::prelude::*;

use crate::boards::Boards;
use crate::workers::{SharedWork, thread_count};
use crate::{errors, problem_named};

/// A solver that has searched a board of more cells than this is dropped after the call, to free its memory.
const KEPT_CELLS: usize = 1 << 22;

thread_local! {
    /// The solver of this thread's last call. The next call reuses it if its `problem` argument is the same,
    /// which makes a call for one small board fast.
    static SPARE: Cell<Option<(Option<Problem>, Box<Solver>)>> = const { Cell::new(None) };
}

/// The arguments that `solve`, `paths`, `distances` and `best_moves` have in common.
pub struct BatchCall<'a> {
    pub boards: Boards<'a>,
    problem: Option<Problem>,
    threads: usize,
}

impl<'a> BatchCall<'a> {
    pub fn new(boards: Boards<'a>, threads: isize, problem: Option<&str>) -> PyResult<Self> {
        let problem = problem.map(problem_named).transpose()?;
        boards.check_size(problem)?;
        Ok(Self { boards, problem, threads: thread_count(threads)? })
    }

    /// Calls `task` for each board, with the board's index and its slice of `per_board` results to fill in.
    pub fn for_each<T: Send>(
        &self,
        py: Python<'_>,
        results: &mut [T],
        per_board: usize,
        task: impl Fn(&mut BatchWorker<'_, '_>, usize, &mut [T]) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        self.for_each_chunk(py, results, per_board, |worker, cases, results| {
            cases.enumerate().try_for_each(|(index, case)| {
                task(worker, case, &mut results[index * per_board..][..per_board])
            })
        })
    }

    /// Like [`for_each`](Self::for_each), but calls `task` once for each chunk of boards. Afterwards it warns
    /// if a board was detected as a queen board but looks as if it was meant for another problem.
    pub fn for_each_chunk<T: Send>(
        &self,
        py: Python<'_>,
        results: &mut [T],
        per_board: usize,
        task: impl Fn(&mut BatchWorker<'_, '_>, Range<usize>, &mut [T]) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        let hint = OnceLock::new();
        let work = SharedWork { items: self.boards.len(), cells: self.boards.cells(), threads: self.threads };
        work.run_chunks(
            py,
            results,
            per_board,
            || BatchWorker::new(self),
            |worker, cases, results| {
                let outcome = task(worker, cases, results);
                worker.solver().take_hint().inspect(|&text| _ = hint.set(text));
                outcome
            },
        )?;
        let Some(hint) = hint.get() else { return Ok(()) };
        errors::warn(py, &format!("{hint}; problem='queen' confirms queen moves"))
    }
}

/// One thread's state during a call. It takes the solver out of `SPARE`, so a Python signal handler that
/// calls gridrush during the call gets a new solver.
pub struct BatchWorker<'a, 'b> {
    job: &'a BatchCall<'b>,
    solver: Option<Box<Solver>>,
    most_cells: usize,
    /// A contiguous copy of the current board, if the array is strided.
    cells: Vec<u8>,
    /// Holds a distance field before its conversion, if the caller wants a dtype other than int32.
    pub distances: Vec<i32>,
}

impl<'a, 'b> BatchWorker<'a, 'b> {
    fn new(job: &'a BatchCall<'b>) -> Self {
        let solver = SPARE.take().filter(|(problem, _)| *problem == job.problem).map(|(_, solver)| solver);
        Self { job, solver, most_cells: 0, cells: Vec::new(), distances: Vec::new() }
    }

    #[inline]
    pub fn solver(&mut self) -> &mut Solver {
        solver_in(&mut self.solver, self.job.problem)
    }

    /// Calls `search` with the solver, a board's cells and its width.
    #[inline]
    pub fn search<T>(
        &mut self,
        case: usize,
        search: impl FnOnce(&mut Solver, &[u8], usize) -> Result<T, Error>,
    ) -> PyResult<T> {
        let (cells, cols) = self.job.boards.get(case, &mut self.cells)?;
        self.most_cells = self.most_cells.max(cells.len());
        search(solver_in(&mut self.solver, self.job.problem), cells, cols)
            .map_err(|error| self.job.boards.explain(error, case, cells))
    }
}

#[inline]
fn solver_in(slot: &mut Option<Box<Solver>>, problem: Option<Problem>) -> &mut Solver {
    slot.get_or_insert_with(|| Box::new(problem.map_or_else(Solver::new, Solver::for_problem)))
}

impl Drop for BatchWorker<'_, '_> {
    fn drop(&mut self) {
        let is_worth_keeping = self.most_cells <= KEPT_CELLS && !std::thread::panicking();
        SPARE.set(self.solver.take().filter(|_| is_worth_keeping).map(|solver| (self.job.problem, solver)));
    }
}
