//! Reads a program's answers the way a contest judge does: as words separated by any white space. The text is
//! UTF-8, or UTF-16 if it starts with a UTF-16 byte-order mark.

use std::io::{self, BufReader, Bytes, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// Words are truncated to this many bytes. Every valid answer is much shorter.
const LONGEST_WORD: usize = 40;

/// Splits a program's output, or a file of answers, into words.
pub struct Words<R> {
    bytes: Bytes<BufReader<DecodeReaderBytes<R, Vec<u8>>>>,
    line: u64,
}

pub struct Word {
    /// The word, with anything unprintable escaped.
    pub text: String,
    /// The number of the line that contains the word, counted from 1.
    pub line: u64,
    /// Whether the word is followed by white space. If not, the word may be incomplete, because the program
    /// may have died while writing it.
    pub is_closed: bool,
}

impl<R: Read> Words<R> {
    pub fn new(output: R) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(output);
        Self { bytes: BufReader::new(decoded).bytes(), line: 1 }
    }

    pub fn next_word(&mut self) -> io::Result<Option<Word>> {
        let mut letters = Vec::new();
        let mut line = self.line;
        let mut is_closed = false;
        while !is_closed && let Some(byte) = self.bytes.next().transpose()? {
            if byte.is_ascii_whitespace() {
                self.line += u64::from(byte == b'\n');
                is_closed = !letters.is_empty();
            } else if letters.len() < LONGEST_WORD {
                letters.push(byte);
                line = self.line;
            }
        }
        let text = String::from_utf8_lossy(&letters).escape_debug().to_string();
        Ok((!letters.is_empty()).then_some(Word { text, line, is_closed }))
    }
}

/// Compares `output` with `copies` repetitions of the `expected` answers. Returns the first mismatch as a
/// phrase to print after the program's name, such as "gave no answer to case 1", or `None` if all answers
/// match.
pub fn first_mistake(expected: &str, copies: u32, output: &[u8]) -> io::Result<Option<String>> {
    if output.len() == expected.len() * copies as usize
        && output.chunks(expected.len().max(1)).all(|copy| copy == expected.as_bytes())
    {
        return Ok(None);
    }
    let mut given = Words::new(output);
    for _ in 0..copies {
        let mut right_answers = Words::new(expected.as_bytes());
        let mut case = 0u64;
        while let Some(Word { text: right, .. }) = right_answers.next_word()? {
            case += 1;
            match given.next_word()? {
                Some(word) if word.text == right => {}
                Some(word) => {
                    return Ok(Some(format!("answered \"{}\" to case {case}, not {right}", word.text)));
                }
                None => return Ok(Some(format!("gave no answer to case {case}"))),
            }
        }
    }
    Ok(given.next_word()?.map(|word| format!("printed \"{}\" after the last answer", word.text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spacing_and_encoding_may_differ() {
        let outputs: [(&[u8], _, _); 9] = [
            (b"3\n-1\n", 1, None),
            (b" 3\r\n\r\n-1", 1, None),
            (b"\xef\xbb\xbf3\n-1\n", 1, None),
            (b"\xff\xfe3\0\n\0-\x001\0", 1, None),
            (b"3\n-1\n3\n-1\n", 2, None),
            (b"3\n-1\n3\n-2\n", 2, Some(r#"answered "-2" to case 2, not -1"#)),
            (b"3\n-1\n", 2, Some("gave no answer to case 1")),
            (b"", 1, Some("gave no answer to case 1")),
            (b"3\n-1\n\x1b", 1, Some(r#"printed "\u{1b}" after the last answer"#)),
        ];
        for (output, copies, mistake) in outputs {
            assert_eq!(first_mistake("3\n-1\n", copies, output).unwrap().as_deref(), mistake, "{output:?}");
        }
    }
}
