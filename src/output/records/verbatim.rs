//! Writes records as their input has them: text byte for byte, and any other as CSV or lines.

use std::io::{self, Write};

use bumpalo::Bump;

use super::compressor::Compressor;
use super::losses::Refusal;
use super::rows::Records;
use super::text::write_csv;
use crate::analysis::Results;
use crate::engine::Source;
use crate::input::{ByteOrder, Datum, Framing, Storage};
use crate::support::csv_rows::Csv;
use crate::support::output_file::OutputFile;

pub(super) struct Verbatim {
    out: Compressor,
    framing: Framing,
    /// The last line so far has no end, which it gets if another follows.
    has_open_line: bool,
    /// The start of a character whose other bytes are still to come.
    unfinished: Vec<u8>,
}

/// Whether the records' bytes are the text to write.
pub(super) fn is_own_text(source: &Source) -> bool {
    let tabular = &source.description.tabular;
    tabular.partner.is_none() && !matches!(tabular.storage, Storage::Packed | Storage::Array(_))
}

/// The text of records whose bytes are not that.
pub(super) fn text(records: Records<'_>, out: &mut Vec<u8>) -> Result<(), Refusal> {
    if !matches!(
        records.tabular().storage,
        Storage::Packed | Storage::Array(_)
    ) {
        // Only an input's last record can lack its line end.
        records
            .indices
            .iter()
            .for_each(|&index| out.extend_from_slice(records.own_bytes(index)));
        return Ok(());
    }
    let arena = &Bump::new();
    let rows = records.own_rows(arena);
    let mut data = vec![vec![Datum::Null; rows.len()]; rows.columns.len()];
    rows.values()
        .for_each(|(row, column, datum)| data[column][row] = datum);
    write_csv(&rows.columns, &data, Csv::AS_KEPT, arena, out)
}

impl Verbatim {
    pub fn new(out: Compressor, framing: Framing) -> io::Result<Self> {
        const BOM: &[u8] = "\u{FEFF}".as_bytes();
        let lacks_bom = framing.utf16.is_some() && !framing.header.starts_with(BOM);
        let header = [if lacks_bom { BOM } else { &[] }, &framing.header].concat();
        let mut file = Self {
            out,
            framing,
            has_open_line: false,
            unfinished: Vec::new(),
        };
        file.write(&header).map(|()| file)
    }

    pub fn append(&mut self, bytes: &[u8], starts_record: bool) -> io::Result<()> {
        let needs_line_end = starts_record && self.has_open_line && !self.framing.is_packed;
        for part in [if needs_line_end { &b"\n"[..] } else { &[] }, bytes] {
            if let Some(last) = part.last() {
                self.has_open_line = !matches!(last, b'\n' | b'\r');
                self.write(part)?;
            }
        }
        Ok(())
    }

    /// Writes the runs of records that take this route, from their own bytes.
    pub fn copy(&mut self, results: &Results, routes: &[u8], route: u8) -> io::Result<()> {
        let (mut count, mut start) = (0, 0);
        for run in routes.chunk_by(u8::eq) {
            count += run.len();
            let end = results.raw_ends[count - 1] as usize;
            if run[0] == route {
                self.append(&results.raw[start..end], true)?;
            }
            start = end;
        }
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<OutputFile> {
        let footer = std::mem::take(&mut self.framing.footer);
        self.write(&footer)?;
        self.out.finish()
    }

    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let Some(order) = self.framing.utf16 else {
            return self.out.write_all(bytes);
        };
        self.unfinished.extend_from_slice(bytes);
        let text = self
            .unfinished
            .utf8_chunks()
            .next()
            .map_or("", |chunk| chunk.valid());
        let encode = if order == ByteOrder::Little {
            u16::to_le_bytes
        } else {
            u16::to_be_bytes
        };
        self.out
            .write_all(&text.encode_utf16().flat_map(encode).collect::<Vec<_>>())?;
        self.unfinished.drain(..text.len());
        Ok(())
    }
}
