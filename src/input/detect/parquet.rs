//! Settles a Parquet file's columns.

use std::fs::File;
use std::io;

use super::columns::{self, Field};
use super::{SAMPLE_BYTES, SAMPLE_RECORDS};
use crate::input::format::parquet::{ParquetFile, Plan};
use crate::input::{Description, InputFormat, Opened, ReadOptions};

pub(crate) fn open<'a>(file: File, options: &ReadOptions) -> io::Result<Opened<'a>> {
    let file = ParquetFile::open(file)?;
    let field = |(leaf, name)| {
        let values = file.sample(leaf, SAMPLE_RECORDS, SAMPLE_BYTES)?;
        Ok(Field {
            name,
            values: values
                .into_iter()
                .map(|value| value.map(Into::into))
                .collect(),
        })
    };
    let fields = file
        .column_names()
        .into_iter()
        .enumerate()
        .map(field)
        .collect::<io::Result<Vec<_>>>()?;
    let columns = columns::choose(&fields, "column", options)?;

    let mut description = Description::new(InputFormat::Parquet, &columns.notation);
    description.has_solutions = columns.solution.is_some();
    description.size = Some(file.size());
    description.framing.header = file.csv_header();
    description.framing.form = format!("Parquet with the columns {:?}", file.column_names());
    description.notes.extend(columns.notes);
    let plan = Plan {
        notation: columns.notation,
        puzzle: columns.puzzle,
        solution: columns.solution,
        group: columns.group,
    };
    Ok(Opened {
        description,
        pieces: file.into_pieces(plan),
    })
}
