//! How much memory the process has, as the kernel sees it.

/// A process's resident memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resident {
    /// The most that was ever resident, mapped pages included.
    pub peak: u64,
    /// What is resident now and belongs to no file.
    pub anonymous: u64,
}

impl Resident {
    /// This process's memory. Only Linux tells.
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
