//! Records to HTML, Markdown and CSV.
