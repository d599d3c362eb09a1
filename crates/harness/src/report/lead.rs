//! The opening of a report in every format: a one-line headline and a few key figures.
//!
//! A *variant* is one program with one set of options. A *regression gate* checks that a slowdown stays
//! within a given limit.

use super::number::{
    LARGE, change, closeness, count, figure, interval, list, margin, percent_figure, seconds, short,
    time_interval,
};
use super::sweep;
use crate::record::{Analysis, Check, Gate, Ranking, Ratio, Row, Ruling, Verdict};

pub struct Lead {
    pub headline: String,
    pub ruling: Option<Ruling>,
    pub figures: Vec<KeyFigure>,
    /// The winner's name, and the command that runs it. It is `None` if the run has a regression gate. Unless
    /// the run is a sweep over case sizes, it is also `None` if no variant is measurably slower than the
    /// winner.
    pub command: Option<(String, String)>,
}

/// A headline number, which the report displays prominently.
pub struct KeyFigure {
    pub value: String,
    pub label: String,
    /// The formatted bounds of the number's 95% confidence interval.
    pub interval: Option<String>,
}

impl KeyFigure {
    /// Shows `speedup` as a percentage change in time.
    pub fn of_change(speedup: Ratio, label: String) -> Self {
        Self { value: change(speedup.inverse().value), label, interval: Some(time_interval(speedup)) }
    }

    fn of_margin(margin_over: &Margin) -> Self {
        let Margin { winner, loser, speedup } = margin_over;
        let label = format!("speed of {} against {}", winner.variant.name, loser.variant.name);
        Self {
            value: margin(speedup.value),
            label,
            interval: Some(match interval(*speedup).split_once('–') {
                Some((low, high)) => format!("{low}× to {high}×"),
                None => interval(*speedup),
            }),
        }
    }

    /// Shows the variant's throughput, or its time if the run compares only external commands or the
    /// throughput is unknown.
    fn of_pace(analysis: &Analysis, row: &Row) -> Self {
        let name = &row.variant.name;
        let time = row.time_interval().filter(|time| time.high.is_finite());
        match row.rates.mb_per_s.filter(|_| !analysis.run.plan.is_race()) {
            Some(rate) => {
                let rate_at = |time: f64| figure(f64::from(rate) * row.seconds / time);
                let interval =
                    time.map(|time| format!("{} to {} MB/s", rate_at(time.high), rate_at(time.low)));
                Self {
                    value: rate_at(row.seconds) + " MB/s",
                    label: format!("throughput of {name}"),
                    interval,
                }
            }
            None => {
                let interval = time.map(|time| format!("{} to {}", seconds(time.low), seconds(time.high)));
                Self { value: seconds(row.seconds), label: format!("time of {name}"), interval }
            }
        }
    }
}

/// The speed-up of one ranked variant over another.
struct Margin<'a> {
    winner: &'a Row<'a>,
    loser: &'a Row<'a>,
    speedup: Ratio,
}

impl Lead {
    pub fn new(analysis: &Analysis) -> Self {
        let plan = &analysis.run.plan;
        let overall = &analysis.overall;
        let ranges = sweep::ranges(analysis);
        let mut lead = match &analysis.gate {
            Some(gate) => Self::of_gate(analysis, gate),
            None if !ranges.is_empty() => Self::of_sweep(analysis, &ranges),
            None => Self::of_ranking(analysis, overall),
        };
        let winner = match ranges.last() {
            Some(range) => Some(range.best.variant),
            None => overall
                .rows
                .first()
                .filter(|_| analysis.ties(overall).len() + 1 < overall.rows.len())
                .map(|row| row.variant),
        };
        // Name no winner if the run has a regression gate, because its result is the gate's ruling.
        let winner = winner.filter(|_| analysis.gate.is_none());
        lead.command = winner.and_then(|winner| Some((winner.name.clone(), plan.command_of(winner)?)));
        lead
    }

    /// Creates a `Lead` with only a headline and figures, without a gate ruling or a winner's command.
    pub fn plain(headline: String, figures: Vec<KeyFigure>) -> Self {
        Self { headline, ruling: None, figures, command: None }
    }

    /// Builds the headline and key figures that say which variant wins `ranking`. They never contradict the
    /// verdicts in the ranking's table.
    pub fn of_ranking<'a>(analysis: &'a Analysis<'a>, ranking: &'a Ranking<'a>) -> Self {
        let run = analysis.run;
        let failed = list(run.failed().into_iter().map(str::to_owned));
        if run.is_abandoned() || (ranking.rows.is_empty() && !failed.is_empty()) {
            return Self::plain(format!("No result: {failed} failed"), Vec::new());
        }
        let Some(winner) = ranking.rows.first() else {
            let headline = if run.is_finished() { "No variant took every dataset" } else { "No result yet" };
            return Self::plain(headline.into(), Vec::new());
        };
        let name = &winner.variant.name;
        let pace = KeyFigure::of_pace(analysis, winner);
        let margins: Vec<Margin> = (analysis.leads(ranking).into_iter())
            .filter_map(|(loser, speedup)| Some(Margin { winner, loser, speedup: speedup? }))
            .collect();
        let Some(closest) = margins.first() else {
            let verb = if pace.value.ends_with("/s") { "reaches" } else { "takes" };
            let leaving = list(run.leaving_work().into_iter().map(str::to_owned));
            let headline = match leaving.is_empty() {
                true => format!("{name} {verb} {}", pace.value),
                false => format!("No verdict: {leaving} left work running"),
            };
            return Self::plain(headline, vec![pace]);
        };

        let is_sure = |margin: &&Margin| margin.speedup.verdict() == Verdict::Faster;
        let is_baseline = |margin: &&Margin| margin.loser.variant == run.plan.baseline();
        let main = margins.iter().filter(is_sure).find(is_baseline).or(margins.iter().find(is_sure));
        // The variant with the best estimate may have no significant lead. As a fallback, find the first
        // variant that is significantly faster than the baseline.
        let surely_faster = ranking.rows.iter().find_map(|row| {
            let speedup = row.speedup.filter(|it| it.verdict() == Verdict::Faster)?;
            Some(Margin { winner: row, loser: ranking.row(run.plan.baseline())?, speedup })
        });
        let Some(main) = main.or(surely_faster.as_ref()) else {
            let headline = match &margins[..] {
                [only] => format!(
                    "No winner: {name} against {} is {}",
                    only.loser.variant.name,
                    closeness(only.speedup)
                ),
                _ => "No variant is measurably the fastest".to_owned(),
            };
            return Self::plain(headline, vec![KeyFigure::of_margin(closest), pace]);
        };

        let as_fast = format!("{} as fast as {}", margin(main.speedup.value), main.loser.variant.name);
        let headline = match analysis.ties(ranking).len() {
            _ if main.winner.variant != winner.variant || margins.len() == 1 => {
                format!("{} is {as_fast}", main.winner.variant.name)
            }
            0 => format!("{name} is the fastest: {as_fast}"),
            ties => format!("{name} is {as_fast}, and tied with {}", count(ties, "other")),
        };
        let mut figures = vec![KeyFigure::of_margin(main)];
        figures.extend((closest.loser.variant != main.loser.variant).then(|| KeyFigure::of_margin(closest)));
        figures.push(pace);
        figures.extend((figures.len() < 3).then(|| KeyFigure::of_pace(analysis, main.loser)));
        Self::plain(headline, figures)
    }

    fn of_gate(analysis: &Analysis, gate: &Gate) -> Self {
        let ruling = gate.ruling();
        let allowance = short(gate.allowance * 100.0) + "%";
        let mut figures = Vec::new();
        let reason = match (super::gate::fault(gate), gate.worst()) {
            (Some(fault), _) => fault,
            (None, None) => "nothing was measured".to_owned(),
            (None, Some(check)) => {
                let place = check.dataset.filter(|_| analysis.by_dataset.len() > 1);
                let place = place.map(|dataset| format!(" on {}", dataset.name)).unwrap_or_default();
                let name = &check.variant.name;
                let label =
                    format!("time of {name} against {}{place}", check.reference.map_or("", |it| &it.name));
                figures.push(KeyFigure::of_change(check.speedup, label));
                figures.push(KeyFigure {
                    value: format!("+{allowance}"),
                    label: "the limit of the gate".into(),
                    interval: None,
                });
                let ranking = analysis.rankings().find(|ranking| ranking.only_dataset() == check.dataset);
                if let Some(row) = ranking.and_then(|it| it.row(check.variant)) {
                    let mut pace = KeyFigure::of_pace(analysis, row);
                    pace.label += ", which is noisier than the change";
                    figures.push(pace);
                }
                change_in_words(check) + &place
            }
        };
        let word = match ruling {
            Ruling::Pass => "passed",
            Ruling::Fail => "failed",
            Ruling::Undecided => "undecided",
        };
        Self { ruling: Some(ruling), ..Self::plain(format!("Gate {word}: {reason}"), figures) }
    }

    fn of_sweep<'a>(analysis: &'a Analysis<'a>, ranges: &[sweep::SizeRange]) -> Self {
        /// The headline of a run over several case sizes names the winner for at most this many ranges of
        /// sizes. If there are more ranges, those with the largest sizes are shown.
        const MOST_RANGES: usize = 3;
        let size = &analysis.run.plan.glossary.nouns.size;
        let shown = &ranges[ranges.len().saturating_sub(MOST_RANGES)..];
        let clause = |(index, range): (usize, &sweep::SizeRange)| {
            format!(
                "{} {}{}",
                range.best.variant.name,
                if index == 0 { "leads " } else { "" },
                range.place(size)
            )
        };
        let figure_of = |range: &sweep::SizeRange| {
            let (at, loser, speedup) = range.widest_lead?;
            let mut figure = KeyFigure::of_margin(&Margin { winner: range.best, loser, speedup });
            figure.label += &format!(", at {size} {at}");
            Some(figure)
        };
        let mut figures: Vec<KeyFigure> = shown.iter().filter_map(figure_of).collect();
        if figures.is_empty() {
            return Self::plain(format!("No variant is measurably the fastest at any {size}"), figures);
        }
        let mut headline = list(shown.iter().enumerate().map(clause));
        if let [only] = &figures[..] {
            headline += &format!(", by up to {}", only.value);
            let mut overall = Self::of_ranking(analysis, &analysis.overall).figures;
            overall.truncate(2);
            overall.iter_mut().for_each(|figure| figure.label += &format!(", over all {size}s"));
            figures.extend(overall);
        }
        Self::plain(headline, figures)
    }
}

/// Describes the result of `check` in a clause such as `new takes 3.1% more time than old`.
fn change_in_words(check: &Check) -> String {
    let name = &check.variant.name;
    let reference = check.reference.map_or("before", |reference| &reference.name);
    let time = check.speedup.inverse().value;
    match check.speedup.verdict() {
        Verdict::NoDifference => format!(
            "{name} and {reference} are {}",
            closeness(check.speedup).replace("to tell", "to tell apart")
        ),
        Verdict::Faster if check.speedup.value >= LARGE => {
            format!("{name} is {} as fast as {reference}", margin(check.speedup.value))
        }
        Verdict::Faster => format!("{name} takes {} less time than {reference}", percent_figure(1.0 - time)),
        Verdict::Slower => format!("{name} takes {} more time than {reference}", percent_figure(time - 1.0)),
    }
}
