//! Sets up the experiment for `race`, which compares arbitrary commands, optionally on one input file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridrush_harness::command::{self, Running, Script, Shell};
use gridrush_harness::measure::{
    self, Contender, Environment, Expected, Invocation, Observer, Program, RunFolder, Workload, hash_file,
    machine, quoted, quoted_library,
};
use gridrush_harness::record::{DatasetInfo, Role, Run, distinct, plain_text};

use super::workload::{ensure_file, file_name, numbered};
use super::{AllocatorChoice, Sampling, Subject, preload, upgrade};
use crate::cleanup::temporary;

/// The name of the dataset in a race without input.
const NO_INPUT: &str = "(none)";

/// A command that starts a process and exits immediately. It is timed to measure the cost of loading an
/// allocator's library.
const IDLE_COMMAND: &str = "sleep 0";

pub struct Race {
    pub commands: Vec<Script>,
    /// The names of the first `names.len()` commands. The remaining commands are named by their command
    /// lines.
    pub names: Vec<String>,
    pub input: Option<PathBuf>,
    pub ignores_output: bool,
    pub ignores_failure: bool,
    /// The shell that runs every command, including the set-up, prepare and clean-up commands.
    pub shell: Shell,
    /// `setup` runs once before all measurements, and `cleanup` once after them.
    pub setup: Option<Script>,
    pub cleanup: Option<Script>,
    /// The commands to run before each timed run: either one shared by all `commands`, or one for each.
    pub prepare: Vec<Script>,
    /// The allocators to compare. If this is not empty, every command is timed with every allocator.
    pub allocators: Vec<AllocatorChoice>,
    pub sampling: Sampling,
}

impl Race {
    /// Runs the race and saves its samples in `folder`. If `folder` is `None`, they exist only in the
    /// returned `Run`.
    pub fn run(&self, folder: Option<&Path>, observer: &mut dyn Observer) -> Result<Run> {
        self.check()?;
        let (scratch, _guard) = temporary::folder()?;
        let folder =
            RunFolder::claim(folder.unwrap_or(&scratch.path().join("run")), self.sampling.resume, upgrade)?;

        // Run `--setup` before inspecting the programs or the input file, because it may create them.
        let _servers = self.run_untimed("--setup", self.setup.as_ref())?;
        let run = self.measure(folder, scratch.path(), observer);
        if let Err(error) = self.run_untimed("--cleanup", self.cleanup.as_ref()) {
            observer.note(&format!("warning: {error:#}"));
        }
        run
    }

    fn check(&self) -> Result<()> {
        let commands = self.commands.len();
        ensure!(self.names.len() <= commands, "there are more names than commands");
        ensure!(self.names.iter().all(|name| !name.trim().is_empty()), "a name is empty");
        ensure!(
            [0, 1, commands].contains(&self.prepare.len()),
            "give --prepare once, or once for each command"
        );
        ensure!(
            self.sampling.goal.fail_above.is_none() || commands.max(self.allocators.len()) > 1,
            "--fail-above needs a second command to compare"
        );
        let names = distinct(self.allocators.iter().map(|allocator| &allocator.name));
        ensure!(names.len() == self.allocators.len(), "two allocators have the same name");
        ensure!(
            names.is_empty() || std::env::var_os("LD_PRELOAD").is_none_or(|value| value.is_empty()),
            "--allocator sets LD_PRELOAD, so unset yours"
        );
        Ok(())
    }

    fn in_shell(&self, script: &Script) -> Result<Script> {
        script.clone().in_shell(self.shell.clone())
    }

    fn run_untimed(&self, option: &str, script: Option<&Script>) -> Result<Option<Running>> {
        let Some(script) = script else { return Ok(None) };
        // The input file may not exist yet, so pass it only if it does or if the script refers to it with
        // `{}`.
        let input = self.input.as_deref().filter(|path| script.has_placeholder() || path.is_file());
        command::run_untimed(option, self.in_shell(script)?.process(input)?).map(Some)
    }

    fn measure(&self, folder: RunFolder, scratch: &Path, observer: &mut dyn Observer) -> Result<Run> {
        let mut warnings = machine::warnings(1);
        if machine::has_standard_input() {
            let warning = "The commands did not get the standard input of gridrush. To give them a file, use --input FILE.";
            warnings.push(warning.into());
        }
        let subject = Subject {
            workloads: vec![self.workload()?],
            programs: self.programs()?,
            environment: Environment::Inherited,
            words: self.words(),
            warnings,
            glossary: Default::default(),
            explains: false,
        };
        let mut experiment = subject.experiment(&self.sampling)?;
        experiment.ignores_failure = self.ignores_failure;
        // Clear gridrush's own commit and allocator versions, which are irrelevant to the user's programs.
        experiment.build.commit = None;
        experiment.build.allocators.clear();
        for allocator in &self.allocators {
            experiment
                .build
                .allocators
                .extend(allocator.version()?.map(|version| (allocator.name.clone(), version)));
        }
        for (program, allocator) in experiment.programs.iter().zip(self.allocators.iter().cycle()) {
            if let (Role::Contender { command, .. }, Some(library)) =
                (&program.variant.role, &allocator.library)
            {
                let command = format!("LD_PRELOAD={} sh -c {}", quoted_library(library), quoted(command));
                experiment.glossary.commands.insert(program.variant.name.clone(), command);
            }
        }
        measure::run(&experiment, folder, scratch, observer)
    }

    /// Returns one program per command or, if allocators were given, one per combination of command and
    /// allocator.
    fn programs(&self) -> Result<Vec<Program>> {
        let texts = self.commands.iter().skip(self.names.len()).map(Script::text);
        let names = self.names.iter().map(String::as_str).chain(texts);
        let names = numbered(names.map(|name| plain_text(&name.trim().replace(['\n', '\t'], " "))));
        let circumstances = self.untimed_words().concat();
        let mut programs = Vec::new();
        for (index, (name, script)) in names.into_iter().zip(&self.commands).enumerate() {
            let contender = Contender { name, script: self.in_shell(script)? };
            let prepare = self.prepare.get(index).or(self.prepare.first());
            let program = Program {
                prepare: prepare.map(|script| self.in_shell(script)).transpose()?,
                ..contender.program_with(&circumstances)
            };
            for allocator in &self.allocators {
                programs.push(self.with_allocator(program.clone(), &contender.script, allocator)?);
            }
            programs.extend(self.allocators.is_empty().then_some(program));
        }
        Ok(programs)
    }

    fn with_allocator(
        &self,
        mut program: Program,
        script: &Script,
        allocator: &AllocatorChoice,
    ) -> Result<Program> {
        let mut start_up =
            Invocation::script(self.in_shell(&IDLE_COMMAND.parse().map_err(anyhow::Error::msg)?)?);
        if let Some(library) = &allocator.library {
            let _prepared = self.run_untimed("--prepare", program.prepare.as_ref())?;
            preload::prove(script, self.input.as_deref(), library, self.sampling.timeout).with_context(
                || {
                    format!(
                        "--allocator {} does not take effect in '{}'",
                        allocator.name, program.variant.name
                    )
                },
            )?;
            program.timed = program.timed.with_variable("LD_PRELOAD", &library.to_string_lossy());
            start_up = start_up.with_variable("LD_PRELOAD", &library.to_string_lossy());
        }
        program.variant.name += &format!(" with {}", allocator.name);
        program.start_up = Some(start_up);
        Ok(program)
    }

    fn workload(&self) -> Result<Workload> {
        let mut dataset = DatasetInfo {
            name: NO_INPUT.into(),
            hash: String::new(),
            bytes: 0,
            cases: None,
            units: None,
            size: None,
        };
        if let Some(path) = &self.input {
            ensure_file(path)?;
            dataset.hash = hash_file(path).with_context(|| format!("cannot read {}", path.display()))?;
            dataset.name = file_name(path);
            dataset.bytes = path.metadata()?.len();
        }
        let expected = if self.ignores_output { Expected::Anything } else { Expected::SameAsFirst };
        let path = self.input.as_ref().map(std::path::absolute).transpose()?;
        Ok(Workload { dataset, path, excerpt: None, expected, reference_time: None })
    }

    /// Returns the command line that repeats this race, without paths that are specific to this machine.
    fn words(&self) -> Vec<String> {
        let mut words = vec!["gridrush race".to_owned()];
        words.extend(self.commands.iter().map(|command| quoted(command.text())));
        words.extend(self.names.iter().map(|name| format!("--name {}", quoted(name))));
        words.extend(self.input.iter().map(|file| format!("--input {}", quoted(&file.to_string_lossy()))));
        words.extend(self.ignores_output.then(|| "--ignore-output".to_owned()));
        if !self.allocators.is_empty() {
            let allocators: Vec<String> = self.allocators.iter().map(AllocatorChoice::word).collect();
            words.push(format!("--allocator {}", allocators.join(",")));
        }
        words.extend(self.untimed_words());
        words
    }

    /// Returns the flags that control how the commands are run: the shell, `--ignore-failure`, and the
    /// set-up, prepare and clean-up commands.
    fn untimed_words(&self) -> Vec<String> {
        let mut words = Vec::from_iter(self.shell.name().map(|name| format!("--shell {}", quoted(&name))));
        words.extend(self.ignores_failure.then(|| "--ignore-failure".to_owned()));
        let flags = [
            ("setup", self.setup.as_slice()),
            ("prepare", &self.prepare),
            ("cleanup", self.cleanup.as_slice()),
        ];
        for (flag, scripts) in flags {
            words.extend(scripts.iter().map(|script| format!("--{flag} {}", quoted(script.text()))));
        }
        words
    }
}
