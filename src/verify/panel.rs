//! Our own solvers against each other: every engine that takes a board, and the path finder, whose path is
//! replayed by the rules.

use rayon::prelude::*;

use super::{Case, Finding};
use crate::grid::{Cell, Grid, Refusal};
use crate::solver::{AUTO, Extras, PathFinders, Problem, Scratch, Variant, engine_names};
use crate::{maze, queen};

/// The first case on which anyone differs from the answer that `auto` gave.
pub fn first_dissent(cases: &[Case]) -> Option<Finding> {
    let dissents = cases.par_iter().map_init(Panel::new, |panel, case| Some((case, panel.dissent(case)?)));
    dissents.find_map_first(|dissent| dissent).map(|(case, what)| {
        Finding::in_case(
            case,
            format_args!("`{AUTO}` answers {}, but {what}; this is a bug in gridrush", case.answer()),
        )
    })
}

/// One shortest path on a valid board, or nothing if there is no way.
pub fn shortest_path(problem: Problem, grid: Grid<'_>) -> Vec<Cell> {
    let mut path = Vec::new();
    PathFinders::default().find(problem, grid, &mut path);
    path
}

struct Panel {
    engines: Vec<(&'static str, Scratch)>,
    finders: PathFinders,
}

impl Panel {
    fn new() -> Self {
        let others = engine_names().into_iter().filter(|&engine| engine != AUTO);
        let engines = others.map(|engine| (engine, Scratch::new(Variant { engine, ..Variant::default() })));
        Self { engines: engines.collect(), finders: PathFinders::default() }
    }

    fn dissent(&mut self, case: &Case) -> Option<String> {
        self.dissenting_engine(case).or_else(|| self.dissenting_path(case))
    }

    fn dissenting_engine(&mut self, case: &Case) -> Option<String> {
        let mut competent = self.engines.iter_mut().filter(|(name, _)| case.problem.engine(name).is_some());
        competent.find_map(|(name, scratch)| {
            match scratch.solve_as(case.problem, case.board.grid(), &mut Extras::default()) {
                Ok(solution) if solution.moves == case.moves => None,
                Ok(solution) => Some(format!("`{name}` answers {}", solution.moves.map_or(-1, i64::from))),
                Err(Refusal::Invalid) => Some(format!("`{name}` calls the board invalid")),
                Err(Refusal::TakesOnly(_)) => None,
            }
        })
    }

    fn dissenting_path(&mut self, case: &Case) -> Option<String> {
        let grid = case.board.grid();
        let mut path = Vec::new();
        self.finders.find(case.problem, grid, &mut path);
        let moves = path.len() as i64 - 1;
        if moves != case.answer() {
            return Some(format!("the path finder answers {moves}"));
        }
        let replay = match case.problem {
            Problem::Queen => queen::check::replay,
            Problem::Maze => maze::check::replay,
        };
        case.moves.and_then(|_| replay(grid, &path).err()).map(|foul| format!("its path is illegal: {foul}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Board;

    fn case(number: u64, moves: Option<u32>) -> Case {
        Case { number, problem: Problem::Maze, board: Board::drawn("a0A1"), moves }
    }

    #[test]
    fn the_first_wrong_answer_is_named() {
        assert!(first_dissent(&[case(1, Some(4))]).is_none());
        let finding =
            first_dissent(&[case(1, Some(4)), case(2, Some(2)), case(3, None)]).unwrap().to_string();
        assert!(finding.starts_with("case 2 (maze, 1x4): `auto` answers 2, but `"), "{finding}");
        assert!(finding.contains("` answers 4"), "{finding}");
    }

    #[test]
    fn the_path_finder_dissents_even_when_no_engine_does() {
        let mut panel = Panel { engines: Vec::new(), finders: PathFinders::default() };
        assert_eq!(panel.dissent(&case(1, None)).unwrap(), "the path finder answers 4");
    }
}
