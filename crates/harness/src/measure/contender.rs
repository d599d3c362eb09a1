//! Contenders: external programs that the user supplies for comparison.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::str::FromStr;

use xxhash_rust::xxh3::xxh3_64;

use super::environment::is_tuning;
use super::privacy::without_folders;
use super::{Invocation, Program, hash_file};
use crate::command::Script;
use crate::record::{Role, Variant, plain_text};

/// An external program to time, as given by `--against NAME=COMMAND`.
#[derive(Clone, Debug)]
pub struct Contender {
    pub name: String,
    pub script: Script,
}

impl FromStr for Contender {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named =
            text.split_once('=').filter(|&(name, rest)| !name.trim().is_empty() && !is_unnamed(name, rest));
        let (name, command) = named.ok_or("expected NAME=COMMAND, such as mine='./solver {}'")?;
        Ok(Self { name: plain_text(name.trim()), script: command.parse()? })
    }
}

/// Guesses whether `name=rest` is really a command without a `NAME=` prefix, such as `prog --threads=1` or
/// `THREADS=1 prog`. A name may contain any character (`g++ -O3=./a.out` is valid), so the guess is based on
/// which words are runnable commands.
fn is_unnamed(name: &str, rest: &str) -> bool {
    let (before, after): (Vec<_>, Vec<_>) =
        (name.split_whitespace().collect(), rest.split_whitespace().collect());
    let is_plain = |word: &&str| word.chars().all(|char| char.is_alphanumeric() || "-_.,:%".contains(char));
    let is_value = || after.first().filter(|word| is_plain(word)).is_some_and(|word| !can_run(word));
    match before[..] {
        [variable] => is_tuning(variable) || (after.get(1).is_some_and(|word| can_run(word)) && is_value()),
        [program, .., flag] if can_run(program) => {
            is_value() || (flag.starts_with("--") && after.first().is_some_and(is_plain))
        }
        [_, .., flag] => flag.starts_with('-') && is_value(),
        [] => false,
    }
}

/// Returns whether `/bin/sh` finds a command called `word`. Returns true if `/bin/sh` itself cannot be
/// started.
fn can_run(word: &str) -> bool {
    let mut shell = std::process::Command::new("/bin/sh");
    shell.args(["-c", r#"command -v -- "$0""#, word]).stdout(Stdio::null()).stderr(Stdio::null());
    shell.status().map_or(true, |status| status.success())
}

impl Contender {
    pub fn program(&self) -> Program {
        self.program_with("")
    }

    /// Builds the `Program` for this contender. `circumstances` describes everything else that affects how
    /// the command runs. It goes into the contender's hash, so a run cannot be resumed under different
    /// `circumstances`.
    pub fn program_with(&self, circumstances: &str) -> Program {
        let text = self.script.text();
        let mut identity = text.to_owned();
        identity.extend(self.files().iter().filter_map(|file| hash_file(file).ok()));
        let hash = format!("{:016x}", xxh3_64((identity + circumstances).as_bytes()));
        let command = plain_text(&without_folders(text).replace('\n', "\\n"));
        let variant =
            Variant { name: self.name.clone(), role: Role::Contender { command, hash }, skips: Vec::new() };
        Program { may_write_files: true, ..Program::new(variant, Invocation::script(self.script.clone())) }
    }

    /// Returns the existing files that the command line names, such as programs and scripts. Targets of
    /// output redirection are excluded, because running the command changes them.
    fn files(&self) -> Vec<PathBuf> {
        let words = shlex::split(self.script.text()).unwrap_or_default();
        let is_written = |index: usize| index > 0 && words[index - 1].ends_with('>');
        let path = env::var_os("PATH").unwrap_or_default();
        let locate = |word: &str| {
            let in_path = env::split_paths(&path).map(|folder| folder.join(word));
            [Path::new(word).to_owned()].into_iter().chain(in_path).find(|file| file.is_file())
        };
        (0..words.len())
            .filter(|&index| !is_written(index))
            .filter_map(|index| locate(words[index].trim_end_matches(';')))
            .collect()
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_command_with_an_equals_sign_is_not_split_into_a_name() {
        for unnamed in [
            "cat",
            "sort --parallel=1",
            "absent --threads=1",
            "sort -k=2 {}",
            "ls --sort=time",
            "dd bs=1M",
            "N=1 cat",
            "LD_PRELOAD=/a.so cat",
        ] {
            assert!(unnamed.parse::<Contender>().is_err(), "{unnamed}");
        }
        for named in
            ["a=cat", "a=sort --parallel=1", "sort -n=sort -n", "a=N=1 cat", "a=./absent", "a b=(cat)"]
        {
            assert_eq!(named.parse::<Contender>().unwrap().name, named.split('=').next().unwrap());
        }
    }
}
