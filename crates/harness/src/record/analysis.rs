//! Derives all results from a run's samples: the rankings, the effect of each axis, and the regression gate.
//!
//! Within one ranking, the chance that any confidence interval misses the true value is at most 5%. The same
//! limit applies separately to each `Question` about an axis, and to the gate.
//!
//! A *variant* is one program with one set of options. An *axis* is an option that the run varies, such as
//! the allocator. A *regression gate* checks that a slowdown stays within a given limit.

use super::{Check, Gate, Plan, Question, Ranking, Ratio, Ratios, Row, Run, Variant, Verdict, question};

/// The results of one benchmark run: its rankings, the effect of each axis, and its regression gate, if any.
pub struct Analysis<'run> {
    pub run: &'run Run,
    pub ratios: Ratios<'run>,
    pub overall: Ranking<'run>,
    pub by_dataset: Vec<Ranking<'run>>,
    pub questions: Vec<Question<'run>>,
    pub gate: Option<Gate<'run>>,
}

impl<'run> Analysis<'run> {
    pub fn new(run: &'run Run) -> Self {
        let ratios = Ratios::new(run);
        let datasets = &run.plan.datasets;
        let mut analysis = Self {
            run,
            overall: Ranking::new(&ratios, datasets.iter().collect()),
            by_dataset: datasets.iter().map(|dataset| Ranking::new(&ratios, vec![dataset])).collect(),
            questions: question::ask(&ratios, &datasets.iter().collect::<Vec<_>>()),
            gate: None,
            ratios,
        };
        analysis.gate = run.plan.goal.fail_above.map(|allowance| analysis.gate(allowance));
        analysis
    }

    /// The overall ranking, then one for each dataset unless there is only one.
    pub fn rankings(&self) -> impl Iterator<Item = &Ranking<'run>> {
        std::iter::once(&self.overall).chain(self.by_dataset.iter().filter(|_| self.by_dataset.len() > 1))
    }

    /// Computes the effect of each axis using only the datasets of `ranking`.
    pub fn questions_on(&self, ranking: &Ranking<'run>) -> Vec<Question<'run>> {
        question::ask(&self.ratios, &ranking.datasets)
    }

    /// Returns the speed-up of `ends[0]` over `ends[1]` on the datasets of `ranking`. The confidence interval
    /// is Bonferroni-corrected for the given number of `comparisons`.
    pub fn speedup(&self, ranking: &Ranking, ends: [&Variant; 2], comparisons: usize) -> Option<Ratio> {
        self.ratios.interval(&self.ratios.pooled(&ranking.datasets, ends), self.run.risk(comparisons))
    }

    /// Returns each row of `ranking` after the winner's, together with the winner's speed-up over that row if
    /// it is known.
    pub fn leads<'a>(&self, ranking: &'a Ranking<'run>) -> Vec<(&'a Row<'run>, Option<Ratio>)> {
        let Some((winner, rest)) = ranking.rows.split_first() else { return Vec::new() };
        let baseline = self.run.plan.baseline();
        let lead = |row: &Row| {
            // For a comparison with the baseline, reuse the speed-up in the ranking table, so that the two
            // cannot contradict each other.
            if row.variant == baseline {
                winner.speedup
            } else if winner.variant == baseline {
                Some(row.speedup?.inverse())
            } else {
                // Correct the interval for all possible pairs of variants, because the winner was chosen from
                // the same samples and any pair could have ended up being compared.
                self.speedup(ranking, [winner.variant, row.variant], rest.len() * (rest.len() + 1) / 2)
            }
        };
        rest.iter().map(|row| (row, lead(row))).collect()
    }

    /// Returns the rows after the winner's in `ranking` that are not measurably slower than the winner,
    /// including those that cannot be compared with it.
    pub fn ties<'a>(&self, ranking: &'a Ranking<'run>) -> Vec<&'a Row<'run>> {
        let leads = self.leads(ranking).into_iter();
        leads
            .filter(|(_, lead)| lead.is_none_or(|lead| lead.verdict() != Verdict::Faster))
            .map(|(row, _)| row)
            .collect()
    }

    /// Compares the new program with the old one over all datasets. The two programs are the first pair that
    /// `gated` returns. Returns `None` if the run has no such pair.
    pub fn change(&self) -> Option<Check<'run>> {
        let [variant, reference] = *gated(&self.run.plan).first()?;
        let dataset = self.overall.only_dataset();
        let is_it = |check: &&Check| {
            check.variant == variant && check.reference == Some(reference) && check.dataset == dataset
        };
        let speedup = match self.gate.iter().flat_map(|gate| &gate.checks).find(is_it) {
            Some(check) => check.speedup,
            None => self.speedup(&self.overall, [variant, reference], gated(&self.run.plan).len())?,
        };
        Some(Check { variant, reference: Some(reference), dataset, speedup })
    }

    fn gate(&self, allowance: f64) -> Gate<'run> {
        let run = self.run;
        let mut measured = Vec::new();
        for ranking in self.rankings() {
            let dataset = ranking.only_dataset();
            for ends in
                gated(&run.plan).into_iter().filter(|ends| ends.iter().all(|end| ranking.row(end).is_some()))
            {
                let estimate = self.ratios.pooled(&ranking.datasets, ends).estimate();
                measured.extend(estimate.map(|estimate| (ends, dataset, estimate)));
            }
        }
        let risk = run.risk(measured.len());
        let checks = measured.into_iter().map(|([variant, reference], dataset, estimate)| Check {
            variant,
            reference: Some(reference),
            dataset,
            speedup: self.ratios.drift.widen(estimate.interval(risk)),
        });
        Gate { allowance, checks: checks.collect(), failed: run.failed(), leaving_work: run.leaving_work() }
    }
}

/// Returns the `[variant, reference]` pairs that the regression gate checks. The first `Role::Configured`
/// variant is compared with each external program. If all variants are external programs, each later one is
/// compared with the first.
fn gated(plan: &Plan) -> Vec<[&Variant; 2]> {
    let contenders = plan.variants.iter().filter(|variant| variant.is_contender());
    match plan.variants.iter().find(|variant| variant.settings().is_some()) {
        Some(own) => contenders.map(|contender| [own, contender]).collect(),
        None => contenders.skip(1).map(|later| [later, plan.baseline()]).collect(),
    }
}

#[cfg(test)]
mod tests;
