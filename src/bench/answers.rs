//! Holds a process's output against the reference.

use std::fmt::Write;

/// The right answers to a dataset, as `solve` prints them.
#[derive(Default)]
pub struct Answers(String);

impl Answers {
    pub fn push(&mut self, moves: Option<u32>) {
        let _ = writeln!(self.0, "{}", moves.map_or(-1, i64::from));
    }

    /// The first way in which `output` is not the answers `copies` times over, as a phrase to follow a name.
    /// Like a judge, it does not mind how the answers are spaced.
    pub fn mistake_in(&self, output: &[u8], copies: u32) -> Option<String> {
        let reference = self.0.as_bytes();
        if output.len() == reference.len() * copies as usize
            && output.chunks(reference.len().max(1)).all(|copy| copy == reference)
        {
            return None;
        }
        let mut given = output.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty());
        for (case, right) in (0..copies).flat_map(|_| (1u64..).zip(self.0.lines())) {
            match given.next() {
                Some(word) if word == right.as_bytes() => {}
                Some(word) => return Some(format!("answered {} to case {case}, not {right}", shown(word))),
                None => return Some(format!("gave no answer to case {case}")),
            }
        }
        given.next().map(|word| format!("printed {} after the last answer", shown(word)))
    }
}

fn shown(word: &[u8]) -> String {
    format!("\"{}\"", word[..word.len().min(24)].escape_ascii())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spacing_may_differ() {
        let mut answers = Answers::default();
        answers.push(Some(3));
        answers.push(None);
        for (output, copies, mistake) in [
            ("3\n-1\n", 1, None),
            (" 3\r\n\r\n-1", 1, None),
            ("3\n-1\n3\n-1\n", 2, None),
            ("3\n-1\n3\n-2\n", 2, Some(r#"answered "-2" to case 2, not -1"#)),
            ("3\n-1\n", 2, Some("gave no answer to case 1")),
            ("", 1, Some("gave no answer to case 1")),
            ("3\n-1\n\x1b", 1, Some(r#"printed "\x1b" after the last answer"#)),
        ] {
            assert_eq!(answers.mistake_in(output.as_bytes(), copies).as_deref(), mistake, "{output:?}");
        }
    }
}
