//! Fuzzes maps, scenario files and the seek tables of zstd archives. None of them may cause a panic, and an
//! undamaged archive must produce the same answers as its uncompressed text.
//!
//! Run it with `cargo fuzz run --sanitizer none files`.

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

/// Splits `data` at the first `|` into a map and a scenario file. Checks that the answers are the same with
/// and without path output.
fn check_scenarios(data: &[u8], problem: Problem) {
    let (map, scenarios) = data.split_at(data.iter().position(|&byte| byte == b'|').map_or(0, |bar| bar + 1));
    // Replace path separators, so that a map name in the scenario file cannot point outside the temporary
    // folder.
    let scenarios: Vec<u8> =
        scenarios.iter().map(|&byte| if b"/\\".contains(&byte) { b'_' } else { byte }).collect();
    let path = FOLDER.path().join("a.scen");
    std::fs::write(FOLDER.path().join("m"), &map[..map.len().saturating_sub(1)]).unwrap();
    std::fs::write(&path, scenarios).unwrap();
    let dataset = || Dataset::from_path(&path).problem(problem);
    assert_eq!(answers(dataset()), answers(dataset().with_paths()));
}

/// Compresses the text in `data` into zstd frames of `frame` bytes each, and corrupts the seek table by
/// XORing it with up to three leading bytes of `data`. Unless the archive is rejected, its answers must match
/// those of the plain text.
fn check_archive(data: &[u8], frame: usize, damage: usize) {
    let (noise, text) = data.split_at((damage % 4).min(data.len()));
    let mut archive = Vec::new();
    let mut table = SeekTable::new();
    for chunk in text.chunks(frame) {
        let packed = zstd::bulk::compress(chunk, 1).unwrap();
        table.log_frame(packed.len() as u32, chunk.len() as u32).unwrap();
        archive.extend(packed);
    }
    // Corrupt only the seek table. The frames have no checksum, so damage to them would be undetectable.
    let frames = archive.len();
    std::io::copy(&mut table.into_serializer(), &mut archive).unwrap();
    archive[frames..].iter_mut().rev().skip(damage / 4).zip(noise).for_each(|(byte, noise)| *byte ^= noise);
    let path = FOLDER.path().join("a.zst");
    std::fs::write(&path, archive).unwrap();
    let unpacked = answers(Dataset::from_path(&path));
    let plain = answers(Dataset::from_bytes(text.to_vec()));
    // Exempt text that may itself be an archive. Nested archives are unpacked only two levels deep, so the
    // extra layer can change the result.
    let is_nested = text.first().is_some_and(|byte| !b"0123456789 \n".contains(byte));
    // If the plain text has an error, ignore the archive's last answer. The damage can hide an unfinished
    // last line, which in the plain text may be an extra row that invalidates the preceding case.
    let answered = &unpacked.0[..unpacked.0.len().saturating_sub(usize::from(!plain.1))];
    assert!(
        unpacked == plain || is_nested || (!noise.is_empty() && !unpacked.1 && plain.0.starts_with(answered))
    );
}

/// Returns the answers produced before any error, and whether the run succeeded.
fn answers(dataset: Dataset) -> (Vec<Option<u32>>, bool) {
    let mut moves = Vec::new();
    let run = dataset.threads(1).for_each(|answer| {
        moves.push(answer.moves);
        Ok(())
    });
    (moves, run.is_ok())
}
