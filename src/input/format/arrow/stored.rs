//! A column of an Arrow type, on its way from one file to another.
//!
//! ```text
//! array ── pack ──▶ a datum for each record ── array ──▶ as it was decoded ── restore ──▶ as declared
//! ```
//!
//! As bytes of its record, a value takes part in pairing, matching and sorting into files like any
//! text. A reader decodes to plainer types than the file declares, so that no value is refused.

use std::sync::{Arc, OnceLock};

use arrow_array::builder::BinaryBuilder;
use arrow_array::cast::AsArray;
use arrow_array::types::Decimal128Type;
use arrow_array::{Array, ArrayRef, BinaryArray, Decimal128Array, make_array, new_null_array};
use arrow_cast::base64::{BASE64_STANDARD, b64_encode};
use arrow_cast::{CastOptions, can_cast_types, cast_with_options};
use arrow_row::{RowConverter, SortField};
use arrow_schema::extension::EXTENSION_TYPE_NAME_KEY;
use arrow_schema::{ArrowError, DataType, Field, FieldRef, TimeUnit};
use bumpalo::Bump;
use parquet::schema::types::TypePtr;

use super::decode::{self, Flatten, INT96, INTERVAL, UUID, children, int96_as_microseconds};
use super::value::Values;
use crate::input::tabular::datum::Datum;

type Result<T> = std::result::Result<T, ArrowError>;

/// A larger dictionary only saves room.
const MAX_CATEGORIES: usize = 1 << 14;

#[derive(Debug)]
pub(crate) struct Stored {
    pub decoded: FieldRef,
    pub declared: FieldRef,
    /// Whether the file has Arrow's own word for that, rather than Parquet's alone.
    pub is_declared_by_arrow: bool,
    pub parquet: Option<TypePtr>,
    /// The texts of its first dictionary, whose order may mean something: `easy`, `hard`, `evil`.
    categories: OnceLock<Vec<Vec<u8>>>,
    converter: OnceLock<Result<RowConverter>>,
}

/// What the values are restored for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Aim {
    Arrow,
    /// It has no times in seconds, and no dates in milliseconds.
    Parquet,
    /// Bytes become base64.
    Text,
}

impl Stored {
    pub(crate) fn new(decoded: FieldRef, declared: FieldRef) -> Self {
        Self {
            decoded,
            declared,
            is_declared_by_arrow: true,
            parquet: None,
            categories: OnceLock::new(),
            converter: OnceLock::new(),
        }
    }

    /// Whether it is declared as a dictionary of texts.
    pub fn has_categories(&self) -> bool {
        self.is_text() && matches!(self.declared.data_type(), DataType::Dictionary(..))
    }

    pub fn categories(&self) -> Option<&[Vec<u8>]> {
        self.categories.get().map(Vec::as_slice)
    }

    /// Only the first call counts.
    pub(in crate::input) fn set_categories(&self, dictionary: &ArrayRef) {
        if self.has_categories() && dictionary.len() <= MAX_CATEGORIES {
            self.categories.get_or_init(|| {
                let texts = decode::columns(dictionary, None, Flatten::None).remove(0);
                (0..dictionary.len())
                    .filter_map(|row| Some(texts.get(row).text()?.into_owned()))
                    .collect()
            });
        }
    }

    /// Whether each value is just its bytes, as [`Datum::Text`].
    pub fn is_text(&self) -> bool {
        let own = values_of(self.decoded.data_type());
        own.is_string() || (own.is_binary() && !matches!(own, DataType::FixedSizeBinary(_)))
    }

    pub fn is_string(&self) -> bool {
        self.is_text() && values_of(self.declared.data_type()).is_string()
    }

    /// Whether its values can go into the other column.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.is_text() && other.is_text()) || are_alike(&self.decoded, &other.decoded)
    }

    /// Whether any part of the declared type is of this kind.
    pub fn has(&self, is_kind: fn(&DataType) -> bool) -> bool {
        fn has(own: &DataType, is_kind: fn(&DataType) -> bool) -> bool {
            let mut parts = children(values_of(own)).into_iter();
            is_kind(own)
                || is_kind(values_of(own))
                || parts.any(|part| has(part.data_type(), is_kind))
        }
        has(self.declared.data_type(), is_kind)
    }

    fn converter(&self) -> Result<&RowConverter> {
        let new = || RowConverter::new(vec![SortField::new(self.decoded.data_type().clone())]);
        let converter = self.converter.get_or_init(new).as_ref();
        converter.map_err(|error| ArrowError::NotYetImplemented(error.to_string()))
    }

    pub(super) fn pack(&self, array: ArrayRef) -> Result<arrow_row::Rows> {
        self.converter()?.convert_columns(&[array])
    }

    /// The values as they were decoded. Texts are bytes.
    pub fn array(&self, data: &[Datum<'_>]) -> Result<ArrayRef> {
        if self.is_text() {
            return Ok(Arc::new(bytes_array(data)));
        }
        let (converter, null) = (
            self.converter()?,
            self.pack(new_null_array(self.decoded.data_type(), 1))?,
        );
        let parser = converter.parser();
        let rows = data.iter().map(|datum| match datum {
            Datum::Stored(bytes) => parser.parse(bytes),
            _ => null.row(0),
        });
        Ok(converter.convert_rows(rows)?.remove(0))
    }

    /// The same with their declared type, as far as the aim has it.
    pub fn restored(&self, data: &[Datum<'_>], aim: Aim) -> Result<(Field, ArrayRef)> {
        restore(self.array(data)?, &self.decoded, &self.declared, aim)
    }

    /// The names of the columns of [`Self::as_texts`], if this one has that name.
    pub fn flat_names(&self, name: &str) -> Vec<String> {
        decode::names(name, self.decoded.data_type(), Flatten::OutsideLists)
    }

    /// A column for each field of a struct. `keeps_bytes` has them stay as they are, and line ends
    /// within lists too.
    pub fn as_texts<'a>(
        &self,
        data: &[Datum<'a>],
        keeps_bytes: bool,
        arena: &'a Bump,
    ) -> Result<Vec<Vec<&'a [u8]>>> {
        let texts = |values: &Arc<dyn Values>| {
            let text = |row| match keeps_bytes {
                true => &*arena.alloc_slice_copy(&values.get(row).text().unwrap_or_default()),
                false => values.get(row).into_datum(arena).bytes(),
            };
            (0..data.len()).map(text).collect()
        };
        match self.is_string() || (self.is_text() && keeps_bytes) {
            true => Ok(vec![data.iter().map(|datum| datum.bytes()).collect()]),
            false => Ok(self
                .values(data, keeps_bytes, Flatten::OutsideLists)?
                .iter()
                .map(texts)
                .collect()),
        }
    }

    /// As texts and values of JSON.
    pub fn as_json<'a>(
        &self,
        data: &[Datum<'a>],
        keeps_bytes: bool,
        arena: &'a Bump,
    ) -> Result<Vec<Datum<'a>>> {
        if self.is_string() || (self.is_text() && keeps_bytes) {
            return Ok(data.to_vec());
        }
        let values = self.values(data, keeps_bytes, Flatten::None)?.remove(0);
        Ok((0..data.len())
            .map(|row| values.get(row).into_datum(arena))
            .collect())
    }

    fn values(
        &self,
        data: &[Datum<'_>],
        keeps_bytes: bool,
        flatten: Flatten,
    ) -> Result<Vec<Arc<dyn Values>>> {
        let array = match keeps_bytes {
            true => self.array(data)?,
            false => self.restored(data, Aim::Text)?.1,
        };
        Ok(decode::columns(
            &array,
            self.decoded.extension_type_name(),
            flatten,
        ))
    }
}

fn bytes_array(data: &[Datum<'_>]) -> BinaryArray {
    let bytes = data.iter().map(|datum| datum.bytes().len()).sum();
    let mut array = BinaryBuilder::with_capacity(data.len(), bytes);
    array.extend(
        data.iter()
            .map(|&datum| (datum != Datum::Null).then(|| datum.bytes())),
    );
    array.finish()
}

fn values_of(data_type: &DataType) -> &DataType {
    match data_type {
        DataType::Dictionary(_, values) => values,
        other => other,
    }
}

/// Writers differ in what they call a list's item, and in which fields may be null.
fn are_alike(own: &Field, other: &Field) -> bool {
    let [own_parts, other_parts] = [own, other].map(|field| children(field.data_type()));
    let is_struct = matches!(own.data_type(), DataType::Struct(_));
    let are_parts_alike = own_parts.len() == other_parts.len()
        && (own_parts.iter().zip(&other_parts)).all(|(own, other)| {
            are_alike(own, other) && (!is_struct || own.name() == other.name())
        });
    are_parts_alike
        && own.extension_type_name() == other.extension_type_name()
        && with_children(own.data_type(), other_parts.into_iter().cloned().collect())
            == *other.data_type()
}

fn with_children(data_type: &DataType, mut fields: Vec<FieldRef>) -> DataType {
    match data_type {
        DataType::Struct(_) => DataType::Struct(fields.into()),
        DataType::List(_) => DataType::List(fields.remove(0)),
        DataType::LargeList(_) => DataType::LargeList(fields.remove(0)),
        DataType::FixedSizeList(_, length) => DataType::FixedSizeList(fields.remove(0), *length),
        DataType::Map(_, is_sorted) => DataType::Map(fields.remove(0), *is_sorted),
        other => other.clone(),
    }
}

/// Fails rather than make a null of a value.
fn cast(array: &ArrayRef, to: &DataType) -> Result<ArrayRef> {
    cast_with_options(
        array,
        to,
        &CastOptions {
            safe: false,
            ..CastOptions::default()
        },
    )
}

/// A dictionary stays its values, since only the file's writer can have one for all batches.
fn restore(
    array: ArrayRef,
    decoded: &Field,
    declared: &Field,
    aim: Aim,
) -> Result<(Field, ArrayRef)> {
    use DataType::{FixedSizeList, LargeList, List, Map, Struct};

    let (own, wanted) = (array.data_type(), values_of(declared.data_type()));
    let (own_parts, wanted_parts) = (children(own), children(wanted));
    let is_list =
        |it: &DataType| matches!(it, List(_) | LargeList(_) | FixedSizeList(..) | Map(..));
    let are_structs =
        matches!((own, wanted), (Struct(_), Struct(_))) && own_parts.len() == wanted_parts.len();
    let array = if are_structs || (is_list(own) && is_list(wanted)) {
        let data = array.to_data();
        let parts = data.child_data().iter().zip(own_parts).zip(wanted_parts);
        let parts = parts.map(|((part, own), wanted)| {
            let (field, part) = restore(make_array(part.clone()), own, wanted, aim)?;
            Ok((Arc::new(field), part.to_data()))
        });
        let (fields, parts): (Vec<_>, Vec<_>) = parts.collect::<Result<_>>()?;
        let (own, wanted) = (
            with_children(own, fields.clone()),
            with_children(wanted, fields),
        );
        let array = make_array(
            data.into_builder()
                .data_type(own)
                .child_data(parts)
                .build()?,
        );
        match &wanted {
            _ if aim == Aim::Text || array.data_type() == &wanted => array,
            Map(entries, _) => {
                let list = cast(&array, &List(Arc::clone(entries)))?.to_data();
                make_array(list.into_builder().data_type(wanted).build()?)
            }
            _ => cast(&array, &wanted)?,
        }
    } else {
        restore_leaf(array, decoded.extension_type_name(), wanted, aim)?
    };
    let mut field = declared.clone().with_data_type(array.data_type().clone());
    if let Some(name @ (UUID | INTERVAL | INT96)) = decoded.extension_type_name()
        && (name != INT96 || aim == Aim::Text)
    {
        field = field.with_metadata([(EXTENSION_TYPE_NAME_KEY, name)]);
    }
    Ok((field, array))
}

fn restore_leaf(
    array: ArrayRef,
    extension: Option<&str>,
    wanted: &DataType,
    aim: Aim,
) -> Result<ArrayRef> {
    use DataType::{Binary, Date32, Date64, Duration, Time32, Timestamp};

    let wanted = match (extension, wanted, aim) {
        (Some(INT96), _, Aim::Arrow | Aim::Parquet) => {
            return int96_as_microseconds(array.as_fixed_size_binary());
        }
        (Some(UUID | INTERVAL | INT96), ..) => return Ok(array),
        (_, _, Aim::Text) if wanted.is_binary() => {
            return Ok(Arc::new(b64_encode(
                &BASE64_STANDARD,
                cast(&array, &Binary)?.as_binary::<i32>(),
            )));
        }
        (_, _, Aim::Text) if !matches!(wanted, Duration(_)) => return Ok(array),
        (_, Timestamp(TimeUnit::Second, zone), Aim::Parquet) => {
            Timestamp(TimeUnit::Millisecond, zone.clone())
        }
        (_, Time32(TimeUnit::Second), Aim::Parquet) => Time32(TimeUnit::Millisecond),
        (_, Date64, Aim::Parquet) => Date32,
        _ => wanted.clone(),
    };
    // The cast to a narrower decimal panics on what stands in the place of a null.
    let without_rubbish = array.as_primitive_opt::<Decimal128Type>().map(|decimals| {
        let zeroed: Decimal128Array = decimals.unary_opt(Some);
        Arc::new(zeroed.with_data_type(decimals.data_type().clone())) as ArrayRef
    });
    let array = without_rubbish.unwrap_or(array);
    match can_cast_types(array.data_type(), &wanted) {
        true => cast(&array, &wanted),
        false => Ok(array),
    }
}
