//! Tests compressed files made of independent frames, which the worker threads decompress.

use std::io::Write;

use proptest::collection::vec;
use proptest::prelude::*;

use super::{ANSWERS, CLEAN, Workbench, gzip, seeded, utf16, zstd};
use crate::datasets::damaged_dataset;

/// Compresses `text` into a zstd frame that records its uncompressed size and a checksum.
fn frame(text: &[u8]) -> Vec<u8> {
    let mut encoder = zstd::bulk::Compressor::new(1).unwrap();
    encoder.include_checksum(true).unwrap();
    encoder.compress(text).unwrap()
}

pub fn skippable(magic: u32, payload: &[u8]) -> Vec<u8> {
    [&magic.to_le_bytes(), &(payload.len() as u32).to_le_bytes(), payload].concat()
}

fn seek_table(sizes: &[[usize; 2]]) -> Vec<u8> {
    let numbers = sizes.iter().flatten().copied().chain([sizes.len()]);
    let mut payload: Vec<u8> = numbers.flat_map(|number| (number as u32).to_le_bytes()).collect();
    payload.extend([0, 0xb1, 0xea, 0x92, 0x8f]);
    skippable(0x184d_2a5e, &payload)
}

fn seekable(pieces: &[&[u8]]) -> Vec<u8> {
    let frames: Vec<_> = pieces.iter().map(|piece| frame(piece)).collect();
    let sizes: Vec<_> = frames.iter().zip(pieces).map(|(frame, piece)| [frame.len(), piece.len()]).collect();
    [frames.concat(), seek_table(&sizes)].concat()
}

/// Compresses `pieces` as pzstd does: each frame is preceded by its compressed length, and does not record
/// its uncompressed size.
fn pzstd(pieces: &[&[u8]]) -> Vec<u8> {
    let with_length =
        |frame: Vec<u8>| [skippable(0x184d_2a50, &(frame.len() as u32).to_le_bytes()), frame].concat();
    pieces.iter().flat_map(|piece| with_length(zstd(piece))).collect()
}

fn bgzf(pieces: &[&[u8]]) -> Vec<u8> {
    let block = |text: &[u8]| {
        let header = flate2::GzBuilder::new().extra(*b"BC\x02\0\0\0");
        let mut encoder = header.write(Vec::new(), flate2::Compression::fast());
        encoder.write_all(text).unwrap();
        let mut block = encoder.finish().unwrap();
        let length = block.len() as u16 - 1;
        block[16..18].copy_from_slice(&length.to_le_bytes());
        block
    };
    pieces.iter().flat_map(|piece| piece.chunks(65_280)).chain([&[][..]]).flat_map(block).collect()
}

type Pack = fn(&[&[u8]]) -> Vec<u8>;
const PACKERS: [Pack; 3] = [seekable, pzstd, bgzf];

/// Some megabytes of tiny and large cases, with CRLF.
fn large_dataset() -> String {
    let wide = format!("2 700000\nS{0}\n{0}F\n", ".".repeat(699_999));
    format!("{}{wide}", CLEAN.repeat(4000)).repeat(3).replace('\n', "\r\n")
}

#[test]
fn frames_that_cut_cases_anywhere_give_the_plain_output() {
    let text = large_dataset();
    let bench = Workbench::with("plain", &text);
    let expected = bench.output("solve plain --format csv");
    for (pack, size) in PACKERS.into_iter().zip([100_003, 600_001, 65_280]) {
        bench.write("data", pack(&text.as_bytes().chunks(size).collect::<Vec<_>>()));
        for threads in [1, 3] {
            assert!(
                bench.output(&format!("solve data --format csv --threads {threads}")) == expected,
                "{size}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(25))]

    /// The reader estimates each pzstd frame either as a full 128 KiB block or at its true size, so the
    /// boundaries between decompression jobs fall in many different places.
    #[test]
    fn faults_are_placed_as_in_the_plain_file(text in damaged_dataset(), sizes in vec(60..200usize, 1..5)) {
        let text = [CLEAN.as_bytes(), &text.repeat(12)].concat();
        let mut left = &text[..];
        let pieces: Vec<_> =
            sizes.iter().cycle().map_while(|&size| left.split_off(..size.min(left.len())).filter(|it| !it.is_empty())).collect();
        let run = |bytes: &[u8]| {
            let ran = Workbench::with("data", bytes).run("solve data --keep-going --format jsonl --threads 2");
            (ran.status, ran.out, ran.err)
        };
        prop_assert_eq!(run(&pzstd(&pieces)), run(&text));
    }
}

#[test]
fn archives_of_other_kinds_may_be_joined_on() {
    let one = [CLEAN.as_bytes()];
    let (first, second) = CLEAN.as_bytes().split_at(17);
    let in_utf16 = utf16(&CLEAN.repeat(2), u16::to_le_bytes);
    for bytes in [
        [seekable(&one), seekable(&[first, second])].concat(),
        [zstd(first), seekable(&[second]), pzstd(&one)].concat(),
        [bgzf(&[first]), gzip(second), bgzf(&one)].concat(),
        seekable(&[&in_utf16[..9], &in_utf16[9..]]),
    ] {
        assert_eq!(Workbench::with("data", bytes).output("solve data"), ANSWERS.repeat(2));
    }
}

#[test]
fn frames_on_both_sides_of_the_largest_size_are_read() {
    for length in [40 << 20, (40 << 20) + 1] {
        let case = format!("1 {0}\nSF{1}\n", length - 12, "X".repeat(length - 14));
        assert_eq!(case.len(), length);
        let lying = [frame(CLEAN.as_bytes()), frame(case.as_bytes()), seek_table(&[[1, 1]])].concat();
        let ran = Workbench::with("data", lying).run("solve data");
        // The message has a byte offset only if a worker decompressed the frames, because only a worker knows
        // the table's position in the file. Frames above 40 MiB are not given to workers.
        assert_eq!(ran.err.contains("(at byte"), length == 40 << 20);
        assert_eq!(ran.refused("its seek table gives frame 1 1 bytes packed"), format!("{ANSWERS}1\n"));
    }
}

#[test]
fn a_damaged_frame_is_located_and_none_of_its_cases_is_answered() {
    let one = [CLEAN.as_bytes()];
    for (sound, format, from_end) in [(frame(one[0]), "zstd", 2), (bgzf(&one), "gzip", 34)] {
        let mut damaged = sound.clone();
        damaged[sound.len() - from_end] ^= 1;
        let ran = Workbench::with("data", [&sound[..], &damaged, &sound].concat()).run("solve data");
        assert!(ran.err.contains(&format!("(at byte {})", sound.len())), "{}", ran.err);
        assert_eq!(ran.refused(&format!("data:15:1: case 5: the {format} archive is damaged")), ANSWERS);

        let cut_off = [&sound[..], &sound[..8]].concat();
        let ran = Workbench::with("data", cut_off).run("solve data");
        assert_eq!(ran.refused(&format!("data:15:1: case 5: the {format} archive is cut off")), ANSWERS);
    }
}

#[test]
fn a_seek_table_is_held_to_its_word() {
    let sound = frame(CLEAN.as_bytes());
    let packed = sound.len();
    let text = CLEAN.len();
    let mut endless = seek_table(&[[packed, text]]);
    endless[16..20].copy_from_slice(&(1_u32 << 27).to_le_bytes());
    for (table, message) in [
        (
            seek_table(&[[packed, text], [packed + 1, text]]),
            format!("gives frame 2 {} bytes packed", packed + 1),
        ),
        (seek_table(&[[packed, 1 << 31], [packed, text]]), "gives frame 1 2147483648 bytes unpacked".into()),
        (seek_table(&[[packed, text]; 3]), "lists 3 frames, but there are 2".into()),
        (endless, "cannot be read".into()),
    ] {
        let ran = Workbench::with("data", [&sound[..], &sound, &table].concat()).run("solve data");
        ran.refused(&format!("data:29:1: case 9: the zstd archive is damaged: its seek table {message}"));
    }
}

#[test]
fn a_generated_archive_can_be_read_from_any_frame() {
    let bench = Workbench::new();
    let plain = bench.output("generate queen-open --cases 4 --rows 1500 --cols 1500");
    bench.output("generate queen-open --cases 4 --rows 1500 --cols 1500 -o made.zst");
    let mut decoder = zeekstd::Decoder::new(std::fs::File::open(bench.path("made.zst")).unwrap()).unwrap();
    assert_eq!(decoder.seek_table().num_frames(), 5);
    decoder.set_offset(plain.len() as u64 - 1000).unwrap();
    assert!(std::io::read_to_string(decoder).unwrap() == plain[plain.len() - 1000..]);
}

#[test]
fn bgzf_without_its_last_block_gets_a_warning_on_every_route() {
    const WARNING: &str = "BGZF's end-of-file block is missing, so the file may be cut off";
    let two_blocks = include_bytes!("../../fixtures/no-eof.bgzf.gz");
    let one_block = &two_blocks[..two_blocks.len() / 2];
    let end = bgzf(&[]);
    let archives: [(&[&[u8]], usize); 5] = [
        (&[two_blocks], 2),
        (&[one_block], 1),
        (&[two_blocks, b"\n"], 2),
        (&[one_block, &end, one_block], 2),
        (&[&gzip(b"1 2\nSF\n"), one_block], 2),
    ];
    for (members, cases) in archives {
        for (ending, is_whole) in [(&[][..], false), (&end, true)] {
            let archive = [&members.concat(), ending].concat();
            let bench = Workbench::with("data/1.gz", &archive);
            bench.write("data/2", "0\n");
            let solved =
                ["solve data/1.gz", "solve data", "solve data/1.gz --io read"].map(|it| bench.run(it));
            for ran in solved.into_iter().chain([bench.pipe("solve", &archive)]) {
                assert_eq!(ran.err.matches(WARNING).count(), usize::from(!is_whole), "{}", ran.err);
                assert_eq!(ran.err.starts_with("warning: "), !is_whole);
                assert_eq!(ran.good(), "1\n".repeat(cases));
            }
        }
    }
    let cut_in_a_case = bgzf(&[b"1 2\nSF\n", b"2 2\nS.\n"]);
    let ran = Workbench::with("data", &cut_in_a_case[..cut_in_a_case.len() - end.len()]).run("solve data");
    assert!(ran.err.contains(WARNING), "{}", ran.err);
    ran.refused("too few rows");

    let bench = Workbench::with("data/1.gz", two_blocks);
    let scenarios = bgzf(&[b"version 1\n0 m.map 2 1 0 0 1 0 1\n"]);
    bench.write("a.scen.gz", &scenarios[..scenarios.len() - end.len()]);
    bench.write("m.map", "height 1\nwidth 2\nmap\n..\n");
    for arguments in
        ["verify data", "verify data/1.gz", "show data/1.gz --case 3", "solve a.scen.gz", "convert a.scen.gz"]
    {
        assert!(bench.run(arguments).err.contains(WARNING), "{arguments}");
    }
}

#[test]
fn a_frame_that_needs_a_dictionary_is_not_called_damaged() {
    // A zstd frame whose header requires dictionary 7, followed by one uncompressed block.
    let needy = b"\x28\xb5\x2f\xfd\x01\x58\x07\x39\0\x001 2\nSF\n";
    let sound = frame(CLEAN.as_bytes());
    let listed = [&needy[..], &seek_table(&[[needy.len(), 7]])].concat();
    for archive in [needy.to_vec(), [&sound[..], needy].concat(), listed] {
        let bench = Workbench::with("data", &archive);
        for ran in [bench.run("solve data"), bench.pipe("solve", &archive)] {
            assert!(!ran.err.contains("damaged"), "{}", ran.err);
            ran.refused(
                "needs the dictionary that it was made with; use a pipe: zstd -dc -D DICTIONARY FILE",
            );
        }
    }
}
