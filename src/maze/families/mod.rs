//! Seeded families of boards.
