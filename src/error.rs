//! The one error of the library.

use std::io;

use crate::InputError;

/// Why a run or a case failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The dataset or the board is malformed, or broke off.
    #[error(transparent)]
    Input(Box<InputError>),
    /// The dataset cannot be opened.
    #[error("cannot read {file}")]
    #[non_exhaustive]
    Open {
        /// The dataset's name.
        file: String,
        /// What the system said.
        source: io::Error,
    },
    /// Whatever takes the answers failed.
    #[error("cannot write the answers")]
    Output(#[source] io::Error),
    /// The worker threads cannot be started.
    #[error("cannot start the worker threads")]
    Threads(#[source] io::Error),
    /// The system refuses the memory that a board may need.
    #[error("cannot get {bytes} bytes of memory")]
    #[non_exhaustive]
    Memory {
        /// How much was asked for.
        bytes: usize,
    },
    /// A generator cannot make what it is asked for.
    #[error("{reason}")]
    #[non_exhaustive]
    Generator {
        /// Why not, in words.
        reason: String,
    },
}
