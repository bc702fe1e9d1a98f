//! Lists, objects and strings as they are written: in JSON, by Python, or for a column of lists.
//!
//! Nothing is verified here. A value that is not what it seems is read as text in the end.

use bumpalo::Bump;

use crate::input::escapes::unescaped;
use crate::input::notation::Value;

/// The keys under which the usual APIs have a turn's text, or what leads to it.
const TEXT_KEYS: [&str; 5] = ["content", "text", "value", "message", "parts"];

/// How the types of a message's parts end.
const PART_TYPES: [&str; 3] = ["text", "thinking", "reasoning"];

/// Each level is passed over again, so this bounds the work.
const MAX_DEPTH: usize = 6;

/// Whether the text is a list of strings, lists or objects, and not of cells or `[answer]...`.
pub(crate) fn is_list(text: &[u8]) -> bool {
    let [b'[', inner @ .., b']'] = text else {
        return false;
    };
    let inner = inner.trim_ascii_start();
    matches!(inner, [] | [b'"' | b'\'' | b'[' | b'{', ..])
        || inner.starts_with(b"null")
        || inner.starts_with(b"None")
}

/// The first item of a list of objects.
pub(super) fn first_object(text: &[u8]) -> Option<&[u8]> {
    let has_one = text
        .strip_prefix(b"[")?
        .trim_ascii_start()
        .starts_with(b"{");
    has_one.then(|| parts(text).next())?
}

/// Whether the list is one message: `[{"type": "thinking", ...}, {"type": "text", "text": ...}]`.
pub(crate) fn is_text_in_parts(text: &[u8]) -> bool {
    let kind = first_object(text).and_then(|part| quoted(member(part, "type")?));
    kind.is_some_and(|kind| {
        PART_TYPES
            .iter()
            .any(|known| kind.ends_with(known.as_bytes()))
    })
}

/// The items of `[a, b]`, or the keys and the values of `{"k": v}` in turn.
pub(crate) fn parts(container: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = match container {
        [b'[', inner @ .., b']'] | [b'{', inner @ .., b'}'] => inner,
        _ => &[],
    };
    std::iter::from_fn(move || {
        let (mut end, mut depth) = (0, 0_usize);
        while let Some(&byte) = rest.get(end) {
            match byte {
                b',' | b':' if depth == 0 => break,
                // NumPy writes no commas: `['a' 'b']`.
                b' ' | b'\n'
                    if depth == 0 && ends_item(&rest[..end]) && starts_item(&rest[end + 1..]) =>
                {
                    break;
                }
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                b'"' | b'\'' => end += string_length(&rest[end + 1..], byte),
                _ => {}
            }
            end += 1;
        }
        let part = rest[..end.min(rest.len())].trim_ascii();
        rest = rest.get(end + 1..).unwrap_or_default();
        (!part.is_empty()).then_some(part)
    })
}

fn ends_item(text: &[u8]) -> bool {
    matches!(text, [.., b'"' | b'\'' | b']' | b'}'])
}

fn starts_item(text: &[u8]) -> bool {
    matches!(
        text.strip_prefix(b" ").unwrap_or(text),
        [b'"' | b'\'' | b'[' | b'{', ..]
    )
}

/// Up to and with the closing quote.
fn string_length(text: &[u8], quote: u8) -> usize {
    let mut length = 0;
    while let Some(step) = (text.get(length..)).and_then(|rest| memchr::memchr2(quote, b'\\', rest))
    {
        if text[length + step] == quote {
            return length + step + 1;
        }
        length += step + 2;
    }
    text.len()
}

/// The value of an object under this key.
pub(crate) fn member<'a>(object: &'a [u8], key: &str) -> Option<&'a [u8]> {
    let mut parts = object.starts_with(b"{").then(|| parts(object))?;
    loop {
        let (name, value) = (parts.next()?, parts.next()?);
        if quoted(name) == Some(key.as_bytes()) {
            return Some(value);
        }
    }
}

/// A string without its quotes.
pub(super) fn quoted(part: &[u8]) -> Option<&[u8]> {
    match part {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => Some(inner),
        _ => None,
    }
}

/// What a part stands for. An object stands for its text, and so does a list of such objects.
pub(crate) fn value_of<'a>(part: &'a [u8], arena: &'a Bump) -> Value<'a> {
    value_at(part, 0, arena)
}

fn value_at<'a>(part: &'a [u8], depth: usize, arena: &'a Bump) -> Value<'a> {
    let inner = |part| value_at(part, depth + 1, arena);
    match part {
        b"null" | b"None" => Value::Null,
        _ if depth > MAX_DEPTH => Value::Text(part),
        [b'{', ..] => {
            (TEXT_KEYS.iter().find_map(|key| member(part, key))).map_or(Value::Null, inner)
        }
        [b'[', ..] => match parts(part).collect::<Vec<_>>()[..] {
            [only] => inner(only),
            ref items @ [[b'{', ..], ..] => {
                let texts: Vec<_> = items.iter().map(|item| inner(item).text()).collect();
                Value::Text(arena.alloc_slice_copy(&texts.join(&b'\n')))
            }
            _ => Value::List(part),
        },
        _ => Value::Text(quoted(part).map_or(part, |text| unescaped(text, arena))),
    }
}
