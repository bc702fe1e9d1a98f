//! What a document holds besides its array of records.

use std::io;
use std::sync::Arc;

use super::leaves::{has_grid, leaves};
use super::lines::is_json_filler;
use super::selector::{Step, dotted};
use super::syntax::{Scanner, content};
use crate::input::limits::refusal;
use crate::input::notation::Notation;
use crate::input::schema::{Leftover, Leftovers, Sketcher, names};
use crate::input::text::{lines, trim};

pub(super) struct Shell {
    /// The document up to the array's `[`.
    pub opening: Vec<u8>,
    pub sketcher: Sketcher,
    pub notation: Arc<Notation>,
    /// Whether the records may be the solutions of puzzles that stand elsewhere.
    pub may_be_solutions: bool,
}

impl Shell {
    /// `rest` is all that follows the array. It must close the document.
    pub fn judge(&self, rest: &[u8]) -> io::Result<Leftovers> {
        let shell = [&self.opening, &b"]"[..], rest].concat();
        let (mut scanner, mut leftovers) = (Scanner::new(&shell), Leftovers::default());
        let value = scanner
            .value()
            .map_err(|_| refusal("the JSON document is cut off or broken after its records"))?;
        for (path, value) in leaves(&self.sketcher, value, usize::MAX) {
            if has_grid(&self.sketcher, value) {
                return Err(refusal(format_args!(
                    "{} holds grids outside the array of records; write each array to a file of its own",
                    dotted(&path)
                )));
            }
            // The items of an array are one field: `test` stands for `test.1`, `test.2` and so on.
            let is_item = |step: &Step| matches!(step, Step::Index(_));
            let name = Some(dotted(&path)).filter(|name| names::grid_field(name).is_some());
            let name =
                name.unwrap_or_else(|| dotted(path.split(is_item).next().unwrap_or_default()));
            let field = Leftover::Field {
                name: &name,
                text: &content(value),
                checked: Default::default(),
            };
            leftovers.add(field, None, &self.notation);
        }
        if let Some(field) = leftovers
            .unchecked_field()
            .filter(|_| self.may_be_solutions)
        {
            return Err(refusal(format_args!(
                "the records seem to be solutions, and {field} to hold the puzzles; write each array to a file of its own"
            )));
        }
        for text in lines(&shell[scanner.position..]).map(|line| trim(line.content)) {
            if !is_json_filler(text) {
                return Err(refusal(
                    "more text follows the JSON document; for one value a line, give --input-format jsonl",
                ));
            }
            leftovers.add(
                Leftover::Comment {
                    text,
                    is_row: false,
                },
                None,
                &self.notation,
            );
        }
        Ok(leftovers)
    }
}
