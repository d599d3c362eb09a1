//! A user's command line, and the process that runs it on a dataset.
//!
//! The dataset's path never becomes part of the script. It travels in an environment variable, and `{}`
//! becomes a reference to that variable, so no file name can be read as shell syntax.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Shell;

const PLACEHOLDER: &str = "{}";
/// This stands for a `{}` that is meant as it is.
const ESCAPED: &str = "{{}}";
const VARIABLE: &str = "GRIDRUSH_DATASET";

/// A command line in which `{}` stands for a dataset's path, and `{{}}` for `{}`. Without a path, the dataset is standard
/// input.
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

    /// The same command line, for another shell. Without a shell, it must be a list of words.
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

    /// Whether it has a `{}` that a dataset's path replaces.
    pub fn has_placeholder(&self) -> bool {
        self.text.split(ESCAPED).any(|piece| piece.contains(PLACEHOLDER))
    }

    /// The process that runs this script on `dataset`, or without one.
    pub fn process(&self, dataset: Option<&Path>) -> io::Result<Command> {
        dataset.map_or_else(|| Ok(self.alone()), |dataset| self.on(dataset))
    }

    /// The process that runs this script without a dataset. A `{}` stays as it is.
    fn alone(&self) -> Command {
        let mut process = self.shell.process(&self.text).unwrap_or_else(|| self.direct(|word| word.into()));
        process.stdin(Stdio::null());
        process
    }

    /// The process that runs this script on `dataset`.
    pub fn on(&self, dataset: &Path) -> io::Result<Command> {
        let input = if self.has_placeholder() { Stdio::null() } else { File::open(dataset)?.into() };
        // An absolute path cannot be taken for an option, and survives a `cd`.
        let path = std::path::absolute(dataset)?;
        let in_shell = self.shell.process(&substitute(&self.text));
        let mut process = in_shell.unwrap_or_else(|| self.direct(|word| with_path(word, &path)));
        process.env(VARIABLE, path).stdin(input);
        Ok(process)
    }

    /// The command line as it is run on `dataset`, for a message.
    pub fn as_run(&self, dataset: Option<&Path>) -> String {
        let Some(path) = dataset else { return self.text.clone() };
        let shown = with_path(&self.text, path).to_string_lossy().into_owned();
        if self.has_placeholder() { shown } else { format!("{shown} < {}", path.display()) }
    }

    /// The process that the script's words name, without a shell.
    fn direct(&self, argument: impl Fn(&str) -> OsString) -> Command {
        let words = shlex::split(&self.text).unwrap_or_default();
        let mut arguments = words.iter().map(|word| argument(word));
        let mut process = Command::new(arguments.next().unwrap_or_default());
        process.args(arguments);
        process
    }
}

/// `text` with the path itself in place of each `{}`.
fn with_path(text: &str, path: &Path) -> OsString {
    let fill =
        |piece: &str| piece.split(PLACEHOLDER).map(OsString::from).collect::<Vec<_>>().join(path.as_os_str());
    text.split(ESCAPED).map(fill).collect::<Vec<_>>().join(PLACEHOLDER.as_ref())
}

/// Replaces each `{}` with the form of the variable that makes one word in the quoting around it.
#[cfg(not(windows))]
fn substitute(script: &str) -> String {
    let mut result = String::new();
    // The quotes and brackets that are open, innermost last: `"$(cat {})"` starts its quoting afresh.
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

/// Replaces each `{}` with the variable, in quotes unless it stands in quotes already.
#[cfg(windows)]
fn substitute(script: &str) -> String {
    let forms = [format!("\"%{VARIABLE}%\""), format!("%{VARIABLE}%")];
    let pieces = script.split('"').zip(forms.iter().cycle());
    let fill = |piece: &str, form: &str| {
        piece.split(ESCAPED).map(|part| part.replace(PLACEHOLDER, form)).collect::<Vec<_>>().join(PLACEHOLDER)
    };
    pieces.map(|(piece, form)| fill(piece, form)).collect::<Vec<_>>().join("\"")
}
