//! Measures variants against each other.
//!
//! ```text
//! Request ──▶ workloads, matrix, machine ──▶ Plan ──▶ schedule ──▶ Journal
//!                                                        │ a fresh process each time
//!                                        sampler ──▶ launcher ──▶ `solve`, a contender or a probe
//! ```

mod answers;
mod build;
pub mod child;
mod contender;
mod machine;
mod matrix;
mod privacy;
mod sampler;
mod schedule;
mod workload;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};

use crate::interrupt;
use crate::record::{Axis, FORMAT, Journal, Plan, Run, plain_text};
pub use build::binary;
pub use contender::Contender;
pub use matrix::Choices;
use sampler::Sampler;

/// What to measure.
pub struct Request {
    /// The standard suite if there are none.
    pub files: Vec<PathBuf>,
    /// Multiplies the cases of the standard suite.
    pub scale: Option<f64>,
    pub choices: Choices,
    pub contenders: Vec<Contender>,
    pub rounds: u32,
    pub seed: u64,
    /// For each process. If `None`, it follows from how long the reference took.
    pub timeout: Option<Duration>,
}

/// Someone who follows a run as it goes.
pub trait Observer {
    fn note(&mut self, note: &str);

    /// A stage begins, and `steps` processes remain in the whole run.
    fn stage(&mut self, name: &str, steps: usize);

    /// One of those processes is done with.
    fn step(&mut self);
}

/// Measures into `folder`, which must be new or empty unless it holds a run to `resume`.
pub fn run(request: &Request, folder: &Path, resume: bool, observer: &mut dyn Observer) -> Result<Run> {
    let earlier = claim(folder, resume)?;
    let (scratch, _guard) = interrupt::guard(tempfile::tempdir, |scratch| {
        let path = scratch.path().to_owned();
        move || drop(fs::remove_dir_all(path))
    })
    .context("cannot make a temporary folder")?;

    let warnings = machine::warnings(&request.choices);
    warnings.iter().for_each(|warning| observer.note(&format!("warning: {warning}")));
    sampler::withheld().for_each(|name| observer.note(&format!("note: the samples run without your {name}")));

    let workloads = workload::prepare(request, scratch.path())?;
    let plan = Plan {
        format: FORMAT,
        started: humantime::format_rfc3339_millis(SystemTime::now()).to_string(),
        command: request.command_line(),
        seed: request.seed,
        rounds: request.rounds,
        machine: machine::describe(),
        build: build::describe()?,
        datasets: workloads.iter().map(|workload| workload.dataset.clone()).collect(),
        variants: matrix::variants(request, &workloads, &mut |note| observer.note(&format!("note: {note}")))?,
        warnings,
    };
    let mut journal = match earlier {
        Some(journal) => ensure_same(&journal.run.plan, &plan).map(|()| journal)?,
        None => {
            fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
            Journal::create(folder, plan)?
        }
    };
    let mut sampler = Sampler::new(request, &journal.run.plan, &workloads, scratch.path())?;
    schedule::carry_out(&mut journal, &mut sampler, observer)?;
    Ok(journal.run)
}

/// Makes sure that nothing in `folder` will be overwritten, and opens the run in it if that is wanted.
fn claim(folder: &Path, resume: bool) -> Result<Option<Journal>> {
    let shown = folder.display();
    if Journal::path(folder).exists() {
        ensure!(resume, "{shown} holds a run already; go on with --resume, or choose another --out");
        return Journal::reopen(folder).map(Some);
    }
    if folder.exists() {
        let mut entries = fs::read_dir(folder).with_context(|| format!("cannot use {shown} as a folder"))?;
        ensure!(entries.next().is_none(), "{shown} is not empty; choose a new folder for --out");
    }
    Ok(None)
}

/// Samples may share a run only if nothing has changed between them.
fn ensure_same(earlier: &Plan, now: &Plan) -> Result<()> {
    let changed_dataset =
        now.datasets.iter().zip(&earlier.datasets).find(|(a, b)| a.name == b.name && a != b);
    let changed_variant =
        now.variants.iter().zip(&earlier.variants).find(|(a, b)| a.name == b.name && a != b);
    let change = if now.build.hash != earlier.build.hash {
        "the gridrush binary has changed".to_owned()
    } else if let Some(change) = now.machine.changes_since(&earlier.machine).first() {
        format!("the machine has changed: {change}")
    } else if let Some((dataset, _)) = changed_dataset {
        format!("the dataset {} has changed", dataset.name)
    } else if let Some((variant, _)) = changed_variant.filter(|(variant, _)| variant.is_contender()) {
        format!("the command of {}, or a file that it names, has changed", variant.name)
    } else if (&now.datasets, &now.variants, now.rounds, now.seed)
        != (&earlier.datasets, &earlier.variants, earlier.rounds, earlier.seed)
    {
        format!("the arguments differ from those of the run, which was `{}`", earlier.command)
    } else {
        return Ok(());
    };
    bail!("cannot resume: {change}")
}

impl Request {
    /// Without any variant named, a run takes the default matrix.
    fn is_default(&self) -> bool {
        self.contenders.is_empty() && Axis::ALL.iter().all(|&axis| self.choices.levels(axis).is_empty())
    }

    /// The command that asks for the same, without the paths of this machine.
    fn command_line(&self) -> String {
        let quoted = |word: &str| {
            let word = plain_text(&privacy::without_folders(word));
            shlex::try_quote(&word).map_or_else(|_| word.clone(), Into::into)
        };
        let mut words = vec!["gridrush bench".to_owned()];
        words.extend(self.files.iter().map(|file| quoted(&file.to_string_lossy())));
        for axis in Axis::ALL {
            let levels = self.choices.levels(axis);
            words.extend((!levels.is_empty()).then(|| format!("--{} {}", axis.flag(), levels.join(","))));
        }
        for Contender { name, script } in &self.contenders {
            words.push(format!("--against {}={}", quoted(name), quoted(script.text())));
        }
        words.extend(self.scale.map(|scale| format!("--scale {scale}")));
        words.push(format!("--rounds {} --seed {} --out DIR", self.rounds, self.seed));
        words.join(" ")
    }
}
