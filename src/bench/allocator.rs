//! An allocator to benchmark: either one that is compiled into gridrush, or a shared library that is
//! preloaded to replace the system's `malloc`.

use std::io;
use std::path::PathBuf;
use std::str::FromStr;

use gridrush_harness::measure::{hash_file, quoted_library};

use super::workload::file_name;
use crate::memory::{self, ALLOCATORS, Allocator};

#[derive(Clone)]
pub struct AllocatorChoice {
    pub name: String,
    /// The library to preload, as an absolute path.
    pub library: Option<PathBuf>,
}

impl From<&Allocator> for AllocatorChoice {
    fn from(allocator: &Allocator) -> Self {
        Self { name: allocator.name.into(), library: None }
    }
}

impl FromStr for AllocatorChoice {
    type Err = String;

    /// Parses an allocator for gridrush's own variants: the name of a built-in allocator, or `NAME=LIBRARY`.
    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('=') {
            None => memory::allocator(text).map(Self::from),
            Some((name, _)) if ALLOCATORS.iter().any(|own| own.name == name) => {
                Err(format!("this build has its own {name}; give the library another name"))
            }
            Some((name, library)) => Self::preloaded(name, library),
        }
    }
}

impl AllocatorChoice {
    /// Parses an allocator for an external command: `system` or `NAME=LIBRARY`. Such a command cannot use
    /// gridrush's built-in allocators.
    pub fn for_command(text: &str) -> Result<Self, String> {
        match text.split_once('=') {
            Some((name, library)) => Self::preloaded(name, library),
            None if text == "system" => Ok(Self { name: text.into(), library: None }),
            None => Err("expected `system` or NAME=LIBRARY.so".into()),
        }
    }

    /// Formats the choice as a shell-quoted value for `--allocator`.
    pub fn word(&self) -> String {
        let Some(library) = &self.library else { return self.name.clone() };
        format!("{}={}", self.name, quoted_library(library))
    }

    /// Describes a preloaded library by file name and hash, for the run's records. Returns `None` for a
    /// built-in allocator.
    pub fn version(&self) -> io::Result<Option<String>> {
        let Some(library) = &self.library else { return Ok(None) };
        Ok(Some(format!("{}, preloaded, hash {}", file_name(library), hash_file(library)?)))
    }

    fn preloaded(name: &str, library: &str) -> Result<Self, String> {
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        {
            return Err("an allocator's name is letters, digits, `-`, `_` and `.`".into());
        }
        let library =
            std::fs::canonicalize(library).map_err(|error| format!("cannot read {library}: {error}"))?;
        match library.to_str() {
            Some(path) if !path.contains([' ', ':']) => {
                Ok(Self { name: name.into(), library: Some(library) })
            }
            _ => Err("the loader takes no library whose path holds a space or a colon".into()),
        }
    }
}
