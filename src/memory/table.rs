//! The table of allocators compiled into this build.

use std::alloc::{GlobalAlloc, System};

pub struct Allocator {
    pub name: &'static str,
    pub summary: &'static str,
    pub(super) backend: &'static (dyn GlobalAlloc + Sync),
}

/// All allocators in this build. The first one is the default.
pub static ALLOCATORS: &[Allocator] = &[
    Allocator {
        name: "mimalloc",
        summary: "Microsoft's allocator (the default)",
        backend: &mimalloc::MiMalloc,
    },
    Allocator { name: "system", summary: "the platform's own malloc", backend: &System },
    #[cfg(feature = "jemalloc")]
    Allocator { name: "jemalloc", summary: "FreeBSD's allocator", backend: &tikv_jemallocator::Jemalloc },
    #[cfg(feature = "snmalloc")]
    Allocator { name: "snmalloc", summary: "a message-passing allocator", backend: &snmalloc_rs::SnMalloc },
];

/// Looks up an allocator by name. The error message says how to enable it, or lists the available allocators.
pub fn allocator(name: &str) -> Result<&'static Allocator, String> {
    ALLOCATORS.iter().find(|allocator| allocator.name == name).ok_or_else(|| match name {
        "jemalloc" | "snmalloc" => format!("this build has no {name}; build with `--features {name}`"),
        _ => {
            let names: Vec<&str> = ALLOCATORS.iter().map(|allocator| allocator.name).collect();
            format!("no allocator is called {name:?}; this build has {}", names.join(", "))
        }
    })
}
