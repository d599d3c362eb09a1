//! The reasons why the consumer of a case, such as an engine, may reject it.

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
    /// Returns the error to report when `engine` rejected a case, but `diagnose` then found no error in the
    /// case's text.
    pub fn cause(self, engine: &'static str) -> Cause {
        match self {
            Self::NoMemory(shortage) => Cause::NoMemory(shortage),
            Self::Refused(Refusal::TakesOnly(takes)) => Cause::Unsuited { engine, takes },
            // The engine found the case invalid a moment ago, so the file must have changed since then.
            Self::Refused(_) => Cause::Changed,
        }
    }
}

/// Like [`Recogniser::find`], but `attempt` may also fail for lack of memory. After such a failure the other
/// problems are still tried, because the board may be valid for a problem that needs less memory.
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

/// Chooses the error to report after every attempt has failed. If `refusal` is `TooLarge` and an attempt ran
/// out of memory, returns the out-of-memory error from the problem that the board most resembles. If that
/// problem has no such error, returns the first one in `shortages`. That can happen when the user chose a
/// problem, because no other is tried.
#[cold]
fn with_shortage(refusal: Refusal, grid: Grid<'_>, shortages: &[Option<NoMemory>]) -> Declined {
    let Some(&first) = shortages.iter().flatten().next().filter(|_| refusal == Refusal::TooLarge) else {
        return refusal.into();
    };
    let likeliest = likeliest_problem((0..grid.rows()).map(|row| grid.row(row)));
    shortages[likeliest as usize].unwrap_or(first).into()
}
