//! Rows as bare grids, a record a line.

use super::losses::{Losses, Refusal};
use super::rows::{Records, text_of_datum};
use super::table::Table;
use crate::input::{Column, ColumnRole, Datum, REMARK_STARTS, Rows, Storage, without_line_end};
use crate::settings::Added;

/// Whether each record's bytes are its line already, with its end.
pub(super) fn are_lines(records: Records<'_>, table: &Table) -> bool {
    records.tabular().storage == Storage::Lines { are_plain: true }
        && records.have_only_own_values()
        && !table.has_solutions
        && !records.notation().restores_zeros
        && records
            .indices
            .iter()
            .all(|&index| matches!(records.results.raw(index), [.., last, b'\n'] if *last != b'\r'))
}

/// `puzzle`, or `puzzle,solution`.
pub(super) fn write_lines(
    records: Records<'_>,
    mut rows: Rows<'_>,
    table: &Table,
    out: &mut Vec<u8>,
    losses: &mut Losses,
) -> Result<(), Refusal> {
    let (cells, tabular) = (&records.results.cells, records.tabular());
    let are_faulty = records.indices.iter().any(|&index| {
        records.is_malformed(index)
            || (records.source.description.has_solutions && cells.solutions.get(index).is_none())
    });
    if are_faulty {
        table.unstore(&mut rows, &vec![None; tabular.columns.len()])?;
    }
    let mut left_out = LeftOut::new(records, &rows);
    for (row, &index) in records.indices.iter().enumerate() {
        // Such a line keeps its remark, and the rules of a game id or of pencil marks.
        if let Storage::Lines { are_plain } = tabular.storage
            && !table.has_solutions
            && !records.notation().restores_zeros
            && (are_plain || cells.have_own_rules[index] || records.is_malformed(index))
        {
            out.extend_from_slice(without_line_end(records.own_bytes(index)));
            out.push(b'\n');
            left_out.add(
                rows.row(row)
                    .iter()
                    .filter(|(column, _)| *column as usize >= tabular.columns.len()),
            );
            continue;
        }
        refuse_rules(records, index)?;
        left_out.add(rows.row(row).iter());
        let is_puzzle = |column: usize| tabular.puzzle.contains(&column);
        let is_solution = |column: usize| {
            let role = rows.columns[column].role;
            rows.columns[column].holds_grids()
                && (role == ColumnRole::Solution || !is_puzzle(column))
        };
        let write =
            |grid: Option<&[u8]>, is_own: &dyn Fn(usize) -> bool, out: &mut Vec<u8>| match grid {
                Some(grid) => records.notation().of_grid(grid).alphabet.write(grid, out),
                None => write_faulty(
                    rows.row(row)
                        .iter()
                        .filter(|(column, _)| is_own(*column as usize)),
                    out,
                ),
            };
        write(cells.puzzles.get(index), &is_puzzle, out);
        if table.has_solutions {
            out.push(b',');
            write(solution_of(records, index), &is_solution, out);
        }
        out.push(b'\n');
    }
    left_out.finish(&rows, losses);
    Ok(())
}

/// The given one, or else the one that was found.
pub(super) fn solution_of<'a>(records: Records<'a>, index: usize) -> Option<&'a [u8]> {
    match records.source.description.has_solutions {
        true => records.results.cells.solutions.get(index),
        false => records.results.solutions.get(index),
    }
}

pub(super) fn refuse_rules(records: Records<'_>, index: usize) -> Result<(), Refusal> {
    match records.results.cells.have_own_rules[index] {
        true => Err(Refusal::of_record(
            index,
            "it has rules of its own; .csv, .jsonl and .parquet hold those",
        )),
        false => Ok(()),
    }
}

/// On one line, and so that it reads back as a faulty grid, rather than as nothing or as a grid
/// with a remark.
fn write_faulty<'a>(data: impl Iterator<Item = &'a (u32, Datum<'a>)>, out: &mut Vec<u8>) {
    let text = Vec::from_iter(data.map(|&(_, datum)| text_of_datum(datum))).join(&b',');
    let is_line_end = |byte: &u8| b"\r\n".contains(byte);
    match text.trim_ascii() {
        [] => out.extend(b"null"),
        text if !text
            .iter()
            .any(|byte| REMARK_STARTS.contains(byte) || is_line_end(byte) || *byte == b'"') =>
        {
            out.extend(text)
        }
        text => {
            out.push(b'"');
            for byte in text {
                out.extend((*byte == b'"').then_some(b'"'));
                out.push(if is_line_end(byte) { b' ' } else { *byte });
            }
            out.push(b'"');
        }
    }
}

/// The columns whose values a form of bare grids has no place for.
pub(super) struct LeftOut {
    has_place: Vec<bool>,
    has_value: Vec<bool>,
}

impl LeftOut {
    pub fn new(records: Records<'_>, rows: &Rows<'_>) -> Self {
        let has_place = |column: &Column| match column.role {
            ColumnRole::Puzzle | ColumnRole::Solution | ColumnRole::Cell => true,
            role => {
                role == ColumnRole::Added(Added::Solution)
                    && !records.source.description.has_solutions
            }
        };
        Self {
            has_place: rows.columns.iter().map(has_place).collect(),
            has_value: vec![false; rows.columns.len()],
        }
    }

    pub fn add<'a>(&mut self, data: impl Iterator<Item = &'a (u32, Datum<'a>)>) {
        data.for_each(|&(column, datum)| {
            self.has_value[column as usize] |= !datum.bytes().is_empty()
        });
    }

    pub fn finish(self, rows: &Rows<'_>, losses: &mut Losses) {
        let lost = (0..rows.columns.len())
            .filter(|&column| self.has_value[column] && !self.has_place[column]);
        losses
            .left_out
            .extend(lost.map(|column| rows.columns[column].name.clone()));
    }
}
