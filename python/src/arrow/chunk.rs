//! Reads the values of one Arrow array where they lie.

use std::ops::Range;

use sudokulint::embed::{Integers, Value, Values};

use super::ffi::{Array, Schema};

/// The bytes of a string view, and the most that it holds itself.
const VIEW: usize = 16;
const MAX_INLINE: usize = 12;

/// Items of one size, side by side. Buffers need not be aligned, so they stay bytes.
#[derive(Clone, Copy)]
struct Slots<'a> {
    bytes: &'a [u8],
    width: usize,
}

impl<'a> Slots<'a> {
    #[inline]
    fn get(self, slots: Range<usize>) -> &'a [u8] {
        &self.bytes[slots.start * self.width..slots.end * self.width]
    }

    #[inline]
    fn array<const N: usize>(self, slot: usize) -> [u8; N] {
        self.bytes.as_chunks().0[slot]
    }

    #[inline]
    fn integer(self, slot: usize, is_signed: bool) -> i128 {
        match (self.width, is_signed) {
            (1, true) => i8::from_ne_bytes(self.array(slot)).into(),
            (2, true) => i16::from_ne_bytes(self.array(slot)).into(),
            (4, true) => i32::from_ne_bytes(self.array(slot)).into(),
            (_, true) => i64::from_ne_bytes(self.array(slot)).into(),
            (1, false) => u8::from_ne_bytes(self.array(slot)).into(),
            (2, false) => u16::from_ne_bytes(self.array(slot)).into(),
            (4, false) => u32::from_ne_bytes(self.array(slot)).into(),
            (_, false) => u64::from_ne_bytes(self.array(slot)).into(),
        }
    }

    #[inline]
    fn position(self, slot: usize) -> usize {
        self.integer(slot, false) as usize
    }

    /// Of offsets: where a slot's content is.
    #[inline]
    fn span(self, slot: usize) -> Range<usize> {
        self.position(slot)..self.position(slot + 1)
    }
}

enum Layout<'a> {
    Nulls,
    Flags(&'a [u8]),
    Integers(Slots<'a>, bool),
    Floats(Slots<'a>),
    Texts(Slots<'a>, &'a [u8]),
    FixedTexts(Slots<'a>),
    Views(Slots<'a>, Vec<&'a [u8]>),
    Lists(Slots<'a>, Box<Chunk<'a>>),
    FixedLists(usize, Box<Chunk<'a>>),
    Dictionary(Slots<'a>, Box<Chunk<'a>>),
    /// One field of a struct, whose nulls and offset apply on top of the field's own.
    Field(Box<Chunk<'a>>),
}

pub struct Chunk<'a> {
    count: usize,
    offset: usize,
    validity: &'a [u8],
    layout: Layout<'a>,
}

impl<'a> Chunk<'a> {
    /// `None` if the type is not read. `path` leads through structs to one of their fields.
    pub fn new(schema: &Schema, array: &'a Array, path: &[usize]) -> Option<Self> {
        let child = |index: usize, path| {
            let (schema, array) = (schema.children().get(index)?, array.children().get(index)?);
            Self::new(schema, array, path).map(Box::new)
        };
        let layout = match path {
            [field, rest @ ..] => Layout::Field(child(*field, rest)?),
            [] => Layout::new(schema, array, || child(0, &[]))?,
        };
        Some(Self {
            count: array.count(),
            offset: array.offset(),
            validity: array.validity(),
            layout,
        })
    }

    pub fn nulls(count: usize) -> Self {
        Self {
            count,
            offset: 0,
            validity: &[],
            layout: Layout::Nulls,
        }
    }

    #[inline]
    fn is_null(&self, slot: usize) -> bool {
        !self.validity.is_empty() && !bit(self.validity, slot)
    }
}

impl<'a> Layout<'a> {
    fn new(
        schema: &Schema,
        array: &'a Array,
        items: impl Fn() -> Option<Box<Chunk<'a>>>,
    ) -> Option<Self> {
        let (format, end) = (schema.format(), array.offset() + array.count());
        let buffer = |index, bytes| {
            // SAFETY: each size below is the one that Arrow's specification gives that buffer.
            unsafe { array.buffer(index, bytes) }
        };
        let slots = |width, count| Slots {
            bytes: buffer(1, width * count),
            width,
        };
        // An empty array may lack even its first offset.
        let offsets = |is_large| match (array.count(), is_large) {
            (0, _) => slots(4, 0),
            (_, false) => slots(4, end + 1),
            (_, true) => slots(8, end + 1),
        };
        Some(match format {
            "n" => Self::Nulls,
            "b" => Self::Flags(buffer(1, end.div_ceil(8))),
            "c" | "C" | "s" | "S" | "i" | "I" | "l" | "L" => {
                let rank = "cCsSiIlL".find(format)?;
                let numbers = slots(1 << (rank / 2), end);
                match schema.dictionary().zip(array.dictionary()) {
                    Some((schema, array)) => {
                        Self::Dictionary(numbers, Box::new(Chunk::new(schema, array, &[])?))
                    }
                    None => Self::Integers(numbers, rank % 2 == 0),
                }
            }
            "f" => Self::Floats(slots(4, end)),
            "g" => Self::Floats(slots(8, end)),
            "u" | "z" | "U" | "Z" => {
                let offsets = offsets(matches!(format, "U" | "Z"));
                let bytes = (array.count() > 0).then(|| offsets.position(end));
                Self::Texts(offsets, buffer(2, bytes.unwrap_or(0)))
            }
            "vu" | "vz" => {
                // The buffers are the validity, the views, the data, and the data's sizes.
                let count = array.buffer_count().checked_sub(3)?;
                let sizes = Slots {
                    bytes: buffer(count + 2, count * 8),
                    width: 8,
                };
                let data = (0..count).map(|index| buffer(index + 2, sizes.position(index)));
                Self::Views(slots(VIEW, end), data.collect())
            }
            "+l" | "+L" => Self::Lists(offsets(format == "+L"), items()?),
            _ => match format.split_once(':')? {
                ("w", width) => Self::FixedTexts(slots(width.parse().ok()?, end)),
                ("+w", length) => Self::FixedLists(length.parse().ok()?, items()?),
                _ => return None,
            },
        })
    }
}

#[inline]
fn bit(bits: &[u8], index: usize) -> bool {
    bits[index / 8] >> (index % 8) & 1 == 1
}

/// A view is four words: the length, and then the text itself or its start, buffer and offset.
#[inline]
fn viewed<'a>(view: &'a [u8], data: &[&'a [u8]]) -> &'a [u8] {
    let words = Slots {
        bytes: view,
        width: 4,
    };
    match words.position(0) {
        length @ ..=MAX_INLINE => &view[4..][..length],
        length => &data[words.position(2)][words.position(3)..][..length],
    }
}

impl Values for Chunk<'_> {
    fn count(&self) -> usize {
        self.count
    }

    fn get(&self, index: usize) -> Value<'_> {
        let slot = self.offset + index;
        match &self.layout {
            Layout::Nulls => Value::Null,
            _ if self.is_null(slot) => Value::Null,
            Layout::Flags(bits) => Value::Flag(bit(bits, slot)),
            Layout::Integers(slots, is_signed) => Value::Integer(slots.integer(slot, *is_signed)),
            Layout::Floats(slots) => Value::Float(match slots.width {
                4 => f32::from_ne_bytes(slots.array(slot)).into(),
                _ => f64::from_ne_bytes(slots.array(slot)),
            }),
            Layout::Texts(offsets, data) => Value::Text(&data[offsets.span(slot)]),
            Layout::FixedTexts(slots) => Value::Text(slots.get(slot..slot + 1)),
            Layout::Views(views, data) => Value::Text(viewed(views.get(slot..slot + 1), data)),
            Layout::Lists(offsets, items) => Value::List(&**items, offsets.span(slot)),
            Layout::FixedLists(length, items) => {
                Value::List(&**items, slot * length..(slot + 1) * length)
            }
            Layout::Dictionary(indices, values) => values.get(indices.position(slot)),
            Layout::Field(field) => field.get(slot),
        }
    }

    fn integers(&self, range: Range<usize>) -> Option<Integers<'_>> {
        let Layout::Integers(slots, is_signed) = self.layout else {
            return None;
        };
        let range = self.offset + range.start..self.offset + range.end;
        let has_null = range.clone().any(|slot| self.is_null(slot));
        (!has_null).then(|| Integers::new(slots.get(range), slots.width, is_signed))
    }
}
