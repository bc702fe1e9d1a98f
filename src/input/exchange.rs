//! One puzzle with one answer, read by themselves. The answer has no say in how either is read.

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::extract::{Extractor, TextRole};
use super::notation::{Notation, Parsed, Style, Value};
use super::options::ReadOptions;
use super::record::Record;
use super::schema::{self, Fields};

/// A value as a caller has it.
#[derive(Clone, Copy)]
pub enum Written<'a> {
    /// A string.
    Text(&'a [u8]),
    /// Anything else, as JSON.
    Json(&'a [u8]),
}

impl<'a> From<Written<'a>> for Value<'a> {
    fn from(written: Written<'a>) -> Self {
        match written {
            Written::Json(object @ [b'{', ..]) => Self::Other(object),
            Written::Json(text) => Self::List(text),
            Written::Text(text) => Self::Text(text),
        }
    }
}

pub(crate) struct Exchanges {
    options: ReadOptions,
    /// Where the options give it.
    order: Option<usize>,
    extractor: Option<Arc<Extractor>>,
    /// For 9×9 puzzles in digits, unless the options may mean something else.
    pub classic: Option<Arc<Notation>>,
}

pub(crate) struct Exchange<'a> {
    pub notation: Arc<Notation>,
    pub puzzle: Parsed<'a>,
    /// Those of a game id, or pencil marks.
    pub rules: &'a [u8],
    pub answer: Parsed<'a>,
}

impl Exchanges {
    pub fn new(mut options: ReadOptions) -> Self {
        let (classic, grid, order) = (Notation::classic(), &options.grid, options.order());
        let is_plain = grid.symbols.is_none()
            && grid.blank.is_none()
            && grid
                .shape_of_order(9)
                .is_ok_and(|shape| shape == classic.shape)
            && order.is_none_or(|order| order == 9);
        Self {
            order,
            extractor: options.extractor.take(),
            classic: is_plain.then(|| classic.into()),
            options,
        }
    }

    /// Fails only for a puzzle that cannot be read under the options.
    pub fn read<'a>(
        &self,
        puzzle: Written<'a>,
        answer: Written<'a>,
        arena: &'a Bump,
    ) -> io::Result<Exchange<'a>> {
        let classic = |text: &[u8]| {
            self.classic
                .clone()
                .filter(|notation| notation.is_plain(text))
        };
        let extract =
            |written: Written<'a>, role, order| match (&self.extractor, Value::from(written)) {
                (Some(extractor), value) => extractor.apply(value, role, order, arena),
                (_, value) => Ok(value),
            };
        let puzzle = extract(puzzle, TextRole::Prompt, self.order);
        let text = puzzle.as_ref().map_or(&[][..], Value::text);
        let (notation, style) = match classic(text) {
            Some(notation) => (notation, Style::Plain),
            None => {
                let plan = schema::choose(&Fields::of_grids([text].into_iter()), &self.options)?;
                (plan.notation, plan.puzzle.style)
            }
        };
        let answer = extract(answer, TextRole::Reply, Some(notation.shape.order()));
        let mut record = Record::new(
            0,
            &[],
            puzzle.and_then(|value| value.grid(&notation, style, arena)),
        );
        record.add_written_rules(text, style, &notation, arena);
        Ok(Exchange {
            puzzle: record.puzzle,
            rules: record.rules,
            answer: answer.and_then(|value| value.grid(&notation, Style::Separated, arena)),
            notation,
        })
    }
}
