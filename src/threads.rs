//! The pool on which `generate` and `verify` share out their work.

use std::io;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// A thread for each core, or the caller's alone where no more can be started. Rayon's own pool would panic.
pub fn pool() -> io::Result<&'static ThreadPool> {
    static POOL: LazyLock<Result<ThreadPool, ThreadPoolBuildError>> = LazyLock::new(|| {
        ThreadPoolBuilder::new()
            .build()
            .or_else(|_| ThreadPoolBuilder::new().num_threads(1).use_current_thread().build())
    });
    POOL.as_ref().map_err(io::Error::other)
}
