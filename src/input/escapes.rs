//! The escapes in a string of JSON or of Python.

use std::borrow::Cow;

use bumpalo::Bump;

use crate::simd::hits;

/// By the letter after a backslash. A table, since branches on it would be mispredicted.
static ESCAPES: [u8; 256] = {
    let (mut table, mut letter) = ([0; 256], 0);
    while letter < table.len() {
        table[letter] = match letter as u8 {
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'b' => 0x08,
            b'f' => 0x0C,
            other => other,
        };
        letter += 1;
    }
    table
};

/// The text between a string's quotes. Half of a surrogate pair becomes U+FFFD.
#[inline]
pub(super) fn unescaped<'a>(string: &'a [u8], arena: &'a Bump) -> &'a [u8] {
    match memchr::memchr(b'\\', string) {
        None => string,
        Some(_) => unescape(string, arena.alloc_slice_fill_copy(string.len(), 0)),
    }
}

/// The same without an arena.
#[inline]
pub(super) fn without_escapes(string: &[u8]) -> Cow<'_, [u8]> {
    if memchr::memchr(b'\\', string).is_none() {
        return string.into();
    }
    let mut text = vec![0; string.len()];
    let length = unescape(string, &mut text).len();
    text.truncate(length);
    text.into()
}

fn unescape<'a>(string: &[u8], text: &'a mut [u8]) -> &'a [u8] {
    /// Copying a fixed number of bytes takes no branch on the real one.
    const STEP: usize = 128;
    let (mut length, mut start) = (0, 0);
    for place in hits(string, [b'\\']) {
        let Some(plain) = place.checked_sub(start) else {
            continue;
        };
        match string[start..].first_chunk::<STEP>() {
            Some(step) if plain <= STEP => text[length..][..STEP].copy_from_slice(step),
            _ => text[length..][..plain].copy_from_slice(&string[start..place]),
        }
        length += plain;
        let letter = string.get(place + 1).copied().unwrap_or(b'\\');
        if letter == b'u'
            && let Some(character) = character(&string[place + 2..])
        {
            length += character.encode_utf8(&mut text[length..]).len();
            start = place + 6 * character.len_utf16();
        } else {
            text[length] = ESCAPES[usize::from(letter)];
            (length, start) = (length + 1, string.len().min(place + 2));
        }
    }
    let rest = &string[start..];
    text[length..][..rest.len()].copy_from_slice(rest);
    &text[..length + rest.len()]
}

/// What follows `\u`.
fn character(text: &[u8]) -> Option<char> {
    let (unit, low) = (
        code_unit(text)?,
        text[4..].strip_prefix(b"\\u").and_then(code_unit),
    );
    let decoded = char::decode_utf16([unit].into_iter().chain(low)).next()?;
    Some(decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
}

fn code_unit(text: &[u8]) -> Option<u16> {
    let digit = |unit: u16, byte: &u8| Some(unit << 4 | char::from(*byte).to_digit(16)? as u16);
    text.get(..4)?.iter().try_fold(0, digit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strings_are_unescaped_as_serde_does() {
        let string = r#""a\n\"\\\/\b\f\t\r\u00e9\ud83d\ude00\u2502 z""#;
        let expected: String = serde_json::from_str(string).unwrap();
        let inner = &string.as_bytes()[1..string.len() - 1];
        assert_eq!(unescaped(inner, &Bump::new()), expected.as_bytes());
        assert_eq!(without_escapes(inner), expected.as_bytes());
    }

    #[test]
    fn what_serde_refuses_does_not_keep_the_other_escapes() {
        assert_eq!(without_escapes(br"\ud83d\u0041"), "\u{FFFD}A".as_bytes());
        assert_eq!(without_escapes(b"\xE9\\n"), &b"\xE9\n"[..]);
    }
}
