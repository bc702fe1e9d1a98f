//! Sees an Arrow array as columns of values, without a copy.

use std::ops::Range;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::temporal_conversions::timestamp_s_to_datetime;
use arrow_array::types::{ByteArrayType, ByteViewType};
use arrow_array::{
    Array, ArrayRef, ArrowPrimitiveType, FixedSizeBinaryArray, GenericByteArray, ListArray,
    OffsetSizeTrait, PrimitiveArray, TimestampMicrosecondArray, downcast_dictionary_array,
    downcast_integer_array, downcast_temporal_array, make_array,
};
use arrow_buffer::ArrowNativeType;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{ArrowError, DataType, Field, FieldRef};

use super::value::{Value, Values};

/// The extension types whose bytes are no text.
pub(crate) const UUID: &str = "arrow.uuid";
pub(crate) const INTERVAL: &str = "parquet.interval";
pub(crate) const INT96: &str = "parquet.int96";

type Column = Arc<dyn Values>;

/// Which structs become a column for each field. Any other is read as a JSON object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Flatten {
    All,
    OutsideLists,
    None,
}

impl Flatten {
    fn within_list(self) -> Self {
        match self {
            Self::All => Self::All,
            Self::OutsideLists | Self::None => Self::None,
        }
    }
}

pub(crate) fn children(data_type: &DataType) -> Vec<&FieldRef> {
    use DataType::*;

    match data_type {
        List(item) | LargeList(item) | FixedSizeList(item, _) | Map(item, _) => vec![item],
        ListView(item) | LargeListView(item) => vec![item],
        Struct(fields) => fields.iter().collect(),
        Union(fields, _) => fields.iter().map(|(_, field)| field).collect(),
        RunEndEncoded(ends, values) => vec![ends, values],
        _ => Vec::new(),
    }
}

/// The names of the [`columns`] of a type. A list's element has no part in them, since each
/// writer calls it something else.
pub(crate) fn names(name: &str, data_type: &DataType, flatten: Flatten) -> Vec<String> {
    match data_type {
        DataType::Struct(fields) if flatten != Flatten::None => {
            let dot = if name.is_empty() { "" } else { "." };
            let names_of = |field: &Field| {
                let name = format!("{name}{dot}{}", field.name());
                names(&name, field.data_type(), flatten)
            };
            fields.iter().flat_map(|field| names_of(field)).collect()
        }
        DataType::List(item)
        | DataType::LargeList(item)
        | DataType::FixedSizeList(item, _)
        | DataType::Map(item, _) => names(name, item.data_type(), flatten.within_list()),
        _ => vec![name.to_owned()],
    }
}

/// `extension` is the name of the array's extension type.
pub(crate) fn columns(array: &ArrayRef, extension: Option<&str>, flatten: Flatten) -> Vec<Column> {
    let of_field =
        |field: &Field, array, flatten| columns(array, field.extension_type_name(), flatten);
    let items = |item, array| of_field(item, array, flatten.within_list()).into_iter();
    match array.data_type() {
        DataType::Struct(fields) => {
            let children = fields.iter().zip(array.as_struct().columns());
            let children = children.flat_map(|(field, child)| of_field(field, child, flatten));
            match flatten {
                Flatten::None => {
                    let names = fields.iter().map(|field| field.name().clone());
                    let fields: Vec<_> = names.zip(children).collect();
                    vec![column(array, fields, |fields, row| object(fields, row))]
                }
                _ if array.null_count() == 0 => children.collect(),
                _ => children
                    .map(|child| column(array, child, |child, row| child.get(row)))
                    .collect(),
            }
        }
        DataType::List(item) => lists::<i32>(array, items(item, array.as_list::<i32>().values())),
        DataType::LargeList(item) => {
            lists::<i64>(array, items(item, array.as_list::<i64>().values()))
        }
        DataType::Map(..) => {
            let entries: ArrayRef = Arc::new(ListArray::from(array.as_map().clone()));
            columns(&entries, None, flatten)
        }
        DataType::FixedSizeList(item, length) => {
            let length = *length as usize;
            let list = |items| {
                column(array, items, move |items: &Column, row| {
                    Value::List(&**items, row * length..(row + 1) * length)
                })
            };
            (items(item, array.as_fixed_size_list().values()).map(list)).collect()
        }
        _ => vec![scalars(array, extension)],
    }
}

fn scalars(array: &ArrayRef, extension: Option<&str>) -> Column {
    use arrow_array::types::*;

    let any: &dyn Array = array;
    match array.data_type() {
        DataType::Null => column(array, (), |(), _| Value::Null),
        DataType::Utf8 => bytes::<Utf8Type>(array),
        DataType::LargeUtf8 => bytes::<LargeUtf8Type>(array),
        DataType::Binary => bytes::<BinaryType>(array),
        DataType::LargeBinary => bytes::<LargeBinaryType>(array),
        DataType::Utf8View => views::<StringViewType>(array),
        DataType::BinaryView => views::<BinaryViewType>(array),
        DataType::FixedSizeBinary(width) => {
            let values = array.as_fixed_size_binary().clone();
            let read: fn(&[u8]) -> Value<'_> = match (extension, width) {
                (Some(UUID), 16) => uuid,
                (Some(INTERVAL), 12) => interval,
                (Some(INT96), 12) => int96,
                _ => return Arc::new(values),
            };
            column(array, values, move |values, row| read(values.value(row)))
        }
        DataType::Dictionary(..) => downcast_dictionary_array!(
            any => {
                let values = columns(any.values(), extension, Flatten::None).remove(0);
                column(array, (any.clone(), values), |(keys, values), row| {
                    keys.key(row).map_or(Value::Null, |key| values.get(key))
                })
            }
            _ => unreachable!("it is a dictionary"),
        ),
        // A zone's name would take a database to apply, so the instant is written in UTC.
        DataType::Timestamp(unit, Some(_)) => {
            let in_utc = DataType::Timestamp(*unit, Some("+00:00".into()));
            let data = array.to_data().into_builder().data_type(in_utc).build();
            formatted(&data.map_or_else(|_| array.clone(), make_array))
        }
        _ => downcast_integer_array!(
            any => Arc::new(Integers(any.clone())),
            _ => formatted(array),
        ),
    }
}

/// A column that is null where `array` is, and that `get` reads from `data` elsewhere.
fn column<T: Send + Sync + 'static>(
    array: &ArrayRef,
    data: T,
    get: impl for<'a> Fn(&'a T, usize) -> Value<'a> + Send + Sync + 'static,
) -> Column {
    struct Nullable<N, T, F>(N, T, F);

    impl<N, T, F> Values for Nullable<N, T, F>
    where
        N: Fn(usize) -> bool + Send + Sync,
        T: Send + Sync,
        F: for<'a> Fn(&'a T, usize) -> Value<'a> + Send + Sync,
    {
        fn get(&self, index: usize) -> Value<'_> {
            let Self(is_null, data, get) = self;
            match is_null(index) {
                true => Value::Null,
                false => get(data, index),
            }
        }
    }

    let nulls = array.logical_nulls();
    let is_null = move |index| nulls.as_ref().is_some_and(|nulls| nulls.is_null(index));
    Arc::new(Nullable(is_null, data, get))
}

fn bytes<T: ByteArrayType>(array: &ArrayRef) -> Column {
    Arc::new(array.as_bytes::<T>().clone())
}

fn has_nulls(array: &impl Array, mut range: Range<usize>) -> bool {
    array.null_count() > 0 && range.any(|index| array.is_null(index))
}

impl<T: ByteArrayType> Values for GenericByteArray<T> {
    fn get(&self, index: usize) -> Value<'_> {
        match self.is_null(index) {
            true => Value::Null,
            false => Value::Text(AsRef::<[u8]>::as_ref(self.value(index)).into()),
        }
    }

    fn adjacent_texts(&self, range: Range<usize>, length: usize) -> Option<&[u8]> {
        let offsets = &self.value_offsets()[range.start..=range.end];
        let is_even = (offsets.iter().zip(&offsets[1..])).fold(true, |all, (&start, &end)| {
            all & ((end - start).as_usize() == length)
        });
        (is_even && !has_nulls(self, range.clone()))
            .then(|| &self.value_data()[offsets[0].as_usize()..][..range.len() * length])
    }
}

impl Values for FixedSizeBinaryArray {
    fn get(&self, index: usize) -> Value<'_> {
        match self.is_null(index) {
            true => Value::Null,
            false => Value::Text(self.value(index).into()),
        }
    }

    fn adjacent_texts(&self, range: Range<usize>, length: usize) -> Option<&[u8]> {
        (self.value_length() as usize == length && !has_nulls(self, range.clone()))
            .then(|| &self.value_data()[range.start * length..range.end * length])
    }
}

fn views<T: ByteViewType>(array: &ArrayRef) -> Column {
    column(array, array.as_byte_view::<T>().clone(), |values, row| {
        Value::Text(AsRef::<[u8]>::as_ref(values.value(row)).into())
    })
}

fn lists<O: OffsetSizeTrait>(array: &ArrayRef, items: impl Iterator<Item = Column>) -> Vec<Column> {
    let list = |items| {
        let offsets = array.as_list::<O>().offsets().clone();
        column(
            array,
            (offsets, items),
            |(offsets, items): &(_, Column), row| {
                Value::List(
                    &**items,
                    offsets[row].as_usize()..offsets[row + 1].as_usize(),
                )
            },
        )
    };
    items.map(list).collect()
}

struct Integers<T: ArrowPrimitiveType>(PrimitiveArray<T>);

impl<T: ArrowPrimitiveType<Native: Into<i128>>> Values for Integers<T> {
    fn get(&self, index: usize) -> Value<'_> {
        match self.0.is_null(index) {
            true => Value::Null,
            false => Value::Integer(self.0.value(index).into()),
        }
    }

    fn append_integers(&self, range: Range<usize>, numbers: &mut Vec<i64>) -> bool {
        if has_nulls(&self.0, range.clone()) {
            return false;
        }
        let narrow = |&number: &T::Native| i64::try_from(number.into()).unwrap_or(i64::MAX);
        numbers.extend(self.0.values()[range].iter().map(narrow));
        true
    }
}

/// Any other type, as Arrow writes it. A float keeps its exponent, by which a grid that was read
/// as a number is known.
fn formatted(array: &ArrayRef) -> Column {
    column(array, array.clone(), |array, row| {
        let array: &dyn Array = array;
        let text = ArrayFormatter::try_new(array, &FormatOptions::new())
            .and_then(|formatter| formatter.value(row).try_to_string());
        // A time beyond the calendar stays the number that it is, unless it is DuckDB's `infinity`.
        let text = text.unwrap_or_else(|_| {
            let number = downcast_temporal_array!(
                array => array.value(row).to_string(),
                _ => format!("{:?}", array.slice(row, 1)),
            );
            match number.trim_start_matches('-') {
                digits @ ("2147483647" | "9223372036854775807") => {
                    number.replace(digits, "infinity")
                }
                _ => number,
            }
        });
        match array.data_type() {
            DataType::Boolean => Value::Json(text.into()),
            data_type if data_type.is_numeric() => Value::Number(text),
            data_type if data_type.is_temporal() => Value::Label(text),
            _ => Value::Text(text.into_bytes().into()),
        }
    })
}

fn object(fields: &[(String, Column)], row: usize) -> Value<'_> {
    let mut json = vec![b'{'];
    for (name, values) in fields {
        if json.len() > 1 {
            json.extend(b", ");
        }
        Value::Text(name.as_bytes().into()).write_json(&mut json);
        json.extend(b": ");
        values.get(row).write_json(&mut json);
    }
    json.push(b'}');
    Value::Json(json)
}

fn uuid(bytes: &[u8]) -> Value<'_> {
    let mut text: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
    for position in [20, 16, 12, 8] {
        text.insert(position, '-');
    }
    Value::Label(text)
}

/// As in ISO 8601: `P14M3DT0.250S`.
fn interval(bytes: &[u8]) -> Value<'_> {
    let [months, days, millis] =
        [0, 1, 2].map(|word| u32::from_le_bytes(bytes.as_chunks().0[word]));
    let text = format!("P{months}M{days}DT{}.{:03}S", millis / 1000, millis % 1000);
    Value::Label(text)
}

/// Spark's timestamps: the nanoseconds of a day, and then its Julian number. No Arrow type holds
/// both their range and their precision.
fn int96_nanoseconds(bytes: &[u8]) -> i128 {
    const EPOCH: i128 = 2_440_588;
    let (time, day) = bytes.split_at(8);
    let (time, day) = (
        i64::from_le_bytes(time.as_chunks().0[0]),
        i32::from_le_bytes(day.as_chunks().0[0]),
    );
    (i128::from(day) - EPOCH) * 86_400_000_000_000 + i128::from(time)
}

fn int96(bytes: &[u8]) -> Value<'_> {
    const SECOND: i128 = 1_000_000_000;
    let all = int96_nanoseconds(bytes);
    let fraction = std::time::Duration::from_nanos(all.rem_euclid(SECOND) as u64);
    let time = timestamp_s_to_datetime(all.div_euclid(SECOND) as i64);
    Value::Label(time.map_or_else(
        || (all / 1000).to_string(),
        |time| format!("{:?}", time + fraction),
    ))
}

pub(super) fn int96_as_microseconds(array: &FixedSizeBinaryArray) -> Result<ArrayRef, ArrowError> {
    let convert = |bytes| {
        let all = int96_nanoseconds(bytes);
        let problem = || {
            ArrowError::CastError(
                "an INT96 timestamp is no whole microsecond; .parquet holds it".into(),
            )
        };
        i64::try_from(all / 1000)
            .ok()
            .filter(|_| all % 1000 == 0)
            .ok_or_else(problem)
    };
    let times = array.iter().map(|bytes| bytes.map(convert).transpose());
    Ok(Arc::new(
        times.collect::<Result<TimestampMicrosecondArray, _>>()?,
    ))
}
