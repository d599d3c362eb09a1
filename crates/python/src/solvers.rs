//! Runs a task for each board of a batch, with a solver for each thread.

use std::cell::Cell;
use std::ffi::CString;
use std::ops::Range;
use std::sync::OnceLock;

use gridrush::{Error, Problem, Solver};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use crate::boards::Boards;
use crate::problem_named;
use crate::workers::{SharedWork, thread_count};

/// A solver that has seen a larger board is not kept, so that its memory is given back.
const KEPT_CELLS: usize = 1 << 22;

thread_local! {
    /// The last call's solver, whose warm scratch is what makes a call for one small board quick.
    static SPARE: Cell<Option<(Option<Problem>, Box<Solver>)>> = const { Cell::new(None) };
}

/// A batch, with the arguments that every function of a batch has.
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

    /// Calls `task` for each board, with its number and its `per_board` results to fill in.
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

    /// Does as [`for_each`](Self::for_each), with one call of `task` for each chunk of boards. Afterwards it warns if a board looks as
    /// if it was meant for other rules.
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
        let message = CString::new(format!("{hint}; problem='queen' confirms queen moves"))?;
        PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 1)
    }
}

/// This thread's solver, for the length of a call. A signal handler that calls in meanwhile gets another.
pub struct BatchWorker<'a, 'b> {
    job: &'a BatchCall<'b>,
    solver: Option<Box<Solver>>,
    most_cells: usize,
    /// A copy of a board whose cells do not lie end to end.
    cells: Vec<u8>,
    /// A field that is yet to be converted to another dtype.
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
