//! The bit-parallel engines are written once, and compiled for three sizes of maze.

use crate::engine::{Engine, Search};
use crate::{Grid, Refusal, Variant};

/// An [`Engine`] for mazes of one size, whose footprint is known before it is built.
pub trait ForSize: Search {
    fn new(variant: &Variant) -> Self;

    fn footprint(variant: &Variant, rows: usize, cols: usize) -> usize;

    fn trail_footprint(variant: &Variant, rows: usize, cols: usize) -> usize;

    fn load(&mut self, grid: Grid<'_>) -> Result<(), Refusal>;

    fn bytes(&self) -> usize;
}

/// Hands each maze to the engine for its size, which is built when the first such maze comes.
pub struct BySize<Tiny, Square, Large> {
    variant: Variant,
    tiny: Option<Box<Tiny>>,
    square: Option<Box<Square>>,
    large: Option<Box<Large>>,
}

/// The type of [`BySize`] for an engine that is generic over its wave and its patches' height.
macro_rules! by_size {
    ($($engine:ident)::+) => {
        $crate::maze::engines::parts::sizes::BySize<
            $($engine)::+<$crate::maze::engines::parts::wave::SingleWave<1>, 1>,
            $($engine)::+<$crate::maze::engines::parts::wave::SingleWave<4>, 4>,
            $($engine)::+<$crate::maze::engines::parts::wave::TiledWave<4>, 4>,
        >
    };
}
pub(crate) use by_size;

impl<Tiny: ForSize, Square: ForSize, Large: ForSize> BySize<Tiny, Square, Large> {
    pub fn new(variant: &Variant) -> Self {
        Self { variant: *variant, tiny: None, square: None, large: None }
    }
}

/// An engine passes through 100 KiB of stack on its way into the box. Inlined, every load would touch those pages.
#[cold]
#[inline(never)]
fn build<E: ForSize>(variant: &Variant) -> Box<E> {
    Box::new(E::new(variant))
}

#[inline]
fn load<'a, E: ForSize>(
    engine: &'a mut Option<Box<E>>,
    variant: &Variant,
    grid: Grid<'_>,
) -> Result<&'a mut dyn Search, Refusal> {
    let engine = engine.get_or_insert_with(|| build(variant));
    engine.load(grid)?;
    Ok(engine.as_mut())
}

impl<Tiny: ForSize, Square: ForSize, Large: ForSize> Engine for BySize<Tiny, Square, Large> {
    #[inline]
    fn load(&mut self, grid: Grid<'_>) -> Result<&mut dyn Search, Refusal> {
        match grid.rows().max(grid.cols()) {
            ..=16 => load(&mut self.tiny, &self.variant, grid),
            17..=64 => load(&mut self.square, &self.variant, grid),
            _ => load(&mut self.large, &self.variant, grid),
        }
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        match rows.max(cols) {
            ..=16 => Tiny::footprint(&self.variant, rows, cols),
            17..=64 => Square::footprint(&self.variant, rows, cols),
            _ => Large::footprint(&self.variant, rows, cols),
        }
    }

    fn trail_footprint(&self, rows: usize, cols: usize) -> usize {
        match rows.max(cols) {
            ..=16 => Tiny::trail_footprint(&self.variant, rows, cols),
            17..=64 => Square::trail_footprint(&self.variant, rows, cols),
            _ => Large::trail_footprint(&self.variant, rows, cols),
        }
    }

    fn bytes(&self) -> usize {
        self.tiny.as_ref().map_or(0, |it| it.bytes())
            + self.square.as_ref().map_or(0, |it| it.bytes())
            + self.large.as_ref().map_or(0, |it| it.bytes())
    }
}
