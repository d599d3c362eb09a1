//! Removes local paths, which may reveal the user's name, from the records of a run that may be published.

use std::env;
use std::path::{Path, PathBuf, is_separator};

use crate::record::plain_text;

/// Paths in these folders are the same for every user, so they are recorded in full in the command line that
/// repeats a run.
const SYSTEM_FOLDERS: [&str; 5] = ["/usr", "/bin", "/sbin", "/lib", "/lib64"];

/// Quotes one argument of the recorded command line, so that the user can paste that command into a shell in
/// the same folder to repeat the run.
///
/// A path inside the current folder is made relative, and a path in a system folder is unchanged. Any other
/// absolute path loses its folder part (see `replace_folders`), so the user may have to restore that part.
pub fn quoted(word: &str) -> String {
    let current = env::current_dir().ok().filter(|folder| folder.parent().is_some());
    let shorten = |folder: &Path| match current.as_ref().and_then(|current| folder.strip_prefix(current).ok())
    {
        Some(inside) if inside.as_os_str().is_empty() => Some(".".into()),
        Some(inside) => Some(Path::new(".").join(inside)),
        None => SYSTEM_FOLDERS.iter().any(|system| folder.starts_with(system)).then(|| folder.to_owned()),
    };
    shell_word(&replace_folders(word, shorten))
}

/// Quotes the absolute path of a library for the recorded command line. Unlike `quoted`, this never drops
/// folders, because the run cannot be repeated without the library. A path in the current folder is made
/// relative, and the home folder is replaced with `$HOME`.
pub fn quoted_library(path: &Path) -> String {
    let inside = |folder: Option<PathBuf>| {
        let rest = path.strip_prefix(folder.filter(|folder| folder.parent().is_some())?).ok()?;
        Some(shell_word(&rest.to_string_lossy()))
    };
    let relative = inside(env::current_dir().ok()).map(|rest| format!("./{rest}"));
    let at_home = || inside(env::home_dir()).map(|rest| format!("\"$HOME\"/{rest}"));
    relative.or_else(at_home).unwrap_or_else(|| shell_word(&path.to_string_lossy()))
}

/// Quotes `word` for a shell. Reports must not contain control characters, so a word with one (a line break,
/// for example) is written as a `printf` command substitution.
fn shell_word(word: &str) -> String {
    let quote = |word: &str| shlex::try_quote(word).map_or_else(|_| word.to_owned(), Into::into);
    if plain_text(word) == word {
        return quote(word);
    }
    let escape = |char: char| match char.to_string() {
        _ if char == '\\' => "\\\\".to_owned(),
        _ if char == '\n' => "\\n".to_owned(),
        text if plain_text(&text) == text => text,
        text => text.bytes().map(|byte| format!("\\0{byte:03o}")).collect(),
    };
    format!("\"$(printf %b {})\"", quote(&word.chars().map(escape).collect::<String>()))
}

/// Returns `text` without the folder part of each absolute path, as `replace_folders` defines that part.
pub fn without_folders(text: &str) -> String {
    replace_folders(text, |_| None)
}

/// Replaces the folder part of each absolute path in `text` with the result of `replacement`, or removes the
/// folder part if that result is `None`.
///
/// The folder part is the longest prefix that exists as a folder on disk. Folder names with spaces therefore
/// work, and text that only looks like a path, such as the awk pattern `/x/`, is left unchanged. So are paths
/// in `/dev/`.
fn replace_folders(text: &str, replacement: impl Fn(&Path) -> Option<PathBuf>) -> String {
    let ends_word = |char: char| char.is_whitespace() || "'\"`=:;,<>|&()".contains(char);
    let mut result = String::new();
    let mut rest = text;
    loop {
        if Path::new(rest).is_absolute() && !rest.starts_with("/dev/") {
            let stops = rest.match_indices(|char| is_separator(char) || ends_word(char)).map(|(at, _)| at);
            let is_folder =
                |&at: &usize| Path::new(&rest[..at]).parent().is_some() && Path::new(&rest[..at]).is_dir();
            if let Some(end) = stops.chain([rest.len()]).rfind(is_folder) {
                let (folder, after) = rest.split_at(end);
                rest = after;
                match (replacement(Path::new(folder)), after.strip_prefix(is_separator)) {
                    (Some(folder), _) => result += &folder.to_string_lossy(),
                    (None, Some(name)) => rest = name,
                    (None, None) => result.push('.'),
                }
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

    #[test]
    #[cfg(unix)]
    fn a_shell_reads_a_quoted_word_as_it_was() {
        let here = env::current_dir().unwrap();
        assert_eq!(quoted(&format!("{}/src/lib.rs", here.display())), "./src/lib.rs");
        for word in ["a\nb", "it's \"$x\" `y` \\n %s !\n\t\u{1b}0\u{2028}é", "/usr/bin/env x"] {
            let script = format!("printf %s {}", quoted(word));
            assert_eq!(plain_text(&script), script);
            let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
            assert_eq!(String::from_utf8_lossy(&output.stdout), word);
        }
    }
}
