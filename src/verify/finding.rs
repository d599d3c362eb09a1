//! The discrepancies that verification can find, and their messages.

use std::fmt;

use super::{SolvedCase, TestedProgram};
use gridrush_harness::command::Ending;

/// A discrepancy found by verification, such as a wrong answer or a crash. It displays as one line.
#[derive(Debug)]
pub struct Finding {
    message: String,
    /// The tested program and the case that it failed on, if the failure can be shrunk to a counterexample.
    pub suspect: Option<(TestedProgram, SolvedCase)>,
    /// Whether the tested program answered only the first of several cases and then exited.
    pub stops_after_one: bool,
    /// An excerpt of the program's standard error, if the program crashed.
    pub errors: Vec<String>,
}

impl Finding {
    pub fn in_general(message: String) -> Self {
        Self { message, suspect: None, stops_after_one: false, errors: Vec::new() }
    }

    pub fn in_case(case: &SolvedCase, what: impl fmt::Display) -> Self {
        let SolvedCase { number, problem, board, .. } = case;
        Self::in_general(format!("case {number} ({problem}, {}x{}): {what}", board.rows(), board.cols()))
    }

    pub fn against(program: &TestedProgram, case: &SolvedCase, mistake: &Mistake) -> Self {
        Self {
            suspect: Some((TestedProgram { bill: None, ..program.clone() }, case.clone())),
            errors: match mistake {
                Mistake::Failed { errors, .. } => errors.clone(),
                _ => Vec::new(),
            },
            ..Self::in_case(case, mistake.on(case))
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// What a tested program did instead of printing just the correct answer. All strings in it are safe to
/// print.
#[derive(Debug)]
pub enum Mistake {
    Printed(String),
    PrintedNothing,
    /// The program printed the correct answer, followed by this extra word.
    PrintedMore(String),
    Failed {
        ending: Ending,
        complaint: String,
        errors: Vec<String>,
    },
}

impl Mistake {
    pub fn on(&self, case: &SolvedCase) -> String {
        let deed = match self {
            Self::Printed(word) => format!("printed {word}"),
            Self::PrintedNothing => "printed nothing for it".into(),
            Self::PrintedMore(word) => format!("printed {word} after it"),
            Self::Failed { complaint, .. } => complaint.clone(),
        };
        format!("the answer is {}, but the program {deed}", case.answer())
    }

    /// Whether the two mistakes are of the same kind, and so may have the same cause. Any two wrong answers
    /// are alike, but two failed runs only if they have the same `Ending`, such as the same exit status.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Failed { ending, .. }, Self::Failed { ending: other, .. }) => ending == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}
