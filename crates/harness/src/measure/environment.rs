//! Controls which environment variables a measured process receives.

use std::env;
use std::ffi::OsString;
use std::process::Command;

use crate::record::plain_text;

/// The only variables inherited under `Environment::Controlled`: those needed to find and load a program.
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
/// A variable whose name contains one of these strings affects performance, and so would skew the
/// measurements.
const TUNING: [&str; 3] = ["MALLOC_", "GLIBC_TUNABLES", "LD_PRELOAD"];
/// Prefixes of the variables that tell a language runtime where to find its libraries.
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
    /// A minimal environment that is the same for every user, so that personal settings cannot skew a run.
    Controlled,
    /// The user's full environment.
    Inherited,
}

impl Environment {
    /// Gives `process` this environment. Variables that were already set explicitly on `process` are kept.
    pub(super) fn apply(self, process: &mut Command) {
        if self == Self::Controlled {
            let own: Vec<(OsString, OsString)> =
                process.get_envs().filter_map(|(name, value)| Some((name.into(), value?.into()))).collect();
            process.env_clear().envs(KEPT.iter().filter_map(|name| Some((name, env::var_os(name)?))));
            process.env("LC_ALL", "C").envs(own);
        }
    }

    /// Returns the names of the user's performance-tuning variables that this environment does not pass on.
    /// `own` lists further tuning variables that are specific to the measured program.
    pub fn withheld_tuning(self, own: &[&str]) -> Vec<String> {
        self.withheld(|name| is_tuning(name) || own.contains(&name))
    }

    /// Returns the names of the user's library-path variables that this environment does not pass on. A
    /// program may fail to find its libraries without them.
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
