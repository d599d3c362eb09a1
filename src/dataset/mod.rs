//! Makes datasets.
