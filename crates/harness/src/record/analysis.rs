//! Everything that a run's samples say.
//!
//! The risk of an error is held for each question apart: a ranking, the values of an axis, and the gate.

use super::{Check, Gate, Plan, Question, Ranking, Ratio, Ratios, Row, Run, Variant, Verdict, question};

/// The rankings and answers of one run.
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
        let (ratios, datasets) = (Ratios::new(run), &run.plan.datasets);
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

    /// The questions as they are answered on one ranking's datasets.
    pub fn questions_on(&self, ranking: &Ranking<'run>) -> Vec<Question<'run>> {
        question::ask(&self.ratios, &ranking.datasets)
    }

    /// The speed-up of one variant over another, as one of so many `comparisons` that share a risk.
    pub fn speedup(&self, ranking: &Ranking, ends: [&Variant; 2], comparisons: usize) -> Option<Ratio> {
        Some(self.ratios.pooled(&ranking.datasets, ends).estimate()?.interval(self.run.risk(comparisons)))
    }

    /// The variants that cannot be told from the overall winner.
    pub fn ties(&self) -> Vec<&Row<'run>> {
        let Some((winner, rest)) = self.overall.rows.split_first() else { return Vec::new() };
        // The samples chose the winner, so any pair of variants might have come to be compared.
        let risk = self.run.risk(rest.len() * (rest.len() + 1) / 2);
        let baseline = self.run.plan.baseline();
        let lead = |row: &Row| {
            // Against the baseline the table has spoken, and must not be contradicted.
            if row.variant == baseline {
                return winner.speedup;
            } else if winner.variant == baseline {
                return Some(row.speedup?.inverse());
            }
            let leads = self.ratios.pooled(&self.overall.datasets, [winner.variant, row.variant]);
            Some(leads.estimate()?.interval(risk))
        };
        rest.iter().filter(|row| lead(row).is_none_or(|lead| lead.verdict() != Verdict::Faster)).collect()
    }

    fn gate(&self, allowance: f64) -> Gate<'run> {
        let (run, mut measured) = (self.run, Vec::new());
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
            speedup: estimate.interval(risk),
        });
        Gate { allowance, checks: checks.collect(), failed: run.failed(), leaving_work: run.leaving_work() }
    }
}

/// Each variant that a gate guards, with what it is held against. That is the first configured variant against
/// each contender, and in a race each later command against the first.
fn gated(plan: &Plan) -> Vec<[&Variant; 2]> {
    let contenders = plan.variants.iter().filter(|variant| variant.is_contender());
    match plan.variants.iter().find(|variant| variant.settings().is_some()) {
        Some(own) => contenders.map(|contender| [own, contender]).collect(),
        None => contenders.skip(1).map(|later| [later, plan.baseline()]).collect(),
    }
}

#[cfg(test)]
mod tests;
