//! The build script. It tells the binary how it was built, so that a benchmark run can record that.

use std::process::Command;
use std::{env, fs};

fn main() {
    let variable = |name| env::var(name).unwrap_or_default();
    stamp("COMPILER", output_of(&variable("RUSTC"), &["--version"]));
    stamp("PROFILE", Some(format!("{}, opt-level {}", variable("PROFILE"), variable("OPT_LEVEL"))));
    stamp("ALLOCATORS", allocator_crates());
    // Following the commit means building anew after each one, which only a release build is worth.
    stamp("COMMIT", (variable("PROFILE") == "release").then(commit).flatten());
    if cfg!(feature = "snmalloc") && variable("CARGO_CFG_TARGET_ENV") != "msvc" {
        check_snmalloc();
    }
    watch("build");
    watch("Cargo.lock");
}

/// snmalloc-sys has its assertions on unless `CXXFLAGS` defines `NDEBUG`. `.cargo/config.toml` sees to that in a checkout, but
/// `cargo install --git` does not read it, and the user's own `CXXFLAGS` take its place.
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
    // Cargo takes a missing path for a changed one, and would build anew every time.
    if fs::exists(path).unwrap_or(false) {
        println!("cargo::rerun-if-changed={path}");
    }
}

fn output_of(program: &str, args: &[&str]) -> Option<String> {
    let output = Command::new(program).args(args).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

/// `None` outside a checkout, where git would answer for whichever repository lies further up.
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

/// `name version` of each locked crate with `malloc` in its name, between commas.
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
