//! Someone's answers, read as a judge reads them: word by word, whatever the white space.

use std::fs::File;
use std::io::{self, BufReader, Bytes, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::{Case, Finding, Witness};

/// No answer is nearly as long, so the rest of a word is not worth keeping.
const LONGEST_WORD: usize = 40;

pub struct Transcript {
    bytes: Bytes<BufReader<DecodeReaderBytes<File, Vec<u8>>>>,
    line: u64,
}

pub struct Word {
    /// With anything unprintable escaped.
    pub text: String,
    pub line: u64,
    /// Whether white space follows. A program that died may have written only half of its last word.
    pub is_closed: bool,
}

impl Word {
    pub fn answers(&self, case: &Case) -> bool {
        self.text == case.answer().to_string()
    }
}

impl Transcript {
    pub fn new(file: File) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
        Self { bytes: BufReader::new(decoded).bytes(), line: 1 }
    }

    pub fn next_word(&mut self) -> io::Result<Option<Word>> {
        let (mut letters, mut line, mut is_closed) = (Vec::new(), self.line, false);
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

/// A judge's output file.
pub struct AnswerFile {
    name: String,
    transcript: Transcript,
}

impl AnswerFile {
    pub fn open(path: &Path) -> Result<Self> {
        let name = crate::input::Source::file(path).name;
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, transcript: Transcript::new(file) })
    }

    /// The next answer, and words that say what and where it is.
    fn next_answer(&mut self) -> Result<Option<(Word, String)>> {
        let name = &self.name;
        let Some(word) = self.transcript.next_word().with_context(|| format!("cannot read {name}"))? else {
            return Ok(None);
        };
        let Word { text, line, .. } = &word;
        ensure!(
            text.parse::<i128>().is_ok(),
            "{name}:{line}: expected a number of moves or -1, found `{text}`"
        );
        let claim = format!("{name}:{line} says {text}");
        Ok(Some((word, claim)))
    }
}

impl Witness for AnswerFile {
    fn hear(&mut self, case: &Case) -> Result<Option<Finding>> {
        let claim = match self.next_answer()? {
            Some((word, _)) if word.answers(case) => return Ok(None),
            Some((_, claim)) => claim,
            None => format!("{} has ended", self.name),
        };
        Ok(Some(Finding::in_case(case, format_args!("the answer is {}, but {claim}", case.answer()))))
    }

    fn dismiss(&mut self) -> Result<Option<Finding>> {
        Ok(self.next_answer()?.map(|(_, claim)| Finding::in_general(format!("{claim} after the last case"))))
    }
}
