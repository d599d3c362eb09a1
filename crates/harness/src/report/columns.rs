//! Defines the numeric columns of the result tables for all output formats, and builds those tables.
//!
//! A *variant* is one program with one set of options. The *control* is a second copy of the baseline, which
//! shows the noise. The *read limit* only reads the dataset.

use super::number::{figure, finding, interval, times};
use super::shortlist;
use crate::record::{Analysis, Plan, Ranking, Row, Run};

/// A numeric table column, with the function that computes its value from a variant's results.
pub struct Column {
    /// The column's name in the CSV file.
    pub key: &'static str,
    pub heading: &'static str,
    pub detail: Detail,
    pub value: fn(&Row) -> Option<f64>,
}

/// The level of detail of a table. A column appears in the tables of its own level and of all later levels.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// The column appears in every table, including those in the terminal and the README.
    Brief,
    /// The column appears on the HTML page, including in the table for all datasets together.
    Pooled,
    /// The column appears only on the HTML page and in the CSV file, and only for a single dataset.
    Full,
}

impl Detail {
    /// Returns the highest level of detail that applies to `ranking`.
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
        column("mcells_per_s",  "M cells/s",     Pooled, |row| Some(f64::from(row.rates.units_per_s?) / 1e6)),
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

/// A table of formatted cells, which any output format can render.
pub struct Table {
    pub headings: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
    /// The unrounded number behind each cell, for sorting. It is empty for a table that is never sorted.
    pub values: Vec<Vec<Option<f64>>>,
}

impl Table {
    /// Whether the column with this `heading` holds text. All other columns hold numbers and are
    /// right-aligned.
    pub fn is_wordy(heading: &str) -> bool {
        matches!(heading, "Variant" | "Dataset" | "Verdict")
    }

    /// Whether higher values are better in the column with this `heading`.
    pub fn is_best_high(heading: &str) -> bool {
        heading.ends_with("/s") || matches!(heading, "Speed-up" | "95% interval")
    }

    /// A row's cells, each with the number that it sorts by.
    pub fn cells(&self, row: usize) -> impl Iterator<Item = (&str, Option<f64>)> {
        let value = move |column: usize| {
            self.values.get(row)?.get(column).copied()?.filter(|value| value.is_finite())
        };
        self.rows[row].iter().enumerate().map(move |(column, text)| (text.as_str(), value(column)))
    }

    /// Builds a brief table with the [`shortlist`] of the overall ranking. If some variants are left out,
    /// also returns a sentence that says so.
    pub fn brief(analysis: &Analysis) -> (Self, Option<String>) {
        let plan = &analysis.run.plan;
        let overall = &analysis.overall;
        let rows = shortlist::telling(plan, overall);
        (Self::new(plan, overall, &rows, Detail::Brief), shortlist::omission(rows.len(), overall))
    }

    /// Builds a table of the `ranked` rows, followed by the rows of the control and the read limit. Columns
    /// without any value are left out.
    pub fn new(plan: &Plan, ranking: &Ranking, ranked: &[(usize, &Row)], detail: Detail) -> Self {
        let has_values = |column: &Column| ranking.rows.iter().any(|row| (column.value)(row).is_some());
        let mut columns: Vec<_> =
            COLUMNS.iter().filter(|column| column.detail <= detail && has_values(column)).collect();
        // Put the columns that most readers want first, so that they are visible without scrolling.
        let first = ["wall_ms", "mb_per_s", "peak_mb", "anonymous_mb"];
        columns.sort_by_key(|column| first.iter().position(|key| *key == column.key).unwrap_or(first.len()));
        let cells = |rank: Option<usize>, row: &Row| {
            let speedup = row.speedup.map(|speedup| [times(speedup.value), interval(speedup)]);
            let unit = if row.variant == plan.baseline() { times(1.0) } else { String::new() };
            let [speedup, interval] = speedup.unwrap_or([unit, String::new()]);
            let verdict = row.speedup.map_or_else(|| verdict(plan, row).to_owned(), finding);
            let words = [
                rank.map(|rank| rank.to_string()).unwrap_or_default(),
                row.variant.name.clone(),
                speedup,
                interval,
                verdict,
            ];
            let unit = (row.variant == plan.baseline()).then_some(1.0);
            let value = row.speedup.map(|it| it.value).or(unit);
            let low = row.speedup.map(|it| it.low).or(unit);
            let numbers = columns.iter().map(|column| (column.value)(row));
            let texts =
                words.into_iter().chain(numbers.clone().map(|number| number.map(figure).unwrap_or_default()));
            (
                texts.collect(),
                [rank.map(|rank| rank as f64), None, value, low, None].into_iter().chain(numbers).collect(),
            )
        };

        let mut headings = vec!["#", "Variant", "Speed-up", "95% interval", "Verdict"];
        headings.extend(columns.iter().map(|column| column.heading));
        let unranked = ranking.control.iter().chain(&ranking.read_limit).map(|row| cells(None, row));
        let (rows, values) = ranked.iter().map(|&(rank, row)| cells(Some(rank), row)).chain(unranked).unzip();
        Self { headings, rows, values }
    }
}

/// Returns sentences that explain why some columns are blank in the CSV file, and blank or missing on the
/// HTML page.
pub fn blank_reasons(run: &Run) -> Vec<&'static str> {
    let is_linux = run.plan.machine.os == "linux";
    let reasons = [
        (!is_linux, "Memory, CPU time, page faults and hardware counts are measured only on Linux."),
        (
            is_linux && !run.has_counters(),
            "There are no counts of instructions, cycles and misses, because this machine has no hardware counters that may be read.",
        ),
        (
            !run.plan.is_race(),
            "Allocations and the split of time are not known for contenders. They and the other counts are shown for one dataset at a time.",
        ),
    ];
    reasons.into_iter().filter(|&(holds, _)| holds).map(|(_, reason)| reason).collect()
}

/// Returns the text of the CSV's `verdict` column. Other programs rely on this exact wording.
pub fn verdict(plan: &Plan, row: &Row) -> &'static str {
    match row.speedup {
        Some(speedup) => speedup.verdict().words(),
        None if row.variant == plan.baseline() => "baseline",
        None => "",
    }
}
