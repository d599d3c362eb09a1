//! The first line of a run: what is measured, on what, and by which build.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Axis, AxisUse, Goal, Settings, Timing};

/// The version of `samples.jsonl`. Each format only adds to the one before, but an older plan may lack what an
/// [`Upgrade`](super::Upgrade) must supply.
pub const FORMAT: u32 = 3;

/// All that is known about a run before its first sample.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub format: u32,
    /// When it began, in RFC 3339 form and UTC, so that the text sorts by time.
    pub started: String,
    /// The command line that repeats the run.
    pub command: String,
    /// What the user calls the run, such as the commit that was measured.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Decides the order within each round.
    pub seed: u64,
    #[serde(flatten)]
    pub goal: Goal,
    #[serde(default)]
    pub timing: Timing,
    /// Whether the programs may print anything.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignores_output: bool,
    pub machine: Machine,
    pub build: Build,
    pub datasets: Vec<DatasetInfo>,
    /// The baseline comes first.
    pub variants: Vec<Variant>,
    /// Reasons to doubt the numbers.
    pub warnings: Vec<String>,
    /// The variants that are ranked, but say nothing about the choices that they stand for. A warning tells why.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub discounted: Vec<String>,
    /// The axes that the variants' settings name, in the order in which reports take them.
    #[serde(default)]
    pub axes: Vec<Axis>,
    /// The command that the settings are flags of.
    #[serde(default)]
    pub configured_command: String,
    #[serde(default)]
    pub glossary: Glossary,
    /// Whether the report is to say why variants differ.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub explains: bool,
}

/// What a stranger needs to be told about a run's names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Glossary {
    /// What the programs do, in a sentence or two.
    pub about: String,
    /// What each axis chooses, and what each of its values is.
    pub axes: BTreeMap<String, String>,
    pub values: BTreeMap<String, BTreeMap<String, String>>,
    pub datasets: BTreeMap<String, String>,
    /// The command that runs a variant, where its role does not tell all, as with a preloaded library.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub commands: BTreeMap<String, String>,
    #[serde(default)]
    pub nouns: Nouns,
}

/// What a report calls the parts and the sizes of a dataset. Each is a noun in the singular.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Nouns {
    /// One of a dataset's [`cases`](DatasetInfo::cases), and one of its [`units`](DatasetInfo::units).
    pub case: String,
    pub unit: String,
    /// The [`size`](DatasetInfo::size) that a sweep varies.
    pub size: String,
}

impl Plan {
    pub fn baseline(&self) -> &Variant {
        &self.variants[0]
    }

    pub fn variant(&self, name: &str) -> Option<&Variant> {
        self.variants.iter().find(|variant| variant.name == name)
    }

    /// Whether it compares nothing but commands.
    pub fn is_race(&self) -> bool {
        self.variants.iter().all(Variant::is_contender)
    }

    /// Every dataset with every variant that runs on it.
    pub fn tasks(&self) -> impl Iterator<Item = (&DatasetInfo, &Variant)> {
        self.datasets.iter().flat_map(|dataset| {
            self.variants
                .iter()
                .filter(|variant| variant.runs_on(dataset))
                .map(move |variant| (dataset, variant))
        })
    }

    /// The values that `axis` takes, in the order in which they were asked for.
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

    /// The program that the variant is a configuration of, or else its name.
    pub fn program<'a>(&self, variant: &'a Variant) -> &'a str {
        self.axis_for(AxisUse::Program).and_then(|axis| variant.value(axis)).unwrap_or(&variant.name)
    }
}

/// Each item once, in order of first appearance.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = Vec::new();
    for item in items {
        if !seen.contains(&item) {
            seen.push(item);
        }
    }
    seen
}

/// The computer, without anything that names it or its owner.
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
    /// The lasting facts, each under its label.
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

    /// The caches that hold data, each with its size in bytes.
    pub fn data_caches(&self) -> Vec<(&str, f64)> {
        let caches =
            self.caches.iter().flat_map(|all| all.split(", ")).filter_map(|cache| cache.split_once(' '));
        let bytes = |size: &str| Some(size.strip_suffix('K')?.parse::<f64>().ok()? * 1024.0);
        caches
            .filter(|(name, _)| !name.ends_with('i'))
            .filter_map(|(name, size)| Some((name.trim_end_matches('d'), bytes(size)?)))
            .collect()
    }

    /// One phrase for each lasting fact that has changed since `earlier`.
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
    /// The number of cases, and of the units of work in them, where the dataset has such things.
    pub cases: Option<u64>,
    #[serde(rename = "cells")]
    pub units: Option<u64>,
    /// The size of its cases, if it is one step of a sweep.
    #[serde(default, rename = "side", skip_serializing_if = "Option::is_none")]
    pub size: Option<u32>,
}

/// One program with one set of options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    pub role: Role,
    /// The datasets that it does not take.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skips: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The plan's configured command, with these settings as its flags.
    #[serde(rename = "solver")]
    Configured(Settings),
    /// Someone else's program. The hash covers the command and the files that it names.
    Contender { command: String, hash: String },
    /// The baseline once more. Whatever sets the two apart is noise.
    Control,
    /// Reads the dataset and solves nothing.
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

    /// Whether it is in the race, and not there to measure the race by.
    pub fn competes(&self) -> bool {
        self.settings().is_some() || self.is_contender()
    }

    pub fn runs_on(&self, dataset: &DatasetInfo) -> bool {
        !self.skips.contains(&dataset.name)
    }

    /// Whether `other`, from another run, is the same variant. A name holds only the axes that its own run
    /// varied, so configured variants go by their settings.
    pub fn is_counterpart_of(&self, other: &Self) -> bool {
        if self.is_contender() {
            other.is_contender() && self.name == other.name
        } else {
            self.role == other.role
        }
    }
}
