//! Value parsers for flags that several subcommands share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use gridrush_engines::family::families;
use gridrush_engines::{InstructionSet, PROBLEMS, Problem, instruction_sets};

/// Returns a clap parser that accepts the `name` of any element of `rows`, and yields that element.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    rows: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> + use<T> {
    let rows = rows.to_vec();
    PossibleValuesParser::new(rows.iter().map(|&row| name(row))).map(move |chosen| {
        *rows.iter().find(|&&row| name(row) == chosen).expect("clap accepts only the table's names")
    })
}

pub fn problem() -> impl TypedValueParser<Value = Problem> {
    one_of(&PROBLEMS, |descriptor| descriptor.name).map(|descriptor| descriptor.problem)
}

pub fn instruction_set(name: &str) -> Result<(&'static str, InstructionSet), String> {
    let sets = instruction_sets();
    let names = || sets.iter().map(|&(name, _)| name).collect::<Vec<_>>().join(", ");
    sets.iter().copied().find(|&(known, _)| known == name).ok_or_else(|| format!("this CPU has {}", names()))
}

pub fn family() -> impl TypedValueParser<Value = &'static str> {
    one_of(&families().map(|(_, family)| family.name).collect::<Vec<_>>(), |name| name)
}

pub fn size(text: &str) -> Result<u64, &'static str> {
    parse_size::parse_size(text)
        .ok()
        .filter(|&bytes| bytes > 0)
        .ok_or("expected a size such as 500MB or 10GiB")
}

pub fn threads(text: &str) -> Result<usize, String> {
    crate::batch::check_threads(text.parse().map_err(|_| "expected a number of threads")?)
}

/// Reads `5%` or `5` as 0.05.
pub fn share(text: &str) -> Result<f64, &'static str> {
    let percent = text.strip_suffix('%').unwrap_or(text).trim().parse::<f64>().ok();
    let percent = percent.filter(|percent| percent.is_finite() && *percent >= 0.0);
    percent.map(|percent| percent / 100.0).ok_or("expected a percentage such as 5%")
}
