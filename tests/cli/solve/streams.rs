//! Tests pipes that stay open, never end, or close early.

use std::io::{BufRead, BufReader, Read, Write};

use super::{Ran, Workbench, gzip};

#[test]
fn each_answer_comes_while_the_pipe_stays_open() {
    for (threads, pack) in [(1, <[u8]>::to_vec as fn(&[u8]) -> Vec<u8>), (3, <[u8]>::to_vec), (2, gzip)] {
        let bench = Workbench::new();
        let mut child = bench.spawn(&format!("solve --threads {threads}"));
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for (case, answer) in [("2\n1 3\nS.F\r", "1"), ("\n2 2\n0.\n.1\n", "2"), ("1 3\nSXF\n", "-1")] {
            child.stdin.as_ref().unwrap().write_all(&pack(case.as_bytes())).unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), answer);
        }
        Ran::from(child.wait_with_output().unwrap()).good();
    }
}

#[test]
fn a_huge_size_is_refused_without_waiting_for_rows() {
    let bench = Workbench::new();
    let mut child = bench.spawn("solve");
    let mut still_open = child.stdin.take().unwrap();
    still_open.write_all(b"1 2\nSF\n1000000 1000000\n").unwrap();
    assert_eq!(
        Ran::from(child.wait_with_output().unwrap()).refused("3:1: case 2: the size is too large"),
        "1\n"
    );
}

#[test]
fn a_line_without_end_is_refused() {
    for (start, filler, message) in
        [("1 2\nSF\n3 3\n", b'.', "3:1: case 2: a line or case without end"), ("", 0, "binary")]
    {
        let bench = Workbench::new();
        let mut child = bench.spawn("solve");
        let mut endless = start.as_bytes().chain(std::io::repeat(filler)).take(1 << 30);
        assert!(std::io::copy(&mut endless, &mut child.stdin.take().unwrap()).is_err(), "it read a gigabyte");
        Ran::from(child.wait_with_output().unwrap()).refused(message);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let bench = Workbench::with("data", "1 2\nSF\n".repeat(300_000));
    let mut child = bench.spawn("solve data --stats");
    child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.status, ran.err.as_str()), (0, ""));
}

/// The run blocks on its full output pipe, which gives the test time to truncate the input file.
#[cfg(unix)]
#[test]
fn a_file_truncated_during_the_run_is_reported() {
    let text = "1 2\nSF\n".repeat(300_000);
    for (io, length) in [("mmap", 700), ("mmap", text.len() - 14), ("read", 700)] {
        let bench = Workbench::with("data", &text);
        let mut child = bench.spawn(&format!("solve data --threads 1 --format jsonl --io {io}"));
        child.stdout.as_mut().unwrap().read_exact(&mut [0; 2]).unwrap();
        std::fs::File::options()
            .write(true)
            .open(bench.path("data"))
            .unwrap()
            .set_len(length as u64)
            .unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert!(ran.err.contains("data:") || ran.err.contains("\"data\" has shrunk"), "{}", ran.err);
        ran.refused("truncated while it was being read");
    }
}

#[test]
fn a_closed_pipe_does_not_hide_a_fault_that_was_reported() {
    let bench = Workbench::with("data", format!("1 1\n?\n{}", "1 2\nSF\n".repeat(100_000)));
    bench.run("solve data --keep-going --shard 0/1 -o part").refused("stray");
    for arguments in ["solve data --keep-going", "solve data --keep-going --shard 0/1", "merge part"] {
        let mut child = bench.spawn(arguments);
        child.stdout.take().unwrap().read_exact(&mut [0; 2]).unwrap();
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert!(ran.status == 2 && ran.err.matches("error: ").count() == 1, "{arguments}: {}", ran.err);
    }
}
