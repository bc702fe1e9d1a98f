//! The fast path of JSON Lines: most lines are the one before with other strings and numbers.
//!
//! Such a line is as valid as its model and has its fields in the same places, so matching it
//! stands for parsing it.

use std::ops::Range;

use super::selector::Watched;
use crate::input::batch::Record;
use crate::input::notation::Notation;
use crate::simd::Scan;

/// Lines with more values than this hold arrays, which a pattern does not speed up.
const MAX_VALUES: usize = 24;

#[derive(Clone, Copy)]
enum Value {
    Puzzle,
    Solution,
    /// A string that is one of those two again.
    Repeat,
    /// A string's content, without escapes, and shorter than this.
    Text(usize),
    Number(usize),
}

pub(super) struct Pattern<'a> {
    /// Each value, after the text that comes before it.
    values: Vec<(&'a [u8], Value)>,
    /// With the line end.
    tail: &'a [u8],
}

impl<'a> Pattern<'a> {
    /// From a valid line whose grids are plain strings, and so lie within it.
    pub fn learn(model: &Record<'a>, watched: &[Watched<'a>]) -> Option<Self> {
        let (line, puzzle, solution) = (
            model.raw,
            model.puzzle.ok()?,
            model.solution.transpose().ok()?,
        );
        let lies_in_line = |grid: &[u8]| line.as_ptr_range().contains(&grid.as_ptr());
        if !lies_in_line(puzzle)
            || !solution.is_none_or(lies_in_line)
            || solution.is_some_and(|grid| std::ptr::eq(grid, puzzle))
            || model.group.is_some()
            || line.contains(&b'\\')
            || !line.ends_with(b"\n")
        {
            return None;
        }
        let (mut values, mut position) = (Vec::new(), 0);
        while position < line.len() && values.len() <= MAX_VALUES {
            let (start, rest) = (position + 1, &line[position + 1..]);
            let (range, value) = match line[position] {
                b'"' => {
                    let content = &rest[..memchr::memchr(b'"', rest)?];
                    position = start + content.len() + 1;
                    let value = match content {
                        _ if line[position..].trim_ascii_start().starts_with(b":") => continue,
                        _ if std::ptr::eq(content, puzzle) => Value::Puzzle,
                        _ if solution.is_some_and(|grid| std::ptr::eq(content, grid)) => {
                            Value::Solution
                        }
                        _ => Value::Text(usize::MAX),
                    };
                    (start..position - 1, value)
                }
                b'0'..=b'9' => {
                    position += number_length(&line[position..]);
                    (start - 1..position, Value::Number(usize::MAX))
                }
                // An exponent takes no fraction, so its digits are no `Number`.
                b'e' | b'E' if line[..position].last().is_some_and(u8::is_ascii_digit) => {
                    return None;
                }
                _ => {
                    position += 1;
                    continue;
                }
            };
            values.push((range, value));
        }
        watched
            .iter()
            .try_for_each(|watched| limit(&mut values, line, watched, model.grids()))?;
        let grids = values
            .iter()
            .filter(|(_, value)| matches!(value, Value::Puzzle | Value::Solution))
            .count();
        let mut fixed_from = 0;
        let after_fixed = |(range, value): (Range<usize>, Value)| {
            (
                &line[std::mem::replace(&mut fixed_from, range.end)..range.start],
                value,
            )
        };
        let values = values.into_iter().map(after_fixed).collect();
        (position == line.len() && grids == 1 + usize::from(solution.is_some())).then(|| Self {
            values,
            tail: &line[fixed_from..],
        })
    }

    /// The record on the first line of `text`, if that line fits.
    #[inline(always)]
    pub fn read(
        &self,
        cpu: impl Scan,
        notation: &Notation,
        text: &'a [u8],
        line: u32,
    ) -> Option<Record<'a>> {
        let cell_count = notation.shape.cell_count();
        let (mut rest, mut puzzle, mut solution) = (text, &text[..0], None);
        let mut repeat = None;
        for &(fixed, value) in &self.values {
            rest = rest.strip_prefix(fixed)?;
            let length = match value {
                Value::Text(limit) => {
                    Some(cpu.find(rest, *b"\"\\\n\r")).filter(|&length| length < limit)?
                }
                Value::Number(limit) => {
                    Some(number_length(rest)).filter(|length| (1..limit).contains(length))?
                }
                _ if cpu.starts_with_run(rest, cell_count, &notation.marks) => cell_count,
                _ => return None,
            };
            match (value, rest.split_off(..length)?) {
                (Value::Puzzle, grid) => puzzle = grid,
                (Value::Solution, grid) => solution = Some(Ok(grid)),
                (Value::Repeat, grid) if repeat.replace(grid).is_some() => return None,
                _ => {}
            }
        }
        if repeat.is_some_and(|grid| grid != puzzle && solution != Some(Ok(grid))) {
            return None;
        }
        let raw = &text[..text.len() - rest.strip_prefix(self.tail)?.len()];
        Some(Record {
            solution,
            ..Record::new(line, raw, Ok(puzzle))
        })
    }
}

/// Narrows the values within a watched field, so that no line fits whose field must be judged anew.
fn limit(
    values: &mut Vec<(Range<usize>, Value)>,
    line: &[u8],
    watched: &Watched<'_>,
    grids: [&[u8]; 2],
) -> Option<()> {
    let (start, length) = (
        watched.value.as_ptr().addr() - line.as_ptr().addr(),
        watched.value.len(),
    );
    let is_within = |range: &Range<usize>| (start..start + length).contains(&range.start);
    let count = values.iter().filter(|(range, _)| is_within(range)).count();
    let is_repeat = count == 1
        && matches!(watched.value, [b'"', text @ .., b'"'] if !text.is_empty() && grids.contains(&text));
    if length >= watched.min_length && !is_repeat {
        // A word such as `classic` has been judged, and need only stay as it is. A grid has been
        // judged against its own record's.
        values.retain(|(range, _)| !is_within(range));
        return (length < grids[0].len()).then_some(());
    }
    for (range, value) in values.iter_mut().filter(|(range, _)| is_within(range)) {
        let limit = || range.len() + (watched.min_length - length - 1) / count + 1;
        *value = match value {
            _ if is_repeat => Value::Repeat,
            Value::Number(_) => Value::Number(limit()),
            _ => Value::Text(limit()),
        };
    }
    Some(())
}

/// Digits, perhaps with a fraction.
#[inline(always)]
fn number_length(text: &[u8]) -> usize {
    let digits = |text: &[u8]| text.iter().take_while(|byte| byte.is_ascii_digit()).count();
    match (digits(text), &text[digits(text)..]) {
        (whole @ 1.., [b'.', fraction @ ..]) if digits(fraction) > 0 => {
            whole + 1 + digits(fraction)
        }
        (whole, _) => whole,
    }
}
