//! Runs every engine, layout and instruction set on a series of boards, and compares the results with the
//! naive solver in `oracle`.
//!
//! Each variant reuses its `Scratch` from board to board, so the tests also catch state that leaks from one
//! case into the next.

use std::fmt::Debug;

use gridrush_engines::{
    AUTO, Board, Buffers, Cell, Descriptor, InstructionSet, KEY_SETS, Layout, Limits, Method, Problem,
    Refusal, Scratch, SearchLog, TEXTBOOK, Variant, instruction_sets,
};

use crate::oracle;

pub const PROBLEMS: [Problem; 3] = [Problem::Queen, Problem::Maze, Problem::King];

/// Values of `Limits::steps_percent` that make `auto` switch methods at different points than it does by
/// default.
const STEP_PERCENTS: [u32; 5] = [0, 5, 25, 400, 100_000];

pub struct Contenders {
    problem: Problem,
    pub all: Vec<(Variant, Scratch)>,
    /// The log of each search by `auto`, with the limits that it ran under.
    pub searches: Vec<(Limits, SearchLog)>,
    /// The log of each search by `auto` that returned a path, with the limits that it ran under.
    pub traces: Vec<(Limits, SearchLog)>,
    /// The log of each distance field that was computed with the default limits.
    pub fields: Vec<SearchLog>,
}

impl Contenders {
    pub fn of(problem: Problem) -> Self {
        let sets = || instruction_sets().into_iter().map(|(_, set)| set).chain([InstructionSet::fallback()]);
        let mut variants = vec![Variant { buffers: Buffers::Fresh, ..Variant::default() }];
        for engine in Descriptor::of(problem).engines.iter().map(|engine| engine.name) {
            let plain = Variant { engine, ..Variant::default() };
            let layouts =
                Layout::of_engine(engine).filter(|_| engine == TEXTBOOK || problem == Problem::Queen);
            let layouts: Vec<Option<Layout>> = layouts.map(Some).collect();
            for &layout in if layouts.is_empty() { &[None] } else { &layouts[..] } {
                let sets = sets().take(if engine == TEXTBOOK { 1 } else { usize::MAX });
                variants.extend(sets.map(|instruction_set| Variant { instruction_set, layout, ..plain }));
            }
        }
        variants.extend(STEP_PERCENTS.map(|steps_percent| Variant {
            limits: Limits { steps_percent, ..Limits::DEFAULT },
            ..Variant::default()
        }));
        let all = variants.into_iter().map(|variant| (variant, Scratch::new(variant))).collect();
        Self { problem, all, searches: Vec::new(), traces: Vec::new(), fields: Vec::new() }
    }

    /// Checks every variant's answer, path and distance fields for `board` against the oracle, and returns
    /// the expected answer.
    pub fn agree_on(&mut self, board: &Board) -> Option<u32> {
        let expected = oracle::fewest_moves(self.problem, board);
        self.expect(board, Ok(expected));
        self.check_paths(board, expected);
        self.expect_distances(board, Ok(&oracle::distances(self.problem, board)));
        self.check_fields_to_goal(board);
        expected
    }

    pub fn expect_distances(&mut self, board: &Board, expected: Result<&[i32], Refusal>) {
        for (variant, scratch) in
            self.all.iter_mut().filter(|(it, _)| it.engine == AUTO && is_default_layout(it))
        {
            let mut distances = vec![i32::MIN; board.grid().area()];
            let found = scratch
                .fields(self.problem, board.grid())
                .unwrap()
                .distances_from_start(board.grid(), &mut distances);
            assert!(found.map(|_| &distances[..]) == expected, "{variant:?} gives {distances:?} on\n{board}");
            self.fields.extend(found.ok().filter(|_| variant.limits == Limits::DEFAULT));
        }
    }

    /// Checks the distances to the goal and the best moves. For a maze with keys or doors, only the first
    /// variant is checked, because all variants run the same search and it has to cover all key sets.
    fn check_fields_to_goal(&mut self, board: &Board) {
        let grid = board.grid();
        let has_letters =
            self.problem == Problem::Maze && grid.cells().any(|(_, byte)| byte.is_ascii_alphabetic());
        let mut expected: Option<(Vec<i32>, Vec<u8>)> = None;
        let autos = self.all.iter_mut().filter(|(it, _)| it.engine == AUTO && is_default_layout(it));
        for (variant, scratch) in autos.take(if has_letters { 1 } else { usize::MAX }) {
            let fields = scratch.fields(self.problem, grid).unwrap();
            let mut find = |key_sets: usize| {
                let mut distances = vec![i32::MIN; key_sets * grid.area()];
                let mut moves = vec![u8::MAX; key_sets * grid.area()];
                fields.distances_to_goal(grid, &mut distances).unwrap();
                fields.best_moves(grid, &mut moves).unwrap();
                (distances, moves)
            };
            let (all_distances, all_moves) = expected.get_or_insert_with(|| {
                let (distances, moves) = find(if has_letters || grid.area() < 20 { KEY_SETS } else { 1 });
                assert!(
                    moves == oracle::best_moves(self.problem, board, &distances),
                    "{moves:?} on\n{board}"
                );
                (distances, moves)
            });
            let (distances, moves) = find(1);
            assert!(
                all_distances.starts_with(&distances) && all_moves.starts_with(&moves),
                "{variant:?} on\n{board}"
            );
        }
    }

    fn check_paths(&mut self, board: &Board, expected: Option<u32>) {
        let descriptor = Descriptor::of(self.problem);
        let check = |path: &[Cell], who: &dyn Debug| {
            assert_eq!(
                path.len().checked_sub(1),
                expected.map(|moves| moves as usize),
                "{who:?} on\n{board}"
            );
            let fault = expected.and_then(|_| (descriptor.check_path)(board.grid(), path).err());
            assert_eq!(fault, None, "{who:?} on\n{board}");
        };
        let mut path = Vec::new();
        self.all[0].1.find_path(self.problem, board.grid(), &mut path);
        check(&path, &"the path finder");

        let mut earlier: Vec<(&Variant, Vec<Cell>)> = Vec::new();
        let tracers =
            self.all.iter_mut().filter(|(it, _)| it.engine != TEXTBOOK && !must_decline(it.engine, board));
        for (variant, scratch) in tracers {
            let mut path = Vec::new();
            let mut log = SearchLog::default();
            let moves = scratch.prepare(self.problem, board.grid()).unwrap().trace(&mut log, &mut path);
            assert_eq!(moves, expected, "{variant:?} on\n{board}");
            // Some searches may return no path. `Textbook` never records one. `Rays` may have taken over from
            // `Blocks` without the goal's frontier. `Planes` may reach keys more often than it has room to
            // record.
            let may_lose_trail = log.finished_by() == Method::Textbook
                || (log.has_switched(Method::Blocks, Method::Rays) && log.finished_by() == Method::Rays)
                || (log.has_used(Method::Planes) && key_cells(board) > 100);
            if !path.is_empty() || !may_lose_trail {
                check(&path, variant);
            }
            if !path.is_empty() && variant.engine == AUTO {
                self.traces.push((variant.limits, log));
            }
            let choices = |it: &Variant| (it.engine, it.layout.filter(|_| !is_default_layout(it)), it.limits);
            match earlier.iter().find(|(it, _)| choices(it) == choices(variant)) {
                Some((_, same)) => assert!(path == *same, "{variant:?} has a path of its own on\n{board}"),
                None => earlier.push((variant, path)),
            }
        }
    }

    pub fn expect(&mut self, board: &Board, expected: Result<Option<u32>, Refusal>) {
        for (variant, scratch) in &mut self.all {
            let mut log = SearchLog::default();
            let solved =
                scratch.prepare(self.problem, board.grid()).map(|board| board.solve_logged(&mut log));
            let is_declined = matches!(solved, Err(Refusal::TakesOnly(_)));
            if must_decline(variant.engine, board) {
                // If the board is also invalid, the engine may refuse it either as unsupported or as invalid.
                assert!(is_declined || (expected.is_err() && solved.is_err()), "{variant:?} took\n{board}");
                continue;
            }
            assert_eq!(solved, expected, "{variant:?} on\n{board}");
            if solved.is_ok() && variant.engine == AUTO {
                self.searches.push((variant.limits, log));
            }
        }
    }
}

fn is_default_layout(variant: &Variant) -> bool {
    variant.layout.is_none() || variant.layout == Layout::of_engine(variant.engine).next()
}

/// Whether `board` is beyond the documented limits of a specialised engine, which must then refuse it. An
/// engine must accept every other board.
pub fn must_decline(engine: &str, board: &Board) -> bool {
    match engine {
        "pocket" => board.rows().max(board.cols()) > 32,
        "landmarks" => board.grid().cells().filter(|(_, byte)| !b".#0".contains(byte)).count() > 63,
        _ => false,
    }
}

fn key_cells(board: &Board) -> usize {
    board.grid().cells().filter(|(_, byte)| byte.is_ascii_lowercase()).count()
}
