//! The `Workbench` test helper: a temporary folder in which tests run the binary as a user would.

use std::path::PathBuf;
use std::process::{Child, Stdio};

use assert_cmd::Command;
use assert_cmd::assert::Assert;

pub const BINARY: &str = env!("CARGO_BIN_EXE_gridrush");

pub struct Workbench(tempfile::TempDir);

/// The exit status, standard output and standard error of a finished run.
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Workbench {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let bench = Self::new();
        bench.write(name, contents);
        bench
    }

    /// The binary with these arguments, which are split as a shell would split them.
    pub fn process(&self, arguments: &str) -> std::process::Command {
        let mut process = std::process::Command::new(BINARY);
        process.current_dir(&self.0).args(shlex::split(arguments).unwrap());
        process.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
        process
    }

    pub fn command(&self, arguments: &str) -> Command {
        Command::from_std(self.process(arguments))
    }

    /// Starts the binary with a pipe for each of its three streams.
    pub fn spawn(&self, arguments: &str) -> Child {
        self.process(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.pipe(arguments, b"")
    }

    pub fn pipe(&self, arguments: &str, input: &[u8]) -> Ran {
        self.command(arguments).write_stdin(input).output().unwrap().into()
    }

    /// Runs a script in which `$0` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Ran {
        Command::new("sh").args(["-c", script, BINARY]).current_dir(&self.0).output().unwrap().into()
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    pub fn output(&self, arguments: &str) -> String {
        self.run(arguments).good()
    }

    /// Runs the binary, and asserts that it exits with status 2, prints `reason` to standard error, and
    /// prints nothing to standard output.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, reason: &str) {
        assert_eq!(self.run(arguments).refused(reason), "");
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names of the files in the folder, sorted.
    pub fn files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Builds `./solution` from the problem's program in `tests/programs`.
    pub fn build_solution(&self, problem: &str) {
        let source = format!("{}/tests/programs/{problem}.rs", env!("CARGO_MANIFEST_DIR"));
        let mut rustc = Command::new("rustc");
        rustc
            .args(["--edition=2024", "-Copt-level=1", &source, "-o"])
            .arg(self.path("solution"))
            .assert()
            .success();
    }

    /// The names of all families, from `list`.
    pub fn families(&self) -> Vec<String> {
        let list = self.output("list");
        let rows = list.split_once("Families").unwrap().1.lines().skip(1);
        rows.map(|row| row.split_whitespace().next().unwrap().to_owned()).collect()
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap_or(-1),
            out: text(output.stdout),
            err: text(output.stderr),
        }
    }
}

impl Ran {
    /// Asserts that the run succeeded, and returns its standard output.
    #[track_caller]
    pub fn good(self) -> String {
        assert_eq!(self.status, 0, "{}", self.err);
        self.out
    }

    /// Asserts that the run exited with status 2 and printed `message` to standard error. Returns its
    /// standard output.
    #[track_caller]
    pub fn refused(self, message: &str) -> String {
        assert!(
            self.status == 2 && self.err.contains(message),
            "status {}, no {message:?} in {}",
            self.status,
            self.err
        );
        self.out
    }
}

pub fn stdout(run: Assert) -> String {
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}
