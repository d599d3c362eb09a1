//! Shards and `merge`.

use proptest::prelude::*;
use proptest::sample::select;

use super::{CLEAN, Ran, Workbench, gzip, seeded, seekable, utf16, zstd};
use crate::datasets::{damaged_dataset, dataset};

/// Solves every shard of `data`, and returns the names of the part files in reverse order, separated by
/// spaces.
fn solve_shards(bench: &Workbench, shards: usize, options: &str) -> String {
    let solve = |shard| {
        bench.run(&format!("solve data --shard {shard}/{shards} -o {shard}.part {options}"));
        format!("{shard}.part ")
    };
    (0..shards).rev().map(solve).collect()
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn merged_shards_equal_one_run(
        (_, text) in dataset(),
        shards in 1..14usize,
        options in select(vec!["", "--format csv", "--format jsonl", "--format csv --paths", "--paths"]),
    ) {
        let bench = Workbench::with("data", text);
        let parts = solve_shards(&bench, shards, options);
        prop_assert_eq!(bench.run(&format!("merge {parts}")).good(), bench.run(&format!("solve data {options}")).good());
    }

    #[test]
    fn they_do_so_for_broken_datasets_too(bytes in damaged_dataset(), shards in 1..8usize) {
        let bench = Workbench::with("data", bytes);
        let options = "--keep-going --format jsonl";
        let parts = solve_shards(&bench, shards, options);
        let merged = bench.run(&format!("merge {parts}"));
        let whole = bench.run(&format!("solve data {options}"));
        prop_assert_eq!((merged.status, merged.out), (whole.status, whole.out));
    }
}

proptest! {
    #![proptest_config(seeded(25))]

    #[test]
    fn they_do_so_for_a_seekable_archive_cut_anywhere(bytes in damaged_dataset(), frame in 1..120usize, shards in 1..6usize) {
        let halves = bytes.split_at(bytes.len() / 2);
        let bench = Workbench::with("data", [seekable(halves.0, frame), seekable(halves.1, frame)].concat());
        let parts = solve_shards(&bench, shards, "--keep-going --format jsonl");
        let merged = bench.run(&format!("merge {parts}"));
        let whole = bench.run("solve data --keep-going --format jsonl");
        prop_assert_eq!((merged.status, merged.out), (whole.status, whole.out));
    }
}

/// Returns a workbench whose folder `data` holds every kind of input file. Two of the files are invalid.
fn mixed_folder() -> Workbench {
    let bench = Workbench::with("data/1.txt", CLEAN.repeat(9));
    bench.write("data/2.gz", gzip(CLEAN.repeat(5).as_bytes()));
    bench.write("data/3.txt", "");
    bench.write("data/4.zst", seekable(format!("{}1 1\n?\n{CLEAN}", CLEAN.repeat(9)).as_bytes(), 70));
    bench.write(
        "data/5.scen",
        format!("version 1\n{}", "0 m.map 3 1 0 0 2 0 2\n0 m.map 3 1 1 0 1 0 0\n".repeat(9)),
    );
    bench.write("data/m.map", "height 1\nwidth 3\nmap\n...\n");
    bench
}

#[test]
fn a_folder_is_shared_out_by_bytes_with_every_field() {
    let bench = mixed_folder();
    let options = "--keep-going --format csv --paths --with file,ends,error";
    let whole = bench.run(&format!("solve data {options}"));
    for shards in [1, 2, 7, 23] {
        let merged = bench.run(&format!("merge {}", solve_shards(&bench, shards, options)));
        assert_eq!((merged.status, &merged.out), (2, &whole.out), "{shards} shards");
    }
    let errors = (0..7)
        .map(|shard| bench.run(&format!("solve data --shard {shard}/7 --keep-going")).err)
        .collect::<String>();
    assert!(
        errors.contains("4.zst:128:1: case 93") && whole.err.contains("4.zst:128:1: case 93"),
        "{errors}{}",
        whole.err
    );

    bench.write("data/m.map", "height 1\nwidth 3\nmap\n.@.\n");
    bench.run(&format!("solve data --shard 0/23 -o 0.part {options}"));
    bench.run("merge 0.part 1.part 2.part").refused("0.part: a foreign part");
}

#[test]
fn a_shard_holds_an_archive_to_its_seek_table() {
    let mut archive = seekable(CLEAN.repeat(9).as_bytes(), 50);
    let unpacked_size = archive.len() - 9 - 3 * 8 + 4;
    archive[unpacked_size] += 1;
    Workbench::with("data", archive)
        .run("solve data --shard 0/1")
        .refused("its seek table gives frame 7 51 bytes unpacked");
}

#[test]
fn there_may_be_more_shards_than_bytes() {
    let bench = Workbench::with("data", "1 2\nSF");
    let parts = solve_shards(&bench, 9, "");
    assert_eq!(bench.run(&format!("merge {parts}")).good(), "1\n");
}

#[test]
fn merge_names_what_is_wrong_and_the_shards_to_run_again() {
    let bench = Workbench::with("data", CLEAN.repeat(5));
    solve_shards(&bench, 5, "");
    let whole = bench.read("1.part");
    bench.write("cut", &whole[..whole.len() - 3]);
    bench.write("stub", &whole[..30]);
    bench.write("edited", whole.replace("queen 3 3 3", "queen 3 3 4"));
    bench.write("future", whole.replace(r#""version":1"#, r#""version":4"#));
    bench.write("other", CLEAN.repeat(5).replace("SXF", "S.F"));
    bench.run("solve other --shard 1/5 -o foreign").good();
    bench.run("solve data --shard 1/6 -o sixth").good();
    bench.run("solve data --shard 1/5 -o csv --format csv").good();
    for (part, message) in [
        ("", "missing"),
        ("0.part", "shard 0 is repeated"),
        ("cut", "cut: shard 1 is cut off or damaged"),
        ("stub", "stub: cut off or damaged"),
        ("edited", "edited: shard 1 is cut off or damaged"),
        ("future", "needs a newer gridrush"),
        ("foreign", "foreign: a foreign part: it has another dataset"),
        ("sixth", "another number of shards"),
        ("csv", "other options"),
        ("data", "data: not a part"),
        ("absent", "absent: "),
    ] {
        let ran = bench.run(&format!("merge {part} 0.part 2.part 3.part 4.part -o out"));
        assert!(ran.err.ends_with("run these shards again: 1\n"), "{}", ran.err);
        ran.refused(message);
        assert!(!bench.path("out").exists());
    }
    bench.run("merge 3.part").refused("run these shards again: 0-2,4");
}

#[test]
fn counts_are_checked_across_parts() {
    for tail in ["", CLEAN] {
        let bench = Workbench::with("data", format!("{CLEAN}41\n{}{tail}", "1 2\nSF\n".repeat(40)));
        let parts = solve_shards(&bench, 4, "");
        let merged = bench.run(&format!("merge {parts}"));
        let whole = bench.run("solve data");
        assert_eq!(merged.err, whole.err);
        merged.refused("data:15:1: case 45: fewer cases than counted");
    }
}

#[test]
fn a_shard_places_its_errors_in_the_whole_file() {
    let bench = Workbench::with("data", format!("{}1 2\nS?\n", CLEAN.repeat(9)));
    let (shard, whole): (Ran, Ran) = (bench.run("solve data --shard 2/3 -o part"), bench.run("solve data"));
    assert_eq!((shard.status, shard.err), (2, whole.err));
    assert_eq!(bench.files(), ["data"]);
}

#[test]
fn what_cannot_be_split_is_refused_with_the_remedy() {
    for bytes in [gzip(CLEAN.as_bytes()), utf16(CLEAN, u16::to_le_bytes)] {
        Workbench::with("data", bytes)
            .run("solve data --shard 0/2")
            .refused("save the dataset as a plain UTF-8 file");
    }
    for bytes in [zstd(CLEAN.as_bytes()), gzip(CLEAN.as_bytes())] {
        let bench = Workbench::with("data", bytes);
        let ran = bench.run("solve data --shard 0/2");
        assert!(ran.err.contains("but a seekable zstd file with frames of up to 40 MiB can"), "{}", ran.err);
        ran.refused("make it seekable: gridrush convert FILE -o SEEKABLE.zst");
        bench.output("convert data -o seekable.zst");
        bench.output("solve seekable.zst --shard 0/2");
    }
    let bench = Workbench::with("data", CLEAN);
    bench.pipe("solve --shard 0/2", CLEAN.as_bytes()).refused("a pipe or device cannot be mapped or split");
    bench.run("solve data --shard 2/2").refused("from 0 to N-1");
}

#[test]
fn parts_of_version_1_still_merge() {
    let bench = Workbench::with("0", include_str!("../../fixtures/part-v1-0.part"));
    bench.write("1", include_str!("../../fixtures/part-v1-1.part"));
    let expected =
        "case,problem,rows,cols,moves,path\n1,queen,1,3,1,\"[[0,0],[0,2]]\"\n2,,,,error,\n3,maze,1,3,-1,\n";
    assert_eq!(bench.run("merge 1 0").refused("went on after 1 fault"), expected);
}

#[test]
fn parts_of_version_2_still_merge() {
    let bench = Workbench::with("0", include_str!("../../fixtures/part-v2-0.part"));
    bench.write("1", include_str!("../../fixtures/part-v2-1.part"));
    assert_eq!(
        bench.run("merge 1 0").refused("went on after 1 fault"),
        include_str!("../../fixtures/part-v2.csv")
    );
}

#[test]
fn parts_of_version_3_still_merge() {
    let bench = Workbench::with("0", include_str!("../../fixtures/part-v3-0.part"));
    bench.write("1", include_str!("../../fixtures/part-v3-1.part"));
    let expected = "case,problem,rows,cols,moves,path\n1,queen,1,3,1,\"[[0,0],[0,2]]\"\n2,maze,1,2,1,\"[[0,0],[0,1]]\"\n";
    assert_eq!(bench.output("merge 1 0"), expected);
}

#[test]
fn parts_of_two_engines_are_joined_only_if_the_engine_cannot_show() {
    let bench = Workbench::with("data", CLEAN.repeat(5));
    for (options, shows) in [("--paths", true), ("--with ends", true), ("--with file", false), ("", false)] {
        let parts = solve_shards(&bench, 3, options);
        bench.output(&format!("solve data --shard 1/3 -o 1.part --engine textbook {options}"));
        if shows {
            bench.refuses(
                &format!("merge {parts}"),
                "1.part: a foreign part: it has another engine or layout than the others",
            );
        } else {
            assert_eq!(
                bench.output(&format!("merge {parts}")),
                bench.output(&format!("solve data {options}"))
            );
        }
    }
}

#[test]
fn paths_from_two_block_layouts_are_not_joined() {
    let bench = Workbench::with("data", CLEAN.repeat(5));
    let parts = solve_shards(&bench, 3, "--paths");
    bench.output("solve data --shard 1/3 -o 1.part --paths --layout 16x64");
    bench.output(&format!("merge {parts}"));
    bench.output("solve data --shard 1/3 -o 1.part --paths --layout 8x64");
    bench.refuses(&format!("merge {parts}"), "1.part: a foreign part: it has another engine or layout");
}

#[test]
fn an_older_part_that_names_no_engine_is_joined_with_a_warning() {
    let bench = Workbench::with("data", "1 3\nS.F\n1 2\n01\n");
    bench.write("old", include_str!("../../fixtures/part-v1-0-of-3.part"));
    solve_shards(&bench, 3, "--paths");
    let ran = bench.run("merge old 1.part 2.part");
    assert!(ran.err.contains("name no engine"), "{}", ran.err);
    assert_eq!(ran.good(), bench.output("solve data --paths"));
    bench.output("solve data --shard 2/3 -o 2.part --paths --engine textbook");
    bench.refuses("merge old 1.part 2.part", "2.part: a foreign part: it has another engine");
}
