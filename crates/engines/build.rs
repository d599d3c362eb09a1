//! Switches this crate's `debug_assert!`s on in test builds.
//!
//! The profile's own switch would also put the standard library's pointer checks into every inlined vector
//! operation, and LLVM then takes more than a quarter of an hour.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "debug") {
        println!("cargo::rustc-cfg=debug_assertions");
    }
}
