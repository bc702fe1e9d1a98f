//! How one value of an array is stored, and the quick way from many of them to a byte each.

use std::{fmt, io};

use bumpalo::Bump;
use npyz::{Endianness, TypeChar, TypeStr};

use crate::input::limits::{no_grids, refusal};
use crate::input::text::ByteOrder;
use crate::simd::{Backend, dispatch};

/// The code of a wide number up to this is the number itself.
const MAX_OWN_CODE: u8 = 252;
const NAN_CODE: u8 = 253;
const MINUS_ONE_CODE: u8 = 254;
const OTHER_CODE: u8 = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Flag,
    Signed,
    Unsigned,
    Float,
    /// A string of bytes, padded with zeros.
    Bytes,
    /// The same with four bytes a character.
    Characters,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Element {
    pub(super) kind: Kind,
    /// 1, 2, 4 or 8 for a number.
    pub(super) bytes: usize,
    order: ByteOrder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Number {
    Whole(i64),
    /// A blank, as pandas writes it.
    Nan,
    /// A fraction, or a number too large to be exact.
    Other(f64),
}

impl Element {
    /// From NumPy's name for it, such as `<f4`.
    pub fn new(name: &TypeStr) -> io::Result<Self> {
        let bytes = name.num_bytes().unwrap_or_default();
        let kind = match name.type_char() {
            TypeChar::Bool => Kind::Flag,
            TypeChar::Int => Kind::Signed,
            TypeChar::Uint => Kind::Unsigned,
            TypeChar::Float if bytes <= 8 => Kind::Float,
            TypeChar::ByteStr if bytes > 0 => Kind::Bytes,
            TypeChar::UnicodeStr if bytes > 0 => Kind::Characters,
            TypeChar::Float => {
                return Err(refusal(
                    "the array holds long doubles, which are not read; save array.astype(\"float32\")",
                ));
            }
            TypeChar::Object => {
                return Err(refusal(
                    "the array holds pickled Python objects, which are not read; if you trust the file, \
                     save it again with numpy.save(new, numpy.load(old, allow_pickle=True).tolist())",
                ));
            }
            _ => {
                return Err(no_grids(format_args!(
                    "the array holds values of the type {name}, which are no grids"
                )));
            }
        };
        let order = match name.endianness() {
            Endianness::Big => ByteOrder::Big,
            _ => ByteOrder::Little,
        };
        Ok(Self { kind, bytes, order })
    }

    /// NumPy's name for it.
    pub(super) fn name(self) -> String {
        let order = if self.order == ByteOrder::Big {
            '>'
        } else {
            '<'
        };
        let (kind, width) = match self.kind {
            Kind::Flag => ('b', 1),
            Kind::Signed => ('i', self.bytes),
            Kind::Unsigned => ('u', self.bytes),
            Kind::Float => ('f', self.bytes),
            Kind::Bytes => ('S', self.bytes),
            Kind::Characters => ('U', self.width()),
        };
        let has_order = self.bytes > 1 && self.kind != Kind::Bytes;
        format!("{}{kind}{width}", if has_order { order } else { '|' })
    }

    pub fn is_text(self) -> bool {
        matches!(self.kind, Kind::Bytes | Kind::Characters)
    }

    /// The same bytes, each as a character.
    pub(super) fn as_text(self) -> Self {
        let kind = Kind::Bytes;
        Self { kind, ..self }
    }

    fn bits(self, stored: &[u8]) -> u64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        match self.order {
            ByteOrder::Little => stored.iter().rev().fold(0, append),
            ByteOrder::Big => stored.iter().fold(0, append),
        }
    }

    pub(super) fn number(self, stored: &[u8]) -> Number {
        let (bits, unused) = (self.bits(stored), 64 - 8 * self.bytes);
        match (self.kind, self.bytes) {
            (Kind::Float, 2) => half(bits as u16).into(),
            (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
            (Kind::Float, _) => Number::of(f64::from_bits(bits)),
            (Kind::Signed, _) => Number::Whole((bits << unused) as i64 >> unused),
            _ => Number::Whole(i64::try_from(bits).unwrap_or(i64::MAX)),
        }
    }

    pub(super) fn numbers(self, stored: &[u8]) -> impl ExactSizeIterator<Item = Number> + Clone {
        (stored.chunks_exact(self.bytes)).map(move |stored| self.number(stored))
    }

    /// A byte for each number, from which [`Self::number_of_code`] knows all that a cell is likely
    /// to hold. 0 and 1 stay what they are.
    pub(super) fn codes<'a>(self, stored: &'a [u8], backend: Backend, arena: &'a Bump) -> &'a [u8] {
        if self.bytes == 1 {
            return stored;
        }
        let codes = arena.alloc_slice_fill_copy(stored.len() / self.bytes, 0);
        dispatch!(backend, |_cpu| match self.order {
            ByteOrder::Little => self.narrow::<false>(stored, codes),
            ByteOrder::Big => self.narrow::<true>(stored, codes),
        });
        codes
    }

    #[inline(always)]
    fn narrow<const IS_BIG: bool>(self, stored: &[u8], codes: &mut [u8]) {
        macro_rules! each {
            ($type:ty, $code:expr) => {
                for (code, &bytes) in codes.iter_mut().zip(stored.as_chunks().0) {
                    *code = $code(match IS_BIG {
                        true => <$type>::from_be_bytes(bytes),
                        false => <$type>::from_le_bytes(bytes),
                    });
                }
            };
        }
        let minus_one = match self.kind {
            Kind::Signed => MINUS_ONE_CODE,
            _ => OTHER_CODE,
        };
        match (self.kind, self.bytes) {
            (Kind::Float, 2) => each!(u16, |bits| code_of_float(half(bits))),
            (Kind::Float, 4) => each!(f32, code_of_float),
            (Kind::Float, _) => each!(f64, code_of_double),
            (_, 2) => each!(i16, |number| code_of_integer(number, minus_one)),
            (_, 4) => each!(i32, |number| code_of_integer(number, minus_one)),
            _ => each!(i64, |number| code_of_integer(number, minus_one)),
        }
    }

    pub(super) fn number_of_code(self, code: u8) -> Option<Number> {
        match code {
            _ if self.bytes == 1 => Some(self.number(&[code])),
            ..=MAX_OWN_CODE => Some(Number::Whole(code.into())),
            NAN_CODE => Some(Number::Nan),
            MINUS_ONE_CODE => Some(Number::Whole(-1)),
            OTHER_CODE => None,
        }
    }

    /// The most characters in a string.
    pub(super) fn width(self) -> usize {
        match self.kind {
            Kind::Characters => self.bytes / 4,
            _ => self.bytes,
        }
    }

    /// Strings as UTF-8, without the padding of the last.
    #[inline]
    pub(super) fn text<'a>(self, stored: &'a [u8], arena: &'a Bump) -> &'a [u8] {
        let mut text = stored;
        if self.kind == Kind::Characters {
            let units = stored.as_chunks::<4>().0;
            let shift = if self.order == ByteOrder::Big { 24 } else { 0 };
            let words = || units.iter().map(|&unit| u32::from_le_bytes(unit));
            text = if words().fold(0, |bits, word| bits | word) & !(0x7F << shift) == 0 {
                arena.alloc_slice_fill_iter(words().map(|word| (word >> shift) as u8))
            } else {
                let character = |unit: &[u8; 4]| {
                    char::from_u32(self.bits(unit) as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
                };
                arena.alloc_slice_copy(units.iter().map(character).collect::<String>().as_bytes())
            };
        }
        let last = text.iter().rposition(|&byte| byte != 0);
        &text[..last.map_or(0, |last| last + 1)]
    }
}

#[inline(always)]
fn code_of_integer(number: impl Into<i64>, minus_one: u8) -> u8 {
    match number.into() {
        number if number as u64 <= MAX_OWN_CODE.into() => number as u8,
        -1 => minus_one,
        _ => OTHER_CODE,
    }
}

#[inline(always)]
fn code_of_float(number: f32) -> u8 {
    // The sum has no room for a fraction, so its last bits are the rounded number. A cast would
    // have to saturate, which keeps the loop from being vectorised.
    const SHIFT: f32 = (1 << 23) as f32;
    let rounded = ((number + SHIFT).to_bits() & 0xFF).min(MAX_OWN_CODE.into()) as i32;
    match () {
        () if rounded as f32 == number => rounded as u8,
        () if number == -1.0 => MINUS_ONE_CODE,
        () if number.is_nan() => NAN_CODE,
        () => OTHER_CODE,
    }
}

#[inline(always)]
fn code_of_double(number: f64) -> u8 {
    let is_exact = f64::from(number as f32) == number || number.is_nan();
    code_of_float(if is_exact { number as f32 } else { 0.5 })
}

/// A float of 16 bits. Moved into place, its exponent is too low by 127 - 15.
#[inline(always)]
fn half(bits: u16) -> f32 {
    let (sign, rest) = (u32::from(bits & 0x8000) << 16, u32::from(bits & 0x7FFF));
    match rest {
        0x7C00.. => f32::from_bits(sign | rest << 13 | 0xFF << 23),
        _ => f32::from_bits(sign | rest << 13) * f32::from_bits((127 + 112) << 23),
    }
}

impl Number {
    fn of(number: f64) -> Self {
        match number {
            _ if number.is_nan() => Self::Nan,
            _ if number.fract() == 0.0 && number.abs() < 1e15 => Self::Whole(number as i64),
            _ => Self::Other(number),
        }
    }

    pub fn whole(self) -> Option<i64> {
        match self {
            Self::Whole(number) => Some(number),
            Self::Nan | Self::Other(_) => None,
        }
    }
}

impl From<f32> for Number {
    fn from(number: f32) -> Self {
        Self::of(number.into())
    }
}

/// As a cell of text, which a fraction can never be mistaken for.
impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Whole(number) => number.fmt(out),
            Self::Nan => out.write_str("."),
            Self::Other(number) if f64::from(number as f32) == number => {
                write!(out, "{:?}", number as f32)
            }
            Self::Other(number) => write!(out, "{number:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_stands_for_its_number_or_for_none() {
        let floats = [0.0, -0.0, 1.0, 9.0, 252.0, 253.0, 257.0, -1.0, -2.0, -255.0];
        let odd = [2.5, 1.0 + 1e-12, 1e-300, 1e300, f64::NAN, f64::INFINITY];
        let floats = floats.into_iter().chain(odd);
        let integers = (-300..300_i64).flat_map(|low| [low, low + (1 << 16), low + (1 << 32)]);
        let any: Vec<_> = (0..=u16::MAX).flat_map(u16::to_le_bytes).collect();
        let wide: Vec<_> = (floats.clone().flat_map(f64::to_le_bytes))
            .chain(floats.flat_map(|number| (number as f32).to_le_bytes()))
            .chain(integers.flat_map(i64::to_le_bytes))
            .collect();
        let reversed: Vec<_> = wide.iter().rev().copied().collect();
        let stored = [any, wide, reversed].concat();
        for name in ["i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"] {
            for name in [format!("<{name}"), format!(">{name}")] {
                let element = Element::new(&name.parse().unwrap()).unwrap();
                for backend in Backend::available() {
                    let arena = Bump::new();
                    let codes = element.codes(&stored, backend, &arena);
                    for (&code, number) in codes.iter().zip(element.numbers(&stored)) {
                        let is_usual = matches!(number, Number::Nan | Number::Whole(-1..=252));
                        let found = element.number_of_code(code);
                        assert_eq!(found, is_usual.then_some(number), "{name} {backend}");
                    }
                }
            }
        }
    }

    #[test]
    fn reads_floats_of_16_bits() {
        let numbers = [0x3C00, 0x4880, 0xBC00, 0x4100, 0x0001, 0x7C00].map(half);
        let least = 0.5_f32.powi(24);
        assert_eq!(numbers, [1.0, 9.0, -1.0, 2.5, least, f32::INFINITY]);
        assert!(half(0x7E00).is_nan());
    }
}
