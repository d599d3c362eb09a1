//! Why whoever takes a case has not accepted it.

use gridrush_engines::{Grid, PROBLEMS, Problem, Recogniser, Refusal, likeliest_problem};

use crate::headroom::NoMemory;
use crate::input::errors::Cause;

#[derive(Clone, Copy)]
pub enum Declined {
    Refused(Refusal),
    NoMemory(NoMemory),
}

impl From<Refusal> for Declined {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl From<NoMemory> for Declined {
    fn from(shortage: NoMemory) -> Self {
        Self::NoMemory(shortage)
    }
}

impl Declined {
    /// What is wrong with a case that breaks no rule, and that `engine` was to take.
    pub fn cause(self, engine: &'static str) -> Cause {
        match self {
            Self::NoMemory(shortage) => Cause::NoMemory(shortage),
            Self::Refused(Refusal::TakesOnly(takes)) => Cause::Unsuited { engine, takes },
            // The same text was broken a moment ago.
            Self::Refused(_) => Cause::Changed,
        }
    }
}

/// Does as [`Recogniser::find`], for an `attempt` that may lack memory. The other problems are still tried after that, since
/// the board may be valid for one that needs less.
#[inline(always)]
pub fn recognise<T>(
    recogniser: &mut Recogniser,
    grid: Grid<'_>,
    mut attempt: impl FnMut(Problem) -> Result<T, Declined>,
) -> Result<T, Declined> {
    let mut shortages = [None; PROBLEMS.len()];
    let found = recogniser.find(
        grid,
        #[inline(always)]
        |problem| match attempt(problem) {
            Ok(taken) => Ok(taken),
            Err(Declined::Refused(refusal)) => Err(refusal),
            Err(Declined::NoMemory(shortage)) => {
                shortages[problem as usize] = Some(shortage);
                Err(Refusal::TooLarge)
            }
        },
    );
    found.map_err(|refusal| with_shortage(refusal, grid, &shortages))
}

/// A forced problem is the only one that was tried, and need not be the likeliest.
#[cold]
fn with_shortage(refusal: Refusal, grid: Grid<'_>, shortages: &[Option<NoMemory>]) -> Declined {
    let Some(&first) = shortages.iter().flatten().next().filter(|_| refusal == Refusal::TooLarge) else {
        return refusal.into();
    };
    let likeliest = likeliest_problem((0..grid.rows()).map(|row| grid.row(row)));
    shortages[likeliest as usize].unwrap_or(first).into()
}
