//! Tests that the engines allocate no more memory than their `footprint` reports.

use gridrush_engines::family::{BoardSpec, CaseRng, families};
use gridrush_engines::{AUTO, Cell, Descriptor, Layout, Problem, Scratch, TEXTBOOK, Variant};

use crate::boards::zigzag;

#[test]
fn a_tall_narrow_board_takes_no_more_memory_than_with_textbook() {
    for cols in [2, 3, 4, 5, 9] {
        let mut board = zigzag(60_000, cols);
        board[Cell::new(0, 0)] = b'S';
        board[Cell::new(59_997, 0)] = b'F';
        let [auto, textbook] = [AUTO, TEXTBOOK].map(|engine| {
            let mut scratch = Scratch::new(Variant { engine, ..Variant::default() });
            scratch.prepare(Problem::Queen, board.grid()).unwrap().solve();
            scratch.bytes()
        });
        assert!(auto <= textbook, "{cols} columns");
    }
}

#[test]
fn no_engine_outgrows_its_footprint() {
    let of_queen = families().filter(|(descriptor, _)| descriptor.problem == Problem::Queen);
    for (descriptor, family) in
        families().chain(of_queen.map(|(_, family)| (Descriptor::of(Problem::King), family)))
    {
        let engines =
            descriptor.engines.iter().map(|engine| Variant { engine: engine.name, ..Variant::default() });
        let layouts = Layout::ALL.iter().map(|&layout| Variant {
            engine: layout.engines()[0],
            layout: Some(layout),
            ..Variant::default()
        });
        let variants: Vec<Variant> = engines.chain(layouts).collect();
        for (rows, cols) in [(16, 16), (50, 50), (9, 1500), (1500, 9), (150, 200)] {
            let walls = family.walls.clone().map_or(0, |walls| *walls.start());
            let board = (family.build)(BoardSpec { rows, cols, walls }, &mut CaseRng::new(8, 0));
            for &variant in &variants {
                let mut scratch = Scratch::new(variant);
                let footprint = scratch.footprint(descriptor.problem, board.grid(), false).unwrap();
                if scratch.prepare(descriptor.problem, board.grid()).map(|board| board.solve()).is_ok() {
                    let bytes = scratch.bytes();
                    assert!(
                        bytes <= footprint,
                        "{variant:?} took {bytes} of {footprint} on {} {rows}x{cols}",
                        family.name
                    );
                }
            }
            let mut scratch = Scratch::new(Variant::default());
            scratch.solve_with_path(descriptor.problem, board.grid(), &mut Vec::new()).unwrap();
            assert!(
                scratch.bytes() <= scratch.footprint(descriptor.problem, board.grid(), true).unwrap(),
                "{}",
                family.name
            );
        }
    }
}
