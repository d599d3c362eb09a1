//! Describes the running binary. Build-time details, such as the compiler version, come from the build script
//! `build/main.rs`.

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result};
use gridrush_harness::measure::hash_file;

use crate::memory::ALLOCATORS;
use gridrush_harness::record::Build;

/// The Cargo profile and optimisation level of this build.
const PROFILE: &str = env!("GRIDRUSH_BUILD_PROFILE");

/// Returns warnings about build settings that make this binary's timings unrepresentative.
pub fn warnings() -> Vec<String> {
    let debug = "This is a debug build, whose times say little. Build with --release.";
    let asserting = option_env!("GRIDRUSH_BUILD_ASSERTING_ALLOCATOR").filter(|name| !name.is_empty());
    let asserting =
        asserting.map(|name| format!("{name} has its assertions on. Build with CXXFLAGS=-DNDEBUG."));
    PROFILE.starts_with("debug").then(|| debug.into()).into_iter().chain(asserting).collect()
}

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

/// Returns a path that executes the running binary. On Linux the path keeps working even if a rebuild
/// replaces the file.
pub fn binary() -> io::Result<PathBuf> {
    let own = PathBuf::from(format!("/proc/{}/exe", std::process::id()));
    if own.exists() { Ok(own) } else { std::env::current_exe() }
}

/// Returns the names and versions of the crates that provide an allocator. For `system`, returns the C
/// library's version.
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
