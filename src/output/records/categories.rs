//! Columns whose dictionary is to stay as it is, with its order and its unused entries. That is
//! where pandas has the categories `easy < hard < evil`, and arrow-rs would make one of its own.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BinaryArray, DictionaryArray, Int32Array};
use arrow_cast::{CastOptions, cast, cast_with_options};
use arrow_schema::{ArrowError, DataType};
use bytes::Bytes;
use hashbrown::HashMap;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::ParquetError;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use crate::input::Column;

/// It grows by the texts that it lacks.
#[derive(Clone, Default)]
pub(super) struct Categories {
    texts: Vec<Vec<u8>>,
    keys: HashMap<Vec<u8>, i32>,
}

impl Categories {
    pub fn of(column: &Column) -> Option<Self> {
        let mut categories = Self::default();
        for text in column.content.stored()?.categories()? {
            categories.key(text);
        }
        Some(categories)
    }

    /// An Arrow file has one dictionary for all rows, and not every reader takes additions to it.
    /// One with an order needs none, as a rule.
    pub fn of_ordered(column: &Column) -> Option<Self> {
        Self::of(column).filter(|_| {
            column
                .content
                .stored()
                .is_some_and(|it| it.declared.dict_is_ordered() == Some(true))
        })
    }

    fn key(&mut self, text: &[u8]) -> i32 {
        *self.keys.entry_ref(text).or_insert_with(|| {
            self.texts.push(text.into());
            self.texts.len() as i32 - 1
        })
    }

    fn keys(&mut self, texts: &dyn Array) -> Result<Int32Array, ArrowError> {
        let texts = cast(texts, &DataType::Binary)?;
        Ok(texts
            .as_binary::<i32>()
            .iter()
            .map(|text| Some(self.key(text?)))
            .collect())
    }

    /// `declared` is a type of dictionary.
    pub fn array(
        &mut self,
        texts: &dyn Array,
        declared: &DataType,
    ) -> Result<ArrayRef, ArrowError> {
        let keys = self.keys(texts)?;
        let array =
            DictionaryArray::try_new(keys, Arc::new(BinaryArray::from_iter_values(&self.texts)))?;
        cast_with_options(
            &array,
            declared,
            &CastOptions {
                safe: false,
                ..CastOptions::default()
            },
        )
    }

    /// A column chunk of Parquet: the dictionary's page, and one of keys.
    pub fn chunk(
        mut self,
        texts: &dyn Array,
        leaf: ColumnDescPtr,
        level: ZstdLevel,
    ) -> Result<(Bytes, ColumnCloseResult), ParquetError> {
        let (keys, mut data) = (self.keys(texts)?, Vec::new());
        if leaf.max_def_level() > 0 {
            let levels = runs(
                &Vec::from_iter(keys.iter().map(|key| key.is_some().into())),
                1,
            );
            data = with_length(&levels);
        }
        let width = (self.texts.len().max(1).ilog2() as usize + 1).div_ceil(8);
        data.push(8 * width as u8);
        data.extend(runs(&Vec::from_iter(keys.iter().flatten()), width));
        let dictionary = Vec::from_iter(self.texts.iter().flat_map(|text| with_length(text)));

        let packed =
            |page: &[u8]| zstd::bulk::compress(page, level.compression_level()).map(Bytes::from);
        let first = Page::DictionaryPage {
            buf: packed(&dictionary)?,
            num_values: self.texts.len() as u32,
            encoding: Encoding::PLAIN,
            is_sorted: false,
        };
        let second = Page::DataPage {
            buf: packed(&data)?,
            num_values: keys.len() as u32,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        let mut bytes = TrackedWrite::new(Vec::new());
        let mut pages = SerializedPageWriter::new(&mut bytes);
        let first = pages.write_page(CompressedPage::new(first, dictionary.len()))?;
        let second = pages.write_page(CompressedPage::new(second, data.len()))?;
        let bytes = Bytes::from(bytes.into_inner()?);
        let metadata = ColumnChunkMetaData::builder(leaf)
            .set_compression(Compression::ZSTD(level))
            .set_encodings(vec![
                Encoding::PLAIN,
                Encoding::RLE,
                Encoding::RLE_DICTIONARY,
            ])
            .set_total_compressed_size(bytes.len() as i64)
            .set_total_uncompressed_size(
                (first.uncompressed_size + second.uncompressed_size) as i64,
            )
            .set_num_values(keys.len() as i64)
            .set_dictionary_page_offset(Some(0))
            .set_data_page_offset(second.offset as i64);
        let close = ColumnCloseResult {
            bytes_written: bytes.len() as u64,
            rows_written: keys.len() as u64,
            metadata: metadata.build()?,
            bloom_filter: None,
            column_index: None,
            offset_index: None,
        };
        Ok((bytes, close))
    }
}

fn with_length(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

/// Parquet's run-length encoding, for numbers of `width` bytes. A run of up to 63 has a head of one byte.
fn runs(numbers: &[i32], width: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for run in numbers.chunk_by(i32::eq).flat_map(|run| run.chunks(63)) {
        bytes.push(2 * run.len() as u8);
        bytes.extend(&run[0].to_le_bytes()[..width]);
    }
    bytes
}
