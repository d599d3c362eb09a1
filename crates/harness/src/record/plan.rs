//! The plan of a benchmark run, stored as the first line of `samples.jsonl`: what is measured, on which
//! machine, and by which build.
//!
//! A *variant* is one program with one set of options. An *axis* is an option that the run varies, such as
//! the allocator. A *race* is a benchmark of external commands only.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Axis, AxisUse, Goal, Settings, Timing};

/// The current format version of `samples.jsonl`. Each version only adds to the previous one. A plan in an
/// older format may lack fields, which an [`Upgrade`](super::Upgrade) must fill in.
pub const FORMAT: u32 = 3;

/// Everything that is known about a benchmark run before its first sample is taken.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub format: u32,
    /// The start time of the run, in RFC 3339 form and UTC, so that sorting the strings sorts by time.
    pub started: String,
    /// The command line that repeats the run.
    pub command: String,
    /// The user's name for the run, such as the commit that was measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// The random seed for shuffling the order of the measurements within each round.
    pub seed: u64,
    #[serde(flatten)]
    pub goal: Goal,
    #[serde(default)]
    pub timing: Timing,
    /// Whether the programs' output is ignored instead of being checked.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignores_output: bool,
    pub machine: Machine,
    pub build: Build,
    pub datasets: Vec<DatasetInfo>,
    /// The variants to measure. The first is the baseline, with which the others are compared.
    pub variants: Vec<Variant>,
    /// Warnings about conditions that may make the measurements unreliable.
    pub warnings: Vec<String>,
    /// The names of variants whose times are not representative, for example because their allocator was
    /// built with assertions. They are ranked, but left out when the effect of an axis is computed. An entry
    /// in `warnings` explains why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub discounted: Vec<String>,
    /// The axes that appear in the variants' settings, in the order in which reports present them.
    #[serde(default)]
    pub axes: Vec<Axis>,
    /// The command that `Role::Configured` variants run, such as `gridrush solve`. A variant's settings are
    /// appended to it as flags.
    #[serde(default)]
    pub configured_command: String,
    #[serde(default)]
    pub glossary: Glossary,
    /// Whether the report should explain why the variants differ in speed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub explains: bool,
}

/// Descriptions of the names used in a run, for readers of the report who do not know the project.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Glossary {
    /// What the programs do, in a sentence or two.
    pub about: String,
    /// `axes` describes each axis, and `values` describes each value of each axis.
    pub axes: BTreeMap<String, String>,
    pub values: BTreeMap<String, BTreeMap<String, String>>,
    pub datasets: BTreeMap<String, String>,
    /// Maps a variant's name to its command line, if that cannot be derived from its `Role`. An example is a
    /// variant that preloads a library.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub commands: BTreeMap<String, String>,
    #[serde(default)]
    pub nouns: Nouns,
}

/// The singular nouns that a report uses for the parts and sizes of a dataset, such as "board", "cell" and
/// "side".
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Nouns {
    /// `case` is the noun for one of a dataset's [`cases`](DatasetInfo::cases), and `unit` is the noun for
    /// one of its [`units`](DatasetInfo::units).
    pub case: String,
    pub unit: String,
    /// The noun for the [`size`](DatasetInfo::size) that a sweep (a run over datasets of increasing case
    /// size) varies.
    pub size: String,
}

impl Plan {
    pub fn baseline(&self) -> &Variant {
        &self.variants[0]
    }

    pub fn variant(&self, name: &str) -> Option<&Variant> {
        self.variants.iter().find(|variant| variant.name == name)
    }

    /// Whether the run is a race, in which all variants are external commands.
    pub fn is_race(&self) -> bool {
        self.variants.iter().all(Variant::is_contender)
    }

    /// Returns every combination of a dataset and a variant that runs on it.
    pub fn tasks(&self) -> impl Iterator<Item = (&DatasetInfo, &Variant)> {
        self.datasets.iter().flat_map(|dataset| {
            self.variants
                .iter()
                .filter(|variant| variant.runs_on(dataset))
                .map(move |variant| (dataset, variant))
        })
    }

    /// Returns the distinct values of `axis`, in the order in which they first appear among the variants.
    pub fn values(&self, axis: &Axis) -> Vec<&str> {
        distinct(self.variants.iter().filter_map(|variant| variant.value(axis)))
    }

    pub fn axis_for(&self, usage: AxisUse) -> Option<&Axis> {
        self.axes.iter().find(|axis| axis.usage == Some(usage))
    }

    /// The variant's value on each axis that applies to it.
    pub fn settings_of<'a>(&'a self, variant: &'a Variant) -> impl Iterator<Item = (&'a Axis, &'a str)> {
        self.axes.iter().filter_map(|axis| Some((axis, variant.value(axis)?)))
    }

    /// The command line that runs the variant by itself.
    pub fn command_of(&self, variant: &Variant) -> Option<String> {
        match (&variant.role, self.glossary.commands.get(&variant.name)) {
            (_, Some(command)) | (Role::Contender { command, .. }, None) => Some(command.clone()),
            (Role::Configured(_), None) => {
                let quoted = |value| shlex::try_quote(value).unwrap_or_default();
                let flags = self
                    .settings_of(variant)
                    .map(|(axis, value)| format!(" --{} {}", axis.name, quoted(value)));
                Some(format!("{}{} FILE", self.configured_command, flags.collect::<String>()))
            }
            (Role::Control | Role::ReadLimit, None) => None,
        }
    }

    /// Returns the variant's value on the axis that selects the program, or the variant's name if it has no
    /// such value.
    pub fn program<'a>(&self, variant: &'a Variant) -> &'a str {
        self.axis_for(AxisUse::Program).and_then(|axis| variant.value(axis)).unwrap_or(&variant.name)
    }
}

/// Returns `items` without duplicates, in order of first appearance.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

/// A description of the machine that ran the benchmark. It holds nothing that identifies the machine or its
/// owner.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Machine {
    pub cpu: Option<String>,
    /// Logical cores that the run was allowed to use.
    pub cores: usize,
    pub caches: Option<String>,
    pub instruction_set: String,
    pub memory_bytes: Option<u64>,
    pub os: String,
    pub kernel: Option<String>,
    pub huge_pages: Option<String>,
    /// The load average over the minute before the run.
    pub load: Option<f64>,
}

impl Machine {
    /// Returns the machine's fixed properties (all but the load) as pairs of label and value.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let known = |fact: &Option<String>| fact.as_deref().unwrap_or("unknown").to_owned();
        let memory = self.memory_bytes.map(|bytes| format!("{:.0} GB", bytes as f64 / 1e9));
        vec![
            ("CPU", known(&self.cpu)),
            ("Cores", self.cores.to_string()),
            ("Caches", known(&self.caches)),
            ("Instruction set", self.instruction_set.clone()),
            ("Memory", known(&memory)),
            ("System", self.os.clone()),
            ("Kernel", known(&self.kernel)),
            ("Huge pages", known(&self.huge_pages)),
        ]
    }

    /// Returns the name and the size in bytes of each CPU cache, leaving out instruction caches.
    pub fn data_caches(&self) -> Vec<(&str, f64)> {
        let caches =
            self.caches.iter().flat_map(|all| all.split(", ")).filter_map(|cache| cache.split_once(' '));
        let bytes = |size: &str| Some(size.strip_suffix('K')?.parse::<f64>().ok()? * 1024.0);
        caches
            .filter(|(name, _)| !name.ends_with('i'))
            .filter_map(|(name, size)| Some((name.trim_end_matches('d'), bytes(size)?)))
            .collect()
    }

    /// Returns a phrase for each entry of `facts` that differs from the `earlier` machine's.
    pub fn changes_since(&self, earlier: &Self) -> Vec<String> {
        let changed = earlier.facts().into_iter().zip(self.facts()).filter(|(old, new)| old != new);
        changed.map(|((label, old), (_, new))| format!("{label} was {old}, is {new}")).collect()
    }
}

/// The binary that took the measurements.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Build {
    pub version: String,
    pub commit: Option<String>,
    pub compiler: Option<String>,
    pub profile: String,
    pub hash: String,
    /// The version of each allocator in the binary.
    pub allocators: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DatasetInfo {
    pub name: String,
    pub hash: String,
    /// The size of the file, as stored. It is 0 in a race without input.
    pub bytes: u64,
    /// `cases` is the number of cases in the dataset, and `units` the number of units of work (such as grid
    /// cells) in those cases. Each is `None` if it does not apply to the dataset.
    pub cases: Option<u64>,
    #[serde(rename = "cells")]
    pub units: Option<u64>,
    /// The size of the dataset's cases, if the dataset is part of a sweep over several case sizes.
    #[serde(default, rename = "side", skip_serializing_if = "Option::is_none")]
    pub size: Option<u32>,
}

/// One program with one set of options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    pub role: Role,
    /// The names of the datasets on which this variant is not run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skips: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The plan's `configured_command`, run with these settings as its flags.
    #[serde(rename = "solver")]
    Configured(Settings),
    /// An external program. `hash` covers the command line and the files that it names.
    Contender { command: String, hash: String },
    /// A second copy of the baseline. Any measured difference between the two shows the level of noise.
    Control,
    /// A process that only reads the dataset and solves nothing. It shows the limit that reading puts on
    /// throughput.
    ReadLimit,
}

impl Variant {
    pub fn settings(&self) -> Option<&Settings> {
        match &self.role {
            Role::Configured(settings) => Some(settings),
            _ => None,
        }
    }

    pub fn value(&self, axis: &Axis) -> Option<&str> {
        self.settings()?.get(&axis.name).map(String::as_str)
    }

    pub fn is_contender(&self) -> bool {
        matches!(self.role, Role::Contender { .. })
    }

    /// Whether the variant is ranked. The control and the read limit are not, because they serve only as
    /// reference points.
    pub fn competes(&self) -> bool {
        self.settings().is_some() || self.is_contender()
    }

    pub fn runs_on(&self, dataset: &DatasetInfo) -> bool {
        !self.skips.contains(&dataset.name)
    }

    /// Whether `other`, from another run, is the same variant. External programs are matched by name.
    /// Configured variants are matched by their settings, because their names include only the axes that
    /// their own run varied.
    pub fn is_counterpart_of(&self, other: &Self) -> bool {
        if self.is_contender() {
            other.is_contender() && self.name == other.name
        } else {
            self.role == other.role
        }
    }
}
