//! Selects cases of a dataset by their numbers.

use std::ops::RangeInclusive;
use std::str::FromStr;

/// A set of 1-based case numbers, parsed from text such as `3,10-20,500-`.
#[derive(Clone, Debug)]
pub struct Selection {
    /// The selected ranges, sorted and non-overlapping.
    ranges: Vec<RangeInclusive<u64>>,
    /// The highest number that appears explicitly in the text (500 for `3,500-`).
    pub highest_named: u64,
}

impl Selection {
    pub fn all() -> Self {
        Self { ranges: vec![1..=u64::MAX], highest_named: 0 }
    }

    pub fn contains(&self, number: u64) -> bool {
        let index = self.ranges.partition_point(|range| *range.end() < number);
        self.ranges.get(index).is_some_and(|range| range.contains(&number))
    }

    /// Whether no selected case number is greater than `number`.
    pub fn ends_by(&self, number: u64) -> bool {
        self.ranges.last().is_none_or(|range| *range.end() <= number)
    }
}

impl FromStr for Selection {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut written = text.split(',').map(parse_range).collect::<Result<Vec<_>, _>>()?;
        let named = written.iter().flat_map(|range| [*range.start(), *range.end()]);
        let highest_named = named.filter(|&number| number < u64::MAX).max().unwrap_or(u64::MAX);
        written.sort_by_key(|range| *range.start());
        let mut ranges: Vec<RangeInclusive<u64>> = Vec::new();
        for range in written {
            match ranges.last_mut() {
                Some(last) if last.contains(range.start()) => {
                    *last = *last.start()..=*last.end().max(range.end())
                }
                _ => ranges.push(range),
            }
        }
        Ok(Self { ranges, highest_named })
    }
}

fn parse_range(text: &str) -> Result<RangeInclusive<u64>, String> {
    let number = |digits: &str| match digits.trim().parse() {
        Ok(0) => Err("cases are numbered from 1".to_owned()),
        Ok(number) => Ok(number),
        Err(_) => Err("expected case numbers and ranges, such as 3,10-20".to_owned()),
    };
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = number(first)?..=if last.trim().is_empty() { u64::MAX } else { number(last)? };
    if range.is_empty() { Err(format!("the range {text} runs backwards")) } else { Ok(range) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_may_overlap_and_come_in_any_order() {
        let selection: Selection = "9-, 4,2-6,3-5,12".parse().unwrap();
        let chosen: Vec<u64> = (1..=10).filter(|&number| selection.contains(number)).collect();
        assert_eq!(chosen, [2, 3, 4, 5, 6, 9, 10]);
        assert!(selection.highest_named == 12 && !selection.ends_by(12));
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "0", "5-3", "-3", "1,,2", "one", "1-2-3"] {
            assert!(text.parse::<Selection>().is_err(), "{text}");
        }
    }
}
