//! The "read limit" benchmark, which reads every byte of a dataset without solving anything. It shows how
//! fast a solver could be if reading were its only cost.

use std::fs::File;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::input::SharedText;

/// Counts the lines in `files`. Each file is divided equally among the threads.
pub fn read(files: &[PathBuf], threads: NonZeroUsize) -> io::Result<usize> {
    let count = |share: usize| -> io::Result<usize> {
        let in_file = |file| {
            let text = SharedText::map(File::open(file)?)?;
            let mut shares = text.chunks(text.len().div_ceil(threads.get()).max(1));
            Ok(shares.nth(share).map_or(0, |bytes| memchr::memchr_iter(b'\n', bytes).count()))
        };
        files.iter().map(in_file).sum()
    };
    std::thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads.get())
            .map(|share| std::thread::Builder::new().spawn_scoped(scope, move || count(share)))
            .collect::<io::Result<_>>()?;
        let own = count(0);
        helpers.into_iter().map(|helper| helper.join().expect("counting does not panic")).chain([own]).sum()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_is_looked_at_once_by_any_number_of_threads() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, "\n".repeat(10)).unwrap();
        for threads in [1, 3, 16] {
            assert_eq!(read(&vec![file.path().to_owned(); 2], threads.try_into().unwrap()).unwrap(), 20);
        }
    }
}
