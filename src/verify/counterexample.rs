//! From a case that a program failed on to a small board that shows the same mistake.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::finding::Mistake;
use super::shrink::{Trial, shrink};
use super::{SolvedCase, TestedProgram};
use gridrush_engines::{Board, Cell, Descriptor, Problem, Scratch, TEXTBOOK, Tile, Variant};
use gridrush_harness::command::Ending;

pub struct Counterexample {
    pub board: Board,
    /// The right answer, and what the program did.
    pub mistake: String,
    /// False if time ran out, or if the mistake is a time-out, which smaller boards would only blur.
    pub is_minimal: bool,
}

/// Shrinks for about as long as `time_limit`. Gives `None` if the program gets the case right on its own.
pub fn counterexample(
    program: &TestedProgram,
    case: &SolvedCase,
    time_limit: Duration,
) -> Result<Option<Counterexample>> {
    let began = Instant::now();
    let Some(mistake) = program.mistake_on(case)? else { return Ok(None) };
    let timed_out = matches!(mistake, Mistake::Failed { ending: Ending::TimedOut(_), .. });
    // An edited board may send the program into an endless loop, which must not use up all the time.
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
    /// The smallest case that has failed so far, and how.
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
        // A maze without an exit is valid here, but a contestant may count on one.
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
