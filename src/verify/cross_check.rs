//! Cross-checks gridrush's own solvers: every engine that accepts the board, and a separate, simple path
//! finder, must give the same answer. The paths from the path finder and from the `auto` engine are also
//! checked move by move against the rules.

use gridrush_engines::{AUTO, Cell, Descriptor, Ends, Refusal, Scratch, Variant, engine_names};
use rayon::prelude::*;

use super::{Finding, SolvedCase};

/// After solving a board with more cells than this, an engine frees its scratch memory, so that only one
/// engine at a time holds that much.
const KEPT_CELLS: usize = 1 << 20;

/// Sets each case's `moves` to the answer of the `auto` engine. Returns a `Finding` for the first case on
/// which another solver disagrees.
pub fn solve(cases: &mut [SolvedCase]) -> Option<Finding> {
    let mismatches = cases.par_iter_mut().map_init(EngineCheck::new, |check, case| {
        case.moves = case.ends.moves(|| check.auto.answer(case)).unwrap_or_default();
        if case.ends != Ends::Apart {
            return None;
        }
        let what = check.mismatch(case)?;
        let answer = case.answer();
        Some(Finding::in_case(
            case,
            format_args!("`{AUTO}` answers {answer}, but {what}; this is a bug in gridrush"),
        ))
    });
    mismatches.find_map_first(|mismatch| mismatch)
}

struct EngineCheck {
    auto: NamedEngine,
    others: Vec<NamedEngine>,
}

struct NamedEngine {
    name: &'static str,
    scratch: Scratch,
}

impl NamedEngine {
    fn new(engine: &'static str) -> Self {
        Self { name: engine, scratch: Scratch::new(Variant { engine, ..Variant::default() }) }
    }

    fn answer(&mut self, case: &SolvedCase) -> Result<Option<u32>, Refusal> {
        let answer = self.scratch.prepare(case.problem, case.board.grid()).map(|board| board.solve());
        self.tidy_up(case);
        answer
    }

    fn tidy_up(&mut self, case: &SolvedCase) {
        if case.board.grid().area() > KEPT_CELLS {
            self.scratch.clear();
        }
    }
}

impl EngineCheck {
    fn new() -> Self {
        let others =
            engine_names().into_iter().filter(|&engine| engine != AUTO).map(NamedEngine::new).collect();
        Self { auto: NamedEngine::new(AUTO), others }
    }

    fn mismatch(&mut self, case: &SolvedCase) -> Option<String> {
        let mismatch = self.engine_mismatch(case).or_else(|| self.path_mismatch(case));
        self.auto.tidy_up(case);
        mismatch
    }

    fn path_mismatch(&mut self, case: &SolvedCase) -> Option<String> {
        let grid = case.board.grid();
        let mut path = Vec::new();
        self.auto.scratch.find_path(case.problem, grid, &mut path);
        if let Some(fault) = replay(case, &path, "the path finder") {
            return Some(fault);
        }
        self.auto.tidy_up(case);
        path.clear();
        // Stop here if there is no path, because `solve_with_path` would only repeat the same failed search.
        case.moves?;
        _ = self.auto.scratch.solve_with_path(case.problem, grid, &mut path);
        replay(case, &path, "its search for a path")
    }

    fn engine_mismatch(&mut self, case: &SolvedCase) -> Option<String> {
        self.others.iter_mut().find_map(|engine| match (engine.name, engine.answer(case)) {
            (_, Ok(moves)) if moves == case.moves => None,
            (_, Err(Refusal::TakesOnly(_))) => None,
            (name, Ok(moves)) => Some(format!("`{name}` answers {}", moves.map_or(-1, i64::from))),
            (name, Err(Refusal::BreaksRules | Refusal::TooLarge)) => {
                Some(format!("`{name}` calls the board invalid"))
            }
        })
    }
}

/// Checks that `path` is legal and matches the case's answer. If not, returns a message that names `finder`
/// as the source of the path.
fn replay(case: &SolvedCase, path: &[Cell], finder: &str) -> Option<String> {
    let moves = path.len() as i64 - 1;
    if moves != case.answer() {
        return Some(format!("{finder} answers {moves}"));
    }
    let fault =
        case.moves.and_then(|_| (Descriptor::of(case.problem).check_path)(case.board.grid(), path).err());
    fault.map(|fault| format!("{finder} gives an illegal path: {fault}"))
}

#[cfg(test)]
mod tests {
    use gridrush_engines::{Board, Problem};

    use super::*;

    fn case(moves: Option<u32>) -> SolvedCase {
        SolvedCase {
            number: 1,
            problem: Problem::Maze,
            board: Board::drawn("a0A1"),
            ends: Ends::Apart,
            moves,
        }
    }

    #[test]
    fn a_wrong_answer_is_contradicted_by_name() {
        let mut cases = [case(None)];
        assert!(solve(&mut cases).is_none() && cases[0].moves == Some(4));
        assert_eq!(EngineCheck::new().mismatch(&case(Some(2))).unwrap(), "`textbook` answers 4");
    }

    #[test]
    fn the_path_finder_differs_even_when_no_engine_does() {
        let mut check = EngineCheck { others: Vec::new(), ..EngineCheck::new() };
        assert_eq!(check.mismatch(&case(None)).unwrap(), "the path finder answers 4");
    }
}
