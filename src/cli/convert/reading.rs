//! Reads the three kinds of input that `convert` accepts: datasets, grids without a `rows cols` header line,
//! and Moving AI `.scen` files, which list scenarios (start and goal pairs). Cases are numbered consecutively
//! across all files, as in `solve`.

use std::io::{Cursor, Read};
use std::ops::ControlFlow;

use anyhow::{Context, Result, ensure};
use gridrush_engines::{Board, Problem};
use indicatif::ProgressBar;

use super::super::tell;
use super::Args;
use crate::dataset::{BareGrids, CaseSource, Converted, Intake, Legend, Selection};
use crate::files::{self, Input};
use crate::input::{Bytes, Source, Span, begins_with_scenario, is_scenario_file};

/// The number of bytes read from the start of a file to detect whether it holds scenarios. It exceeds the
/// size of a zstd block, so that the start of a compressed file can be decoded.
const HEAD_BYTES: u64 = 256 << 10;

pub enum OpenedInput {
    Dataset(Source),
    Grids { name: String, bytes: Bytes },
    Scenarios(ScenarioInput),
}

pub struct ScenarioInput {
    pub usable: Converted,
    /// A message that says how many scenarios were taken, and why others were skipped.
    pub tally: String,
    in_file: u64,
    problem: Problem,
}

impl OpenedInput {
    pub fn new(input: &Input, args: &Args) -> Result<Self> {
        let name = files::source_of(&input.path).name;
        if args.walls.is_some() {
            return Ok(Self::Grids { name, bytes: files::bytes_of(&input.path)? });
        }
        let mut head = Vec::new();
        let mut rest = files::bytes_of(&input.path)?;
        rest.by_ref()
            .take(HEAD_BYTES)
            .read_to_end(&mut head)
            .with_context(|| format!("cannot read {name}"))?;
        let holds_scenarios =
            args.map.is_some() || is_scenario_file(&input.path) || begins_with_scenario(head.clone());
        // If reading `head` already reached the end of the input, do not read again: a terminal would wait
        // for more input even after an end-of-file.
        let rest = rest.take(if head.len() as u64 == HEAD_BYTES { u64::MAX } else { 0 });
        let bytes = Cursor::new(head).chain(rest);
        if holds_scenarios {
            return ScenarioInput::read(Box::new(bytes), &name, input, args).map(Self::Scenarios);
        }
        ensure!(
            args.cases.is_none(),
            "{name} is no scenario file, so --cases does not apply; choose its cases with --select"
        );
        let can_reopen = input.length.is_some() && !input.is_stdin();
        Ok(Self::Dataset(if can_reopen { input.source(Span::Whole) } else { Source::reader(&name, bytes) }))
    }
}

impl ScenarioInput {
    fn read(bytes: Bytes, name: &str, input: &Input, args: &Args) -> Result<Self> {
        let problem = args.problem.unwrap_or(Problem::Queen);
        let mut usable = Converted::read(bytes, &input.path, args.map.as_deref(), problem)?;
        if let Some(warning) = usable.warning {
            tell(format_args!("warning: {name}: {warning}"));
        }
        let count = usable.count();
        let in_file = usable.scenarios();
        let skipped =
            format!("skipped {} with a blocked end and {} with equal ends", usable.blocked, usable.equal);
        ensure!(count > 0, "{name} has no usable scenario; {skipped}");
        usable.thin_to(args.cases.unwrap_or(count));
        let tally = format!("{} of {count} usable scenarios; {skipped}", usable.count());
        Ok(Self { usable, tally, in_file, problem })
    }
}

pub struct InputReader<'a> {
    pub selection: &'a Selection,
    pub legend: Option<&'a Legend>,
    pub problem: Option<Problem>,
    pub bar: ProgressBar,
    pub cases_read: u64,
}

impl InputReader<'_> {
    /// Whether the last selected case has been read.
    pub fn is_done(&self) -> bool {
        self.selection.ends_by(self.cases_read)
    }

    /// Pushes the file's selected cases into `intake`, and stops reading after the last selected case.
    pub fn read(&mut self, file: OpenedInput, intake: &mut Intake) -> Result<()> {
        match file {
            OpenedInput::Dataset(source) => self.read_dataset(source, intake),
            OpenedInput::Grids { name, bytes } => self.read_grids(name, bytes, intake),
            OpenedInput::Scenarios(scenarios) => self.read_scenarios(&scenarios, intake),
        }
    }

    fn read_dataset(&mut self, source: Source, intake: &mut Intake) -> Result<()> {
        let read = files::read_cases(source, self.problem, &self.bar.clone(), |case| {
            match self.offer(case.problem, || case.grid.into(), intake) {
                Ok(()) if !self.is_done() => ControlFlow::Continue(()),
                result => ControlFlow::Break(result),
            }
        })?;
        match read {
            files::Read::Stopped(result) => result,
            files::Read::Whole { .. } => Ok(()),
        }
    }

    fn read_grids(&mut self, name: String, bytes: Bytes, intake: &mut Intake) -> Result<()> {
        let legend = self.legend.expect("only --walls opens a file as grids");
        let bar = self.bar.clone();
        let mut grids = BareGrids::new(name, bytes, legend, &bar)?;
        while !self.is_done()
            && let Some(board) = grids.next_board()?
        {
            self.offer(legend.problem, || board, intake)?;
        }
        Ok(())
    }

    fn read_scenarios(&mut self, scenarios: &ScenarioInput, intake: &mut Intake) -> Result<()> {
        let ScenarioInput { usable, tally, in_file, problem } = scenarios;
        self.bar.suspend(|| tell(format_args!("read {tally}")));
        for case in
            (0..usable.count()).filter(|&case| self.selection.contains(self.cases_read + usable.number(case)))
        {
            intake.push(*problem, usable.board(case))?;
        }
        self.cases_read += in_file;
        Ok(())
    }

    fn offer(&mut self, problem: Problem, board: impl FnOnce() -> Board, intake: &mut Intake) -> Result<()> {
        self.cases_read += 1;
        if self.selection.contains(self.cases_read) { intake.push(problem, board()) } else { Ok(()) }
    }
}
