//! Tests seekable zstd archives that have checksums only in their seek table, as the reference implementation
//! writes them.

use std::io::Cursor;

use gridrush::Dataset;
use gridrush_engines::family::CaseRng;
use xxhash_rust::xxh64::xxh64;

use super::archives::skippable;
use super::{Workbench, utf16, zstd};

const MISMATCH: &str = "frame 2 does not match its checksum in the seek table";

/// Builds an archive with one frame for each of `texts`. The checksums in its seek table are computed from
/// `listed`, so a test can make them mismatch.
fn archive_of(texts: &[&[u8]], listed: &[&[u8]], pack: fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let mut archive = Vec::new();
    let mut numbers = Vec::new();
    for (text, listed) in texts.iter().zip(listed) {
        let frame = pack(text);
        numbers.extend([frame.len() as u32, text.len() as u32, xxh64(listed, 0) as u32]);
        archive.extend(frame);
    }
    numbers.push(texts.len() as u32);
    let mut table: Vec<u8> = numbers.into_iter().flat_map(u32::to_le_bytes).collect();
    table.extend([0x80, 0xb1, 0xea, 0x92, 0x8f]);
    [archive, skippable(0x184d_2a5e, &table)].concat()
}

fn sound(texts: &[&[u8]]) -> Vec<u8> {
    archive_of(texts, texts, zstd)
}

/// Returns an archive of three one-move cases. The second is corrupted by an added wall, so it would be
/// answered with -1 if the checksum were ignored.
fn damaged(pack: fn(&[u8]) -> Vec<u8>) -> Vec<u8> {
    let [open, walled]: [&[u8]; 2] = [b"1 3\nS.F\n", b"1 3\nSXF\n"];
    archive_of(&[open, walled, open], &[open; 3], pack)
}

fn with_own_checksum(text: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::bulk::Compressor::new(1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.compress(text).unwrap()
}

#[test]
fn no_case_of_a_files_damaged_frame_is_answered() {
    let one = sound(&[b"1 2\nSF\n"]);
    for (archive, answers) in [
        (include_bytes!("../../fixtures/table-checksum.zst").to_vec(), "1\n"),
        (damaged(zstd), "1\n"),
        (damaged(with_own_checksum), "1\n"),
        ([damaged(zstd), one.clone()].concat(), "1\n"),
        ([one.clone(), damaged(zstd)].concat(), "1\n1\n"),
        ([zstd(b"1 2\nSF\n"), damaged(zstd)].concat(), "1\n1\n"),
        ([damaged(zstd), vec![0; 5000]].concat(), "1\n"),
    ] {
        let bench = Workbench::with("data.zst", &archive);
        for arguments in ["", "--io read", "--keep-going --threads 3", "data.zst"] {
            assert_eq!(bench.run(&format!("solve data.zst {arguments}")).refused(MISMATCH), answers);
        }
        bench.refuses("verify data.zst", MISMATCH);
        bench.pipe("solve", &archive).refused(MISMATCH);
    }
}

#[test]
fn an_archive_that_is_streamed_fails_at_its_table() {
    let [open, walled] = ["1 3\nS.F\n", "1 3\nSXF\n"].map(|text| utf16(text, u16::to_le_bytes));
    for archive in [
        archive_of(&[&open, &walled], &[&open, &open], zstd),
        [damaged(zstd), zstd(b"1 2\nSF\n")].concat(),
        [sound(&[b"1 2\nSF\n"]), vec![0; 9], damaged(zstd)].concat(),
    ] {
        Workbench::with("data", archive).run("solve data").refused(MISMATCH);
    }
}

#[test]
fn a_frame_is_checked_before_it_is_answered_up_to_the_largest_size() {
    for (length, answers) in [(40 << 20, "1\n"), ((40 << 20) + 1, "1\n1\n")] {
        let case = format!("1 {}\nSF{}\n", length - 12, "X".repeat(length - 14));
        let archive = archive_of(&[b"1 2\nSF\n", case.as_bytes()], &[b"1 2\nSF\n", b""], zstd);
        assert_eq!(Workbench::with("data", archive).run("solve data").refused(MISMATCH), answers);
    }
}

#[test]
fn shards_and_resumed_runs_check_every_frame() {
    let bench = Workbench::with("data", damaged(zstd));
    for shards in [1, 2, 9] {
        let runs = (0..shards).map(|shard| bench.run(&format!("solve data --shard {shard}/{shards}")));
        let (failed, passed): (Vec<_>, Vec<_>) = runs.partition(|ran| ran.status != 0);
        assert!(!failed.is_empty() && passed.iter().all(|ran| !ran.out.contains("queen 1 3 -1")));
        failed.into_iter().for_each(|ran| drop(ran.refused(MISMATCH)));
    }
    // The first attempt reads from the start. The progress file is then edited so that later attempts resume
    // just before the damaged frame, and inside it.
    bench.refuses("solve data --resume -o out", MISMATCH);
    let mut progress: serde_json::Value = serde_json::from_str(&bench.read("out.progress")).unwrap();
    for offset in [8, 12] {
        progress["position"]["offset"] = offset.into();
        bench.write("out.progress", progress.to_string());
        bench.refuses("solve data --resume -o out", MISMATCH);
        assert!(!bench.read("out.partial").contains("-1") && !bench.path("out").exists());
    }
}

#[test]
fn a_damaged_scenario_file_or_map_gives_no_answer() {
    let [line, other]: [&[u8]; 2] = [b"0 m.map 3 1 0 0 2 0 2\n", b"0 m.map 3 1 0 0 0 0 2\n"];
    let bench =
        Workbench::with("a.scen.zst", archive_of(&[b"version 1\n", other], &[b"version 1\n", line], zstd));
    let header = b"height 1\nwidth 3\nmap\n";
    bench.write("m.map", sound(&[header, b"...\n"]));
    bench.refuses("solve a.scen.zst", MISMATCH);
    bench.write("a.scen.zst", sound(&[b"version 1\n", line]));
    assert_eq!(bench.output("solve a.scen.zst"), "1\n");
    bench.write("m.map", archive_of(&[header, b".@.\n"], &[header, b"...\n"], zstd));
    bench.refuses("solve a.scen.zst", MISMATCH);
}

/// Returns the answers before the first error, and whether the run finished without an error.
fn answers(dataset: Dataset) -> (Vec<Option<u32>>, bool) {
    let mut moves = Vec::new();
    let run = dataset.threads(1).for_each(|answer| {
        moves.push(answer.moves);
        Ok(())
    });
    (moves, run.is_ok())
}

#[test]
fn no_flipped_bit_gives_a_wrong_answer_in_a_run_that_succeeds() {
    let bench = Workbench::new();
    let text = bench.output("generate queen-small --cases 40");
    let archive = sound(&text.as_bytes().chunks(700).collect::<Vec<_>>());
    let (right, _) = answers(Dataset::from_bytes(text));
    assert_eq!(answers(Dataset::from_bytes(archive.clone())), (right.clone(), true));
    let mut rng = CaseRng::new(22, 0);
    let mut refused = 0;
    for _ in 0..500 {
        let bit = rng.below(8 * archive.len());
        let mut flipped = archive.clone();
        flipped[bit / 8] ^= 1 << (bit % 8);
        bench.write("data", &flipped);
        let (from_file, is_whole) = answers(Dataset::from_path(bench.path("data")));
        assert!(if is_whole { from_file == right } else { right.starts_with(&from_file) }, "bit {bit}");
        let (from_pipe, is_whole) = answers(Dataset::from_reader(Cursor::new(flipped)));
        assert!(!is_whole || from_pipe == right, "bit {bit}");
        refused += usize::from(!is_whole);
    }
    assert!(refused > 400, "{refused}");
}
