//! Finds the case of a dataset that needs the most moves: `cargo run --example hardest datasets/maze.txt`.

use gridrush::Dataset;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: hardest DATASET")?;
    let mut hardest = None;
    let cases = Dataset::from_path(path).for_each(|answer| {
        hardest = hardest.max(answer.moves.map(|moves| (moves, answer.case)));
        Ok(())
    })?;
    match hardest {
        Some((moves, case)) => println!("case {case} of {cases} needs {moves} moves"),
        None => println!("none of the {cases} cases has a path"),
    }
    Ok(())
}
