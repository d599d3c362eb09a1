//! The experiment that `race` runs: any commands, on one file or on none.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridrush_harness::command::Script;
use gridrush_harness::measure::{
    self, Contender, Environment, Expected, Observer, RunFolder, Workload, hash_file, machine, quoted,
};
use gridrush_harness::record::{DatasetInfo, Run, plain_text};

use super::workload::{ensure_file, file_name, numbered};
use super::{Sampling, Subject};
use crate::cleanup::temporary;

/// The name of the dataset in a race without input.
const NO_INPUT: &str = "(none)";

pub struct Race {
    pub commands: Vec<Script>,
    /// The names of the first commands. The rest go by their text.
    pub names: Vec<String>,
    pub input: Option<PathBuf>,
    pub ignores_output: bool,
    pub sampling: Sampling,
}

impl Race {
    /// Without a `folder`, the samples are kept only in the run that it returns.
    pub fn run(&self, folder: Option<&Path>, observer: &mut dyn Observer) -> Result<Run> {
        ensure!(self.names.len() <= self.commands.len(), "there are more names than commands");
        ensure!(self.names.iter().all(|name| !name.trim().is_empty()), "a name is empty");
        let (scratch, _guard) = temporary::folder()?;
        let folder = RunFolder::claim(folder.unwrap_or(&scratch.path().join("run")), self.sampling.resume)?;

        let texts = self.commands.iter().skip(self.names.len()).map(Script::text);
        let names = self.names.iter().map(String::as_str).chain(texts);
        let names = numbered(names.map(|name| plain_text(&name.trim().replace(['\n', '\t'], " "))));
        let contenders =
            names.into_iter().zip(self.commands.clone()).map(|(name, script)| Contender { name, script });
        let subject = Subject {
            programs: contenders.map(|contender| contender.program()).collect(),
            workloads: vec![self.workload()?],
            environment: Environment::Inherited,
            words: self.words(),
            warnings: machine::warnings(1),
            glossary: Default::default(),
            explains: false,
        };
        measure::run(&subject.experiment(&self.sampling)?, folder, scratch.path(), observer)
    }

    fn workload(&self) -> Result<Workload> {
        let mut dataset = DatasetInfo {
            name: NO_INPUT.into(),
            hash: String::new(),
            bytes: 0,
            cases: None,
            cells: None,
            side: None,
        };
        if let Some(path) = &self.input {
            ensure_file(path)?;
            dataset.hash = hash_file(path).with_context(|| format!("cannot read {}", path.display()))?;
            (dataset.name, dataset.bytes) = (file_name(path), path.metadata()?.len());
        }
        let expected = if self.ignores_output { Expected::Anything } else { Expected::SameAsFirst };
        let path = self.input.as_ref().map(std::path::absolute).transpose()?;
        Ok(Workload { dataset, path, excerpt: None, expected, reference_time: None })
    }

    /// The command that asks for the same, without the paths of this machine.
    fn words(&self) -> Vec<String> {
        let mut words = vec!["gridrush race".to_owned()];
        words.extend(self.commands.iter().map(|command| quoted(command.text())));
        words.extend(self.names.iter().map(|name| format!("--name {}", quoted(name))));
        words.extend(self.input.iter().map(|file| format!("--input {}", quoted(&file.to_string_lossy()))));
        words.extend(self.ignores_output.then(|| "--ignore-output".to_owned()));
        words
    }
}
