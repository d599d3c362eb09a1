//! The limits of Baekjoon 1194 (the maze problem), and a generator of tests for it.
//!
//! Each test file holds only one maze, so every maze has a purpose: it is designed to catch one specific
//! mistake, made hard by hill climbing, or built to be large and demanding.

use gridrush_engines::family::{BoardSpec, CaseRng, Region, scatter};
use gridrush_engines::{Board, Cell, Problem, Scratch, Variant};
use rayon::prelude::*;

use super::Judge;
use super::test::{GeneratedTest, ORIENTATIONS, generator, oriented, solve};

const LONGEST_SIDE: usize = 50;
const WALL: u8 = b'#';

pub const JUDGE: Judge =
    Judge { problem: Problem::Maze, name: "Baekjoon 1194", most_cases: 1, sides: 1..=LONGEST_SIDE, tests };

/// Pairs of a description and a maze that is designed to catch one mistake. Whether a maze catches its
/// mistake depends on the order in which a solution tries directions or reads cells, so each is written
/// twice: as given, and rotated by 180 degrees.
const ORDERED_TRAPS: [(&str, &str); 13] = [
    ("The smallest maze", "01"),
    ("A key beside the start does not open the door on its other side until it is fetched", "a0A1"),
    ("The same in a column, and the path crosses the start again", "f . 0 F 1"),
    ("Of several exits the nearest counts", "1..0.1"),
    ("The exit that looks nearest is walled off, or farther away", "1#0..1 .#.### ...#1#"),
    ("A step does not wrap around an edge", "..#0 1#.. .#.."),
    ("Of two keys with one letter, only one can be reached", "c#c.0C1"),
    ("Both doors of one letter are shut without the key", "1D0.D.1 ##.#### ##....d"),
    ("A key is needed on the way that does not pass it first", "0.....B1 .####.## ..b...##"),
    (
        "Two key sets of the same size meet in one cell, and only the later one leads out",
        ".a.## 0#.B1 .#.## .b.##",
    ),
    (
        "The same with the letters exchanged, so that no order of key sets is the right one",
        ".b.## 0#.A1 .#.## .a.##",
    ),
    ("Each key has been seen in a cell, but never both together", "a.0.b ##.## ##A## ##B## ##1##"),
    ("A key that one path has picked up is still there for another path", "b.0..a#### #####..AB1"),
];

const OTHER_TRAPS: [(&str, &str); 16] = [
    ("There is no path", "0#1"),
    ("There is no step along a diagonal", "0# #1"),
    ("A door stays shut if the maze has no key for it", "0aE1"),
    ("A key behind its own door is of no use", "f#1 F0F"),
    ("Each of two keys lies behind the door of the other", "aB0Ab ##A## ##1##"),
    ("One key opens any number of doors, and is not used up", "0eEEE1"),
    ("A key that is picked up twice is still the same key", "0aaB1"),
    ("A key that is picked up twice is still held", "0ddD1"),
    ("The path passes a door, and a key that it holds, on its way back", "bAa0B1"),
    ("Keys that are not needed are not fetched, and do not block the way", "abc...0def1"),
    ("Going round a door is shorter than fetching its key", "c.....0C1 ######..."),
    ("Fetching the key is shorter than going round its door", "c0C1 #.#. #.#. #..."),
    ("The nearest key is not the one to fetch first", "b...0.aAB1"),
    (
        "The exit is behind all six doors, and the keys are fetched from left and right in turn",
        "1FeDcBa0AbCdEf",
    ),
    ("The same with the letters in reverse order", "1AbCdEf0FeDcBa"),
    ("Five of the six keys are not enough", "0abcdeABCDEF1"),
];

/// The number of random mutations that one hill climb tries.
const MUTATIONS: usize = 3000;

fn tests(seed: u64) -> Vec<GeneratedTest> {
    let rng = &mut CaseRng::new(seed, 0);
    let mut mazes: Vec<(&str, Board)> = Vec::new();
    for (purpose, picture) in ORDERED_TRAPS {
        mazes.extend([0, 1].map(|half_turns| (purpose, oriented(&Board::drawn(picture), half_turns))));
    }
    for (index, (purpose, picture)) in OTHER_TRAPS.into_iter().enumerate() {
        mazes.push((purpose, oriented(&Board::drawn(picture), index % ORIENTATIONS)));
    }
    let thinnest = Board::drawn(&format!("1FeDcBa{}0AbCdEf", ".".repeat(LONGEST_SIDE - 14)));
    mazes.extend(
        [0, 5].map(|orientation| ("The thinnest maze of full length", oriented(&thinnest, orientation))),
    );

    let sides = [
        [3, 9],
        [9, 3],
        [5, 7],
        [7, 6],
        [8, 8],
        [2, 50],
        [50, 3],
        [9, 12],
        [14, 10],
        [16, 16],
        [21, 30],
        [50, 50],
    ];
    let climbs: Vec<_> = sides
        .into_iter()
        .flat_map(|sides| [Climb::Walls, Climb::Letters, Climb::Spares].map(|climb| (sides, climb)))
        .collect();
    mazes.par_extend(climbs.par_iter().enumerate().map(|(index, &([rows, cols], climb))| {
        (climb.purpose(), climb.run(rows, cols, &mut CaseRng::new(seed, 1 + index as u64)))
    }));

    for (purpose, family) in [
        ("Hundreds of doors, and two exits", "maze-crowded"),
        ("A labyrinth with six doors on the way out", "maze-chain"),
        ("All six keys are needed, in an order that must be found", "maze-vault"),
        ("All six keys are needed, and each lies in three places", "maze-vault-spares"),
        ("Half the floor is keys and doors, which defeats a search over their orders", "maze-keys"),
    ] {
        let generator = generator(family, seed, None);
        mazes.extend([0, 1].map(|case| (purpose, oriented(&generator.board(case), rng.below(ORIENTATIONS)))));
    }
    mazes.push((
        "The worst case for time and memory: no path, after nearly all 160,000 states",
        open_maze("1#", "##"),
    ));
    mazes.push((
        "Nearly all 160,000 states, and a path into the last corner",
        open_maze("1FEDCBA", "#######"),
    ));
    let longest = longest_maze();
    mazes.extend([0, 7].map(|orientation| {
        (
            "A very long answer: one corridor is walked seven times, in more than 10,000 moves",
            oriented(&longest, orientation),
        )
    }));
    mazes.into_iter().map(|(purpose, maze)| GeneratedTest::new(purpose, [maze])).collect()
}

/// The kind of hill climb, which determines how a maze is mutated to make its shortest path longer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Climb {
    /// Swaps cells, and also adds and removes walls.
    Walls,
    /// Only swaps cells. The number of walls stays the same, so the maze keeps its loops.
    Letters,
    /// Like `Letters`, but the maze has two keys of each letter and two exits.
    Spares,
}

impl Climb {
    fn purpose(self) -> &'static str {
        match self {
            Self::Walls => "Walls, keys and doors placed for a long answer, with much walking back",
            Self::Letters => "Keys and doors placed for a long answer, among many possible routes",
            Self::Spares => "The same with a choice of two keys for each door, and of two exits",
        }
    }

    fn run(self, rows: usize, cols: usize, rng: &mut CaseRng) -> Board {
        let mut maze = scatter(BoardSpec { rows, cols, walls: 200 }, WALL, rng);
        let spares: &[u8] = if self == Self::Spares { b"1abcdefABCDEF" } else { b"" };
        for &item in b"01abcdefABCDEF".iter().chain(spares) {
            Region::whole(&maze).put(&mut maze, item, WALL, rng);
        }
        let mut scratch = Scratch::new(Variant::default());
        let mut moves = solve(&mut scratch, Problem::Maze, &maze);
        for _ in 0..MUTATIONS {
            let mut mutant = maze.clone();
            let cells = mutant.cells_mut();
            let place = rng.below(cells.len());
            match cells[place] {
                b'.' if self == Self::Walls && rng.one_in(2) => cells[place] = WALL,
                WALL if self == Self::Walls && rng.one_in(2) => cells[place] = b'.',
                _ => cells.swap(place, rng.below(rows * cols)),
            }
            // `None` (no path) compares as less than any `Some`, so a solvable maze is never replaced by an
            // unsolvable one.
            let mutant_moves = solve(&mut scratch, Problem::Maze, &mutant);
            if mutant_moves >= moves {
                maze = mutant;
                moves = mutant_moves;
            }
        }
        maze
    }
}

/// Returns an otherwise empty maze whose first two rows begin with `first_row` and `second_row`. The start
/// and all six keys are in the last row.
fn open_maze(first_row: &str, second_row: &str) -> Board {
    let mut maze = Board::filled(LONGEST_SIDE, LONGEST_SIDE, b'.');
    let cells = maze.cells_mut();
    cells[..first_row.len()].copy_from_slice(first_row.as_bytes());
    cells[LONGEST_SIDE..][..second_row.len()].copy_from_slice(second_row.as_bytes());
    // The keys are spaced so that a path can collect or avoid each one, which makes every key set reachable.
    let keys = b"a.b.c.d.e.f.0";
    cells[LONGEST_SIDE * LONGEST_SIDE - keys.len()..].copy_from_slice(keys);
    maze
}

/// Returns a maze with a very long answer. It is a single corridor of diagonal staircases that fills two
/// thirds of the cells. Consecutive keys lie at opposite ends of the corridor, so the path must cross it for
/// each key.
fn longest_maze() -> Board {
    const LAST: usize = LONGEST_SIDE - 1;
    let mut maze = Board::filled(LONGEST_SIDE, LONGEST_SIDE, b'.');
    for (index, diagonal) in (2..2 * LAST).step_by(3).enumerate() {
        let rows = diagonal.saturating_sub(LAST)..=diagonal.min(LAST);
        let gap = if index % 2 == 0 { *rows.start() } else { *rows.end() };
        rows.filter(|&row| row != gap).for_each(|row| maze[Cell::new(row, diagonal - row)] = WALL);
    }
    maze[Cell::new(0, 0)] = b'0';
    maze[Cell::new(LAST, LAST)] = b'1';
    let mut corridor = Vec::new();
    Scratch::new(Variant::default()).find_path(Problem::Maze, maze.grid(), &mut corridor);

    maze.cells_mut().fill(WALL);
    corridor.iter().for_each(|&cell| maze[cell] = b'.');
    corridor.iter().zip(b"fEdCbA0").for_each(|(&cell, &item)| maze[cell] = item);
    corridor.iter().rev().zip(b"1FeDcBa").for_each(|(&cell, &item)| maze[cell] = item);
    maze
}
