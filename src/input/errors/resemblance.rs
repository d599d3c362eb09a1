//! Recognises file formats that users may mistake for datasets, and provides advice for each format.
//!
//! A resemblance only changes the message of an error that has already occurred. It never causes an error,
//! because a valid dataset may have any text as its title.
//!
//! A case's header is its `rows cols` line. A title is free text above a file's first header.

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Resemblance {
    #[error("this looks like an image; load it as an array, and {TO_PYTHON}")]
    Image,
    #[error("this looks like an image (PBM, PGM or PPM); load it as an array, and {TO_PYTHON}")]
    NetpbmImage,
    #[error("this is a NumPy .npy file; read it with numpy.load, and {TO_PYTHON}")]
    NumpyArray,
    #[error("this is a NumPy .npz file; read it with numpy.load, and {TO_PYTHON}")]
    NumpyArchive,
    #[error("this looks like a table of numbers; load it as an array, and {TO_PYTHON}")]
    NumberTable,
    #[error("this is a Moving AI map, which has no starts or goals; pass its .scen file instead")]
    MovingAiMap,
    #[error("this looks like a Moving AI scenario file; pass it as a file whose name ends in .scen")]
    MovingAiScenarios,
    #[error(
        "this looks like a grid without a header; put its rows and columns above it, such as `3 4`, or name its \
         characters: gridrush convert FILE --walls CHARS --start CHAR --goal CHARS | gridrush solve"
    )]
    BareGrid,
}

const TO_PYTHON: &str = "pass the walls to gridrush.Map in the Python package";

impl Resemblance {
    /// Returns the binary format, if any, of a file that starts with `head`.
    pub fn of_magic(head: &[u8]) -> Option<Self> {
        let has = |at: usize, magic: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(magic));
        let images: [&[u8]; 6] = [b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"];
        let is_bmp = has(0, b"BM") && has(6, &[0; 4]);
        let is_webp = has(0, b"RIFF") && has(8, b"WEBP");
        if images.iter().any(|magic| has(0, magic)) || is_bmp || is_webp {
            Some(Self::Image)
        } else if has(0, b"\x93NUMPY") {
            Some(Self::NumpyArray)
        } else {
            first_name_in_zip(head).filter(|name| name.ends_with(b".npy")).map(|_| Self::NumpyArchive)
        }
    }

    /// Guesses a file's text format from `line`, a line above the file's first header. `next` is the
    /// following line, or is empty if the following line is a header.
    pub fn of_lines(line: &[u8], next: &[u8]) -> Option<Self> {
        let is_side = |line| starts_with_word(line, "height") || starts_with_word(line, "width");
        if is_netpbm_magic(line) {
            Some(Self::NetpbmImage)
        } else if (starts_with_word(line, "type") || is_side(line)) && is_side(next) {
            Some(Self::MovingAiMap)
        } else if starts_with_word(line, "version") && words(next).count() >= 9 {
            Some(Self::MovingAiScenarios)
        } else if count_numbers(line).is_some_and(|count| count >= 3 && count_numbers(next) == Some(count)) {
            Some(Self::NumberTable)
        } else {
            are_rows_of_grid(&String::from_utf8_lossy(line), &String::from_utf8_lossy(next))
                .then_some(Self::BareGrid)
        }
    }
}

/// Returns the name of the first entry of a zip file. The file starts with a 30-byte header that contains the
/// length of the name, and the name follows the header.
fn first_name_in_zip(head: &[u8]) -> Option<&[u8]> {
    let (header, rest) = head.split_first_chunk::<30>().filter(|_| head.starts_with(b"PK\x03\x04"))?;
    rest.get(..u16::from_le_bytes([header[26], header[27]]).into())
}

fn is_netpbm_magic(line: &[u8]) -> bool {
    match line {
        [b'P', b'1'..=b'7'] => true,
        [b'P', b'1'..=b'7', b' ' | b'\t', following, ..] => following.is_ascii_digit() || *following == b'#',
        _ => false,
    }
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(|byte| b" \t,;".contains(byte)).filter(|word| !word.is_empty())
}

fn starts_with_word(line: &[u8], word: &str) -> bool {
    words(line).next().is_some_and(|first| first.eq_ignore_ascii_case(word.as_bytes()))
}

/// Returns how many numbers `line` contains, or `None` if it contains anything other than numbers.
fn count_numbers(line: &[u8]) -> Option<usize> {
    words(line)
        .try_fold(0, |count, word| std::str::from_utf8(word).ok()?.parse::<f64>().ok().map(|_| count + 1))
}

/// Returns true if `line` and `next` look like two rows of a grid. Rows normally have the same length, but an
/// editor may have trimmed trailing spaces. Different lengths are therefore accepted if `line` looks like a
/// wall (it has no letters or digits) and both lines start with the same character.
fn are_rows_of_grid(line: &str, next: &str) -> bool {
    let is_wall = |character: char| !character.is_alphanumeric();
    let is_aligned = line.chars().count() == next.chars().count()
        || line.chars().next().is_some_and(|first| line.chars().all(is_wall) && next.starts_with(first));
    // Rule out prose, which is mostly lowercase letters. A grid has few lowercase letters.
    let is_prose =
        2 * line.chars().filter(|character| character.is_lowercase()).count() > line.chars().count();
    is_aligned && !is_prose && line.chars().count() >= 2 && !line.contains(['\0', '\u{fffd}'])
}
