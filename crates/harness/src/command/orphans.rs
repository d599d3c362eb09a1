//! Finds and kills the descendants of a program that have left its process group, as `timeout` and daemons
//! do.
//!
//! The harness is a *subreaper*: when one of its descendants loses its parent, the kernel makes that orphan a
//! child of the harness. Killing the orphan makes its children orphans too. So by killing children until none
//! is left, the harness ends a whole process tree, whatever process groups and sessions the tree contains.

use std::collections::BTreeSet;
use std::fs;

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, getpid, kill_process, set_child_subreaper, waitid,
};

/// Bit masks for `/proc/PID/stat`. `EXITING` is the kernel's `PF_EXITING` flag, and `KILL_PENDING` is the bit
/// for SIGKILL in the set of pending signals.
const EXITING: u64 = 0x4;
const KILL_PENDING: u64 = 1 << (libc::SIGKILL - 1);

/// A child of the harness that is in a different session from the harness. Such a child is either a program
/// that the harness started or a descendant of one.
#[derive(Debug, PartialEq)]
pub struct Child {
    pub id: u32,
    pub session: u32,
    pub name: String,
    /// Whether the process has exited, or has been killed and is about to exit.
    pub is_ending: bool,
}

/// Makes the harness a subreaper. If a sandbox forbids this, descendants that leave their process group
/// cannot be killed.
pub fn adopt() {
    _ = set_child_subreaper(Some(getpid()));
}

/// Lists the children of the harness that are in another session. The list is empty if `/proc` is missing, or
/// if it belongs to another PID namespace, whose process IDs would name the wrong processes here.
pub fn children() -> Vec<Child> {
    let read = |id: &str| parse_stat(&String::from_utf8_lossy(&fs::read(format!("/proc/{id}/stat")).ok()?));
    // Do not use rustix's `getsid`, which cannot return 0. The session ID is 0 in a container whose session
    // leader is outside it, and in a process that the system's first process started without a new session.
    let Some(harness) = read("self").filter(|harness| harness.id == std::process::id()) else {
        return Vec::new();
    };
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|it| fs::read_to_string(it.path().join("children")).ok()).collect();
    lists.split_whitespace().filter_map(read).filter(|child| child.session != harness.session).collect()
}

/// Kills the children for which `chosen` returns true. Their orphans become children, and are tested and
/// killed in the same way. Waits for the killed processes to die and returns their IDs, without reaping them.
pub fn kill(chosen: impl Fn(&Child) -> bool) -> BTreeSet<u32> {
    let mut killed = BTreeSet::new();
    loop {
        let next: Vec<Child> =
            children().into_iter().filter(|it| chosen(it) && killed.insert(it.id)).collect();
        if next.is_empty() {
            return killed;
        }
        // Wait only for the processes that could be signalled. Another user's process, such as one under
        // `sudo`, cannot be killed.
        let ids = next.iter().filter_map(|child| Pid::from_raw(child.id as i32));
        let dying: Vec<Pid> = ids.filter(|&id| kill_process(id, Signal::KILL).is_ok()).collect();
        for id in dying {
            let ended = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
            _ = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(id), ended));
        }
    }
}

/// Removes dead children from the process table.
pub fn reap(ids: BTreeSet<u32>) {
    for id in ids.into_iter().filter_map(|id| Pid::from_raw(id as i32)) {
        _ = waitid(WaitId::Pid(id), WaitIdOptions::EXITED | WaitIdOptions::NOHANG);
    }
}

/// Parses the text of `/proc/PID/stat`. The process name in it may contain any character, including spaces
/// and parentheses.
fn parse_stat(stat: &str) -> Option<Child> {
    let (start, rest) = stat.rsplit_once(") ")?;
    let (id, name) = start.split_once(" (")?;
    let fields: Vec<&str> = rest.split(' ').collect();
    // Use the field numbers of proc(5), which start at 1. The name is field 2, so `fields` starts at field 3.
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    Some(Child {
        id: id.parse().ok()?,
        session: field(6)? as u32,
        name: name.to_owned(),
        is_ending: field(9)? & EXITING != 0 || field(31)? & KILL_PENDING != 0,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_killed_process_is_ending_and_its_name_may_hold_anything() {
        let child = |flags, pending| {
            parse_stat(&format!("7 (a) R (b) S 1 2 3 0 0 {flags} {}{pending} 0", "0 ".repeat(21))).unwrap()
        };
        assert_eq!(child(0, 0), Child { id: 7, session: 3, name: "a) R (b".into(), is_ending: false });
        assert!(child(4, 0).is_ending && child(0, 256).is_ending);
    }
}
