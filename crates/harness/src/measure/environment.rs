//! The variables that a measured process gets.

use std::env;
use std::ffi::OsString;
use std::process::Command;

use crate::record::plain_text;

/// All that a controlled process inherits: what it takes to find and load a program.
const KEPT: [&str; 11] = [
    "PATH",
    "HOME",
    "TMPDIR",
    "LD_LIBRARY_PATH",
    "JAVA_HOME",
    "SystemRoot",
    "ComSpec",
    "PATHEXT",
    "TEMP",
    "TMP",
    "USERPROFILE",
];
/// Variables with one of these in their name would change what is measured.
const TUNING: [&str; 3] = ["MALLOC_", "GLIBC_TUNABLES", "LD_PRELOAD"];
/// Those that start with one of these tell a language where its libraries are.
const LIBRARIES: [&str; 12] = [
    "PYTHONPATH",
    "PYTHONHOME",
    "VIRTUAL_ENV",
    "CONDA_PREFIX",
    "CLASSPATH",
    "NODE_PATH",
    "PERL5LIB",
    "RUBYLIB",
    "GEM_",
    "LUA_",
    "DOTNET_ROOT",
    "DYLD_",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Environment {
    /// The same for every user, so that nobody's settings skew a run.
    Controlled,
    /// The user's own.
    Inherited,
}

impl Environment {
    /// Variables that have been set for the process already are kept.
    pub(super) fn apply(self, process: &mut Command) {
        if self == Self::Controlled {
            let own: Vec<(OsString, OsString)> =
                process.get_envs().filter_map(|(name, value)| Some((name.into(), value?.into()))).collect();
            process.env_clear().envs(KEPT.iter().filter_map(|name| Some((name, env::var_os(name)?))));
            process.env("LC_ALL", "C").envs(own);
        }
    }

    /// The user's variables that would have tuned the processes. `own` are those that only the measured program reads.
    pub fn withheld_tuning(self, own: &[&str]) -> Vec<String> {
        self.withheld(|name| is_tuning(name) || own.contains(&name))
    }

    /// The user's variables without which a program may not find its libraries.
    pub(super) fn withheld_libraries(self) -> Vec<String> {
        self.withheld(|name| LIBRARIES.iter().any(|start| name.starts_with(start)))
    }

    fn withheld(self, matters: impl Fn(&str) -> bool) -> Vec<String> {
        let names = env::vars_os().map(|(name, _)| plain_text(&name.to_string_lossy()));
        names.filter(|name| self == Self::Controlled && matters(name)).collect()
    }
}

pub(super) fn is_tuning(name: &str) -> bool {
    TUNING.iter().any(|part| name.contains(part))
}
