//! The public API, beyond what its doc examples show.

use gridrush::{Cell, Dataset, Error, Generator, InputErrorKind, Map, Problem, Solver};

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

#[test]
fn a_flat_board_has_the_errors_of_its_rows_and_of_its_shape() {
    let mut solver = Solver::new();
    for (cells, cols, expected) in [
        ("S...?F", 3, (InputErrorKind::StrayCharacter, 2, 2)),
        ("S.FS", 2, (InputErrorKind::RepeatedEnd, 2, 2)),
        ("..1", 3, (InputErrorKind::MissingEnd, 1, 1)),
        ("S.F", 2, (InputErrorKind::RowLength, 2, 1)),
        ("SF", 0, (InputErrorKind::Size, 1, 1)),
        ("", 3, (InputErrorKind::Size, 1, 1)),
    ] {
        let mut distances = vec![0; cells.len()];
        let cells = cells.as_bytes();
        for result in [
            solver.solve_flat(cells, cols).map(drop),
            solver.path_flat(cells, cols).map(drop),
            solver.distances_flat(cells, cols, &mut distances),
        ] {
            let Err(Error::Input(error)) = result else { panic!("{cells:?} was taken") };
            assert_eq!((error.kind(), error.line(), error.column()), expected);
        }
    }
}

#[test]
fn a_maps_pairs_agree_with_its_fields_and_with_a_clone_on_another_thread() {
    for (family, problem) in
        [("queen-30", Problem::Queen), ("queen-30", Problem::King), ("maze-random", Problem::Maze)]
    {
        let cells = Generator::new(family, 3).unwrap().with_sides(70, 90).unwrap().cells(0);
        let mut map = Map::from_cells(problem, &cells, 90).unwrap();
        let ends = (0..70).map(|row| Cell::new(row, row + 9));
        let source = ends.clone().find(|&cell| map.is_floor(cell)).unwrap();
        let field = std::thread::scope(|scope| {
            scope.spawn(|| map.clone().distances(source).unwrap()).join().unwrap()
        });
        let goals: Vec<Cell> = ends.clone().chain([Cell::new(70, 0)]).collect();
        let one_by_one: Vec<_> = goals.iter().map(|&goal| map.moves(source, goal).unwrap()).collect();
        for count in [15, 16, goals.len()] {
            assert_eq!(map.moves_to_each(source, &goals[..count]).unwrap(), one_by_one[..count]);
        }
        for goal in ends {
            let distance = u32::try_from(field[goal.row * 90 + goal.col]).ok().filter(|_| map.is_floor(goal));
            assert_eq!(map.moves(source, goal).unwrap(), distance);
            let ends_and_moves = map
                .path(source, goal)
                .unwrap()
                .map(|path| (path[0], path[path.len() - 1], path.len() as u32 - 1));
            assert_eq!(ends_and_moves, distance.map(|moves| (source, goal, moves)));
        }
        assert_eq!(map.moves(source, Cell::new(70, 0)).unwrap(), None);
    }
}

#[test]
fn a_map_may_have_one_floor_cell_or_none() {
    let corner = Cell::new(0, 0);
    let next = Cell::new(0, 1);
    for problem in [Problem::Queen, Problem::Maze, Problem::King] {
        let mut lone = Map::from_walls(problem, &[true, false], 2).unwrap();
        assert_eq!([lone.distances(next).unwrap(), lone.distances(corner).unwrap()], [[-1, 0], [-1, -1]]);
        assert_eq!([lone.moves(next, next).unwrap(), lone.moves(next, corner).unwrap()], [Some(0), None]);
        assert_eq!(Map::from_walls(problem, &[true], 1).unwrap().moves(corner, corner).unwrap(), None);
    }
    assert_eq!(Map::from_cells(Problem::Maze, b"0aA", 3).unwrap().distances(corner).unwrap(), [0, 1, 2]);
    assert!(
        matches!(Map::from_cells(Problem::Maze, b"00.X", 2), Err(Error::Input(error)) if (error.line(), error.column()) == (2, 2))
    );
}

#[test]
fn a_map_without_keys_may_be_larger_than_a_maze() {
    let is_too_large = |map| matches!(map, Err(Error::Input(error)) if error.kind() == InputErrorKind::Size);
    assert!(is_too_large(Map::from_walls(Problem::Maze, &vec![false; Map::MAX_CELLS + 1], 1)));
    let mut cells = vec![b'.'; 4097 * 4096];
    cells[1] = b'#';
    let mut map = Map::from_cells(Problem::Maze, &cells, 4096).unwrap();
    let start = Cell::new(0, 0);
    let beyond_wall = Cell::new(0, 2);
    let far = Cell::new(4096, 4095);
    assert_eq!(map.moves(start, far).unwrap(), Some(4096 + 4095));
    assert_eq!(map.path(start, beyond_wall).unwrap().map(<[Cell]>::len), Some(5));
    assert_eq!(map.distances(far).unwrap()[..3], [8191, -1, 8189]);
    cells[1] = b'a';
    assert!(is_too_large(Map::from_cells(Problem::Maze, &cells, 4096)));
}

#[test]
fn owned_answers_go_on_after_a_broken_case_and_end_after_any_other_error() {
    let text = format!("{}1 1\n?\n", CLEAN.repeat(1000)).repeat(3);
    let answers: Vec<_> = Dataset::from_bytes(text).with_paths().threads(3).answers().collect();
    let numbers = answers.iter().map(|answer| match answer {
        Ok(answer) if answer.path.as_ref().map(|path| path.len() as u32 - 1) == answer.moves => answer.case,
        Err(Error::Input(error)) => error.case().unwrap(),
        other => panic!("{other:?}"),
    });
    assert!(numbers.eq(1..=12_003) && answers.iter().filter(|answer| answer.is_err()).count() == 3);
    assert!(matches!(
        Dataset::from_path("absent").answers().collect::<Vec<_>>()[..],
        [Err(Error::Open { .. })]
    ));
    let packed = zstd::encode_all(CLEAN.as_bytes(), 1).unwrap();
    assert_eq!(Dataset::from_bytes(packed).problem(Problem::Maze).answers().flatten().count(), 2);
}

#[test]
fn the_answers_can_be_dropped_while_the_input_goes_on_or_keeps_silent() {
    use std::io::Write;
    for is_endless in [true, false] {
        let (reader, mut writer) = std::io::pipe().unwrap();
        let writing = std::thread::spawn(move || {
            while writer.write_all(CLEAN.as_bytes()).is_ok() && is_endless {}
            writer
        });
        let mut answers = Dataset::from_reader(reader).answers();
        assert_eq!(answers.nth(2).unwrap().unwrap().moves, Some(6));
        drop(answers);
        writing.join().unwrap();
    }
}
