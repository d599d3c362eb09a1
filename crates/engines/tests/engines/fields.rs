//! Tests of distance fields: from arbitrary sources, on boards without a start or a goal, and at depths that
//! overflow the bit-sliced depth counters. The conformance tests cover fields from each board's own start and
//! to its own goal.

use gridrush_engines::family::CaseRng;
use gridrush_engines::{Board, Cell, Limits, Method, Problem, Refusal, Scratch, SearchLog, Terrain, Variant};

use crate::boards::random;
use crate::contenders::PROBLEMS;
use crate::oracle;

#[test]
fn a_terrain_gives_the_distances_from_the_nearest_of_any_floor_cells() {
    for problem in PROBLEMS {
        let mut scratch = Scratch::new(Variant::default());
        for case in 0..80 {
            let rng = &mut CaseRng::new(6, case);
            let [rows, cols] = [(); 2].map(|()| rng.pick(&[2, 12, 64, 65, 130]));
            let terrain = Terrain::from_grid(problem, random(problem, rows, cols, rng).grid()).unwrap();
            let grid = terrain.grid();
            let floor: Vec<Cell> =
                grid.cells().map(|it| it.0).filter(|&cell| terrain.is_floor(cell)).collect();
            let mut sources: Vec<Cell> = (0..case % 4).map(|_| rng.pick(&floor)).collect();
            sources.extend(sources.first().copied().filter(|_| case % 8 > 4));
            let mut expected = vec![-1_i32; grid.area()];
            for &source in &sources {
                for (least, distance) in
                    expected.iter_mut().zip(oracle::distances(problem, &terrain.picture(source, source)))
                {
                    *least = least.cast_unsigned().min(distance.cast_unsigned()).cast_signed();
                }
            }
            let mut distances = vec![0; grid.area()];
            scratch.fields(problem, grid).unwrap().distances_from(grid, &sources, &mut distances).unwrap();
            assert!(distances == expected, "{problem} from {sources:?} on\n{}", Board::from(grid));
        }
    }
}

#[test]
fn a_field_to_the_goal_needs_no_start_and_only_a_valid_maze_needs_no_goal() {
    let mut scratch = Scratch::new(Variant::default());
    for (problem, picture, expected) in [
        (Problem::Queen, "..F", Ok([1, 1, 0])),
        (Problem::King, "..F", Ok([2, 1, 0])),
        (Problem::Maze, "1.1", Ok([0, 1, 0])),
        (Problem::Maze, "0..", Ok([-1, -1, -1])),
        (Problem::Maze, "..F", Err(Refusal::BreaksRules)),
        (Problem::Maze, "001", Err(Refusal::BreaksRules)),
        (Problem::Queen, "S..", Err(Refusal::BreaksRules)),
        (Problem::King, "F.F", Err(Refusal::BreaksRules)),
    ] {
        let board = Board::drawn(picture);
        let mut distances = [9; 3];
        let found =
            scratch.fields(problem, board.grid()).unwrap().distances_to_goal(board.grid(), &mut distances);
        assert_eq!(found.map(|()| distances), expected, "{problem} on {picture}");
    }
}

/// Computes the distances from the start with a step limit so high that the bit-parallel search never hits
/// it. Checks the distances against the oracle, and returns them with the search log.
fn unlimited_field(problem: Problem, board: &Board) -> (Vec<i32>, SearchLog) {
    let limits = Limits { steps_percent: 1_000_000, ..Limits::DEFAULT };
    let mut scratch = Scratch::new(Variant { limits, ..Variant::default() });
    let mut distances = vec![0; board.grid().area()];
    let log = scratch
        .fields(problem, board.grid())
        .unwrap()
        .distances_from_start(board.grid(), &mut distances)
        .unwrap();
    assert!(distances == oracle::distances(problem, board));
    (distances, log)
}

/// Builds a board of walls with a vertical hall of floor. The hall is two cells wide, so that the engines do
/// not classify the board as a labyrinth.
fn hall(rows: usize, start: u8) -> Board {
    let mut board = Board::filled(rows, 16, b'#');
    (0..rows).for_each(|row| board.cells_mut()[row * 16 + 4..][..2].fill(b'.'));
    board[Cell::new(0, 4)] = start;
    board
}

#[test]
fn a_field_deeper_than_32767_moves_goes_from_the_blocks_or_the_planes_to_the_plain_search() {
    for (deepest, is_plain) in [(32_767, false), (32_768, true)] {
        // The queen moves down the zigzag one cell at a time. The hall beside the zigzag keeps the board from
        // being classified as a labyrinth.
        let mut zigzag = hall(deepest + 1, b'.');
        (0..=deepest).for_each(|row| zigzag[Cell::new(row, row % 2)] = b'.');
        zigzag[Cell::new(0, 0)] = b'S';
        let mut maze = hall(deepest, b'0');
        maze[Cell::new(0, 9)] = b'a';
        for (problem, board) in [(Problem::Queen, zigzag), (Problem::Maze, maze)] {
            let (distances, log) = unlimited_field(problem, &board);
            assert_eq!(log.has_used(Method::Queue), is_plain, "{problem} at {deepest}");
            assert!(distances.contains(&(deepest as i32)));
        }
    }
}

#[test]
fn the_squares_count_to_any_depth_unless_they_come_back_after_32767_moves() {
    for (rows, comes_back, is_plain) in [(70_000, false, false), (16_380, true, false), (16_390, true, true)]
    {
        let mut board = hall(rows, b'S');
        if comes_back {
            (0..rows).for_each(|row| board[Cell::new(row, 7)] = b'.');
            board[Cell::new(rows - 1, 6)] = b'.';
        }
        assert_eq!(unlimited_field(Problem::King, &board).1.has_used(Method::Queue), is_plain, "{rows} rows");
    }
}
