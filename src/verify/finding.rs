//! What verification can find, and how that is said.

use std::fmt;

use super::{SolvedCase, TestedProgram};
use gridrush_harness::command::Ending;

/// Prints as one line.
#[derive(Debug)]
pub struct Finding {
    message: String,
    /// The program at fault and the case that it failed on, if there is one to shrink.
    pub suspect: Option<(TestedProgram, SolvedCase)>,
    /// Whether that program has answered the first of several cases, and then ended.
    pub stops_after_one: bool,
    /// An excerpt of what the program wrote to standard error, if it has crashed.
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

/// What a program did in place of giving the answer. All text in it is safe to print.
#[derive(Debug)]
pub enum Mistake {
    Printed(String),
    PrintedNothing,
    /// The right answer, and then this.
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

    /// Whether the two may well have one cause, as a wrong answer and a crash do not.
    pub fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Failed { ending, .. }, Self::Failed { ending: other, .. }) => ending == other,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }
}
