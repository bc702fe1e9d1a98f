//! One column of a batch, which makes an Arrow array of any of its rows.
//!
//! A header lists the nodes and the buffers of all columns, depth first. Texts come out as bytes,
//! since a string would have to be valid UTF-8, and dictionaries as the values that they stand for.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::sync::Arc;

use arrow_array::{Array, ArrayRef, downcast_integer_array, make_array, new_null_array};
use arrow_buffer::{ArrowNativeType, BooleanBuffer, NullBuffer};
use arrow_data::{ArrayData, ArrayDataBuilder, BufferSpec, layout};
use arrow_ipc::{MetadataVersion, RecordBatch};
use arrow_schema::{DataType, Field, FieldRef, UnionFields};
use arrow_select::interleave::interleave;

use super::buffer::Stored;
use super::store::{Store, corrupt, size};
use super::texts::{self, Texts};
use crate::input::format::arrow::decode::children;

/// Nulls and runs take no room, so a few bytes could claim rows without end.
const MAX_FREE_ROWS: usize = 1 << 22;

/// By id. Each has its first part and its later additions, with the index that each starts at.
pub(super) type Dictionaries = HashMap<i64, Arc<Vec<(usize, ArrayRef)>>>;

/// The field that a stored one is decoded to.
pub(super) fn decoded(field: &Field) -> FieldRef {
    use DataType::*;

    let data_type = match field.data_type() {
        Utf8 | LargeUtf8 | Utf8View | Binary | BinaryView => LargeBinary,
        List(item) | LargeList(item) | Map(item, _) => LargeList(decoded(item)),
        FixedSizeList(item, length) => FixedSizeList(decoded(item), *length),
        ListView(item) => ListView(decoded(item)),
        LargeListView(item) => LargeListView(decoded(item)),
        Struct(fields) => Struct(fields.iter().map(|field| decoded(field)).collect()),
        Union(fields, mode) => {
            let fields = fields.iter().map(|(id, field)| (id, decoded(field)));
            Union(fields.collect::<UnionFields>(), *mode)
        }
        RunEndEncoded(ends, values) => RunEndEncoded(Arc::clone(ends), decoded(values)),
        Dictionary(_, values) => return decoded(&field.clone().with_data_type(*values.clone())),
        other => other.clone(),
    };
    let plain = Field::new(field.name(), data_type, true);
    Arc::new(plain.with_metadata(field.metadata().clone()))
}

#[expect(deprecated, reason = "nothing else tells a field's dictionary")]
pub(super) fn dictionary_id(field: &Field) -> Option<i64> {
    field.dict_id()
}

/// Hands out the columns of a batch in turn.
pub(super) struct Columns<'a> {
    header: RecordBatch<'a>,
    version: MetadataVersion,
    body: &'a Store,
    dictionaries: &'a Dictionaries,
    nodes: usize,
    buffers: usize,
    views: usize,
}

impl<'a> Columns<'a> {
    pub fn new(
        (header, version): (RecordBatch<'a>, MetadataVersion),
        body: &'a Store,
        dictionaries: &'a Dictionaries,
    ) -> Self {
        Self {
            header,
            version,
            body,
            dictionaries,
            nodes: 0,
            buffers: 0,
            views: 0,
        }
    }

    /// `decoded` is what the field is [`decoded`] to.
    pub fn next(&mut self, field: &Field, decoded: &Field) -> io::Result<Column> {
        let data_type = field.data_type();
        let node = next(self.header.nodes().map(|all| all.iter()), &mut self.nodes)?;
        if matches!(
            data_type,
            DataType::FixedSizeBinary(..0) | DataType::FixedSizeList(_, ..0)
        ) {
            return Err(corrupt("a width is negative"));
        }
        let layout = layout(data_type);
        let is_old_union =
            matches!(data_type, DataType::Union(..)) && self.version < MetadataVersion::V5;
        let validity = (layout.can_contain_null_mask || is_old_union).then(|| self.buffer());
        let has_nulls = node.null_count() != 0 && !is_old_union;
        let counts = self.header.variadicBufferCounts().map(|all| all.iter());
        let more = match layout.variadic {
            true => size(next(counts, &mut self.views)?)?,
            false => 0,
        };
        let buffers = (0..layout.buffers.len() + more).map(|_| self.buffer());
        let buffers = buffers.collect::<io::Result<_>>()?;
        let children = (children(data_type).into_iter())
            .zip(children(decoded.data_type()))
            .map(|(child, decoded)| self.next(child, decoded));
        Ok(Column {
            children: children.collect::<io::Result<_>>()?,
            stored: data_type.clone(),
            decoded: decoded.data_type().clone(),
            length: size(node.length())?,
            validity: validity.transpose()?.filter(|_| has_nulls),
            buffers,
            dictionary: (dictionary_id(field).and_then(|id| self.dictionaries.get(&id))).cloned(),
            whole: None,
        })
    }

    fn buffer(&mut self) -> io::Result<Stored> {
        let place = next(
            self.header.buffers().map(|all| all.iter()),
            &mut self.buffers,
        )?;
        let start = size(place.offset())?;
        let store = self.body.part(start..start + size(place.length())?)?;
        let codec = self.header.compression().map(|it| it.codec());
        Ok(Stored::new(store, codec))
    }
}

fn next<T>(all: Option<impl Iterator<Item = T>>, taken: &mut usize) -> io::Result<T> {
    *taken += 1;
    (all.and_then(|mut all| all.nth(*taken - 1))).ok_or_else(|| corrupt("a batch lacks a column"))
}

pub(super) struct Column {
    stored: DataType,
    decoded: DataType,
    pub length: usize,
    /// Set if any value is null.
    validity: Option<Stored>,
    buffers: Vec<Stored>,
    children: Vec<Column>,
    dictionary: Option<Arc<Vec<(usize, ArrayRef)>>>,
    /// All rows, of a type whose rows cannot be read apart.
    whole: Option<ArrayRef>,
}

impl Column {
    /// Like `array`, but texts of one length may come as just their bytes, which takes no copy.
    pub fn plainest(&mut self, rows: Range<usize>) -> io::Result<ArrayRef> {
        self.read(rows, true).map(make_array)
    }

    /// An array of the [`decoded`] type.
    pub fn array(&mut self, rows: Range<usize>) -> io::Result<ArrayData> {
        self.read(rows, false)
    }

    fn read(&mut self, rows: Range<usize>, may_be_even: bool) -> io::Result<ArrayData> {
        use DataType::*;

        if rows.start > rows.end || rows.end > self.length {
            return Err(corrupt("a column has too few values"));
        } else if rows.is_empty() {
            return Ok(ArrayData::new_empty(&self.decoded));
        }
        let nulls = self.nulls(rows.clone())?;
        let array = ArrayDataBuilder::new(self.decoded.clone()).len(rows.len());
        let of_texts = |texts: Texts| texts.into_array(rows.len(), may_be_even);
        let (buffers, range) = (&mut self.buffers[..], rows.clone());
        let array = match &self.stored {
            Utf8 | Binary => of_texts(texts::with_offsets::<i32>(buffers, range)?),
            LargeUtf8 | LargeBinary => of_texts(texts::with_offsets::<i64>(buffers, range)?),
            Utf8View | BinaryView => of_texts(texts::with_views(buffers, range, nulls.as_ref())?),
            List(_) | Map(..) => self.lists::<i32>(range, array)?,
            LargeList(_) => self.lists::<i64>(range, array)?,
            &FixedSizeList(_, length) => {
                let item = |row: usize| row.saturating_mul(length as usize);
                array.add_child_data(self.children[0].array(item(rows.start)..item(rows.end))?)
            }
            Struct(_) => {
                let fields = (self.children.iter_mut()).map(|field| field.array(rows.clone()));
                array.child_data(fields.collect::<io::Result<_>>()?)
            }
            Boolean => array.add_buffer(bits(&mut buffers[0], range)?.sliced()),
            Null if rows.len() > MAX_FREE_ROWS => return Err(too_many_rows()),
            Null => array,
            Dictionary(keys, _) => {
                let keys = ArrayDataBuilder::new(*keys.clone()).len(rows.len());
                let keys = keys.add_buffer(self.fixed_width(range)?).nulls(nulls);
                return self.look_up(&make_array(build(keys)?));
            }
            Union(..) | RunEndEncoded(..) | ListView(_) | LargeListView(_) => {
                return Ok(self.whole()?.slice(rows.start, rows.len()).to_data());
            }
            _ => array.add_buffer(self.fixed_width(range)?),
        };
        build(array.nulls(nulls))
    }

    fn nulls(&mut self, rows: Range<usize>) -> io::Result<Option<NullBuffer>> {
        let nulls = self.validity.as_mut().map(|buffer| bits(buffer, rows));
        Ok(nulls.transpose()?.map(NullBuffer::new))
    }

    fn fixed_width(&mut self, rows: Range<usize>) -> io::Result<arrow_buffer::Buffer> {
        match layout(&self.stored).buffers[..] {
            [BufferSpec::FixedWidth { byte_width, .. }] => self.buffers[0].items(rows, byte_width),
            _ => Err(corrupt(format_args!("a column is of {}", self.stored))),
        }
    }

    fn lists<O: ArrowNativeType + Into<i64>>(
        &mut self,
        rows: Range<usize>,
        array: ArrayDataBuilder,
    ) -> io::Result<ArrayDataBuilder> {
        let offsets = self.buffers[0].numbers::<O>(rows.start..rows.end + 1)?;
        let items = self.children[0].array(texts::span(&offsets)?)?;
        Ok((array.add_buffer(texts::from_zero(&offsets).into())).add_child_data(items))
    }

    fn look_up(&self, keys: &dyn Array) -> io::Result<ArrayData> {
        // A column of nulls needs no dictionary.
        let parts = self.dictionary.as_deref().map_or(&[][..], Vec::as_slice);
        let place = |key: Option<Option<usize>>| {
            let Some(key) = key else {
                return Some((parts.len(), 0));
            };
            let part = (parts.partition_point(|&(start, _)| Some(start) <= key)).checked_sub(1)?;
            let index = key? - parts[part].0;
            (index < parts[part].1.len()).then_some((part, index))
        };
        let places: Option<Vec<_>> = downcast_integer_array!(
            keys => keys.iter().map(|key| place(key.map(ArrowNativeType::to_usize))).collect(),
            _ => None,
        );
        let places = places.ok_or_else(|| corrupt("a key is not in its dictionary"))?;
        let null = new_null_array(&self.decoded, 1);
        let parts: Vec<_> = (parts.iter().map(|(_, part)| &**part).chain([&*null])).collect();
        Ok(interleave(&parts, &places).map_err(corrupt)?.to_data())
    }

    fn whole(&mut self) -> io::Result<&ArrayRef> {
        let whole = match self.whole.take() {
            Some(whole) => whole,
            None => {
                let buffers = self.buffers.iter_mut().map(|buffer| {
                    let length = buffer.len()?;
                    buffer.bytes(0..length)
                });
                let children = (self.children.iter_mut()).map(|child| child.array(0..child.length));
                let array = ArrayDataBuilder::new(self.decoded.clone())
                    .len(self.length)
                    .buffers(buffers.collect::<io::Result<_>>()?)
                    .child_data(children.collect::<io::Result<_>>()?);
                make_array(build(array.nulls(self.nulls(0..self.length)?))?)
            }
        };
        Ok(self.whole.insert(whole))
    }
}

fn too_many_rows() -> io::Error {
    corrupt("it claims more rows than it can hold")
}

/// The rows of a batch.
pub(super) fn row_count(header: RecordBatch<'_>, body: &Store) -> io::Result<usize> {
    let first_column = header.nodes().and_then(|all| all.iter().next());
    if first_column.map_or(body.len() > 0, |node| node.length() != header.length()) {
        return Err(corrupt("a batch and its first column differ in length"));
    }
    // A bit a row, and zstd packs no more than some 40,000 bytes into one.
    let most = body.len().saturating_mul(match header.compression() {
        Some(_) => 8 << 16,
        None => 8,
    });
    (Some(size(header.length())?).filter(|&rows| rows <= most.max(MAX_FREE_ROWS)))
        .ok_or_else(too_many_rows)
}

fn bits(buffer: &mut Stored, rows: Range<usize>) -> io::Result<BooleanBuffer> {
    let bytes = buffer.bytes(rows.start / 8..rows.end.div_ceil(8))?;
    Ok(BooleanBuffer::new(bytes, rows.start % 8, rows.len()))
}

fn build(array: ArrayDataBuilder) -> io::Result<ArrayData> {
    array.align_buffers(true).build().map_err(corrupt)
}
