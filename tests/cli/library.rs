//! The public API, beyond what its doc examples show.

use gridrush::{Cell, Dataset, Error, Problem, Solver};

use crate::solve::CLEAN;
use crate::workbench::Workbench;

#[test]
fn a_broken_board_is_an_error_with_its_row_and_column() {
    let mut solver = Solver::new();
    let boards: [(&[&str], _); 5] = [
        (&["S..", ".?F"], (2, 2, "stray character")),
        (&["S..", "F"], (2, 2, "too short")),
        (&["S\nF"], (1, 2, "stray character")),
        (&["..1"], (1, 1, "no start")),
        (&[], (1, 1, "zero")),
    ];
    for (rows, (line, column, cause)) in boards {
        let Err(Error::Input(error)) = solver.solve(rows) else { panic!("{rows:?} was taken") };
        assert_eq!((error.line(), error.column()), (line, column), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert_eq!(solver.path(&["0#1"]).unwrap(), None);
}

#[test]
fn a_dataset_gives_its_answers_with_paths_and_then_its_error() {
    let bench = Workbench::with("data", format!("{CLEAN}1 1\n?\n"));
    let mut last = None;
    let ended = Dataset::from_path(bench.path("data")).unmapped().with_paths().for_each(|answer| {
        last = Some((answer.case, answer.problem, answer.path.map(<[Cell]>::to_vec)));
        Ok(())
    });
    assert_eq!(last, Some((4, Problem::Maze, Some((0..3).map(|row| Cell::new(row, 0)).collect()))));
    assert!(matches!(ended, Err(Error::Input(error)) if error.case() == Some(5)));
}

#[test]
fn the_callers_error_or_panic_ends_the_run() {
    let many = || Dataset::from_reader(std::io::Cursor::new(CLEAN.repeat(20_000))).threads(3);
    assert!(matches!(many().for_each(|_| Err(std::io::Error::other("enough"))), Err(Error::Output(_))));
    assert!(std::panic::catch_unwind(|| many().for_each(|_| panic!("enough"))).is_err());
}
