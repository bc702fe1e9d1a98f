//! The fast path of JSON Lines: most lines are the one before with other strings and numbers.
//!
//! Such a line is as valid as its model and has its fields in the same places, so matching it
//! stands for parsing it.

use crate::input::Notation;
use crate::input::batch::Record;
use crate::simd::Scan;

/// Lines with more values than this hold arrays, which a pattern does not speed up.
const MAX_VALUES: usize = 24;

#[derive(Clone, Copy)]
enum Value {
    Puzzle,
    Solution,
    /// A string's content, without escapes.
    Text,
    Number,
}

pub(super) struct Pattern<'a> {
    /// Each value, after the text that comes before it.
    values: Vec<(&'a [u8], Value)>,
    /// With the line end.
    tail: &'a [u8],
}

impl<'a> Pattern<'a> {
    /// From a valid line whose grids are plain strings, and so lie within it.
    pub fn learn(model: &Record<'a>) -> Option<Self> {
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
        let (mut values, mut fixed_from, mut position) = (Vec::new(), 0, 0);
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
                        _ => Value::Text,
                    };
                    (start..position - 1, value)
                }
                b'0'..=b'9' => {
                    position += number_length(&line[position..]);
                    (start - 1..position, Value::Number)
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
            values.push((&line[fixed_from..range.start], value));
            fixed_from = range.end;
        }
        let grids = values
            .iter()
            .filter(|(_, value)| matches!(value, Value::Puzzle | Value::Solution))
            .count();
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
        for &(fixed, value) in &self.values {
            rest = rest.strip_prefix(fixed)?;
            let length = match value {
                Value::Text => cpu.find(rest, *b"\"\\\n\r"),
                Value::Number => Some(number_length(rest)).filter(|&length| length > 0)?,
                _ if cpu.starts_with_run(rest, cell_count, &notation.marks) => cell_count,
                _ => return None,
            };
            match (value, rest.split_off(..length)?) {
                (Value::Puzzle, grid) => puzzle = grid,
                (Value::Solution, grid) => solution = Some(Ok(grid)),
                _ => {}
            }
        }
        let raw = &text[..text.len() - rest.strip_prefix(self.tail)?.len()];
        Some(Record {
            solution,
            ..Record::new(line, raw, Ok(puzzle))
        })
    }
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
