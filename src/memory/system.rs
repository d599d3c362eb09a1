//! Controls and checks this process's use of transparent huge pages, and checks which library provides its
//! `malloc`. These features work only on Linux.

#![allow(unsafe_code)]

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

/// The environment variable that controls transparent huge pages. `on` requests them for every allocation of
/// at least 2 MiB, and `off` disables them.
pub const HUGE_PAGES: &str = "GRIDRUSH_HUGE_PAGES";
/// The environment variable that names a preloaded library, whose `malloc` this process is required to use.
pub const PRELOADED: &str = "GRIDRUSH_PRELOADED";

const HUGE_PAGE: usize = 2 << 20;

static WANTS_HUGE_PAGES: AtomicBool = AtomicBool::new(false);

/// Applies the [`HUGE_PAGES`] environment variable. This runs before the first allocation, so it must not
/// allocate.
#[cfg(target_os = "linux")]
pub(super) fn set_up() {
    // SAFETY: the name is a C string. `getenv` returns null or a C string that stays valid, because this
    // program never modifies its environment.
    let wanted = unsafe {
        libc::getenv(c"GRIDRUSH_HUGE_PAGES".as_ptr()).as_ref().map(|value| std::ffi::CStr::from_ptr(value))
    };
    if let Some(wanted) = wanted {
        set_mode(wanted);
    }
}

/// Applies `mode`, a value of [`HUGE_PAGES`], to the memory that this process touches from now on.
#[cfg(target_os = "linux")]
fn set_mode(mode: &std::ffi::CStr) {
    WANTS_HUGE_PAGES.store(mode == c"on", Relaxed);
    let is_disabled = libc::c_ulong::from(mode == c"off");
    // SAFETY: the call sets a flag of the process, and takes no pointer.
    unsafe { libc::prctl(libc::PR_SET_THP_DISABLE, is_disabled, 0_usize, 0_usize, 0_usize) };
}

#[cfg(not(target_os = "linux"))]
pub(super) fn set_up() {}

/// Requests huge pages for a newly allocated block, if `HUGE_PAGES` is `on`. Only the aligned 2 MiB pages
/// that lie wholly inside the block are covered. Returns `block`.
#[inline]
pub(super) fn advise(block: *mut u8, bytes: usize) -> *mut u8 {
    if bytes >= HUGE_PAGE && WANTS_HUGE_PAGES.load(Relaxed) && !block.is_null() {
        #[cfg(target_os = "linux")]
        {
            let skipped = block.addr().next_multiple_of(HUGE_PAGE) - block.addr();
            // SAFETY: the range lies within the block, and this advice changes none of its contents.
            unsafe {
                libc::madvise(
                    block.add(skipped).cast(),
                    (bytes - skipped) / HUGE_PAGE * HUGE_PAGE,
                    libc::MADV_HUGEPAGE,
                )
            };
        }
    }
    block
}

/// Checks that the kernel has enabled or disabled transparent huge pages for this process, according to
/// `are_wanted`.
pub fn check_huge_pages(are_wanted: bool) -> Result<()> {
    let read = |path| std::fs::read_to_string(path).unwrap_or_default();
    let status = read("/proc/self/status");
    let is_enabled =
        status.lines().find_map(|line| line.strip_prefix("THP_enabled:")).map(|flag| flag.trim() == "1");
    let modes = read("/sys/kernel/mm/transparent_hugepage/enabled");
    anyhow::ensure!(
        is_enabled.is_some() && !modes.is_empty(),
        "this system has no transparent huge pages to turn on or off"
    );
    anyhow::ensure!(
        !(are_wanted && modes.contains("[never]")),
        "this system's transparent huge pages are set to `never`"
    );
    anyhow::ensure!(is_enabled == Some(are_wanted), "the system has not let huge pages be turned on or off");
    Ok(())
}

/// Allocates a large block, and checks that it is backed by huge pages if and only if `are_wanted` is true.
/// This takes milliseconds, so timed processes do not call it.
pub fn prove_huge_pages(are_wanted: bool) -> Result<()> {
    // The process may already have a huge page, from code that ran before `set_up`.
    let before = kib_in_huge_pages()?;
    let block = std::hint::black_box(vec![1u8; 8 * HUGE_PAGE]);
    let has_some = kib_in_huge_pages()? > before;
    drop(block);
    anyhow::ensure!(
        has_some == are_wanted,
        "a large block has got {} huge pages",
        if has_some { "some" } else { "no" }
    );
    Ok(())
}

/// Returns how many KiB of this process's anonymous memory are in huge pages.
fn kib_in_huge_pages() -> Result<u64> {
    let totals = std::fs::read_to_string("/proc/self/smaps_rollup")?;
    let size = totals.lines().find_map(|line| line.strip_prefix("AnonHugePages:")?.strip_suffix("kB"));
    Ok(size.unwrap_or("0").trim().parse()?)
}

/// Checks that this process's `malloc` comes from `library`.
#[cfg(target_os = "linux")]
pub fn check_malloc(library: &std::path::Path) -> Result<()> {
    use std::os::unix::ffi::OsStrExt;
    // SAFETY: all zeros is a valid `Dl_info`. `dlsym` and `dladdr` only perform lookups. The returned file
    // name is a C string that lives as long as its library, which is never unloaded.
    let file = unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(libc::dlsym(libc::RTLD_DEFAULT, c"malloc".as_ptr()), &mut found);
        found.dli_fname.as_ref().map(|name| std::ffi::CStr::from_ptr(name))
    };
    let file = std::path::Path::new(std::ffi::OsStr::from_bytes(file.unwrap_or_default().to_bytes()));
    let is_its = same_file::is_same_file(file, library).unwrap_or(false);
    anyhow::ensure!(
        is_its,
        "{} has not been loaded, or has no malloc: that comes from {}",
        library.display(),
        file.display()
    );
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn check_malloc(_: &std::path::Path) -> Result<()> {
    anyhow::bail!("an allocator can be preloaded only on Linux")
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn huge_pages_from_before_they_were_turned_off_do_not_fail_the_proof() {
        set_mode(c"on");
        let mut earlier = Vec::with_capacity(4 * HUGE_PAGE);
        advise(earlier.as_mut_ptr(), earlier.capacity());
        earlier.resize(earlier.capacity(), 1);
        set_mode(c"off");
        let proof = prove_huge_pages(false);
        drop(std::hint::black_box(earlier));
        assert_eq!(proof.map_err(|error| error.to_string()), Ok(()));
    }
}
