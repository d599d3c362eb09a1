//! Formats, and `-o`, which must never lose a file.

use crate::{ANSWERS, CLEAN, Desk};

#[test]
fn formats_are_exact() {
    let desk = Desk::with("data", "1 3\nS.F\n1 2\n0#\n");
    assert_eq!(
        desk.run("solve data --format csv").good(),
        "case,problem,rows,cols,moves\n1,queen,1,3,1\n2,maze,1,2,-1\n"
    );
    let lines = r#"{"case":1,"problem":"queen","rows":1,"cols":3,"moves":1,"path":[[0,0],[0,2]]}
{"case":2,"problem":"maze","rows":1,"cols":2,"moves":-1,"path":null}
"#;
    assert_eq!(desk.run("solve data --format jsonl --paths").good(), lines);
    let without_paths = lines.replace(r#","path":[[0,0],[0,2]]"#, "").replace(r#","path":null"#, "");
    assert_eq!(desk.run("solve data --format jsonl").good(), without_paths);
    desk.run("solve data --format plain --paths").refused("use jsonl or csv");
}

#[test]
fn stats_go_to_standard_error() {
    let ran = Desk::with("data", CLEAN).run("solve data --stats");
    for expected in
        ["cases        4\n", &format!("bytes        {}\n", CLEAN.len()), "cases/s", "MB/s", "peak memory"]
    {
        assert!(ran.err.contains(expected), "no {expected:?} in {}", ran.err);
    }
    assert_eq!(ran.good(), ANSWERS);
}

#[test]
fn only_a_whole_run_replaces_the_output() {
    let desk = Desk::with("out", "old");
    desk.write("bad", format!("{CLEAN}1 1\n?\n"));
    desk.run("solve bad -o out").refused("stray");
    assert_eq!((desk.read("out").as_str(), desk.files().len()), ("old", 2));

    desk.run("solve bad -o out --keep-going").refused("stray");
    assert_eq!(desk.read("out"), format!("{ANSWERS}error\n"));
    assert_eq!(desk.pipe("solve -o out", CLEAN.as_bytes()).good(), "");
    assert_eq!((desk.read("out").as_str(), desk.files().len()), (ANSWERS, 2));
    desk.run("solve bad -o no/such/folder").refused("cannot write no/such/folder");
}

#[test]
fn an_output_that_is_also_an_input_is_refused() {
    let desk = Desk::with("data", CLEAN);
    std::fs::hard_link(desk.path("data"), desk.path("twin")).unwrap();
    for output in ["data", "./data", "twin"] {
        desk.run(&format!("solve data -o {output}")).refused("also an input");
    }
    let data = || std::fs::File::options().read(true).append(true).open(desk.path("data")).unwrap();
    crate::Ran::from(desk.process("solve -o data").stdin(data()).output().unwrap()).refused("also an input");
    crate::Ran::from(desk.process("solve data").stdout(data()).output().unwrap()).refused("also an input");
    assert_eq!(desk.read("data"), CLEAN);
}

#[cfg(unix)]
mod unix {
    use std::io::Write;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;

    use crate::{ANSWERS, CLEAN, Desk, Ran};

    fn shell(desk: &Desk, script: &str) -> Ran {
        let mut shell = Command::new("sh");
        shell.args(["-c", script, env!("CARGO_BIN_EXE_gridrush")]).current_dir(desk.path(""));
        shell.output().unwrap().into()
    }

    #[test]
    fn devices_and_pipes_are_written_in_place() {
        let desk = Desk::with("data", CLEAN);
        assert_eq!(desk.run("solve data -o /dev/null").good(), "");
        assert_eq!(desk.run("solve data -o /dev/stdout").good(), ANSWERS);
        assert_eq!(
            shell(&desk, r#"mkfifo in out; cat data > in & "$0" solve in -o out & cat out"#).good(),
            ANSWERS
        );
    }

    #[test]
    fn links_and_permissions_survive() {
        let desk = Desk::with("real", "old");
        std::fs::set_permissions(desk.path("real"), PermissionsExt::from_mode(0o640)).unwrap();
        symlink("real", desk.path("link")).unwrap();
        desk.pipe("solve -o link", CLEAN.as_bytes()).good();
        assert!(desk.path("link").is_symlink() && desk.read("real") == ANSWERS);
        assert_eq!(desk.path("real").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_full_disk_leaves_the_old_file_and_no_litter() {
        let desk = Desk::with("data", CLEAN.repeat(5000));
        desk.write("out", "old");
        shell(&desk, r#"ulimit -f 2; "$0" solve data -o out"#).refused("cannot write");
        assert_eq!((desk.read("out").as_str(), desk.files().len()), ("old", 2));
    }

    #[test]
    fn a_signal_leaves_the_old_file_and_no_litter() {
        let desk = Desk::with("out", "old");
        let mut child = crate::streams::spawn(&desk, "solve -o out");
        // More than a pipe holds, so the run is under way once this returns.
        let mut still_open = child.stdin.take().unwrap();
        still_open.write_all(CLEAN.repeat(5000).as_bytes()).unwrap();
        assert_eq!(desk.files().len(), 2);
        shell(&desk, &format!("kill -TERM {}", child.id())).good();
        assert_eq!(child.wait().unwrap().signal(), Some(15));
        assert_eq!((desk.read("out").as_str(), desk.files().len()), ("old", 1));
    }
}
