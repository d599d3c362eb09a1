//! Keeps this machine's paths, and with them its user's name, out of a run that may be published.

use std::path::{Path, is_separator};

use crate::record::plain_text;

/// One word of a command line, without this machine's folders, as a shell would take it.
pub fn quoted(word: &str) -> String {
    let word = plain_text(&without_folders(word));
    shlex::try_quote(&word).map_or_else(|_| word.clone(), Into::into)
}

/// `text` with each absolute path cut down to its last part. The disk says where a path's folders end, so
/// spaces in them do no harm, and an awk pattern such as `/x/` is left alone.
pub fn without_folders(text: &str) -> String {
    let ends_word = |char: char| char.is_whitespace() || "'\"`=:;,<>|&()".contains(char);
    let mut result = String::new();
    let mut rest = text;
    loop {
        if Path::new(rest).is_absolute() && !rest.starts_with("/dev/") {
            let stops = rest.match_indices(|char| is_separator(char) || ends_word(char)).map(|(at, _)| at);
            let is_folder =
                |&at: &usize| Path::new(&rest[..at]).parent().is_some() && Path::new(&rest[..at]).is_dir();
            if let Some(end) = stops.chain([rest.len()]).rfind(is_folder) {
                rest = rest[end..].strip_prefix(is_separator).unwrap_or_else(|| {
                    result.push('.');
                    &rest[end..]
                });
            }
        }
        let Some(word) = rest.split_inclusive(ends_word).next() else { return result };
        result += word;
        rest = &rest[word.len()..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_go_and_all_else_stays() {
        let scratch = tempfile::tempdir().unwrap();
        let home = scratch.path().join("Ada Lovelace");
        std::fs::create_dir(&home).unwrap();
        let typed = format!("cd '{0}'; '{0}/solver' --log={0}/log {{}}", home.display());
        assert_eq!(without_folders(&typed), "cd '.'; 'solver' --log=log {}");
        for innocent in ["awk '/x/ {print 4 / 2}' 2>/dev/null", "./target/release/old solve", ""] {
            assert_eq!(without_folders(innocent), innocent);
        }
    }
}
