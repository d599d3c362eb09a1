//! Builds simulated benchmark runs with known true times, for tests.
//!
//! A *contender* is an external program that the user supplies. The *control* is a second copy of the
//! baseline, which shows the noise. The *read limit* only reads the dataset.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;

/// Builds a plan with the given datasets and variants, plus a control and a read limit.
///
/// Write a variant as `engine/layout/allocator/buffers/io/threads`, where any part may be empty or omitted.
/// Write a contender as `@name`. If a dataset's name is a number, that number is also its case size in a
/// sweep.
pub fn plan(datasets: &[&str], variants: &[&str], rounds: u32) -> Plan {
    let dataset = |&name: &&str| DatasetInfo {
        name: name.to_owned(),
        hash: format!("hash of {name}"),
        bytes: 1_000_000,
        cases: Some(100),
        units: Some(900_000),
        size: name.parse().ok(),
    };
    let role = |name: &str| match name.strip_prefix('@') {
        Some(command) => Role::Contender { command: command.to_owned(), hash: String::new() },
        None => {
            let values = axes().into_iter().map(|axis| axis.name).zip(name.split('/').map(str::to_owned));
            Role::Configured(values.filter(|(_, value)| !value.is_empty()).collect())
        }
    };
    let roles = variants.iter().map(|&name| (name, role(name)));
    let roles = roles.chain([("control", Role::Control), ("read limit", Role::ReadLimit)]);
    Plan {
        format: FORMAT,
        started: "2026-01-01T00:00:00Z".to_owned(),
        command: "gridrush bench --out DIR".to_owned(),
        label: None,
        seed: 0,
        goal: Goal { length: Length::Fixed { rounds }, fail_above: None },
        timing: Timing::Whole,
        ignores_output: false,
        machine: Machine::default(),
        build: Build::default(),
        datasets: datasets.iter().map(dataset).collect(),
        variants: roles
            .map(|(name, role)| Variant { name: name.to_owned(), role, skips: Vec::new() })
            .collect(),
        warnings: Vec::new(),
        discounted: Vec::new(),
        axes: axes(),
        configured_command: "gridrush solve".to_owned(),
        glossary: Glossary {
            nouns: Nouns { case: "board".into(), unit: "cell".into(), size: "side".into() },
            ..Glossary::default()
        },
        explains: false,
    }
}

fn axes() -> Vec<Axis> {
    let axis =
        |name, topic, usage| Axis { usage, depends_on: vec!["engine".into()], ..Axis::new(name, topic) };
    let phrases = |special: &str, its_phrase: &str, general: &str| {
        [(special.into(), its_phrase.into()), ("{}".into(), general.into())].into()
    };
    vec![
        Axis { usage: Some(AxisUse::Program), ..Axis::new("engine", "Engine") },
        axis("layout", "Layout", Some(AxisUse::MapColumns)),
        Axis {
            depends_on: vec!["engine".into(), "buffers".into()],
            ..axis("allocator", "Allocator", Some(AxisUse::MapRows))
        },
        Axis {
            phrases: phrases("reuse", "reused buffers", "{} buffers"),
            ..axis("buffers", "Buffers", Some(AxisUse::MapPanels))
        },
        axis("io", "Reading", None),
        Axis {
            phrases: phrases("1", "1 thread", "{} threads"),
            ..axis("threads", "Threads", Some(AxisUse::Scaling))
        },
    ]
}

pub fn sample(dataset: &str, variant: &str, round: u32, seconds: f64) -> Entry {
    Entry::Sample(Sample {
        dataset: dataset.to_owned(),
        variant: variant.to_owned(),
        round,
        copies: 1,
        usage: Usage { wall_ns: (seconds * 1e9) as u64, peak_bytes: Some(5_000_000), ..Usage::default() },
        rates: Rates::default(),
    })
}

pub fn failure(dataset: &str, variant: &str) -> Entry {
    let reason = "answered 1 to case 1, not 2".to_owned();
    Entry::Failure(Failure { dataset: dataset.to_owned(), variant: variant.to_owned(), reason })
}

/// Simulates a run of `plan`, taking the time of each sample from `seconds(dataset, variant, round)`.
pub fn run(plan: Plan, mut seconds: impl FnMut(&DatasetInfo, &Variant, u32) -> f64) -> Run {
    let mut run = Run::new(plan.clone()).unwrap();
    for round in 1..=plan.goal.rounds().unwrap() {
        for (dataset, variant) in plan.tasks() {
            run.add(sample(&dataset.name, &variant.name, round, seconds(dataset, variant, round))).unwrap();
        }
    }
    run
}

/// A seeded source of random factors that simulate timing noise.
pub struct Noise(ChaCha8Rng);

impl Noise {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn uniform(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / 2f64.powi(32)
    }

    /// Returns a log-normal factor (Box-Muller transform). `spread` is the standard deviation of its log.
    pub fn jitter(&mut self, spread: f64) -> f64 {
        let normal = (-2.0 * self.uniform().ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos();
        (spread * normal).exp()
    }
}
