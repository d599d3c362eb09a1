//! Bar charts with confidence intervals. One kind compares the variants of a ranking, and the other the
//! values of an axis.
//!
//! A *variant* is one program with one set of options. An *axis* is an option that the run varies, such as
//! the allocator.

use anyhow::Result;

use super::Chart;
use super::canvas::{self, Label, NARROW};
use super::paint::{BLUE, PALE};
use super::scale::Scale;
use crate::record::{Analysis, Ranking, Ratio, Row, Verdict};
use crate::report::choices::{Choice, setting};
use crate::report::number::{as_fast_as, closeness, figure, seconds, short, times};

/// The most bars in a chart of variants, chosen so that the main chart is visible without scrolling.
const MOST_ROWS: usize = 8;
/// The chart's scale is extended to fit a confidence interval only up to this multiple of its bar's length. A
/// wider interval runs off the edge.
const STRETCH: f64 = 1.3;

struct Bar {
    label: Label,
    length: Ratio,
    is_best: bool,
    words: String,
}

/// Draws the throughput of the fastest variants and of the baseline. If the run compares only external
/// commands, it draws their times instead.
pub fn of_variants(analysis: &Analysis, ranking: &Ranking, width: i32) -> Result<Option<Chart>> {
    let plan = &analysis.run.plan;
    let Some(winner) = ranking.rows.first().filter(|_| ranking.rows.len() > 1) else { return Ok(None) };
    let mut shown: Vec<&Row> = ranking.rows.iter().take(MOST_ROWS).collect();
    if let Some(baseline) = ranking.rows[shown.len()..].iter().find(|row| row.variant == plan.baseline()) {
        shown[MOST_ROWS - 1] = baseline;
    }
    let by_rate = !plan.is_race() && winner.rates.mb_per_s.is_some();
    let ties = analysis.ties(ranking);
    let bar = |row: &&Row| {
        let name = &row.variant.name;
        let speed = row.speedup.map_or(Ratio::ONE, |speedup| speedup.scaled(speedup.value.recip()));
        let rate = row.rates.mb_per_s.map(f64::from).filter(|_| by_rate);
        let value = rate.map_or_else(|| seconds(row.seconds), |rate| figure(rate) + " MB/s");
        let comparison = match row.speedup {
            _ if row.variant == plan.baseline() => "the baseline".into(),
            Some(speedup) => compared(name, &plan.baseline().name, speedup),
            None => "not compared with the baseline".into(),
        };
        Bar {
            length: rate.map_or_else(|| speed.inverse().scaled(row.seconds * 1e3), |rate| speed.scaled(rate)),
            is_best: row.variant == winner.variant || ties.iter().any(|tie| tie.variant == row.variant),
            words: format!("{name}: {value}; {comparison}"),
            label: Label::new(name, value),
        }
    };
    let (title, unit, better) =
        if by_rate { ("Throughput", "MB/s", "Longer") } else { ("Time", "ms", "Shorter") };
    let svg = draw(shown.iter().map(bar).collect(), width, unit, short)?;
    let mut caption = format!(
        "{better} is better. A whisker is the 95% confidence interval of the difference from the baseline, {}.",
        plan.baseline().name
    );
    if shown.len() < ranking.rows.len() {
        caption += &format!(
            " These are {} of {} variants: the fastest, and the baseline.",
            shown.len(),
            ranking.rows.len()
        );
    }
    let scope = match &ranking.datasets[..] {
        [only] if only.bytes == 0 => String::new(),
        [only] => format!(" on {}", only.name),
        all => format!(", as the geometric mean of {} datasets", all.len()),
    };
    Ok(Some(Chart::new("speedups", &format!("{title}{scope}"), &caption, svg)))
}

/// Draws the relative speed of each value of an axis. The value in `choice.compared_with` is shown as 1×.
pub fn of_choice(choice: &Choice, file_stem: &str) -> Result<Chart> {
    let question = choice.question;
    let axis = question.axis;
    let reference = axis.phrase(question.reference);
    let mut values: Vec<_> = question.effects.iter().map(|it| (axis.phrase(it.value), it.speedup)).collect();
    values.push((reference.clone(), Ratio::ONE));
    values.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
    let best = values[0].1;
    let (unit_name, unit) = choice.compared_with;
    let axis_title = format!("speed, with {} as 1×", axis.phrase(unit_name));
    let bar = |(name, speedup): (String, Ratio)| Bar {
        length: speedup.scaled(unit.recip()),
        is_best: speedup.high >= best.value || speedup.value >= best.low,
        words: match name == reference {
            true => format!("{name}: {}", times(unit.recip())),
            false => compared(&name, &reference, speedup),
        },
        label: Label::new(name, times(speedup.value / unit)),
    };
    let svg = draw(values.into_iter().map(bar).collect(), NARROW, &axis_title, |tick| short(tick) + "×")?;
    let title = setting(question)
        .map_or_else(|| axis.topic.clone(), |setting| format!("{}, with {setting}", axis.topic));
    Ok(Chart::new(
        file_stem,
        &title,
        &format!("Whiskers are 95% confidence intervals against {reference}."),
        svg,
    ))
}

fn compared(name: &str, reference: &str, speedup: Ratio) -> String {
    match speedup.verdict() {
        Verdict::Faster => format!("{name} is {}", as_fast_as(reference, speedup)),
        Verdict::Slower => format!("{reference} is {}", as_fast_as(name, speedup.inverse())),
        Verdict::NoDifference => {
            format!("{name} is {} against {reference}: {}", times(speedup.value), closeness(speedup))
        }
    }
}

fn draw(bars: Vec<Bar>, width: i32, axis_title: &str, tick: fn(f64) -> String) -> Result<String> {
    let longest = bars
        .iter()
        .map(|bar| bar.length.high.min(bar.length.value * STRETCH))
        .fold(f64::MIN_POSITIVE, f64::max);
    let scale = Scale::linear(axis_title, 0.0..longest * 1.02).labelled(tick);
    let labels: Vec<Label> = bars.iter().map(|bar| Label::new(&bar.label.name, &bar.label.figure)).collect();
    canvas::rows(&[], width, &labels, scale, |canvas, plot| {
        bars.into_iter().enumerate().try_for_each(|(line, bar)| {
            canvas::bar(canvas, plot, line, bar.length, if bar.is_best { BLUE } else { PALE }, bar.words)
        })
    })
}
