//! Which variants to show where there is no room for all.

use crate::record::{Plan, Ranking, Row, Variant};

/// So many rows are taken in at a glance.
const ROOM: usize = 20;

/// The fastest row of each program, the fastest first.
pub fn leaders<'a>(plan: &Plan, ranking: &'a Ranking) -> Vec<&'a Row<'a>> {
    let mut leaders: Vec<&Row> = Vec::new();
    for row in &ranking.rows {
        if leaders.iter().all(|leader| plan.program(leader.variant) != plan.program(row.variant)) {
            leaders.push(row);
        }
    }
    leaders
}

/// All rows if they fit. Otherwise the top three, the last, the [`leaders`], and the baseline with the
/// variants that differ from it in one choice. Each comes with its rank.
pub fn telling<'a>(plan: &Plan, ranking: &'a Ranking) -> Vec<(usize, &'a Row<'a>)> {
    let leaders = leaders(plan, ranking);
    let last = ranking.rows.len();
    let tells = |&(rank, row): &(usize, &Row)| {
        rank <= 3
            || rank == last
            || leaders.iter().any(|leader| leader.variant == row.variant)
            || differences(plan, row.variant).len() <= 1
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

/// A label for a crowded chart. Where names have many parts, it keeps those that differ from the baseline's.
pub fn label(plan: &Plan, variant: &Variant) -> String {
    if variant.settings().is_none() || naming(plan).is_empty() {
        return variant.name.clone();
    }
    let differences = differences(plan, variant);
    if differences.is_empty() { "baseline".to_owned() } else { differences.join("/") }
}

/// A sentence that explains [`label`], if it shortens anything.
pub fn naming(plan: &Plan) -> String {
    let baseline = &plan.baseline().name;
    if plan.baseline().settings().is_some() && baseline.split('/').count() > 2 {
        format!("A label is what differs from the baseline, {baseline}.")
    } else {
        String::new()
    }
}

fn differences(plan: &Plan, variant: &Variant) -> Vec<String> {
    let differing =
        plan.settings_of(variant).filter(|&(axis, value)| plan.baseline().value(axis) != Some(value));
    differing.map(|(axis, value)| axis.tag(value)).collect()
}
