//! `solve` and `canon`: one line of text for each record, in order.

use std::io::Write;
use std::ops::ControlFlow;

use super::scan::scan;
use super::{Corpus, Demands, Event, Job, Source, Task, Watcher};
use crate::check::{Answer, Answerer, Question};
use crate::finding::Code;
use crate::grid::Alphabet;
use crate::input::{Batch, Input, Leftovers, ReadOptions};
use crate::support::error::{Error, Result};
use crate::support::pool::Pool;

/// How a run of answers ended.
#[derive(Debug, Default)]
pub(crate) struct Answered {
    /// The records that got a finding's code instead.
    pub unanswered: u64,
    /// Inputs whose count line is wrong, each as a finding's text.
    pub miscounts: Vec<String>,
    pub notes: Vec<String>,
    pub errors: Vec<Error>,
}

impl Answered {
    /// A skipped line shifts the answers against the input's lines, so it must be told.
    fn close(&mut self, source: &Source, records: u64, skipped: &Leftovers) {
        let notes = source
            .description
            .skipped
            .iter()
            .cloned()
            .chain(skipped.notes());
        self.notes
            .extend(notes.map(|note| format!("{}: {note}", source.name)));
        let miscount = source.miscount(records);
        self.miscounts
            .extend(miscount.map(|text| format!("{}: {}: {text}", source.name, Code::RecordCount)));
    }
}

#[derive(Default)]
struct Lines {
    text: Vec<u8>,
    records: u64,
    unanswered: u64,
}

struct AnswerJob(Question);

impl Job for AnswerJob {
    type Worker = (Answerer, Alphabet);
    type Output = Lines;

    fn new_worker(&self, source: &Source) -> Result<Self::Worker> {
        let notation = &source.description.notation;
        // Minlex forms are compared across files, so they never take on a file's symbols.
        let alphabet = match self.0 {
            Question::Minlex => Alphabet::from_options(notation.shape.order(), None, None)?,
            _ => notation.alphabet.dotted(),
        };
        Ok((Answerer::new(self.0, notation)?, alphabet))
    }

    fn new_output(&self, _: &Source) -> Self::Output {
        Default::default()
    }

    fn process(
        &self,
        (answerer, alphabet): &mut Self::Worker,
        batch: &Batch<'_>,
        Lines {
            text,
            records,
            unanswered,
        }: &mut Lines,
    ) {
        *records += batch.len() as u64;
        answerer.answer(batch, |answer| {
            match answer {
                Answer::Grid(cells) => alphabet.write(cells, text),
                Answer::Count(count) => drop(write!(text, "{count}")),
                Answer::None(code) => {
                    text.extend(code.name().as_bytes());
                    *unanswered += 1;
                }
            }
            text.push(b'\n');
        });
    }

    fn demands(&self) -> Demands {
        Demands {
            is_heavy: true,
            needs_raw: false,
        }
    }
}

/// Hands the lines to `write`, some at a time.
pub(crate) fn write_answers(
    question: Question,
    inputs: Vec<Input<'_>>,
    corpus: &Corpus,
    watcher: Watcher<'_>,
    write: &mut (dyn FnMut(&[u8]) -> Result<()> + Send),
) -> Result<Answered> {
    let mut answered = Answered::default();
    let options = ReadOptions {
        solution_column: crate::settings::SolutionColumn::Off,
        ..corpus.read.clone()
    };
    let tasks = Task::all(corpus.list(inputs, &mut answered.notes)?, options);
    Task::refuse_shared_stdin(&tasks)?;
    let (mut current, mut records, mut skipped) = (None, 0, Leftovers::default());
    scan(
        &AnswerJob(question),
        tasks,
        corpus,
        &Pool::new(corpus.threads)?,
        watcher,
        |event| {
            match event {
                Event::Begin(source) => {
                    (current, records, skipped) = (Some(source), 0, Leftovers::default())
                }
                Event::Piece(lines, extent) => {
                    answered.unanswered += lines.unanswered;
                    records += lines.records;
                    skipped.merge(extent.leftovers);
                    if let Err(error) = write(&lines.text) {
                        return ControlFlow::Break(Err(error));
                    }
                }
                Event::Unreadable(error) | Event::End(Some(error)) => answered.errors.push(error),
                Event::End(None) => current
                    .iter()
                    .for_each(|source| answered.close(source, records, &skipped)),
            }
            ControlFlow::Continue(())
        },
    )?;
    Ok(answered)
}
