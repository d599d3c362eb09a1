//! Detects which files a program writes, using a seccomp filter that reports selected system calls to the
//! harness.
//!
//! The filter never rejects a call. It blocks each of the `CALLS`, which open a file for writing or create,
//! truncate, rename or remove one, until the harness has read the path from the program's memory. The call
//! then continues. All descendants inherit the filter, including statically linked ones. Installing it needs
//! no privileges, but a filtered program cannot gain privileges, so `sudo` fails under it.
#![allow(unsafe_code)]

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{mem, thread};

use libc::{c_long, seccomp_data, seccomp_notif, sock_filter};
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::Writes;

/// The `AUDIT_ARCH_*` value by which seccomp identifies this architecture, or `None` if the architecture is
/// unsupported.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xc000_00b7)
} else {
    None
};

/// With one of these flags, opening a file may change it.
const WRITING_FLAGS: u32 = (libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT | libc::O_TRUNC) as u32;

/// A system call that may change a file.
struct Call {
    number: c_long,
    /// The indices of the arguments that hold the paths of the files being changed.
    paths: &'static [usize],
    /// Whether each path argument is preceded by a directory descriptor that the path is relative to, as in
    /// `openat`.
    has_folders: bool,
    /// For `open` and `openat`, the index of the flags argument. The call is reported only if it has one of
    /// the [`WRITING_FLAGS`].
    flags: Option<usize>,
}

impl Call {
    const fn at(number: c_long, paths: &'static [usize]) -> Self {
        Self { number, paths, has_folders: true, flags: None }
    }

    const fn plain(number: c_long, paths: &'static [usize]) -> Self {
        Self { number, paths, has_folders: false, flags: None }
    }
}

const CALLS: &[Call] = &[
    Call { flags: Some(2), ..Call::at(libc::SYS_openat, &[1]) },
    // `openat2` is always reported, because its flags are in a struct that the filter cannot read.
    Call::at(libc::SYS_openat2, &[1]),
    Call::at(libc::SYS_mkdirat, &[1]),
    Call::at(libc::SYS_mknodat, &[1]),
    Call::at(libc::SYS_unlinkat, &[1]),
    Call::at(libc::SYS_linkat, &[3]),
    Call::at(libc::SYS_symlinkat, &[2]),
    Call::at(libc::SYS_renameat2, &[1, 3]),
    Call::plain(libc::SYS_truncate, &[0]),
    #[cfg(target_arch = "x86_64")]
    Call::at(libc::SYS_renameat, &[1, 3]),
    // The libc crate lacks `renameat` for this architecture.
    #[cfg(target_arch = "aarch64")]
    Call::at(38, &[1, 3]),
    #[cfg(target_arch = "x86_64")]
    Call { flags: Some(1), ..Call::plain(libc::SYS_open, &[0]) },
    #[cfg(target_arch = "x86_64")]
    Call::plain(libc::SYS_creat, &[0]),
    #[cfg(target_arch = "x86_64")]
    Call::plain(libc::SYS_mkdir, &[0]),
    #[cfg(target_arch = "x86_64")]
    Call::plain(libc::SYS_mknod, &[0]),
    #[cfg(target_arch = "x86_64")]
    Call::plain(libc::SYS_rmdir, &[0]),
    #[cfg(target_arch = "x86_64")]
    Call::plain(libc::SYS_unlink, &[0]),
    #[cfg(target_arch = "x86_64")]
    Call::plain(libc::SYS_link, &[1]),
    #[cfg(target_arch = "x86_64")]
    Call::plain(libc::SYS_symlink, &[1]),
    #[cfg(target_arch = "x86_64")]
    Call::plain(libc::SYS_rename, &[0, 1]),
];

/// Receives the system calls reported by the seccomp filter. The program blocks on each such call until the
/// harness answers it.
pub struct WriteWatch {
    listener: OwnedFd,
    writes: Writes,
}

impl WriteWatch {
    /// Calls `start` with the seccomp filter installed, so that the processes it spawns inherit the filter.
    /// If the system refuses to install the filter, `start` runs without it and the returned `WriteWatch` is
    /// `None`.
    pub fn start<T: Send>(start: impl FnOnce() -> T + Send) -> (T, Option<Self>) {
        // Run `start` on a temporary thread, because a filter can never be removed from a thread.
        let (sender, receiver) = std::sync::mpsc::channel();
        thread::scope(|scope| {
            let starter = scope.spawn(move || {
                _ = sender.send(install_filter());
                start()
            });
            let mut watch =
                receiver.recv().ok().flatten().map(|listener| Self { listener, writes: Writes::default() });
            while let Some(watch) = watch.as_mut().filter(|_| !starter.is_finished()) {
                watch.serve_until(Instant::now() + Duration::from_micros(100));
            }
            (starter.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), watch)
        })
    }

    /// Records and answers the program's reported system calls until `deadline` passes or the program ends.
    pub fn serve_until(&mut self, deadline: Instant) {
        while self.has_request_within(deadline.saturating_duration_since(Instant::now())) {
            self.serve();
            if Instant::now() >= deadline {
                break;
            }
        }
    }

    pub fn has_request(&self) -> bool {
        self.has_request_within(Duration::ZERO)
    }

    pub fn finish(self) -> Writes {
        self.writes
    }

    fn has_request_within(&self, time: Duration) -> bool {
        let mut listener = [PollFd::new(&self.listener, PollFlags::IN)];
        poll(&mut listener, Timespec::try_from(time).ok().as_ref()).is_ok()
            && listener[0].revents().contains(PollFlags::IN)
    }

    fn serve(&mut self) {
        // SAFETY: the kernel requires a zeroed structure, and only writes to it.
        let request = unsafe {
            let mut request: seccomp_notif = mem::zeroed();
            let result =
                libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut request);
            (result == 0).then_some(request)
        };
        // The request may be gone, because a signal can interrupt the program's system call after it was
        // reported.
        let Some(request) = request else { return };
        // Ignore calls from the harness's own thread that starts the program. That thread creates the files
        // that capture the program's output.
        if !Path::new(&format!("/proc/self/task/{}", request.pid)).exists() {
            self.writes.add(&changed_files(&request).map_or(Writes::Unknown, Writes::Known));
        }
        let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        let mut response = libc::seccomp_notif_resp { id: request.id, val: 0, error: 0, flags };
        // SAFETY: `response` is fully initialised, and the kernel only reads it.
        unsafe { libc::ioctl(self.listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response) };
    }
}

/// Installs the seccomp filter on the calling thread, and returns the descriptor on which system calls are
/// reported.
fn install_filter() -> Option<OwnedFd> {
    let mut instructions = filter(ARCHITECTURE?);
    let program = libc::sock_fprog { len: instructions.len() as u16, filter: instructions.as_mut_ptr() };
    // Without `SPEC_ALLOW`, some kernels enable speculative-execution mitigations that slow a filtered
    // program down. `TSYNC_ESRCH` serves only as a version check: it makes the call fail on kernels before
    // 5.7, some of which cannot let a reported system call continue.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
        | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW
        | libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
    rustix::thread::set_no_new_privs(true).ok()?;
    // SAFETY: `instructions` outlives the call, which copies it. A returned descriptor has no other owner.
    unsafe {
        let listener =
            libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &raw const program);
        (listener >= 0).then(|| OwnedFd::from_raw_fd(listener as i32))
    }
}

/// Builds the seccomp filter as a classic BPF program. In a jump, `jt` and `jf` are the numbers of
/// instructions to skip when the test is true and false, respectively.
fn filter(architecture: u32) -> Vec<sock_filter> {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JMP, BPF_JSET, BPF_LD, BPF_RET, BPF_W};
    let statement = |code: u32, k: u32| sock_filter { code: code as u16, jt: 0, jf: 0, k };
    let jump = |test: u32, k: u32, jt: u8, jf: u8| sock_filter { code: (BPF_JMP | test) as u16, jt, jf, k };
    let load = |offset: usize| statement(BPF_LD | BPF_W | BPF_ABS, offset as u32);
    let report = statement(BPF_RET, libc::SECCOMP_RET_USER_NOTIF);
    let allow = statement(BPF_RET, libc::SECCOMP_RET_ALLOW);

    let mut instructions =
        vec![load(mem::offset_of!(seccomp_data, arch)), jump(BPF_JEQ, architecture, 1, 0), report];
    instructions.push(load(mem::offset_of!(seccomp_data, nr)));
    for call in CALLS {
        let action = match call.flags {
            Some(index) => {
                let flags = load(mem::offset_of!(seccomp_data, args) + 8 * index);
                vec![flags, jump(BPF_JSET, WRITING_FLAGS, 0, 1), report, allow]
            }
            None => vec![report],
        };
        instructions.push(jump(BPF_JEQ, call.number as u32, 0, action.len() as u8));
        instructions.extend(action);
    }
    instructions.push(allow);
    instructions
}

/// Returns the paths that a reported system call may change. Returns `None` if the call uses another
/// architecture's ABI (as in a 32-bit program), or if the program's memory cannot be read.
fn changed_files(request: &seccomp_notif) -> Option<BTreeSet<PathBuf>> {
    let seccomp_data { nr, arch, args, .. } = request.data;
    let call = CALLS.iter().find(|call| call.number == c_long::from(nr) && Some(arch) == ARCHITECTURE)?;
    let process = PathBuf::from(format!("/proc/{}", request.pid));
    let memory = File::open(process.join("mem")).ok()?;
    let flags = if call.number == libc::SYS_openat2 {
        let mut flags = [0; 8];
        memory.read_exact_at(&mut flags, args[2]).ok()?;
        Some(u64::from_ne_bytes(flags) as u32)
    } else {
        call.flags.map(|index| args[index] as u32)
    };
    let is_nameless = |flags: u32| flags & libc::O_TMPFILE as u32 == libc::O_TMPFILE as u32;
    if flags.is_some_and(|flags| flags & WRITING_FLAGS == 0 || is_nameless(flags)) {
        return Some(BTreeSet::new());
    }

    let mut files = BTreeSet::new();
    for &index in call.paths {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let length = memory.read_at(&mut bytes, args[index]).ok()?;
        let name = OsStr::from_bytes(&bytes[..memchr::memchr(0, &bytes[..length])?]);
        let folder = match call.has_folders.then(|| args[index - 1] as i32) {
            None | Some(libc::AT_FDCWD) => process.join("cwd"),
            Some(descriptor) => process.join(format!("fd/{descriptor}")),
        };
        let path = fs::read_link(folder).unwrap_or_default().join(name);
        files.extend((!is_device(&path)).then(|| resolved(path)));
    }
    Some(files)
}

/// Returns whether `path` is a special file such as `/dev/null` or `/proc/self/fd/1`, which two programs can
/// write without interfering with each other.
fn is_device(path: &Path) -> bool {
    path.starts_with("/proc") || (path.starts_with("/dev") && !path.starts_with("/dev/shm"))
}

/// Resolves the symbolic links in `path`. The file itself need not exist.
fn resolved(path: PathBuf) -> PathBuf {
    let in_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use std::ffi::CString;
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;

    #[test]
    fn truncating_a_file_without_opening_it_is_a_write() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let path = CString::new(file.path().as_os_str().as_bytes()).unwrap();
        let mut command = Command::new("true");
        // SAFETY: the hook makes one system call on a valid C string, and neither allocates nor locks.
        unsafe {
            command.pre_exec(move || {
                libc::truncate(path.as_ptr(), 0);
                Ok(())
            })
        };
        let (status, watch) = WriteWatch::start(|| command.status());
        assert!(status.unwrap().success());
        // Without seccomp, the harness reports all writes as unknown.
        let Some(watch) = watch else { return };
        let expected = BTreeSet::from([file.path().canonicalize().unwrap()]);
        assert!(matches!(watch.finish(), Writes::Known(files) if files == expected));
    }
}
