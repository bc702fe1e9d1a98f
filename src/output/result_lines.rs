//! `solve`, `rate` and `canon`: one line of text for each record, in order.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::ControlFlow;

use super::default_symbols::DefaultSymbols;
use crate::analysis::{Detail, GridColumn, Request, Results};
use crate::engine::{Ending, Event, Flow, Source};
use crate::finding::{Code, Codes, Warning};
use crate::rate::Difficulty;
use crate::support::error::{Error, Result};
use crate::support::spares::{Buffer, Spares};

/// The column of grids that was asked for, and what writes one of them as a line.
pub(crate) fn grid_column<'r>(
    request: &Request,
    results: &'r Results,
    source: &'r Source,
) -> (&'r GridColumn, impl FnMut(&[u8], &mut Vec<u8>) + use<'r>) {
    let are_keys = request.keys.is_some();
    let (mut default_symbols, mut own) = (DefaultSymbols::default(), BTreeMap::new());
    let write = move |cells: &[u8], out: &mut Vec<u8>| {
        if are_keys {
            return default_symbols.write(cells, out);
        }
        let dotted = || source.description.notation.of_grid(cells).alphabet.dotted();
        own.entry(cells.len())
            .or_insert_with(dotted)
            .write(cells, out);
    };
    (
        if are_keys {
            &results.keys
        } else {
            &results.solutions
        },
        write,
    )
}

/// The lines of one piece.
pub(crate) struct ResultLines {
    text: Buffer,
    without_result: u64,
}

impl ResultLines {
    /// A count, a rating or a grid for each record, or else the code that stands in the way.
    pub fn new(request: &Request, results: &Results, source: &Source, spares: &Spares) -> Self {
        let (grids, mut write_grid) = grid_column(request, results, source);
        let (mut text, mut without_result, mut grids) = (spares.take(), 0, grids.iter());
        text.clear();
        // A puzzle with a conflict has a number of solutions.
        let obstacles = match request.counts {
            Some(_) => !Codes::CONFLICTS,
            None => !Codes::NONE,
        };
        let mut steps = results.steps.iter();
        for (index, &codes) in results.verdicts.codes.iter().enumerate() {
            match (grids.next().flatten(), (codes & obstacles).iter().next()) {
                (Some(cells), _) => write_grid(cells, &mut text),
                (None, None) => match results.difficulties.get(index).copied().flatten() {
                    Some(difficulty) => {
                        write_difficulty(difficulty, request, steps.next(), &mut text)
                    }
                    None => drop(write!(text, "{}", results.counts[index])),
                },
                (None, Some(code)) => {
                    text.extend(code.name().as_bytes());
                    without_result += 1;
                }
            }
            text.push(b'\n');
        }
        Self {
            text,
            without_result,
        }
    }
}

/// Steps follow on indented lines.
fn write_difficulty(
    difficulty: Difficulty,
    request: &Request,
    steps: Option<&Vec<String>>,
    text: &mut Vec<u8>,
) {
    drop(match request.difficulties {
        Some(Detail::Rating) => write!(text, "{}", difficulty.rating),
        _ => write!(text, "{difficulty} {}", difficulty.hardest),
    });
    for step in steps.into_iter().flatten() {
        drop(write!(text, "\n  {step}"));
    }
}

/// All that such a run has to say besides its lines.
#[derive(Debug, Default)]
pub(crate) struct ResultSummary {
    /// The records that got a finding's code instead.
    pub without_result: u64,
    /// Inputs whose count line is wrong, each as a finding's text.
    pub miscounts: Vec<String>,
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
    pub errors: Vec<Error>,
}

impl ResultSummary {
    pub fn take(
        &mut self,
        event: Event<ResultLines>,
        write: impl FnOnce(&[u8]) -> Result<()>,
    ) -> Flow {
        match event {
            Event::Remarks(remarks) => {
                self.notes.extend(remarks.notes);
                self.warnings.extend(remarks.warnings);
            }
            Event::Failure(error) => self.errors.push(error),
            Event::Begin(_) => {}
            Event::Piece(lines, _) => {
                self.without_result += lines.without_result;
                if let Err(error) = write(&lines.text) {
                    return ControlFlow::Break(Err(error));
                }
            }
            Event::End(ending) => self.end(ending),
        }
        ControlFlow::Continue(())
    }

    fn end(&mut self, ending: Ending) {
        let (name, miscount) = (&ending.source.name, ending.miscount());
        self.warnings.extend(ending.remarks.warnings);
        if let Some(error) = ending.error {
            return self.errors.push(error);
        }
        // A skipped line shifts the results against the input's lines, so it must be told.
        let notes = ending.remarks.notes.iter();
        self.notes
            .extend(notes.map(|note| format!("{name}: {note}")));
        (self.miscounts)
            .extend(miscount.map(|text| format!("{name}: {}: {text}", Code::RecordCount)));
    }
}
