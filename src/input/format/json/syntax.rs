//! Checks JSON and finds its values in place, without building a tree.
//!
//! Beyond the standard it takes `NaN` and `Infinity`, which Python writes, a comma after the last
//! item, and any bytes in strings, since other fields may be in a legacy encoding.

use std::borrow::Cow;

use crate::input::escapes::without_escapes;
use crate::input::text::is_cell_mark;
use crate::simd::hits;

pub(super) const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    /// The text ends within the value.
    Unfinished,
    Syntax,
    TooDeep,
    RepeatedField,
}

impl Fault {
    pub fn message(self) -> &'static str {
        match self {
            Self::Unfinished => "the JSON value is cut off",
            Self::Syntax => "the record is not valid JSON",
            Self::TooDeep => "the JSON value is nested more than 64 deep",
            Self::RepeatedField => "the JSON object has a field twice",
        }
    }
}

/// What a value is called within its container.
#[derive(Clone, Copy, Debug)]
pub(super) enum Key<'a> {
    /// With its quotes and escapes.
    Name(&'a [u8]),
    /// From 0.
    Index(usize),
}

pub(super) struct Scanner<'a> {
    text: &'a [u8],
    pub position: usize,
    depth: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            text,
            position: 0,
            depth: 0,
        }
    }

    /// For a value that lies so deep in another.
    pub fn at_depth(text: &'a [u8], depth: usize) -> Self {
        Self {
            depth,
            ..Self::new(text)
        }
    }

    /// Moves to the next byte that is no white space, and returns it.
    #[inline(always)]
    pub fn peek(&mut self) -> Result<u8, Fault> {
        loop {
            match *self.text.get(self.position).ok_or(Fault::Unfinished)? {
                b' ' | b'\t' | b'\n' | b'\r' => self.position += 1,
                byte => return Ok(byte),
            }
        }
    }

    /// Moves past a value, and returns its text. `visit` must move past each value directly in it.
    #[inline]
    pub fn value_with(
        &mut self,
        mut visit: impl FnMut(&mut Self, Key<'a>) -> Result<(), Fault>,
    ) -> Result<&'a [u8], Fault> {
        let first = self.peek()?;
        let start = self.position;
        match first {
            b'"' => self.string()?,
            b'[' | b'{' if self.depth == MAX_DEPTH => return Err(Fault::TooDeep),
            b'[' | b'{' => {
                let close = if first == b'[' { b']' } else { b'}' };
                (self.position, self.depth) = (start + 1, self.depth + 1);
                let mut index = 0;
                while self.peek()? != close {
                    let key = if first == b'[' {
                        Key::Index(index)
                    } else {
                        self.name()?
                    };
                    visit(self, key)?;
                    match self.peek()? {
                        b',' => self.position += 1,
                        byte if byte == close => {}
                        _ => return Err(Fault::Syntax),
                    }
                    index += 1;
                }
                (self.position, self.depth) = (self.position + 1, self.depth - 1);
            }
            _ => self.scalar()?,
        }
        Ok(&self.text[start..self.position])
    }

    /// Moves past a value, and returns its text.
    pub fn value(&mut self) -> Result<&'a [u8], Fault> {
        self.value_with(|scanner, _| {
            // Most values in a corpus are one-digit cells.
            if scanner.peek()?.is_ascii_digit()
                && matches!(scanner.text.get(scanner.position + 1), Some(b',' | b']'))
            {
                scanner.position += 1;
                return Ok(());
            }
            scanner.value().map(drop)
        })
    }

    /// Moves past a key and its colon. The text must not have ended.
    #[inline]
    pub fn name(&mut self) -> Result<Key<'a>, Fault> {
        let start = self.position;
        if self.text[start] != b'"' {
            return Err(Fault::Syntax);
        }
        self.string()?;
        let name = &self.text[start..self.position];
        if self.peek()? != b':' {
            return Err(Fault::Syntax);
        }
        self.position += 1;
        Ok(Key::Name(name))
    }

    #[inline]
    fn string(&mut self) -> Result<(), Fault> {
        const STOPS: [u8; 3] = [b'"', b'\\', b'\n'];
        let rest = &self.text[self.position + 1..];
        let first = memchr::memchr3(STOPS[0], STOPS[1], STOPS[2], rest).ok_or(Fault::Unfinished)?;
        self.position += 1 + first;
        if rest[first] == b'"' {
            self.position += 1;
            return Ok(());
        }
        // Where there is one escape, there are mostly many.
        let start = self.position;
        for stop in hits(&self.text[start..], STOPS).map(|stop| start + stop) {
            self.position = match &self.text[stop..] {
                _ if stop < self.position => continue,
                [b'"', ..] => {
                    self.position = stop + 1;
                    return Ok(());
                }
                [
                    b'\\',
                    b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't',
                    ..,
                ] => stop + 2,
                [b'\\', b'u', a, b, c, d, ..]
                    if [a, b, c, d].iter().all(|digit| digit.is_ascii_hexdigit()) =>
                {
                    stop + 6
                }
                [b'\\'] | [b'\\', b'u', ..] if self.text.len() - stop < 6 => break,
                _ => return Err(Fault::Syntax),
            };
        }
        Err(Fault::Unfinished)
    }

    fn scalar(&mut self) -> Result<(), Fault> {
        let rest = &self.text[self.position..];
        let length = rest
            .iter()
            .take_while(|&&byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
            .count();
        self.position += length;
        match &rest[..length] {
            b"null" | b"true" | b"false" | b"NaN" | b"Infinity" | b"-Infinity" => Ok(()),
            word if is_number(word) => Ok(()),
            _ if length == rest.len() => Err(Fault::Unfinished),
            _ => Err(Fault::Syntax),
        }
    }
}

fn is_number(word: &[u8]) -> bool {
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    let mut parts = word
        .strip_prefix(b"-")
        .unwrap_or(word)
        .splitn(2, |byte| matches!(byte, b'e' | b'E'));
    let (mantissa, exponent) = (parts.next().unwrap_or_default(), parts.next());
    mantissa.splitn(2, |&byte| byte == b'.').all(is_digits)
        && exponent.is_none_or(
            |exponent| matches!(exponent, [b'+' | b'-', digits @ ..] | digits if is_digits(digits)),
        )
}

/// A string's content, or any other value's own text. In a list, `\u00b7` becomes its character.
#[inline]
pub(super) fn content(value: &[u8]) -> Cow<'_, [u8]> {
    match value {
        [b'"', inner @ .., b'"'] => without_escapes(inner),
        [b'[', ..] if memchr::memchr(b'\\', value).is_some() => with_characters(value).into(),
        _ => value.into(),
    }
}

fn with_characters(list: &[u8]) -> Vec<u8> {
    let (mut text, mut rest) = (Vec::new(), list);
    while let Some(start) = memchr::memchr(b'"', rest)
        && let Ok(string) = Scanner::new(&rest[start..]).value()
    {
        text.extend(&rest[..start]);
        match content(string) {
            inner
                if inner
                    .iter()
                    .all(|&byte| !byte.is_ascii() || is_cell_mark(byte)) =>
            {
                text.extend([b"\"", &*inner, b"\""].concat())
            }
            _ => text.extend(string),
        }
        rest = &rest[start + string.len()..];
    }
    [&text, rest].concat()
}

/// The list or object that a string holds, if it holds nothing else.
pub(super) fn json_within(string: &[u8]) -> Option<Vec<u8>> {
    let [b'"', b'[' | b'{', ..] = string else {
        return None;
    };
    let text = content(string);
    let text = text.trim_ascii_end();
    (Scanner::new(text).value() == Ok(text)).then(|| text.to_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_accepted(text: &[u8]) -> bool {
        let mut scanner = Scanner::new(text);
        scanner.value().is_ok() && scanner.peek().is_err()
    }

    #[test]
    fn agrees_with_serde_when_a_byte_is_lost() {
        let text = br#"{"a": [1, -2.5e+3, [], {"b\u00e9\n": null}], "c": true}"#;
        for lost in 0..=text.len() {
            let damaged = [&text[..lost], text.get(lost + 1..).unwrap_or_default()].concat();
            let expected = serde_json::from_slice::<serde_json::Value>(&damaged).is_ok();
            assert_eq!(
                is_accepted(&damaged),
                expected,
                "{}",
                String::from_utf8_lossy(&damaged)
            );
        }
        for end in 0..text.len() {
            assert_eq!(
                Scanner::new(&text[..end]).value(),
                Err(Fault::Unfinished),
                "{end}"
            );
        }
    }

    #[test]
    fn nesting_stops_at_the_limit() {
        let nested = |depth| ["[".repeat(depth), "]".repeat(depth)].concat();
        assert!(is_accepted(nested(64).as_bytes()));
        assert_eq!(
            Scanner::new(nested(65).as_bytes()).value(),
            Err(Fault::TooDeep)
        );
    }
}
