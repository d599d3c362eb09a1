use std::io::{self, BufWriter, Write};
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, bail};

use super::inputs::{Inputs, Warnings};
use super::output::Output;
use super::{Outcome, values};
use crate::draw::{self, Scene};
use crate::files::{self, Read};
use gridrush_engines::{Board, Cell, Descriptor, Ends, Problem, Scratch, Tile, Variant};

const EXAMPLES: &str = "\
Examples:
  gridrush show counterexample.txt
  gridrush show boards.txt --case 7 --svg case-7.svg";

/// Draw one case with a shortest path, on the terminal or as an SVG
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The dataset or Moving AI .scen file, or `-` for standard input
    file: PathBuf,
    /// The case's number, from 1
    #[arg(long, value_name = "K", default_value = "1")]
    case: NonZeroU64,
    /// Read the case as this problem [default: recognised from its cells; queen for scenarios]
    #[arg(long, value_parser = values::problem())]
    problem: Option<Problem>,
    /// Write a picture to this file, which suits large boards too
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let inputs = Inputs::list(std::slice::from_ref(&args.file))?;
    let mut output = Output::open(args.svg.as_deref(), &inputs.all)?;
    let number = args.case.get();
    let source = files::source_of(&args.file);
    let name = source.name.clone();
    let read = files::read_cases(source, args.problem, &Warnings, |case| match case.number == number {
        true => ControlFlow::Break((case.problem, Board::from(case.grid), case.ends)),
        false => ControlFlow::Continue(()),
    })?;
    let (problem, board, ends) = match read {
        Read::Stopped(case) => case,
        Read::Whole { cases, .. } => bail!("there is no case {number}: {name} has only {cases}"),
    };
    let descriptor = Descriptor::of(problem);
    let (path, remark) = match ends {
        Ends::Apart => (shortest_path(problem, &board, &name, number)?, ""),
        Ends::Equal => (board.grid().find(descriptor.spellings_of(Tile::Start)).collect(), ""),
        Ends::Blocked => (Vec::new(), ", since an end is blocked"),
    };
    let scene = Scene::new(descriptor, board.grid(), &path);
    let title = format!("Case {number}: {problem}, {}{remark}", scene.summary());
    let drawn = if args.svg.is_some() {
        let mut out = BufWriter::new(&mut output);
        draw::svg(&scene, &title, &mut out).and_then(|()| out.flush())
    } else {
        // `AutoStream` strips the colours if the output is a pipe or a file, or if NO_COLOR is set.
        let mut out = anstream::AutoStream::auto(io::stdout().lock());
        writeln!(out, "{title}").and_then(|()| draw::terminal(&scene, &mut out))
    };
    drawn.context("cannot write the picture")?;
    output.commit()?;
    Ok(Outcome::Done)
}

fn shortest_path(problem: Problem, board: &Board, name: &str, number: u64) -> anyhow::Result<Vec<Cell>> {
    let mut scratch = Scratch::new(Variant::default());
    let moves = scratch.prepare(problem, board.grid()).map(|board| board.solve());
    let Ok(moves) = moves else { bail!("{name} was changed while it was being read") };
    if let Some(moves) = moves.filter(|&moves| moves > draw::MOST_MOVES) {
        bail!(
            "{name}: case {number} takes {moves} moves, and the most that can be drawn are {}",
            draw::MOST_MOVES
        );
    }
    let mut path = Vec::new();
    // The result can be ignored, because `prepare` has already accepted this board above.
    _ = scratch.solve_with_path(problem, board.grid(), &mut path);
    Ok(path)
}
