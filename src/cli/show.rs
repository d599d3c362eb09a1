use std::io::{self, BufWriter, Write};
use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::Context;

use super::Outcome;
use super::output::Output;
use crate::draw::{self, Scene};
use crate::input::Source;
use crate::solver::Problem;
use crate::{interrupt, verify};

const EXAMPLES: &str = "\
Examples:
  gridrush show counterexample.txt
  gridrush show boards.txt --case 7 --svg case-7.svg";

/// Draw one case with a shortest path, on the terminal or as an SVG
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The dataset, or `-` for standard input
    file: PathBuf,
    /// The case's number, from 1
    #[arg(long, value_name = "K", default_value = "1")]
    case: NonZeroU64,
    /// Write a picture to this file, which suits large boards too
    #[arg(long, value_name = "OUT")]
    svg: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut output = Output::open(args.svg.as_deref(), std::slice::from_ref(&args.file))?;
    let _watching = interrupt::watch_mapped(std::slice::from_ref(&args.file))?;
    let case = verify::find_case(Source::argument(&args.file), args.case.get())?;
    let grid = case.board.grid();
    let path = verify::shortest_path(case.problem, grid);
    let scene = match case.problem {
        Problem::Queen => Scene::queen(grid, &path),
        Problem::Maze => Scene::maze(grid, &path),
    };
    let title = format!("Case {}: {}, {}", case.number, case.problem, scene.summary());
    let drawn = if args.svg.is_some() {
        let mut out = BufWriter::new(&mut output);
        draw::svg(&scene, &title, &mut out).and_then(|()| out.flush())
    } else {
        // This stream drops the colours for a pipe, a file or NO_COLOR.
        let mut out = anstream::AutoStream::auto(io::stdout().lock());
        writeln!(out, "{title}").and_then(|()| draw::terminal(&scene, &mut out))
    };
    drawn.context("cannot write the picture")?;
    output.commit()?;
    Ok(Outcome::Done)
}
