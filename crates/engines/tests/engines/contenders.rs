//! Every engine, layout and instruction set, held against the oracle on one board after another.
//!
//! Each keeps its scratch from board to board, so state that one case leaves behind shows up too.

use std::fmt::Debug;

use gridrush_engines::{
    AUTO, Board, Budget, Buffers, Cell, Descriptor, InstructionSet, Layout, Limits, Method, Problem, Refusal,
    Scratch, TEXTBOOK, Variant, instruction_sets,
};

use crate::oracle;

pub const PROBLEMS: [Problem; 2] = [Problem::Queen, Problem::Maze];

/// Allowances and earnings, in percent, that make `auto` change its method at other moments.
const BUDGETS: [(u32, u32); 7] = [(0, 0), (30, 0), (400, 0), (3000, 0), (50, 40), (0, 100), (10_000, 1000)];

pub struct Contenders {
    problem: Problem,
    pub all: Vec<(Variant, Scratch)>,
    /// The record of each search of `auto`, with its limits.
    pub searches: Vec<(Limits, Budget)>,
    /// The record of each search of `auto` that has retraced a path.
    pub traces: Vec<(Limits, Budget)>,
    /// The record of each distance field that was found with the default limits.
    pub fields: Vec<Budget>,
}

impl Contenders {
    pub fn of(problem: Problem) -> Self {
        let sets = || instruction_sets().into_iter().map(|(_, set)| set).chain([InstructionSet::fallback()]);
        let mut variants = vec![Variant { buffers: Buffers::Fresh, ..Variant::default() }];
        for engine in Descriptor::of(problem).engines.iter().map(|engine| engine.name) {
            let plain = Variant { engine, ..Variant::default() };
            if engine == TEXTBOOK {
                variants.extend(Layout::ALL.iter().map(|&layout| Variant { layout: Some(layout), ..plain }));
            } else {
                variants.extend(sets().map(|instruction_set| Variant { instruction_set, ..plain }));
            }
        }
        variants.extend(BUDGETS.map(|(allowance_percent, earnings_percent)| Variant {
            limits: Limits { allowance_percent, earnings_percent, ..Limits::DEFAULT },
            ..Variant::default()
        }));
        let all = variants.into_iter().map(|variant| (variant, Scratch::new(variant))).collect();
        Self { problem, all, searches: Vec::new(), traces: Vec::new(), fields: Vec::new() }
    }

    /// Checks every answer, path and distance field.
    pub fn agree_on(&mut self, board: &Board) -> Option<u32> {
        let expected = oracle::fewest_moves(self.problem, board);
        self.expect(board, Ok(expected));
        self.check_paths(board, expected);
        self.expect_distances(board, Ok(&oracle::distances(self.problem, board)));
        expected
    }

    pub fn expect_distances(&mut self, board: &Board, expected: Result<&[i32], Refusal>) {
        for (variant, scratch) in self.all.iter_mut().filter(|(it, _)| it.engine == AUTO) {
            let mut distances = vec![i32::MIN; board.grid().area()];
            let found = scratch.distances(self.problem, board.grid(), None, &mut distances);
            assert!(found.map(|_| &distances[..]) == expected, "{variant:?} gives {distances:?} on\n{board}");
            self.fields.extend(found.ok().filter(|_| variant.limits == Limits::DEFAULT));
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
            let (moves, budget) = scratch.prepare(self.problem, board.grid()).unwrap().trace(&mut path);
            assert_eq!(moves, expected, "{variant:?} on\n{board}");
            let keeps_trail = ![Method::Lines, Method::FinishDropped, Method::Textbook]
                .iter()
                .any(|&it| budget.has_used(it));
            // Only the planes can come to more keys than there is room to note.
            let may_lose_trail = !keeps_trail || (budget.has_used(Method::Planes) && key_cells(board) > 100);
            if !path.is_empty() || !may_lose_trail {
                check(&path, variant);
            }
            if !path.is_empty() && variant.engine == AUTO {
                self.traces.push((variant.limits, budget));
            }
            match earlier.iter().find(|(it, _)| (it.engine, it.limits) == (variant.engine, variant.limits)) {
                Some((_, same)) => assert!(path == *same, "{variant:?} has a path of its own on\n{board}"),
                None => earlier.push((variant, path)),
            }
        }
    }

    pub fn expect(&mut self, board: &Board, expected: Result<Option<u32>, Refusal>) {
        let (first_search, mut textbook_work) = (self.searches.len(), 0);
        for (variant, scratch) in &mut self.all {
            let solved = scratch.prepare(self.problem, board.grid()).map(|board| board.solve_counting());
            let is_declined = matches!(solved, Err(Refusal::TakesOnly(_)));
            if must_decline(variant.engine, board) {
                // A broken board may be refused for either reason.
                assert!(is_declined || (expected.is_err() && solved.is_err()), "{variant:?} took\n{board}");
                continue;
            }
            assert_eq!(solved.map(|(moves, _)| moves), expected, "{variant:?} on\n{board}");
            match solved {
                Ok((_, budget)) if variant.engine == AUTO => self.searches.push((variant.limits, budget)),
                Ok((_, budget)) if variant.engine == TEXTBOOK => textbook_work = budget.spent(),
                _ => {}
            }
        }
        for (limits, budget) in &self.searches[first_search..] {
            assert!(
                budget.proved() <= textbook_work,
                "{budget:?} with {limits:?} proves too much on\n{board}"
            );
        }
    }
}

/// The documented limits of the specialists. Every other board they must take.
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
