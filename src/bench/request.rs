//! The experiment that `bench` runs: gridrush's own variants, and any contenders, on its own kind of dataset.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridrush_harness::interrupt;
use gridrush_harness::measure::{self, Contender, Environment, Observer, RunFolder, machine, quoted};
use gridrush_harness::record::Run;

use super::{Choices, Sampling, Subject, build, matrix, programs, workload};

pub struct Request {
    /// Without any files, the datasets are the standard suite.
    pub files: Vec<PathBuf>,
    /// Multiplies the cases of the standard suite.
    pub scale: Option<f64>,
    pub choices: Choices,
    pub contenders: Vec<Contender>,
    /// The name of the baseline, if it is not the first variant.
    pub baseline: Option<String>,
    pub sampling: Sampling,
}

impl Request {
    /// Measures into `folder`, which must be new or empty unless it holds a run to resume.
    pub fn run(&self, folder: &Path, observer: &mut dyn Observer) -> Result<Run> {
        let has_gate = self.sampling.goal.fail_above.is_some();
        ensure!(
            !has_gate || !self.contenders.is_empty(),
            "--fail-above needs a program to go by: add --against"
        );
        let folder = RunFolder::claim(folder, self.sampling.resume)?;
        let (scratch, _guard) = interrupt::temporary_folder().context("cannot make a temporary folder")?;

        let (environment, mut warnings) = (Environment::Controlled, build::warnings());
        warnings.extend(machine::warnings(self.choices.threads.iter().copied().max().unwrap_or(1)));
        warnings.iter().for_each(|warning| observer.note(&format!("warning: {warning}")));
        for name in environment.withheld_tuning() {
            observer.note(&format!("note: the samples run without your {name}"));
        }

        let (workloads, _texts) =
            workload::prepare(self, scratch.path(), |note| observer.note(&format!("note: {note}")))?;
        let variants =
            matrix::variants(self, &workloads, &mut |note| observer.note(&format!("note: {note}")))?;
        let programs = programs::all(variants, &self.contenders, self.baseline.as_deref())?;
        let subject = Subject { programs, workloads, environment, words: self.words(), warnings };
        measure::run(&subject.experiment(&self.sampling)?, folder, scratch.path(), observer)
    }

    /// Without any variant named, a run takes the default matrix.
    pub(super) fn is_default(&self) -> bool {
        self.contenders.is_empty() && self.choices.lists().iter().all(|list| list.asked.is_empty())
    }

    /// The command that asks for the same, without the paths of this machine.
    fn words(&self) -> Vec<String> {
        let mut words = vec!["gridrush bench".to_owned()];
        words.extend(self.files.iter().map(|file| quoted(&file.to_string_lossy())));
        for list in self.choices.lists().iter().filter(|list| !list.asked.is_empty()) {
            words.push(format!("--{} {}", list.axis, list.asked.join(",")));
        }
        for Contender { name, script } in &self.contenders {
            words.push(format!("--against {}={}", quoted(name), quoted(script.text())));
        }
        words.extend(self.baseline.iter().map(|name| format!("--baseline {}", quoted(name))));
        words.extend(self.scale.map(|scale| format!("--scale {scale}")));
        words
    }
}
