//! Records as one NumPy array.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::bare::{LeftOut, refuse_rules, solution_of};
use super::compressor::Compressor;
use super::losses::{Losses, Refusal};
use super::rows::Records;
use crate::input::{ArrayType, Rows, Storage};
use crate::support::output_file::OutputFile;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct ArrayForm {
    record: ArrayType,
    /// Records come from such an array, and stay as they are. Otherwise they are cell values.
    is_stored: bool,
    /// The symbols, if the values from 1 are not their names.
    symbols: Option<String>,
}

impl ArrayForm {
    pub fn new(records: Records<'_>, has_solutions: bool) -> Self {
        let (tabular, notation) = (records.tabular(), records.notation());
        let is_whole = has_solutions == records.source.description.has_solutions;
        if let Storage::Array(own) = &tabular.storage
            && is_whole
            && tabular
                .partner
                .as_ref()
                .is_none_or(|partner| partner.is_same_array)
        {
            let mut record = own.clone();
            record
                .shape
                .splice(0..0, tabular.partner.as_ref().map(|_| 2));
            return Self {
                record,
                is_stored: true,
                symbols: None,
            };
        }
        let (order, alphabet) = (notation.shape.order() as u64, &notation.alphabet);
        let are_own_names =
            (1..=order as u8).all(|value| alphabet.name(value) == value.to_string());
        Self {
            record: ArrayType {
                dtype: "|u1".to_owned(),
                shape: has_solutions
                    .then_some(2)
                    .into_iter()
                    .chain([order; 2])
                    .collect(),
            },
            is_stored: false,
            symbols: (!are_own_names).then(|| alphabet.summary()),
        }
    }

    pub fn note(&self) -> Option<String> {
        Some(format!(
            "the symbols {} are numbers from 1, and a blank is 0",
            self.symbols.as_ref()?
        ))
    }

    pub fn encode<'a>(
        &self,
        records: Records<'a>,
        rows: &Rows<'a>,
        out: &mut Vec<u8>,
        losses: &mut Losses,
    ) -> Result<(), Refusal> {
        if self.is_stored && Self::new(records, records.source.description.has_solutions) != *self {
            return Err("it is not an array of the first input's type and shape"
                .to_owned()
                .into());
        }
        let mut left_out = LeftOut::new(records, rows);
        for (row, &index) in records.indices.iter().enumerate() {
            left_out.add(row, self.is_stored);
            match self.is_stored {
                true => write_stored(records, index, out)?,
                false => self.write_cells(records, index, out)?,
            }
        }
        left_out.finish(losses);
        Ok(())
    }

    fn write_cells(
        &self,
        records: Records<'_>,
        index: usize,
        out: &mut Vec<u8>,
    ) -> Result<(), Refusal> {
        let malformed = |what| {
            Refusal::of_record(
                index,
                &format!("{what} is malformed; .csv, .jsonl and .parquet hold such records"),
            )
        };
        let puzzle = records
            .results
            .cells
            .puzzles
            .get(index)
            .ok_or_else(|| malformed("it"))?;
        refuse_rules(records, index)?;
        if self.record.shape.last() != Some(&(puzzle.len().isqrt() as u64)) {
            return Err(Refusal::of_record(
                index,
                "it has another order than the array",
            ));
        }
        out.extend_from_slice(puzzle);
        match solution_of(records, index) {
            _ if self.record.shape.len() < 3 => {}
            Some(solution) => out.extend_from_slice(solution),
            None if records.source.description.has_solutions => {
                return Err(malformed("its solution"));
            }
            None => out.resize(out.len() + puzzle.len(), 0),
        }
        Ok(())
    }

    /// As long for any number of records.
    fn header(&self, records: u64) -> Vec<u8> {
        const START: &[u8] = b"\x93NUMPY\x01\x00";
        let ArrayType { dtype, shape } = &self.record;
        let axes: String = shape.iter().map(|axis| format!(" {axis},")).collect();
        let text = |records| {
            format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({records},{axes}), }}")
        };
        let length =
            (START.len() + 2 + text(u64::MAX).len() + 1).next_multiple_of(64) - START.len() - 2;
        let text = format!("{:1$}\n", text(records), length - 1);
        [START, &(length as u16).to_le_bytes(), text.as_bytes()].concat()
    }
}

fn write_stored(records: Records<'_>, index: usize, out: &mut Vec<u8>) -> Result<(), Refusal> {
    let (own, partner) = records.tabular().open(records.results.raw(index));
    if records.tabular().partner.is_some() && partner.stored.is_empty() {
        return Err(Refusal::of_record(index, "it has no solution"));
    }
    out.extend_from_slice(own);
    out.extend_from_slice(partner.stored);
    Ok(())
}

/// The header has the number of records, which is known last.
pub(super) struct NpyWriter {
    out: Compressor,
    form: ArrayForm,
    records: u64,
    /// The records wait here if the file cannot be written out of order.
    waiting: Option<File>,
}

impl NpyWriter {
    pub fn new(mut out: Compressor, form: ArrayForm) -> io::Result<Self> {
        let waiting = match &mut out {
            Compressor::Plain(file) if file.can_rewrite() => {
                file.write_all(&form.header(0)).map(|()| None)?
            }
            _ => Some(tempfile::tempfile()?),
        };
        Ok(Self {
            out,
            form,
            records: 0,
            waiting,
        })
    }

    pub fn write(&mut self, bytes: &[u8], records: usize) -> io::Result<()> {
        self.records += records as u64;
        match &mut self.waiting {
            Some(file) => file.write_all(bytes),
            None => self.out.write_all(bytes),
        }
    }

    pub fn finish(mut self) -> io::Result<OutputFile> {
        let header = self.form.header(self.records);
        let Some(mut waiting) = self.waiting else {
            let mut file = self.out.finish()?;
            return file.rewrite_start(&header).map(|()| file);
        };
        self.out.write_all(&header)?;
        waiting.rewind()?;
        io::copy(&mut waiting, &mut self.out)?;
        self.out.finish()
    }
}
