//! Tests just below and just above each of the engines' limits. Most use small boards with lowered limits.
//! The `#[ignore]` tests use full-size boards and the real limits.

use gridrush_engines::family::{BoardSpec, CaseRng, families};
use gridrush_engines::{
    AUTO, Board, Cell, Descriptor, Grid, Layout, Limits, Method, Problem, Refusal, Scratch, SearchLog,
    TEXTBOOK, Variant,
};

use crate::boards::halls_and_corridors;
use crate::contenders::PROBLEMS;
use crate::oracle;

/// Finds by binary search the smallest value of a limit for which `holds` returns true. `holds` receives the
/// search log, or `None` if the engine refused the board. The engine's answer is checked at that value and
/// just below it.
fn threshold(
    problem: Problem,
    engine: &'static str,
    board: &Board,
    limits: impl Fn(usize) -> Limits,
    holds: impl Fn(Option<SearchLog>) -> bool,
) -> usize {
    let expected = oracle::fewest_moves(problem, board);
    let holds_at = |limit: usize| {
        let mut scratch = Scratch::new(Variant { engine, limits: limits(limit), ..Variant::default() });
        let mut log = SearchLog::default();
        match scratch.prepare(problem, board.grid()).map(|board| board.solve_logged(&mut log)) {
            Ok(moves) => {
                assert_eq!(moves, expected, "{engine} with a limit of {limit} on\n{board}");
                holds(Some(log))
            }
            Err(refusal) => {
                assert!(engine != AUTO && matches!(refusal, Refusal::TakesOnly(_)), "{engine}: {refusal:?}");
                holds(None)
            }
        }
    };
    let least = (0..1 << 20).collect::<Vec<_>>().partition_point(|&limit| !holds_at(limit));
    assert!(least > 0 && holds_at(least) && !holds_at(least - 1));
    least
}

/// Returns the first board that `gridrush generate` produces for this family and size.
fn generated(name: &str, rows: usize, cols: usize) -> Board {
    let (_, family) = families().find(|(_, family)| family.name == name).unwrap();
    let rng = &mut CaseRng::new(1, 0);
    let walls = rng.within(family.walls.clone().unwrap_or(0..=0));
    (family.build)(BoardSpec { rows, cols, walls }, rng)
}

/// The `rays` engine pads the rows of a wide board to suit the cache, but only if the limit leaves room for
/// the padding. So the smallest limit that works is the size without that padding.
#[test]
fn the_rays_limit_is_that_of_the_cells_that_they_allocate() {
    for cols in [1, 4, 61, 63, 64, 255, 256, 319, 320] {
        let board = generated("queen-labyrinth", 41, cols);
        let limits = |ray_cells| Limits { ray_cells, ..Limits::DEFAULT };
        let least = threshold(Problem::Queen, "rays", &board, limits, |search| search.is_some());
        assert_eq!(least, 43 * (cols + 1) + 65);
        let avoids_textbook = |search: Option<SearchLog>| !search.unwrap().has_used(Method::Textbook);
        assert_eq!(threshold(Problem::Queen, AUTO, &board, limits, avoids_textbook), least);
    }
}

#[test]
fn a_board_beyond_the_limit_on_blocks_goes_to_textbook() {
    let board = generated("queen-30", 100, 121);
    let limits = |blocks| Limits { blocks, ..Limits::DEFAULT };
    // The board takes 48 blocks: 13 rows of blocks plus 2 rows of border walls, with 3 blocks in each row,
    // and 3 spare blocks.
    assert_eq!(threshold(Problem::Queen, "blocks", &board, limits, |search| search.is_some()), 48);
    assert_eq!(
        threshold(Problem::Queen, AUTO, &board, limits, |search| search.unwrap().has_used(Method::Blocks)),
        48
    );
}

#[test]
fn a_maze_beyond_the_limit_on_patches_is_walked() {
    let board = generated("maze-vault", 70, 130);
    let limits = |patches| Limits { patches, ..Limits::DEFAULT };
    assert_eq!(
        threshold(Problem::Maze, AUTO, &board, limits, |search| search.unwrap().has_used(Method::Planes)),
        6
    );
}

#[test]
fn a_queen_board_goes_to_textbook_if_it_is_under_12_cells_wide_and_has_over_8192_cells() {
    for (rows, cols, is_textbook) in [(11, 745, true), (745, 11, true), (12, 745, false), (8, 1024, false)] {
        let board = generated("queen-thin", rows, cols);
        let mut log = SearchLog::default();
        Scratch::new(Variant::default())
            .prepare(Problem::Queen, board.grid())
            .unwrap()
            .solve_logged(&mut log);
        assert_eq!(log.has_used(Method::Textbook), is_textbook, "{rows}x{cols}");
    }
}

/// Varying the step limit varies the move at which one method hands its frontier over to the next.
#[test]
fn a_search_can_be_handed_over_at_any_moment() {
    for (problem, from, to) in
        [(Problem::Queen, Method::Blocks, Method::Rays), (Problem::Maze, Method::Planes, Method::Walk)]
    {
        let mut handed_over = 0;
        for case in 8..48 {
            let board = halls_and_corridors(problem, case);
            let expected = oracle::fewest_moves(problem, &board);
            for steps_percent in (0..40).map(|step| step * step / 4) {
                let limits = Limits { steps_percent, ..Limits::DEFAULT };
                let mut scratch = Scratch::new(Variant { limits, ..Variant::default() });
                let mut log = SearchLog::default();
                let moves = scratch.prepare(problem, board.grid()).unwrap().solve_logged(&mut log);
                assert_eq!(moves, expected, "{limits:?} on\n{board}");
                handed_over += usize::from(log.has_switched(from, to));
            }
        }
        assert!(handed_over > 100, "{from:?} switched to {to:?} {handed_over} times");
    }
}

#[test]
fn landmarks_take_63_and_no_more() {
    let mut scratch = Scratch::new(Variant { engine: "landmarks", ..Variant::default() });
    for (doors, expected) in [(61, Some(Some(63))), (62, None)] {
        let board = Board::drawn(&format!("0a{}1", "A".repeat(doors)));
        assert_eq!(scratch.prepare(Problem::Maze, board.grid()).ok().map(|board| board.solve()), expected);
    }
}

#[test]
fn a_board_with_one_cell_too_many_is_refused_unread() {
    for problem in PROBLEMS {
        // This huge buffer is cheap, because zeroed pages take no physical memory until they are touched.
        let cells = vec![0; Descriptor::of(problem).max_cells + 1];
        let grid = Grid::new(&cells, 1, cells.len(), cells.len()).unwrap();
        assert_eq!(Scratch::new(Variant::default()).prepare(problem, grid).err(), Some(Refusal::TooLarge));
    }
}

/// For each bend in a corridor, the `walk` engine stores the sum of the index offsets to its two neighbours.
/// That sum fits in 16 bits only if the board is at most 32,764 cells wide.
#[test]
fn the_walk_follows_bends_on_both_sides_of_its_widest_stride() {
    for cols in 32_763..=32_767 {
        let mut board = Board::filled(3, cols, b'#');
        crate::boards::stamp(&mut board, "0..#...# ##.#.#.# ##...#.1");
        let mut scratch = Scratch::new(Variant { engine: "walk", ..Variant::default() });
        assert_eq!(scratch.prepare(Problem::Maze, board.grid()).unwrap().solve(), Some(13));
    }
}

/// Compares every engine and layout that accepts the board with the simple path finder. Returns the answer
/// and the names of the engines that accepted the board.
fn agree_at_full_size(problem: Problem, board: &Board) -> (Option<u32>, Vec<&'static str>) {
    /// A specialised engine is skipped if its padding alone would take more than this many bytes.
    const MOST_BYTES: usize = 12 << 30;
    let descriptor = Descriptor::of(problem);
    let mut path = Vec::new();
    (descriptor.path_finder)().find(board.grid(), &mut path);
    let expected = path.len().checked_sub(1).map(|moves| moves as u32);
    path.clear();
    assert_eq!(
        Scratch::new(Variant::default()).solve_with_path(problem, board.grid(), &mut path),
        Ok(expected)
    );
    assert!(path.is_empty() || (descriptor.check_path)(board.grid(), &path).is_ok());
    drop(path);
    let engines = descriptor.engines.iter().map(|engine| (engine.name, None));
    // Also test `Layout::Tiled`, because it has the widest rows of all layouts and therefore the largest
    // indices.
    let mut takers = Vec::new();
    for (engine, layout) in engines.chain([(TEXTBOOK, Some(Layout::Tiled))]) {
        let mut scratch = Scratch::new(Variant { engine, layout, ..Variant::default() });
        if problem == Problem::Maze && scratch.footprint(problem, board.grid(), false).unwrap() > MOST_BYTES {
            continue;
        }
        match scratch.prepare(problem, board.grid()) {
            Ok(prepared) => {
                assert_eq!(prepared.solve(), expected, "{engine} on {}x{}", board.rows(), board.cols())
            }
            Err(refusal) => {
                assert!(![AUTO, TEXTBOOK].contains(&engine), "{engine}: {refusal:?}");
                continue;
            }
        }
        takers.push(engine);
    }
    println!("{problem} {}x{}: {expected:?} from {takers:?}", board.rows(), board.cols());
    (expected, takers)
}

#[test]
#[ignore = "takes a minute"]
fn a_labyrinth_of_three_million_rows_has_its_path() {
    let (moves, takers) = agree_at_full_size(Problem::Queen, &generated("queen-labyrinth", 3_000_001, 61));
    assert!(moves == Some(7_085_604) && takers.contains(&"rays") && takers.contains(&"blocks"));
}

/// Builds a board of walls with one winding corridor from the first cell to the last. A search on it reaches
/// the largest cell indices without having to visit every cell.
fn winding(rows: usize, cols: usize, marks: &[u8]) -> Board {
    let mut board = Board::filled(rows, cols, b'#');
    let rng = &mut CaseRng::new(9, cols as u64);
    let mut cell = Cell::new(0, 0);
    let last = Cell::new(rows - 1, cols - 1);
    while cell != last {
        board[cell] = b'.';
        let down = last.row - cell.row;
        let right = last.col - cell.col;
        if rng.below(down + right) < down { cell.row += 1 } else { cell.col += 1 }
    }
    board[Cell::new(0, 0)] = marks[0];
    board[last] = marks[1];
    board
}

#[test]
#[ignore = "takes minutes and 12 GB"]
fn boards_of_the_most_cells_are_solved_in_many_shapes() {
    for (problem, marks) in [(Problem::Maze, b"01"), (Problem::Queen, b"SF")] {
        let most = Descriptor::of(problem).max_cells;
        let widths = [
            1,
            2,
            4,
            7,
            56,
            57,
            61,
            64,
            120,
            256,
            257,
            most.isqrt(),
            most / 256,
            most / 9,
            most / 3,
            most / 2,
            most,
        ];
        for cols in widths {
            let (moves, _) = agree_at_full_size(problem, &winding(most / cols, cols, marks));
            assert!(moves.is_some());
        }
    }
}

#[test]
#[ignore = "takes minutes and 6 GB"]
fn the_real_limits_of_rays_and_blocks_hold_on_both_sides() {
    // For a board of one column, `rays` needs two bytes per row. `blocks` needs one block per eight rows.
    let most_for_rays = ((1 << 29) - 65) / 2 - 2;
    let most_for_blocks = ((1 << 20) - 5) * 8;
    for (engine, rows, cols) in [("rays", most_for_rays, 1), ("blocks", most_for_blocks, 30)] {
        for (rows, is_taken) in [(rows, true), (rows + 1, false)] {
            let (_, takers) = agree_at_full_size(Problem::Queen, &winding(rows, cols, b"SF"));
            assert_eq!(takers.contains(&engine), is_taken, "{engine} on {rows}x{cols}");
        }
    }
}

#[test]
#[ignore = "takes a minute"]
fn the_largest_maze_with_all_six_keys_is_solved() {
    let (moves, takers) = agree_at_full_size(Problem::Maze, &generated("maze-labyrinth", 4096, 4096));
    assert!(moves.is_some() && takers.contains(&"landmarks") && takers.contains(&"planes"));
}
