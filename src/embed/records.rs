//! The jobs that give a result for each record, in order.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::keys::KeyMaker;
use super::{Options, Source};
use crate::check::{Answer, Answerer, Checks, Judge, Question};
use crate::engine::{self, Corpus, Demands, Job, Task, Watcher, scan_whole};
use crate::finding::{Code, Codes};
use crate::grid::Alphabet;
use crate::input::{Batch, Notation, ReadOptions};
use crate::support::error::{Error, Result};

use crate::rules::Verdicts;

/// The number of solutions of a record that holds no grid.
pub const MALFORMED: i64 = -1;
/// The number of solutions once the budget has run out.
pub const UNDECIDED: i64 = -2;

/// A grid, or none, for each record.
#[derive(Default)]
pub struct Grids {
    /// The grids, back to back: as lines without ends, or as cell values.
    pub bytes: Vec<u8>,
    /// The bytes of each record's grid. 0 where it has none.
    pub lengths: Vec<u32>,
    /// The names of the cell values from 1, where the bytes are those.
    pub symbols: Vec<String>,
}

impl Grids {
    /// Writes the grid in the alphabet, if there is one.
    pub(super) fn push(&mut self, cells: Option<&[u8]>, alphabet: Option<&Alphabet>) {
        let start = self.bytes.len();
        match (cells, alphabet) {
            (Some(cells), Some(alphabet)) => alphabet.write(cells, &mut self.bytes),
            (cells, _) => self.bytes.extend_from_slice(cells.unwrap_or_default()),
        }
        self.lengths.push((self.bytes.len() - start) as u32);
    }

    fn append(&mut self, mut later: Self) {
        self.bytes.append(&mut later.bytes);
        self.lengths.append(&mut later.lengths);
    }
}

pub(super) fn watcher(stop: &AtomicBool) -> Watcher<'_> {
    Watcher {
        stop: Some(stop),
        ..Watcher::default()
    }
}

/// A job that is made of two functions.
struct Work<W, T, N, P>
where
    N: Fn(&Notation) -> Result<W>,
    P: Fn(&mut W, &Batch<'_>, &mut T),
{
    new_worker: N,
    process: P,
    is_heavy: bool,
    types: std::marker::PhantomData<fn(W, T)>,
}

impl<W, T, N, P> Job for Work<W, T, N, P>
where
    T: Default + Send,
    N: Fn(&Notation) -> Result<W> + Sync,
    P: Fn(&mut W, &Batch<'_>, &mut T) + Sync,
{
    type Worker = W;
    type Output = T;

    fn new_worker(&self, source: &engine::Source) -> Result<W> {
        (self.new_worker)(&source.description.notation)
    }

    fn new_output(&self, _: &engine::Source) -> T {
        T::default()
    }

    fn process(&self, worker: &mut W, batch: &Batch<'_>, output: &mut T) {
        (self.process)(worker, batch, output);
    }

    fn demands(&self) -> Demands {
        Demands {
            is_heavy: self.is_heavy,
            needs_raw: false,
        }
    }
}

fn work<W, T: Default + Send>(
    is_heavy: bool,
    new_worker: impl Fn(&Notation) -> Result<W> + Sync,
    process: impl Fn(&mut W, &Batch<'_>, &mut T) + Sync,
) -> impl Job<Output = T> {
    Work {
        new_worker,
        process,
        is_heavy,
        types: std::marker::PhantomData,
    }
}

/// Runs a job on a source, which may be empty, and returns what was settled about it.
fn run_on<J: Job>(
    job: &J,
    source: Source<'_>,
    options: &Options,
    stop: &AtomicBool,
    mut take: impl FnMut(J::Output) + Send,
) -> Result<Arc<engine::Source>> {
    let corpus = Corpus {
        allow_empty: true,
        ..options.checker.corpus.clone()
    };
    let task = Task {
        input: source.into_only_input(options)?,
        options: Arc::new(ReadOptions::clone(&corpus.read)),
        partner: None,
    };
    let mut sources = scan_whole(job, vec![task], &corpus, watcher(stop), |output, _| {
        take(output)
    })?;
    sources.pop().ok_or(Error::Interrupted)
}

/// The name of each code, by its bit in the results of [`judge`].
pub fn code_names() -> Vec<&'static str> {
    Code::ALL.iter().map(|code| code.name()).collect()
}

/// A byte for each record: 1 if it has no finding, or else 0.
pub fn is_valid(source: Source<'_>, options: &Options, stop: &AtomicBool) -> Result<Vec<u8>> {
    let (checks, mut flags) = (&options.checker.checks, Vec::new());
    let job = work(
        checks.needs_solver(),
        |notation| Judge::new(checks, notation),
        |judge, batch, verdicts: &mut Verdicts| judge.judge(batch, verdicts, None),
    );
    run_on(&job, source, options, stop, |verdicts| {
        flags.extend((verdicts.codes.iter()).map(|codes| u8::from(codes.is_empty())));
    })?;
    Ok(flags)
}

/// Each record's codes as bits, and its key if a level of matching is given.
pub fn judge(
    source: Source<'_>,
    options: &Options,
    stop: &AtomicBool,
) -> Result<(Vec<u32>, Grids)> {
    let (checks, level): (&Checks, _) = (&options.checker.checks, options.checker.match_level);
    let job = work(
        checks.needs_solver() || level.is_some(),
        |notation| {
            let key_maker = level.map(|level| KeyMaker::new(level, checks, notation));
            Ok((Judge::new(checks, notation)?, key_maker.transpose()?))
        },
        |(judge, key_maker), batch, (verdicts, keys): &mut (Verdicts, Grids)| {
            let start = verdicts.codes.len();
            judge.judge(batch, verdicts, None);
            if let Some(key_maker) = key_maker {
                key_maker.make(batch, &mut verdicts.codes[start..], keys);
            }
        },
    );
    let (mut codes, mut keys) = (Vec::new(), Grids::default());
    run_on(&job, source, options, stop, |(verdicts, more_keys)| {
        codes.extend_from_slice(bytemuck::cast_slice::<Codes, u32>(&verdicts.codes));
        keys.append(more_keys);
    })?;
    Ok((codes, keys))
}

/// Each record's number of solutions up to `limit`, or [`MALFORMED`] or [`UNDECIDED`].
pub fn count_solutions(
    source: Source<'_>,
    limit: u64,
    options: &Options,
    stop: &AtomicBool,
) -> Result<Vec<i64>> {
    let (budget, mut all) = (options.checker.checks.budget, Vec::new());
    let job = work(
        true,
        |notation| Answerer::new(Question::Count { limit, budget }, notation),
        |answerer, batch, counts: &mut Vec<i64>| {
            answerer.answer(batch, |answer| {
                counts.push(match answer {
                    Answer::Count(count) => count.try_into().unwrap_or(i64::MAX),
                    Answer::None(Code::Undecided) => UNDECIDED,
                    Answer::None(_) | Answer::Grid(_) => MALFORMED,
                });
            });
        },
    );
    run_on(&job, source, options, stop, |counts| all.extend(counts))?;
    Ok(all)
}

/// A solution for each record: as cell values for an array, and else as a line in its symbols.
pub fn solve(source: Source<'_>, options: &Options, stop: &AtomicBool) -> Result<Grids> {
    let (budget, is_text) = (
        options.checker.checks.budget,
        !matches!(source, Source::Array(..)),
    );
    let alphabet = |notation: &Notation| Ok(is_text.then(|| notation.alphabet.dotted()));
    let question = Question::Solution { budget };
    answer(question, alphabet, source, options, stop)
}

/// The minlex form of each record, as a line.
pub fn canonical(source: Source<'_>, options: &Options, stop: &AtomicBool) -> Result<Grids> {
    let alphabet = |notation: &Notation| KeyMaker::alphabet(notation).map(Some);
    answer(Question::Minlex, alphabet, source, options, stop)
}

fn answer(
    question: Question,
    alphabet: impl Fn(&Notation) -> Result<Option<Alphabet>> + Sync,
    source: Source<'_>,
    options: &Options,
    stop: &AtomicBool,
) -> Result<Grids> {
    let job = work(
        true,
        |notation| Ok((Answerer::new(question, notation)?, alphabet(notation)?)),
        |(answerer, alphabet), batch, grids: &mut Grids| {
            answerer.answer(batch, |answer| match answer {
                Answer::Grid(cells) => grids.push(Some(cells), alphabet.as_ref()),
                Answer::Count(_) | Answer::None(_) => grids.push(None, None),
            });
        },
    );
    let mut all = Grids::default();
    let opened = run_on(&job, source, options, stop, |grids| all.append(grids))?;
    let alphabet = &opened.description.notation.alphabet;
    let name = |value| alphabet.name(value).to_owned();
    all.symbols = (1..=alphabet.order() as u8).map(name).collect();
    Ok(all)
}
