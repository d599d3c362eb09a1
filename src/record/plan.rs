//! The first line of a run: what is measured, on what, and by which build.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The version of `samples.jsonl`. Adding an optional field does not change it.
pub const FORMAT: u32 = 1;

/// All that is known about a run before its first sample.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Plan {
    pub format: u32,
    /// In RFC 3339 form and UTC, so that the text sorts by time.
    pub started: String,
    /// The command line that repeats the run.
    pub command: String,
    /// Decides the order within each round.
    pub seed: u64,
    pub rounds: u32,
    pub machine: Machine,
    pub build: Build,
    pub datasets: Vec<Dataset>,
    /// The baseline comes first.
    pub variants: Vec<Variant>,
    /// Reasons to doubt the numbers.
    pub warnings: Vec<String>,
}

impl Plan {
    pub fn baseline(&self) -> &Variant {
        &self.variants[0]
    }

    /// Every dataset with every variant that runs on it.
    pub fn pairings(&self) -> impl Iterator<Item = (&Dataset, &Variant)> {
        self.datasets.iter().flat_map(|dataset| {
            self.variants
                .iter()
                .filter(|variant| variant.runs_on(dataset))
                .map(move |variant| (dataset, variant))
        })
    }

    /// The values that `axis` takes, in the order in which they were asked for.
    pub fn levels(&self, axis: Axis) -> Vec<&str> {
        distinct(self.variants.iter().filter_map(|variant| variant.level(axis)))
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

    /// One phrase for each lasting fact that has changed since `earlier`.
    pub fn changes_since(&self, earlier: &Self) -> Vec<String> {
        let changed = earlier.facts().into_iter().zip(self.facts()).filter(|(old, new)| old != new);
        changed.map(|((label, old), (_, new))| format!("{label} was {old}, is {new}")).collect()
    }
}

/// The gridrush binary that was measured.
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
pub struct Dataset {
    pub name: String,
    pub hash: String,
    /// The size of the file, as stored.
    pub bytes: u64,
    pub cases: u64,
    pub cells: u64,
}

/// One program with one set of options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    pub role: Role,
    /// The datasets that hold a problem which it does not solve.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skips: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// `gridrush solve` with these flags.
    Solver(Settings),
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
            Role::Solver(settings) => Some(settings),
            _ => None,
        }
    }

    pub fn level(&self, axis: Axis) -> Option<&str> {
        self.settings()?.get(&axis).map(String::as_str)
    }

    /// The engine, or for any other program its name.
    pub fn program(&self) -> &str {
        self.level(Axis::Engine).unwrap_or(&self.name)
    }

    pub fn is_contender(&self) -> bool {
        matches!(self.role, Role::Contender { .. })
    }

    /// Whether it is in the race, and not there to measure the race by.
    pub fn competes(&self) -> bool {
        self.settings().is_some() || self.is_contender()
    }

    pub fn runs_on(&self, dataset: &Dataset) -> bool {
        !self.skips.contains(&dataset.name)
    }

    /// Whether `other`, from another run, is the same variant. A solver's name holds only the axes that
    /// its own run varied, so solvers go by their settings.
    pub fn is_counterpart_of(&self, other: &Self) -> bool {
        if self.is_contender() {
            other.is_contender() && self.name == other.name
        } else {
            self.role == other.role
        }
    }
}

/// A value for each axis that applies.
pub type Settings = BTreeMap<Axis, String>;

/// A flag of `solve` that a run can vary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Axis {
    Engine,
    Layout,
    Allocator,
    Buffers,
    Io,
    Threads,
}

impl Axis {
    pub const ALL: [Self; 6] =
        [Self::Engine, Self::Layout, Self::Allocator, Self::Buffers, Self::Io, Self::Threads];

    /// The flag's name, without its dashes.
    pub fn flag(self) -> &'static str {
        match self {
            Self::Engine => "engine",
            Self::Layout => "layout",
            Self::Allocator => "allocator",
            Self::Buffers => "buffers",
            Self::Io => "io",
            Self::Threads => "threads",
        }
    }

    /// A value of this axis as a part of a variant's name.
    pub fn tag(self, level: &str) -> String {
        if self == Self::Threads { format!("{level}t") } else { level.to_owned() }
    }
}
