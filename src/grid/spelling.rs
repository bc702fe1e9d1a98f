//! A rule set as text that is the same for equal rules, however they were written.
//!
//! ```text
//! sudoku 2x2
//! anti-king
//! cage 3 0 1
//! unit 0 5 10 15
//! ```
//!
//! Fingerprints and the parts of a split are made from it, so it never changes.

use xxhash_rust::xxh3::xxh3_128;

use super::part::{Part, PartKind};
use super::{Kind, Rule, RuleSet};

impl RuleSet {
    pub(crate) fn spelled_out(&self) -> String {
        let shape = self.shape();
        let is_jigsaw = !self
            .parts_of(PartKind::Region)
            .all(|part| self.is_box(part));
        let head = match shape.box_size() {
            Some((rows, columns)) if !is_jigsaw => format!("{} {rows}x{columns}\n", Kind::Sudoku),
            Some(_) => format!("{}\n", Kind::Latin),
            None => format!("{}\n", shape.kind()),
        };
        let parts = self.parts().filter(|&part| is_jigsaw || !self.is_box(part));
        let mut lines = Vec::from_iter(parts.map(line));
        lines.sort_unstable();
        lines.dedup();
        head + &lines.concat()
    }

    /// Stands for the rules in a key. None for the standard ones.
    pub(crate) fn digest(&self) -> Option<u128> {
        (!self.is_standard()).then(|| xxh3_128(self.spelled_out().as_bytes()))
    }
}

fn line(part: Part<'_>) -> String {
    let word = match part.kind {
        PartKind::Unchecked => {
            return format!("unchecked {}\n", String::from_utf16_lossy(part.cells));
        }
        PartKind::Knight => Rule::AntiKnight.name(),
        PartKind::King => Rule::AntiKing.name(),
        PartKind::Consecutive => Rule::NonConsecutive.name(),
        PartKind::Unmarked => "unmarked",
        PartKind::Cage if part.number > 0 => "cage",
        _ => "unit",
    };
    let (mut line, digits) = (word.to_owned(), &mut itoa::Buffer::new());
    for &number in (part.number > 0)
        .then_some(&part.number)
        .into_iter()
        .chain(part.cells)
    {
        line.extend([" ", digits.format(number)]);
    }
    line + "\n"
}
