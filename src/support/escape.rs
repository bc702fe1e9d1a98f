//! Keeps users' text from acting on a terminal or breaking a report.

use std::borrow::Cow;
use std::fmt::Write;

/// Writes control characters, direction overrides and what XML cannot hold as `\xNN` or `\u{..}`.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |mark: char| {
        mark.is_control()
            || matches!(mark, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
    };
    // Nearly all text is plain ASCII, and without an early exit that test is a few vector steps.
    let is_plain = (text.bytes()).fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::new();
    for mark in text.chars() {
        let _ = match mark {
            _ if !is_unsafe(mark) => safe.write_char(mark),
            '\0'..='\x7F' => write!(safe, "\\x{:02X}", u32::from(mark)),
            _ => write!(safe, "{}", mark.escape_unicode()),
        };
    }
    safe.into()
}

/// Bytes as text, with `\xNN` for those that are not UTF-8, so that distinct names stay distinct.
pub(crate) fn text_of(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02X}");
        }
    }
    text
}

/// The start of some bytes, in quotes, for a message.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const MAX_CHARACTERS: usize = 60;
    let text = text_of(&bytes[..bytes.len().min(4 * MAX_CHARACTERS + 4)]);
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("\"{}...\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(&text)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_a_terminal_obeys_is_left() {
        assert_eq!(
            printable("a\x1b[2J\n\u{9b}\u{202e}é"),
            "a\\x1B[2J\\x0A\\u{9b}\\u{202e}é"
        );
        assert_eq!(text_of(b"caf\xe9.txt"), "caf\\xE9.txt");
        assert_eq!(
            excerpt("é".repeat(200).as_bytes()),
            format!("\"{}...\"", "é".repeat(60))
        );
    }
}
