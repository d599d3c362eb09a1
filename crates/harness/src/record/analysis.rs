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

    /// The questions as they are answered on one ranking's datasets.
    pub fn questions_on(&self, ranking: &Ranking<'run>) -> Vec<Question<'run>> {
        question::ask(&self.ratios, &ranking.datasets)
    }

    /// The speed-up of one variant over another, as one of so many `comparisons` that share a risk.
    pub fn speedup(&self, ranking: &Ranking, ends: [&Variant; 2], comparisons: usize) -> Option<Ratio> {
        Some(self.ratios.pooled(&ranking.datasets, ends).estimate()?.interval(self.run.risk(comparisons)))
    }

    /// Each later row of a ranking, with the winner's speed-up over it if that is known.
    pub fn leads<'a>(&self, ranking: &'a Ranking<'run>) -> Vec<(&'a Row<'run>, Option<Ratio>)> {
        let Some((winner, rest)) = ranking.rows.split_first() else { return Vec::new() };
        let baseline = self.run.plan.baseline();
        let lead = |row: &Row| {
            // Against the baseline the table has spoken, and must not be contradicted.
            if row.variant == baseline {
                winner.speedup
            } else if winner.variant == baseline {
                Some(row.speedup?.inverse())
            } else {
                // The samples chose the winner, so any pair of variants might have come to be compared.
                self.speedup(ranking, [winner.variant, row.variant], rest.len() * (rest.len() + 1) / 2)
            }
        };
        rest.iter().map(|row| (row, lead(row))).collect()
    }

    /// The variants that cannot be told from a ranking's winner.
    pub fn ties<'a>(&self, ranking: &'a Ranking<'run>) -> Vec<&'a Row<'run>> {
        let leads = self.leads(ranking).into_iter();
        leads
            .filter(|(_, lead)| lead.is_none_or(|lead| lead.verdict() != Verdict::Faster))
            .map(|(row, _)| row)
            .collect()
    }

    /// The new program against the old one over all datasets, if the run has two such programs. That is the first comparison that a
    /// gate would rule on.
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
