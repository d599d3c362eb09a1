//! Compiles snmalloc without its assertions.
//!
//! snmalloc-sys leaves them on unless it builds with MSVC or CMake, and a block of 4 MiB then costs 300 times as
//! much. Cargo cannot pass it a flag that would also hold for `cargo install --git`. So its sources are compiled
//! once more here, and the linker takes this copy because it comes first.

use std::path::PathBuf;
use std::{env, fs};

/// `Cargo.toml` asks for exactly this version.
const PACKAGE: &str = "snmalloc-sys-0.7.6";

/// Says whether the binary gets an snmalloc without assertions.
pub fn build() -> bool {
    let target = |fact: &str| env::var(format!("CARGO_CFG_TARGET_{fact}")).unwrap_or_default();
    if target("ENV") == "msvc" {
        return true;
    }
    let Some(sources) = sources() else {
        println!("cargo::warning=the sources of {PACKAGE} were not found; build with CXXFLAGS=-DNDEBUG");
        println!("cargo::rerun-if-env-changed=CXXFLAGS");
        return env::var("CXXFLAGS").is_ok_and(|flags| flags.contains("NDEBUG"));
    };
    let mut build = cc::Build::new();
    build.cpp(true).std("c++20").opt_level(3).warnings(false).include(&sources);
    build.define("NDEBUG", None).define("SNMALLOC_USE_WAIT_ON_ADDRESS", "0");
    for flag in ["-fno-exceptions", "-fno-rtti", "-mcx16", "-ftls-model=initial-exec", "-pthread"] {
        build.flag_if_supported(flag);
    }
    if target("OS") == "linux" {
        build.define("SNMALLOC_HAS_LINUX_RANDOM_H", None).define("SNMALLOC_PLATFORM_HAS_GETENTROPY", None);
    }
    build.file(sources.join("snmalloc/override/rust.cc")).compile("snmalloc-optimised");
    true
}

/// Cargo has unpacked all dependencies before it runs any build script.
fn sources() -> Option<PathBuf> {
    let home =
        env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")))?;
    let registries = fs::read_dir(home.join("registry/src")).ok()?.flatten();
    registries.map(|registry| registry.path().join(PACKAGE).join("upstream/src")).find(|path| path.is_dir())
}
