//! Formats numbers, ratios and lists for human readers.

use crate::record::{Ratio, Verdict};

/// A change in time of this factor or more is shown as a ratio instead of a percentage.
pub const LARGE: f64 = 1.5;

/// Three significant digits, with commas between thousands: `0.0412`, `41.2`, `41,200`.
pub fn figure(value: f64) -> String {
    if !value.is_finite() {
        return "∞".to_owned();
    }
    let rounded: f64 = format!("{value:.2e}").parse().unwrap_or(value);
    if rounded >= 100.0 || rounded == 0.0 {
        return grouped(rounded);
    }
    let decimals = (2.0 - rounded.log10().floor()).min(6.0) as usize;
    format!("{rounded:.decimals$}")
}

/// A whole number with commas between thousands.
pub fn grouped(value: f64) -> String {
    let digits = format!("{value:.0}");
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A [`figure`] without trailing zeros, for round numbers such as an axis's ticks.
pub fn short(value: f64) -> String {
    let text = figure(value);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').to_owned() } else { text }
}

/// Formats a ratio without the `×` sign. Values from 0.1 to 1 get two decimals, like those from 1 to 10, so
/// that table columns line up.
pub fn factor(value: f64) -> String {
    if (0.1..1.0).contains(&value) { format!("{value:.2}") } else { figure(value) }
}

pub fn times(value: f64) -> String {
    factor(value) + "×"
}

/// A confidence interval with a larger relative half-width than this is shown as "too few rounds".
const HOPELESS: f64 = 1000.0;

pub fn interval(ratio: Ratio) -> String {
    if ratio.half_width() > HOPELESS {
        return "too few rounds".to_owned();
    }
    // Add up to two decimals until the two bounds print differently. If the interval excludes 1, also add
    // decimals until neither bound prints as 1, which would suggest that there is no difference.
    let decimals = |value: f64| factor(value).split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let ends = |more: usize| {
        [ratio.low, ratio.high]
            .map(|end| if more == 0 { factor(end) } else { format!("{end:.*}", decimals(end) + more) })
    };
    let is_clear = |[low, high]: &[String; 2]| {
        low != high
            && (ratio.verdict() == Verdict::NoDifference
                || [low, high].iter().all(|end| end.parse() != Ok(1.0)))
    };
    let is_narrow = ratio.half_width() < 0.02 && (0.9..1.1).contains(&ratio.value);
    let [low, high] = (usize::from(is_narrow)..3).map(ends).find(is_clear).unwrap_or_else(|| ends(0));
    format!("{low}–{high}")
}

/// Formats a speed-up for use in a sentence: `11.2× as fast as old (10.9–11.5)`.
pub fn as_fast_as(other: &str, speedup: Ratio) -> String {
    format!("{} as fast as {other} ({})", margin(speedup.value), interval(speedup))
}

/// Formats a ratio above 1, with an extra decimal if it would otherwise print as `1.00×`.
pub fn margin(value: f64) -> String {
    if times(value) == "1.00×" { format!("{value:.3}×") } else { times(value) }
}

/// Formats a speed-up's confidence interval as a change in time: `+1.6% to +2.6%`.
pub fn time_interval(speedup: Ratio) -> String {
    let time = speedup.inverse();
    if time.half_width() > HOPELESS {
        interval(time)
    } else {
        format!("{} to {}", change(time.low), change(time.high))
    }
}

/// Summarises a speed-up in a few words, such as `faster` or `the same within 0.8%`.
pub fn finding(ratio: Ratio) -> String {
    match ratio.verdict() {
        Verdict::NoDifference => closeness(ratio),
        verdict => verdict.words().to_owned(),
    }
}

/// Describes a ratio whose confidence interval includes 1: either "the same within" some percentage, or "too
/// noisy to tell".
pub fn closeness(ratio: Ratio) -> String {
    if ratio.is_close() {
        format!("the same within {}", percent(ratio.largest_difference()))
    } else {
        format!("too noisy to tell ({})", noise(ratio))
    }
}

/// Formats the half-width of a confidence interval: `±40%`.
pub fn noise(ratio: Ratio) -> String {
    if ratio.half_width() > HOPELESS { interval(ratio) } else { format!("±{}", percent(ratio.half_width())) }
}

/// Formats a fraction as a percentage, rounding up so that the result is an upper bound: `0.8%` for 0.0072.
pub fn percent(share: f64) -> String {
    let steps = if share < 0.099 { 1000.0 } else { 100.0 };
    percent_figure((share * steps - 1e-9).ceil().max(1.0) / steps)
}

/// Formats a fraction as a percentage, with one decimal below 10%: `2.1%`, `35%`.
pub fn percent_figure(share: f64) -> String {
    let percent = share * 100.0;
    if percent < 9.95 { format!("{percent:.1}%") } else { grouped(percent) + "%" }
}

/// A ratio as a signed change: `+12%` for 1.12.
pub fn change(ratio: f64) -> String {
    let percent = (ratio - 1.0) * 100.0;
    match percent.abs() {
        size if size < 0.05 => "0%".to_owned(),
        size if size < 9.95 => format!("{percent:+.1}%").replace(".0%", "%"),
        size if size < 1e6 => format!("{percent:+.0}%"),
        _ => "+∞".to_owned(),
    }
}

/// A time in a unit that suits it: `41.2 ms`, `1.50 s`.
pub fn seconds(seconds: f64) -> String {
    if seconds < 1.0 { figure(seconds * 1e3) + " ms" } else { figure(seconds) + " s" }
}

pub fn count(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as f64), if count == 1 { "" } else { "s" })
}

/// Joins items into an English list: `a`, `a and b`, or `a, b and c`.
pub fn list(items: impl IntoIterator<Item = String>) -> String {
    let items: Vec<String> = items.into_iter().collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_three_digits() {
        let shown = [0.0, 0.04123, 0.9996, 9.996, 41.23, 99.96, 412.3, 4_123_456.0].map(figure);
        assert_eq!(shown, ["0", "0.0412", "1.00", "10.0", "41.2", "100", "412", "4,120,000"]);
        assert_eq!([0.5, 1.0, 100.0].map(short), ["0.5", "1", "100"]);
    }

    #[test]
    fn an_interval_that_clears_1_is_seen_to() {
        assert_eq!(interval(Ratio { value: 1.06, low: 1.004, high: 1.12 }), "1.004–1.120");
        assert_eq!(interval(Ratio { value: 0.13, low: 0.1287, high: 0.1312 }), "0.129–0.131");
        assert_eq!(interval(Ratio { value: 1.06, low: 0.998, high: 1.12 }), "1.00–1.12");
    }

    #[test]
    fn no_difference_says_how_close() {
        let within = |low, high| closeness(Ratio { value: 1.0, low, high });
        assert_eq!(within(0.9929, 1.004), "the same within 0.8%");
        assert_eq!(within(0.96, 1.0499), "the same within 5.0%");
        assert_eq!(within(0.96, 1.0501), "too noisy to tell (±5.1%)");
        assert_eq!(within(0.72, 1.4), "too noisy to tell (±40%)");
        assert_eq!(within(0.0, f64::INFINITY), "too noisy to tell (too few rounds)");
    }

    #[test]
    fn changes_have_a_sign() {
        assert_eq!([0.5, 0.987, 1.0, 1.05, 3.0].map(change), ["-50%", "-1.3%", "0%", "+5%", "+200%"]);
    }
}
