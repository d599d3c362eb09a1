//! Compares the answers in a file with the correct answers.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::{Checker, Finding, SolvedCase};
use crate::files::{self, ReadObserver};
use crate::input::{InputRemark, Line, Pieces};

/// The maximum number of bytes of a word that an error message quotes.
const LONGEST_WORD: usize = 40;

/// A file of expected answers: numbers separated by any white space. It may use the same text encodings and
/// compression formats as a dataset.
pub struct AnswerFile {
    name: String,
    pieces: Pieces,
    /// The 1-based line number of the next word.
    line: u64,
    /// The first answer, which `open` reads ahead. It is `None` after it has been consumed.
    first: Option<AnswerWord>,
}

struct AnswerWord {
    /// The word, with unprintable characters escaped.
    text: String,
    line: u64,
}

impl AnswerWord {
    fn is_number(&self) -> bool {
        self.text.parse::<i128>().is_ok()
    }
}

impl AnswerFile {
    pub fn open(path: &Path, observer: &dyn ReadObserver) -> Result<Self> {
        let name = files::source_of(path).name;
        let pieces = Pieces::new(files::bytes_of(path)?).map_err(|cause| anyhow!("{name}:1: {cause}"))?;
        let mut file = Self { name, pieces, line: 1, first: None };
        file.first = file.next_word()?;
        if let Some(title) = file.first.take_if(|word| !word.is_number()) {
            file.first = Some(file.skip_title(&title)?);
            observer
                .remark(&InputRemark::Warning(format!("{}:{}: skipped the title", file.name, title.line)));
        }
        Ok(file)
    }

    /// Skips lines until one begins with a number, and returns that number as the first answer.
    fn skip_title(&mut self, title: &AnswerWord) -> Result<AnswerWord> {
        let mut last_line = title.line;
        while let Some(word) = self.next_word()? {
            if word.line > last_line && word.is_number() {
                return Ok(word);
            }
            last_line = word.line;
        }
        Err(self.no_number(title))
    }

    fn next_word(&mut self) -> Result<Option<AnswerWord>> {
        let mut fence_line = None;
        loop {
            let line = self.line;
            let piece = self.pieces.next_word().map_err(|cause| anyhow!("{}:{line}: {cause}", self.name))?;
            let Some(last) = piece.last() else { return Ok(None) };
            self.line += u64::from(b"\r\n".contains(last));
            let unpadded = Line::at(piece.trim_ascii_end(), 0);
            if unpadded.is_fence() {
                fence_line = Some(line);
            } else if !unpadded.content.is_empty() && fence_line != Some(line) {
                let start = &unpadded.content[..unpadded.content.len().min(LONGEST_WORD)];
                return Ok(Some(AnswerWord {
                    text: String::from_utf8_lossy(start).escape_debug().to_string(),
                    line,
                }));
            }
        }
    }

    fn next_answer(&mut self) -> Result<Option<AnswerWord>> {
        match self.first.take().map_or_else(|| self.next_word(), |word| Ok(Some(word)))? {
            Some(word) if !word.is_number() => Err(self.no_number(&word)),
            answer => Ok(answer),
        }
    }

    fn no_number(&self, word: &AnswerWord) -> anyhow::Error {
        anyhow!("{}:{}: expected a number of moves or -1, found `{}`", self.name, word.line, word.text)
    }

    fn claim(&self, word: &AnswerWord) -> String {
        format!("{}:{} says {}", self.name, word.line, word.text)
    }
}

impl Checker for AnswerFile {
    fn check(&mut self, case: &SolvedCase) -> Result<Option<Finding>> {
        let claim = match self.next_answer()? {
            Some(word) if case.is_answered_by(&word.text) => return Ok(None),
            Some(word) => self.claim(&word),
            None => format!("{} has ended", self.name),
        };
        Ok(Some(Finding::in_case(case, format_args!("the answer is {}, but {claim}", case.answer()))))
    }

    fn finish(&mut self) -> Result<Option<Finding>> {
        Ok(self
            .next_answer()?
            .map(|word| Finding::in_general(format!("{} after the last case", self.claim(&word)))))
    }
}
