//! Tests which trailing data is accepted after the last case or the last member of an archive, and which
//! causes only a note or a warning.

use std::io::Write;

use super::{ANSWERS, CLEAN, Workbench, gzip, zstd};

#[test]
fn a_fence_ctrl_z_and_the_judges_zeros_end_a_file_harmlessly() {
    for ending in ["```\n", "~~~", "\x1a", "\x1a\x1a\r\n", "0 0", "0 0\r\n\r\n", " 0 0 \n```\n\x1a"] {
        for last in ["", "1 3\nS.F\n"] {
            let text = format!("{}{last}{ending}", CLEAN.repeat(400));
            let bench = Workbench::with("data", &text);
            let answers = ANSWERS.repeat(400) + if last.is_empty() { "" } else { "1\n" };
            for ran in [
                bench.run("solve data --threads 3"),
                bench.run("solve data --io read"),
                bench.pipe("solve", &gzip(text.as_bytes())),
            ] {
                assert_eq!((ran.status, ran.err.as_str(), &ran.out), (0, "", &answers), "{ending:?}");
            }
        }
    }
    assert_eq!(
        Workbench::with("data", "```text\n1 2\nSF\n```\n```\n1 2\nSF\x1a").output("solve data"),
        "1\n1\n"
    );
}

#[test]
fn zeros_that_arrive_after_a_silence_wait_to_see_what_follows() {
    for (rest, status) in [("", 0), ("1 2\nSF\n", 2)] {
        let mut solver = Workbench::new().spawn("solve");
        let mut input = solver.stdin.take().unwrap();
        for piece in ["1 2\nSF\n", "0 0\n", rest] {
            input.write_all(piece.as_bytes()).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(120));
        }
        drop(input);
        assert_eq!(solver.wait_with_output().unwrap().status.code(), Some(status));
    }
}

#[test]
fn a_title_of_numbers_above_a_header_is_still_a_title() {
    assert_eq!(Workbench::with("data", "2026 12 3\n1 3\nS.F\n").output("solve data"), "1\n");
}

#[test]
fn members_may_be_padded_and_of_either_format() {
    let gz = gzip(CLEAN.as_bytes());
    let zst = zstd(CLEAN.as_bytes());
    let archives: [&[&[u8]]; 4] = [
        &[&gz, &gz, &[0; 300_000]],
        &[&zst, &zst, &[0; 3]],
        &[&gz, b"\n", &zst, b"\r\n"],
        &[&zst, &[0; 512], &gz],
    ];
    for archive in archives.map(<[&[u8]]>::concat) {
        let bench = Workbench::with("data", &archive);
        assert_eq!(
            [bench.output("solve data"), bench.pipe("solve", &archive).good()],
            [ANSWERS.repeat(2), ANSWERS.repeat(2)]
        );
    }
}

#[test]
fn a_long_window_is_taken_if_it_fits_the_memory_budget() {
    let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
    encoder.window_log(28).unwrap();
    encoder.write_all(CLEAN.as_bytes()).unwrap();
    let bench = Workbench::with("data", encoder.finish().unwrap());
    assert_eq!([bench.output("solve data"), bench.output("solve data --memory 256MiB")], [ANSWERS; 2]);
    bench.refuses("solve data --memory 255MiB", "window does not fit the memory budget of 255 MiB");
}

#[test]
fn a_walkers_board_in_the_queens_letters_gets_one_note() {
    let bench = Workbench::with("data", "3 3\nS#F\n.#.\n...\n".repeat(9000));
    let ran = bench.run("solve data data --threads 3");
    assert!(
        ran.err.lines().count() == 1 && ran.err.contains("queen moves") && ran.err.contains("`0` and `1`"),
        "{}",
        ran.err
    );
    assert_eq!(ran.good(), "3\n".repeat(18_000));
    assert_eq!(bench.run("solve data --problem queen").err, "");
}
