//! Finds the one type that holds all the values of a column.

use crate::input::{Content, Datum, json_members};
use crate::support::escape::text_of;

/// Objects with more keys have data for keys.
const MAX_FIELDS: usize = 1000;

/// A float holds every integer up to this.
const EXACT: i128 = 1 << 53;

impl Content {
    /// Becomes a type that holds this value too.
    pub(super) fn widen(&mut self, datum: Datum<'_>) {
        match datum {
            Datum::Null | Datum::Stored(_) => {}
            Datum::Text(text) if str::from_utf8(text).is_err() => *self = Self::Bytes,
            Datum::Text(_) | Datum::Json([b'"', ..]) => self.join(Self::Text),
            Datum::Json(b"true" | b"false") => self.join(Self::Flag),
            Datum::Json(list @ [b'[', ..]) => {
                self.start(|| Self::List(Box::default()));
                let Self::List(item) = self else {
                    return self.join(Self::Mixed);
                };
                json_members(list).for_each(|(_, value)| item.widen(Datum::of_json(value)));
            }
            Datum::Json(object @ [b'{', ..]) => {
                self.start(|| Self::Object(Vec::new()));
                let Self::Object(fields) = self else {
                    return self.join(Self::Mixed);
                };
                if !widen_fields(fields, object) {
                    *self = Self::Mixed;
                }
            }
            Datum::Json(number) => self.join(of_number(number)),
        }
    }

    fn start(&mut self, new: impl FnOnce() -> Self) {
        if let Self::Unknown = self {
            *self = new();
        }
    }

    /// `other` is the type of one value that is no list or object.
    fn join(&mut self, other: Self) {
        *self = match (&*self, &other) {
            (Self::Unknown, _) => other,
            (Self::Bytes, _)
            | (Self::Text, Self::Text)
            | (Self::Flag, Self::Flag)
            | (Self::Float, Self::Float) => return,
            (&Self::Integer { least, most }, &Self::Integer { least: number, .. }) => {
                integers(least.min(number), most.max(number))
            }
            (&Self::Integer { least, most }, Self::Float)
            | (Self::Float, &Self::Integer { least, most })
                if -EXACT <= least && most <= EXACT =>
            {
                Self::Float
            }
            _ => Self::Mixed,
        }
    }

    /// Whether any part of it is of this kind.
    pub(super) fn has(&self, is_kind: fn(&Self) -> bool) -> bool {
        match self {
            Self::List(item) if item.has(is_kind) => true,
            Self::Object(fields) if fields.iter().any(|(_, field)| field.has(is_kind)) => true,
            _ => is_kind(self),
        }
    }
}

/// Returns whether they hold it: no key is there twice, and there are not too many.
fn widen_fields(fields: &mut Vec<(String, Content)>, object: &[u8]) -> bool {
    let mut seen = Vec::new();
    json_members(object).all(|(name, value)| {
        let index = field_index(fields, &name, seen.len()).unwrap_or(fields.len());
        fields.extend((index == fields.len()).then(|| (text_of(&name), Content::Unknown)));
        fields[index].1.widen(Datum::of_json(value));
        let is_new = !seen.contains(&index);
        seen.push(index);
        is_new && index < MAX_FIELDS && fields[index].0.as_bytes() == &*name
    })
}

/// Objects mostly have their fields in one order, so that place is tried first.
fn field_index(fields: &[(String, Content)], name: &[u8], usual: usize) -> Option<usize> {
    let is_it = |&index: &usize| fields[index].0.as_bytes() == name;
    (usual..fields.len())
        .chain(0..usual.min(fields.len()))
        .find(is_it)
}

/// The values of objects, field by field.
pub(super) fn by_field<'a>(
    fields: &[(String, Content)],
    objects: &[Datum<'a>],
) -> Vec<Vec<Datum<'a>>> {
    let mut columns = vec![vec![Datum::Null; objects.len()]; fields.len()];
    for (row, object) in objects
        .iter()
        .enumerate()
        .filter(|(_, object)| **object != Datum::Null)
    {
        for (place, (name, value)) in json_members(object.bytes()).enumerate() {
            let index =
                field_index(fields, &name, place).expect("the type was found from this object");
            columns[index][row] = Datum::of_json(value);
        }
    }
    columns
}

fn integers(least: i128, most: i128) -> Content {
    let are_signed = i64::try_from(least).is_ok() && i64::try_from(most).is_ok();
    match are_signed || (least >= 0 && u64::try_from(most).is_ok()) {
        true => Content::Integer { least, most },
        false => Content::Mixed,
    }
}

/// One that no type has exactly, such as a grid of 81 digits or `007`, stays text.
fn of_number(text: &[u8]) -> Content {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    match (digits, parse::<i128>(text)) {
        ([b'0', b'0'..=b'9', ..], _) => Content::Mixed,
        (_, Some(number)) => integers(number, number),
        _ if !digits.iter().all(u8::is_ascii_digit) && parse::<f64>(text).is_some() => {
            Content::Float
        }
        _ => Content::Mixed,
    }
}

#[inline]
pub(super) fn parse<T: std::str::FromStr>(number: &[u8]) -> Option<T> {
    str::from_utf8(number).ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_holds_every_value_exactly() {
        for (values, expected) in [
            ("null", "Unknown"),
            ("1 null -4", "Integer { least: -4, most: 1 }"),
            ("1 2.5 NaN", "Float"),
            ("2.5 9007199254740993", "Mixed"),
            ("-1 18446744073709551615", "Mixed"),
            ("007", "Mixed"),
            ("530070000600195000098000060800060003400803001", "Mixed"),
            (r#"true "true""#, "Mixed"),
            ("[] [[true],null]", "List(List(Flag))"),
            ("[1] 1", "Mixed"),
            (
                r#"{"a":"x"} {"b":[1,"x"]}"#,
                r#"Object([("a", Text), ("b", List(Mixed))])"#,
            ),
            (r#"{"a":1,"a":2}"#, "Mixed"),
        ] {
            let mut content = Content::Unknown;
            values
                .split(' ')
                .for_each(|value| content.widen(Datum::of_json(value.as_bytes())));
            assert_eq!(format!("{content:?}"), expected, "{values}");
        }
    }
}
