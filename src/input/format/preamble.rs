//! What may stand before a file's first record: comments, titles and a count line.

use crate::input::description::Description;
use crate::input::limits::{MAX_NUMBER_LENGTH, MAX_TITLES};
use crate::input::notation::Notation;
use crate::input::schema::{Leftover, Leftovers, is_cut_grid, states_size};
use crate::input::text::{Line, is_filler, lines, trim};

/// What a format knows a line to be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    /// The first record, or the header.
    Start,
    /// It is above a header, where no record stands.
    AboveHeader,
    Unknown,
}

#[derive(Debug, Default)]
pub(super) struct Preamble<'a> {
    pub bytes: usize,
    pub last_title: Option<Line<'a>>,
    /// The count, and its line.
    count: Option<(u64, u64)>,
    pub leftovers: Leftovers,
}

impl<'a> Preamble<'a> {
    /// Reads up to the first record, or as far as titles may go. `place` is given a line's offset and
    /// content. A count line must be shorter than `record_length`.
    pub fn read(
        text: &'a [u8],
        notation: &Notation,
        record_length: usize,
        mut place: impl FnMut(usize, &[u8]) -> Place,
    ) -> Self {
        let (mut preamble, mut titles) = (Self::default(), Vec::new());
        for line in lines(text) {
            let (text, number) = (trim(line.content), preamble.leftovers.lines);
            let place = place(preamble.bytes, line.content);
            // A spreadsheet pads the count line with separators.
            let digits = &text[..text
                .iter()
                .rposition(|byte| !b",;".contains(byte))
                .map_or(0, |last| last + 1)];
            let is_count = titles.is_empty()
                && preamble.count.is_none()
                && digits.len() <= MAX_NUMBER_LENGTH.min(record_length.saturating_sub(1))
                && digits.iter().all(u8::is_ascii_digit)
                && !is_cut_grid(digits);
            let leftover = match digits {
                _ if place == Place::Start => break,
                _ if is_filler(text) => Some(Leftover::Comment {
                    text,
                    is_row: false,
                }),
                [] => Some(Leftover::EmptyRow),
                _ if is_count => None,
                _ if titles.len() == MAX_TITLES => break,
                _ => Some(Leftover::Title {
                    text,
                    is_usual_number: states_size(text, notation),
                }),
            };
            match leftover {
                None => {
                    preamble.count = String::from_utf8_lossy(digits)
                        .parse()
                        .ok()
                        .zip(Some(number + 1))
                }
                Some(leftover) if place == Place::AboveHeader => {
                    preamble.leftovers.add(leftover, Some(number), notation)
                }
                Some(leftover)
                    if preamble
                        .leftovers
                        .is_record(leftover, Some(number), notation) =>
                {
                    break;
                }
                Some(_) => {}
            }
            if let Some(Leftover::Title { .. }) = leftover {
                titles.push((number, text));
                preamble.last_title = Some(line);
            }
            preamble.skip(line.raw.len(), 1);
        }
        preamble.leftovers.add_heading(&titles, notation);
        let order = notation.shape.order();
        let records = lines(&text[preamble.bytes..]).filter(|line| !is_filler(trim(line.content)));
        if let Some((count, line)) = preamble.count.filter(|(count, _)| *count == order as u64)
            && records.take(order + 1).count() as u64 != count
        {
            preamble.count = None;
            preamble.leftovers.add_order_line(line - 1);
        }
        preamble
    }

    pub fn skip(&mut self, bytes: usize, lines: u64) {
        self.bytes += bytes;
        self.leftovers.lines += lines;
    }

    /// Returns where the records start.
    pub fn describe(self, description: &mut Description) -> usize {
        description.first_line = Some(self.leftovers.lines + 1);
        description.declared_count = self.count.map(|(count, _)| count);
        description.notes.extend(
            self.count
                .map(|(_, line)| format!("line {line} is a count line")),
        );
        description.leftovers.merge(self.leftovers);
        self.bytes
    }
}
