//! Rows as bare grids, a record a line.

use super::bare::{LeftOut, refuse_rules, solution_of};
use super::losses::{Losses, Refusal};
use super::rows::{Records, text_of_datum};
use super::table::Table;
use crate::input::{ColumnRole, REMARK_STARTS, Rows, Storage, without_line_end};
use crate::support::csv_rows;

/// Whether a record may stay the line that it is, and whether all such lines are plain.
fn own_lines(records: Records<'_>, table: &Table) -> Option<bool> {
    match records.tabular().storage {
        _ if table.has_solutions || records.notation().restores_zeros => None,
        Storage::Lines { are_plain } => Some(are_plain),
        _ => None,
    }
}

/// Whether each record's bytes are its line already, with its end.
pub(super) fn are_lines(records: Records<'_>, table: &Table) -> bool {
    let has_end =
        |&index: &usize| matches!(records.results.raw(index), [.., last, b'\n'] if *last != b'\r');
    own_lines(records, table) == Some(true)
        && records.have_only_own_values()
        && records.indices.iter().all(has_end)
}

/// `puzzle`, or `puzzle,solution`.
pub(super) fn write_lines<'a>(
    records: Records<'a>,
    mut rows: Rows<'a>,
    table: &Table,
    out: &mut Vec<u8>,
    losses: &mut Losses,
) -> Result<(), Refusal> {
    let (cells, tabular) = (&records.results.cells, records.tabular());
    let lacks_grid = |&index: &usize| {
        records.is_malformed(index)
            || (table.has_solutions && solution_of(records, index).is_none())
    };
    if records.indices.iter().any(lacks_grid) {
        table.unstore(&mut rows, &vec![None; tabular.columns.len()])?;
    }
    let is_puzzle = |column: usize| tabular.puzzle.contains(&column);
    let is_solution = |column: usize| {
        let own = &rows.columns[column];
        own.role == ColumnRole::Solution || (own.holds_grids() && !is_puzzle(column))
    };
    let mut left_out = LeftOut::new(records, &rows);
    for (row, &index) in records.indices.iter().enumerate() {
        // Such a line keeps its remark, and the rules of a game id or of pencil marks.
        let stays = own_lines(records, table).is_some_and(|are_plain| {
            are_plain || cells.have_own_rules[index] || records.is_malformed(index)
        });
        left_out.add(row, stays);
        let mut write = |grid: Option<&[u8]>, is_own: &dyn Fn(usize) -> bool, end| {
            match grid {
                _ if stays => out.extend_from_slice(without_line_end(records.own_bytes(index))),
                Some(grid) => records.notation().of_grid(grid).alphabet.write(grid, out),
                None => write_faulty(&rows, row, is_own, out),
            }
            out.push(end);
        };
        if !stays {
            refuse_rules(records, index)?;
        }
        if table.has_solutions {
            write(cells.puzzles.get(index), &is_puzzle, b',');
            write(solution_of(records, index), &is_solution, b'\n');
        } else {
            write(cells.puzzles.get(index), &is_puzzle, b'\n');
        }
    }
    left_out.finish(losses);
    Ok(())
}

/// The values of some columns, on one line, and so that they read back as a faulty grid, rather
/// than as nothing or as a grid with a remark.
fn write_faulty(rows: &Rows<'_>, row: usize, is_own: &dyn Fn(usize) -> bool, out: &mut Vec<u8>) {
    let data = rows
        .row(row)
        .iter()
        .filter(|(column, _)| is_own(*column as usize));
    let text = Vec::from_iter(data.map(|&(_, datum)| text_of_datum(datum))).join(&b',');
    let is_line_end = |byte: &u8| b"\r\n".contains(byte);
    let is_special = |byte: &u8| REMARK_STARTS.contains(byte) || is_line_end(byte) || *byte == b'"';
    match text.trim_ascii() {
        [] => out.extend(b"null"),
        text if !text.iter().any(is_special) => out.extend(text),
        text => {
            let spaced = |byte: &u8| if is_line_end(byte) { b' ' } else { *byte };
            csv_rows::write_quoted(&Vec::from_iter(text.iter().map(spaced)), out);
        }
    }
}
