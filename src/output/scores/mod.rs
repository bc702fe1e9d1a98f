//! The sink of `score`: how many puzzles a solver or a model has answered correctly.

mod answer_rows;
mod samples;

use std::sync::Arc;

use super::Tally;
use super::groups::Groups;
use crate::analysis::{Grade, Results};
use crate::engine::{Ending, Event, Source, Span};
use crate::finding::{Codes, Place, Warning, WarningCode};
use crate::settings::Plan;
use crate::support::error::{Error, Result};
use answer_rows::{AnswerRows, Row};
use samples::{Samples, Seen, Tries};

/// The point of the normal distribution that leaves 2.5% above it.
const Z_95: f64 = 1.959_963_984_540_054;

/// The figures of a whole collection or of one group. All but `samples` count each puzzle's first answer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Score {
    /// The valid records are the solved ones.
    pub tally: Tally,
    pub blanks: u64,
    pub right_blanks: u64,
    pub samples: Samples,
}

impl Score {
    /// An answer, with those that its puzzle had before.
    fn add(&mut self, (grade, &before): (&Grade, &Tries)) {
        if grade.is_answered {
            self.samples.add(before, grade.is_solved());
        }
        if before.all == 0 {
            self.tally.add_records(grade.codes, 1);
            self.blanks += u64::from(grade.blanks);
            self.right_blanks += u64::from(grade.right_blanks);
        }
    }

    pub fn pass_at(&self) -> Vec<f64> {
        self.samples.pass_at(self.tally.totals.records)
    }

    /// Wilson's 95% interval for the share that is solved.
    pub fn solved_interval(&self) -> [f64; 2] {
        let (all, solved) = (
            self.tally.totals.records as f64,
            self.tally.totals.valid as f64,
        );
        // From either side, so that none solved gives exactly 0, and all exactly 1.
        let lower = |count: f64| {
            let spread = (count * (all - count) / all.max(1.0) + Z_95 * Z_95 / 4.0).sqrt();
            count * count / all.max(1.0) / (count + Z_95 * Z_95 / 2.0 + Z_95 * spread)
        };
        [lower(solved), 1.0 - lower(all - solved)]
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
    /// Its records so far. The samples in a list are one.
    records: u64,
    /// Those of them that repeat an id.
    repeats: u64,
    has_pattern: bool,
    seen: Seen,
    rows: Option<AnswerRows>,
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
    pub fn new(plan: &Plan) -> Result<Self> {
        Ok(Self {
            rows: plan
                .results
                .as_deref()
                .map(AnswerRows::create)
                .transpose()?,
            has_pattern: plan.pattern.is_some(),
            ..Self::default()
        })
    }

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
        let (mut tries, mut rows) = (Vec::with_capacity(results.grades.len()), Vec::new());
        for (index, grade) in results.grades.iter().enumerate() {
            self.records += u64::from(!grade.is_sample);
            let (id, record) = (results.ids.get(index), self.records);
            // What stands in for a missing answer is no try, and so belongs with no other.
            let key = id.filter(|_| grade.is_answered);
            let before = self.seen.add(key, grade.is_sample, grade.is_solved())?;
            self.scores.overall.add((grade, &before));
            self.repeats += u64::from(before.all > 0 && !grade.is_sample);
            tries.push(before);
            rows.extend((self.rows.is_some()).then(|| Row::new(record, id.map(|id| id.0), grade)));

            let place = || Place {
                record: Some(record),
                ..span.place(source, index as u32, results.lines[index])
            };
            if grade.codes.meets(Codes::MALFORMED) && before.all == 0 {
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
        (self.groups).add(
            &results.groups,
            results.grades.iter().zip(&tries),
            Score::add,
        );
        self.rows.as_mut().map_or(Ok(()), |file| file.write(&rows))
    }

    fn end(&mut self, ending: Ending) -> Result<()> {
        let records = std::mem::take(&mut self.records);
        let ending = Ending { records, ..ending };
        let (source, miscount) = (&ending.source, ending.miscount());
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
        if let repeats @ 1.. = std::mem::take(&mut self.repeats) {
            notes.push(format!(
                "records that repeat an id and its puzzle, and so are further samples: {repeats}"
            ));
        }
        (self.scores.notes).push(format!("{}: {}", source.name, notes.join("; ")));

        let puzzles = "malformed puzzles, which count as unsolved";
        let answers = match self.has_pattern {
            true => {
                "answers with a grid where --extract-pattern matches nothing, which count as wrong"
            }
            false => {
                "answers with a grid within other text, which count as wrong without --extract"
            }
        };
        let unread = [
            (self.unread_puzzles).warning(WarningCode::UnreadPuzzles, puzzles),
            (self.unread_answers).warning(WarningCode::UnreadAnswers, answers),
        ];
        self.scores.warnings.extend(ending.remarks.warnings);
        self.scores.warnings.extend(unread.into_iter().flatten());
        Ok(())
    }

    /// The figures, and whether the file of `--results` is in place and `--strict` accepts them.
    pub fn finish(mut self, plan: &Plan) -> (Scores, Result<()>) {
        self.scores.groups = plan.group_by.is_some().then(|| self.groups.into_sorted());
        let accepted = plan.weigh(&mut self.scores.warnings);
        let written = self.rows.map_or(Ok(()), AnswerRows::commit);
        (self.scores, written.and(accepted))
    }
}
