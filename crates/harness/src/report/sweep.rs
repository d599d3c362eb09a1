//! Analyses a sweep, which is a run over datasets of increasing case size. It finds the fastest variant for
//! each range of sizes, and the sizes at which one variant overtakes another.
//!
//! A *step* is one dataset of the sweep. Its size is also called its *side*, as in the side length of a
//! board.
//!
//! A *variant* is one program with one set of options.

use super::number::{as_fast_as, list};
use crate::record::{Analysis, Ranking, Ratio, Row, Variant, Verdict};

/// A change of order in a sweep over case sizes: one variant is measurably faster than another at one size,
/// and measurably slower at a larger size.
pub struct Crossing<'a> {
    /// The variant that is faster at the smaller size, and the variant that overtakes it.
    pub variants: [&'a Variant; 2],
    /// The smaller and the larger size, each with the speed-up of the faster variant over the slower one at
    /// that size.
    pub sides: [(u32, Ratio); 2],
}

/// A range of consecutive case sizes over which one variant is the fastest, or is not measurably slower than
/// the fastest.
pub struct SizeRange<'a> {
    pub first: u32,
    pub last: u32,
    /// The best variant's results at the first size of the range.
    pub best: &'a Row<'a>,
    /// The other variants that are never measurably slower than the fastest in this range.
    pub ties: Vec<&'a Variant>,
    /// The largest lead that the best variant has in this range, as `(size, runner-up's row, speed-up)`. Only
    /// sizes at which it ranks first count. The runner-up at each size is the nearest variant that is
    /// measurably slower.
    pub widest_lead: Option<(u32, &'a Row<'a>, Ratio)>,
}

impl SizeRange<'_> {
    /// Formats the range as `at side 64` or `from side 64 to 512`, where "side" is the noun passed as `size`.
    pub fn place(&self, size: &str) -> String {
        let Self { first, last, .. } = self;
        if first == last { format!("at {size} {first}") } else { format!("from {size} {first} to {last}") }
    }
}

/// Divides a sweep's sizes into as few ranges as possible, each with one best variant. Returns no ranges
/// unless the run is a sweep with several variants.
pub fn ranges<'a>(analysis: &'a Analysis<'a>) -> Vec<SizeRange<'a>> {
    let steps: Vec<_> = steps(analysis).into_iter().filter(|(_, ranking)| ranking.rows.len() > 1).collect();
    let leaders_of = |&(_, ranking): &(u32, &'a Ranking<'a>)| -> Vec<&'a Row<'a>> {
        ranking.rows.first().into_iter().chain(analysis.ties(ranking)).collect()
    };
    let leaders: Vec<Vec<&Row>> = steps.iter().map(leaders_of).collect();
    let mut ranges = Vec::new();
    let mut start = 0;
    while start < steps.len() {
        let reach = |row: &Row| {
            leaders[start..].iter().take_while(|step| step.iter().any(|it| it.variant == row.variant)).count()
        };
        let length = leaders[start].iter().map(|row| reach(row)).max().unwrap_or(1);
        let covered = &steps[start..start + length];
        let speed = |row: &Row| -> f64 {
            covered.iter().filter_map(|(_, it)| it.row(row.variant)).map(|it| -it.seconds.ln()).sum()
        };
        let mut lasting: Vec<&Row> =
            leaders[start].iter().copied().filter(|row| reach(row) == length).collect();
        lasting.sort_by(|a, b| speed(b).total_cmp(&speed(a)));
        let best = lasting[0];
        let lead_at = |&(size, ranking): &(u32, &'a Ranking<'a>)| {
            let leads =
                analysis.leads(ranking).into_iter().filter(|_| ranking.rows[0].variant == best.variant);
            let mut known = leads.filter_map(|(row, lead)| Some((size, row, lead?)));
            known.find(|(.., lead)| lead.verdict() == Verdict::Faster)
        };
        ranges.push(SizeRange {
            first: covered[0].0,
            last: covered[length - 1].0,
            best,
            ties: lasting[1..].iter().map(|row| row.variant).collect(),
            widest_lead: covered.iter().filter_map(lead_at).max_by(|a, b| a.2.value.total_cmp(&b.2.value)),
        });
        start += length;
    }
    ranges
}

/// Returns each case size of a sweep with the ranking at that size, smallest first. The result is empty if
/// there are fewer than two sizes.
pub fn steps<'a>(analysis: &'a Analysis) -> Vec<(u32, &'a Ranking<'a>)> {
    let mut steps: Vec<_> =
        analysis.by_dataset.iter().filter_map(|it| Some((it.datasets[0].size?, it))).collect();
    steps.sort_by_key(|&(side, _)| side);
    if steps.len() > 1 { steps } else { Vec::new() }
}

/// Finds every point in a sweep at which one variant overtakes another, checking all pairs of variants.
pub fn crossings<'a>(analysis: &'a Analysis) -> Vec<Crossing<'a>> {
    let steps = steps(analysis);
    let all: Vec<&Variant> = analysis.run.plan.variants.iter().filter(|variant| variant.competes()).collect();
    let pairs =
        all.iter().enumerate().flat_map(|(index, &one)| all[..index].iter().map(move |&other| [one, other]));
    let pairs: Vec<_> = pairs.collect();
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

/// Describes a sweep with one sentence for each `SizeRange` and one numbered sentence for each `Crossing`.
pub fn sentences(analysis: &Analysis) -> Vec<String> {
    let size = &analysis.run.plan.glossary.nouns.size;
    let of_range = |range: &SizeRange| {
        let name = &range.best.variant.name;
        let standing = match range.ties.is_empty() {
            true => format!("nothing measurably beats {name}"),
            false => format!(
                "{name} ties for the lead with {}",
                list(range.ties.iter().map(|tie| tie.name.clone()))
            ),
        };
        let lead = range.widest_lead.map(|(at, loser, lead)| {
            format!(" At {size} {at} it is {}.", as_fast_as(&loser.variant.name, lead))
        });
        let place = range.place(size);
        format!("{}{}, {standing}.{}", place[..1].to_uppercase(), &place[1..], lead.unwrap_or_default())
    };
    let of_crossing = |(number, crossing): (u32, Crossing)| {
        let [early, late] = crossing.variants.map(|variant| &variant.name);
        let [(small, before), (large, after)] = crossing.sides;
        format!(
            "Crossing {number}: at {size} {small}, {early} is {}; at {size} {large}, {late} is {}.",
            as_fast_as(late, before),
            as_fast_as(early, after)
        )
    };
    ranges(analysis).iter().map(of_range).chain((1..).zip(crossings(analysis)).map(of_crossing)).collect()
}
