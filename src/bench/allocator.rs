//! An allocator that a run compares: one of this build's, or a library that takes the place of the system's.

use std::path::PathBuf;
use std::str::FromStr;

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

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((name, library)) = text.split_once('=') else {
            return memory::allocator(text).map(Self::from);
        };
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
        {
            return Err("an allocator's name is letters, digits, `-`, `_` and `.`".into());
        } else if ALLOCATORS.iter().any(|own| own.name == name) {
            return Err(format!("this build has its own {name}; give the library another name"));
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
