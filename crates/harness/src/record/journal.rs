//! Reads and writes `samples.jsonl`, the append-only file that stores a benchmark run as one JSON object per
//! line. The first line is the `Plan`, which says what the run measures.
//!
//! A line is valid only once its newline has been written. Any bytes after the last newline are an incomplete
//! line from a writer that was killed, and are ignored.

use std::fs::{self, File, TryLockError};
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Serialize;
use serde_json::Value;

use super::{Entry, FORMAT, Plan, Run};

/// A callback that fills in the fields missing from a plan in an older file format. Only the program that
/// wrote the plan knows their values.
pub type Upgrade = fn(&mut Plan);

/// A benchmark run that is being recorded to disk. It holds the lock on the run's folder, so that two
/// processes cannot mix their samples.
pub struct Journal {
    pub run: Run,
    file: File,
    path: PathBuf,
    _lock: File,
}

impl Journal {
    /// The name of the empty file that a process keeps locked while it writes a run. The samples file is not
    /// locked itself, because on Windows that would stop `report` from reading an unfinished run. The lock
    /// file is never removed, so all processes lock the same file.
    pub const LOCK_FILE: &str = ".lock";

    /// The file that holds the run in `folder`.
    pub fn path(folder: &Path) -> PathBuf {
        folder.join("samples.jsonl")
    }

    /// Reads the run in `folder`, finished or not.
    pub fn read(folder: &Path, upgrade: Upgrade) -> Result<Run> {
        let path = Self::path(folder);
        let text = fs::read(&path).with_context(|| format!("cannot read a run from {}", path.display()))?;
        parse(whole_lines(&text), &path, upgrade)
    }

    /// Starts recording a new run in `folder`. Fails if the folder already has a samples file.
    pub fn create(folder: &Path, plan: Plan) -> Result<Self> {
        let run = Run::new(plan)?;
        let path = Self::path(folder);
        let _lock = lock(folder)?;
        let file = File::options().write(true).create_new(true).open(&path);
        let file = file.with_context(|| format!("cannot create {}", path.display()))?;
        let journal = Self { run, file, path, _lock };
        journal.write_line(&journal.run.plan)?;
        Ok(journal)
    }

    /// Removes the samples file if its first line (the plan) is incomplete, as can happen when the disk is
    /// full. Such a file holds no results.
    pub fn discard_unstarted(folder: &Path) -> Result<()> {
        let path = Self::path(folder);
        // Check before locking, to avoid creating a lock file in a folder with nothing to discard. Check
        // again after locking, because another writer may have completed the plan in between.
        if is_unstarted(&path)
            && let _lock = lock(folder)?
            && is_unstarted(&path)
        {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(())
    }

    /// Opens an existing run in order to resume it. An incomplete last line is removed from the file.
    pub fn reopen(folder: &Path, upgrade: Upgrade) -> Result<Self> {
        let path = Self::path(folder);
        let cannot = || format!("cannot go on with {}", path.display());
        let mut file = File::options().read(true).write(true).open(&path).with_context(cannot)?;
        let _lock = lock(folder)?;
        let mut text = Vec::new();
        file.read_to_end(&mut text).with_context(cannot)?;
        let whole = whole_lines(&text);
        let run = parse(whole, &path, upgrade)?;
        file.set_len(whole.len() as u64).with_context(cannot)?;
        file.seek(SeekFrom::End(0)).with_context(cannot)?;
        Ok(Self { run, file, path, _lock })
    }

    pub fn append(&mut self, entry: Entry) -> Result<()> {
        self.run.add(entry.clone())?;
        self.write_line(&entry)
    }

    fn write_line(&self, value: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(value)? + "\n";
        (&self.file)
            .write_all(line.as_bytes())
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

fn lock(folder: &Path) -> Result<File> {
    let path = folder.join(Journal::LOCK_FILE);
    let cannot = || format!("cannot lock {}", path.display());
    let file = File::options().write(true).create(true).truncate(false).open(&path).with_context(cannot)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            bail!("another process is writing {}", Journal::path(folder).display())
        }
        // Some network file systems do not support locks. Continue without a lock in that case.
        Err(TryLockError::Error(error))
            if error.kind() == ErrorKind::Unsupported || error.raw_os_error() == Some(libc::ENOLCK) => {}
        locked => locked.with_context(cannot)?,
    }
    Ok(file)
}

/// Whether the file is empty or holds only an incomplete first line of a plan.
fn is_unstarted(path: &Path) -> bool {
    let mut first_line = Vec::new();
    File::open(path).and_then(|file| BufReader::new(file).read_until(b'\n', &mut first_line)).is_ok()
        && first_line.iter().zip(br#"{"format":"#).all(|(found, expected)| found == expected)
        && !first_line.ends_with(b"\n")
}

fn whole_lines(text: &[u8]) -> &[u8] {
    &text[..memchr::memrchr(b'\n', text).map_or(0, |newline| newline + 1)]
}

fn parse(text: &[u8], path: &Path, upgrade: Upgrade) -> Result<Run> {
    let at = |number: usize| format!("{}, line {number}", path.display());
    let mut lines =
        text.split(|&byte| byte == b'\n').zip(1..).filter(|(line, _)| !line.trim_ascii().is_empty());
    let (first, number) = lines.next().with_context(|| format!("{} holds no run", path.display()))?;
    let mut run = parse_plan(first, upgrade).and_then(Run::new).with_context(|| at(number))?;
    for (line, number) in lines {
        parse_json(line)
            .and_then(|json| run.add(serde_json::from_value(json)?))
            .with_context(|| at(number))?;
    }
    Ok(run)
}

fn parse_plan(line: &[u8], upgrade: Upgrade) -> Result<Plan> {
    let json = parse_json(line)?;
    let format = json["format"].as_u64().context("this is not the start of a gridrush run")?;
    ensure!(
        (1..=FORMAT.into()).contains(&format),
        "the samples have format {format}, and this gridrush reads 1 to {FORMAT}"
    );
    let mut plan: Plan = serde_json::from_value(json)?;
    if plan.format < FORMAT {
        upgrade(&mut plan);
    }
    Ok(plan)
}

fn parse_json(line: &[u8]) -> Result<Value> {
    let mut json =
        serde_json::from_slice(line).map_err(|error| anyhow!("broken JSON at column {}", error.column()))?;
    clean(&mut json);
    Ok(json)
}

/// Applies `plain_text` to every string and key in `json`. A samples file may be untrusted, and its text ends
/// up in terminals and documents.
fn clean(json: &mut Value) {
    match json {
        Value::String(text) => *text = plain_text(text),
        Value::Array(items) => items.iter_mut().for_each(clean),
        Value::Object(fields) => {
            fields.values_mut().for_each(clean);
            *fields =
                std::mem::take(fields).into_iter().map(|(key, value)| (plain_text(&key), value)).collect();
        }
        _ => {}
    }
}

/// Replaces control characters, line separators, bidirectional text controls and characters that are illegal
/// in XML with U+FFFD.
pub fn plain_text(text: &str) -> String {
    let steers = |char: char| {
        char.is_control()
            || matches!(char, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    text.replace(steers, "\u{fffd}")
}

#[cfg(test)]
mod tests {
    use super::super::synthetic;
    use super::*;

    /// Creates a two-round run in a temporary folder and records its first sample. Returns the folder and the
    /// text of the samples file, which has two lines.
    fn begun() -> (tempfile::TempDir, String) {
        let folder = tempfile::tempdir().unwrap();
        let mut journal = Journal::create(folder.path(), synthetic::plan(&["d"], &["auto"], 2)).unwrap();
        journal.append(synthetic::sample("d", "auto", 1, 0.5)).unwrap();
        let text = fs::read_to_string(Journal::path(folder.path())).unwrap();
        (folder, text)
    }

    #[test]
    fn a_line_torn_at_any_byte_is_dropped_and_taken_again() {
        let (folder, text) = begun();
        let path = Journal::path(folder.path());
        for length in text.find('\n').unwrap() + 1..text.len() {
            fs::write(&path, &text[..length]).unwrap();
            Journal::reopen(folder.path(), |_| ())
                .unwrap()
                .append(synthetic::sample("d", "auto", 1, 0.5))
                .unwrap();
            assert_eq!(fs::read_to_string(&path).unwrap(), text);
        }
    }

    #[test]
    fn only_a_torn_plan_is_discarded() {
        let (folder, text) = begun();
        let path = Journal::path(folder.path());
        let plan_length = text.find('\n').unwrap() + 1;
        let torn = [0, 5, plan_length - 1].map(|length| (&text[..length], false));
        for (left, is_kept) in torn.into_iter().chain([(&text[..plan_length], true), ("my notes", true)]) {
            fs::write(&path, left).unwrap();
            Journal::discard_unstarted(folder.path()).unwrap();
            assert_eq!(path.exists(), is_kept, "{left}");
        }
    }

    #[test]
    fn a_new_run_is_locked_but_its_samples_are_not() {
        let folder = tempfile::tempdir().unwrap();
        let _writing = Journal::create(folder.path(), synthetic::plan(&["d"], &["auto"], 2)).unwrap();
        assert!(
            Journal::reopen(folder.path(), |_| ()).err().unwrap().to_string().contains("another process")
        );
        File::open(Journal::path(folder.path())).unwrap().try_lock().unwrap();
    }

    #[test]
    fn a_run_is_neither_overwritten_nor_shared() {
        let (folder, _) = begun();
        assert!(Journal::create(folder.path(), synthetic::plan(&["d"], &["auto"], 2)).is_err());
        let _first = Journal::reopen(folder.path(), |_| ()).unwrap();
        assert!(
            Journal::reopen(folder.path(), |_| ()).err().unwrap().to_string().contains("another process")
        );
    }

    #[test]
    fn damage_is_reported_with_its_line() {
        let (_folder, text) = begun();
        let sample = text.lines().nth(1).unwrap();
        for (damaged, complaint) in [
            (text.replace("\"format\":3", "\"format\":4"), "line 1: the samples have format 4"),
            (text.replace("\"rounds\":2,", ""), "line 1: a run needs `rounds`"),
            (
                format!(
                    "{text}{}\n",
                    r#"{"type":"pairing","dataset":"d","variant":"auto","partner":"control","turns":"one"}"#
                ),
                "line 3: the partner `control` does not come before `auto`",
            ),
            ("[]\n".to_owned(), "line 1: this is not the start of a gridrush run"),
            (text.replace("\"round\":1", "\"round\":3"), "line 2: the run has no round 3"),
            (text.replace("\"copies\":1", "\"copies\":0"), "line 2: a sample needs a time and a copy"),
            (
                text.replace("\"dataset\":\"d\"", "\"dataset\":\"e\""),
                "line 2: the run has no variant `auto` on",
            ),
            (text.replace("wall_ns", "wall"), "line 2: missing field `wall_ns`"),
            (format!("{text}{sample}\n"), "line 3: a second sample for round 1"),
            (format!("{text}{{\n{sample}\n"), "line 3: broken JSON"),
            (text.replace("\"engine\":", "\"colour\":"), "line 1: the run has no axis `colour`"),
            (String::new(), "holds no run"),
        ] {
            let error = format!("{:#}", parse(damaged.as_bytes(), Path::new("s.jsonl"), |_| ()).unwrap_err());
            assert!(error.starts_with("s.jsonl") && error.contains(complaint), "{error}");
        }
    }

    #[test]
    fn control_characters_do_not_survive_reading() {
        let text = begun().1.replace("\"d\"", r#""d\u001b[2J\n""#);
        let run = parse(text.as_bytes(), Path::new(""), |_| ()).unwrap();
        assert_eq!(run.plan.datasets[0].name, "d\u{fffd}[2J\u{fffd}");
    }
}
