//! Replays a path by the rules alone.
