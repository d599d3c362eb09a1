//! A [`ResumePoint`] as version 1 of the progress file stores it.

use serde::{Deserialize, Serialize};

use crate::batch::ResumePoint;
use crate::input::{Count, DeclaredCount, ShardBoundary};

#[derive(Serialize, Deserialize)]
#[serde(remote = "ResumePoint")]
pub struct StoredPosition {
    source: usize,
    offset: u64,
    #[serde(with = "StoredCount")]
    count: Count,
    faults: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Count")]
struct StoredCount {
    cases: u64,
    cases_in_file: u64,
    #[serde(with = "StoredBoundary")]
    file: ShardBoundary,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "ShardBoundary")]
struct StoredBoundary {
    lines: u64,
    leading_cases: u64,
    #[serde(with = "last_count")]
    last_count: Option<DeclaredCount>,
}

/// Serialises an `Option<DeclaredCount>` by hand, because serde cannot use a remote definition inside an
/// `Option`.
mod last_count {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::DeclaredCount;

    #[derive(Serialize, Deserialize)]
    struct Stored {
        line: u64,
        counted: u64,
        found: u64,
    }

    pub fn serialize<S: Serializer>(count: &Option<DeclaredCount>, serializer: S) -> Result<S::Ok, S::Error> {
        count
            .map(|DeclaredCount { line, counted, found }| Stored { line, counted, found })
            .serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<DeclaredCount>, D::Error> {
        let stored = Option::deserialize(deserializer)?;
        Ok(stored.map(|Stored { line, counted, found }| DeclaredCount { line, counted, found }))
    }
}
