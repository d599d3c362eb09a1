//! Makes a user's text safe to print.

/// Each character, escaped if a terminal would act on it or hide it.
pub(super) fn printable(bytes: &[u8]) -> impl Iterator<Item = String> {
    bytes.utf8_chunks().flat_map(|chunk| {
        let valid = chunk.valid().chars().map(|character| match character {
            '\\' | '\'' | '"' => character.to_string(),
            _ => character.escape_debug().to_string(),
        });
        valid.chain(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")))
    })
}

/// The name of a file, safe to print.
pub fn printable_name(path: &std::path::Path) -> String {
    match path.to_str() {
        Some(plain) if plain.bytes().all(|byte| matches!(byte, b' '..=b'~')) => plain.into(),
        _ => printable(path.as_os_str().as_encoded_bytes()).collect(),
    }
}
