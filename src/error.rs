//! The library's error type.

use std::io;

use crate::InputError;

/// Why a run or a case failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The dataset or the board is malformed or ends unexpectedly, or there is not enough memory for one of a
    /// dataset's cases.
    #[error(transparent)]
    Input(Box<InputError>),
    /// A dataset, map or scenario file cannot be opened or read.
    #[error("cannot read {file}")]
    #[non_exhaustive]
    Open {
        /// The file's name.
        file: String,
        /// The error that the operating system returned.
        source: io::Error,
    },
    /// The writer or callback that receives the answers failed.
    #[error("cannot write the answers")]
    Output(#[source] io::Error),
    /// The worker threads cannot be started.
    #[error("cannot start the worker threads")]
    Threads(#[source] io::Error),
    /// The system cannot allocate the memory that solving a board may need.
    #[error("cannot get {bytes} bytes of memory")]
    #[non_exhaustive]
    Memory {
        /// The number of bytes requested.
        bytes: usize,
    },
    /// A generator cannot make boards with the requested settings.
    #[error("{reason}")]
    #[non_exhaustive]
    Generator {
        /// A human-readable explanation.
        reason: String,
    },
}
