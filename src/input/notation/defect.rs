//! Why a record holds no grid. A defect is cheap to make; its message is written only if listed.

use crate::finding::Code;
use crate::grid::{Alphabet, Flaw, Shape, square_side};
use crate::input::text::trim;
use crate::support::escape::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// After a tag of one byte, each copy would load across the stores that made it, and wait for them.
#[repr(usize)]
pub(crate) enum Defect {
    /// Broken syntax.
    Syntax(&'static str),
    FieldCount {
        found: usize,
        expected: usize,
    },
    /// The record's own rules are malformed.
    Rules(Flaw),
    /// The field is absent or null.
    Missing,
    /// A record over the size limit, which is `bad-length` where records have no syntax.
    TooLong(Code),
    Length {
        found: usize,
        cause: Cause,
    },
    /// With `--size mixed`: no grid has so many cells.
    NoOrder {
        found: usize,
    },
    /// The characters of a line that should be pencil marks.
    MarksLength(usize),
    /// The record's `size` field gives another order than its cells do.
    StatedSize(Snippet),
    /// Words, with a grid somewhere among them.
    WithinText,
    /// With `--extract`: what the text has instead of a grid that counts.
    NoGrid(&'static str),
    /// `--extract-pattern` matches nothing.
    Unmatched {
        has_grid: bool,
    },
    /// The puzzle's id is no answer's, or its list of answers is empty.
    Unanswered,
    RowCount {
        found: usize,
        /// The cells in the first.
        width: usize,
    },
    RowLength {
        row: usize,
        found: usize,
    },
    Symbol {
        index: usize,
        text: Snippet,
    },
    /// A channel of a one-hot cell holds neither 0 nor 1.
    Mark {
        index: usize,
        text: Snippet,
    },
    /// A one-hot cell has several marks.
    MarkCount {
        index: usize,
        count: usize,
    },
}

/// The likely cause of a wrong length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(usize)]
pub(crate) enum Cause {
    Unknown,
    LostZeros,
    Number(Snippet),
    CutOff,
    NotCells(Snippet),
}

impl Cause {
    /// Whether a grid of a usual order has so many cells.
    pub(super) fn is_other_order(cells: usize) -> bool {
        square_side(cells).is_some_and(|order| order >= 4 && order != 8)
    }
}

/// The first bytes of some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Snippet {
    bytes: [u8; 22],
    length: u8,
    is_cut: bool,
}

impl Snippet {
    pub fn new(text: &[u8]) -> Self {
        let mut bytes = [0; 22];
        let length = text.len().min(bytes.len());
        bytes[..length].copy_from_slice(&text[..length]);
        Self {
            bytes,
            length: length as u8,
            is_cut: length < text.len(),
        }
    }

    fn quoted(&self) -> String {
        let ellipsis: &[u8] = if self.is_cut { b"..." } else { b"" };
        excerpt(&[&self.bytes[..usize::from(self.length)], ellipsis].concat())
    }
}

/// Whether a spreadsheet has turned this text into a number: `4.3E+80`, `4,3E+80`, all its digits
/// and `.0`, or its digits in threes between points.
pub(crate) fn is_spreadsheet_number(text: &[u8]) -> bool {
    let text @ [b'1'..=b'9', ..] = trim(text) else {
        return false;
    };
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    if let Some(mark) = (text.len() <= 28)
        .then(|| text.iter().position(|byte| matches!(byte, b'e' | b'E')))
        .flatten()
    {
        let (is_signed, power) = text[mark + 1..]
            .strip_prefix(b"+")
            .map_or((false, &text[mark + 1..]), |power| (true, power));
        return is_digits(power)
            && (2..=3).contains(&power.len())
            && power[0] != b'0'
            && match &text[..mark] {
                [b'1'..=b'9'] => is_signed,
                [b'1'..=b'9', b'.' | b',', fraction @ ..] => is_digits(fraction),
                _ => false,
            };
    }
    let mut groups = text.split(|&byte| byte == b'.');
    text.len() > 16
        && (text.ends_with(b".0") || text[text.len() - 4] == b'.')
        && groups.next().is_some_and(is_digits)
        && (text.strip_suffix(b".0").is_some_and(is_digits)
            || (!text.len().is_multiple_of(4)
                && text[..4].contains(&b'.')
                && groups.all(|group| group.len() == 3 && is_digits(group))))
        && square_side(text.len()).is_none()
}

impl Defect {
    /// The text ended with the input, so a record that is too short was probably cut off.
    pub(crate) fn at_end_of_input(self, expected: usize) -> Self {
        match self {
            Self::Length {
                found,
                cause: Cause::Unknown | Cause::LostZeros,
            } if found < expected => Self::Length {
                found,
                cause: Cause::CutOff,
            },
            other => other,
        }
    }

    pub fn code(&self) -> Code {
        match self {
            Self::Syntax(_) | Self::FieldCount { .. } | Self::Missing | Self::Unanswered => {
                Code::BadRecord
            }
            Self::Rules(_) => Code::BadRules,
            Self::TooLong(code) => *code,
            Self::Length { .. }
            | Self::NoOrder { .. }
            | Self::MarksLength(_)
            | Self::StatedSize(_)
            | Self::WithinText
            | Self::NoGrid(_)
            | Self::Unmatched { .. }
            | Self::RowCount { .. }
            | Self::RowLength { .. } => Code::BadLength,
            Self::Symbol { .. } | Self::Mark { .. } | Self::MarkCount { .. } => Code::BadSymbol,
        }
    }

    pub fn is_empty_line(&self) -> bool {
        matches!(self, Self::Length { found: 0, .. })
    }

    pub fn hides_grid(&self) -> bool {
        matches!(self, Self::WithinText | Self::Unmatched { has_grid: true })
    }

    /// The cell at fault, if it is one cell.
    pub fn cell(&self) -> Option<usize> {
        match self {
            Self::Symbol { index, .. }
            | Self::Mark { index, .. }
            | Self::MarkCount { index, .. } => Some(*index),
            _ => None,
        }
    }

    /// `subject` is "puzzle" or "solution".
    pub fn message(&self, subject: &str, shape: Shape, alphabet: &Alphabet) -> String {
        let (order, cells) = (shape.order(), shape.cell_count());
        // A solution has the order of its puzzle in any case.
        let mixed_hint = |other: Option<usize>| {
            let is_shape = |&order: &usize| order > 2 && Shape::new(shape.kind(), order).is_ok();
            match other.filter(is_shape) {
                Some(_) if subject == "puzzle" => "; --size mixed reads a file of several orders",
                _ => "",
            }
        };
        match self {
            Self::Syntax(cause) => (*cause).to_owned(),
            Self::FieldCount { found, expected } => {
                format!("the row has {found} fields, expected {expected}")
            }
            Self::Rules(flaw) => flaw.to_string(),
            Self::Missing => format!("the {subject} is missing"),
            Self::TooLong(_) => "the record is longer than the limit of 1 MiB".to_owned(),
            Self::Length { found: 0, .. } => {
                format!("the {subject} is empty, expected {cells} cells")
            }
            Self::Length {
                cause: Cause::Number(text),
                ..
            } => format!(
                "the {subject} is the number {}: a spreadsheet has changed it; export the column again as text",
                text.quoted()
            ),
            Self::Length {
                cause: Cause::NotCells(text),
                ..
            } => {
                format!(
                    "expected a {subject} of {cells} cells, found the text {}",
                    text.quoted()
                )
            }
            Self::Length { found, cause } => {
                let hint = match cause {
                    Cause::LostZeros => {
                        "; a spreadsheet or pandas may have read it as a number and dropped its leading zeros, which --restore-zeros puts back"
                    }
                    Cause::CutOff => "; the file seems to be cut off",
                    _ if found % cells == 0 => "; a line end may be missing",
                    _ => "",
                };
                let mixed = mixed_hint(square_side(*found));
                format!("the {subject} has {found} cells, expected {cells}{hint}{mixed}")
            }
            Self::NoOrder { found } => {
                format!(
                    "the {subject} has {found} cells, which is no {} grid of any order",
                    shape.kind()
                )
            }
            Self::MarksLength(found) => format!(
                "the pencil marks have {found} characters, expected {}",
                order * cells
            ),
            Self::StatedSize(size) => {
                format!(
                    "the {subject} has order {order}, but its size field says {}",
                    size.quoted()
                )
            }
            Self::WithinText => {
                format!("the {subject} stands within other text, where only --extract reads it")
            }
            Self::NoGrid(what) => format!("the text of the {subject} has {what}"),
            Self::Unmatched { .. } => {
                format!("--extract-pattern matches nothing in the text of the {subject}")
            }
            Self::Unanswered => "the puzzle has no answer".to_owned(),
            Self::RowCount { found, width } => {
                let mixed = mixed_hint(Some(*found).filter(|_| found == width));
                format!("the {subject} has {found} rows, expected {order}{mixed}")
            }
            Self::RowLength { row, found } => {
                let mixed =
                    mixed_hint(Some(*found).filter(|found| *row == 0 && found.abs_diff(order) > 1));
                format!(
                    "row {} of the {subject} has {found} cells, expected {order}{mixed}",
                    row + 1
                )
            }
            Self::Symbol { index, text } => format!(
                "{} at {} of the {subject} is neither a symbol ({}) nor a blank",
                text.quoted(),
                shape.cell(*index),
                alphabet.summary()
            ),
            Self::Mark { index, text } => format!(
                "{} in a channel of {} of the one-hot {subject} is neither 0 nor 1",
                text.quoted(),
                shape.cell(*index)
            ),
            Self::MarkCount { index, count } => format!(
                "{} of the one-hot {subject} has {count} marks, expected at most one",
                shape.cell(*index)
            ),
        }
    }
}
