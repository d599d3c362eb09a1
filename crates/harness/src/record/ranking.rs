//! The variants in order of speed, on one dataset or on all.

use super::run::Results;
use super::series::Series;
use super::stats::mean;
use super::{DatasetInfo, Profile, Rates, Ratio, Role, Run, Sample, Usage, Variant};

/// The race on some datasets. Over several, times and ratios are geometric means.
pub struct Ranking<'run> {
    pub datasets: Vec<&'run DatasetInfo>,
    /// The fastest first. Only variants that have been timed on every one of the datasets have a row.
    pub rows: Vec<Row<'run>>,
    pub control: Option<Row<'run>>,
    pub read_limit: Option<Row<'run>>,
}

/// One variant's result.
pub struct Row<'run> {
    pub variant: &'run Variant,
    /// The typical time for one copy of a dataset.
    pub seconds: f64,
    pub rates: Rates,
    /// Against the baseline. `None` for the baseline itself, for the read limit, and if the baseline failed.
    pub speedup: Option<Ratio>,
    pub times: Series,
    results: Vec<&'run Results>,
}

impl<'run> Ranking<'run> {
    pub(super) fn new(run: &'run Run, datasets: Vec<&'run DatasetInfo>, comparisons: usize) -> Self {
        let row = |variant| Row::new(run, &datasets, variant, comparisons);
        let row_of = |role| run.plan.variants.iter().find(|variant| variant.role == role).and_then(row);
        let (control, read_limit) = (row_of(Role::Control), row_of(Role::ReadLimit));

        let mut rows: Vec<Row> = run.plan.variants.iter().filter(|v| v.competes()).filter_map(row).collect();
        // The paired ratio decides, since drift does not touch it. Without a baseline only the times are left.
        rows.sort_by(|a, b| {
            b.relative_speed().total_cmp(&a.relative_speed()).then(a.seconds.total_cmp(&b.seconds))
        });
        Self { datasets, rows, control, read_limit }
    }

    pub fn row(&self, variant: &Variant) -> Option<&Row<'run>> {
        self.rows.iter().find(|row| row.variant.name == variant.name)
    }
}

impl<'run> Row<'run> {
    fn new(
        run: &'run Run,
        datasets: &[&DatasetInfo],
        variant: &'run Variant,
        comparisons: usize,
    ) -> Option<Self> {
        let timed = |dataset| run.results(dataset, variant).filter(|results| !results.samples.is_empty());
        let results = datasets.iter().copied().map(timed).collect::<Option<_>>()?;
        let times = Series::pool(datasets.iter().map(|dataset| run.times(dataset, variant)));
        let seconds = times.estimate()?.value();

        let baseline = run.plan.baseline();
        let speedup = Series::pool(datasets.iter().map(|dataset| run.speedups(dataset, variant, baseline)))
            .estimate()
            .filter(|_| variant.name != baseline.name && variant.role != Role::ReadLimit)
            .map(|estimate| estimate.among(comparisons));
        Some(Self { variant, seconds, rates: Rates::new(datasets, seconds), speedup, times, results })
    }

    /// The speed-up as one number, which is 1 for the baseline.
    pub fn relative_speed(&self) -> f64 {
        self.speedup.map_or(1.0, |speedup| speedup.value)
    }

    pub fn samples(&self) -> impl Iterator<Item = &'run Sample> {
        self.results.iter().flat_map(|results| results.samples.values())
    }

    pub fn profiles(&self) -> impl Iterator<Item = &'run Profile> {
        self.results.iter().filter_map(|results| results.profile.as_ref())
    }

    /// The mean of a cost that grows with the work, for one copy of a dataset.
    pub fn per_copy(&self, cost: impl Fn(&Usage) -> Option<u64>) -> Option<f64> {
        mean(self.samples().filter_map(|sample| Some(cost(&sample.usage)? as f64 / f64::from(sample.copies))))
    }

    /// The largest value in any sample.
    pub fn most(&self, size: impl Fn(&Usage) -> Option<u64>) -> Option<f64> {
        self.samples().filter_map(|sample| size(&sample.usage)).max().map(|size| size as f64)
    }

    /// The mean over the datasets of something that the instrumented pass found.
    pub fn profiled(&self, value: impl Fn(&Profile) -> u64) -> Option<f64> {
        mean(self.profiles().map(|profile| value(profile) as f64))
    }

    /// The shares of reading, parsing and solving, with each dataset weighing the same.
    pub fn phase_shares(&self) -> Option<[f64; 3]> {
        let share = |phase: usize| {
            mean(self.profiles().filter_map(|profile| {
                let phases = [profile.read_ns, profile.parse_ns, profile.solve_ns].map(|ns| ns as f64);
                Some(phases[phase] / phases.iter().sum::<f64>()).filter(|share| share.is_finite())
            }))
        };
        Some([share(0)?, share(1)?, share(2)?])
    }
}
