//! A chart axis, with its range, its ticks at round numbers, and the format of their labels.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::report::number::short;

const MOST_TICKS: usize = 6;

/// A plotters axis that clamps out-of-range values, such as an infinite confidence bound, to its edge.
#[derive(Clone)]
pub struct Scale {
    pub title: String,
    range: Range<f64>,
    is_log: bool,
    ticks: Vec<f64>,
    label: fn(f64) -> String,
}

impl Scale {
    pub fn linear(title: &str, range: Range<f64>) -> Self {
        Self { title: title.into(), ticks: even_ticks(&range, 0.0), range, is_log: false, label: short }
    }

    /// Creates a linear axis for the whole numbers from 1 to `last`.
    pub fn counting(title: &str, last: f64) -> Self {
        let range = 0.6..last + 0.4;
        Self { ticks: even_ticks(&range, 1.0), ..Self::linear(title, range) }
    }

    /// Creates a logarithmic axis that covers all positive, finite `values`, with a small margin at each end.
    pub fn log(title: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let usable = values.into_iter().filter(|value| value.is_normal() && *value > 0.0);
        let ends = usable.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (least, most) = ends.unwrap_or((1.0, 1.0));
        let room = (most / least).powf(0.06).max(1.02);
        let range = least / room..most * room;
        Self { title: title.into(), ticks: log_ticks(&range), range, is_log: true, label: short }
    }

    pub fn labelled(self, label: fn(f64) -> String) -> Self {
        Self { label, ..self }
    }

    pub fn with_ticks(self, ticks: Vec<f64>) -> Self {
        Self { ticks, ..self }
    }

    /// Removes ticks until their labels fit side by side in `width` pixels. A tick at the value 1 is always
    /// kept.
    pub fn thinned(self, width: i32, text_width: fn(&str) -> i32) -> Self {
        let anchor = self.ticks.iter().position(|tick| (tick - 1.0).abs() < 1e-9).unwrap_or(0);
        let every =
            |step: usize| self.ticks.iter().copied().skip(anchor % step).step_by(step).collect::<Vec<_>>();
        let are_apart = |pair: &[f64]| {
            let needed = pair.iter().map(|&tick| text_width(&(self.label)(tick))).sum::<i32>() / 2 + 12;
            self.map(&pair[1], (0, width)) - self.map(&pair[0], (0, width)) >= needed
        };
        let ticks = (1..=self.ticks.len()).map(every).find(|ticks| ticks.windows(2).all(are_apart));
        self.with_ticks(ticks.unwrap_or_default())
    }
}

/// Returns evenly spaced ticks within `range`. The spacing is 1, 2 or 5 times a power of ten, and at least
/// `least_step`.
fn even_ticks(range: &Range<f64>, least_step: f64) -> Vec<f64> {
    let rough = ((range.end - range.start) / MOST_TICKS as f64).max(least_step);
    let power = 10f64.powf(rough.log10().floor());
    let step =
        [1.0, 2.0, 5.0].into_iter().map(|m| m * power).find(|&step| step >= rough).unwrap_or(10.0 * power);
    let first = (range.start / step).ceil();
    (0..=MOST_TICKS).map(|index| (first + index as f64) * step).filter(|&tick| tick <= range.end).collect()
}

fn log_ticks(range: &Range<f64>) -> Vec<f64> {
    if range.end / range.start < 5.0 {
        return even_ticks(range, 0.0);
    }
    let powers = range.start.log10().floor() as i32..=range.end.log10().ceil() as i32;
    let ticks = |leads: &[f64]| -> Vec<f64> {
        let all = powers.clone().flat_map(|power| leads.iter().map(move |lead| lead * 10f64.powi(power)));
        all.filter(|tick| range.contains(tick)).collect()
    };
    let finer =
        [ticks(&[1.0, 2.0, 5.0]), ticks(&[1.0, 3.0])].into_iter().find(|ticks| ticks.len() <= MOST_TICKS);
    finer.unwrap_or_else(|| {
        let decades = ticks(&[1.0]);
        decades.iter().copied().step_by(decades.len().div_ceil(MOST_TICKS).max(1)).collect()
    })
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let place = |value: f64| if self.is_log { value.ln() } else { value };
        let share =
            (place(*value) - place(self.range.start)) / (place(self.range.end) - place(self.range.start));
        from + (f64::from(to - from) * share.clamp(0.0, 1.0)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() { Vec::new() } else { self.ticks.clone() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        (self.label)(*value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_range_gets_a_few_ticks_inside_it() {
        for least in [1e-6, 0.37, 1.0, 812.0] {
            for width in [1.0, 1.01, 1.3, 4.0, 5.0, 9.0, 80.0, 1e3, 1e12] {
                let scale = Scale::log("", [least, least * width, f64::INFINITY, 0.0]);
                assert!(
                    (2..=MOST_TICKS + 1).contains(&scale.ticks.len()),
                    "{least} {width}: {:?}",
                    scale.ticks
                );
                assert!(scale.ticks.iter().all(|tick| (scale.range.start..=scale.range.end).contains(tick)));
                assert_eq!([0.0, f64::INFINITY].map(|value| scale.map(&value, (10, 90))), [10, 90]);
            }
        }
    }
}
