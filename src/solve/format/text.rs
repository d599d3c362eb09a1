//! Appends strings, numbers and paths to a byte buffer, faster than `write!` would.

use gridrush_engines::Cell;

/// The ASCII digits of every number below 10,000, packed into a `u32`. The first digit is in the lowest byte,
/// and unused bytes are zero.
static DIGITS: [u32; 10_000] = {
    let mut digits = [0; 10_000];
    let mut number = 0;
    while number < digits.len() {
        let last = b'0' as u32 + (number % 10) as u32;
        digits[number] = if number < 10 { last } else { digits[number / 10] | last << (8 * number.ilog10()) };
        number += 1;
    }
    digits
};

const MINUS_ONE: u32 = u32::from_le_bytes(*b"-1\0\0");

pub struct Text<'a>(pub &'a mut Vec<u8>);

impl Text<'_> {
    #[inline(always)]
    pub fn put(&mut self, text: &str) -> &mut Self {
        self.0.extend_from_slice(text.as_bytes());
        self
    }

    #[inline(always)]
    pub fn number(&mut self, number: u64) -> &mut Self {
        match small(number) {
            Some(digits) => self.put_digits(digits),
            None => self.put(itoa::Buffer::new().format(number)),
        }
    }

    #[inline(always)]
    pub fn moves(&mut self, moves: Option<u32>) -> &mut Self {
        // Choose between the digits and `-1` without a branch, because the CPU cannot predict whether a small
        // board has a path.
        let Some(digits) = small(moves.unwrap_or(0).into()) else {
            return self.number(moves.unwrap_or(0).into());
        };
        self.put_digits(std::hint::select_unpredictable(moves.is_some(), digits, MINUS_ONE))
    }

    #[inline(always)]
    fn put_digits(&mut self, digits: u32) -> &mut Self {
        let end = self.0.len() + length_of(digits);
        self.0.extend_from_slice(&digits.to_le_bytes());
        self.0.truncate(end);
        self
    }

    /// Appends `before[0]`, the row, `before[1]` and the column for each cell. Each `before` string must be
    /// at most four bytes long.
    #[inline(always)]
    pub fn cells(&mut self, cells: &[Cell], before: [&str; 2]) -> &mut Self {
        const AT_ONCE: usize = 32;
        // Format into a stack buffer, to avoid a `Vec` capacity check and length update for every number.
        // Each number needs at most 24 bytes: 20 digits and a 4-byte prefix.
        let mut buffer = [0; AT_ONCE * 2 * 24];
        for some in cells.chunks(AT_ONCE) {
            let mut end = 0;
            for cell in some {
                end = spell(&mut buffer, end, before[0], cell.row as u64);
                end = spell(&mut buffer, end, before[1], cell.col as u64);
            }
            self.0.extend_from_slice(&buffer[..end]);
        }
        self
    }
}

/// Writes `before` and then `number` into `buffer` at offset `at`. Returns the offset just past the number.
#[inline(always)]
fn spell(buffer: &mut [u8], at: usize, before: &str, number: u64) -> usize {
    if let Some(digits) = small(number) {
        let word = before.bytes().rfold(u64::from(digits), |word, byte| word << 8 | u64::from(byte));
        buffer[at..at + 8].copy_from_slice(&word.to_le_bytes());
        return at + before.len() + length_of(digits);
    }
    [before, itoa::Buffer::new().format(number)].into_iter().fold(at, |at, text| {
        buffer[at..at + text.len()].copy_from_slice(text.as_bytes());
        at + text.len()
    })
}

/// The number's entry in [`DIGITS`], if it has one.
#[inline(always)]
fn small(number: u64) -> Option<u32> {
    DIGITS.get(usize::try_from(number).ok()?).copied()
}

#[inline(always)]
fn length_of(digits: u32) -> usize {
    1 + (digits | 1).ilog2() as usize / 8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_on_both_sides_of_the_table_are_spelt_as_by_the_standard_library() {
        let cells: Vec<Cell> = (0..12_000).map(|row| Cell::new(row, usize::MAX >> (row % 64))).collect();
        let mut text = Vec::new();
        Text(&mut text).cells(&cells, ["],[", ","]).number(9999).put(" ").number(10_000);
        for moves in [None, Some(0), Some(9999), Some(10_000)] {
            Text(&mut text).put(" ").moves(moves);
        }
        let expected: String = cells.iter().map(|cell| format!("],[{},{}", cell.row, cell.col)).collect();
        assert!(text == format!("{expected}9999 10000 -1 0 9999 10000").as_bytes());
    }
}
