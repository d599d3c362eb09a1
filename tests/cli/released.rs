//! Checks that the behaviour of releases 91d8c73 and b7c0bdb is preserved. The fixtures were written by those
//! releases' binaries. New fixtures may be added, but existing ones must not change.

use std::collections::BTreeSet;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;

use gridrush::{
    Answer, Answers, Cell, Dataset, Error, Generator, InputError, InputErrorKind, Map, OwnedAnswer, Problem,
    Solver,
};

use crate::workbench::Workbench;

/// Each entry of a session fixture is a line `$ SCRIPT`, followed by the script's standard output, standard
/// error and exit status.
#[cfg(unix)]
#[test]
fn the_released_commands_print_what_they_did() {
    for session in
        [include_str!("../fixtures/session-91d8c73.txt"), include_str!("../fixtures/session-b7c0bdb.txt")]
    {
        let bench = Workbench::with("run/samples.jsonl", include_str!("../fixtures/samples-v1.jsonl"));
        for entry in session.split("\n$ ").skip(1) {
            let (script, expected) = entry.split_once('\n').unwrap();
            let ran = bench.shell(&format!(r#"gridrush() {{ "$0" "$@"; }}; {script}"#));
            assert_eq!(format!("{}{}[{}]\n", ran.out, ran.err, ran.status), expected, "{script}");
        }
    }
}

#[test]
fn a_seekable_dataset_of_the_second_release_is_solved_whole_and_in_shards() {
    let bench = Workbench::with("data.zst", include_bytes!("../fixtures/seekable-b7c0bdb.zst"));
    bench.output("solve data.zst --shard 0/2 -o 0.part");
    bench.output("solve data.zst --shard 1/2 -o 1.part");
    for command in ["solve data.zst", "merge 0.part 1.part"] {
        assert_eq!(bench.output(command), "6\n5\n-1\n9\n-1\n");
    }
}

/// Each line of a fixture lists a subcommand and its flags. A flag that takes a value ends in `=`.
#[test]
fn the_released_flags_are_all_there() {
    let releases =
        [include_str!("../fixtures/flags-91d8c73.txt"), include_str!("../fixtures/flags-b7c0bdb.txt")];
    for line in releases.into_iter().flat_map(str::lines) {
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
    for feature in
        [r#"default = ["cli"]"#, "cli = [", "families = [", r#"jemalloc = ["cli""#, r#"snmalloc = ["cli""#]
    {
        assert!(manifest.lines().any(|line| line.starts_with(feature)), "{feature}");
    }
}

/// Most of this is checked by the compiler.
#[test]
fn the_api_of_the_first_release_keeps_its_signatures_and_traits() {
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

/// As in the test of the first release's API, most of this is checked by the compiler.
#[test]
#[expect(clippy::type_complexity, reason = "these are the released signatures")]
fn the_api_of_the_second_release_keeps_its_signatures_and_traits() {
    fn is_shared<T: Clone + Debug + Send + Sync + Unpin>() {}
    fn is_stream<T: std::iter::FusedIterator<Item = Result<OwnedAnswer, Error>> + Debug + Send>() {}
    fn is_copied<T: Eq + for<'a, 'b> From<&'a Answer<'b>>>() {}
    is_shared::<Map>();
    is_shared::<Generator>();
    is_shared::<OwnedAnswer>();
    is_stream::<Answers>();
    is_copied::<OwnedAnswer>();

    let _: fn(Problem) -> Solver = Solver::for_problem;
    let _: fn(&mut Solver, &[u8], usize) -> Result<Option<u32>, Error> = Solver::solve_flat;
    let _: for<'a> fn(&'a mut Solver, &[u8], usize) -> Result<Option<&'a [Cell]>, Error> = Solver::path_flat;
    let _: fn(&mut Solver, &[u8], usize, &mut [i32]) -> Result<(), Error> = Solver::distances_flat;
    let _: fn(&mut Solver, &[String]) -> Result<Vec<i32>, Error> = Solver::distances;
    let _: fn(Vec<u8>) -> Dataset = Dataset::from_bytes;
    let _: fn(Dataset, Problem) -> Dataset = Dataset::problem;
    let _: fn(Dataset) -> Answers = Dataset::answers;
    let _: fn(Problem, &[u8], usize) -> Result<Map, Error> = Map::from_cells;
    let _: fn(Problem, &[bool], usize) -> Result<Map, Error> = Map::from_walls;
    let _: fn(&Map) -> Problem = Map::problem;
    let _: [fn(&Map) -> usize; 2] = [Map::rows, Map::cols];
    let _: fn(&Map, Cell) -> bool = Map::is_floor;
    let _: fn(&mut Map, Cell, Cell) -> Result<Option<u32>, Error> = Map::moves;
    let _: fn(&mut Map, Cell) -> Result<Vec<i32>, Error> = Map::distances;
    let _: fn(&mut Map, Cell, &mut [i32]) -> Result<(), Error> = Map::distances_into;
    let _: fn(&str, u64) -> Result<Generator, Error> = Generator::new;
    let _: fn(Generator, usize, usize) -> Result<Generator, Error> = Generator::with_sides;
    let _: fn(Generator, usize) -> Result<Generator, Error> = Generator::with_walls;
    let _: fn(&Generator) -> Option<(usize, usize)> = Generator::fixed_sides;
    let _: fn(&Generator, u64) -> (usize, usize) = Generator::sides;
    let _: fn(&Generator, u64) -> Vec<u8> = Generator::cells;
    let _: fn(&InputError) -> InputErrorKind = InputError::kind;
    let _: fn(&InputError) -> String = InputError::reason;

    let OwnedAnswer { case, problem, rows, cols, moves, path, .. } =
        Dataset::from_bytes("1 2\nSF").answers().next().unwrap().unwrap();
    assert_eq!(
        (case, problem, rows, cols, moves, path),
        (1_u64, Problem::Queen, 1_usize, 2_usize, Some(1_u32), None::<Vec<Cell>>)
    );
    let detail = |error| match error {
        Error::Memory { bytes, .. } => usize::to_string(&bytes),
        Error::Generator { reason, .. } => reason,
        _ => String::new(),
    };
    assert!(detail(Generator::new("rook", 1).unwrap_err()).contains("rook"));
    let kinds = {
        use InputErrorKind::*;
        [
            RowLength,
            RowCount,
            CaseCount,
            StrayCharacter,
            MissingEnd,
            RepeatedEnd,
            Size,
            Header,
            NoCase,
            Format,
            Archive,
            Scenario,
            Read,
        ]
    };
    assert!(kinds.into_iter().map(|kind| kind as usize).eq(0..13));
}
