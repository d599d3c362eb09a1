//! Finds and kills the descendants of a program that are outside its process group, as `timeout` and daemons are.
//!
//! The harness is a *subreaper*: when one of its descendants loses its parent, the kernel makes it a child of the harness.
//! Killing such an orphan hands its own children to the harness too. So killing children until none is left ends a whole
//! process tree, whatever groups and sessions it has made.

use std::collections::BTreeSet;
use std::fs;

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, getpid, getsid, kill_process, set_child_subreaper, waitid,
};

/// The kernel's `PF_EXITING`, and the bit of SIGKILL among the pending signals.
const EXITING: u64 = 0x4;
const KILL_PENDING: u64 = 1 << (libc::SIGKILL - 1);

/// A child of the harness that is in another session, and so is a program or one of its descendants.
#[derive(Debug, PartialEq)]
pub struct Child {
    pub id: u32,
    pub session: u32,
    pub name: String,
    /// Whether it has ended, or has been killed and is about to.
    pub is_ending: bool,
}

/// Makes the harness a subreaper. If a sandbox refuses that, only the process groups can be killed.
pub fn adopt() {
    _ = set_child_subreaper(Some(getpid()));
}

pub fn children() -> Vec<Child> {
    let own_session = getsid(None).map_or(0, |session| session.as_raw_pid() as u32);
    let threads = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    let lists: String =
        threads.filter_map(|it| fs::read_to_string(it.path().join("children")).ok()).collect();
    let read = |id: &str| parse_stat(&String::from_utf8_lossy(&fs::read(format!("/proc/{id}/stat")).ok()?));
    lists.split_whitespace().filter_map(read).filter(|child| child.session != own_session).collect()
}

/// Kills the children that are `chosen`, and their descendants. It returns them once they are dead, and does not reap them.
pub fn kill(chosen: impl Fn(&Child) -> bool) -> BTreeSet<u32> {
    let mut killed = BTreeSet::new();
    loop {
        let next: Vec<Child> =
            children().into_iter().filter(|it| chosen(it) && killed.insert(it.id)).collect();
        if next.is_empty() {
            return killed;
        }
        // The process of another user, as under `sudo`, cannot be killed, and is not waited for.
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

/// Reads `/proc/PID/stat`, in which the name may hold any character.
fn parse_stat(stat: &str) -> Option<Child> {
    let (start, rest) = stat.rsplit_once(") ")?;
    let (id, name) = start.split_once(" (")?;
    let fields: Vec<&str> = rest.split(' ').collect();
    // The manual page numbers the fields from 1, and the name is the second.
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
