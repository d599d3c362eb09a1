//! Proves answers.
