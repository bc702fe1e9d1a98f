//! `--extract`: the grid within a prompt or a reply.
//!
//! ```text
//! literal   takes lists, objects and quoted strings apart
//! turns     finds the last turn of the user, or the reply to it
//! marked    finds what the last <answer> or \boxed{} holds
//! tokens    cuts text into cells, punctuation and prose
//! rows      joins those into runs of rows
//! grids     says which rows of a run are whole grids
//! ```
//!
//! The choice of a grid looks at its place and its form, and never at whether it is right. Each
//! step passes over the text a bounded number of times.

mod grids;
pub(super) mod literal;
mod marked;
mod rows;
#[cfg(test)]
mod tests;
mod tokens;
pub(super) mod turns;

use bumpalo::Bump;
use regex::bytes::Regex;

use super::limits::MAX_RECORD_BYTES;
use super::notation::{Defect, Value};
use super::text::{is_digits_and_dots, is_prose};
use crate::finding::Code;
use crate::grid::{GridOptions, Shape};
use grids::{Grid, Part};
use tokens::Symbols;

/// The orders that are tried where none is known. A row of 16 cells is also a grid of order 4, so
/// the larger come first.
const ORDERS: std::ops::RangeInclusive<usize> = 4..=25;

/// The end of a text that is searched first. Most replies close with their grid.
const FIRST_WINDOW: usize = 384;

const SEVERAL: &str = "several grids, or extra cells, in its answer tag";

/// Which grid of a text is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextRole {
    /// The last one with a blank, in the last turn of the user.
    Prompt,
    /// The one in the last answer tag, or else the last one.
    Reply,
    /// The same, in a text that has the prompt too.
    ReplyAfterPrompt,
}

/// What the options say about grids within text.
#[derive(Clone, Debug)]
pub(crate) struct Extractor {
    grid: GridOptions,
    symbols: Symbols,
    pattern: Option<Regex>,
}

/// What a search has come to.
enum Found {
    Grid(Grid),
    /// There are rows, but no grid that counts.
    Fault(&'static str),
    Nothing,
}

impl Extractor {
    pub fn new(grid: &GridOptions, pattern: Option<Regex>) -> Self {
        Self {
            grid: grid.clone(),
            symbols: Symbols::new(grid),
            pattern,
        }
    }

    pub(super) fn has_pattern(&self) -> bool {
        self.pattern.is_some()
    }

    /// The grid that a field stands for, as a list of its cells. A value that is no prose and has
    /// no such grid comes back, to be read as it would be otherwise. Without an order, any will do.
    pub(super) fn apply<'a>(
        &self,
        value: Value<'a>,
        role: TextRole,
        order: Option<usize>,
        arena: &'a Bump,
    ) -> Result<Value<'a>, Defect> {
        if value.text().len() > MAX_RECORD_BYTES {
            return Err(Defect::TooLong(Code::BadRecord));
        }
        let has_pattern = role != TextRole::Prompt && self.pattern.is_some();
        if !has_pattern && is_digits_and_dots(value.text()) {
            return Ok(value);
        }
        let value = turns::choose(value, role, arena)?;
        let text = value.text();
        let marked = match (role, &self.pattern) {
            (TextRole::Prompt, _) => None,
            (_, None) => marked::last(text),
            (_, Some(pattern)) => Some(marked::last_match(text, pattern).ok_or_else(|| {
                let found = order.map(|order| self.last_grid(text, role, order));
                Defect::Unmatched {
                    has_grid: matches!(found, Some(Found::Grid(_))),
                }
            })?),
        };
        let search = |text: &[u8], order| match marked {
            Some(_) => self.only_grid(text, order),
            None => self.last_grid(text, role, order),
        };
        let part = marked.unwrap_or(text);
        let found = match order {
            Some(order) => search(part, order),
            None => self.at_any_order(part, search),
        };
        match (found, marked) {
            (Found::Grid(grid), _) => Ok(Value::List(grid.write(arena))),
            (Found::Fault(cause), _) => Err(Defect::NoGrid(cause)),
            (Found::Nothing, Some(_)) if is_prose(part) => {
                Err(Defect::NoGrid("no grid in its answer tag"))
            }
            (Found::Nothing, Some(_)) => Ok(Value::Text(part)),
            (Found::Nothing, None) if !is_prose(text) => Ok(value),
            (Found::Nothing, None) if role == TextRole::Prompt => {
                Err(Defect::NoGrid("no whole grid with a blank"))
            }
            (Found::Nothing, None) => Err(Defect::NoGrid("no whole grid")),
        }
    }

    /// Whether a text or a chat is a prompt with a puzzle, and more than a bare grid.
    pub(super) fn has_puzzle_in_prose(&self, text: &[u8]) -> bool {
        let arena = Bump::new();
        let found = || self.apply(Value::Text(text), TextRole::Prompt, self.grid.size, &arena);
        text.iter().any(u8::is_ascii_lowercase) && matches!(found(), Ok(Value::List(_)))
    }

    /// The grid that ends last, of those whose symbols fit their order.
    fn at_any_order(&self, mut text: &[u8], search: impl Fn(&[u8], usize) -> Found) -> Found {
        let classic = Shape::CLASSIC.order();
        let others = ORDERS.rev().filter(|&order| order != classic);
        let mut last = Found::Nothing;
        for order in [classic].into_iter().chain(others) {
            if order * order <= text.len()
                && Shape::new(self.grid.kind, order).is_ok()
                && let Found::Grid(grid) = search(text, order)
                && (order == classic || grid.fits_its_order())
            {
                text = &text[text.len() - grid.bytes_after..];
                last = Found::Grid(grid);
            }
        }
        last
    }

    /// In an answer tag, whatever else looks like cells could be a second guess.
    fn only_grid(&self, text: &[u8], order: usize) -> Found {
        let (mut found, mut count) = (Found::Nothing, 0);
        grids::for_each(text, order, 0, &self.symbols, |part, _| {
            count += 1;
            found = match part {
                _ if count > 1 => Found::Fault(SEVERAL),
                Part::Grid(grid) => Found::Grid(grid),
                Part::Rest { .. } => Found::Fault("no whole grid in its answer tag"),
            };
        });
        match found {
            // Glued to a word, a second grid would pass for prose.
            Found::Grid(grid) if count_digits(text) >= grid.digits() + order * order => {
                Found::Fault(SEVERAL)
            }
            found => found,
        }
    }

    /// Searches ever more of the text's end.
    fn last_grid(&self, text: &[u8], role: TextRole, order: usize) -> Found {
        let mut window = FIRST_WINDOW;
        loop {
            let before = &text[..text.len().saturating_sub(window)];
            let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
            let (mut last, least) = (Last::Nothing, grids::most_of_a_grid(order));
            let take = |part, follows_prose| {
                // Without prose before it, its run may have begun before the window.
                if start == 0 || follows_prose {
                    last.take(part, role, &self.symbols);
                }
            };
            grids::for_each(&text[start..], order, least, &self.symbols, take);
            // An example further up must not be taken in place of the puzzle.
            match last {
                Last::Solved { bytes_after, .. }
                    if count_digits(&text[text.len() - bytes_after..]) + 1 >= 2 * order =>
                {
                    return Found::Fault("a solved example, and then no whole grid");
                }
                Last::Grid(grid) | Last::Solved { puzzle: grid, .. } => return Found::Grid(grid),
                Last::Damaged if is_prose(text) => {
                    return Found::Fault("a last grid with too many or too few cells");
                }
                Last::Damaged => return Found::Nothing,
                Last::Nothing if start == 0 => return Found::Nothing,
                Last::Nothing => window = (text.len() - start) * 8,
            }
        }
    }
}

/// The last part so far that could be the one that counts.
#[derive(Default)]
enum Last {
    #[default]
    Nothing,
    Grid(Grid),
    /// A puzzle that its solution follows. It is an example, if clues enough for another come later.
    Solved {
        puzzle: Grid,
        bytes_after: usize,
    },
    /// Most of a puzzle.
    Damaged,
}

impl Last {
    fn take(&mut self, part: Part, role: TextRole, symbols: &Symbols) {
        let is_prompt = role == TextRole::Prompt;
        *self = match (part, std::mem::take(self)) {
            (Part::Grid(grid), _) if !is_prompt || grid.is_puzzle(symbols) => Self::Grid(grid),
            (Part::Grid(grid), Self::Grid(puzzle)) if grid.completes(&puzzle) => Self::Solved {
                puzzle,
                bytes_after: grid.bytes_after,
            },
            (Part::Rest { is_most_of_puzzle }, _) if is_most_of_puzzle && is_prompt => {
                Self::Damaged
            }
            (_, last) => last,
        };
    }
}

/// Those from 1 to 9.
fn count_digits(text: &[u8]) -> usize {
    text.iter()
        .filter(|byte| matches!(byte, b'1'..=b'9'))
        .count()
}
