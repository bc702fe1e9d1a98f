//! One value of a column, and its text.

use std::borrow::Cow;
use std::ops::Range;

use bumpalo::Bump;

use crate::input::notation;
use crate::input::tabular::datum::Datum;

/// Consecutive values of a column.
pub trait Values: Send + Sync {
    /// The value at an index.
    fn get(&self, index: usize) -> Value<'_>;

    /// Appends the values in a range, if the column is one of integers and none of them is null.
    fn append_integers(&self, _range: Range<usize>, _numbers: &mut Vec<i64>) -> bool {
        false
    }

    /// The values in a range as one slice, if all are texts of this length and lie side by side.
    fn adjacent_texts(&self, _range: Range<usize>, _length: usize) -> Option<&[u8]> {
        None
    }
}

/// What a column holds for one record.
pub enum Value<'a> {
    /// Nothing.
    Null,
    /// A string, or bytes.
    Text(Cow<'a, [u8]>),
    /// A date, a time or a UUID, written out. It may look like a grid, but its type says otherwise.
    Label(String),
    /// An integer, signed or not.
    Integer(i128),
    /// Any other number, written out.
    Number(String),
    /// A truth value or an object, as in JSON.
    Json(Vec<u8>),
    /// A list: these of the values.
    List(&'a dyn Values, Range<usize>),
}

impl<'a> Value<'a> {
    /// A scalar's text, or a list as in JSON. `None` for a null.
    pub(crate) fn text(self) -> Option<Cow<'a, [u8]>> {
        match self {
            Self::Null => None,
            Self::Text(text) => Some(text),
            Self::Label(text) => Some(text.into_bytes().into()),
            other => {
                let mut json = Vec::new();
                other.write_json(&mut json);
                Some(json.into())
            }
        }
    }

    /// The same for a file, in which JSON must be sound.
    #[inline]
    pub(super) fn into_datum(self, arena: &Bump) -> Datum<'_> {
        let is_text = matches!(self, Self::Text(_) | Self::Label(_));
        let Some(text) = self.text() else {
            return Datum::Null;
        };
        if is_text {
            return Datum::Text(arena.alloc_slice_copy(&text));
        }
        // Control characters can only be within its strings.
        let mut json = Vec::with_capacity(text.len());
        for &byte in text.iter() {
            match byte {
                ..b' ' => json.extend(format!("\\u{byte:04x}").bytes()),
                _ => json.push(byte),
            }
        }
        Datum::Json(arena.alloc_slice_copy(&json))
    }

    /// Only quotes and backslashes are escaped, so that a line end in a grid stays one.
    pub(super) fn write_json(&self, json: &mut Vec<u8>) {
        match self {
            Self::Null => json.extend(b"null"),
            Self::Integer(digit @ 0..=9) => json.push(b'0' + *digit as u8),
            Self::Integer(number) => json.extend(number.to_string().bytes()),
            // As Python writes it in JSON.
            Self::Number(text) if text.ends_with("inf") => {
                json.extend(text.replace("inf", "Infinity").bytes())
            }
            Self::Number(text) => json.extend(text.bytes()),
            Self::Json(text) => json.extend(text),
            Self::Label(text) => Value::Text(text.as_bytes().into()).write_json(json),
            Self::Text(text) => {
                json.push(b'"');
                for &byte in text.iter() {
                    json.extend(matches!(byte, b'"' | b'\\').then_some(b'\\'));
                    json.push(byte);
                }
                json.push(b'"');
            }
            Self::List(items, range) => {
                json.push(b'[');
                for index in range.clone() {
                    if index > range.start {
                        json.extend(b", ");
                    }
                    items.get(index).write_json(json);
                }
                json.push(b']');
            }
        }
    }

    /// As every format hands its values over.
    #[inline]
    pub(super) fn into_field(self, order: usize, arena: &'a Bump) -> notation::Value<'a> {
        let in_arena = |value: Self| &*arena.alloc_slice_copy(&value.text().unwrap_or_default());
        match self {
            Self::Null => notation::Value::Null,
            Self::Text(Cow::Borrowed(text)) => notation::Value::Text(text),
            Self::Integer(digit @ 0..=9) => {
                notation::Value::Text(&b"0123456789"[digit as usize..][..1])
            }
            Self::List(items, ref range) => match integers(items, range, order) {
                Some(numbers) => notation::Value::Numbers(numbers),
                None => notation::Value::List(in_arena(self)),
            },
            other => notation::Value::Text(in_arena(other)),
        }
    }
}

/// The cells of a flat list of integers, or of `order` lists of `order` integers each.
fn integers(items: &dyn Values, range: &Range<usize>, order: usize) -> Option<Vec<i64>> {
    let mut numbers = Vec::with_capacity(order * order);
    let is_read = items.append_integers(range.clone(), &mut numbers)
        || (range.len() == order
            && range.clone().all(|index| match items.get(index) {
                Value::List(cells, row) if row.len() == order => {
                    cells.append_integers(row, &mut numbers)
                }
                _ => false,
            }));
    is_read.then_some(numbers)
}
