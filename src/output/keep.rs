//! `--keep` and `--reject`: writes each record to the file for its verdict.

use std::io::{self, Write};
use std::path::Path;

use crate::analysis::Results;
use crate::engine::Source;
use crate::input::{ByteOrder, Framing};
use crate::support::error::{Error, Result};
use crate::support::output_file::OutputFile;

pub(super) struct KeepAndReject {
    /// For the passing records, and for the failing ones.
    outputs: [Option<Output>; 2],
    /// That of the first input with records, with its name. Until then, of any input.
    framing: Framing,
    first_name: Option<String>,
    /// Where the last record went.
    last: usize,
}

struct Output {
    file: OutputFile,
    /// The last line so far has no end, which it gets if another follows.
    has_open_line: bool,
    /// The start of a character whose other bytes are still to come.
    unfinished: Vec<u8>,
}

impl KeepAndReject {
    /// None if neither is asked for.
    pub fn create(keep: Option<&Path>, reject: Option<&Path>) -> Result<Option<Self>> {
        let create = |path: Option<&Path>| {
            let file = path.map(OutputFile::create).transpose()?;
            Ok::<_, Error>(file.map(|file| Output {
                file,
                has_open_line: false,
                unfinished: Vec::new(),
            }))
        };
        let outputs = [create(keep)?, create(reject)?];
        Ok(keep.or(reject).map(|_| Self {
            outputs,
            framing: Framing::default(),
            first_name: None,
            last: 0,
        }))
    }

    pub fn write(&mut self, source: &Source, results: &Results, overflow: &[u8]) -> Result<()> {
        let mut framing = source.description.framing.clone();
        let notation = &source.description.notation;
        let own_blank = Some(notation.alphabet.name(0))
            .filter(|&blank| blank != ".")
            .map(|blank| format!(" and blank {blank}"));
        framing.form += &format!(
            " ({}, symbols {}{})",
            notation.shape,
            notation.alphabet.summary(),
            own_blank.unwrap_or_default()
        );
        match &self.first_name {
            None if results.verdicts.codes.is_empty() => self.framing = framing,
            None => {
                (self.framing, self.first_name) = (framing, Some(source.name.to_string()));
                self.write_headers()?;
            }
            Some(first)
                if framing.form != self.framing.form && !results.verdicts.codes.is_empty() =>
            {
                let message = format!(
                    "--keep and --reject need inputs of one layout, but this is {} and {first} is {}",
                    framing.form, self.framing.form
                );
                return Err(Error::input(&source.name, message));
            }
            Some(_) => {}
        }

        let (mut count, mut start) = (0, 0);
        for run in results
            .verdicts
            .codes
            .chunk_by(|left, right| left.is_empty() == right.is_empty())
        {
            count += run.len();
            let end = results.raw_ends[count - 1] as usize;
            self.last = usize::from(!run[0].is_empty());
            self.append(self.last, &results.raw[start..end], true)?;
            start = end;
        }
        self.append(self.last, overflow, false)
    }

    fn write_headers(&mut self) -> Result<()> {
        let bom = if self.framing.utf16.is_some()
            && !self.framing.header.starts_with("\u{FEFF}".as_bytes())
        {
            "\u{FEFF}"
        } else {
            ""
        };
        let header = [bom.as_bytes(), &self.framing.header].concat();
        for index in 0..2 {
            self.append(index, &header, false)?;
            self.outputs[index]
                .iter_mut()
                .for_each(|output| output.has_open_line = false);
        }
        Ok(())
    }

    fn append(&mut self, index: usize, bytes: &[u8], starts_record: bool) -> Result<()> {
        let Some(output) = &mut self.outputs[index] else {
            return Ok(());
        };
        let line_end: &[u8] = if starts_record && output.has_open_line && !self.framing.is_packed {
            b"\n"
        } else {
            b""
        };
        for part in [line_end, bytes]
            .into_iter()
            .filter(|part| !part.is_empty())
        {
            output.has_open_line = !matches!(part.last(), Some(b'\n' | b'\r'));
            output
                .write(part, self.framing.utf16)
                .map_err(|error| output.file.error(error))?;
        }
        Ok(())
    }

    /// The files, written in full but not yet in place.
    pub fn finish(mut self) -> Result<Vec<OutputFile>> {
        if self.first_name.is_none() {
            self.write_headers()?;
        }
        let footer = std::mem::take(&mut self.framing.footer);
        (0..2).try_for_each(|index| self.append(index, &footer, false))?;
        let flushed = |mut output: Output| {
            output
                .file
                .flush()
                .map_err(|error| output.file.error(error))
                .map(|()| output.file)
        };
        self.outputs.into_iter().flatten().map(flushed).collect()
    }
}

impl Output {
    fn write(&mut self, bytes: &[u8], utf16: Option<ByteOrder>) -> io::Result<()> {
        let Some(order) = utf16 else {
            return self.file.write_all(bytes);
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
        self.file
            .write_all(&text.encode_utf16().flat_map(encode).collect::<Vec<_>>())?;
        self.unfinished.drain(..text.len());
        Ok(())
    }
}
