//! The maze's [distance fields](crate::field): the planes until all waves have died out, or else a state at a time.
//!
//! A cell's distance is that of its first visit, with whatever keys. Exits are floor, so the search goes on past them.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;

use super::parts::arrivals::Arrivals;
use super::parts::cells::{Cells, WIDTH};
use super::parts::code::{self, FIRST_DOOR, FIRST_KEY, Keys};
use super::parts::corridors::seems_labyrinth;
use super::parts::map::Map;
use super::parts::wave::{SingleWave, TiledWave, Wave};
use super::planes::{Planes, Recorder};
use super::walk::SUBSETS;
use crate::engine::Progress;
use crate::field::{self, Depths, FieldFinder, Half, MOST_DEPTH, UNREACHED};
use crate::grid::{PaddedGrid, buffer};
use crate::maze::DESCRIPTOR;
use crate::{Budget, Cell, Grid, Method, Refusal, Variant};

/// A patch is this many vectors high.
const N: usize = 4;

/// A maze is read into patches if they take up at most this many times its cells.
const PADDING: usize = 32;

/// The planes look at their budget after at least this many steps, and this many moves.
const TURN_STEPS: usize = 64;
const TURN_MOVES: usize = 16;

pub struct Field {
    variant: Variant,
    map: Map<N>,
    single: Option<Planes<SingleWave<N>, N>>,
    tiled: Option<Planes<TiledWave<N>, N>>,
    /// This has a tile for each patch and colour.
    depths: Depths<N>,
    plain: Plain,
}

impl Field {
    pub fn new(variant: &Variant) -> Self {
        let (map, single, tiled, depths, plain) = Default::default();
        Self { variant: *variant, map, single, tiled, depths, plain }
    }

    fn patches(&self, rows: usize, cols: usize) -> Option<usize> {
        let suit = |&patches: &usize| {
            patches <= self.variant.limits.patches && patches * Map::<N>::PATCH_CELLS / PADDING <= rows * cols
        };
        Some(Map::<N>::patches_for(rows, cols)).filter(suit)
    }

    /// The letters that have both a key and a door. No other key changes where one can go.
    #[simd]
    #[inline(never)]
    fn useful_letters<S: Simd>(&self, simd: S) -> Keys {
        let (mut keys, mut doors) = (0, 0);
        for patch in self.map.patches() {
            let all = patch.kinds(simd, code::keys(code::ALL_KEYS) | code::doors(code::ALL_KEYS));
            for (colour, cells) in all.into_iter().enumerate() {
                if cells.any() {
                    keys |= patch.letters(simd, FIRST_KEY, colour, cells);
                    doors |= patch.letters(simd, FIRST_DOOR, colour, cells);
                }
            }
        }
        keys & doors
    }

    #[simd]
    #[inline(never)]
    fn write<S: Simd>(&self, simd: S, cols: usize, distances: &mut [i32]) {
        for (band, distances) in distances.chunks_mut(16 * N * cols).enumerate() {
            for col in (0..cols).step_by(WIDTH) {
                for (row, distances) in (16 * N * band..).zip(distances.chunks_exact_mut(cols)) {
                    let even = self.map.position_of(Cell::new(row, col));
                    let halves = [even.colour, 1 - even.colour]
                        .map(|colour| Half { tile: 2 * even.patch + colour, word: even.member / 32 });
                    self.depths.write::<S, true>(simd, halves, &mut distances[col..]);
                }
            }
        }
    }
}

/// Says whether the search came to its end within the budget.
#[inline(always)]
fn search<S: Simd, W: Wave<N>>(
    simd: S,
    planes: &mut Planes<W, N>,
    (map, letters): (&Map<N>, Keys),
    depths: &mut Depths<N>,
    budget: &mut Budget,
) -> bool {
    planes.begin(simd, map, letters, budget);
    // The last move finds nothing, so it may lie beyond the most depth.
    let is_shallow = |moves| moves <= MOST_DEPTH + 1;
    while is_shallow(planes.moves) && budget.affords(0) {
        let steps = (TURN_STEPS.max(TURN_MOVES * planes.last_steps), usize::MAX);
        if planes.run(simd, map, steps, budget, &mut Arrivals::default(), depths) != Progress::Unfinished {
            return is_shallow(planes.moves);
        }
        planes.prove(simd, map, budget);
    }
    false
}

impl Recorder<N> for Depths<N> {
    #[inline(always)]
    fn record<S: Simd>(&mut self, simd: S, moves: u32, (patch, colour): (usize, usize), cells: Cells<S, N>) {
        self.note(simd, 2 * patch + colour, cells.vectors(), moves);
    }
}

impl FieldFinder for Field {
    fn find(
        &mut self,
        grid: Grid<'_>,
        source: Option<Cell>,
        distances: &mut [i32],
        budget: &mut Budget,
    ) -> Result<(), Refusal> {
        let instruction_set = self.variant.instruction_set;
        if let Some(patches) = self.patches(grid.rows(), grid.cols()) {
            self.map.load(instruction_set, grid)?;
            source.inspect(|&source| self.map.set_ends(source, source));
            self.map.remove_exits();
            self.depths.reset(2 * patches);
            let letters = dispatch!(instruction_set, simd => self.useful_letters(simd));
            let Self { map, single, tiled, depths, .. } = self;
            let has_ended = !seems_labyrinth(grid)
                && dispatch!(instruction_set, simd => match patches {
                    1 => search(simd, single.get_or_insert_default(), (map, letters), depths, budget),
                    _ => search(simd, tiled.get_or_insert_default(), (map, letters), depths, budget),
                });
            if has_ended {
                self.depths.end();
                dispatch!(instruction_set, simd => self.write(simd, grid.cols(), distances));
                return Ok(());
            }
        } else {
            field::checked_start(&DESCRIPTOR, grid)?;
        }
        budget.note(Method::Textbook);
        self.plain.find(grid, source, distances)
    }

    fn footprint(&self, rows: usize, cols: usize) -> usize {
        let in_patches = |patches| {
            Map::<N>::footprint(patches)
                + Planes::<TiledWave<N>, N>::footprint(patches)
                + Depths::<N>::footprint(2 * patches)
        };
        self.patches(rows, cols).map_or(0, in_patches) + (rows + 2) * (cols + 2) * Plain::BYTES_PER_CELL
    }
}

/// Breadth-first search over cells and key sets, where a key set covers its subsets.
#[derive(Default)]
struct Plain {
    maze: PaddedGrid,
    /// For each cell, the key sets that have been there.
    seen: Vec<u64>,
    depths: Vec<i32>,
    /// The cells and keys of this move and of the next.
    levels: [Vec<(u32, u8)>; 2],
}

impl Plain {
    /// The levels are reckoned at one state for each cell.
    const BYTES_PER_CELL: usize = 1 + size_of::<u64>() + size_of::<i32>() + size_of::<(u32, u8)>();

    fn find(&mut self, grid: Grid<'_>, source: Option<Cell>, distances: &mut [i32]) -> Result<(), Refusal> {
        let Self { maze, seen, depths, levels: [level, next] } = self;
        maze.copy(grid, grid.cols() + 2, b'#');
        let source = source
            .map(|cell| maze.index_of(cell))
            .or_else(|| maze.only(b'0', b'0'))
            .ok_or(Refusal::BreaksRules)?;
        seen.clear();
        seen.reserve_exact(maze.cells.len());
        seen.extend(maze.cells.iter().map(|&byte| if byte == b'#' { u64::MAX } else { 0 }));
        depths.clear();
        buffer::resize(depths, seen.len(), UNREACHED);
        (seen[source], depths[source]) = (SUBSETS[0], 0);
        next.clear();
        next.push((source as u32, 0));
        let mut depth = 0;
        while !next.is_empty() {
            std::mem::swap(level, next);
            next.clear();
            depth += 1;
            for &(from, held) in &*level {
                for step in [1, maze.stride, 1usize.wrapping_neg(), maze.stride.wrapping_neg()] {
                    let cell = (from as usize).wrapping_add(step);
                    if seen[cell] >> held & 1 == 1 {
                        continue;
                    }
                    let keys = match maze.cells[cell] {
                        door @ b'A'..=b'F' if held >> (door - b'A') & 1 == 0 => continue,
                        key @ b'a'..=b'f' => held | 1 << (key - b'a'),
                        _ => held,
                    };
                    depths[cell] = if seen[cell] == 0 { depth } else { depths[cell] };
                    seen[cell] |= SUBSETS[usize::from(keys % 64)];
                    next.push((cell as u32, keys));
                }
            }
        }
        field::unpad(depths, grid.cols(), distances);
        Ok(())
    }
}
