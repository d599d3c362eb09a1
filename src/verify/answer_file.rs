//! A file of answers, held against the cases.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gridrush_harness::command::{Word, Words};

use super::{Case, Checker, Finding};

/// A judge's output file.
pub struct AnswerFile {
    name: String,
    words: Words<File>,
}

impl AnswerFile {
    pub fn open(path: &Path) -> Result<Self> {
        let name = crate::input::Source::file(path).name;
        let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
        Ok(Self { name, words: Words::new(file) })
    }

    /// The next answer, and words that say what and where it is.
    fn next_answer(&mut self) -> Result<Option<(Word, String)>> {
        let name = &self.name;
        let Some(word) = self.words.next_word().with_context(|| format!("cannot read {name}"))? else {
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

impl Checker for AnswerFile {
    fn check(&mut self, case: &Case) -> Result<Option<Finding>> {
        let claim = match self.next_answer()? {
            Some((word, _)) if case.is_answered_by(&word.text) => return Ok(None),
            Some((_, claim)) => claim,
            None => format!("{} has ended", self.name),
        };
        Ok(Some(Finding::in_case(case, format_args!("the answer is {}, but {claim}", case.answer()))))
    }

    fn finish(&mut self) -> Result<Option<Finding>> {
        Ok(self.next_answer()?.map(|(_, claim)| Finding::in_general(format!("{claim} after the last case"))))
    }
}
