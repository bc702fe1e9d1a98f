//! What may stand before a file's first record: titles and a count line.

use crate::input::Description;
use crate::input::format::grids::MAX_TITLES;
use crate::input::text::{Line, is_filler, lines, trim};
use crate::support::escape::excerpt;

const MAX_COUNT_DIGITS: usize = 12;

#[derive(Debug, Default)]
pub(super) struct Preamble<'a> {
    pub bytes: usize,
    pub lines: u64,
    pub declared_count: Option<u64>,
    pub last_title: Option<Line<'a>>,
    notes: Vec<String>,
}

impl<'a> Preamble<'a> {
    /// Reads up to the first line that `is_start` takes, given its offset and content, or as far
    /// as titles may go. A count line must be shorter than `record_length`.
    pub fn read(
        text: &'a [u8],
        record_length: usize,
        mut is_start: impl FnMut(usize, &[u8]) -> bool,
    ) -> Self {
        let mut preamble = Self::default();
        let mut titles = 0;
        for line in lines(text) {
            let (content, number) = (trim(line.content), preamble.lines + 1);
            if is_start(preamble.bytes, line.content) {
                break;
            }
            // A spreadsheet pads the count line with separators.
            let digits = &content[..content
                .iter()
                .rposition(|byte| !b",;".contains(byte))
                .map_or(0, |last| last + 1)];
            let is_first = titles == 0 && preamble.declared_count.is_none();
            let is_count = digits.len() <= MAX_COUNT_DIGITS
                && digits.len() < record_length
                && digits.iter().all(u8::is_ascii_digit);
            match digits {
                _ if is_filler(content) => {}
                [] => preamble
                    .notes
                    .push(format!("skipped the empty row on line {number}")),
                _ if is_first && is_count => {
                    preamble.declared_count = String::from_utf8_lossy(digits).parse().ok();
                    preamble
                        .notes
                        .insert(0, format!("line {number} is a count line"));
                }
                _ if titles == MAX_TITLES => break,
                _ => {
                    (titles, preamble.last_title) = (titles + 1, Some(line));
                    preamble.notes.push(format!(
                        "skipped the title on line {number}: {}",
                        excerpt(content)
                    ));
                }
            }
            preamble.notes.truncate(2 * MAX_TITLES);
            preamble.bytes += line.raw.len();
            preamble.lines += 1;
        }
        preamble
    }

    pub fn describe(&self, description: &mut Description) {
        description.first_line = Some(self.lines + 1);
        description.declared_count = self.declared_count;
        description.notes.extend_from_slice(&self.notes);
        // The note of a count line comes first.
        let skipped = self.notes.iter().skip(self.declared_count.is_some().into());
        description.skipped.extend(skipped.cloned());
    }
}
