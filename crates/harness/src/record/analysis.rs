//! Everything that a run's samples say, with intervals that hold together.

use super::question;
use super::{Question, Ranking, Role, Row, Run, Verdict};

/// The rankings and answers of one run.
pub struct Analysis<'run> {
    pub run: &'run Run,
    pub overall: Ranking<'run>,
    pub by_dataset: Vec<Ranking<'run>>,
    pub questions: Vec<Question<'run>>,
    /// How many intervals share the 5% risk.
    pub comparisons: usize,
}

impl<'run> Analysis<'run> {
    pub fn new(run: &'run Run) -> Self {
        let datasets = &run.plan.datasets;
        let mut questions = question::ask(run);
        let compared =
            run.plan.variants[1..].iter().filter(|variant| variant.role != Role::ReadLimit).count();
        let rankings = if datasets.len() == 1 { 1 } else { datasets.len() + 1 };
        let effects: usize = questions.iter().map(|question| question.effects.len()).sum();
        let comparisons = compared * rankings + effects;

        questions.iter_mut().for_each(|question| question.widen(comparisons));
        Self {
            run,
            overall: Ranking::new(run, datasets.iter().collect(), comparisons),
            by_dataset: datasets
                .iter()
                .map(|dataset| Ranking::new(run, vec![dataset], comparisons))
                .collect(),
            questions,
            comparisons,
        }
    }

    /// The overall ranking, then one for each dataset unless there is only one.
    pub fn rankings(&self) -> impl Iterator<Item = &Ranking<'run>> {
        std::iter::once(&self.overall).chain(self.by_dataset.iter().filter(|_| self.by_dataset.len() > 1))
    }

    /// The variants that cannot be told from the overall winner.
    pub fn ties(&self) -> Vec<&Row<'run>> {
        let Some((winner, rest)) = self.overall.rows.split_first() else { return Vec::new() };
        // The samples chose the winner, so any pair of variants might have come to be compared.
        let comparisons = self.comparisons.max(rest.len() * (rest.len() + 1) / 2);
        let is_behind = |row: &Row| {
            let lead = row.times.over(&winner.times).estimate();
            lead.is_some_and(|lead| lead.among(comparisons).verdict() == Verdict::Faster)
        };
        rest.iter().filter(|row| !is_behind(row)).collect()
    }

    /// The contenders that the baseline loses to by more than `allowance`, each in the ranking where it does.
    pub fn defeats(&self, allowance: f64) -> impl Iterator<Item = (&Ranking<'run>, &Row<'run>)> {
        let rows = self.rankings().flat_map(|ranking| ranking.rows.iter().map(move |row| (ranking, row)));
        rows.filter(move |(_, row)| {
            row.variant.is_contender()
                && row.speedup.is_some_and(|lead| lead.inverse().is_regression(allowance))
        })
    }
}

#[cfg(test)]
mod tests;
