//! What a sweep over sizes shows: where one variant overtakes another.

use super::number::{interval, times};
use crate::record::{Analysis, Ranking, Ratio, Variant, Verdict, distinct};

/// One variant is measurably faster than another at one side, and measurably slower at a larger one.
pub struct Crossing<'a> {
    /// The one that leads at the smaller side, and the one that overtakes it.
    pub variants: [&'a Variant; 2],
    /// The two sides, each with its leader's speed-up over the other.
    pub sides: [(u32, Ratio); 2],
}

/// The rankings of a sweep's steps with their sides, the smallest first. There are none unless there are two.
pub fn steps<'a>(analysis: &'a Analysis) -> Vec<(u32, &'a Ranking<'a>)> {
    let mut steps: Vec<_> =
        analysis.by_dataset.iter().filter_map(|it| Some((it.datasets[0].size?, it))).collect();
    steps.sort_by_key(|&(side, _)| side);
    if steps.len() > 1 { steps } else { Vec::new() }
}

/// The crossings among the baseline and the variants that are the fastest at some side, and of each other one with the
/// baseline.
pub fn crossings<'a>(analysis: &'a Analysis) -> Vec<Crossing<'a>> {
    let (steps, baseline) = (steps(analysis), analysis.run.plan.baseline());
    let winners = distinct(steps.iter().filter_map(|(_, ranking)| Some(ranking.rows.first()?.variant)));
    let all: Vec<&Variant> = analysis.run.plan.variants.iter().filter(|variant| variant.competes()).collect();
    let pairs =
        all.iter().enumerate().flat_map(|(index, &one)| all[..index].iter().map(move |&other| [one, other]));
    let pairs: Vec<_> =
        pairs.filter(|pair| pair[1] == baseline || pair.iter().all(|it| winners.contains(it))).collect();
    let mut crossings = Vec::new();
    for &[one, other] in &pairs {
        let speedups = steps.iter().filter_map(|&(side, ranking)| {
            Some((side, analysis.speedup(ranking, [one, other], all.len() - 1)?))
        });
        let sure: Vec<_> =
            speedups.filter(|(_, speedup)| speedup.verdict() != Verdict::NoDifference).collect();
        for (&(small, before), &(large, after)) in sure.iter().zip(sure.iter().skip(1)) {
            crossings.extend(match (before.verdict(), after.verdict()) {
                (Verdict::Faster, Verdict::Slower) => Some(Crossing {
                    variants: [one, other],
                    sides: [(small, before), (large, after.inverse())],
                }),
                (Verdict::Slower, Verdict::Faster) => Some(Crossing {
                    variants: [other, one],
                    sides: [(small, before.inverse()), (large, after)],
                }),
                _ => None,
            });
        }
    }
    crossings.sort_by_key(|crossing| crossing.sides.map(|(side, _)| side));
    crossings
}

/// A numbered sentence for each crossing, or one that says that there is none.
pub fn sentences(analysis: &Analysis) -> Vec<String> {
    let steps = steps(analysis);
    let crossings = crossings(analysis);
    let size = &analysis.run.plan.glossary.nouns.size;
    if let ([(first, _), .., (last, _)], true) = (&steps[..], crossings.is_empty()) {
        return vec![format!("From {size} {first} to {last}, no variant measurably overtakes another.")];
    }
    let tell = |(number, Crossing { variants: [early, late], sides: [(small, before), (large, after)] })| {
        let lead = |lead: Ratio| format!("{}, {}", times(lead.value), interval(lead));
        format!(
            "Crossing {number}: {} overtakes {} between {size} {small}, where that leads ({}), and {size} {large} ({}).",
            late.name,
            early.name,
            lead(before),
            lead(after)
        )
    };
    (1..).zip(crossings).map(tell).collect()
}
