//! What the first release did, and every later one must do. Its binary wrote the fixtures, which are only ever
//! added to.

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;

use gridrush::{Answer, Cell, Dataset, Error, InputError, Problem, Solver};

use crate::workbench::Workbench;

/// Each entry is `$ SCRIPT`, and then its standard output, its standard error and its exit status.
#[cfg(unix)]
#[test]
fn the_released_commands_print_what_they_did() {
    let bench = Workbench::with("run/samples.jsonl", include_str!("../fixtures/samples-v1.jsonl"));
    for entry in include_str!("../fixtures/released-session.txt").split("\n$ ").skip(1) {
        let (script, expected) = entry.split_once('\n').unwrap();
        let ran = bench.shell(&format!(r#"gridrush() {{ "$0" "$@"; }}; {script}"#));
        assert_eq!(format!("{}{}[{}]\n", ran.out, ran.err, ran.status), expected, "{script}");
    }
}

/// Each line is a verb and its flags. One that takes a value ends in `=`.
#[test]
fn the_released_flags_are_all_there() {
    for line in include_str!("../fixtures/released-flags.txt").lines() {
        let (verb, flags) = line.split_once(':').unwrap();
        let help = Workbench::new().output(&format!("{verb} -h"));
        let words: Vec<&str> = help.split([' ', ',', '\n']).filter(|word| !word.is_empty()).collect();
        let spelt = |pair: &[&str]| format!("{}{}", pair[0], if pair[1].starts_with('<') { "=" } else { "" });
        let offered: BTreeSet<String> = words.windows(2).map(spelt).collect();
        for flag in flags.split_whitespace() {
            assert!(offered.contains(flag), "{verb} has lost {flag}");
        }
    }
}

#[test]
fn the_released_features_are_all_there() {
    let manifest = include_str!("../../Cargo.toml");
    for feature in [r#"default = ["cli"]"#, "cli = [", r#"jemalloc = ["cli""#, r#"snmalloc = ["cli""#] {
        assert!(manifest.lines().any(|line| line.starts_with(feature)), "{feature}");
    }
}

/// Most of this is checked by the compiler.
#[test]
fn the_released_api_keeps_its_signatures_and_traits() {
    fn is_key<T: Copy + Debug + Eq + Hash + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
    fn is_error<T: std::error::Error + Send + Sync + Unpin + 'static>() {}
    fn is_handle<T: Debug + Send + Unpin>() {}
    fn is_value<T: Clone + Debug + Send + Sync + UnwindSafe + RefUnwindSafe>(_: T) {}
    fn is_ordered<T: Default + Ord>() {}
    fn is_shown<T: Display + Eq + Clone>() {}
    is_key::<Cell>();
    is_ordered::<Cell>();
    is_key::<Problem>();
    is_shown::<Problem>();
    is_error::<Error>();
    is_error::<InputError>();
    is_shown::<InputError>();
    is_handle::<Solver>();
    is_handle::<Dataset>();

    const CORNER: Cell = Cell::new(0, 0);
    let _: [fn() -> Solver; 2] = [Solver::new, Solver::default];
    let _: [fn(Dataset) -> Dataset; 2] = [Dataset::with_paths, Dataset::unmapped];
    let _: fn(Dataset, usize) -> Dataset = Dataset::threads;
    let _: fn(PathBuf) -> Dataset = Dataset::from_path;
    let _: fn(&InputError) -> u64 = InputError::line;
    let _: fn(&InputError) -> usize = InputError::column;
    let _: fn(&InputError) -> Option<u64> = InputError::case;

    let mut solver = Solver::new();
    let moves: Result<Option<u32>, Error> = solver.solve(&[b"SF".to_vec()]);
    let path: Result<Option<&[Cell]>, Error> = solver.path(&["SF"]);
    assert_eq!((moves.unwrap(), path.unwrap().unwrap()[0]), (Some(1), CORNER));
    assert_eq!((CORNER.row, CORNER.col), (0_usize, 0_usize));
    assert_eq!(format!("{} {:>5}", Problem::Queen, Problem::Maze), "queen  maze");

    let cases: Result<u64, Error> =
        Dataset::from_reader(&b"1 2\n01"[..]).for_each(|answer: &Answer<'_>| -> io::Result<()> {
            let Answer { case, problem, rows, cols, moves, path, .. } = *answer;
            is_value(*answer);
            assert_eq!(
                (case, problem, rows, cols, moves, path),
                (1_u64, Problem::Maze, 1_usize, 2_usize, Some(1_u32), None::<&[Cell]>)
            );
            Ok(())
        });
    assert_eq!(cases.unwrap(), 1);
    let cause = |error| match error {
        Error::Input(error) => Box::<InputError>::to_string(&error),
        Error::Open { file, source, .. } => file + &format!(" {:?}", io::Error::kind(&source)),
        Error::Output(source) | Error::Threads(source) => io::Error::to_string(&source),
        _ => String::new(),
    };
    assert_eq!(cause(Dataset::from_path("absent").for_each(|_| Ok(())).unwrap_err()), "absent NotFound");
}
