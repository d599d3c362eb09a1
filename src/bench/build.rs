//! Describes the running binary. What only the build knew comes from the build script, `build.rs` at the top.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::Xxh3;

use crate::memory::ALLOCATORS;
use crate::record::Build;

/// Cargo's profile, and the level of optimisation.
pub const PROFILE: &str = env!("GRIDRUSH_BUILD_PROFILE");

pub fn describe() -> Result<Build> {
    let stamped = |value: &str| (!value.is_empty()).then(|| value.to_owned());
    Ok(Build {
        version: env!("CARGO_PKG_VERSION").to_owned(),
        commit: stamped(env!("GRIDRUSH_BUILD_COMMIT")),
        compiler: stamped(env!("GRIDRUSH_BUILD_COMPILER")),
        profile: PROFILE.to_owned(),
        hash: binary().and_then(|binary| hash_file(&binary)).context("cannot read the gridrush binary")?,
        allocators: ALLOCATORS
            .iter()
            .map(|each| (each.name.to_owned(), allocator_version(each.name)))
            .collect(),
    })
}

/// A path that starts this very binary. On Linux it does so even after a new build has taken its place.
pub fn binary() -> io::Result<PathBuf> {
    let own = PathBuf::from(format!("/proc/{}/exe", std::process::id()));
    if own.exists() { Ok(own) } else { std::env::current_exe() }
}

pub fn hash_file(path: &Path) -> io::Result<String> {
    let (mut file, mut hash) = (BufReader::with_capacity(1 << 18, File::open(path)?), Xxh3::new());
    while let block @ [_, ..] = file.fill_buf()? {
        hash.update(block);
        let length = block.len();
        file.consume(length);
    }
    Ok(format!("{:016x}", hash.digest()))
}

/// The crates that an allocator comes from, or for the system's the C library.
fn allocator_version(name: &str) -> String {
    let crates = env!("GRIDRUSH_BUILD_ALLOCATORS").split(',');
    let own: Vec<&str> = crates.filter(|entry| entry.contains(name)).collect();
    let version = if name == "system" { c_library() } else { (!own.is_empty()).then(|| own.join(", ")) };
    version.unwrap_or_else(|| "version unknown".to_owned())
}

fn c_library() -> Option<String> {
    let output = std::process::Command::new("getconf").arg("GNU_LIBC_VERSION").output().ok()?;
    let is_linked = cfg!(target_env = "gnu") && output.status.success();
    is_linked.then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
