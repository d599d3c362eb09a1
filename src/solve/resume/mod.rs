//! Saves a run's progress next to its output file, so that repeating the command resumes the run after any
//! interruption.
//!
//! `OUT.partial` holds the answers so far, uncompressed. `OUT.progress` is one line of JSON that records how
//! many bytes of `OUT.partial` are valid, and the corresponding position in the dataset. The answers are
//! synced to disk before the progress file is updated, and that file is replaced by an atomic rename, so the
//! two files are consistent after any crash.

mod lock;
mod position;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, UNIX_EPOCH};

use anyhow::{Context, Result, bail, ensure};
use lock::LockFile;
use position::StoredPosition;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::format::FormatSettings;
use super::identity::DatasetId;
use crate::batch::ResumePoint;
use crate::durable;
use crate::files::Input;

const KIND: &str = "gridrush-progress";
const VERSION: u32 = 1;

/// The interval between saves is this multiple of the time that the last save took, clamped to the range from
/// `SHORTEST_PAUSE` to `LONGEST_PAUSE`.
const PAUSE_PER_SAVING: u32 = 30;
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

#[derive(Serialize, Deserialize)]
struct ProgressRecord {
    kind: String,
    version: u32,
    dataset: DatasetId,
    /// A hash of the paths and modification times of all input files.
    stamps: String,
    options: FormatSettings,
    /// The engine, recorded only with `--paths` or `--with ends`, where the output depends on which of
    /// several shortest paths the engine finds.
    engine: Option<String>,
    #[serde(with = "StoredPosition")]
    position: ResumePoint,
    output_bytes: u64,
    /// The approximate number of input bytes read so far, for the progress bar.
    input_bytes: u64,
}

pub struct ProgressFile {
    record: ProgressRecord,
    path: PathBuf,
    pub partial_path: PathBuf,
    /// The file of answers so far (`OUT.partial`), opened for appending.
    pub partial: File,
    due: Instant,
    _lock: LockFile,
}

impl ProgressFile {
    /// Loads the saved progress of an earlier run with the output `out`, or starts from the beginning if
    /// there is none. `files` are the input files, including the maps that any `.scen` files name.
    pub fn open(out: &Path, files: &[Input], options: &FormatSettings, engine: Option<&str>) -> Result<Self> {
        if let Some(pipe) = files.iter().find(|file| file.is_stdin() || file.length.is_none()) {
            bail!(
                "--resume has to read its input again, and cannot do that with {}; save it as a file",
                pipe.name()
            );
        }
        let mut stamps = Xxh3::new();
        for file in files {
            stamps.update(file.path.as_os_str().as_encoded_bytes());
            let modified = file.modified.and_then(|time| time.duration_since(UNIX_EPOCH).ok());
            stamps.update(&modified.unwrap_or_default().as_nanos().to_le_bytes());
        }
        let record = ProgressRecord {
            kind: KIND.into(),
            version: VERSION,
            dataset: DatasetId::of(files)?,
            stamps: format!("{:016x}", stamps.digest()),
            options: options.clone(),
            engine: engine.map(String::from),
            position: ResumePoint::default(),
            output_bytes: 0,
            input_bytes: 0,
        };
        // The lock file's name also ends in `.progress`, so that it is skipped when a folder is searched for
        // datasets.
        let _lock = LockFile::acquire(with_suffix(out, ".lock.progress"))
            .with_context(|| format!("cannot lock {}", out.display()))?
            .with_context(|| format!("another run is writing {}", out.display()))?;
        let path = with_suffix(out, ".progress");
        let partial_path = with_suffix(out, ".partial");
        let had_partial = partial_path.exists();
        let partial = File::options().append(true).create(true).open(&partial_path);
        let partial = partial.with_context(|| format!("cannot write {}", partial_path.display()))?;
        let mut progress =
            Self { record, path, partial_path, partial, due: Instant::now() + SHORTEST_PAUSE, _lock };
        // Resume only if the partial file existed. A finished run removes the partial file before the
        // progress file, so a progress file on its own is a leftover of a finished run.
        if had_partial {
            let remedy = format!(
                "to start again, remove {} and {}",
                progress.path.display(),
                progress.partial_path.display()
            );
            progress.take_up().map_err(|why| anyhow::anyhow!("cannot resume: {why:#}; {remedy}"))?;
        }
        progress.save().with_context(|| format!("cannot write {}", progress.path.display()))?;
        Ok(progress)
    }

    fn take_up(&mut self) -> Result<()> {
        let name = self.path.display();
        let length = self.partial.metadata()?.len();
        let text = match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound && length == 0 => return Ok(()),
            read => read.with_context(|| format!("cannot read {name}"))?,
        };
        let fields: serde_json::Value = serde_json::from_slice(&text).unwrap_or_default();
        ensure!(fields["kind"] == KIND, "{name} is damaged, or no progress file");
        ensure!(
            fields["version"] == VERSION,
            "{name} is of version {}, which needs a newer gridrush",
            fields["version"]
        );
        let earlier: ProgressRecord =
            serde_json::from_value(fields).with_context(|| format!("{name} is damaged"))?;
        let now = &self.record;
        ensure!(
            earlier.dataset == now.dataset && earlier.stamps == now.stamps,
            "the input has changed since the earlier run"
        );
        ensure!(
            earlier.options == now.options && earlier.engine == now.engine,
            "the options have changed since the earlier run"
        );
        ensure!(
            length >= earlier.output_bytes,
            "{} has lost some of its answers",
            self.partial_path.display()
        );
        File::options().write(true).open(&self.partial_path)?.set_len(earlier.output_bytes)?;
        self.record = earlier;
        Ok(())
    }

    pub fn position(&self) -> ResumePoint {
        self.record.position
    }

    pub fn input_bytes(&self) -> u64 {
        self.record.input_bytes
    }

    /// Whether the saved progress includes any output, even if only the line of column names.
    pub fn has_output(&self) -> bool {
        self.record.output_bytes > 0
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Saves a checkpoint. `partial` must hold the answers of exactly the cases before `position`.
    pub fn note(&mut self, position: ResumePoint, input_bytes: u64) -> io::Result<()> {
        let began = Instant::now();
        durable::sync(&self.partial)?;
        self.record.output_bytes = self.partial.metadata()?.len();
        self.record.position = position;
        self.record.input_bytes = input_bytes;
        self.save()?;
        self.due = Instant::now() + (began.elapsed() * PAUSE_PER_SAVING).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        Ok(())
    }

    fn save(&self) -> io::Result<()> {
        let next = self.path.with_extension("next.progress");
        let mut file = File::create(&next)?;
        file.write_all(format!("{}\n", serde_json::to_string(&self.record)?).as_bytes())?;
        durable::sync(&file)?;
        fs::rename(next, &self.path)
    }

    /// Removes the partial file and the progress file. Call this after the final output has been written.
    pub fn remove(self) -> io::Result<()> {
        drop(self.partial);
        fs::remove_file(self.partial_path).and_then(|()| fs::remove_file(self.path))
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
