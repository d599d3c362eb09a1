//! Lends scratch (the engines' reusable working memory) to workers for large cases, within one shared memory
//! budget.
//!
//! While a case is being solved, the most memory that it could need (its "footprint") is charged to the
//! budget. Afterwards the charge changes to the scratch's actual size. The idle scratch is kept for reuse
//! until another case needs its share of the budget. If the budget is used up, workers wait in first-come,
//! first-served order. A waiting worker holds no shared scratch, so workers cannot deadlock.
//!
//! The operating system may provide less memory than the budget. Whenever the total charge reaches a new
//! maximum, this module therefore checks that the memory is available. If it is not, the case waits for the
//! other cases to finish. The case fails only if the memory is still unavailable when no other case holds
//! any.

use std::sync::{Condvar, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use gridrush_engines::{Problem, Scratch, Variant};

use super::lock::lock;
use crate::headroom::{self, NoMemory};
use crate::memory_limit;

/// A case's problem, rows and columns. Scratch that has served only one kind of board already has the right
/// buffers for that kind. When it is reused for that kind, its existing charge counts towards the new case's
/// footprint.
pub type BoardKind = (Problem, usize, usize);

pub struct SharedScratch {
    variant: Variant,
    /// The budget in bytes. Computing the default takes a few system calls, so it is deferred until the first
    /// large case.
    budget: OnceLock<usize>,
    state: Mutex<BudgetState>,
    changed: Condvar,
}

#[derive(Default)]
struct BudgetState {
    /// The total bytes charged to the budget, for both lent and idle scratch.
    charged: usize,
    /// The part of `charged` that is known to be allocated.
    allocated: usize,
    /// The highest value of `charged` for which the system was confirmed to have enough memory.
    granted: usize,
    /// The scratch that is not in use, with the most recently returned last.
    idle: Vec<Held>,
    /// Each request takes a ticket, and requests are served in ticket order, so that a large case cannot
    /// starve.
    next_ticket: u64,
    serving: u64,
    waiting: usize,
    waited: Duration,
}

struct Held {
    scratch: Scratch,
    charge: usize,
    /// The size of the scratch in bytes when it was last returned.
    allocated: usize,
    only_kind: Option<BoardKind>,
}

impl SharedScratch {
    /// Creates an empty pool of scratch. If `budget` is `None`, the budget is half of the memory that the
    /// process may use.
    pub fn new(variant: Variant, budget: Option<usize>) -> Self {
        let budget = budget.map_or_else(OnceLock::new, OnceLock::from);
        Self { variant, budget, state: Mutex::default(), changed: Condvar::new() }
    }

    /// Returns the total time that workers have spent waiting for memory.
    pub fn waited(&self) -> Duration {
        lock(&self.state).waited
    }

    /// Calls `solve` with scratch for a case that needs at most `footprint` bytes, and blocks first if the
    /// budget has no room. A case that exceeds the whole budget runs once no other case holds any scratch.
    pub fn lend<T>(
        &self,
        kind: BoardKind,
        footprint: usize,
        solve: impl FnOnce(&mut Scratch) -> T,
    ) -> Result<T, NoMemory> {
        let budget = *self.budget.get_or_init(memory_limit::default_budget);
        let mut state = lock(&self.state);
        let ticket = state.next_ticket;
        state.next_ticket += 1;
        let held = loop {
            if state.serving == ticket
                && let Some(held) = state.take_if_granted(kind, footprint, budget, self.variant).transpose()
            {
                break held;
            }
            let began = Instant::now();
            state.waiting += 1;
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.waiting -= 1;
            state.waited += began.elapsed();
        };
        state.serving += 1;
        self.wake(&state);
        drop(state);
        let mut loan = Loan { lender: self, held: Some(held?) };
        Ok(solve(&mut loan.held.as_mut().expect("it has just been lent").scratch))
    }

    fn wake(&self, state: &BudgetState) {
        if state.waiting > 0 {
            self.changed.notify_all();
        }
    }
}

impl BudgetState {
    /// Like [`take`](Self::take), but also checks that the operating system can provide the memory.
    fn take_if_granted(
        &mut self,
        kind: BoardKind,
        footprint: usize,
        budget: usize,
        variant: Variant,
    ) -> Result<Option<Held>, NoMemory> {
        while let Some(held) = self.take(kind, footprint, budget, variant) {
            if self.charged <= self.granted || headroom::ask_system(self.charged - self.allocated).is_ok() {
                self.granted = self.granted.max(self.charged);
                return Ok(Some(held));
            }
            let had_spare = held.allocated > 0 || !self.idle.is_empty();
            for held in std::mem::take(&mut self.idle).into_iter().chain([held]) {
                self.free(held);
            }
            match (had_spare, self.charged) {
                (true, _) => {}
                (false, 0) => return Err(NoMemory { bytes: footprint }),
                (false, _) => break,
            }
        }
        Ok(None)
    }

    fn free(&mut self, held: Held) {
        self.charged -= held.charge;
        self.allocated -= held.allocated;
    }

    /// Returns scratch for a case of this `kind`, and charges the budget for it. Reuses idle scratch if
    /// possible. Returns `None` if the budget has no room at the moment.
    fn take(&mut self, kind: BoardKind, footprint: usize, budget: usize, variant: Variant) -> Option<Held> {
        let of_kind = self.idle.iter().rposition(|held| held.only_kind == Some(kind));
        if let Some(index) = of_kind.or(self.idle.len().checked_sub(1)) {
            let charge = self.idle[index].charge;
            // Scratch that served other kinds of board may hold buffers that this case cannot use, so charge
            // the whole footprint on top of its current charge.
            let more = if of_kind.is_some() { footprint.saturating_sub(charge) } else { footprint };
            if self.charged.saturating_add(more) <= budget || (of_kind.is_some() && self.charged == charge) {
                self.charged += more;
                return Some(Held {
                    charge: charge + more,
                    only_kind: of_kind.map(|_| kind),
                    ..self.idle.remove(index)
                });
            }
        }
        while self.charged.saturating_add(footprint) > budget && !self.idle.is_empty() {
            let oldest = self.idle.remove(0);
            self.free(oldest);
        }
        (self.charged.saturating_add(footprint) <= budget || self.charged == 0).then(|| {
            self.charged += footprint;
            Held { scratch: Scratch::new(variant), charge: footprint, allocated: 0, only_kind: Some(kind) }
        })
    }
}

/// A guard that returns the scratch to the `SharedScratch` when dropped, even if the worker panics.
struct Loan<'a> {
    lender: &'a SharedScratch,
    held: Option<Held>,
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let Some(held) = self.held.take() else { return };
        let bytes = held.scratch.bytes();
        let mut state = lock(&self.lender.state);
        state.allocated = state.allocated - held.allocated + bytes;
        state.charged = state.charged - held.charge + bytes;
        state.idle.push(Held { charge: bytes, allocated: bytes, ..held });
        self.lender.wake(&state);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::thread;

    use gridrush_engines::Board;

    use super::*;

    const KIND: BoardKind = (Problem::Queen, 1, 1);

    #[test]
    fn cases_that_fit_the_budget_together_run_at_once() {
        let shared = SharedScratch::new(Variant::default(), Some(400));
        let all_inside = Barrier::new(4);
        thread::scope(|scope| {
            (0..4).for_each(|_| drop(scope.spawn(|| shared.lend(KIND, 100, |_| all_inside.wait()))))
        });
        assert_eq!(shared.waited(), Duration::ZERO);
    }

    #[test]
    fn a_case_that_is_one_byte_too_many_waits_and_so_does_one_beyond_the_whole_budget() {
        for footprint in [301, 5000] {
            let shared = SharedScratch::new(Variant::default(), Some(400));
            thread::scope(|scope| {
                shared
                    .lend(KIND, 100, |_| {
                        scope.spawn(|| {
                            shared
                                .lend(KIND, footprint, |_| assert_eq!(lock(&shared.state).charged, footprint))
                                .unwrap()
                        });
                        while lock(&shared.state).waiting == 0 {
                            thread::yield_now();
                        }
                    })
                    .unwrap();
            });
            assert!(shared.waited() > Duration::ZERO);
        }
    }

    #[test]
    fn idle_scratch_is_charged_what_it_holds_and_dropped_when_its_room_is_wanted() {
        let shared = SharedScratch::new(Variant::default(), Some(1 << 20));
        let mut board = Board::filled(99, 99, b'.');
        board.cells_mut()[..2].copy_from_slice(b"SF");
        let held = shared
            .lend(KIND, 1 << 20, |scratch| {
                scratch.prepare(Problem::Queen, board.grid()).unwrap().solve();
                scratch.bytes()
            })
            .unwrap();
        assert!(held > 0 && lock(&shared.state).charged == held);
        let other = (Problem::Maze, 1, 1);
        assert_eq!(shared.lend(KIND, 1 << 20, |scratch| scratch.bytes()), Ok(held));
        assert_eq!(shared.lend(other, (1 << 20) - held, |scratch| scratch.bytes()), Ok(held));
        assert_eq!(shared.lend(other, (1 << 20) - held + 1, |scratch| scratch.bytes()), Ok(0));
    }

    #[test]
    fn a_case_that_the_system_refuses_waits_for_the_others_and_then_fails() {
        let too_much = usize::MAX / 4;
        let shared = SharedScratch::new(Variant::default(), Some(usize::MAX));
        thread::scope(|scope| {
            let refused = shared.lend(KIND, 100, |_| {
                let refused = scope.spawn(|| shared.lend(KIND, too_much, |_| ()));
                while lock(&shared.state).waiting == 0 {
                    thread::yield_now();
                }
                refused
            });
            assert_eq!(refused.unwrap().join().unwrap(), Err(NoMemory { bytes: too_much }));
        });
        assert_eq!(shared.lend(KIND, 100, |_| lock(&shared.state).charged), Ok(100));
    }
}
