//! Measures variants against each other.
