//! The program that interprets a user's command line.

use std::process::Command;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The value of the `--shell` option.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shell {
    /// `/bin/sh`, or `cmd` on Windows.
    #[default]
    Default,
    /// A custom shell and its arguments. `-c` and the command line are appended to them.
    Other(Vec<String>),
    /// No shell. The command line is split into words by shell quoting rules, and the program is started
    /// directly.
    None,
}

impl FromStr for Shell {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "default" => Ok(Self::Default),
            "none" => Ok(Self::None),
            _ => shlex::split(text)
                .filter(|words| !words.is_empty())
                .map(Self::Other)
                .ok_or("expected a shell such as bash, or `none`"),
        }
    }
}

impl Shell {
    /// Returns the `--shell` argument that selects this shell, or `None` for the default shell.
    pub fn name(&self) -> Option<String> {
        match self {
            Self::Default => None,
            Self::Other(words) => shlex::try_join(words.iter().map(String::as_str)).ok(),
            Self::None => Some("none".into()),
        }
    }

    /// Builds the shell process that interprets `script`. Returns `None` for `Shell::None`.
    pub(super) fn process(&self, script: &str) -> Option<Command> {
        match self {
            Self::Default => Some(default_shell(script)),
            Self::Other(words) => {
                let mut process = Command::new(words.first()?);
                process.args(&words[1..]).arg("-c").arg(script);
                Some(process)
            }
            Self::None => None,
        }
    }
}

#[cfg(not(windows))]
fn default_shell(script: &str) -> Command {
    let mut process = Command::new("/bin/sh");
    process.arg("-c").arg(script);
    process
}

#[cfg(windows)]
fn default_shell(script: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut process = Command::new("cmd");
    process.raw_arg(format!("/D /S /C \"{script}\""));
    process
}
