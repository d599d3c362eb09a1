//! Sets up the experiment for `bench`, which compares gridrush's variants, and any external programs
//! (contenders), on datasets of boards.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use gridrush_harness::measure::{self, Contender, Environment, Observer, RunFolder, machine, quoted};
use gridrush_harness::record::Run;

use super::generated::CASES_PER_THREAD;
use super::glossary::glossary;
use super::{
    AllocatorChoice, Choices, SIMD_VARIABLE, Sampling, Subject, Sweep, build, matrix, programs, upgrade,
    workload,
};
use crate::cleanup::temporary;
use crate::memory::{self, system};

pub struct Request {
    /// The dataset files. If this is empty, the datasets are generated: those of `sweep`, or else the
    /// standard suite.
    pub files: Vec<PathBuf>,
    /// A multiplier for the number of cases in the generated datasets.
    pub scale: Option<f64>,
    pub sweep: Option<Sweep>,
    /// Whether to count instructions, cache misses and branch misses, so that the report can explain why
    /// variants differ (`--explain`).
    pub explains: bool,
    pub choices: Choices,
    pub contenders: Vec<Contender>,
    /// The name of the baseline, if it is not the first variant.
    pub baseline: Option<String>,
    pub sampling: Sampling,
}

impl Request {
    /// Runs the benchmark and saves its samples in `folder`. The folder must be new or empty, unless it
    /// contains a run to resume.
    pub fn run(&self, folder: &Path, observer: &mut dyn Observer) -> Result<Run> {
        let has_gate = self.sampling.goal.fail_above.is_some();
        ensure!(
            !has_gate || !self.contenders.is_empty(),
            "--fail-above needs a program to go by: add --against"
        );
        let allocators = &self.choices.allocators;
        let is_ambiguous = allocators
            .iter()
            .any(|one| allocators.iter().any(|it| it.name == one.name && it.library != one.library));
        ensure!(!is_ambiguous, "two allocators have the same name");
        let all = matrix::of(self);
        programs::check(&all, self)?;
        let folder = RunFolder::claim(folder, self.sampling.resume, upgrade)?;
        let (scratch, _guard) = temporary::folder()?;

        let environment = Environment::Controlled;
        let mut warnings = build::warnings();
        let threads = matrix::most_threads(&all);
        warnings.extend(machine::warnings(threads));
        warnings.iter().for_each(|warning| observer.note(&format!("warning: {warning}")));
        for name in environment.withheld_tuning(&[memory::VARIABLE, system::HUGE_PAGES, SIMD_VARIABLE]) {
            observer.note(&format!("note: the samples run without your {name}"));
        }

        let (workloads, _texts) =
            workload::prepare(self, threads, scratch.path(), |note| observer.note(&format!("note: {note}")))?;
        let variants =
            matrix::variants(self, &workloads, &mut |note| observer.note(&format!("note: {note}")))?;
        let datasets: Vec<_> = workloads.iter().map(|workload| workload.dataset.clone()).collect();
        for dataset in
            datasets.iter().filter(|it| threads > 1 && it.cases < Some(CASES_PER_THREAD * threads as u64))
        {
            observer
                .note(&format!("note: {} has too few cases to keep {threads} threads busy", dataset.name));
        }
        let shapes: Vec<_> =
            workloads.iter().map(|workload| workload::shapes(workload.path.as_ref()?)).collect();
        let mut glossary = glossary(&variants, &datasets, &shapes);
        glossary.commands.extend(
            variants.iter().filter_map(|it| Some((it.name.clone(), programs::preloading_command(it, self)?))),
        );
        let programs = programs::all(variants, self)?;
        let subject = Subject {
            programs,
            workloads,
            environment,
            words: self.words(),
            warnings,
            glossary,
            explains: self.explains,
        };
        let mut experiment = subject.experiment(&self.sampling)?;
        for allocator in allocators {
            let Some(version) = allocator.version()? else { continue };
            let meanings = experiment.glossary.values.entry(matrix::ALLOCATOR.into()).or_default();
            meanings.insert(allocator.name.clone(), "a preloaded library".into());
            experiment.build.allocators.insert(allocator.name.clone(), version);
        }
        measure::run(&experiment, folder, scratch.path(), observer)
    }

    /// Returns whether the user specified no contenders and no axis values, in which case the default
    /// variants are used.
    pub(super) fn is_default(&self) -> bool {
        self.contenders.is_empty() && self.choices.are_none()
    }

    /// Returns the command line that repeats this run, without paths that are specific to this machine.
    fn words(&self) -> Vec<String> {
        let mut words = vec!["gridrush bench".to_owned()];
        words.extend(self.files.iter().map(|file| quoted(&file.to_string_lossy())));
        for list in self.choices.lists().iter().filter(|list| !list.asked.is_empty()) {
            let allocator = |name: &String| self.choices.allocators.iter().find(|it| it.name == *name);
            let spelt = |name: &String| allocator(name).map_or(name.clone(), AllocatorChoice::word);
            words.push(format!(
                "--{} {}",
                list.axis,
                list.asked.iter().map(spelt).collect::<Vec<_>>().join(",")
            ));
        }
        for Contender { name, script } in &self.contenders {
            words.push(format!("--against {}={}", quoted(name), quoted(script.text())));
        }
        words.extend(self.baseline.iter().map(|name| format!("--baseline {}", quoted(name))));
        words.extend(self.scale.map(|scale| format!("--scale {scale}")));
        if let Some(Sweep { family, sides }) = &self.sweep {
            words.push(format!(
                "--sweep {family} --sides {}",
                sides.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
            ));
        }
        words.extend(self.explains.then(|| "--explain".into()));
        words
    }
}
