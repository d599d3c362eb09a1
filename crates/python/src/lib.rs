//! The extension module behind `import gridrush`. It uses nothing but the public API of the `gridrush` crate.

mod arrays;
mod batch;
mod boards;
mod errors;
mod file;
mod generate;
mod map;
mod workers;

use gridrush::Problem;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::batch::{distances, paths, solve};
    #[pymodule_export]
    use super::errors::InputError;
    #[pymodule_export]
    use super::file::solve_file;
    #[pymodule_export]
    use super::generate::generate;
    #[pymodule_export]
    use super::map::Map;

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "this is its name in Python")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}

fn problem_named(name: &str) -> PyResult<Problem> {
    match name {
        "queen" => Ok(Problem::Queen),
        "maze" => Ok(Problem::Maze),
        _ => Err(PyValueError::new_err(format!("the problem is 'queen' or 'maze', not {name:?}"))),
    }
}

/// An answer as it stands in an array. No path has as many as 2^31 moves.
fn moves_or_minus_one(moves: Option<u32>) -> i32 {
    moves.map_or(-1, |moves| moves as i32)
}
