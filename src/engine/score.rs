//! `score`: how many of a collection's puzzles a solver or a model has answered correctly.

use super::corpus::Partner;
use super::groups::{GroupColumn, Groups};
use super::{Corpus, Demands, Job, Source, Task, Watcher, scan_whole};
use crate::check::{Grade, Grader, Tally};
use crate::input::{Batch, Input, Purpose, ReadOptions};
use crate::support::error::{Error, Result};

/// Where the answers are: in a column of the puzzles' input, or of a second one.
pub(crate) struct Predictions<'a> {
    pub input: Option<Input<'a>>,
    pub column: Option<String>,
}

/// The figures of a whole collection or of one group.
#[derive(Clone, Debug, Default)]
pub(crate) struct Score {
    /// The valid records are the solved ones.
    pub tally: Tally,
    pub blanks: u64,
    pub right_blanks: u64,
}

impl Score {
    fn add(&mut self, grade: &Grade) {
        self.tally.add_records(grade.codes, 1);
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
    pub warnings: Vec<crate::finding::Warning>,
}

struct ScoreJob;

impl Job for ScoreJob {
    type Worker = Grader;
    type Output = (Vec<Grade>, GroupColumn);

    fn new_worker(&self, source: &Source) -> Result<Grader> {
        match source.description.has_solutions {
            true => Ok(Grader::new(&source.description.notation)),
            false => Err(Error::invalid("there is no column of answers")),
        }
    }

    fn new_output(&self, _: &Source) -> Self::Output {
        Default::default()
    }

    fn process(&self, grader: &mut Grader, batch: &Batch<'_>, (grades, groups): &mut Self::Output) {
        grader.grade(batch, grades);
        groups.extend(&batch.groups);
    }

    fn demands(&self) -> Demands {
        Demands {
            is_heavy: true,
            needs_raw: false,
        }
    }
}

/// `visit` sees each record's grade, in order. Any failure to read fails the call.
pub(crate) fn score<'a>(
    input: Input<'a>,
    predictions: Predictions<'a>,
    corpus: &Corpus,
    watcher: Watcher<'_>,
    visit: &mut (dyn FnMut(&Grade) + Send),
) -> Result<Scores> {
    let (mut scores, name) = (Scores::default(), input.name.clone());
    let (column, partner) = match (predictions.input, predictions.column) {
        (Some(input), column) => (
            "none".to_owned(),
            Some(Partner {
                input,
                column,
                purpose: Purpose::Answers,
            }),
        ),
        (None, Some(column)) => (column, None),
        (None, None) => return Err(Error::invalid("give --predictions or --prediction-column")),
    };
    let options = ReadOptions {
        purpose: Purpose::PuzzlesWithAnswers,
        solution_column: column.as_str().into(),
        ..corpus.read.clone()
    };
    let mut tasks = Task::all(corpus.list(vec![input], &mut scores.notes)?, options);
    let partner_name = partner.as_ref().map(|answers| answers.input.name.clone());
    if let Some(answers) = partner {
        let [task] = &mut tasks[..] else {
            return Err(Error::invalid(
                "--predictions goes with exactly one file of puzzles",
            ));
        };
        task.partner = Some(answers);
    }
    Task::refuse_shared_stdin(&tasks)?;

    let (mut groups, mut answer_count) = (Groups::<Score>::default(), None);
    let sources = scan_whole(
        &ScoreJob,
        tasks,
        corpus,
        watcher,
        |(grades, column), extent| {
            for grade in &grades {
                scores.overall.add(grade);
                visit(grade);
            }
            groups.add(&column, grades.iter(), Score::add);
            answer_count = answer_count.or(extent.partner_count);
        },
    )?;
    for source in &sources {
        let notes = source.description.notes.join("; ");
        scores.notes.push(format!("{}: {notes}", source.name));
    }
    let records = scores.overall.tally.totals.records;
    if let [source] = &sources[..] {
        scores.notes.extend(source.miscount(records));
    }
    if let Some((count, answers)) = answer_count
        .filter(|&count| count != records)
        .zip(partner_name)
    {
        return Err(Error::input(
            &answers,
            format!("{name} has {records} puzzles, but {count} answers are given"),
        ));
    }
    scores.groups = corpus.read.group_by.is_some().then(|| groups.into_sorted());
    Ok(scores)
}
