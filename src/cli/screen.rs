//! How wide the text for a person may be.

use terminal_size::{Width, terminal_size_of};

/// Longer lines are hard to read, however wide the terminal.
const WIDEST: usize = 110;

/// The columns that `COLUMNS` gives or that standard output has, unless it is no terminal.
pub fn width() -> Option<usize> {
    let stated =
        std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).filter(|&columns| columns > 0);
    stated
        .or_else(|| terminal_size_of(std::io::stdout()).map(|(Width(columns), _)| columns.into()))
        .map(|columns: usize| columns.min(WIDEST))
}

/// A message of one line in as many as standard error's terminal needs. One that points at a column stays as it is.
pub fn fit_message(message: String) -> String {
    match terminal_size_of(std::io::stderr()).map(|(Width(columns), _)| usize::from(columns)) {
        Some(width) if message.chars().count() > width && !message.contains('\n') => {
            gridrush_harness::report::wrapped("", &message, width)
        }
        _ => message + "\n",
    }
}
