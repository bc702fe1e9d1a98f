//! The binary forms that a table can take. Each is written from comma-separated lines with a header.

use super::*;

pub type Store = (&'static str, fn(&str) -> Vec<u8>);

pub const STORES: &[Store] = &[
    #[cfg(feature = "parquet")]
    ("parquet", arrow::parquet),
    #[cfg(feature = "parquet")]
    ("arrow", arrow::file),
    #[cfg(feature = "parquet")]
    ("arrow", arrow::stream),
    #[cfg(feature = "sqlite")]
    ("sqlite", sqlite),
];

#[cfg(feature = "parquet")]
mod arrow {
    use std::sync::Arc;

    use arrow_array::{ArrayRef, RecordBatch, RecordBatchWriter, StringArray};
    use arrow_ipc::writer::{FileWriter, StreamWriter};
    use arrow_schema::SchemaRef;

    const BATCH_ROWS: usize = 7;

    fn table(text: &str) -> (SchemaRef, RecordBatch) {
        let rows: Vec<Vec<_>> = text.lines().map(|line| line.split(',').collect()).collect();
        let columns = rows[0].iter().enumerate().map(|(index, name)| {
            let values = StringArray::from_iter_values(rows[1..].iter().map(|row| row[index]));
            (name, Arc::new(values) as ArrayRef)
        });
        let table = RecordBatch::try_from_iter(columns).unwrap();
        (table.schema(), table)
    }

    fn write(mut writer: impl RecordBatchWriter, table: &RecordBatch) {
        for start in (0..table.num_rows()).step_by(BATCH_ROWS) {
            let rows = BATCH_ROWS.min(table.num_rows() - start);
            writer.write(&table.slice(start, rows)).unwrap();
        }
        writer.close().unwrap();
    }

    pub fn parquet(text: &str) -> Vec<u8> {
        let ((schema, table), mut bytes) = (table(text), Vec::new());
        write(
            parquet::arrow::ArrowWriter::try_new(&mut bytes, schema, None).unwrap(),
            &table,
        );
        bytes
    }

    pub fn file(text: &str) -> Vec<u8> {
        let ((schema, table), mut bytes) = (table(text), Vec::new());
        write(FileWriter::try_new(&mut bytes, &schema).unwrap(), &table);
        bytes
    }

    pub fn stream(text: &str) -> Vec<u8> {
        let ((schema, table), mut bytes) = (table(text), Vec::new());
        write(StreamWriter::try_new(&mut bytes, &schema).unwrap(), &table);
        bytes
    }
}

#[cfg(feature = "sqlite")]
fn sqlite(text: &str) -> Vec<u8> {
    let mut rows = text
        .lines()
        .map(|line| format!("('{}')", line.replace(',', "','")));
    let (names, values) = (rows.next().unwrap(), rows.collect::<Vec<_>>().join(","));
    let file = tempfile::NamedTempFile::new().unwrap();
    let sql =
        format!("PRAGMA synchronous = OFF; CREATE TABLE t {names}; INSERT INTO t VALUES {values}");
    (rusqlite::Connection::open(&file)
        .unwrap()
        .execute_batch(&sql))
    .unwrap();
    std::fs::read(&file).unwrap()
}

/// A table with planted faults, and each finding's record and code.
fn corpus(shape: Shape, count: u64, random: &mut Random) -> (String, Vec<(Option<u64>, Code)>) {
    let (mut text, mut expected) = ("id,solution,puzzle\n".to_owned(), Vec::new());
    for record in 1..=count {
        let is_faulty = record % 3 == 0 && random.below(2) == 0;
        let (pair, own, of_solution) = planted(shape, random, is_faulty);
        text += &format!("{record},{},{}\n", pair.solution, pair.puzzle);
        expected.extend(
            [own, of_solution]
                .concat()
                .into_iter()
                .map(|code| (Some(record), code)),
        );
    }
    (text, expected)
}

#[test]
fn every_store_gives_the_planted_findings_whatever_the_pieces() {
    for (order, count) in [(4, 20), (6, 1), (9, 3), (9, 2500), (16, 30)] {
        let random = &mut Random::new(count, 0);
        let (text, expected) = corpus(Shape::new(Kind::Sudoku, order).unwrap(), count, random);
        for (format, encode) in STORES {
            let (bytes, mut checker) = (encode(&text), Checker::new().max_findings(u64::MAX));
            let report = check(&checker, Origin::Bytes(&bytes));
            let findings = report.findings().map(Result::unwrap);
            let found: Vec<_> = findings.map(|it| (it.record(), it.code())).collect();
            assert_eq!(
                (report.totals().records, &found),
                (count, &expected),
                "{report}"
            );
            assert_eq!(report.files[0].format, *format);
            for size in [1, 2 + random.below(60_000)] {
                checker.piece_size = Some(size);
                let piped = check(
                    &checker.clone().threads(3),
                    Origin::Reader(Box::new(Trickle(&bytes))),
                );
                assert_eq!(
                    outline(&piped),
                    outline(&report),
                    "{format} in pieces of {size}"
                );
            }
        }
    }
}

#[test]
fn no_store_that_is_cut_off_or_overwritten_loses_records_in_silence() {
    let random = &mut Random::new(1, 0);
    let (count, checker) = (60, Checker::new().threads(1));
    let text = corpus(Shape::CLASSIC, count, random).0;
    for (format, encode) in STORES {
        let bytes = encode(&text);
        for _ in 0..100 {
            let (place, mut damaged) = (random.below(bytes.len()), bytes.clone());
            let cut = check(&checker, Origin::Bytes(&bytes[..place]));
            // A stream may end after any batch, so there it can only be a warning.
            assert!(
                !cut.errors().is_empty() || !cut.warnings().is_empty(),
                "{format} cut at {place}"
            );
            damaged[place] ^= 1 << random.below(8);
            let report = check(&checker, Origin::Bytes(&damaged));
            // Without its signature, the file is read as text, and fails.
            let is_other_format = report.files.iter().any(|file| file.format != *format);
            assert!(
                report.totals().records == count
                    || (is_other_format && report.findings().next().is_some())
                    || !report.errors().is_empty()
                    || !report.warnings().is_empty(),
                "{format} changed at {place}: {report}"
            );
        }
    }
}
