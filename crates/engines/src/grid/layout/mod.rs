//! Five layouts for the textbook engines' visited set: a few flags for every cell.
//!
//! The searches are written once over [`Visited`], so a comparison of layouts changes nothing else.

mod bits;
mod bytes;

pub use bits::Packed;

use crate::Variant;
use crate::engine::Engine;

/// `FLAGS` flags for each cell of a board. A cell is its index, `row * stride + col`.
pub trait Visited<const FLAGS: usize>: Default + Send + 'static {
    /// The distance between rows. Layouts that need the row back from an index round it up.
    fn stride(cols: usize) -> usize {
        cols
    }

    /// The bytes that a board of this size takes.
    fn footprint(rows: usize, stride: usize) -> usize {
        (rows * stride).div_ceil(64) * FLAGS * size_of::<u64>()
    }

    /// The bytes that it holds now.
    fn bytes(&self) -> usize;

    /// Lowers all flags, in time that follows this board's size and not an earlier one's.
    fn reset(&mut self, rows: usize, stride: usize);

    fn contains(&self, cell: usize, flag: usize) -> bool;

    fn insert(&mut self, cell: usize, flag: usize);
}

/// A search that can be built over any layout.
pub trait OverLayout<const FLAGS: usize> {
    fn build<V: Visited<FLAGS>>(variant: &Variant) -> Box<dyn Engine>;
}

/// Makes the one table of layouts, which has to be a macro since each row names a type.
macro_rules! layouts {
    ($($variant:ident $name:literal $storage:ty, $summary:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Layout { $($variant),* }

        impl Layout {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary),* }
            }

        }

        /// Builds a search over the variant's layout.
        pub fn build<const FLAGS: usize, Search: OverLayout<FLAGS>>(variant: &Variant) -> Box<dyn Engine> {
            match variant.layout.unwrap_or(Layout::ALL[0]) {
                $(Layout::$variant => Search::build::<$storage>(variant)),*
            }
        }
    };
}

layouts! {
    Packed "packed" bits::Packed, "a cell's 4 or 64 bits side by side (the default)";
    Planes "planes" bits::Planes, "a bit plane for each line or key set";
    Tiled "tiled" bits::Tiled, "a word for each 8x8 block of cells and flag, a block's words side by side";
    Bytes "bytes" bytes::Flat, "a byte for each flag, in one array";
    Nested "nested" bytes::Nested<FLAGS>, "a byte for each flag, in a vector of row vectors";
}
