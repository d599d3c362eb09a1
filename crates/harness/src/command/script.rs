//! Turns a user's command line into a process that runs it on a dataset.
//!
//! The dataset's path is never inserted into the text that the shell parses. It is passed in an environment
//! variable, and `{}` is replaced with a reference to that variable, so a file name cannot be interpreted as
//! shell syntax.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Shell;

const PLACEHOLDER: &str = "{}";
/// The escape sequence for a literal `{}`.
const ESCAPED: &str = "{{}}";
const VARIABLE: &str = "GRIDRUSH_DATASET";

/// A command line in which `{}` stands for the dataset's path, and `{{}}` for a literal `{}`. If the command
/// line has no `{}`, the dataset is passed on standard input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script {
    text: String,
    shell: Shell,
}

impl FromStr for Script {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.trim().is_empty() { Err("the command is empty") } else { Ok(Self::new(text.to_owned())) }
    }
}

impl Script {
    pub(crate) fn new(text: String) -> Self {
        Self { text, shell: Shell::Default }
    }

    /// Sets the shell that runs the command line. With `Shell::None`, this fails unless the command line can
    /// be split into one or more words.
    pub fn in_shell(self, shell: Shell) -> anyhow::Result<Self> {
        let has_words = shlex::split(&self.text).is_some_and(|words| !words.is_empty());
        anyhow::ensure!(shell != Shell::None || has_words, "cannot split {:?} into words", self.text);
        Ok(Self { shell, ..self })
    }

    /// The command line as it was typed.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn shell(&self) -> &Shell {
        &self.shell
    }

    /// Returns whether the command line contains an unescaped `{}`, to be replaced with the dataset's path.
    pub fn has_placeholder(&self) -> bool {
        self.text.split(ESCAPED).any(|piece| piece.contains(PLACEHOLDER))
    }

    /// Builds the process that runs this script on `dataset`, or with no input if `dataset` is `None`.
    pub fn process(&self, dataset: Option<&Path>) -> io::Result<Command> {
        dataset.map_or_else(|| Ok(self.alone()), |dataset| self.on(dataset))
    }

    /// Builds the process that runs this script without a dataset. Any `{}` is left unchanged.
    fn alone(&self) -> Command {
        let mut process = self.shell.process(&self.text).unwrap_or_else(|| self.direct(|word| word.into()));
        process.stdin(Stdio::null());
        process
    }

    /// The process that runs this script on `dataset`.
    pub fn on(&self, dataset: &Path) -> io::Result<Command> {
        let input = if self.has_placeholder() { Stdio::null() } else { File::open(dataset)?.into() };
        // Use an absolute path, which cannot be mistaken for an option and stays valid if the script runs
        // `cd`.
        let path = std::path::absolute(dataset)?;
        let in_shell = self.shell.process(&substitute(&self.text));
        let mut process = in_shell.unwrap_or_else(|| self.direct(|word| with_path(word, &path)));
        process.env(VARIABLE, path).stdin(input);
        Ok(process)
    }

    /// Formats the command line with the path of `dataset` filled in, for use in messages.
    pub fn as_run(&self, dataset: Option<&Path>) -> String {
        let Some(path) = dataset else { return self.text.clone() };
        let shown = with_path(&self.text, path).to_string_lossy().into_owned();
        if self.has_placeholder() { shown } else { format!("{shown} < {}", path.display()) }
    }

    /// Builds a process directly from the script's words, without a shell. `argument` converts each word.
    fn direct(&self, argument: impl Fn(&str) -> OsString) -> Command {
        let words = shlex::split(&self.text).unwrap_or_default();
        let mut arguments = words.iter().map(|word| argument(word));
        let mut process = Command::new(arguments.next().unwrap_or_default());
        process.args(arguments);
        process
    }
}

/// Returns `text` with each `{}` replaced by `path`, and each `{{}}` by `{}`.
fn with_path(text: &str, path: &Path) -> OsString {
    let fill =
        |piece: &str| piece.split(PLACEHOLDER).map(OsString::from).collect::<Vec<_>>().join(path.as_os_str());
    text.split(ESCAPED).map(fill).collect::<Vec<_>>().join(PLACEHOLDER.as_ref())
}

/// Replaces each `{}` with a reference to `VARIABLE`. The reference is quoted to suit the surrounding quotes,
/// so that the shell never splits the path into several words.
#[cfg(not(windows))]
fn substitute(script: &str) -> String {
    let mut result = String::new();
    // A stack of the quotes and brackets that are open. A stack is needed because quoting nests: in `"$(cat
    // {})"`, the outer quotes do not apply inside `$(...)`.
    let mut open = Vec::new();
    let mut chars = script.chars().peekable();
    while let Some(char) = chars.next() {
        let inside = open.last().copied();
        if char == '{' && chars.clone().take(3).eq(ESCAPED[1..].chars()) {
            result += PLACEHOLDER;
            chars.nth(2);
            continue;
        } else if char == '{' && chars.next_if_eq(&'}').is_some() {
            result += &match inside {
                Some('\'') => format!("'\"${VARIABLE}\"'"),
                Some('"') => format!("${{{VARIABLE}}}"),
                _ => format!("\"${VARIABLE}\""),
            };
            continue;
        }
        result.push(char);
        match (inside, char) {
            (Some('\''), '\'') | (Some('"'), '"') | (Some('`'), '`') | (Some('('), ')') => drop(open.pop()),
            (Some('\''), _) | (Some('"'), '\'' | '(') => {}
            (_, '\\') => result.extend(chars.next()),
            (_, '$') if chars.peek() == Some(&'(') => {
                result.extend(chars.next());
                open.push('(');
            }
            (_, '\'' | '"' | '`' | '(') => open.push(char),
            _ => {}
        }
    }
    result
}

/// Replaces each `{}` with a reference to `VARIABLE`, and adds double quotes unless the `{}` is already
/// inside some.
#[cfg(windows)]
fn substitute(script: &str) -> String {
    let forms = [format!("\"%{VARIABLE}%\""), format!("%{VARIABLE}%")];
    let pieces = script.split('"').zip(forms.iter().cycle());
    let fill = |piece: &str, form: &str| {
        piece.split(ESCAPED).map(|part| part.replace(PLACEHOLDER, form)).collect::<Vec<_>>().join(PLACEHOLDER)
    };
    pieces.map(|(piece, form)| fill(piece, form)).collect::<Vec<_>>().join("\"")
}
