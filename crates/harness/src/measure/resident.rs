//! Reads a process's resident memory as reported by the kernel.

/// A process's resident memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resident {
    /// The most that was ever resident, mapped pages included.
    pub peak: u64,
    /// The currently resident memory that is not backed by a file.
    pub anonymous: u64,
}

impl Resident {
    /// Returns the resident memory of this process, or `None` on systems other than Linux.
    pub fn own() -> Option<Self> {
        Self::parse(&std::fs::read_to_string("/proc/self/status").ok()?)
    }

    /// Reads the text of `/proc/PID/status`.
    pub fn parse(status: &str) -> Option<Self> {
        let field = |name: &str| {
            let value = status.lines().find_map(|line| line.strip_prefix(name))?;
            Some(value.trim().strip_suffix(" kB")?.parse::<u64>().ok()? * 1024)
        };
        Some(Self { peak: field("VmHWM:")?, anonymous: field("RssAnon:")? })
    }
}
