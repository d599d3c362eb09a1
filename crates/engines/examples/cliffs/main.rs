//! Looks for the boards of at least 10,000 cells on which `auto` takes the most CPU time, relative to `textbook`.
//!
//! ```sh
//! cargo run --release -p gridrush-engines --features families --example cliffs -- queen 600 > worst.txt
//! ```
//!
//! The program hill-climbs from one random board after another. Its arguments are the problem, the number of
//! seconds to run, and optionally the first seed and an instruction set. It reports each new worst ratio on
//! standard error, and finally writes the worst board to standard output as a dataset. The exit status is 1
//! if `auto` takes more than twice as long as `textbook` on that board.
//!
//! Timing solves the same board repeatedly. This favours `textbook`, because the CPU's branch predictor
//! learns its branches.

mod mutate;

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use gridrush_engines::{
    AUTO, Board, Descriptor, Method, Problem, Scratch, SearchLog, TEXTBOOK, Variant, instruction_sets,
};
use mutate::Mutator;

const MOST_RATIO: f64 = 2.0;

/// One hill climb ends after `MUTATIONS` mutations or after `CLIMB_TIME`, whichever comes first.
const MUTATIONS: usize = 1500;
const CLIMB_TIME: Duration = Duration::from_secs(3);

/// One timing sample solves the board repeatedly for about this long, to amortise the system call that reads
/// the clock.
const SAMPLE_TIME: Duration = Duration::from_micros(40);

/// How many pairs of timing samples (one of `auto`, one of `textbook`) are taken to screen a mutated board,
/// to confirm one that seems better than its parent, and to measure the final board of a climb.
const FIRST_PAIRS: usize = 1;
const CONFIRMING_PAIRS: usize = 5;
const FINAL_PAIRS: usize = 101;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let number = |index: usize| arguments.get(index).and_then(|text| text.parse::<u64>().ok());
    let descriptor = arguments.first().and_then(|name| Descriptor::named(name));
    let set =
        instruction_sets().into_iter().find(|(name, _)| arguments.get(3).is_none_or(|wanted| wanted == name));
    let (Some(descriptor), Some(seconds), Some((_, instruction_set))) = (descriptor, number(1), set) else {
        eprintln!("usage: cliffs PROBLEM SECONDS [SEED [INSTRUCTION_SET]]");
        return ExitCode::from(2);
    };

    let engines = [AUTO, TEXTBOOK]
        .map(|engine| Scratch::new(Variant { engine, instruction_set, ..Variant::default() }));
    let mut timer = Timer { problem: descriptor.problem, engines };
    let deadline = Instant::now() + Duration::from_secs(seconds);
    let mut worst: Option<(f64, Board)> = None;
    let mut climbs = 0;
    while climbs == 0 || Instant::now() < deadline {
        let seed = number(2).unwrap_or(0) + climbs;
        let board = climb(&mut timer, Mutator::new(descriptor, seed));
        let ratio = timer.ratio(&board, FINAL_PAIRS).expect("a climb ends on a valid board");
        if worst.as_ref().is_none_or(|(record, _)| ratio > *record) {
            eprintln!("seed {seed}: {ratio:.2} on {}", timer.describe(&board));
            worst = Some((ratio, board));
        }
        climbs += 1;
    }
    let (ratio, board) = worst.expect("there has been a climb");
    eprintln!("{climbs} climbs: `auto` took at most {ratio:.2} times the time of `textbook`");
    print!("{board}");
    ExitCode::from(u8::from(ratio > MOST_RATIO))
}

/// Runs one hill climb from a random board, and returns the final board. A mutation is kept if it does not
/// lower the ratio of `auto`'s time to `textbook`'s.
fn climb(timer: &mut Timer, mut mutator: Mutator) -> Board {
    let deadline = Instant::now() + CLIMB_TIME;
    let mut board = mutator.random_board();
    let mut ratio = timer.ratio(&board, CONFIRMING_PAIRS).expect("the families make valid boards");
    for _ in (0..MUTATIONS).take_while(|_| Instant::now() < deadline) {
        let mutant = mutator.mutate(&board);
        if timer.ratio(&mutant, FIRST_PAIRS).is_none_or(|first| first < 0.9 * ratio) {
            continue;
        }
        // Time the parent again. Otherwise one measurement that was too high by chance would block all
        // further progress.
        ratio = timer.ratio(&board, CONFIRMING_PAIRS).expect("the parent is valid");
        if let Some(higher) = timer.ratio(&mutant, CONFIRMING_PAIRS).filter(|&it| it >= ratio) {
            ratio = higher;
            board = mutant;
        }
    }
    board
}

struct Timer {
    problem: Problem,
    /// The scratch for `auto` and for `textbook`, in that order.
    engines: [Scratch; 2],
}

impl Timer {
    /// Returns a one-line summary: the board's size, the steps and methods that `auto` used, and the number
    /// of states that `textbook` visited.
    fn describe(&mut self, board: &Board) -> String {
        let [auto, textbook] = self.engines.each_mut().map(|engine| {
            let mut log = SearchLog::default();
            engine.prepare(self.problem, board.grid()).expect("a valid board").solve_logged(&mut log);
            log
        });
        let methods: Vec<_> =
            Method::ALL.into_iter().filter(|&it| auto.has_used(it)).map(Method::name).collect();
        let size = format!("{}x{}", board.rows(), board.cols());
        format!("{size}: {} steps of {} for {} states", auto.steps, methods.join(", "), textbook.steps)
    }

    /// Times both engines `pairs` times, including loading, and returns the median ratio of `auto`'s time to
    /// `textbook`'s. Returns `None` for an invalid board, and panics if the engines' answers differ.
    fn ratio(&mut self, board: &Board, pairs: usize) -> Option<f64> {
        let problem = self.problem;
        let solve =
            |engine: &mut Scratch| engine.prepare(problem, black_box(board.grid())).map(|it| it.solve());
        let began = Instant::now();
        let [answer, expected] = self.engines.each_mut().map(solve);
        let copies = 1 + SAMPLE_TIME.div_duration_f64(began.elapsed() / 2) as usize;
        assert_eq!(answer, expected, "auto is wrong on\n{board}");
        expected.ok()?;

        let time = |engine: &mut Scratch| {
            let began = ThreadTime::now();
            (0..copies).for_each(|_| _ = black_box(solve(engine)));
            began.elapsed()
        };
        let mut ratios: Vec<f64> = (0..pairs)
            .map(|_| self.engines.each_mut().map(time))
            .map(|[auto, textbook]| auto.div_duration_f64(textbook))
            .collect();
        ratios.sort_by(f64::total_cmp);
        Some(ratios[pairs / 2])
    }
}
