//! Looks for the boards on which `auto` does worst against `textbook`.
//!
//! ```sh
//! cargo run --release -p gridrush-engines --features families --example cliffs -- queen 600 > worst.txt
//! ```
//!
//! It climbs from one random board after another for so many seconds, from the seed that follows or from 0.
//! A climb goes by counted work, so its seed with 0 seconds gives the same board again. Each record goes to standard
//! error with its ratio by the clock, and the worst board to standard output as a dataset. The exit status is
//! 1 if a counted ratio is past the bound.

mod climb;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use climb::{BOUND, Pair};
use gridrush_engines::{Board, Descriptor, Problem, Scratch};

const MUTATIONS: usize = 1500;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let number = |index: usize| arguments.get(index).and_then(|text| text.parse::<u64>().ok());
    let Some((descriptor, seconds)) =
        arguments.first().and_then(|name| Descriptor::named(name)).zip(number(1))
    else {
        eprintln!("usage: cliffs PROBLEM SECONDS [SEED]");
        return ExitCode::from(2);
    };

    let (mut pair, began) = (Pair::new(descriptor.problem), Instant::now());
    let (mut worst, mut worst_by_clock, mut climbs) = (None::<(f64, Board)>, 0.0, 0);
    let first = number(2).unwrap_or(0);
    for seed in (first..).take_while(|&seed| seed == first || began.elapsed() < Duration::from_secs(seconds))
    {
        let (ratio, board) = pair.climb(seed, MUTATIONS);
        let by_clock = time_ratio(&mut pair, &board);
        let is_worst = worst.as_ref().is_none_or(|(worst, _)| ratio > *worst);
        if is_worst || by_clock > worst_by_clock {
            let size = format!("{}x{}", board.rows(), board.cols());
            eprintln!("seed {seed}: {size}, {ratio:.2} by counted work, {by_clock:.2} by the clock");
        }
        worst_by_clock = by_clock.max(worst_by_clock);
        worst = if is_worst { Some((ratio, board)) } else { worst };
        climbs += 1;
    }
    let Some((ratio, board)) = worst else { return ExitCode::SUCCESS };
    eprintln!("{climbs} climbs: at worst {ratio:.2} by counted work, and {worst_by_clock:.2} by the clock");
    print!("{board}");
    ExitCode::from(u8::from(ratio > BOUND))
}

/// The time of `auto` over that of `textbook`, loading included. Each gets the best of several tries.
fn time_ratio(pair: &mut Pair, board: &Board) -> f64 {
    const TRIES: usize = 25;
    let mut best = [Duration::MAX; 2];
    for _ in 0..TRIES {
        best[0] = best[0].min(time(&mut pair.auto, pair.problem, board));
        best[1] = best[1].min(time(&mut pair.textbook, pair.problem, board));
    }
    best[0].div_duration_f64(best[1])
}

fn time(scratch: &mut Scratch, problem: Problem, board: &Board) -> Duration {
    const COPIES: usize = 8;
    let began = Instant::now();
    for _ in 0..COPIES {
        std::hint::black_box(scratch.prepare(problem, board.grid()).map(|board| board.solve()).ok());
    }
    began.elapsed()
}
