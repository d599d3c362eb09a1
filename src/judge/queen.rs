//! The limits of SPOJ QUEEN, and a generator of tests for it. A test file holds up to 30 boards, so most
//! tests contain many variations of one idea.

use gridrush_engines::family::{BoardSpec, CaseRng, Region, scatter};
use gridrush_engines::{Board, Cell, Problem};

use super::Judge;
use super::test::{GeneratedTest, ORIENTATIONS, generator, oriented};

const MOST_CASES: usize = 30;
const LONGEST_SIDE: usize = 1000;
const WALL: u8 = b'X';

pub const JUDGE: Judge = Judge {
    problem: Problem::Queen,
    name: "SPOJ QUEEN",
    most_cases: MOST_CASES,
    sides: 2..=LONGEST_SIDE,
    tests,
};

/// Pairs of a description and the boards that test it. Each board is written in all eight rotations and
/// reflections.
const TRAPS: [(&str, &[&str]); 5] = [
    (
        "A move of any length counts once, in each of the eight directions",
        &["S..F ....", "S... .... .... ...F", "S... .... ..F."],
    ),
    ("The queen slips diagonally between two walls", &["SX XF", "SX.. X.X. .X.X ..XF", "SXF X.X"]),
    (
        "The queen jumps over no wall, and does not wrap around an edge",
        &["S.X.F ..X..", "S.. .X. ..F", "..XS FX.. XXXX"],
    ),
    (
        "A ray must cross cells that another ray has reached",
        &["S.. .X. ..F", "S... .X.. .... XX.F", "S.X. .... .X.. X.XF"],
    ),
    ("There is no path, because one end is walled in", &["SX. XX. ..F", "FX. XX. ..S", "SXX XXX XXF"]),
];

fn tests(seed: u64) -> Vec<GeneratedTest> {
    let rng = &mut CaseRng::new(seed, 0);
    let mut tests = Vec::new();
    for boards in smallest_boards().chunks(24) {
        tests
            .push(GeneratedTest::new("The smallest boards: two tests hold all of size 2x2", boards.to_vec()));
    }
    for (purpose, pictures) in TRAPS {
        tests.push(GeneratedTest::new(
            purpose,
            pictures.iter().flat_map(|it| all_orientations(Board::drawn(it))),
        ));
    }
    for longest in [5, 5, 8, 8, 12, 12, 20, 40, 100, 200] {
        let boards =
            (0..MOST_CASES).map(|_| cluttered(rng.within(2..=longest), rng.within(2..=longest), rng));
        tests.push(GeneratedTest::new("Random walls, on boards that are rarely square", boards));
    }
    let sides = (0..MOST_CASES).map(|case| if case % 2 == 0 { 150 - 4 * case } else { 2 + case });
    tests.push(GeneratedTest::new(
        "Large and small boards in turn, which shows state that an earlier case has left",
        sides.map(|side| cluttered(side, rng.within(side..=side + 9), rng)),
    ));
    let corridors = ["queen-labyrinth", "queen-serpentine", "queen-diagonals"];
    tests.push(GeneratedTest::new(
        "Narrow corridors with many turns",
        (0..MOST_CASES).map(|case| {
            let sides = [rng.within(5..=60), rng.within(5..=60)];
            generator(corridors[case % corridors.len()], seed, Some(sides)).board(case as u64)
        }),
    ));
    tests.push(thinnest_boards(seed));
    tests.extend(largest_boards(seed));
    tests
}

fn all_orientations(board: Board) -> impl Iterator<Item = Board> {
    (0..ORIENTATIONS).map(move |orientation| oriented(&board, orientation))
}

fn smallest_boards() -> Vec<Board> {
    let all = (0..1 << 8).map(|code: usize| [0, 2, 4, 6].map(|shift| b"SF.X"[code >> shift & 3]));
    let has_one = |cells: &[u8; 4], end: u8| cells.iter().filter(|&&cell| cell == end).count() == 1;
    let valid = all.filter(|cells| has_one(cells, b'S') && has_one(cells, b'F'));
    valid
        .map(|cells| {
            let mut board = Board::filled(2, 2, WALL);
            board.cells_mut().copy_from_slice(&cells);
            board
        })
        .collect()
}

/// Returns a board with random walls. The start and the finish are in opposite corner regions, so that many
/// queen rays cross between them.
fn cluttered(rows: usize, cols: usize, rng: &mut CaseRng) -> Board {
    let mut board = scatter(BoardSpec { rows, cols, walls: rng.within(100..=500) }, WALL, rng);
    for (corner, end) in Region::corners(&board).into_iter().zip(*b"SF") {
        corner.put(&mut board, end, WALL, rng);
    }
    oriented(&board, rng.below(ORIENTATIONS))
}

fn empty(rows: usize, cols: usize, finish: Cell) -> Board {
    let mut board = Board::filled(rows, cols, b'.');
    board[Cell::new(0, 0)] = b'S';
    board[finish] = b'F';
    board
}

fn thinnest_boards(seed: u64) -> GeneratedTest {
    let one_move = all_orientations(empty(2, LONGEST_SIDE, Cell::new(0, LONGEST_SIDE - 1)));
    let two_moves = all_orientations(empty(2, LONGEST_SIDE, Cell::new(1, LONGEST_SIDE - 1)));
    let with_walls = (0..12).map(|case| {
        let board = generator("queen-thin", seed, Some([2 + case % 3, LONGEST_SIDE])).board(case as u64);
        oriented(&board, case % ORIENTATIONS)
    });
    GeneratedTest::new(
        "The thinnest boards, lying and standing, with the longest moves",
        one_move.chain(two_moves).chain(with_walls),
    )
}

fn largest_boards(seed: u64) -> Vec<GeneratedTest> {
    const LAST: usize = LONGEST_SIDE - 1;
    let of_families = |families: &[&str]| -> Vec<Board> {
        (0..).zip(families).map(|(case, family)| generator(family, seed, None).board(case)).collect()
    };
    let one_move = empty(LONGEST_SIDE, LONGEST_SIDE, Cell::new(LAST, LAST));
    // The finish is walled in, so a search must visit all other cells. Some boards have sparse walls, which
    // add BFS levels while keeping the rays long.
    let separated = (0..MOST_CASES).map(|case| {
        let spec = BoardSpec { rows: LONGEST_SIDE, cols: LONGEST_SIDE, walls: [0, 0, 1, 10, 100][case % 5] };
        let mut board = if spec.walls == 0 {
            one_move.clone()
        } else {
            scatter(spec, WALL, &mut CaseRng::new(seed, case as u64))
        };
        for (row, col) in [(LAST - 1, LAST - 1), (LAST - 1, LAST), (LAST, LAST - 1)] {
            board[Cell::new(row, col)] = WALL;
        }
        board[Cell::new(0, 0)] = b'S';
        board[Cell::new(LAST, LAST)] = b'F';
        oriented(&board, case % 4)
    });
    vec![
        GeneratedTest::new(
            "The longest diagonal move",
            [0, 3].map(|orientation| oriented(&one_move, orientation)),
        ),
        GeneratedTest::new(
            "The largest boards, with scattered walls and with rooms",
            of_families(&["queen-10", "queen-30", "queen-50", "queen-rooms", "queen-split"]),
        ),
        GeneratedTest::new(
            "Very long answers: about 330,000 moves do not fit into 16 bits, or on the stack of a recursive search",
            of_families(&["queen-serpentine", "queen-labyrinth", "queen-diagonals"]),
        ),
        GeneratedTest::new(
            "The worst case for time: 30 open boards with separated ends, on which rays that never stop take cubic time",
            separated,
        ),
    ]
}
