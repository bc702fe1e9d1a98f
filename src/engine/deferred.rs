//! A check that matches records. No verdict is final until all have been seen, so the pieces wait
//! in a journal, and reach the ledger afterwards with their matches worked in.

use std::iter::Peekable;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::Matching;
use super::check_job::Judged;
use super::ledger::Ledger;
use super::spool::{self, Spool};
use super::{Event, Source, Watcher};
use crate::check::{NO_CLUES, explain_match, match_code};
use crate::dedup::{Found, Matcher, Matches, Origin};
use crate::finding::{Code, Codes};
use crate::grid::Alphabet;
use crate::input::Extent;
use crate::rules::Verdicts;
use crate::support::error::{Error, Result};
use crate::support::pool::Pool;

pub(super) struct Deferred {
    matcher: Matcher,
    journal: Spool,
    /// The checked inputs' events other than pieces, each with the number of pieces before it.
    events: Vec<(u64, Event<Judged>)>,
    pieces: u64,
    /// Every input, with the id of its first record.
    sources: Vec<(u64, Arc<Source>)>,
    next: Origin,
    /// About the references.
    notes: Vec<String>,
    has_reference_failed: bool,
    /// The records of the current input that can be matched.
    keys: u64,
    fail_fast: bool,
    ignored: Codes,
    figures: Matching,
}

impl Deferred {
    pub fn new(
        matcher: Matcher,
        journal: Spool,
        figures: Matching,
        fail_fast: bool,
        ignored: Codes,
    ) -> Self {
        let (events, sources, notes, next) = (
            Vec::new(),
            Vec::new(),
            Vec::new(),
            Origin { id: 0, line: 0 },
        );
        Self {
            matcher,
            journal,
            events,
            pieces: 0,
            sources,
            next,
            notes,
            has_reference_failed: false,
            keys: 0,
            fail_fast,
            ignored,
            figures,
        }
    }

    pub fn is_in_reference(&self) -> bool {
        self.sources
            .last()
            .is_some_and(|(_, source)| source.is_reference)
    }

    pub fn enter(&mut self, event: Event<Judged>) -> ControlFlow<Result<()>> {
        if let Event::Begin(source) = &event {
            self.sources.push((self.next.id, Arc::clone(source)));
            (self.next.line, self.keys, self.has_reference_failed) = (0, 0, false);
        }
        match (
            event,
            self.sources
                .last()
                .filter(|(_, source)| source.is_reference),
        ) {
            (Event::Piece(judged, extent), _) => {
                let ends_run = self.fail_fast
                    && !self.is_in_reference()
                    && judged.verdicts.codes.iter().any(|codes| !codes.is_empty());
                let outcome = self.enter_piece(judged, &extent);
                if ends_run || outcome.is_err() {
                    return ControlFlow::Break(outcome);
                }
            }
            (Event::Begin(_), Some(_)) => {}
            (Event::End(None), Some((first, source))) => {
                let (records, notes) = (self.next.id - first, source.description.notes.join("; "));
                let left_out = match records - self.keys {
                    0 => String::new(),
                    count => format!(" (not with {count} that are malformed or have a conflict)"),
                };
                self.notes.push(format!(
                    "compared with {} records of {}{left_out}: {notes}",
                    self.keys, source.name
                ));
                // The records that are missing may be the ones that overlap.
                if let Some(miscount) = source
                    .miscount(records)
                    .filter(|_| !self.ignored.has(Code::RecordCount))
                {
                    let error = Error::input(
                        &source.name,
                        format!("{miscount}; --ignore record-count accepts that"),
                    );
                    self.events.push((self.pieces, Event::Unreadable(error)));
                }
            }
            (Event::End(Some(error)), Some(_)) => {
                self.events.push((self.pieces, Event::Unreadable(error)))
            }
            (event, _) => self.events.push((self.pieces, event)),
        }
        ControlFlow::Continue(())
    }

    fn enter_piece(&mut self, mut judged: Judged, extent: &Extent) -> Result<()> {
        let (Some((first, source)), Some(keys)) = (self.sources.last(), judged.keys.take()) else {
            return Ok(());
        };
        self.keys += keys.len() as u64;
        self.matcher.add(keys, self.next, source.is_reference)?;
        if !source.is_reference {
            self.pieces += 1;
            store(&mut self.journal, &judged, extent)?;
        } else if let (Some((index, line, entry)), false) =
            (judged.findings.first(), self.has_reference_failed)
        {
            let place = source.place(
                self.next.id - first + u64::from(*index),
                self.next.line + u64::from(*line),
            );
            let (noun, number) = place
                .line
                .map_or(("record", place.record.unwrap_or(0)), |line| ("line", line));
            let message = format!(
                "{noun} {number}: {code}: {}; --ignore {code} leaves such records out of --against",
                entry.message,
                code = entry.code()
            );
            self.events.push((
                self.pieces,
                Event::Unreadable(Error::input(&source.name, message)),
            ));
            self.has_reference_failed = true;
        }
        self.next = Origin {
            id: self.next.id + judged.verdicts.codes.len() as u64,
            line: self.next.line + extent.lines,
        };
        Ok(())
    }

    /// Finds the matches, and takes the whole run through the ledger.
    pub fn replay(self, ledger: &mut Ledger, pool: &Pool, watcher: Watcher<'_>) -> Result<()> {
        let Self {
            matcher,
            journal,
            events,
            pieces,
            sources,
            notes,
            figures,
            ..
        } = self;
        ledger.report.notes.extend(notes);
        let matches = pool.install(|| matcher.finish(&|| watcher.is_stopped()))?;
        let alphabets = sources
            .iter()
            .map(|(_, source)| source.description.notation.alphabet.dotted())
            .collect();
        let next_id = sources
            .iter()
            .find(|(_, source)| !source.is_reference)
            .map_or(0, |(first, _)| *first);
        let mut replay = Replay {
            matches,
            pending: None,
            sources,
            alphabets,
            next_id,
            figures,
        };
        let outcome = replay.run(
            events.into_iter().peekable(),
            pieces,
            &journal,
            ledger,
            watcher,
        );
        let Matching {
            compared,
            distinct: repeats,
            ..
        } = replay.figures;
        ledger.report.matching = Some(Matching {
            distinct: repeats.map(|repeats| compared - repeats),
            ..replay.figures
        });
        outcome
    }
}

struct Replay {
    matches: Matches,
    /// A match that was read, and belongs to a later piece.
    pending: Option<Found>,
    sources: Vec<(u64, Arc<Source>)>,
    alphabets: Vec<Alphabet>,
    next_id: u64,
    /// `distinct` counts the repeats until the end.
    figures: Matching,
}

impl Replay {
    fn run(
        &mut self,
        mut events: Peekable<impl Iterator<Item = (u64, Event<Judged>)>>,
        pieces: u64,
        journal: &Spool,
        ledger: &mut Ledger,
        watcher: Watcher<'_>,
    ) -> Result<()> {
        let (mut frames, mut done) = (journal.frames(), 0);
        while !watcher.is_stopped() {
            let event = match events.next_if(|(pieces_before, _)| *pieces_before == done) {
                Some((_, event)) => event,
                None if done == pieces => return Ok(()),
                None => {
                    let (mut judged, extent) = load(&mut frames)?;
                    self.add_matches(&mut judged, ledger)?;
                    done += 1;
                    Event::Piece(judged, extent)
                }
            };
            if let ControlFlow::Break(outcome) = ledger.enter(event) {
                return outcome;
            }
        }
        Err(Error::Interrupted)
    }

    fn add_matches(&mut self, judged: &mut Judged, ledger: &Ledger) -> Result<()> {
        let (first_id, Verdicts { codes, clues }) = (self.next_id, &mut judged.verdicts);
        self.next_id += codes.len() as u64;
        let mut end = codes
            .iter()
            .position(|codes| ledger.fail_fast && !codes.is_empty())
            .map_or(codes.len(), |index| index + 1);
        let mut room = ledger.room();
        while let Some(found) = self
            .pending
            .take()
            .map(Ok)
            .or_else(|| self.matches.next())
            .transpose()?
        {
            let (index, code) = ((found.id - first_id) as usize, match_code(&found));
            if index >= end {
                self.pending = Some(found);
                break;
            }
            let figure = if found.overlap {
                &mut self.figures.overlapping
            } else {
                &mut self.figures.distinct
            };
            *figure = figure.map(|count| count + 1);
            if ledger.report.ignored.has(code) {
                continue;
            }
            codes[index] |= code.into();
            end = if ledger.fail_fast { index + 1 } else { end };
            if room > 0 {
                room -= 1;
                let [own, theirs] = [found.id, found.other.id]
                    .map(|id| self.sources.partition_point(|(first, _)| *first <= id) - 1);
                let other = self.sources[theirs]
                    .1
                    .place(found.other.id - self.sources[theirs].0, found.other.line);
                let entry = explain_match(
                    &found,
                    &self.matches.evidence(&found)?,
                    other,
                    [&self.alphabets[own], &self.alphabets[theirs]],
                );
                judged
                    .findings
                    .push((index as u32, judged.lines[index], entry));
            }
        }
        judged
            .findings
            .sort_by_key(|(index, _, entry)| (*index, entry.code()));
        let was_compared = |&(index, &clues): &(usize, &u16)| {
            clues != NO_CLUES && !codes[index].meets(Codes::CONFLICTS)
        };
        self.figures.compared +=
            clues[..end].iter().enumerate().filter(was_compared).count() as u64;
        Ok(())
    }
}

fn store(journal: &mut Spool, judged: &Judged, extent: &Extent) -> Result<()> {
    use bytemuck::cast_slice as bytes;
    let rest = spool::encode(&(&judged.findings, &judged.groups, extent))?;
    let Verdicts { codes, clues } = &judged.verdicts;
    [
        &rest,
        bytes(codes),
        bytes(clues),
        bytes(&judged.lines),
        bytes(&judged.raw_ends),
        &judged.raw,
    ]
    .into_iter()
    .try_for_each(|frame| journal.push(frame))
}

fn load(frames: &mut impl Iterator<Item = Result<Vec<u8>>>) -> Result<(Judged, Extent)> {
    use bytemuck::pod_collect_to_vec as values;
    let mut next = || {
        frames
            .next()
            .unwrap_or_else(|| Err(Error::temporary(std::io::ErrorKind::UnexpectedEof.into())))
    };
    let (findings, groups, extent) = spool::decode(&next()?)?;
    let verdicts = Verdicts {
        codes: values(&next()?),
        clues: values(&next()?),
    };
    Ok((
        Judged {
            verdicts,
            lines: values(&next()?),
            raw_ends: values(&next()?),
            raw: next()?.into(),
            findings,
            groups,
            keys: None,
        },
        extent,
    ))
}
