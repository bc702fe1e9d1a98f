//! One leaf column: scalars, or lists nested to any depth.

use std::borrow::Cow;
use std::ops::Range;

use bumpalo::Bump;
use parquet::basic::Repetition;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType, FixedLenByteArray, Int96};
use parquet::file::reader::RowGroupReader;
use parquet::schema::types::ColumnDescriptor;

use super::Result;
use crate::finding::Code;
use crate::input::notation::{Parsed, Style};
use crate::input::{Defect, MAX_RECORD_BYTES, Notation};

pub(super) trait Column: Send {
    /// Replaces the rows held by up to `count` more, and returns how many there are.
    fn load(&mut self, count: usize) -> Result<usize>;
    /// A scalar's text, or a list as in JSON. `None` for a null.
    fn text(&self, row: usize) -> Option<Cow<'_, [u8]>>;
    fn grid<'a>(
        &'a self,
        row: usize,
        notation: &Notation,
        style: Style,
        arena: &'a Bump,
    ) -> Parsed<'a>;
}

/// The column's path, without the levels that only spell out a list.
pub(super) fn name(leaf: &ColumnDescriptor) -> String {
    let is_list_level =
        |part: &String| ["list", "element", "item", "array", "bag"].contains(&part.as_str());
    let parts = leaf.path().parts();
    let levels = if leaf.max_rep_level() > 0 {
        parts
            .iter()
            .skip(1)
            .rev()
            .take_while(|part| is_list_level(part))
            .count()
    } else {
        0
    };
    parts[..parts.len() - levels].join(".")
}

pub(super) fn open(group: &dyn RowGroupReader, leaf: usize) -> Result<Box<dyn Column>> {
    let descriptor = group.metadata().column(leaf).column_descr();
    Ok(match group.get_column_reader(leaf)? {
        ColumnReader::BoolColumnReader(reader) => Typed::boxed(reader, descriptor),
        ColumnReader::Int32ColumnReader(reader) => Typed::boxed(reader, descriptor),
        ColumnReader::Int64ColumnReader(reader) => Typed::boxed(reader, descriptor),
        ColumnReader::Int96ColumnReader(reader) => Typed::boxed(reader, descriptor),
        ColumnReader::FloatColumnReader(reader) => Typed::boxed(reader, descriptor),
        ColumnReader::DoubleColumnReader(reader) => Typed::boxed(reader, descriptor),
        ColumnReader::ByteArrayColumnReader(reader) => Typed::boxed(reader, descriptor),
        ColumnReader::FixedLenByteArrayColumnReader(reader) => Typed::boxed(reader, descriptor),
    })
}

trait Scalar {
    fn text(&self) -> Cow<'_, [u8]>;
    fn integer(&self) -> Option<i64> {
        None
    }
}

macro_rules! scalar {
    ($($type:ty),+: |$value:ident| $text:expr $(, $integer:expr)?) => {
        scalar!(@each [$($type),+] {
            fn text(&self) -> Cow<'_, [u8]> { let $value = self; $text }
            $(fn integer(&self) -> Option<i64> { let $value = self; Some($integer) })?
        });
    };
    (@each [$($type:ty),+] $body:tt) => { $(impl Scalar for $type $body)+ };
}

scalar!(ByteArray, FixedLenByteArray: |bytes| bytes.data().into());
scalar!(i32: |number| number.to_string().into_bytes().into(), i64::from(*number));
scalar!(i64: |number| number.to_string().into_bytes().into(), *number);
scalar!(bool, Int96: |value| value.to_string().into_bytes().into());
// The debug form has an exponent, by which a grid that was read as a number is known.
scalar!(f32, f64: |value| format!("{value:?}").into_bytes().into());

struct Typed<T: DataType> {
    reader: ColumnReaderImpl<T>,
    values: Vec<T::T>,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    /// Where each row starts among the levels and among the values, and where the last one ends.
    starts: Vec<(usize, usize)>,
    /// The definition level of a value that is there.
    present: i16,
    /// The lowest definition level of an entry that is a cell, null or not.
    is_cell_from: i16,
    depth: i16,
}

impl<T: DataType<T: Scalar>> Typed<T> {
    fn boxed(reader: ColumnReaderImpl<T>, descriptor: &ColumnDescriptor) -> Box<dyn Column> {
        let info = descriptor.self_type().get_basic_info();
        let is_optional = info.has_repetition() && info.repetition() == Repetition::OPTIONAL;
        Box::new(Self {
            reader,
            values: Vec::new(),
            definitions: Vec::new(),
            repetitions: Vec::new(),
            starts: Vec::new(),
            present: descriptor.max_def_level(),
            is_cell_from: descriptor.max_def_level() - i16::from(is_optional),
            depth: descriptor.max_rep_level(),
        })
    }

    fn ranges(&self, row: usize) -> (Range<usize>, &[T::T]) {
        let (start, end) = (self.starts[row], self.starts[row + 1]);
        (
            start.0..end.0,
            self.values.get(start.1..end.1).unwrap_or_default(),
        )
    }

    fn list_text(&self, levels: Range<usize>, values: &[T::T]) -> Vec<u8> {
        let (mut text, mut values) = (vec![b'['; self.depth as usize], values.iter());
        for level in levels.clone() {
            if level > levels.start {
                let closed = (self.depth - self.repetitions[level]).max(0) as usize;
                text.extend([&b"]".repeat(closed), &b","[..], &b"[".repeat(closed)].concat());
            }
            match self.definitions[level] {
                definition if definition == self.present => text.extend(
                    values
                        .next()
                        .iter()
                        .flat_map(|value| value.text().into_owned()),
                ),
                definition if definition >= self.is_cell_from => text.extend(b"null"),
                _ => text.extend(b"missing"),
            }
        }
        text.extend(b"]".repeat(self.depth as usize));
        text
    }
}

impl<T: DataType<T: Scalar>> Column for Typed<T> {
    fn load(&mut self, count: usize) -> Result<usize> {
        self.values.clear();
        self.definitions.clear();
        self.repetitions.clear();
        self.starts.clear();
        let (_, _, levels) = self.reader.read_records(
            count,
            Some(&mut self.definitions),
            Some(&mut self.repetitions),
            &mut self.values,
        )?;
        let mut value = 0;
        for level in 0..levels {
            if self
                .repetitions
                .get(level)
                .is_none_or(|&repetition| repetition == 0)
            {
                self.starts.push((level, value));
            }
            value += usize::from(
                self.definitions
                    .get(level)
                    .is_none_or(|&definition| definition == self.present),
            );
        }
        self.starts.push((levels, value));
        Ok(self.starts.len() - 1)
    }

    fn text(&self, row: usize) -> Option<Cow<'_, [u8]>> {
        let (levels, values) = self.ranges(row);
        match self.depth {
            0 => values.first().map(Scalar::text),
            _ if levels.len() == 1 && values.is_empty() => None,
            _ => Some(self.list_text(levels, values).into()),
        }
    }

    fn grid<'a>(
        &'a self,
        row: usize,
        notation: &Notation,
        style: Style,
        arena: &'a Bump,
    ) -> Parsed<'a> {
        let ((levels, values), order) = (self.ranges(row), notation.shape.order());
        let is_square = || {
            self.repetitions[levels.clone()]
                .iter()
                .enumerate()
                .all(|(cell, &level)| (level < 2) == cell.is_multiple_of(order))
        };
        let is_integers = values.len() == levels.len()
            && values
                .first()
                .is_some_and(|value| value.integer().is_some());
        if is_integers && (self.depth == 1 || (self.depth == 2 && is_square())) {
            return notation.parse_numbers(values.iter().map(Scalar::integer), arena);
        }
        match self.text(row).ok_or(Defect::Missing)? {
            text if text.len() > MAX_RECORD_BYTES => Err(Defect::TooLong(Code::BadRecord)),
            Cow::Borrowed(text) => notation.parse(text, style, arena),
            Cow::Owned(text) => notation.parse(
                arena.alloc_slice_copy(&text),
                if self.depth > 0 {
                    Style::Separated
                } else {
                    style
                },
                arena,
            ),
        }
    }
}
