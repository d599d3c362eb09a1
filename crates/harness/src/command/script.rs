//! A user's command line, run by the platform's shell.
//!
//! The dataset's path never becomes part of the script. It travels in an environment variable, and `{}`
//! becomes a reference to that variable, so no file name can be read as shell syntax.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const PLACEHOLDER: &str = "{}";
/// This stands for a `{}` that is meant as it is.
const ESCAPED: &str = "{{}}";
const VARIABLE: &str = "GRIDRUSH_DATASET";

/// A command line in which `{}` stands for a dataset's path, and `{{}}` for `{}`. Without a path, the dataset is standard
/// input.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Script(String);

impl FromStr for Script {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.trim().is_empty() { Err("the command is empty") } else { Ok(Self(text.to_owned())) }
    }
}

impl Script {
    pub(crate) fn new(text: String) -> Self {
        Self(text)
    }

    /// The command line as it was typed.
    pub fn text(&self) -> &str {
        &self.0
    }

    /// The process that runs this script without a dataset. A `{}` stays as it is.
    pub fn alone(&self) -> Command {
        let mut process = shell(&self.0);
        process.stdin(Stdio::null());
        process
    }

    /// The process that runs this script on `dataset`.
    pub fn on(&self, dataset: &Path) -> io::Result<Command> {
        let has_placeholder = self.0.split(ESCAPED).any(|piece| piece.contains(PLACEHOLDER));
        let input = if has_placeholder { Stdio::null() } else { File::open(dataset)?.into() };
        let mut process = shell(&substitute(&self.0));
        // An absolute path cannot be taken for an option, and survives a `cd`.
        process.env(VARIABLE, std::path::absolute(dataset)?).stdin(input);
        Ok(process)
    }
}

#[cfg(not(windows))]
fn shell(script: &str) -> Command {
    let mut process = Command::new("/bin/sh");
    process.arg("-c").arg(script);
    process
}

#[cfg(windows)]
fn shell(script: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut process = Command::new("cmd");
    process.raw_arg(format!("/D /S /C \"{script}\""));
    process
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
