//! The numbers about a variant that tables show, each defined once.

use super::number::{figure, finding, interval, times};
use super::shortlist;
use crate::record::{Analysis, Plan, Ranking, Row};

/// One number about a row.
pub struct Column {
    /// Its name in CSV.
    pub key: &'static str,
    pub heading: &'static str,
    pub detail: Detail,
    pub value: fn(&Row) -> Option<f64>,
}

/// How far down the tables a column first appears.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// The column is in the terminal and the README too.
    Brief,
    /// It is on the page, also for all datasets together.
    Pooled,
    /// It is only where a table is about one dataset.
    Full,
}

impl Detail {
    /// The most that makes sense for `ranking`.
    pub fn of(ranking: &Ranking) -> Self {
        if ranking.datasets.len() == 1 { Self::Full } else { Self::Pooled }
    }
}

const fn column(
    key: &'static str,
    heading: &'static str,
    detail: Detail,
    value: fn(&Row) -> Option<f64>,
) -> Column {
    Column { key, heading, detail, value }
}

pub const CPU_KEY: &str = "cpu_ms";

#[rustfmt::skip]
pub const COLUMNS: &[Column] = {
    use Detail::*;
    &[
        column("wall_ms",       "Time ms",       Brief,  |row| Some(row.seconds * 1e3)),
        column(CPU_KEY,         "CPU ms",        Brief,  |row| Some(row.cpu_seconds? * 1e3)),
        column("mb_per_s",      "MB/s",          Brief,  |row| Some(row.rates.mb_per_s?.into())),
        column("cases_per_s",   "Cases/s",       Pooled, |row| Some(row.rates.cases_per_s?.into())),
        column("mcells_per_s",  "M cells/s",     Pooled, |row| Some(f64::from(row.rates.cells_per_s?) / 1e6)),
        column("peak_mb",       "Peak MB",       Brief,  |row| Some(row.most(|u| u.peak_bytes)? / 1e6)),
        column("anonymous_mb",  "Anonymous MB",  Pooled, |row| Some(row.most(|u| u.anonymous_bytes)? / 1e6)),
        column("user_ms",       "User ms",       Full,   |row| Some(row.per_copy(|u| u.user_ns)? / 1e6)),
        column("system_ms",     "System ms",     Full,   |row| Some(row.per_copy(|u| u.system_ns)? / 1e6)),
        column("page_faults",   "Page faults",   Full,   |row| row.per_copy(|u| u.minor_faults?.checked_add(u.major_faults?))),
        column("instructions",  "Instructions",  Full,   |row| row.per_copy(|u| Some(u.counters?.instructions))),
        column("cycles",        "Cycles",        Full,   |row| row.per_copy(|u| Some(u.counters?.cycles))),
        column("branch_misses", "Branch misses", Full,   |row| row.per_copy(|u| Some(u.counters?.branch_misses))),
        column("cache_misses",  "Cache misses",  Full,   |row| row.per_copy(|u| Some(u.counters?.cache_misses))),
        column("allocations",   "Allocations",   Full,   |row| row.profiled(|p| p.allocations)),
        column("allocated_mb",  "Allocated MB",  Full,   |row| Some(row.profiled(|p| p.allocated_bytes)? / 1e6)),
        column("read_ms",       "Read ms",       Full,   |row| Some(row.profiled(|p| p.read_ns)? / 1e6)),
        column("parse_ms",      "Parse ms",      Full,   |row| Some(row.profiled(|p| p.parse_ns)? / 1e6)),
        column("solve_ms",      "Solve ms",      Full,   |row| Some(row.profiled(|p| p.solve_ns)? / 1e6)),
        column("case_p50_us",   "Case p50 µs",   Full,   |row| Some(row.profiled(|p| p.case_p50_ns)? / 1e3)),
        column("case_p99_us",   "Case p99 µs",   Full,   |row| Some(row.profiled(|p| p.case_p99_ns)? / 1e3)),
        column("case_max_us",   "Case max µs",   Full,   |row| Some(row.profiled(|p| p.case_max_ns)? / 1e3)),
    ]
};

/// A ranking as text, ready for any markup.
pub struct Table {
    pub headings: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

impl Table {
    /// Whether a column holds words. The rest hold numbers, and are aligned to the right.
    pub fn is_wordy(heading: &str) -> bool {
        matches!(heading, "Variant" | "Dataset" | "Verdict")
    }

    /// The [`shortlist`] of the overall ranking, and what it leaves out.
    pub fn brief(analysis: &Analysis) -> (Self, Option<String>) {
        let (plan, overall) = (&analysis.run.plan, &analysis.overall);
        let rows = shortlist::telling(plan, overall);
        (Self::new(plan, overall, &rows, Detail::Brief), shortlist::omission(rows.len(), overall))
    }

    /// The `ranked` rows, then the control and the read limit. Columns without any value are left out.
    pub fn new(plan: &Plan, ranking: &Ranking, ranked: &[(usize, &Row)], detail: Detail) -> Self {
        let has_values = |column: &Column| ranking.rows.iter().any(|row| (column.value)(row).is_some());
        let columns: Vec<_> =
            COLUMNS.iter().filter(|column| column.detail <= detail && has_values(column)).collect();
        let cells = |rank: String, row: &Row| {
            let speedup = row.speedup.map(|speedup| [times(speedup.value), interval(speedup)]);
            let unit = if row.variant == plan.baseline() { times(1.0) } else { String::new() };
            let [speedup, interval] = speedup.unwrap_or([unit, String::new()]);
            let verdict = row.speedup.map_or_else(|| verdict(plan, row).to_owned(), finding);
            let words = [rank, row.variant.name.clone(), speedup, interval, verdict];
            let numbers = columns.iter().map(|column| (column.value)(row).map(figure).unwrap_or_default());
            words.into_iter().chain(numbers).collect()
        };

        let mut headings = vec!["#", "Variant", "Speed-up", "95% interval", "Verdict"];
        headings.extend(columns.iter().map(|column| column.heading));
        let unranked = ranking.control.iter().chain(&ranking.read_limit).map(|row| cells(String::new(), row));
        let rows = ranked.iter().map(|(rank, row)| cells(rank.to_string(), row)).chain(unranked).collect();
        Self { headings, rows }
    }
}

/// The words of the CSV, which programs rely on.
pub fn verdict(plan: &Plan, row: &Row) -> &'static str {
    match row.speedup {
        Some(speedup) => speedup.verdict().words(),
        None if row.variant == plan.baseline() => "baseline",
        None => "",
    }
}
