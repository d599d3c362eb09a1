//! Selects and labels the variants to show when a table or chart has no room for all of them.
//!
//! A *variant* is one program with one set of options. The *baseline* is the variant with which the others
//! are compared.

use crate::record::{Plan, Ranking, Row, Variant};

/// The most rows that a reader can take in at a glance. Longer rankings are shortened.
const ROOM: usize = 20;

/// Returns the row of the fastest variant of each program (engine or external program), fastest first.
pub fn leaders<'a>(plan: &Plan, ranking: &'a Ranking) -> Vec<&'a Row<'a>> {
    let mut leaders: Vec<&Row> = Vec::new();
    for row in &ranking.rows {
        if leaders.iter().all(|leader| plan.program(leader.variant) != plan.program(row.variant)) {
            leaders.push(row);
        }
    }
    leaders
}

/// Selects the rows of `ranking` to show, each with its rank.
///
/// If there are at most `ROOM` rows, all are selected. Otherwise the selection is the top three, the last,
/// the [`leaders`], the baseline, all external programs, and the variants that differ from the baseline in a
/// single option. This may still be more than `ROOM` rows.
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

/// Returns a sentence saying that only `shown` of the variants are listed, or `None` if [`telling`] left none
/// out.
pub fn omission(shown: usize, ranking: &Ranking) -> Option<String> {
    let all = ranking.rows.len();
    (shown < all).then(|| {
        format!("These are {shown} of {all} variants: the best, the worst, and those one choice from the baseline.")
    })
}

/// Returns a short label for `variant` in a crowded chart. If the baseline's name has three or more
/// `/`-separated options, the label has only the options that differ from the baseline's. An external program
/// keeps its name.
pub fn label(plan: &Plan, variant: &Variant) -> String {
    if variant.settings().is_none() || naming(plan).is_empty() {
        return variant.name.clone();
    }
    let differences = differences(plan, variant);
    if differences.is_empty() { "baseline".to_owned() } else { differences.join("/") }
}

/// Returns a sentence that explains the short names from [`label`], or an empty string if names are not
/// shortened.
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
