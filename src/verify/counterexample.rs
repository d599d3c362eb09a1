//! Reduces a case that a tested program failed on to a small board that triggers the same mistake.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::finding::Mistake;
use super::shrink::{Trial, shrink};
use super::{SolvedCase, TestedProgram};
use gridrush_engines::{Board, Cell, Descriptor, Problem, Scratch, TEXTBOOK, Tile, Variant};
use gridrush_harness::command::Ending;

pub struct Counterexample {
    pub board: Board,
    /// A message that states the correct answer and what the program did instead.
    pub mistake: String,
    /// Whether shrinking ran to completion. It is false if the time limit was reached, or if the mistake is a
    /// timeout. Timeouts are not shrunk, because a smaller board would run faster and hide the problem.
    pub is_minimal: bool,
}

/// Shrinks the failing `case` for up to about `time_limit`. Returns `None` if the program answers the case
/// correctly when it is given only that case.
pub fn counterexample(
    program: &TestedProgram,
    case: &SolvedCase,
    time_limit: Duration,
) -> Result<Option<Counterexample>> {
    let began = Instant::now();
    let Some(mistake) = program.mistake_on(case)? else { return Ok(None) };
    let timed_out = matches!(mistake, Mistake::Failed { ending: Ending::TimedOut(_), .. });
    // Cap the timeout at 2 s plus four times the duration of the run above, so that an edited board that
    // sends the program into an endless loop cannot use up the whole time limit.
    let timeout = program.timeout.min(Duration::from_secs(2) + 4 * began.elapsed());
    let mut retrial = Retrial {
        program: TestedProgram { timeout, ..program.clone() },
        solver: Scratch::new(Variant { engine: TEXTBOOK, ..Variant::default() }),
        case: case.clone(),
        mistake,
        began,
        time_limit: if timed_out { Duration::ZERO } else { time_limit },
    };
    let board = shrink(case.board.clone(), &mut retrial)?;
    Ok(Some(Counterexample {
        board,
        mistake: retrial.mistake.on(&retrial.case),
        is_minimal: !retrial.is_out_of_time(),
    }))
}

struct Retrial {
    program: TestedProgram,
    solver: Scratch,
    /// The smallest failing case so far. `mistake` is what the program did wrong on it.
    case: SolvedCase,
    mistake: Mistake,
    began: Instant,
    time_limit: Duration,
}

impl Trial for Retrial {
    fn fails(&mut self, board: &Board) -> Result<bool> {
        let SolvedCase { number, problem, ends, .. } = self.case;
        let Ok(moves) = self.solver.prepare(problem, board.grid()).map(|board| board.solve()) else {
            return Ok(false);
        };
        // Do not remove the last exit. gridrush accepts a maze without one, but a contest solution may assume
        // that one exists.
        if has_goal(problem, &self.case.board) && !has_goal(problem, board) {
            return Ok(false);
        }
        let case = SolvedCase { number, problem, board: board.clone(), ends, moves };
        let Some(mistake) = self.program.mistake_on(&case)?.filter(|new| new.is_like(&self.mistake)) else {
            return Ok(false);
        };
        self.case = case;
        self.mistake = mistake;
        Ok(true)
    }

    fn path(&mut self, board: &Board) -> Vec<Cell> {
        let mut path = Vec::new();
        (Descriptor::of(self.case.problem).path_finder)().find(board.grid(), &mut path);
        path
    }

    fn is_out_of_time(&self) -> bool {
        self.began.elapsed() >= self.time_limit
    }
}

fn has_goal(problem: Problem, board: &Board) -> bool {
    board.grid().cells().any(|(_, byte)| (Descriptor::of(problem).tile_of)(byte) == Some(Tile::Goal))
}
