//! Enables this crate's `debug_assert!`s in test builds.
//!
//! The profile's `debug-assertions` setting is not used for this, because it would also add the standard
//! library's pointer checks to every inlined vector operation. LLVM then takes more than 15 minutes.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("PROFILE").is_ok_and(|profile| profile == "debug") {
        println!("cargo::rustc-cfg=debug_assertions");
    }
}
