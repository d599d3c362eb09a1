//! The build script. It tells the binary how it was built, so that a benchmark run can record that.

use std::process::Command;
use std::{env, fs};

fn main() {
    let variable = |name| env::var(name).unwrap_or_default();
    stamp("COMPILER", output_of(&variable("RUSTC"), &["--version"]));
    stamp("PROFILE", Some(format!("{}, opt-level {}", variable("PROFILE"), variable("OPT_LEVEL"))));
    stamp("ALLOCATORS", allocator_crates());
    // Embedding the commit hash forces a rebuild after every commit, so only release builds do it.
    stamp("COMMIT", (variable("PROFILE") == "release").then(commit).flatten());
    if cfg!(feature = "snmalloc") && variable("CARGO_CFG_TARGET_ENV") != "msvc" {
        check_snmalloc();
    }
    watch("build");
    watch("Cargo.lock");
}

/// Warns if snmalloc is being compiled with assertions, which snmalloc-sys enables unless `CXXFLAGS` defines
/// `NDEBUG`. In a checkout, `.cargo/config.toml` sets `CXXFLAGS` accordingly. But `cargo install --git` does
/// not read that file, and a user's own `CXXFLAGS` overrides it.
fn check_snmalloc() {
    println!("cargo::rerun-if-env-changed=CXXFLAGS");
    if !env::var("CXXFLAGS")
        .is_ok_and(|flags| flags.split_whitespace().any(|flag| flag.starts_with("-DNDEBUG")))
    {
        println!(
            "cargo::warning=snmalloc has its assertions on, which makes it far slower; build with CXXFLAGS=-DNDEBUG"
        );
        stamp("ASSERTING_ALLOCATOR", Some("snmalloc".into()));
    }
}

fn stamp(name: &str, value: Option<String>) {
    println!("cargo::rustc-env=GRIDRUSH_BUILD_{name}={}", value.unwrap_or_default());
}

fn watch(path: &str) {
    // Watch only paths that exist. Cargo treats a missing path as changed, and would rebuild every time.
    if fs::exists(path).unwrap_or(false) {
        println!("cargo::rerun-if-changed={path}");
    }
}

fn output_of(program: &str, args: &[&str]) -> Option<String> {
    let output = Command::new(program).args(args).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

/// Returns the current commit hash, with a suffix if the sources have uncommitted changes. Returns `None`
/// outside a checkout, where git would report on any repository that it finds in a parent folder.
fn commit() -> Option<String> {
    fs::metadata(".git").ok()?;
    watch("src");
    watch("crates");
    watch(&output_of("git", &["rev-parse", "--git-path", "logs/HEAD"])?);
    let commit = output_of("git", &["rev-parse", "--short=12", "HEAD"])?;
    let changes = output_of(
        "git",
        &["--no-optional-locks", "status", "--porcelain", "src", "crates", "Cargo.toml", "Cargo.lock"],
    )?;
    Some(if changes.is_empty() { commit } else { commit + " with changes" })
}

/// Returns a comma-separated list with the `name version` of each crate in `Cargo.lock` whose name contains
/// `malloc`.
fn allocator_crates() -> Option<String> {
    let lock = fs::read_to_string("Cargo.lock").ok()?;
    let entries = lock.split("[[package]]").skip(1).filter_map(|package| {
        let mut quoted = package.split('"').skip(1).step_by(2);
        let name = quoted.next()?;
        let version = quoted.next()?;
        name.contains("malloc").then(|| format!("{name} {}", version.split('-').next().unwrap_or(version)))
    });
    Some(entries.collect::<Vec<_>>().join(","))
}
