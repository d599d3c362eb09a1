//! Ranks the variants by speed, on one dataset or on all datasets together.
//!
//! A *variant* is one program with one set of options. The *baseline* is the variant with which the others
//! are compared. The *control* is a second copy of the baseline, which shows the noise. The *read limit* only
//! reads the dataset.

use super::run::{Cost, Results};
use super::series::Series;
use super::stats::{RISK, geometric_mean, mean};
use super::{DatasetInfo, Profile, Rates, Ratio, Ratios, Role, Sample, Usage, Variant};

/// The variants ranked by speed on one or more datasets. With several datasets, times and ratios are
/// geometric means.
pub struct Ranking<'run> {
    pub datasets: Vec<&'run DatasetInfo>,
    /// One row per variant, fastest first, except that those which left a process running come last. A
    /// variant has a row only if it never failed and was timed on every one of the datasets.
    pub rows: Vec<Row<'run>>,
    pub control: Option<Row<'run>>,
    pub read_limit: Option<Row<'run>>,
}

/// One variant's result.
pub struct Row<'run> {
    pub variant: &'run Variant,
    /// The typical time for one copy of a dataset, adjusted so that the ratios between the times in a ranking
    /// equal the measured speed-ups.
    pub seconds: f64,
    /// The typical time of this variant's uninterrupted runs, without that adjustment. It is noisier than
    /// `seconds`.
    pub whole_seconds: f64,
    pub cpu_seconds: Option<f64>,
    pub rates: Rates,
    /// The speed-up over the baseline. It is `None` for the baseline itself and for the read limit. It is
    /// also `None` if the baseline failed, or if this variant or the baseline left a process running.
    pub speedup: Option<Ratio>,
    /// `cpu_speedup` is the speed-up in CPU time and `whole_speedup` the speed-up in wall time. Both come
    /// only from uninterrupted runs.
    pub cpu_speedup: Option<Ratio>,
    pub whole_speedup: Option<Ratio>,
    /// The speed-up in each round.
    pub speedups: Series,
    /// The time of the variant's uninterrupted run, for each round that had one.
    pub times: Series,
    results: Vec<&'run Results>,
}

impl<'run> Ranking<'run> {
    pub(super) fn new(ratios: &Ratios<'run>, datasets: Vec<&'run DatasetInfo>) -> Self {
        let run = ratios.run;
        let is_ranked = |variant: &&Variant| {
            variant.competes() && datasets.iter().all(|dataset| run.results(dataset, variant).is_some())
        };
        let risk = run.risk(run.plan.variants[1..].iter().filter(is_ranked).count());
        let row = |variant| Row::new(ratios, &datasets, variant, risk);
        let row_of = |role| run.plan.variants.iter().find(|variant| variant.role == role).and_then(row);
        let mut control = row_of(Role::Control);
        let read_limit = row_of(Role::ReadLimit);

        let mut rows: Vec<Row> = run.plan.variants.iter().filter(|v| v.competes()).filter_map(row).collect();
        // Sort by speed-up, which is paired by round and so is unaffected by drift in the machine's speed. If
        // the baseline has no results, there are no speed-ups and the times decide.
        rows.sort_by(|a, b| {
            let leaves_work = |row: &Row| run.leftover(row.variant).is_some();
            (leaves_work(a).cmp(&leaves_work(b)))
                .then(b.relative_speed().total_cmp(&a.relative_speed()))
                .then(a.seconds.total_cmp(&b.seconds))
        });
        fit_times(rows.iter_mut().chain(&mut control).collect(), run.plan.baseline(), &datasets);
        Self { datasets, rows, control, read_limit }
    }

    /// Returns the ranking's dataset, or `None` if the ranking covers several.
    pub fn only_dataset(&self) -> Option<&'run DatasetInfo> {
        if let [only] = self.datasets[..] { Some(only) } else { None }
    }

    pub fn row(&self, variant: &Variant) -> Option<&Row<'run>> {
        self.rows.iter().find(|row| row.variant.name == variant.name)
    }
}

/// Adjusts the rows' times to agree with their speed-ups, which are measured more precisely.
///
/// Each row's time multiplied by its speed-up is an estimate of the baseline's time. The geometric mean of
/// these estimates is taken as the baseline's time, and each row's time is set to that mean divided by the
/// row's speed-up.
fn fit_times(mut rows: Vec<&mut Row>, baseline: &Variant, datasets: &[&DatasetInfo]) {
    rows.retain(|row| row.speedup.is_some() || row.variant == baseline);
    let Some(seconds) = geometric_mean(rows.iter().map(|row| row.whole_seconds * row.relative_speed()))
    else {
        return;
    };
    for row in rows {
        row.seconds = seconds / row.relative_speed();
        row.rates = Rates::new(datasets, row.seconds);
    }
}

impl<'run> Row<'run> {
    fn new(
        ratios: &Ratios<'run>,
        datasets: &[&DatasetInfo],
        variant: &'run Variant,
        risk: f64,
    ) -> Option<Self> {
        let run = ratios.run;
        let timed = |dataset| run.results(dataset, variant).filter(|results| !results.samples.is_empty());
        let results = datasets.iter().copied().map(timed).collect::<Option<_>>()?;
        let whole = |cost| Series::pool(datasets.iter().map(|dataset| run.times(dataset, variant, cost)));
        let times = whole(Cost::Time);
        let seconds = times.estimate()?.value();

        let ends = [variant, run.plan.baseline()];
        let is_compared = variant != ends[1] && variant.role != Role::ReadLimit;
        let compared = if is_compared { datasets } else { &[] };
        let speedups = ratios.pooled(compared, ends);
        let whole_speedups =
            |cost| Series::pool(compared.iter().map(|dataset| ratios.whole_speedups(dataset, ends, cost)));
        let ratio = |series: &Series| ratios.interval(series, risk);
        Some(Self {
            variant,
            seconds,
            whole_seconds: seconds,
            cpu_seconds: whole(Cost::CpuTime).estimate().map(|estimate| estimate.value()),
            rates: Rates::new(datasets, seconds),
            speedup: ratio(&speedups),
            cpu_speedup: ratio(&whole_speedups(Cost::CpuTime)),
            whole_speedup: ratio(&whole_speedups(Cost::Time)),
            speedups,
            times,
            results,
        })
    }

    /// Returns the adjusted time `seconds` with a confidence interval. The interval comes from the variant's
    /// uninterrupted runs, and is extended if necessary to include `seconds`.
    pub fn time_interval(&self) -> Option<Ratio> {
        let whole = self.times.estimate()?.interval(RISK);
        Some(Ratio {
            value: self.seconds,
            low: whole.low.min(self.seconds),
            high: whole.high.max(self.seconds),
        })
    }

    /// Returns the estimated speed-up over the baseline, or 1 if the row has none, as for the baseline
    /// itself.
    pub fn relative_speed(&self) -> f64 {
        self.speedup.map_or(1.0, |speedup| speedup.value)
    }

    pub fn samples(&self) -> impl Iterator<Item = &'run Sample> {
        self.results.iter().flat_map(|results| results.samples.values())
    }

    pub fn profiles(&self) -> impl Iterator<Item = &'run Profile> {
        self.results.iter().filter_map(|results| results.profile.as_ref())
    }

    /// Returns the mean of `cost` over all samples, per copy of the dataset. Use it for costs that grow with
    /// the input.
    pub fn per_copy(&self, cost: impl Fn(&Usage) -> Option<u64>) -> Option<f64> {
        mean(self.samples().filter_map(|sample| Some(cost(&sample.usage)? as f64 / f64::from(sample.copies))))
    }

    /// Returns the largest value of `size` in any sample.
    pub fn most(&self, size: impl Fn(&Usage) -> Option<u64>) -> Option<f64> {
        self.samples().filter_map(|sample| size(&sample.usage)).max().map(|size| size as f64)
    }

    /// Returns the mean of `value` over this variant's profiles (one instrumented execution per dataset).
    pub fn profiled(&self, value: impl Fn(&Profile) -> u64) -> Option<f64> {
        mean(self.profiles().map(|profile| value(profile) as f64))
    }

    /// Returns the fractions of the time spent reading, parsing and solving, averaged with equal weight for
    /// each dataset.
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
