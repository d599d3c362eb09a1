//! Draws a case and its path.
