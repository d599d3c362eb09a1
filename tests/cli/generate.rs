//! Tests that `generate` makes valid boards of any size, and the same boards on every machine.

use crate::workbench::{Workbench, stdout};
use xxhash_rust::xxh3::xxh3_64;

fn answers(bench: &Workbench, recipe: &str) -> Vec<i64> {
    bench.output(&format!("generate {recipe} -o made"));
    bench.output("solve made").lines().map(|line| line.parse().unwrap()).collect()
}

/// Published results identify their data by family and seed, so a family's output must never change. A
/// changed generator needs a new family name.
#[test]
fn the_bytes_of_every_family_are_pinned() {
    let bench = Workbench::new();
    let hash = |family: &str| xxh3_64(bench.output(&format!("generate {family} --cases 2")).as_bytes());
    let lines = bench.families().into_iter().map(|family| format!("{:016x} {family}\n", hash(&family)));
    assert_eq!(lines.collect::<String>(), include_str!("../fixtures/generate.hashes"));
}

#[test]
fn the_seed_changes_the_bytes_and_the_threads_do_not() {
    let bench = Workbench::new();
    let made = |seed, threads| {
        let recipe = format!("generate queen-small --size 11MB --seed {seed}");
        xxh3_64(
            stdout(bench.command(&recipe).env("RAYON_NUM_THREADS", threads).assert().success()).as_bytes(),
        )
    };
    assert_eq!(made(5, "1"), made(5, "3"));
    assert_ne!(made(5, "1"), made(6, "1"));
}

#[test]
fn a_size_is_filled_by_the_fewest_cases_and_counted_first() {
    let bench = Workbench::new();
    for family in ["maze-small", "maze-random"] {
        let text = bench.output(&format!("generate {family} --size 50kB"));
        let (count, cases) = text.split_once('\n').unwrap();
        let count: usize = count.parse().unwrap();
        assert_eq!(cases.lines().filter(|line| line.contains(' ')).count(), count);
        let fewer = bench.output(&format!("generate {family} --cases {}", count - 1));
        let fewer = fewer.split_once('\n').unwrap().1;
        assert!(cases.starts_with(fewer) && fewer.len() < 50_000 && 50_000 <= cases.len());
    }
}

#[test]
fn a_petabyte_of_boards_of_one_size_starts_at_once() {
    let bench = Workbench::new();
    let mut head = [0; 20];
    let mut child = bench.spawn("generate queen-10 --size 1PB");
    std::io::Read::read_exact(&mut child.stdout.take().unwrap(), &mut head).unwrap();
    assert!(&head == b"998991020\n1000 1000\n" && child.wait().unwrap().success());
}

#[test]
fn any_sides_give_valid_boards_or_a_refusal() {
    let bench = Workbench::new();
    let sides =
        [(1, 2), (2, 1), (2, 2), (1, 5), (3, 6), (3, 9), (9, 9), (10, 10), (70, 1), (17, 66), (65, 33)];
    for family in bench.families() {
        let mut dataset = Vec::new();
        let mut made = 0;
        for (rows, cols) in sides {
            let run = bench
                .command(&format!("generate {family} --cases 20 --rows {rows} --cols {cols}"))
                .output()
                .unwrap();
            if run.status.success() {
                assert!(run.stdout.starts_with(format!("20\n{rows} {cols}\n").as_bytes()));
                dataset.extend(run.stdout);
                made += 20;
            } else {
                let refusal = String::from_utf8_lossy(&run.stderr);
                assert!(
                    rows.min(cols) < 9 && refusal.contains("needs boards of at least"),
                    "{family}: {refusal}"
                );
            }
        }
        bench.write(&family, dataset);
        assert!(bench.output(&format!("verify {family}")).contains(&format!("cases: {made},")));
    }
}

#[test]
fn the_families_keep_their_promises() {
    let bench = Workbench::new();
    assert!(answers(&bench, "queen-serpentine")[0] > 65_535);
    for closed in
        ["queen-split --rows 40 --cols 5", "queen-split --rows 60 --cols 60 --density 0", "maze-locked"]
    {
        assert_eq!(answers(&bench, &format!("{closed} --cases 50")), [-1; 50]);
    }
    for open in ["queen-serpentine", "queen-diagonals", "maze-chain"] {
        for sides in ["--rows 9 --cols 9", "--rows 10 --cols 17", "--rows 20 --cols 12"] {
            assert!(!answers(&bench, &format!("{open} {sides} --cases 50")).contains(&-1), "{open} {sides}");
        }
    }
    assert_eq!(bench.output("generate maze-skewed --cases 2000").matches("300 300").count(), 2);
}

#[test]
fn density_sets_the_share_of_walls() {
    let bench = Workbench::new();
    let walls = |density| {
        bench
            .output(&format!("generate queen-10 --rows 200 --cols 500 --density {density}"))
            .matches('X')
            .count()
    };
    assert_eq!((walls("0"), walls("100%")), (0, 100_000 - 2));
    assert_eq!(walls("35%"), walls("0.35"));
    assert!((34_000..36_000).contains(&walls("35%")));
    assert_eq!(answers(&bench, "maze-keys --density 1 --cases 5"), [-1; 5]);
}

#[test]
fn an_archive_holds_the_same_text() {
    let bench = Workbench::new();
    let plain = bench.output("generate queen-open --cases 4");
    bench.output("generate queen-open --cases 4 -o made.zst");
    bench.output("generate queen-open --cases 4 -o made.gz");
    let open = |name| std::fs::File::open(bench.path(name)).unwrap();
    assert!(zstd::decode_all(open("made.zst")).unwrap() == plain.as_bytes());
    assert!(std::io::read_to_string(flate2::read::MultiGzDecoder::new(open("made.gz"))).unwrap() == plain);
    assert_eq!(bench.output("solve made.gz made.zst").lines().count(), 8);
}

#[test]
fn a_bad_request_is_refused_and_keeps_the_old_file() {
    let bench = Workbench::new();
    bench.write("old", "precious");
    for (request, reason) in [
        ("queen-huge", "queen-open"),
        ("queen-10 --cases 0", "--cases"),
        ("queen-10 --size lots", "such as 500MB"),
        ("queen-small --size 1PB", "give --cases"),
        ("queen-10 --size 1MB --cases 2", "cannot be used with"),
        ("queen-10 --rows 5", "--cols"),
        ("queen-10 --rows 1 --cols 1", "two cells"),
        ("queen-10 --rows 0 --cols 9", "two cells"),
        ("maze-small --rows 5000 --cols 5000", "at most 16777216 cells"),
        ("queen-10 --rows 99999999999 --cols 99999999999", "too large"),
        ("queen-10 --density 35", "0% to 100%"),
        ("queen-10 --density 0.01%", "steps of 0.1%"),
        ("queen-rooms --density 5%", "follow a pattern"),
    ] {
        bench.refuses(&format!("generate {request} -o old"), reason);
    }
    assert_eq!(bench.read("old"), "precious");
}

#[test]
fn shares_of_a_dataset_join_into_the_same_cases() {
    let bench = Workbench::new();
    let whole = bench.output("generate maze-small --cases 5");
    let bare = bench.output("generate maze-small --cases 5 --no-count");
    assert_eq!(whole, format!("5\n{bare}"));
    let shares = |options| {
        (0..7)
            .map(|share| bench.output(&format!("generate maze-small --cases 5 --shard {share}/7 {options}")))
            .collect::<String>()
    };
    assert_eq!(shares("--no-count"), bare);
    assert_eq!(
        bench.pipe("solve --format csv", shares("").as_bytes()).good(),
        bench.pipe("solve --format csv", whole.as_bytes()).good()
    );
}
