//! Splits text into segments that contain only whole cases, and reads the cases of each segment.

mod checked;
mod declined;
mod diagnose;
mod ranges;
mod reader;
mod relay;
mod segment;
mod stream;

pub use checked::{Cases, Event, Found, ReadOptions};
pub use declined::{Declined, recognise};
pub use ranges::Ranges;
pub use relay::{Relay, RelayedJob};
pub use segment::Segment;
pub use stream::Stream;
