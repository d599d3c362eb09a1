//! A contestant's solution to the maze problem, which makes the mistake that its argument names.
//! It reads the judge's format: one case, with no count.

use std::collections::{HashSet, VecDeque};

fn main() {
    let mistake = std::env::args().nth(1).unwrap_or_default();
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let rows: Vec<&str> = input.split_whitespace().skip(2).collect();
    // A wall after each row keeps a step from wrapping round.
    let mut cells = rows.join("#").into_bytes();
    match mistake.as_str() {
        "one-key-per-letter" => forget_repeats(&mut cells, b"abcdef"),
        "one-door-per-letter" => forget_repeats(&mut cells, b"ABCDEF"),
        "one-exit" => forget_repeats(&mut cells, b"1"),
        "five-letters" => cells.iter_mut().filter(|cell| b"fF".contains(cell)).for_each(|cell| *cell = b'.'),
        "rows-wrap-round" => cells = rows.concat().into_bytes(),
        _ => {}
    }
    let width = rows[0].len() as isize + isize::from(mistake != "rows-wrap-round");
    let moves = solve(&cells, width, &mistake).filter(|&moves| mistake != "infinity-is-10000" || moves < 10_000);
    println!("{}", moves.unwrap_or(-1));
}

/// As if one variable held the place of each symbol.
fn forget_repeats(cells: &mut [u8], symbols: &[u8]) {
    for symbol in symbols {
        cells.iter_mut().filter(|cell| *cell == symbol).skip(1).for_each(|cell| *cell = b'.');
    }
}

fn solve(cells: &[u8], width: isize, mistake: &str) -> Option<i32> {
    let start = cells.iter().position(|&cell| cell == b'0')?;
    let mut visited = HashSet::from([(start, 0)]);
    let mut queue = VecDeque::from([(start, 0_u32, 0)]);
    let mut keys_seen: Vec<Option<u32>> = vec![None; cells.len()];
    let mut taken = HashSet::new();
    // Without cycles, a depth-first search would do.
    while let Some((from, mut held, moves)) =
        if mistake == "no-cycles" { queue.pop_back() } else { queue.pop_front() }
    {
        for to in [-width, -1, 1, width].map(|step| from.wrapping_add_signed(step)) {
            let keys = match *cells.get(to).unwrap_or(&b'#') {
                b'#' => continue,
                b'0' if mistake == "start-is-a-wall" => continue,
                b'1' => return Some(moves + 1),
                b'a'..=b'f' if mistake == "keys-vanish" && !taken.insert(to) => held,
                key @ b'a'..=b'f' if mistake == "keys-toggle" => held ^ 1 << (key - b'a'),
                key @ b'a'..=b'f' => held | 1 << (key - b'a'),
                door @ b'A'..=b'F' => match (held & 1 << (door - b'A'), mistake) {
                    (0, "every-door-has-a-key") if !cells.contains(&door.to_ascii_lowercase()) => held,
                    (0, _) => continue,
                    (key, "doors-use-up-keys") => held - key,
                    _ => held,
                },
                _ => held,
            };
            if keys != held && mistake == "restarts-at-each-key" {
                queue = VecDeque::from([(to, keys, moves + 1)]);
                break;
            }
            if mistake == "key-leaks-to-siblings" {
                held = keys;
            }
            let is_covered = keys_seen[to].is_some_and(|seen| match mistake {
                "visited-by-union-of-keys" => keys & !seen == 0,
                "visited-by-greatest-mask" => keys <= seen,
                _ => false,
            });
            if is_covered || (mistake == "queue-of-100000" && visited.len() > 100_000) {
                continue;
            }
            keys_seen[to] = Some(keys | keys_seen[to].filter(|_| mistake == "visited-by-union-of-keys").unwrap_or(0));
            if visited.insert((to, if mistake == "visited-by-key-count" { keys.count_ones() } else { keys }))
            {
                queue.push_back((to, keys, moves + 1));
            }
        }
    }
    None
}
