//! The extension module behind `import gridrush`. It uses nothing but the public API of the `gridrush` crate.

mod arrays;
mod batch;
mod boards;
mod ends;
mod errors;
mod fields;
mod file;
mod generate;
mod map;
mod masks;
mod numbers;
mod solvers;
mod workers;

use gridrush::Problem;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::batch::{paths, solve};
    #[pymodule_export]
    use super::errors::InputError;
    #[pymodule_export]
    use super::fields::{best_moves, distances};
    #[pymodule_export]
    use super::file::{load_scenarios, solve_file};
    #[pymodule_export]
    use super::generate::generate;
    #[pymodule_export]
    use super::map::Map;
    #[pymodule_export]
    use super::masks::boards;

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "this is its name in Python")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}

fn problem_named(name: &str) -> PyResult<Problem> {
    match name {
        "queen" => Ok(Problem::Queen),
        "maze" => Ok(Problem::Maze),
        "king" => Ok(Problem::King),
        _ => Err(PyValueError::new_err(format!("the problem is 'king', 'queen' or 'maze', not {name:?}"))),
    }
}

/// Converts an answer for an int32 array. The cast is exact, because no path has 2^31 moves.
fn moves_or_minus_one(moves: Option<u32>) -> i32 {
    moves.map_or(-1, |moves| moves as i32)
}
