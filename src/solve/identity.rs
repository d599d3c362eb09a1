//! Fingerprints a dataset, to detect when the output of `--shard` or the progress file of `--resume` is used
//! with a different dataset by mistake. A large dataset is only sampled, so its fingerprint can miss an edit.

use std::io::{self, Read, Seek, SeekFrom};
use std::time::UNIX_EPOCH;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::Error;
use crate::files::Input;

/// Of a dataset above 1 MiB, only this many evenly spaced samples of `SAMPLE` bytes are hashed. Hashing all
/// of it would force every shard to read the whole dataset.
const SAMPLES: u64 = 64;
const SAMPLE: u64 = 16 << 10;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DatasetId {
    /// The name of the dataset's first file.
    pub name: String,
    pub bytes: u64,
    pub fingerprint: String,
    /// The latest modification time of the files, in seconds since the Unix epoch. It is set only if the
    /// fingerprint covers samples and not the whole dataset.
    pub modified: Option<u64>,
}

impl DatasetId {
    /// Fingerprints `files` as if they were concatenated. For Moving AI `.scen` files, `files` must also
    /// include their maps.
    pub fn of(files: &[Input]) -> Result<Self, Error> {
        let mut hash = Xxh3::new();
        let mut starts = Vec::new();
        let mut bytes = 0;
        for file in files {
            starts.push(bytes);
            bytes += file.length.map_or_else(|| file.peek(|_| Ok(0)), Ok)?;
            if files.len() > 1 {
                hash.update(&bytes.to_le_bytes());
                hash.update(file.path.file_name().unwrap_or_default().as_encoded_bytes());
            }
        }
        let is_sampled = bytes > SAMPLES * SAMPLE;
        for sample in 0..if is_sampled { SAMPLES } else { 1 } {
            let from = (u128::from(bytes.saturating_sub(SAMPLE)) * u128::from(sample)
                / u128::from(SAMPLES - 1)) as u64;
            let to = if is_sampled { from + SAMPLE } else { bytes };
            let first = starts.partition_point(|&start| start <= from).saturating_sub(1);
            for (file, &start) in files.iter().zip(&starts).skip(first).take_while(|&(_, &start)| start < to)
            {
                file.peek(|file| {
                    file.seek(SeekFrom::Start(from.saturating_sub(start)))?;
                    io::copy(&mut file.take(to - from.max(start)), &mut hash)
                })?;
            }
        }
        let modified = files.iter().filter_map(|file| file.modified?.duration_since(UNIX_EPOCH).ok()).max();
        Ok(Self {
            name: files
                .first()
                .and_then(|file| file.path.file_name())
                .unwrap_or_default()
                .to_string_lossy()
                .into(),
            bytes,
            fingerprint: format!("{:016x}", hash.digest()),
            modified: modified.filter(|_| is_sampled).map(|since| since.as_secs()),
        })
    }
}
