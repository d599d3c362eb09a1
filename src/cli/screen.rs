//! Fits human-readable output to the width of the terminal.

use terminal_size::{Width, terminal_size_of};

/// The maximum line width. Longer lines are hard to read even on a wide terminal.
const WIDEST: usize = 110;

/// Returns the line width for standard output: `COLUMNS` if set, or else the terminal's width, capped at
/// `WIDEST`. Returns `None` if `COLUMNS` is unset and standard output is not a terminal.
pub fn width() -> Option<usize> {
    let stated =
        std::env::var("COLUMNS").ok().and_then(|columns| columns.parse().ok()).filter(|&columns| columns > 0);
    stated
        .or_else(|| terminal_size_of(std::io::stdout()).map(|(Width(columns), _)| columns.into()))
        .map(|columns: usize| columns.min(WIDEST))
}

/// Wraps a one-line message to the width of standard error's terminal, and ends it with a newline. A
/// multi-line message is not wrapped, because it may point at a column of the line above.
pub fn fit_message(message: String) -> String {
    match terminal_size_of(std::io::stderr()).map(|(Width(columns), _)| usize::from(columns)) {
        Some(width) if message.chars().count() > width && !message.contains('\n') => {
            gridrush_harness::report::wrapped("", &message, width)
        }
        _ => message + "\n",
    }
}
