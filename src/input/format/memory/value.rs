//! One value of a column, as a grid and as text.

use std::borrow::Cow;
use std::ops::Range;

use bumpalo::Bump;

use crate::finding::Code;
use crate::input::format::numbers::Element;
use crate::input::notation::{Parsed, Style};
use crate::input::{ByteOrder, Defect, MAX_RECORD_BYTES, Notation};

/// Consecutive values of a column.
pub trait Values: Sync {
    /// How many there are.
    fn count(&self) -> usize;

    /// The value at an index below the count.
    fn get(&self, index: usize) -> Value<'_>;

    /// The values in a range, if they are integers that lie side by side, and none is null.
    fn integers(&self, _range: Range<usize>) -> Option<Integers<'_>> {
        None
    }
}

/// What a column holds for one record.
#[derive(Clone)]
pub enum Value<'a> {
    /// Nothing.
    Null,
    /// A string, or bytes.
    Text(&'a [u8]),
    /// A truth value.
    Flag(bool),
    /// An integer, signed or not.
    Integer(i128),
    /// A floating-point number.
    Float(f64),
    /// A number of any size, written out.
    Numeral(&'a [u8]),
    /// A list: these of the values.
    List(&'a dyn Values, Range<usize>),
}

/// Integers of one width, side by side.
#[derive(Clone, Copy)]
pub struct Integers<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) element: Element,
}

impl<'a> Integers<'a> {
    /// Integers of 1, 2, 4 or 8 bytes, in this machine's byte order.
    pub fn new(bytes: &'a [u8], width: usize, is_signed: bool) -> Self {
        let element = Element {
            bytes: width,
            is_signed,
            order: match cfg!(target_endian = "big") {
                true => ByteOrder::Big,
                false => ByteOrder::Little,
            },
        };
        Self { bytes, element }
    }

    fn iter(self) -> impl ExactSizeIterator<Item = i64> {
        self.element.numbers(self.bytes)
    }
}

impl<'a> Value<'a> {
    pub(super) fn is_number(&self) -> bool {
        matches!(self, Self::Integer(_) | Self::Float(_) | Self::Numeral(_))
    }

    /// A scalar's text, or a list as in JSON. `None` for a null.
    pub(super) fn text(&self) -> Option<Cow<'a, [u8]>> {
        let text = match self {
            Self::Null => return None,
            &Self::Text(text) | &Self::Numeral(text) => return Some(text.into()),
            Self::Flag(flag) => flag.to_string().into_bytes(),
            Self::Integer(number) => number.to_string().into_bytes(),
            // The debug form has an exponent, by which a grid that was read as a number is known.
            Self::Float(number) => format!("{number:?}").into_bytes(),
            Self::List(items, range) => {
                let item = |index| items.get(index).text().unwrap_or(b"null".into());
                let items: Vec<_> = range.clone().map(item).collect();
                [b"[", &items.join(&b',')[..], b"]"].concat()
            }
        };
        Some(text.into())
    }

    #[inline]
    pub(super) fn grid(&self, notation: &Notation, style: Style, arena: &'a Bump) -> Parsed<'a> {
        match *self {
            Self::Text(text) if text.len() <= MAX_RECORD_BYTES => {
                notation.parse(text, style, arena)
            }
            _ => self.other_grid(notation, style, arena),
        }
    }

    fn other_grid(&self, notation: &Notation, style: Style, arena: &'a Bump) -> Parsed<'a> {
        if let Some(numbers) = self.integers() {
            return notation.parse_numbers(numbers.iter().map(Some), arena);
        }
        if let Some(numbers) = self.square_of_integers(notation.shape.order()) {
            return notation.parse_numbers(numbers.into_iter().map(Some), arena);
        }
        let style = match self {
            Self::List(..) => Style::Separated,
            _ => style,
        };
        match self.text().ok_or(Defect::Missing)? {
            text if text.len() > MAX_RECORD_BYTES => Err(Defect::TooLong(Code::BadRecord)),
            text => notation.parse(arena.alloc_slice_copy(&text), style, arena),
        }
    }

    fn integers(&self) -> Option<Integers<'a>> {
        match self {
            Self::List(items, range) => items.integers(range.clone()),
            _ => None,
        }
    }

    fn square_of_integers(&self, order: usize) -> Option<Vec<i64>> {
        let Self::List(rows, range) = self else {
            return None;
        };
        let mut numbers = Vec::with_capacity(order * order);
        for index in range.clone() {
            let row = rows.get(index).integers()?.iter();
            numbers.extend(Some(row).filter(|row| row.len() == order)?);
        }
        (range.len() == order).then_some(numbers)
    }
}
