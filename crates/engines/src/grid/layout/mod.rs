//! The memory layouts that an engine can use: five for the visited set of the `textbook` engines (the plain
//! BFS of each problem), and three block heights for the queen's `blocks` method (a bit-parallel BFS on
//! rectangular blocks of cells).
//!
//! The `textbook` searches are generic over [`Visited`], so a benchmark that compares their layouts runs the
//! same search code for each layout.

mod bits;
mod bytes;

pub use bits::Packed;

use crate::engine::Engine;
use crate::{AUTO, Problem, TEXTBOOK, Variant};

/// A visited set that stores `FLAGS` boolean flags for each cell of a board. A cell is identified by its
/// index, `row * stride + col`.
pub trait Visited<const FLAGS: usize>: Default + Send + 'static {
    /// Returns the index distance between consecutive rows. Layouts that must recover the row from an index
    /// round the stride up to a power of two.
    fn stride(cols: usize) -> usize {
        cols
    }

    /// Returns the number of bytes that the set needs for a board of this size.
    fn footprint(rows: usize, stride: usize) -> usize {
        (rows * stride).div_ceil(64) * FLAGS * size_of::<u64>()
    }

    /// Returns the number of bytes that the set currently has allocated.
    fn bytes(&self) -> usize;

    /// Clears all flags for a board of this size. The time is proportional to the size of this board, even if
    /// an earlier board was larger.
    fn reset(&mut self, rows: usize, stride: usize);

    fn contains(&self, cell: usize, flag: usize) -> bool;

    fn insert(&mut self, cell: usize, flag: usize);
}

/// Moves a visited set into a local variable while `search` runs. The compiler then knows that no store can
/// change the set's pointer or length, so it keeps both in registers.
#[inline(always)]
pub fn with_local<V: Default, T>(visited: &mut V, search: impl FnOnce(&mut V) -> T) -> T {
    let mut local = std::mem::take(visited);
    let result = search(&mut local);
    *visited = local;
    result
}

/// A search that can be built over any layout.
pub trait OverLayout<const FLAGS: usize> {
    fn build<V: Visited<FLAGS>>(variant: &Variant) -> Box<dyn Engine>;
}

/// Generates the `Layout` enum and the `build` function from a single table of layouts. This has to be a
/// macro because each `textbook` entry names a type.
macro_rules! layouts {
    (
        textbook { $($visited:ident $visited_name:literal $storage:ty, $visited_summary:literal;)* }
        blocks { $($blocks:ident $blocks_name:literal, $blocks_summary:literal;)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Layout { $($visited,)* $($blocks,)* }

        impl Layout {
            pub const ALL: &[Self] = &[$(Self::$visited,)* $(Self::$blocks,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$visited => $visited_name,)* $(Self::$blocks => $blocks_name,)* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Self::$visited => $visited_summary,)* $(Self::$blocks => $blocks_summary,)* }
            }

            /// Whether this layout has any effect on how the boards of `problem` are solved.
            pub fn applies_to(self, problem: Problem) -> bool {
                match self { $(Self::$visited)|* => true, $(Self::$blocks)|* => problem == Problem::Queen }
            }

            /// The names of the engines that support this layout. A benchmark that specifies only the layout
            /// runs the first engine in the list.
            pub fn engines(self) -> &'static [&'static str] {
                match self { $(Self::$visited)|* => &[TEXTBOOK], $(Self::$blocks)|* => &[AUTO, "blocks"] }
            }
        }

        /// Builds a `textbook` search whose visited set has the layout `variant.layout`, or `Packed` by
        /// default.
        pub fn build<const FLAGS: usize, Search: OverLayout<FLAGS>>(variant: &Variant) -> Box<dyn Engine> {
            match variant.layout {
                $(Some(Layout::$visited) => Search::build::<$storage>(variant),)*
                _ => Search::build::<Packed>(variant),
            }
        }
    };
}

// Each engine's default layout must be listed first.
layouts! {
    textbook {
        Packed "packed" bits::Packed, "a cell's 4 or 64 bits side by side (the default)";
        Planes "planes" bits::BitPlanes, "a bit plane for each line or key set";
        Tiled "tiled" bits::Tiled, "a word for each 8x8 block of cells and flag, a block's words side by side";
        Bytes "bytes" bytes::Flat, "a byte for each flag, in one array";
        Nested "nested" bytes::Nested<FLAGS>, "a byte for each flag, in a vector of row vectors";
    }
    blocks {
        Blocks16 "16x64", "queen boards in blocks of 16 rows by 64 columns (the default)";
        Blocks8 "8x64", "lower blocks, which waste less on a thin frontier";
        Blocks32 "32x64", "taller blocks, which need less bookkeeping for a wide frontier";
    }
}

impl Layout {
    /// Returns the layouts that `engine` supports, starting with its default.
    pub fn of_engine(engine: &str) -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(move |layout| layout.engines().contains(&engine))
    }
}
