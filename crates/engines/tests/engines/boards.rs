//! Boards for the tests to solve.

use gridrush_engines::family::{BoardSpec, CaseRng, labyrinth};
use gridrush_engines::{Board, Cell, Problem};

/// Writes each character of `marks` to a different random cell.
fn mark(board: &mut Board, marks: &[u8], rng: &mut CaseRng) {
    let mut taken = Vec::new();
    for _ in 0..marks.len().min(board.rows() * board.cols()) {
        let free = std::iter::repeat_with(|| rng.below(board.rows() * board.cols()))
            .find(|cell| !taken.contains(cell));
        taken.extend(free);
    }
    taken.into_iter().zip(marks).for_each(|(cell, &mark)| board.cells_mut()[cell] = mark);
}

pub fn random(problem: Problem, rows: usize, cols: usize, rng: &mut CaseRng) -> Board {
    let mut board = Board::filled(rows, cols, b'.');
    let thin = rows.min(cols) < 3;
    let (walls, things): (usize, &[u8]) = match problem {
        Problem::Queen | Problem::King => (rng.pick(&[2, 10, 30, 45, 55]), b"Xx#"),
        _ => (rng.pick(&[5, 20, 35, 45]), rng.pick(&[&b"#"[..], b"###ABCDEF", b"####AaBbCDEFABCDEF"])),
    };
    for cell in board.cells_mut() {
        if rng.below(if thin { 40 * rows * cols } else { 100 }) < walls {
            *cell = rng.pick(things);
        }
    }
    let marks: &[&[u8]] = match problem {
        Problem::Queen | Problem::King => &[b"SF", b"sf"],
        _ => &[b"01", b"01aA", b"01abcdefABCDEF", b"0111aabbccddeeffABCDEFABCDEF", b"0abc"],
    };
    mark(&mut board, rng.pick(marks), rng);
    board
}

/// Calls `visit` with every board of this size over `alphabet` in which each character of `once` occurs
/// exactly once.
pub fn every_board(rows: usize, cols: usize, alphabet: &[u8], once: &[u8], mut visit: impl FnMut(&Board)) {
    let mut board = Board::filled(rows, cols, 0);
    for mut number in 0..alphabet.len().pow((rows * cols) as u32) {
        for cell in board.cells_mut() {
            *cell = alphabet[number % alphabet.len()];
            number /= alphabet.len();
        }
        if once.iter().all(|mark| board.cells_mut().iter().filter(|cell| *cell == mark).count() == 1) {
            visit(&board);
        }
    }
}

/// Builds a labyrinth that contains open square halls. The mix of corridors and halls makes `auto` switch
/// back and forth between methods.
pub fn halls_and_corridors(problem: Problem, case: u64) -> Board {
    let rng = &mut CaseRng::new(3, case);
    let sides = if case < 24 { 60..=190 } else { 17..=64 };
    let rows = rng.within(sides.clone());
    let cols = rng.within(sides);
    let hall = if case < 24 { 45 } else { rng.within(1..=12) };
    let mut board = labyrinth(BoardSpec { rows, cols, walls: 0 }, b'#', rng);
    for _ in 0..case % 4 {
        let top = rng.below(rows - hall);
        let left = rng.below(cols - hall);
        (0..hall * hall).for_each(|cell| board[Cell::new(top + cell / hall, left + cell % hall)] = b'.');
    }
    // A few gaps in the walls make loops.
    for _ in 0..case % 5 * 6 {
        board[Cell::new(rng.below(rows), rng.below(cols))] = b'.';
    }
    mark(&mut board, if problem == Problem::Maze { b"01aabbccdefABCDEF" } else { b"SF" }, rng);
    board
}

/// Builds a random tree of corridors that are not aligned to a lattice. Each step extends the newest cell,
/// except that `branching` percent of the steps extend a random cell. If `may_touch` is false, no two floor
/// cells touch only at a corner.
pub fn tree(rows: usize, cols: usize, branching: usize, may_touch: bool, rng: &mut CaseRng) -> Board {
    let mut board = Board::filled(rows, cols, b'#');
    let moved = |cell: Cell, down, right| {
        Cell::new(cell.row.wrapping_add_signed(down), cell.col.wrapping_add_signed(right))
    };
    let is_open = |board: &Board, cell| board.grid().get(cell) == Some(b'.');
    let mut growing = vec![Cell::new(rng.below(rows), rng.below(cols))];
    board[growing[0]] = b'.';
    while !growing.is_empty() {
        let index = if rng.below(100) < branching { rng.below(growing.len()) } else { growing.len() - 1 };
        let from = growing[index];
        let can_grow = |&(down, right): &(isize, isize)| {
            let next = moved(from, down, right);
            let ahead = moved(next, down, right);
            let has_open_side = |cell| {
                is_open(&board, moved(cell, right, down)) || is_open(&board, moved(cell, -right, -down))
            };
            board.grid().get(next) == Some(b'#')
                && !is_open(&board, ahead)
                && !has_open_side(next)
                && (may_touch || !has_open_side(ahead))
        };
        let steps: Vec<_> = [(0, 1), (1, 0), (0, -1), (-1, 0)].into_iter().filter(can_grow).collect();
        if steps.is_empty() {
            growing.remove(index);
        } else {
            let (down, right) = rng.pick(&steps);
            board[moved(from, down, right)] = b'.';
            growing.push(moved(from, down, right));
        }
    }
    board
}

/// Writes each character of `marks` to a different random floor cell, stopping if the floor cells run out.
pub fn mark_floor(board: &mut Board, marks: &[u8], rng: &mut CaseRng) {
    let mut floor: Vec<Cell> = board.grid().cells().filter(|it| it.1 == b'.').map(|it| it.0).collect();
    for &mark in marks.iter().take(floor.len()) {
        board[floor.swap_remove(rng.below(floor.len()))] = mark;
    }
}

/// Builds a board of walls with a single corridor that winds from top to bottom and turns at every cell. The
/// queen needs one move for nearly every cell of the corridor.
pub fn zigzag(rows: usize, cols: usize) -> Board {
    let mut board = Board::filled(rows, cols, b'#');
    for (band, top) in (0..rows - 2).step_by(3).enumerate() {
        (0..cols).for_each(|col| board[Cell::new(top + col % 2, col)] = b'.');
        let end = if band % 2 == 0 { cols - 1 } else { 0 };
        (top..top + 4).filter(|_| top + 5 < rows).for_each(|row| board[Cell::new(row, end)] = b'.');
    }
    board
}

/// Draws `picture` over the board's top left corner.
pub fn stamp(board: &mut Board, picture: &str) {
    Board::drawn(picture).grid().cells().for_each(|(cell, byte)| board[cell] = byte);
}
