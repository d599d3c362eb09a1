//! Versioned samples and their statistics.
