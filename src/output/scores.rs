//! The sink of `score`: how many puzzles a solver or a model has answered correctly.

use std::sync::Arc;

use super::Tally;
use super::groups::Groups;
use crate::analysis::{Grade, Results};
use crate::engine::{Ending, Event, Source, Span};
use crate::finding::{Codes, Place, Warning, WarningCode};
use crate::settings::Plan;
use crate::support::error::{Error, Result};

/// The figures of a whole collection or of one group.
#[derive(Clone, Debug, Default)]
pub(crate) struct Score {
    /// The valid records are the solved ones.
    pub tally: Tally,
    pub blanks: u64,
    pub right_blanks: u64,
}

impl Score {
    fn add(&mut self, (&codes, grade): (&Codes, &Grade)) {
        // A conflict among the clues shows as a fault of any answer.
        self.tally.add_records(codes & !Codes::CONFLICTS, 1);
        self.blanks += u64::from(grade.blanks);
        self.right_blanks += u64::from(grade.right_blanks);
    }

    pub fn solved_share(&self) -> f64 {
        self.tally.totals.valid as f64 / self.tally.totals.records.max(1) as f64
    }

    /// Where no puzzle has a blank, the share that is solved.
    pub fn blank_accuracy(&self) -> f64 {
        if self.blanks == 0 {
            self.solved_share()
        } else {
            self.right_blanks as f64 / self.blanks as f64
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Scores {
    pub overall: Score,
    pub groups: Option<Vec<(String, Score)>>,
    pub notes: Vec<String>,
    pub warnings: Vec<Warning>,
}

#[derive(Default)]
pub(crate) struct ScoresBuilder {
    scores: Scores,
    groups: Groups<Score>,
    /// The input that is being read, and its records that could not be graded as they are meant.
    source: Option<Arc<Source>>,
    unread_puzzles: Unread,
    unread_answers: Unread,
}

/// How many records, and where the first one is.
#[derive(Default)]
struct Unread(u64, Place);

impl Unread {
    fn add(&mut self, place: impl FnOnce() -> Place) {
        if self.0 == 0 {
            self.1 = place();
        }
        self.0 += 1;
    }

    /// Empties the count, too.
    fn warning(&mut self, code: WarningCode, what: &str) -> Option<Warning> {
        let Self(count, first) = std::mem::take(self);
        Some(Warning {
            message: format!("{what}: {count}, the first in record {}", first.record?),
            path: first.path,
            line: first.line,
            code,
        })
    }
}

impl ScoresBuilder {
    /// Figures for a part of the records would mislead, so any failure to read is an error.
    pub fn take(&mut self, event: Event<Results>) -> Result<()> {
        match event {
            Event::Remarks(remarks) => {
                self.scores.notes.extend(remarks.notes);
                self.scores.warnings.extend(remarks.warnings);
            }
            Event::Failure(error) => return Err(error),
            Event::Begin(source) => self.source = Some(source),
            Event::Piece(results, span) => self.add_piece(&results, &span)?,
            Event::End(ending) => self.end(ending)?,
        }
        Ok(())
    }

    fn add_piece(&mut self, results: &Results, span: &Span) -> Result<()> {
        let source = self.source.as_ref().expect("a piece follows a beginning");
        if !source.description.has_solutions {
            return Err(Error::input(&source.name, "there is no column of answers"));
        }
        let records = results.verdicts.codes.iter().zip(&results.grades);
        self.groups
            .add(&results.groups, records.clone(), Score::add);
        for (index, (codes, grade)) in records.enumerate() {
            self.scores.overall.add((codes, grade));
            let place = || span.place(source, index as u32, results.lines[index]);
            if codes.meets(Codes::MALFORMED) {
                self.unread_puzzles.add(place);
            }
            if grade.hides_grid {
                self.unread_answers.add(|| match &source.partner {
                    Some(answers) => Place {
                        path: Arc::clone(&answers.name),
                        line: None,
                        ..place()
                    },
                    None => place(),
                });
            }
        }
        Ok(())
    }

    fn end(&mut self, ending: Ending) -> Result<()> {
        let (source, records, miscount) = (&ending.source, ending.records, ending.miscount());
        ending.error.map_or(Ok(()), Err)?;
        if let (Some(answers), Some(count)) = (&source.partner, ending.partner_records)
            && count != records
        {
            let message = format!(
                "{} has {records} puzzles, but {count} answers are given",
                source.name
            );
            return Err(Error::input(&answers.name, message));
        }
        let mut notes = [source.description.notes.clone(), ending.remarks.notes].concat();
        notes.extend(miscount);
        (self.scores.notes).push(format!("{}: {}", source.name, notes.join("; ")));

        let puzzles = "malformed puzzles, which count as unsolved";
        let answers = "answers with a grid within other text, which count as wrong";
        let unread = [
            (self.unread_puzzles).warning(WarningCode::UnreadPuzzles, puzzles),
            (self.unread_answers).warning(WarningCode::UnreadAnswers, answers),
        ];
        self.scores.warnings.extend(ending.remarks.warnings);
        self.scores.warnings.extend(unread.into_iter().flatten());
        Ok(())
    }

    /// The figures, and whether `--strict` accepts them.
    pub fn finish(mut self, plan: &Plan) -> (Scores, Result<()>) {
        self.scores.groups = plan.group_by.is_some().then(|| self.groups.into_sorted());
        let accepted = plan.weigh(&mut self.scores.warnings);
        (self.scores, accepted)
    }
}
