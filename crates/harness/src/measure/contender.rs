//! Someone else's program in the race.

use std::env;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use xxhash_rust::xxh3::xxh3_64;

use super::privacy::without_folders;
use super::{Invocation, Program, hash_file};
use crate::command::Script;
use crate::record::{Role, Variant, plain_text};

/// What `--against NAME=COMMAND` names.
#[derive(Clone, Debug)]
pub struct Contender {
    pub name: String,
    pub script: Script,
}

impl FromStr for Contender {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let named = text.split_once('=').filter(|(name, _)| !name.trim().is_empty());
        let (name, command) = named.ok_or("expected NAME=COMMAND, such as mine='./solver {}'")?;
        Ok(Self { name: plain_text(name.trim()), script: command.parse()? })
    }
}

impl Contender {
    pub fn program(&self) -> Program {
        let variant = Variant { name: self.name.clone(), role: self.role(), skips: Vec::new() };
        Program { variant, timed: Invocation::script(self.script.clone()), profiled: None }
    }

    fn role(&self) -> Role {
        let text = self.script.text();
        let mut identity = text.to_owned();
        identity.extend(self.files().iter().filter_map(|file| hash_file(file).ok()));
        let hash = format!("{:016x}", xxh3_64(identity.as_bytes()));
        Role::Contender { command: plain_text(&without_folders(text)), hash }
    }

    /// The programs and scripts that the command names. What it redirects its output to will change anyway.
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
