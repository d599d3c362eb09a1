//! `Map`: a grid of walls that is prepared once and then searched between many starts and goals.

use std::path::PathBuf;
use std::sync::Mutex;

use gridrush::Cell;
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyUntypedArray};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyType};

use crate::batch::FoundPath;
use crate::ends::{EndList, common_cases};
use crate::numbers::{Number, result_array, with_numbers, write_field};
use crate::workers::{SharedWork, thread_count};
use crate::{arrays, errors, masks, moves_or_minus_one, problem_named};

/// The class, and the arguments that make the same map again.
type Pickled<'py> = (Bound<'py, PyType>, (Bound<'py, PyAny>, String));

/// A mask (rows, cols) of any numeric or bool dtype, in which non-zero is a wall, prepared once for any number of searches.
///
/// `problem` names the moves: "queen", "king", or "maze" for steps along the rows and columns. A start or goal
/// is a (row, column) pair. If it is on a wall there is no path, and if it is outside the map the call raises
/// InputError.
#[pyclass(frozen, module = "gridrush")]
pub struct Map {
    map: gridrush::Map,
    /// Clones of `map` from earlier calls, kept so that later calls can reuse their search buffers.
    idle: Mutex<Vec<gridrush::Map>>,
}

#[pymethods]
impl Map {
    #[new]
    #[pyo3(signature = (walls, problem = "queen"))]
    fn new(walls: &Bound<'_, PyAny>, problem: &str) -> PyResult<Self> {
        let problem = problem_named(problem)?;
        let (walls, cols) = masks::walls_of(walls)?;
        gridrush::Map::from_walls(problem, &walls, cols)
            .map(Self::of)
            .map_err(|error| errors::of_board(error, None, ""))
    }

    /// The map in a Moving AI .map file. Trees and water are walls.
    #[staticmethod]
    #[pyo3(signature = (path, problem = "queen"))]
    fn load(py: Python<'_>, path: PathBuf, problem: &str) -> PyResult<Self> {
        let problem = problem_named(problem)?;
        py.detach(|| gridrush::Map::load(problem, path)).map(Self::of).map_err(errors::of_run)
    }

    /// The rows and the columns.
    #[getter]
    fn shape(&self) -> (usize, usize) {
        (self.map.rows(), self.map.cols())
    }

    /// "queen", "maze" or "king".
    #[getter]
    fn problem(&self) -> String {
        self.map.problem().to_string()
    }

    /// The walls, as a read-only bool array. A map cannot be changed: make a new one from a copy of these.
    #[getter]
    fn walls<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let (rows, cols) = self.shape();
        let walls: Bound<'py, PyArray2<u8>> = arrays::empty(py, &[rows, cols])?;
        for ((row, col), wall) in walls.try_readwrite()?.as_array_mut().indexed_iter_mut() {
            *wall = u8::from(!self.map.is_floor(Cell::new(row, col)));
        }
        walls.getattr("flags")?.setattr("writeable", false)?;
        walls.call_method1("view", ("bool",))
    }

    /// The fewest moves from each start to its goal, as an int32 array with -1 for no path.
    ///
    /// `starts` and `goals` are integer arrays (n, 2) of rows and columns. Either may be a single pair, used for all n.
    #[pyo3(signature = (starts, goals, threads = 0))]
    fn moves<'py>(
        &self,
        starts: &Bound<'py, PyAny>,
        goals: &Bound<'py, PyAny>,
        threads: isize,
    ) -> PyResult<Bound<'py, PyArray1<i32>>> {
        let py = starts.py();
        let EndPairs { starts, goals, cases } = self.pairs(starts, goals)?;
        let moves = arrays::empty(py, &[cases])?;
        let mut results = moves.try_readwrite()?;
        match (&starts, &goals) {
            // This map has no keys or doors, so distances are symmetric, and the single cell can serve as the
            // start even if it is the goal.
            (&EndList::One(one), EndList::Each(many)) | (EndList::Each(many), &EndList::One(one))
                if cases > 0 =>
            {
                self.for_each(py, 1, threads, results.as_slice_mut()?, |worker, _, moves| {
                    let found = worker.map().moves_to_each(one, many).map_err(errors::of_run)?;
                    moves.iter_mut().zip(found).for_each(|(moves, found)| *moves = moves_or_minus_one(found));
                    Ok(())
                })?;
            }
            _ => self.for_each(py, cases, threads, results.as_slice_mut()?, |worker, case, moves| {
                let found = worker.map().moves(starts.of_case(case), goals.of_case(case));
                moves[0] = moves_or_minus_one(found.map_err(errors::of_run)?);
                Ok(())
            })?,
        }
        drop(results);
        Ok(moves)
    }

    /// One shortest path from each start to its goal, or None. It is an int32 array (moves + 1, 2) of rows and columns, start first.
    ///
    /// The arguments are those of `moves`. A queen's path holds the cells where she stops.
    #[pyo3(signature = (starts, goals, *, threads = 0))]
    fn paths<'py>(
        &self,
        starts: &Bound<'py, PyAny>,
        goals: &Bound<'py, PyAny>,
        threads: isize,
    ) -> PyResult<Bound<'py, PyList>> {
        let py = starts.py();
        let EndPairs { starts, goals, cases } = self.pairs(starts, goals)?;
        let mut found: Vec<FoundPath> = arrays::defaults(cases)?;
        self.for_each(py, cases, threads, &mut found, |worker, case, found| {
            let path = worker.map().path(starts.of_case(case), goals.of_case(case));
            path.and_then(|path| found[0].keep(path)).map_err(errors::of_run)
        })?;
        FoundPath::into_list(py, found)
    }

    /// The fewest moves between `source` and each cell, as an array (rows, cols). Many sources (n, 2) give (n, rows, cols).
    ///
    /// Walls and cells without a path are -1. If the source is on a wall, every cell is -1. `dtype` and `out` are as in `gridrush.distances`.
    #[pyo3(signature = (source, *, threads = 0, dtype = None, out = None))]
    fn distances<'py>(
        &self,
        source: &Bound<'py, PyAny>,
        threads: isize,
        dtype: Option<&Bound<'py, PyAny>>,
        out: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyUntypedArray>> {
        let py = source.py();
        let (rows, cols) = self.shape();
        let sources = EndList::of(source, "source", rows, cols)?;
        let shape: Vec<usize> = sources.cases().into_iter().chain([rows, cols]).collect();
        let fields = result_array(py, &shape, dtype, out)?;
        with_numbers!(fields, |numbers| self.write_fields(py, sources.as_slice(), 1, threads, numbers))?;
        Ok(fields)
    }

    /// The fewest moves between each cell and the nearest of the `sources`, as an array (rows, cols) from one search.
    ///
    /// Sources on a wall do not count. The rest is as in `distances`.
    #[pyo3(signature = (sources, *, dtype = None, out = None))]
    fn nearest<'py>(
        &self,
        sources: &Bound<'py, PyAny>,
        dtype: Option<&Bound<'py, PyAny>>,
        out: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyUntypedArray>> {
        let py = sources.py();
        let (rows, cols) = self.shape();
        let sources = EndList::of(sources, "source", rows, cols)?;
        let sources = sources.as_slice();
        let field = result_array(py, &[rows, cols], dtype, out)?;
        with_numbers!(field, |numbers| self.write_fields(py, sources, sources.len(), 1, numbers))?;
        Ok(field)
    }

    /// Makes the map picklable, so that a data loader can send it to worker processes.
    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Pickled<'py>> {
        Ok((this.get_type(), (this.get().walls(this.py())?, this.get().problem())))
    }

    fn __repr__(&self) -> String {
        format!("<gridrush.Map {}x{}, {}>", self.map.rows(), self.map.cols(), self.map.problem())
    }
}

/// The starts and goals of a call, and the number of cases that they describe.
struct EndPairs {
    starts: EndList,
    goals: EndList,
    cases: usize,
}

impl Map {
    fn of(map: gridrush::Map) -> Self {
        Self { map, idle: Mutex::default() }
    }

    fn area(&self) -> usize {
        self.map.rows() * self.map.cols()
    }

    fn pairs(&self, starts: &Bound<'_, PyAny>, goals: &Bound<'_, PyAny>) -> PyResult<EndPairs> {
        let (rows, cols) = self.shape();
        let starts = EndList::of(starts, "start", rows, cols)?;
        let goals = EndList::of(goals, "goal", rows, cols)?;
        let cases = common_cases(&[("starts", starts.cases()), ("goals", goals.cases())])?;
        Ok(EndPairs { starts, goals, cases })
    }

    /// Calls `search` for each case in parallel, with that case's equal share of `results` to fill in.
    fn for_each<T: Send>(
        &self,
        py: Python<'_>,
        cases: usize,
        threads: isize,
        results: &mut [T],
        search: impl Fn(&mut Borrowed<'_>, usize, &mut [T]) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        let work = SharedWork {
            items: cases,
            cells: cases.saturating_mul(self.area()),
            threads: thread_count(threads)?,
        };
        work.run(py, results, results.len() / cases.max(1), || self.borrow(), search)
    }

    /// Fills `fields` with one distance field for each consecutive group of `per_field` sources.
    fn write_fields<T: Number>(
        &self,
        py: Python<'_>,
        sources: &[Cell],
        per_field: usize,
        threads: isize,
        fields: &mut [T],
    ) -> PyResult<()> {
        self.for_each(py, fields.len() / self.area(), threads, fields, |worker, case, field| {
            let mut buffer = std::mem::take(&mut worker.distances);
            write_field(field, &mut buffer, case, |distances| {
                worker
                    .map()
                    .nearest_into(&sources[case * per_field..][..per_field], distances)
                    .map_err(errors::of_run)
            })?;
            worker.distances = buffer;
            Ok(())
        })
    }

    /// Takes an idle clone if there is one. It uses `try_lock`, because after `fork` the lock may be held by a
    /// thread that does not exist in the child.
    fn borrow(&self) -> Borrowed<'_> {
        let map = self.idle.try_lock().ok().and_then(|mut idle| idle.pop());
        Borrowed { lender: self, map, distances: Vec::new() }
    }
}

/// One thread's clone of the map, for the length of a call.
struct Borrowed<'a> {
    lender: &'a Map,
    map: Option<gridrush::Map>,
    /// Holds a distance field before its conversion, if the caller wants a dtype other than int32.
    distances: Vec<i32>,
}

impl Borrowed<'_> {
    fn map(&mut self) -> &mut gridrush::Map {
        self.map.get_or_insert_with(|| self.lender.map.clone())
    }
}

impl Drop for Borrowed<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking()
            && let Ok(mut idle) = self.lender.idle.try_lock()
        {
            idle.extend(self.map.take());
        }
    }
}
