//! No map, scenario file or seek table may cause a panic, and a sound archive must give its text's answers. Run it
//! with `cargo fuzz run --sanitizer none files`.

#![no_main]

use std::sync::LazyLock;

use gridrush::{Dataset, Problem};
use tempfile::TempDir;
use zeekstd::SeekTable;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [mode, size, data @ ..] = input else { return };
    match mode % 2 {
        0 => check_scenarios(data, [Problem::Queen, Problem::Maze][usize::from(mode / 2 % 2)]),
        _ => check_archive(data, usize::from(mode / 2) + 1, usize::from(*size)),
    }
});

/// The data are a map, a `|`, and scenarios. Their answers must not depend on whether paths are asked for.
fn check_scenarios(data: &[u8], problem: Problem) {
    let (map, scenarios) = data.split_at(data.iter().position(|&byte| byte == b'|').map_or(0, |bar| bar + 1));
    // A name must not lead out of the folder.
    let scenarios: Vec<u8> =
        scenarios.iter().map(|&byte| if b"/\\".contains(&byte) { b'_' } else { byte }).collect();
    let path = FOLDER.path().join("a.scen");
    std::fs::write(FOLDER.path().join("m"), &map[..map.len().saturating_sub(1)]).unwrap();
    std::fs::write(&path, scenarios).unwrap();
    let dataset = || Dataset::from_path(&path).problem(problem);
    assert_eq!(answers(dataset()), answers(dataset().with_paths()));
}

/// Packs the text in frames of this size, and lays the data's first bytes over the seek table. Unless that is refused, the
/// answers are the text's.
fn check_archive(data: &[u8], frame: usize, damage: usize) {
    let (noise, text) = data.split_at((damage % 4).min(data.len()));
    let mut archive = Vec::new();
    let mut table = SeekTable::new();
    for chunk in text.chunks(frame) {
        let packed = zstd::bulk::compress(chunk, 1).unwrap();
        table.log_frame(packed.len() as u32, chunk.len() as u32).unwrap();
        archive.extend(packed);
    }
    // The frames have no checksum, so damage to them could not be noticed.
    let frames = archive.len();
    std::io::copy(&mut table.into_serializer(), &mut archive).unwrap();
    archive[frames..].iter_mut().rev().skip(damage / 4).zip(noise).for_each(|(byte, noise)| *byte ^= noise);
    let path = FOLDER.path().join("a.zst");
    std::fs::write(&path, archive).unwrap();
    let unpacked = answers(Dataset::from_path(&path));
    let plain = answers(Dataset::from_bytes(text.to_vec()));
    // An archive within an archive is unpacked twice, and no more.
    let is_nested = text.first().is_some_and(|byte| !b"0123456789 \n".contains(byte));
    // Damage hides an unfinished last line, which in the text may be a row too many for the case before it.
    let answered = &unpacked.0[..unpacked.0.len().saturating_sub(usize::from(!plain.1))];
    assert!(
        unpacked == plain || is_nested || (!noise.is_empty() && !unpacked.1 && plain.0.starts_with(answered))
    );
}

/// The answers up to any error, and whether there was none.
fn answers(dataset: Dataset) -> (Vec<Option<u32>>, bool) {
    let mut moves = Vec::new();
    let run = dataset.threads(1).for_each(|answer| {
        moves.push(answer.moves);
        Ok(())
    });
    (moves, run.is_ok())
}
