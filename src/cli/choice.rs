//! Turns the crate's tables into the values that flags accept.

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// A parser for the rows of a table, by name.
pub fn one_of<T: Copy + Send + Sync + 'static>(
    rows: &[T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let rows = rows.to_vec();
    PossibleValuesParser::new(rows.iter().map(|&row| name(row))).map(move |chosen| {
        *rows.iter().find(|&&row| name(row) == chosen).expect("clap accepts only the table's names")
    })
}
