//! A contestant's solution to the queen problem, which makes the mistake that its argument names.
//! It reads the judge's format: a count, then the cases.

use std::collections::VecDeque;

fn main() {
    let mistake = std::env::args().nth(1).unwrap_or_default();
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    for _ in 0..words.next().unwrap().parse().unwrap() {
        let rows = words.next().unwrap().parse().unwrap();
        let board: Vec<&[u8]> = words.by_ref().skip(1).take(rows).map(str::as_bytes).collect();
        match solve(&board, &mistake) {
            Some(moves) if mistake == "answers-in-16-bits" => println!("{}", moves as u16),
            Some(100_000..) if mistake == "infinity-is-100000" => println!("-1"),
            Some(moves) => println!("{moves}"),
            None if mistake == "crashes-without-a-way" => std::process::abort(),
            None => println!("-1"),
        }
    }
}

fn solve(board: &[&[u8]], mistake: &str) -> Option<u32> {
    let at = |row: usize, col: usize| *board.get(row).and_then(|cells| cells.get(col)).unwrap_or(&b'X');
    let row = board.iter().position(|cells| cells.contains(&b'S'))?;
    let col = board[row].iter().position(|&cell| cell == b'S')?;
    let mut distance = vec![vec![None; board[0].len()]; board.len()];
    distance[row][col] = Some(0);
    let mut queue = VecDeque::from([(row, col, 0)]);
    while let Some((from_row, from_col, moves)) = queue.pop_front() {
        if at(from_row, from_col) == b'F' {
            return Some(moves);
        }
        for (down, right) in [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)] {
            let mut row = from_row;
            let mut col = from_col;
            for length in 1.. {
                let beside = [at(row.wrapping_add_signed(down), col), at(row, col.wrapping_add_signed(right))];
                row = row.wrapping_add_signed(down);
                col = col.wrapping_add_signed(right);
                if at(row, col) == b'X'
                    || (beside == [b'X'; 2] && mistake == "no-slipping-between-walls")
                    || (length > board.len() && mistake == "rays-as-long-as-the-rows")
                {
                    break;
                }
                match distance[row][col] {
                    None => {
                        distance[row][col] = Some(moves + 1);
                        queue.push_back((row, col, moves + 1));
                    }
                    Some(_) if mistake == "never-stops" => {}
                    Some(known) if known <= moves || mistake == "stops-at-any-visited-cell" => break,
                    Some(_) => {}
                }
            }
        }
    }
    None
}
