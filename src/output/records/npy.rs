//! Records as one NumPy array.

use std::fs::File;
use std::io::{self, Seek, Write};

use super::lines::{LeftOut, refuse_rules, solution_of};
use super::losses::{Losses, Refusal};
use super::rows::Records;
use super::sink::Sink;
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

    pub fn encode(
        &self,
        records: Records<'_>,
        rows: &Rows<'_>,
        out: &mut Vec<u8>,
        losses: &mut Losses,
    ) -> Result<(), Refusal> {
        let has_solutions = self.record.shape.len() == 3;
        if self.is_stored && Self::new(records, records.source.description.has_solutions) != *self {
            return Err("it is not an array of the first input's type and shape"
                .to_owned()
                .into());
        }
        let cell_count = self.record.shape.last().map_or(0, |order| order * order) as usize;
        for &index in records.indices {
            let refuse = |cause| Refusal::of_record(index, cause);
            if self.is_stored {
                let (own, partner) = records.tabular().open(records.results.raw(index));
                if records.tabular().partner.is_some() && partner.stored.is_empty() {
                    return Err(refuse("it has no solution"));
                }
                out.extend_from_slice(own);
                out.extend_from_slice(partner.stored);
                continue;
            }
            let puzzle = records.results.cells.puzzles.get(index);
            let puzzle = puzzle.ok_or_else(|| {
                refuse("it is malformed; .csv, .jsonl and .parquet hold such records")
            })?;
            refuse_rules(records, index)?;
            if puzzle.len() != cell_count {
                return Err(refuse("it has another order than the array"));
            }
            out.extend_from_slice(puzzle);
            match solution_of(records, index) {
                _ if !has_solutions => {}
                Some(solution) => out.extend_from_slice(solution),
                None if records.source.description.has_solutions => {
                    return Err(refuse(
                        "its solution is malformed; .csv, .jsonl and .parquet hold such records",
                    ));
                }
                None => out.resize(out.len() + cell_count, 0),
            }
        }
        let mut left_out = LeftOut::new(records, rows);
        if !self.is_stored {
            left_out.add(rows.data.iter());
        } else {
            left_out.add(
                rows.data
                    .iter()
                    .filter(|(column, _)| *column as usize >= records.tabular().columns.len()),
            );
        }
        left_out.finish(rows, losses);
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

/// The header has the number of records, which is known last.
pub(super) struct NpyWriter {
    sink: Sink,
    form: ArrayForm,
    records: u64,
    /// The records wait here if the file cannot be written out of order.
    waiting: Option<File>,
}

impl NpyWriter {
    pub fn new(mut sink: Sink, form: ArrayForm) -> io::Result<Self> {
        let waiting = match &mut sink {
            Sink::Plain(file) if file.can_rewrite() => {
                file.write_all(&form.header(0)).map(|()| None)?
            }
            _ => Some(tempfile::tempfile()?),
        };
        Ok(Self {
            sink,
            form,
            records: 0,
            waiting,
        })
    }

    pub fn write(&mut self, bytes: &[u8], records: usize) -> io::Result<()> {
        self.records += records as u64;
        match &mut self.waiting {
            Some(file) => file.write_all(bytes),
            None => self.sink.write_all(bytes),
        }
    }

    pub fn finish(mut self) -> io::Result<OutputFile> {
        let header = self.form.header(self.records);
        let Some(mut waiting) = self.waiting else {
            let mut file = self.sink.finish()?;
            return file.rewrite_start(&header).map(|()| file);
        };
        self.sink.write_all(&header)?;
        waiting.rewind()?;
        io::copy(&mut waiting, &mut self.sink)?;
        self.sink.finish()
    }
}
