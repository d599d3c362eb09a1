//! Which variants to show where there is no room for all.

use crate::record::{Axis, Plan, Ranking, Row, Variant};

/// So many rows are taken in at a glance.
const ROOM: usize = 20;

/// The fastest row of each engine and contender, the fastest first.
pub fn leaders<'a>(ranking: &'a Ranking) -> Vec<&'a Row<'a>> {
    let mut leaders: Vec<&Row> = Vec::new();
    for row in &ranking.rows {
        if leaders.iter().all(|leader| leader.variant.program() != row.variant.program()) {
            leaders.push(row);
        }
    }
    leaders
}

/// All rows if they fit. Otherwise the top three, the last, the [`leaders`], and the baseline with the
/// variants that differ from it in one choice. Each comes with its rank.
pub fn telling<'a>(plan: &Plan, ranking: &'a Ranking) -> Vec<(usize, &'a Row<'a>)> {
    let (leaders, last) = (leaders(ranking), ranking.rows.len());
    let tells = |&(rank, row): &(usize, &Row)| {
        rank <= 3
            || rank == last
            || leaders.iter().any(|leader| leader.variant == row.variant)
            || differences(plan.baseline(), row.variant) <= 1
    };
    (1..).zip(&ranking.rows).filter(|entry| last <= ROOM || tells(entry)).collect()
}

/// A sentence that owns up to what [`telling`] leaves out, if anything.
pub fn omission(shown: usize, ranking: &Ranking) -> Option<String> {
    let all = ranking.rows.len();
    (shown < all).then(|| {
        format!("These are {shown} of {all} variants: the best, the worst, and those one choice from the baseline.")
    })
}

fn differences(one: &Variant, other: &Variant) -> usize {
    Axis::ALL
        .into_iter()
        .filter_map(|axis| one.level(axis).zip(other.level(axis)))
        .filter(|(a, b)| a != b)
        .count()
}
