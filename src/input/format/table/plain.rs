//! The fast path: rows of one line, whose grids can be judged where they lie.

use std::io;
use std::sync::Arc;

use super::fields::split_line;
use super::reader::Table;
use crate::finding::Code;
use crate::input::batch::{Batch, Record};
use crate::input::notation::{Defect, Notation};
use crate::input::split::{After, Cursor, Reader};
use crate::input::text::{first_line, line_end_length, trim};
use crate::simd::{Scan, dispatch};

impl Reader for Table {
    fn notation(&self) -> &Arc<Notation> {
        &self.plan.notation
    }

    fn cut(&self, window: &[u8]) -> usize {
        self.cut_at_anchor(window)
    }

    fn read<'a>(&self, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) -> io::Result<()> {
        dispatch!(self.plan.notation.backend, |cpu| self
            .read_with(cpu, cursor, batch));
        Ok(())
    }

    fn too_long(&self) -> Record<'static> {
        self.plan.malformed(Defect::TooLong(Code::BadRecord))
    }
}

impl Table {
    /// Reads plain rows as far as they go, and then one of any kind.
    #[inline(always)]
    fn read_with<'a>(&self, cpu: impl Scan, cursor: &mut Cursor<'a>, batch: &mut Batch<'a>) {
        let has_fast_path =
            self.plan.grids().all(|grid| grid.is_in_place()) && cursor.after != After::TheLimit;

        while has_fast_path && batch.room() > 0 {
            let Some((record, is_watched)) = self.plain_row(cpu, cursor.rest, cursor.line) else {
                break;
            };
            cursor.advance(record.raw.len(), 1);
            batch.push(record);
            if is_watched {
                self.judge_row(&record, cursor);
            }
            if let (2, None, Ok(puzzle), Some(Ok(solution))) =
                (self.width, self.plan.group, record.puzzle, record.solution)
            {
                // Spelled out, so that the commonest case gets a loop without other branches.
                match puzzle.len() {
                    81 if self.plan.notation.marks.has_sole_members() => {
                        self.read_alike(cpu, record.raw, [puzzle, solution], 81, cursor, batch)
                    }
                    cell_count => self.read_alike(
                        cpu,
                        record.raw,
                        [puzzle, solution],
                        cell_count,
                        cursor,
                        batch,
                    ),
                }
            }
        }
        if !cursor.rest.is_empty() && batch.room() > 0 {
            self.read_any_row(cursor, batch);
        }
    }

    /// Takes the rows that differ from `model` in nothing but their two grids.
    #[inline(always)]
    fn read_alike<'a>(
        &self,
        cpu: impl Scan,
        model: &[u8],
        grids: [&[u8]; 2],
        cell_count: usize,
        cursor: &mut Cursor<'a>,
        batch: &mut Batch<'a>,
    ) {
        let [puzzle, solution] = grids.map(|grid| grid.as_ptr().addr() - model.as_ptr().addr());
        let (first, second) = (puzzle.min(solution), puzzle.max(solution));
        let between: Vec<usize> = (0..first)
            .chain(first + cell_count..second)
            .chain(second + cell_count..model.len())
            .collect();
        let (marks, stride, mut rest, mut count) = (
            self.plan.notation.marks.clone(),
            model.len(),
            cursor.rest,
            0,
        );
        // A last CR might be half of the next row's line end.
        let limit = if model.ends_with(b"\n") {
            batch.room()
        } else {
            0
        };
        while count < limit
            && rest.len() >= stride
            && between.iter().all(|&place| rest[place] == model[place])
            && cpu.starts_with_run(&rest[first..], cell_count, &marks)
            && cpu.starts_with_run(&rest[second..], cell_count, &marks)
        {
            (count, rest) = (count + 1, &rest[stride..]);
        }
        let line = cursor.line;
        batch.push_pairs(
            cursor.advance(count * stride, count as u32),
            stride,
            line,
            [puzzle, solution],
        );
    }

    /// Apart from the loop, so that the loop has no calls in it.
    #[inline(never)]
    fn judge_row(&self, record: &Record<'_>, cursor: &mut Cursor<'_>) {
        let fields = split_line(first_line(record.raw).content, self.delimiter);
        self.judge_fields(&fields.unwrap_or_default(), record, cursor);
    }

    /// One line with plain grids, as many fields as it should have, and no escapes. Also says whether
    /// another of its fields must be judged.
    #[inline(always)]
    fn plain_row<'a>(
        &self,
        cpu: impl Scan,
        text: &'a [u8],
        line: u32,
    ) -> Option<(Record<'a>, bool)> {
        let cell_count = self.plan.notation.shape.cell_count();
        let puzzle_field = self.plan.puzzle.fields.start;
        let solution_field = self
            .plan
            .solution
            .as_ref()
            .map(|solution| solution.fields.start);
        let (mut puzzle, mut solution, mut group) = (&text[..0], None, None);
        let (mut rest, mut is_watched) = (text, false);
        for (index, &min_length) in self.min_lengths[..self.width].iter().enumerate() {
            if index > 0 {
                rest = rest
                    .split_first()
                    .filter(|(byte, _)| self.delimiter.matches(**byte))?
                    .1;
            }
            // Padding, a quote and `#` all come before `$`, so most fields take one test.
            let mut is_quoted = false;
            if *rest.first()? < b'$' {
                rest = &rest[self.delimiter.padding(rest)..];
                is_quoted = match rest.first()? {
                    b'#' if index == 0 => return None,
                    first => *first == b'"',
                };
                rest = &rest[usize::from(is_quoted)..];
            }
            let field;
            if index == puzzle_field || Some(index) == solution_field {
                if !cpu.starts_with_run(rest, cell_count, &self.plan.notation.marks) {
                    return None;
                }
                (field, rest) = rest.split_at(cell_count);
                if index == puzzle_field {
                    puzzle = field;
                }
                if Some(index) == solution_field {
                    solution = Some(field);
                }
            } else {
                let length = match is_quoted {
                    true => cpu.find(rest, [b'"', b'\n', b'\r']),
                    false => cpu.find(rest, self.delimiter.field_ends()),
                };
                (field, rest) = rest.split_at(length);
                is_watched |= length >= min_length;
            }
            if is_quoted {
                rest = rest.strip_prefix(b"\"")?;
            }
            if Some(index) == self.plan.group {
                group = Some(trim(field));
            }
        }
        if rest
            .first()
            .is_some_and(|&byte| self.delimiter.matches(byte))
        {
            rest = &rest[1..];
        }
        let line_end = Some(line_end_length(rest)).filter(|&length| length > 0)?;
        let raw = &text[..text.len() - rest.len() + line_end];
        let record = Record {
            solution: solution.map(Ok),
            group,
            ..Record::new(line, raw, Ok(puzzle))
        };
        Some((record, is_watched))
    }
}
