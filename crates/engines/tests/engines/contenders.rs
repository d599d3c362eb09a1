//! Every engine, layout and instruction set, held against the oracle on one board after another.
//!
//! Each keeps its scratch from board to board, so state that one case leaves behind shows up too.

use gridrush_engines::{
    AUTO, Board, Budget, Buffers, Descriptor, InstructionSet, Layout, Limits, Problem, Refusal, Scratch,
    TEXTBOOK, Variant, instruction_sets,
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
        Self { problem, all, searches: Vec::new() }
    }

    /// Checks every answer, and the path finder's path.
    pub fn agree_on(&mut self, board: &Board) -> Option<u32> {
        let (expected, descriptor) =
            (oracle::fewest_moves(self.problem, board), Descriptor::of(self.problem));
        self.expect(board, Ok(expected));
        let path = descriptor.shortest_path(board);
        assert_eq!(path.len().checked_sub(1), expected.map(|moves| moves as usize), "the path on\n{board}");
        assert!(
            path.is_empty() || (descriptor.check_path)(board.grid(), &path).is_ok(),
            "the path on\n{board}"
        );
        expected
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
