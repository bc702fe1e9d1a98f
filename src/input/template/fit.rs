//! A template, and the matching of one record with it.

use bumpalo::Bump;

use super::hole::Hole;
use super::tokens::Tokens;
use crate::input::batch::Batch;
use crate::input::notation::Notation;
use crate::input::record::Record;
use crate::input::schema::{Leftover, Leftovers, is_harmless};
use crate::input::text::trim;
use crate::simd::{ByteSet, Prefix, Scan, Stencil};

/// What a record may have of its own.
pub(super) enum Slot {
    /// The puzzle at index 0, or the solution at 1.
    Grid(usize, Spread),
    Hole(Hole),
}

/// How the cells of a grid are written.
pub(super) enum Spread {
    /// These marks side by side, to be judged where they lie.
    InPlace(ByteSet),
    /// A mark each, in places that stay the same.
    Fixed(ByteSet, Stencil),
    Tokens(Tokens),
}

impl Spread {
    /// The grid at the start, and the length of its text.
    #[inline(always)]
    fn read<'a>(
        &self,
        cpu: impl Scan,
        text: &'a [u8],
        cell_count: usize,
        arena: &'a Bump,
    ) -> Option<(&'a [u8], usize)> {
        let (cells, length, marks) = match self {
            Self::InPlace(marks) => (text, cell_count, marks),
            Self::Fixed(marks, stencil) => {
                let out = arena.alloc_slice_fill_copy(cell_count + Stencil::SLACK, 0);
                cpu.gather(stencil, text, out).then_some(())?;
                (&*out, stencil.len(), marks)
            }
            Self::Tokens(tokens) => {
                let out = arena.alloc_slice_fill_copy(cell_count, 0);
                let length = tokens.read(cpu, text, out)?;
                return Some((out, length));
            }
        };
        cpu.starts_with_run(cells, cell_count, marks)
            .then(|| (&cells[..cell_count], length))
    }
}

pub(crate) struct Template {
    /// Each after the text that comes before it.
    pub(super) slots: Vec<(Prefix, Slot)>,
    pub(super) tail: Prefix,
    pub(super) has_solution: bool,
    /// The line ends outside the holes.
    pub(super) lines: u32,
    pub(super) surroundings: Surroundings,
}

/// What a template's records have around their values.
#[derive(Default)]
pub(crate) struct Surroundings {
    /// A record is one line, so no value may have a line end.
    pub is_line: bool,
    /// A first field that starts with `# ` makes a comment of the line.
    pub may_be_comment: bool,
    /// A record depends on the lines after it, as a multi-line grid does. So it counts only if
    /// another follows that has the same template or a title.
    pub looks_ahead: bool,
    /// The lines before the one that findings name.
    pub title_lines: u32,
    pub has_title: bool,
    /// What each record adds to the account of leftovers.
    pub leftovers: Leftovers,
}

/// A record that fits a template.
#[derive(Clone, Copy)]
pub(super) struct Fit<'a> {
    pub(super) raw: &'a [u8],
    pub(super) lines: u32,
    grids: [&'a [u8]; 2],
}

/// The values of holes that must be looked at, each with the index of its slot.
pub(super) type Values<'a> = Vec<(usize, &'a [u8])>;

impl Template {
    /// Matches the start of `text`, and replaces `values`.
    #[inline(always)]
    pub(super) fn fit<'a>(
        &self,
        cpu: impl Scan,
        text: &'a [u8],
        cell_count: usize,
        arena: &'a Bump,
        values: &mut Values<'a>,
    ) -> Option<Fit<'a>> {
        let (mut rest, mut grids, mut lines) = (text, [&text[..0]; 2], self.lines);
        values.clear();
        for (place, (before, slot)) in self.slots.iter().enumerate() {
            rest = cpu.strip(rest, before)?;
            match slot {
                Slot::Grid(index, spread) => {
                    let (cells, length) = spread.read(cpu, rest, cell_count, arena)?;
                    (grids[index % 2], rest) = (cells, &rest[length..]);
                }
                Slot::Hole(hole) => {
                    let value = rest.split_off(..hole.syntax.length(cpu, rest, &mut lines)?)?;
                    if value.len() >= hole.min_length {
                        values.push((place, value));
                    }
                }
            }
        }
        rest = cpu.strip(rest, &self.tail)?;
        let raw = &text[..text.len() - rest.len()];
        let is_odd = (raw.ends_with(b"\r") && rest.first().is_none_or(|&next| next == b'\n'))
            || (self.surroundings.is_line && lines != 1)
            || (self.surroundings.may_be_comment
                && !raw[0].is_ascii_alphanumeric()
                && trim(raw).starts_with(b"# "));
        (!is_odd).then_some(Fit { raw, lines, grids })
    }

    /// Takes the lines at the start that have nothing but a puzzle and
    /// a solution of their own, in place. That is the commonest table, and needs no look at the
    /// slots. Returns their bytes and their number.
    #[inline(always)]
    pub(super) fn take_pairs<'a>(
        &self,
        cpu: impl Scan,
        (text, line): (&'a [u8], u32),
        cell_count: usize,
        batch: &mut Batch<'a>,
    ) -> (usize, u32) {
        let [
            (start, Slot::Grid(index, Spread::InPlace(marks))),
            (middle, Slot::Grid(_, Spread::InPlace(other_marks))),
        ] = &self.slots[..]
        else {
            return (0, 0);
        };
        let [first, second] = [start.len(), start.len() + cell_count + middle.len()];
        let (stride, marks) = (
            second + cell_count + self.tail.len(),
            [marks.clone(), other_marks.clone()],
        );
        let (mut count, mut rest) = (0, text);
        while count < batch.room()
            && rest.len() >= stride
            && self.lines == 1
            && rest[stride - 1] == b'\n'
            && (first == 0 || cpu.strip(rest, start).is_some())
            && cpu.strip(&rest[first + cell_count..], middle).is_some()
            && cpu
                .strip(&rest[second + cell_count..], &self.tail)
                .is_some()
            && cpu.starts_with_run(&rest[first..], cell_count, &marks[0])
            && cpu.starts_with_run(&rest[second..], cell_count, &marks[1])
        {
            (count, rest) = (count + 1, &rest[stride..]);
        }
        let places = if *index == 0 {
            [first, second]
        } else {
            [second, first]
        };
        batch.push_pairs(&text[..count * stride], stride, line, places);
        (count * stride, count as u32)
    }

    /// The record of a fit at this line. Its values are judged as the reader would judge them.
    #[inline(always)]
    pub(super) fn record<'a>(
        &self,
        (fit, values): (Fit<'a>, &Values<'a>),
        line: u32,
        notation: &Notation,
        arena: &'a Bump,
        leftovers: &mut Leftovers,
    ) -> Record<'a> {
        let line = line + self.surroundings.title_lines;
        let (mut group, mut id) = (None, None);
        for &(place, value) in values {
            let (_, Slot::Hole(hole)) = &self.slots[place] else {
                continue;
            };
            match (hole.text(value, arena), &hole.name) {
                (Some(text), Some(_))
                    if !hole.name_matters && is_harmless(text, &fit.grids, notation) => {}
                (Some(text), Some(name)) => {
                    let checked = fit.grids;
                    let field = Leftover::Field {
                        name,
                        text,
                        checked,
                    };
                    leftovers.add(field, Some(line.into()), notation);
                }
                (text, None) if hole.is_id => id = text,
                (text, None) => group = text,
                (None, _) => {}
            }
        }
        Record {
            solution: self.has_solution.then_some(Ok(fit.grids[1])),
            group,
            id,
            ..Record::new(line, fit.raw, Ok(fit.grids[0]))
        }
    }
}
