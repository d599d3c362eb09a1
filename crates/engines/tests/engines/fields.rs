//! Distance fields from any source, and at the depth where their bit sets run out of digits. The conformance tests check
//! them from each board's own start.

use gridrush_engines::family::CaseRng;
use gridrush_engines::{Board, Cell, Limits, Method, Problem, Scratch, Terrain, Variant};

use crate::boards::random;
use crate::contenders::PROBLEMS;
use crate::oracle;

#[test]
fn a_terrain_gives_the_field_of_any_floor_cell() {
    for problem in PROBLEMS {
        let mut scratch = Scratch::new(Variant::default());
        for case in 0..80 {
            let rng = &mut CaseRng::new(6, case);
            let [rows, cols] = [(); 2].map(|()| rng.pick(&[2, 12, 64, 65, 130]));
            let terrain = Terrain::from_grid(problem, random(problem, rows, cols, rng).grid()).unwrap();
            let floor: Vec<Cell> =
                terrain.grid().cells().map(|it| it.0).filter(|&cell| terrain.is_floor(cell)).collect();
            let (source, mut distances) = (rng.pick(&floor), vec![0; rows * cols]);
            if terrain.has_ends() {
                scratch.distances(problem, terrain.grid(), Some(source), &mut distances).unwrap();
                let board = terrain.picture(source, source);
                assert!(distances == oracle::distances(problem, &board), "{board}");
            }
        }
    }
}

#[test]
fn a_field_deeper_than_32767_moves_goes_to_the_plain_search() {
    let limits = Limits { steps_percent: 1_000_000, ..Limits::DEFAULT };
    let mut scratch = Scratch::new(Variant { limits, ..Variant::default() });
    for (deepest, is_plain) in [(32_767, false), (32_768, true)] {
        // The queen goes down a zigzag one cell at a time, and the maze is a hall two cells wide, which is no labyrinth.
        let (mut zigzag, mut hall) =
            (Board::filled(deepest + 1, 16, b'X'), Board::filled(deepest + 1, 16, b'#'));
        for row in 0..=deepest {
            zigzag[Cell::new(row, row % 2)] = b'.';
            (hall[Cell::new(row, 0)], hall[Cell::new(row.saturating_sub(1), 1)]) = (b'.', b'.');
        }
        (zigzag[Cell::new(0, 0)], zigzag[Cell::new(1, 1)], hall[Cell::new(0, 0)]) = (b'S', b'F', b'0');
        for (problem, board) in [(Problem::Queen, zigzag), (Problem::Maze, hall)] {
            let mut distances = vec![0; board.grid().area()];
            let log = scratch.distances(problem, board.grid(), None, &mut distances).unwrap();
            assert_eq!(log.has_used(Method::Textbook), is_plain, "{problem} at {deepest}");
            assert!(distances == oracle::distances(problem, &board) && distances.contains(&(deepest as i32)));
        }
    }
}
