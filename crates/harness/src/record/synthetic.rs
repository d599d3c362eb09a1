//! Made-up runs whose truth is known, for tests.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;

/// A plan with a control and a read limit. A variant is written `engine/layout/allocator/buffers/io/threads`,
/// where any part may be empty or left off, and a contender `@name`. A dataset that is named by a number is
/// that side of a sweep.
pub fn plan(datasets: &[&str], variants: &[&str], rounds: u32) -> Plan {
    let dataset = |&name: &&str| DatasetInfo {
        name: name.to_owned(),
        hash: format!("hash of {name}"),
        bytes: 1_000_000,
        cases: Some(100),
        cells: Some(900_000),
        side: name.parse().ok(),
    };
    let role = |name: &str| match name.strip_prefix('@') {
        Some(command) => Role::Contender { command: command.to_owned(), hash: String::new() },
        None => {
            let values =
                Axis::implied().into_iter().map(|axis| axis.name).zip(name.split('/').map(str::to_owned));
            Role::Configured(values.filter(|(_, value)| !value.is_empty()).collect())
        }
    };
    let roles = variants.iter().map(|&name| (name, role(name)));
    let roles = roles.chain([("control", Role::Control), ("read limit", Role::ReadLimit)]);
    Plan {
        format: FORMAT,
        started: "2026-01-01T00:00:00Z".to_owned(),
        command: "gridrush bench --out DIR".to_owned(),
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
        axes: Axis::implied(),
        configured_command: plan::implied_command(),
        glossary: Glossary::default(),
        explains: false,
    }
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

/// Carries out `plan` on a clock that reads `seconds(dataset, variant, round)`.
pub fn run(plan: Plan, mut seconds: impl FnMut(&DatasetInfo, &Variant, u32) -> f64) -> Run {
    let mut run = Run::new(plan.clone()).unwrap();
    for round in 1..=plan.goal.rounds().unwrap() {
        for (dataset, variant) in plan.tasks() {
            run.add(sample(&dataset.name, &variant.name, round, seconds(dataset, variant, round))).unwrap();
        }
    }
    run
}

/// Seeded disturbances, as factors on a time.
pub struct Noise(ChaCha8Rng);

impl Noise {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn uniform(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / 2f64.powi(32)
    }

    /// Log-normal, by the method of Box and Muller.
    pub fn jitter(&mut self, spread: f64) -> f64 {
        let normal = (-2.0 * self.uniform().ln()).sqrt() * (std::f64::consts::TAU * self.uniform()).cos();
        (spread * normal).exp()
    }
}
