//! What a seeded family of boards is, and the brushes that families share.
