//! Numeric codes for maze cells. A maze has exactly 16 kinds of cell, so each kind gets a 4-bit code, and a
//! set of kinds fits into 16 bits.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};

use crate::grid::bits::look_up;
use crate::maze::rules::LETTERS;

/// The maze character that each code stands for, indexed by code.
const CHARACTERS: [u8; 16] = *b"#.01ABCDEFabcdef";

pub const WALL: u8 = 0;
pub const FREE: u8 = 1;
pub const START: u8 = 2;
pub const EXIT: u8 = 3;
pub const FIRST_DOOR: u8 = 4;
pub const FIRST_KEY: u8 = 10;

/// A bit mask of letters, with bit 0 for `a`. It stands for the keys that are held, or the doors that are
/// open.
pub type Keys = usize;
pub const ALL_KEYS: Keys = (1 << LETTERS) - 1;

/// For each key set, a bit mask of its subsets: bit `s` of `SUBSETS[k]` is set if `s` is a subset of `k`.
pub const SUBSETS: [u64; ALL_KEYS + 1] = {
    let mut subsets = [1; ALL_KEYS + 1];
    let mut keys = 1;
    while keys <= ALL_KEYS {
        let lowest = keys & keys.wrapping_neg();
        subsets[keys] = subsets[keys - lowest] | subsets[keys - lowest] << lowest;
        keys += 1;
    }
    subsets
};

/// A set of cell kinds, as a bit mask with one bit per code.
pub type Kinds = u16;
pub const EXITS: Kinds = 1 << EXIT;

pub const fn doors(letters: Keys) -> Kinds {
    (letters as Kinds) << FIRST_DOOR
}

pub const fn keys(letters: Keys) -> Kinds {
    (letters as Kinds) << FIRST_KEY
}

/// Returns the code of a maze character. An invalid character gets the code `WALL`.
#[inline]
pub fn of_character(character: u8) -> u8 {
    const CODES: [u8; 256] = {
        let mut codes = [WALL; 256];
        let mut code = 0;
        while code < CHARACTERS.len() {
            codes[CHARACTERS[code] as usize] = code as u8;
            code += 1;
        }
        codes
    };
    CODES[usize::from(character)]
}

/// Converts 64 characters to cell codes. Also returns a mask of the characters that are invalid.
///
/// The high four bits of a character select an offset, and subtracting that offset yields the code. A
/// character is valid only if converting its code back yields the same character.
#[inline(always)]
pub fn classify<S: Simd>(bytes: u8x64<S>) -> (u8x64<S>, mask8x64<S>) {
    const OFFSETS: [u8; 16] = {
        let mut offsets = [0; 16];
        // `#` shares this offset with `.`. It is smaller than the offset, so the subtraction saturates to 0,
        // which is `WALL`.
        offsets[b'.' as usize >> 4] = b'.' - 1;
        offsets[b'0' as usize >> 4] = b'0' - START;
        offsets[b'A' as usize >> 4] = b'A' - FIRST_DOOR;
        offsets[b'a' as usize >> 4] = b'a' - FIRST_KEY;
        offsets
    };
    let codes = bytes.saturating_sub(look_up(OFFSETS, bytes >> 4)) & 15;
    (codes, look_up(CHARACTERS, codes).simd_ne(bytes))
}
