//! Formats answers as text.

mod extras;
mod lines;
mod printer;
mod settings;
mod text;

pub use printer::Printer;
pub use settings::{Field, Format, FormatSettings};
pub use text::Text;
