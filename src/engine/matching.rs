//! Adds the codes of matches. No verdict is final until all records have been seen, so the events
//! wait in a journal, and reach the sink afterwards.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::{Ending, Event, Flow, Remarks, Source, Span, Watcher};
use crate::analysis::{Explained, Request, Results, explain_match, match_code};
use crate::dedup::{Found, Matcher, Matches, Origin};
use crate::finding::Code;
use crate::grid::Shape;
use crate::settings::{Match, Plan};
use crate::support::error::{Error, Result};
use crate::support::pool::Pool;
use crate::support::spool::{self, Spool, next_frame};

pub(super) struct Matching<'p> {
    plan: &'p Plan,
    request: &'p Request,
    matcher: Matcher,
    /// The pieces of the checked inputs.
    journal: Spool,
    pieces: u64,
    /// All other events, each with the number of pieces before it.
    events: Vec<(u64, Event<Results>)>,
    inputs: Vec<MatchedInput>,
    next_id: u64,
    /// Whether some records went unseen, through an error or `--fail-fast`.
    is_cut_short: bool,
}

struct MatchedInput {
    source: Arc<Source>,
    /// Those of its usable records, each with whether they are variants.
    shapes: Vec<(Shape, bool)>,
    /// Records are numbered through all inputs.
    first_id: u64,
    /// Its records that are neither malformed nor have a conflict.
    usable: u64,
    variants: u64,
    has_fault: bool,
}

impl<'p> Matching<'p> {
    pub fn new(plan: &'p Plan, request: &'p Request) -> Self {
        let memory = plan.memory.0;
        Self {
            plan,
            request,
            matcher: Matcher::new(plan.duplicates, memory / 4 * 3, plan.backend),
            // A growing buffer can take twice its content.
            journal: Spool::new(memory / 8),
            pieces: 0,
            events: Vec::new(),
            inputs: Vec::new(),
            next_id: 0,
            is_cut_short: false,
        }
    }

    /// Takes the next event of the scan.
    pub fn hold(&mut self, event: Event<Results>) -> Flow {
        match event {
            Event::Begin(source) => {
                self.inputs.push(MatchedInput {
                    source: Arc::clone(&source),
                    shapes: Vec::new(),
                    first_id: self.next_id,
                    usable: 0,
                    variants: 0,
                    has_fault: false,
                });
                if !source.is_reference {
                    self.queue(Event::Begin(source));
                }
            }
            Event::Piece(results, span) => {
                let outcome = self.hold_piece(results, &span);
                return outcome.unwrap_or_else(|error| ControlFlow::Break(Err(error)));
            }
            Event::End(ending) if ending.source.is_reference => self.end_reference(ending),
            event => self.queue(event),
        }
        ControlFlow::Continue(())
    }

    fn queue(&mut self, event: Event<Results>) {
        self.is_cut_short |= matches!(
            event,
            Event::Failure(_) | Event::End(Ending { error: Some(_), .. })
        );
        self.events.push((self.pieces, event));
    }

    fn hold_piece(&mut self, mut results: Results, span: &Span) -> Result<Flow> {
        let input = self.inputs.last_mut().expect("a piece follows a beginning");
        let source = &input.source;
        for keys in results.to_match.drain(..) {
            let shape = (keys.shape(), keys.are_variants());
            if keys.len() > 0 && !input.shapes.contains(&shape) {
                input.shapes.push(shape);
            }
            input.usable += keys.len() as u64;
            input.variants += (usize::from(keys.are_variants()) * keys.len()) as u64;
            let base = Origin {
                id: self.next_id,
                line: span.lines_before,
            };
            self.matcher.add(keys, base, source.is_reference)?;
        }
        let codes = &results.verdicts.codes;
        self.next_id += codes.len() as u64;
        if !source.is_reference {
            self.pieces += 1;
            results.store(&mut self.journal)?;
            self.journal.push(&spool::encode(span)?)?;
            let failing = !self.plan.ignore.findings;
            if self.plan.fail_fast && codes.iter().any(|codes| codes.meets(failing)) {
                self.is_cut_short = true;
                return Ok(ControlFlow::Break(Ok(())));
            }
        } else if let Some(fault) = results.findings.first().filter(|_| !input.has_fault) {
            let error = reference_fault(source, span, fault);
            input.has_fault = true;
            self.queue(Event::Failure(error));
        }
        Ok(ControlFlow::Continue(()))
    }

    fn end_reference(&mut self, ending: Ending) {
        let (source, miscount) = (&ending.source, ending.miscount());
        let Remarks { notes, warnings } = ending.remarks;
        let usable = self.inputs.last().map_or(0, |input| input.usable);
        let left_out = match ending.records - usable {
            0 => String::new(),
            count => format!(" (not with {count} that are malformed or have a conflict)"),
        };
        let note = format!(
            "compared with {usable} records of {}{left_out}: {}",
            source.name,
            [&source.description.notes[..], &notes].concat().join("; ")
        );
        let notes = Vec::from_iter(ending.error.is_none().then_some(note));
        self.queue(Event::Remarks(Remarks { notes, warnings }));

        // The records that are missing may be the ones that overlap.
        let miscount = miscount
            .filter(|_| !self.plan.ignore.findings.has(Code::RecordCount))
            .map(|text| format!("{text}; --ignore record-count accepts that"))
            .map(|message| Error::input(&source.name, message));
        if let Some(error) = ending.error.or(miscount) {
            self.queue(Event::Failure(error));
        }
    }

    /// Why no record could have been found in the collections of `--against`, if that is so.
    fn nothing_to_compare(&self) -> Option<String> {
        let shapes = |is_reference| -> Vec<(Shape, bool)> {
            let inputs = self.inputs.iter();
            inputs
                .filter(|input| input.source.is_reference == is_reference)
                .flat_map(|input| input.shapes.clone())
                .collect()
        };
        let (ours, theirs) = (shapes(false), shapes(true));
        let usable = "record that is well-formed and free of conflicts";
        match (ours.first(), theirs.first()) {
            (_, None) => Some(format!("its collections have no {usable}")),
            (None, _) => Some(format!("the inputs have no {usable}")),
            _ if ours.iter().any(|shape| theirs.contains(shape)) => None,
            (Some((ours, _)), Some((theirs, _))) if ours == theirs => {
                Some("one side has only variants, and the other has none".to_owned())
            }
            (Some((ours, _)), Some((theirs, _))) => Some(format!(
                "no shape is on both sides, as a {ours} is checked against a {theirs}"
            )),
        }
    }

    /// Finds the matches, and hands the whole run to the sink.
    pub fn replay(
        mut self,
        pool: &Pool,
        watcher: Watcher<'_>,
        sink: &mut dyn FnMut(Event<Results>) -> Flow,
    ) -> Result<()> {
        if !(self.plan.against.is_empty() || self.plan.allow_empty || self.is_cut_short)
            && let Some(cause) = self.nothing_to_compare()
        {
            self.queue(Event::Failure(Error::invalid(format!(
                "--against has nothing to compare: {cause}; --allow-empty accepts that"
            ))));
        }
        let variants: u64 = self.inputs.iter().map(|input| input.variants).sum();
        if variants > 0 && self.request.matching != Some(Match::Exact) {
            let notes = vec![format!(
                "{variants} of the records are variants, which match only as with --match exact"
            )];
            self.queue(Event::Remarks(Remarks {
                notes,
                warnings: Vec::new(),
            }));
        }
        let checked = self.inputs.iter().find(|input| !input.source.is_reference);
        let matcher = self.matcher;
        let mut replay = Replay {
            matches: pool
                .install(|| matcher.finish(self.request.budget, &|| watcher.is_stopped()))?,
            pending: None,
            next_id: checked.map_or(0, |input| input.first_id),
            room: self.request.max_findings,
            request: self.request,
            inputs: &self.inputs,
        };
        let mut events = self.events.into_iter().peekable();
        let (mut frames, mut done) = (self.journal.frames(), 0);
        while !watcher.is_stopped() {
            let event = match events.next_if(|(pieces_before, _)| *pieces_before == done) {
                Some((_, event)) => event,
                None if done == self.pieces => return Ok(()),
                None => {
                    let mut results = Results::load(&mut frames)?;
                    let span = spool::decode(&next_frame(&mut frames)?)?;
                    replay.add_matches(&mut results)?;
                    done += 1;
                    Event::Piece(results, span)
                }
            };
            if let ControlFlow::Break(outcome) = sink(event) {
                return outcome;
            }
        }
        Err(Error::Interrupted)
    }
}

fn reference_fault(source: &Source, span: &Span, fault: &Explained) -> Error {
    let place = span.place(source, fault.index, fault.line);
    let (noun, number) = match place.line {
        Some(line) => ("line", line),
        None => ("record", place.record.unwrap_or(0)),
    };
    let (code, message) = (fault.entry.code(), &fault.entry.message);
    Error::input(
        &source.name,
        format!(
            "{noun} {number}: {code}: {message}; --ignore {code} leaves such records out of --against"
        ),
    )
}

struct Replay<'m> {
    matches: Matches,
    /// A match that was read, and belongs to a later piece.
    pending: Option<Found>,
    next_id: u64,
    /// How many more findings the list takes.
    room: u64,
    request: &'m Request,
    inputs: &'m [MatchedInput],
}

impl Replay<'_> {
    fn add_matches(&mut self, results: &mut Results) -> Result<()> {
        let (first_id, mut room) = (self.next_id, self.room);
        self.next_id += results.verdicts.codes.len() as u64;
        while let Some(found) = (self.pending.take().map(Ok)).or_else(|| self.matches.next()) {
            let found = found?;
            if found.id >= self.next_id {
                self.pending = Some(found);
                break;
            }
            let (index, code) = ((found.id - first_id) as usize, match_code(&found));
            // A record can be undecided for several causes.
            let is_known = results.verdicts.codes[index].has(code);
            results.verdicts.codes[index] |= code.into();
            if is_known || room == 0 || self.request.unlisted.has(code) {
                continue;
            }
            room -= 1;
            let [own, theirs] = [found.id, found.other.id].map(|id| {
                &self.inputs[self.inputs.partition_point(|input| input.first_id <= id) - 1]
            });
            let other = (theirs.source).place(found.other.id - theirs.first_id, found.other.line);
            let evidence = self.matches.evidence(&found)?;
            let [own, theirs] = [own, theirs].map(|input| {
                let notation = &input.source.description.notation;
                notation.of_grid(&evidence.cells[0]).alphabet.dotted()
            });
            results.findings.push(Explained {
                index: index as u32,
                line: results.lines[index],
                entry: explain_match(&found, &evidence, other, [&own, &theirs]),
            });
        }
        (results.findings).sort_by_key(|finding| (finding.index, finding.entry.code()));
        self.room = self.room.saturating_sub(results.findings.len() as u64);
        Ok(())
    }
}
