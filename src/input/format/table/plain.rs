//! The fast path: rows of one line, whose grids can be judged where they lie.

use std::io;
use std::sync::Arc;

use super::reader::Table;
use crate::finding::Code;
use crate::input::batch::{Batch, Record};
use crate::input::notation::{Defect, Notation};
use crate::input::split::{After, Cursor, Reader};
use crate::input::text::{line_end_length, trim};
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
            let (text, mut is_watched) = (cursor.rest, false);
            let Some(record) = self.plain_row(cpu, text, cursor.line, |_, _| is_watched = true)
            else {
                break;
            };
            cursor.advance(record.raw.len(), 1);
            batch.push(record);
            // A second pass, so that the first has no calls in it.
            if is_watched {
                self.plain_row(cpu, text, record.line, |index, field| {
                    self.judge_field(index, field, &record, cursor)
                });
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

    /// One line with plain grids, as many fields as it should have, and no escapes. The other
    /// fields that must be judged go to `watch`.
    #[inline(always)]
    fn plain_row<'a>(
        &self,
        cpu: impl Scan,
        text: &'a [u8],
        line: u32,
        mut watch: impl FnMut(usize, &'a [u8]),
    ) -> Option<Record<'a>> {
        let cell_count = self.plan.notation.shape.cell_count();
        let solution_field = self
            .plan
            .solution
            .as_ref()
            .map(|solution| solution.fields.start);
        let (mut puzzle, mut solution, mut group) = (&text[..0], None, None);
        let mut rest = text;
        for (index, &min_length) in self.min_lengths[..self.width].iter().enumerate() {
            if index > 0 {
                rest = rest
                    .split_first()
                    .filter(|(byte, _)| self.delimiter.matches(**byte))?
                    .1;
            }
            rest = &rest[self.delimiter.padding(rest)..];
            let is_quoted = match rest.first()? {
                b'#' if index == 0 => return None,
                first => *first == b'"',
            };
            rest = &rest[usize::from(is_quoted)..];
            let (is_puzzle, is_solution) = (
                index == self.plan.puzzle.fields.start,
                Some(index) == solution_field,
            );
            let length = match is_puzzle || is_solution {
                true if cpu.starts_with_run(rest, cell_count, &self.plan.notation.marks) => {
                    cell_count
                }
                true => return None,
                false if is_quoted => cpu.find(rest, [b'"', b'\n', b'\r']),
                false => cpu.find(rest, self.delimiter.field_ends()),
            };
            let field;
            (field, rest) = rest.split_at(length);
            if is_quoted {
                rest = rest.strip_prefix(b"\"")?;
            }
            if is_puzzle {
                puzzle = field;
            }
            if is_solution {
                solution = Some(field);
            }
            if length >= min_length {
                watch(index, field);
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
        Some(Record {
            line,
            raw,
            puzzle: Ok(puzzle),
            solution: solution.map(Ok),
            group,
        })
    }
}
