//! Runs other people's programs.
