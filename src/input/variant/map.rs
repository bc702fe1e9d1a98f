//! Regions or cages as one label a cell: `112213...`, `1 1 2 2 ...`, or a list of rows.

use super::nested::{Item, Items, tokens};
use crate::grid::{MAX_ORDER, UNCAGED, number_bytes, number_labels, square_side};
use crate::input::text::{characters, is_prose};

/// Those of a 4×4 grid, less a few that may be lost.
const MIN_LABELS: usize = 12;
const MAX_LABELS: usize = MAX_ORDER * MAX_ORDER;

pub(super) struct Map<'a> {
    texts: Texts<'a>,
}

enum Texts<'a> {
    Bytes(&'a [u8]),
    Words(Vec<&'a [u8]>),
}

fn is_blank(label: &[u8]) -> bool {
    matches!(label, b"." | b"-1" | b"null" | b"None")
}

impl<'a> Map<'a> {
    /// None for lists of cells, whose words do not repeat as labels do.
    pub fn read(text: &'a [u8]) -> Option<Self> {
        // With many cages, a label may be any mark.
        let is_label = |byte: &u8| byte.is_ascii_graphic() & (*byte != b',');
        let is_plain = text.iter().fold(true, |all, byte| all & is_label(byte));
        if is_plain
            && square_side(text.len()).is_some_and(|order| order <= MAX_ORDER)
            && !matches!(text, [b'[' | b'{', ..])
            && !text.contains(&b'|')
        {
            return Some(Self {
                texts: Texts::Bytes(text),
            });
        }
        let tokens = tokens(text).ok()?;
        let items = Items(&tokens).unwrapped();
        let mut words = items.words()?;
        let is_word = |item| matches!(item, Item::Word(_));
        if items.iter().all(is_word) {
            // Rows of characters: `1122 1322 ...`
            if words.iter().all(|word| word.len() > 2) {
                words = words
                    .into_iter()
                    .flat_map(characters)
                    .take(MAX_LABELS + 1)
                    .collect();
            }
            return Some(Self {
                texts: Texts::Words(words),
            });
        }
        let is_row = |item| matches!(item, Item::List(row) if row.iter().all(is_word));
        let (rows, count) = (items.iter().count(), words.len());
        let distinct = number_labels(words.iter().copied())
            .into_iter()
            .max()
            .map_or(0, usize::from)
            + 1;
        let has_repeats = distinct * 4 <= count * 3 || (distinct < count && rows * rows == count);
        (items.iter().all(is_row) && count >= MIN_LABELS && has_repeats).then_some(Self {
            texts: Texts::Words(words),
        })
    }

    pub fn len(&self) -> usize {
        match &self.texts {
            Texts::Bytes(bytes) => bytes.len(),
            Texts::Words(words) => words.len(),
        }
    }

    /// The label of a cell, as it is written.
    pub fn text(&self, cell: usize) -> &'a [u8] {
        match &self.texts {
            Texts::Bytes(bytes) => &bytes[cell..=cell],
            Texts::Words(words) => words[cell],
        }
    }

    /// From 0, in the order of their first cells.
    pub fn labels(&self) -> Vec<u16> {
        match &self.texts {
            Texts::Bytes(bytes) => number_bytes(bytes),
            Texts::Words(words) => number_labels(words.iter().copied()),
        }
    }

    /// The same, where a blank is a cell in no cage.
    pub fn labels_of_cages(&self) -> Vec<u16> {
        let has_blanks = match &self.texts {
            Texts::Bytes(bytes) => bytes.contains(&b'.'),
            Texts::Words(words) => words.iter().any(|word| is_blank(word)),
        };
        if !has_blanks {
            return self.labels();
        }
        let texts = (0..self.len()).map(|cell| self.text(cell));
        let mut caged = number_labels(texts.clone().filter(|text| !is_blank(text))).into_iter();
        texts
            .map(|text| {
                (!is_blank(text))
                    .then(|| caged.next())
                    .flatten()
                    .unwrap_or(UNCAGED)
            })
            .collect()
    }
}

/// Whether a value under a name for regions or cages may be such, however damaged. A count or a
/// word is not.
pub(crate) fn may_be_map(text: &[u8]) -> bool {
    let is_list = matches!(text, [b'[' | b'{', ..]) && text.iter().any(u8::is_ascii_digit);
    let has_labels = |map: Map<'_>| {
        let labels = map.labels();
        labels.len() >= MIN_LABELS
            && labels.windows(2).filter(|pair| pair[0] == pair[1]).count() * 6 > labels.len()
    };
    is_list || (!is_prose(text) && Map::read(text).is_some_and(has_labels))
}

/// Whether it has n labels of n cells each, which are connected. No grid of symbols is like that.
pub(crate) fn is_region_map(text: &[u8]) -> bool {
    let map = (text.len() >= 16).then(|| Map::read(text)).flatten();
    let Some((order, labels)) = map.and_then(|map| Some((square_side(map.len())?, map.labels())))
    else {
        return false;
    };
    let mut is_reached = vec![false; labels.len()];
    let is_whole = |label: usize| {
        let (mut next, mut count) = (
            Vec::from_iter(labels.iter().position(|&own| usize::from(own) == label)),
            0,
        );
        while let Some(cell) = next.pop() {
            if labels
                .get(cell)
                .is_some_and(|&own| usize::from(own) == label)
                && !is_reached[cell]
            {
                (is_reached[cell], count) = (true, count + 1);
                next.extend([cell.wrapping_sub(order), cell + order]);
                next.extend((cell % order > 0).then(|| cell - 1));
                next.extend(((cell + 1) % order > 0).then_some(cell + 1));
            }
        }
        count == order
    };
    order >= 4 && (0..order).all(is_whole)
}
