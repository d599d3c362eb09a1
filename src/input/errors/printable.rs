//! Escapes text from the user's files so that it is safe to print.

/// Returns each character of `bytes` as a string. Escapes invalid UTF-8, and characters that a terminal would
/// interpret or hide.
pub(super) fn printable(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().chars().map(|character| match character {
            '\\' | '\'' | '"' => character.to_string(),
            _ => character.escape_debug().to_string(),
        });
        valid.chain(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")))
    })
}

/// Returns `path` as a string that is escaped for printing.
pub fn printable_name(path: &std::path::Path) -> String {
    match path.to_str() {
        Some(plain) if plain.bytes().all(|byte| matches!(byte, b' '..=b'~')) => plain.into(),
        _ => printable(path.as_os_str().as_encoded_bytes()).collect(),
    }
}
