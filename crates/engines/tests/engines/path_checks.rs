//! Tests of each problem's `check_path`, which checks a path move by move against the rules.

use gridrush_engines::{Board, Cell, Descriptor, Problem};

#[test]
fn each_rule_of_the_queen_is_enforced() {
    let board = Board::drawn(
        "SX..
             X...
             ..XF",
    );
    let paths: [(&[(usize, usize)], &str); 9] = [
        (&[(0, 0), (1, 1), (1, 3), (2, 3)], "legal"),
        (&[], "it does not begin at the start"),
        (&[(1, 3), (2, 3)], "it does not begin at the start"),
        (&[(0, 0), (1, 1), (1, 4)], "move 2 leaves the board"),
        (&[(0, 0), (2, 3)], "move 1 is not along a row, column or diagonal"),
        (&[(0, 0), (0, 0)], "move 1 is not along a row, column or diagonal"),
        (&[(0, 0), (0, 3), (2, 3)], "move 1 runs into a wall"),
        (&[(0, 0), (2, 2), (2, 3)], "move 1 runs into a wall"),
        (&[(0, 0), (1, 1)], "it does not end at the finish"),
    ];
    for (path, verdict) in paths {
        let path: Vec<Cell> = path.iter().map(|&(row, col)| Cell::new(row, col)).collect();
        assert_eq!(
            (Descriptor::of(Problem::Queen).check_path)(board.grid(), &path).err().unwrap_or("legal".into()),
            verdict
        );
    }
}

#[test]
fn a_king_moves_as_the_queen_does_but_one_cell_far() {
    let board = Board::drawn("SX.. X.XF");
    let paths: [(&[(usize, usize)], &str); 4] = [
        (&[(0, 0), (1, 1), (0, 2), (1, 3)], "legal"),
        (&[(0, 0), (1, 1), (1, 3)], "move 2 is not a step to a neighbouring cell"),
        (&[(0, 0), (0, 1), (0, 2), (1, 3)], "move 1 runs into a wall"),
        (&[(0, 0), (1, 1)], "it does not end at the finish"),
    ];
    for (path, verdict) in paths {
        let path: Vec<Cell> = path.iter().map(|&(row, col)| Cell::new(row, col)).collect();
        let fault = (Descriptor::of(Problem::King).check_path)(board.grid(), &path).err();
        assert_eq!(fault.as_deref().unwrap_or("legal"), verdict);
    }
}

fn verdict(maze: &str, columns: &[usize]) -> String {
    let path: Vec<Cell> = columns.iter().map(|&col| Cell::new(0, col)).collect();
    (Descriptor::of(Problem::Maze).check_path)(Board::drawn(maze).grid(), &path).err().unwrap_or_default()
}

#[test]
fn a_key_opens_every_door_of_its_letter() {
    assert_eq!(verdict("a0AA1", &[1, 0, 1, 2, 3, 4]), "");
}

#[test]
fn a_door_needs_its_own_key() {
    assert_eq!(verdict("a0A1", &[1, 2, 3]), "move 1 enters a door without its key");
    assert_eq!(verdict("0bA1", &[0, 1, 2, 3]), "move 2 enters a door without its key");
}

#[test]
fn a_move_is_one_step_over_the_floor() {
    assert_eq!(verdict("0.1", &[0, 2]), "move 1 is not a step to a neighbouring cell");
    assert_eq!(verdict("10", &[1, 2]), "move 1 is not a step to a neighbouring cell");
    assert_eq!(verdict("0#1", &[0, 1, 2]), "move 1 runs into a wall");
}

#[test]
fn a_path_runs_from_the_start_to_an_exit() {
    assert_eq!(verdict("0.1", &[]), "it does not begin at the start");
    assert_eq!(verdict("0.1", &[1, 2]), "it does not begin at the start");
    assert_eq!(verdict("0.1", &[0, 1]), "it does not end at an exit");
}
