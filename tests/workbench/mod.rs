//! An empty folder in which to run the binary, as a user would.
#![allow(dead_code, reason = "each test file uses a part")]

use std::path::PathBuf;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use predicates::str::contains;

pub struct Workbench(tempfile::TempDir);

impl Workbench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The binary with these arguments, which are parted as a shell would part them.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gridrush"));
        command.current_dir(&self.0).args(shlex::split(arguments).unwrap());
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn output(&self, arguments: &str) -> String {
        stdout(self.command(arguments).assert().success())
    }

    /// Expects exit status 2, this reason and no data.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, reason: &str) {
        self.command(arguments).assert().code(2).stderr(contains(reason)).stdout("");
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of all families, from `list`.
    pub fn families(&self) -> Vec<String> {
        let list = self.output("list");
        let rows = list.split_once("Families").unwrap().1.lines().skip(1);
        rows.map(|row| row.split_whitespace().next().unwrap().to_owned()).collect()
    }
}

pub fn stdout(run: Assert) -> String {
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}
