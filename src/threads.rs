//! The thread pool for the parallel work of `generate`, `convert` and `verify`, and for listing large
//! folders. `solve` has its own workers.

use std::io;
use std::sync::LazyLock;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

/// Returns a pool with one thread per core. If threads cannot be started, the pool uses only the calling
/// thread, whereas Rayon's global pool would panic.
pub fn pool() -> io::Result<&'static ThreadPool> {
    static POOL: LazyLock<Result<ThreadPool, ThreadPoolBuildError>> = LazyLock::new(|| {
        ThreadPoolBuilder::new()
            .build()
            .or_else(|_| ThreadPoolBuilder::new().num_threads(1).use_current_thread().build())
    });
    POOL.as_ref().map_err(io::Error::other)
}
