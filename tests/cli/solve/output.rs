//! Tests the output formats, and that `-o` never loses an existing file.

use super::{ANSWERS, CLEAN, Workbench};

#[test]
fn formats_are_exact() {
    let bench = Workbench::with("data", "1 3\nS.F\n1 2\n0#\n");
    assert_eq!(
        bench.run("solve data --format csv").good(),
        "case,problem,rows,cols,moves\n1,queen,1,3,1\n2,maze,1,2,-1\n"
    );
    let lines = r#"{"case":1,"problem":"queen","rows":1,"cols":3,"moves":1,"path":[[0,0],[0,2]]}
{"case":2,"problem":"maze","rows":1,"cols":2,"moves":-1,"path":null}
"#;
    assert_eq!(bench.run("solve data --format jsonl --paths").good(), lines);
    let without_paths = lines.replace(r#","path":[[0,0],[0,2]]"#, "").replace(r#","path":null"#, "");
    assert_eq!(bench.run("solve data --format jsonl").good(), without_paths);
    bench.run("solve data --format plain --paths").refused("use jsonl or csv");
}

#[test]
fn stats_go_to_standard_error() {
    let ran = Workbench::with("data", CLEAN).run("solve data --stats");
    for expected in
        ["cases        4\n", &format!("bytes        {}\n", CLEAN.len()), "cases/s", "MB/s", "peak memory"]
    {
        assert!(ran.err.contains(expected), "no {expected:?} in {}", ran.err);
    }
    assert_eq!(ran.good(), ANSWERS);
}

#[test]
fn only_a_whole_run_replaces_the_output() {
    let bench = Workbench::with("out", "old");
    bench.write("bad", format!("{CLEAN}1 1\n?\n"));
    bench.run("solve bad -o out").refused("stray");
    assert_eq!((bench.read("out").as_str(), bench.files().len()), ("old", 2));

    bench.run("solve bad -o out --keep-going").refused("stray");
    assert_eq!(bench.read("out"), format!("{ANSWERS}error\n"));
    assert_eq!(bench.pipe("solve -o out", CLEAN.as_bytes()).good(), "");
    assert_eq!((bench.read("out").as_str(), bench.files().len()), (ANSWERS, 2));
    bench.run("solve bad -o no/such/folder").refused("cannot write no/such/folder");
}

#[test]
fn a_name_that_no_file_can_have_is_refused_before_any_work() {
    // The dataset is invalid on purpose: if solving began before the output path was checked, that error
    // would be reported instead.
    let bench = Workbench::with("data", "1 1\n?\n");
    for out in ["missing/", "missing/.", "missing/..", "data/", "data/out", ".", &"n".repeat(300)] {
        for verb in ["generate maze-small", "solve data", "solve data --resume", "merge data"] {
            bench.refuses(&format!("{verb} -o {out}"), &format!("cannot write {out}: "));
            assert_eq!(bench.files(), ["data"]);
        }
    }
}

#[test]
fn a_name_that_suggests_another_format_gets_a_note() {
    let bench = Workbench::with("data", CLEAN);
    bench.output("solve data --shard 0/1 -o part");
    for verb in ["solve data", "solve data --resume", "merge part"] {
        for (out, format) in [("answers.csv", "csv"), ("answers.JSON", "jsonl"), ("answers.ndjson", "jsonl")]
        {
            let note = bench.run(&format!("{verb} -o {out}")).err;
            assert!(note.starts_with("note: ") && note.contains(&format!("`--format {format}`")), "{note}");
            assert_eq!(bench.read(out), ANSWERS);
        }
        assert!(bench.run(&format!("{verb} -o answers.csv.gz")).err.contains("`--format csv`"));
        assert_eq!(bench.run(&format!("{verb} -o answers.txt")).err, "");
    }
    assert_eq!(bench.run("solve data -o answers.csv --format plain").err, "");
}

#[test]
fn an_output_that_is_also_an_input_is_refused() {
    let bench = Workbench::with("data", CLEAN);
    std::fs::hard_link(bench.path("data"), bench.path("twin")).unwrap();
    for output in ["data", "./data", "twin"] {
        bench.run(&format!("solve data -o {output}")).refused("also an input");
    }
    let data = || std::fs::File::options().read(true).append(true).open(bench.path("data")).unwrap();
    super::Ran::from(bench.process("solve -o data").stdin(data()).output().unwrap()).refused("also an input");
    super::Ran::from(bench.process("solve data").stdout(data()).output().unwrap()).refused("also an input");
    assert_eq!(bench.read("data"), CLEAN);
}

#[cfg(unix)]
mod unix {
    use std::io::Write;
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
    use std::os::unix::process::ExitStatusExt;

    use crate::solve::{ANSWERS, CLEAN, Workbench};

    #[test]
    fn devices_and_pipes_are_written_in_place() {
        let bench = Workbench::with("data", CLEAN);
        assert_eq!(bench.run("solve data -o /dev/null").good(), "");
        assert_eq!(bench.run("solve data -o /dev/stdout").good(), ANSWERS);
        assert_eq!(
            bench.shell(r#"mkfifo in out; cat data > in & "$0" solve in -o out & cat out"#).good(),
            ANSWERS
        );
    }

    #[test]
    fn links_and_permissions_survive() {
        let bench = Workbench::with("real", "old");
        std::fs::set_permissions(bench.path("real"), PermissionsExt::from_mode(0o640)).unwrap();
        symlink("real", bench.path("link")).unwrap();
        bench.pipe("solve -o link", CLEAN.as_bytes()).good();
        assert!(bench.path("link").is_symlink() && bench.read("real") == ANSWERS);
        assert_eq!(bench.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn hard_links_and_the_owner_survive() {
        for (old, is_linked) in
            [("old", true), ("old and much longer than the answers", true), ("old", false)]
        {
            let bench = Workbench::with("out", old);
            // Only root can change a file's owner. For other users this call fails, and the test checks that
            // the original owner is kept.
            let _ = chown(bench.path("out"), Some(4321), Some(4321));
            let owner = || bench.path("out").metadata().map(|it| (it.uid(), it.gid())).unwrap();
            let before = owner();
            if is_linked {
                std::fs::hard_link(bench.path("out"), bench.path("twin")).unwrap();
                bench.pipe("solve -o out", b"1 1\n?\n").refused("stray");
                assert_eq!(bench.read("twin"), old);
            }
            bench.pipe("solve -o out", CLEAN.as_bytes()).good();
            assert_eq!(owner(), before);
            assert!(bench.files().iter().all(|name| bench.read(name) == ANSWERS), "{:?}", bench.files());
        }
    }

    #[test]
    fn a_full_disk_leaves_the_old_file_and_no_litter() {
        let bench = Workbench::with("data", CLEAN.repeat(5000));
        bench.write("out", "old");
        bench.shell(r#"ulimit -f 2; "$0" solve data -o out"#).refused("cannot write");
        assert_eq!((bench.read("out").as_str(), bench.files().len()), ("old", 2));
    }

    #[test]
    fn a_signal_leaves_the_old_file_and_no_litter() {
        let bench = Workbench::with("out", "old");
        let mut child = bench.spawn("solve -o out");
        // Write more than a pipe can buffer, so that the run must have started when the write returns.
        let mut still_open = child.stdin.take().unwrap();
        still_open.write_all(CLEAN.repeat(5000).as_bytes()).unwrap();
        assert_eq!(bench.files().len(), 2);
        bench.shell(&format!("kill -TERM {}", child.id())).good();
        assert_eq!(child.wait().unwrap().signal(), Some(15));
        assert_eq!((bench.read("out").as_str(), bench.files().len()), ("old", 1));
    }
}
