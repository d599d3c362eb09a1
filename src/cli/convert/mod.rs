mod reading;

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use gridrush_engines::Problem;

use super::inputs::{self, Inputs};
use super::output::Output;
use super::{Outcome, generate, progress, tell, values};
use crate::dataset::{Extract, Legend, Packing, Selection};
use reading::{InputReader, OpenedInput};

const EXAMPLES: &str = "\
Examples:
  gridrush convert boards.txt --select 3,10-20 -o some.txt
  gridrush convert boards.txt.gz --min-moves 100 -o long.txt.zst
  gridrush convert tinyMaze.lay --walls % --start P --goal . | gridrush solve
  gridrush convert Berlin_0_1024.map.scen --cases 100 -o berlin.txt.zst
  gridrush convert arena.map.scen --map maps/arena.map | gridrush solve";

/// Write a dataset in the judge's format: of chosen cases, of grids without headers, or of Moving AI scenarios
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Datasets, folders of them, .scen files, or with --walls files of grids. `-` is standard input
    #[arg(value_name = "PATH", required = true)]
    files: Vec<PathBuf>,
    /// Take only the cases with these numbers, from 1, such as 3,10-20,500-
    #[arg(long, value_name = "CASES")]
    select: Option<Selection>,
    /// Take only the cases that have a path, and need at least this many moves
    #[arg(long, value_name = "N")]
    min_moves: Option<u32>,
    /// Take only the cases that have a path of at most this many moves
    #[arg(long, value_name = "N")]
    max_moves: Option<u32>,
    /// Read grids without headers, separated by empty lines, in which these characters are walls. Unnamed ones are floor
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, requires_all = ["start", "goal"], conflicts_with_all = ["map", "cases"])]
    walls: Option<String>,
    /// The character of a grid's start
    #[arg(long, value_name = "CHAR", requires = "walls")]
    start: Option<String>,
    /// The characters of a grid's goals
    #[arg(long, value_name = "CHARS", allow_hyphen_values = true, requires = "walls")]
    goal: Option<String>,
    /// The problem of the cases [default: recognised from a dataset's cells; maze for grids; queen for scenarios]
    #[arg(long, value_parser = values::problem())]
    problem: Option<Problem>,
    /// The .map file of the scenarios [default: the one that they name, beside them]
    #[arg(long)]
    map: Option<PathBuf>,
    /// Take this many scenarios of each file, spread evenly over it [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Write to this file, compressed if its name ends in .zst (seekable zstd) or .gz
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let legend = match (&args.walls, &args.start, &args.goal) {
        (Some(walls), Some(start), Some(goal)) => {
            Some(Legend::new(walls, start, goal, args.problem.unwrap_or(Problem::Maze))?)
        }
        _ => None,
    };
    let moves = args
        .min_moves
        .or(args.max_moves)
        .map(|_| args.min_moves.unwrap_or(0)..=args.max_moves.unwrap_or(u32::MAX));
    ensure!(moves.as_ref().is_none_or(|moves| !moves.is_empty()), "--min-moves is above --max-moves");
    let inputs = Inputs::list(&args.files)?;
    let out = args.output.as_deref().filter(|path| *path != Path::new("-"));
    let first = OpenedInput::new(&inputs.datasets()[0], &args)?;
    let first = match first {
        OpenedInput::Scenarios(scenarios)
            if inputs.datasets().len() == 1 && args.select.is_none() && moves.is_none() =>
        {
            // The number of cases, which must be written first, is already known, so the boards can be
            // written directly, without a temporary file.
            let read = [&inputs.all[..], &inputs::existing(scenarios.usable.map_paths())].concat();
            let outcome = generate::save(&scenarios.usable, 0..scenarios.usable.count(), true, out, &read)?;
            tell(format_args!("converted {}", scenarios.tally));
            return Ok(outcome);
        }
        first => first,
    };

    let mut output = Output::open(out, &[&inputs.all[..], &inputs::existing(&args.map)].concat())?;
    let mut extract = Extract::new(moves, out.map_or(Packing::Plain, Packing::of), output.scratch_file()?);
    let selection = args.select.clone().unwrap_or_else(Selection::all);
    let bar = progress::bytes(inputs.length());
    let mut reader = InputReader {
        selection: &selection,
        legend: legend.as_ref(),
        problem: args.problem,
        bar,
        cases_read: 0,
    };
    extract.fill(|intake| {
        reader.read(first, intake)?;
        for input in &inputs.datasets()[1..] {
            if !reader.is_done() {
                reader.read(OpenedInput::new(input, &args)?, intake)?;
            }
        }
        Ok(())
    })?;
    let cases_read = reader.cases_read;
    drop(reader);

    if selection.highest_named > cases_read {
        let excess =
            format!("--select names case {}, but there are only {cases_read}", selection.highest_named);
        ensure!(extract.cases > 0, "{excess}");
        tell(format_args!("warning: {excess}"));
    }
    let kept = extract.cases;
    ensure!(kept > 0, "none of the {cases_read} cases that were read is wanted, so nothing is written");
    extract.write(&mut output).context("cannot write the dataset")?;
    output.commit()?;
    if kept < cases_read {
        tell(format_args!("kept {kept} of the {cases_read} cases that were read"));
    }
    Ok(Outcome::Done)
}
