//! Walks through a document, into its banks, and hands on each record and all that is left over.
//!
//! It holds no text between its steps, so the same walk serves the sample and the stream.

use std::io;
use std::iter;
use std::sync::Arc;

use super::frame::{Action, Frame};
use super::leaves::leaves;
use super::lines::is_json_filler;
use super::members::{Member, gap_length, indent_after, is_container, name_of, without_last_gap};
use super::recovery::Recovery;
use super::selector::{Step, dotted};
use super::survey::{Kind, MAX_BANK_DEPTH, Surveyor};
use super::syntax::{Fault, Key, Scanner, content, json_within};
use crate::finding::Code;
use crate::input::limits::{MAX_RECORD_BYTES, SAMPLE_BYTES, refusal};
use crate::input::notation::Defect;
use crate::input::options::ReadOptions;
use crate::input::schema::{Leftover, names};
use crate::input::text::{first_line, trim};
use crate::settings::ColumnChoice;

/// The text that follows, as far as it is at hand.
#[derive(Clone, Copy)]
pub(super) struct Ahead<'a> {
    pub text: &'a [u8],
    /// The input ends with it.
    pub is_last: bool,
}

impl<'a> Ahead<'a> {
    pub fn whole(text: &'a [u8]) -> Self {
        Self {
            text,
            is_last: true,
        }
    }

    /// The most that a step asks for.
    pub const LIMIT: usize = SAMPLE_BYTES;

    /// The value at the start, if it can be a record.
    pub fn record(self) -> Result<&'a [u8], Fault> {
        let value = Scanner::new(self.text).value()?;
        self.check_end(value.len()).map(|_| value)
    }

    /// Fails if the record is too long, or ends in a number that may go on.
    pub fn check_end(self, end: usize) -> Result<usize, Fault> {
        match end < self.text.len() || self.is_last {
            true if end <= MAX_RECORD_BYTES => Ok(end),
            _ => Err(Fault::Unfinished),
        }
    }
}

pub(super) trait Visitor {
    /// Takes the value at the start as a record, and returns its length.
    fn record(&mut self, ahead: Ahead<'_>) -> Result<usize, Fault>;
    fn broken(&mut self, defect: Defect);
    /// More bytes of that broken record.
    fn overflow(&mut self, text: &[u8]);
    fn leftover(&mut self, leftover: Leftover<'_>) -> io::Result<()>;
}

/// What is settled about a document.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// Whether the file's own values are banks, rather than records.
    pub has_banks: bool,
    /// Whether it has just one.
    pub is_lone: bool,
    /// Whether records are [flattened](Frame::flatten). The first one decides.
    pub is_flat: Option<bool>,
}

#[derive(Clone)]
pub(super) struct Walker {
    pub layout: Layout,
    /// The keys that lead to the first record.
    pub first_path: Option<String>,
    surveyor: Arc<Surveyor>,
    reads_solutions: bool,
    /// The innermost, and those around it.
    frame: Frame,
    outer: Vec<Frame>,
    /// The white space before the next value, if that value starts a line.
    indent: Option<usize>,
    /// Set within a broken or overlong record.
    recovery: Option<Recovery>,
}

impl Walker {
    pub fn new(layout: Layout, options: &ReadOptions) -> Self {
        let mut frame = Frame::default();
        (frame.has_banks, frame.is_lone) = (layout.has_banks, layout.is_lone);
        frame.is_keyed = layout.has_banks && !layout.is_lone;
        Self {
            layout,
            first_path: None,
            surveyor: Arc::new(Surveyor::new(options)),
            reads_solutions: options.solution_column != ColumnChoice::Off,
            frame,
            outer: Vec::new(),
            indent: Some(0),
            recovery: None,
        }
    }

    /// The containers that it is in.
    pub fn depth(&self) -> usize {
        self.outer.len()
    }

    /// Whether each value from here on is a record that needs nothing from around it.
    pub fn is_among_plain_records(&self) -> bool {
        let frame = &self.frame;
        !(frame.has_banks || frame.is_keyed || frame.closer == Some(b'}'))
            && self.layout.is_flat == Some(false)
            && self.recovery.is_none()
    }

    /// Takes note of such records that have been read without it, each with the gap after it.
    pub fn pass(&mut self, records: &[u8]) {
        self.indent = indent_after(&records[without_last_gap(records).len()..]);
    }

    /// What closes the container that it is in, if a copy of it can read from any member on.
    pub fn closer_for_scout(&self) -> Option<u8> {
        let has_partners = iter::once(&self.frame)
            .chain(&self.outer)
            .any(Frame::has_partners);
        (!has_partners && self.recovery.is_none()).then(|| self.frame.closer.unwrap_or(b']'))
    }

    /// Whether it reads any text as this earlier copy of it does.
    pub fn is_like(&self, earlier: &Self) -> bool {
        self.frame.is_like(&earlier.frame)
            && self.recovery.is_none()
            && (self.indent, self.layout.is_flat) == (earlier.indent, earlier.layout.is_flat)
    }

    /// Fails if the input may not end here.
    pub fn finish(&self) -> io::Result<()> {
        match self.frame.closer {
            None => Ok(()),
            Some(b']') => Err(refusal("the JSON array is cut off: it has no closing ]")),
            Some(_) => Err(refusal("the JSON document is cut off: it has no closing }")),
        }
    }

    /// Reads one record, or some of what lies between. Returns its length, or `None` for more text.
    pub fn step(
        &mut self,
        ahead: Ahead<'_>,
        visitor: &mut impl Visitor,
    ) -> io::Result<Option<usize>> {
        let text = ahead.text;
        // A last CR may be half of a line end.
        let sure = text
            .strip_suffix(b"\r")
            .filter(|_| !ahead.is_last)
            .unwrap_or(text);
        if sure.is_empty() {
            return Ok(None);
        }
        if let Some(recovery) = &mut self.recovery {
            let end = recovery.find_end(sure);
            self.recovery.take_if(|_| end.is_some());
            visitor.overflow(&sure[..end.unwrap_or(sure.len())]);
            return Ok(end.or(Some(sure.len())));
        }
        let gap = &sure[..gap_length(sure)];
        if !gap.is_empty() {
            self.indent = indent_after(gap).or(self.indent.map(|indent| indent + gap.len()));
            return Ok(Some(gap.len()));
        }
        let length = match text[0] {
            first if Some(first) == self.frame.closer => {
                self.frame.close(self.reads_solutions)?;
                self.frame = self.outer.pop().unwrap_or_default();
                Some(1)
            }
            b'#' | b'/' | b'`' if is_json_filler(trim(first_line(text).content)) => {
                let line = first_line(text).content;
                if line.len() == text.len() && !ahead.is_last && text.len() <= MAX_RECORD_BYTES {
                    return Ok(None);
                }
                visitor.leftover(Leftover::Comment {
                    text: trim(line),
                    is_row: false,
                })?;
                Some(line.len())
            }
            _ => {
                let depth = self.outer.len();
                let length = match self.frame.closer {
                    Some(b'}') => self.member(ahead, visitor)?,
                    _ => self.item(ahead, visitor)?,
                };
                let frame = self.outer.get_mut(depth).unwrap_or(&mut self.frame);
                frame.count += usize::from(length.is_some());
                length
            }
        };
        if length.is_some() {
            self.indent = None;
        }
        Ok(length)
    }

    fn item(&mut self, ahead: Ahead<'_>, visitor: &mut impl Visitor) -> io::Result<Option<usize>> {
        let (index, depth) = (self.frame.count, self.outer.len());
        let length = if self.is_among_plain_records() {
            visitor.record(ahead).map_or_else(
                |fault| self.recover(fault, ahead, visitor),
                |length| Ok(Some(length)),
            )?
        } else {
            let Some((member, fault)) = look(ahead, 0, Key::Index(index)) else {
                return Ok(None);
            };
            let value = member.value;
            let is_line = self.frame.closer.is_none() && !self.frame.is_lone;
            let may_be_bank = match is_container(value) {
                // A broken line would take the next ones with it.
                true => member.is_sound || !is_line,
                false => self.frame.has_banks && json_within(value).is_some(),
            };
            let is_grid = || {
                self.surveyor
                    .survey(value, self.frame.place().within(None))
                    .kind
                    == Kind::Grid
            };
            match () {
                () if self.frame.has_banks && may_be_bank && !(depth > 0 && is_grid()) => {
                    self.enter(member, 0, visitor)?
                }
                () if self.frame.has_banks && self.frame.closer.is_none() && !is_line => {
                    return Err(refusal(
                        "more text follows the JSON document; for one value a line, give --input-format jsonl",
                    ));
                }
                () => self.record(member, false, fault, ahead, visitor)?,
            }
        };
        Ok(length)
    }

    fn member(
        &mut self,
        ahead: Ahead<'_>,
        visitor: &mut impl Visitor,
    ) -> io::Result<Option<usize>> {
        let mut scanner = Scanner::new(ahead.text);
        let key = match scanner.name().and_then(|key| scanner.peek().map(|_| key)) {
            Ok(key) => key,
            Err(fault) => return self.recover(fault, ahead, visitor),
        };
        let start = scanner.position;
        let Some((member, fault)) = look(ahead, start, key) else {
            return Ok(None);
        };
        let entry = self.surveyor.entry(member, self.frame.place());
        match self
            .frame
            .action(&entry, &self.surveyor, self.reads_solutions)?
        {
            Action::Enter => self.enter(member, start, visitor),
            Action::Record
                if entry.survey.has_grids()
                    || fault != Some(Fault::Unfinished)
                    || ahead.is_last =>
            {
                let length = self.record(member, entry.is_keyed_by_grid, fault, ahead, visitor)?;
                Ok(length.map(|length| {
                    if self.recovery.is_some() {
                        0
                    } else {
                        start + length
                    }
                }))
            }
            Action::Pair if member.is_sound => Ok(Some(start + member.value.len())),
            Action::Leave => {
                self.leave(member, visitor)?;
                Ok(Some(start + member.value.len()))
            }
            _ if fault == Some(Fault::Unfinished) && !ahead.is_last => Err(refusal(format_args!(
                "{} is more than 4 MiB of JSON that holds no puzzles; write the records to a file of their own",
                self.frame.name_of(&entry.name)
            ))),
            _ => self.recover(fault.unwrap_or(Fault::Syntax), ahead, visitor),
        }
    }

    /// The member's value is at `start`.
    fn enter(
        &mut self,
        member: Member<'_>,
        start: usize,
        visitor: &mut impl Visitor,
    ) -> io::Result<Option<usize>> {
        let depth = self.outer.len();
        if depth > MAX_BANK_DEPTH {
            return Err(refusal(format_args!(
                "the records lie more than {MAX_BANK_DEPTH} levels deep"
            )));
        }
        let inner = json_within(member.value);
        let value = inner.as_deref().unwrap_or(member.value);
        if !is_container(value) {
            return self
                .leave(member, visitor)
                .map(|()| Some(start + member.value.len()));
        }
        let frame = self.frame.enter(Member { value, ..member }, &self.surveyor);
        self.outer.push(std::mem::replace(&mut self.frame, frame));
        if inner.is_none() {
            return Ok(Some(start + 1));
        }
        let mut rest = &value[1..];
        while self.outer.len() > depth {
            let length = self.step(Ahead::whole(rest), visitor)?;
            rest = &rest[length.ok_or_else(|| refusal("the JSON within a string is broken"))?..];
        }
        Ok(Some(start + member.value.len()))
    }

    /// Returns the length of the value.
    fn record(
        &mut self,
        member: Member<'_>,
        is_keyed_by_grid: bool,
        fault: Option<Fault>,
        ahead: Ahead<'_>,
        visitor: &mut impl Visitor,
    ) -> io::Result<Option<usize>> {
        let is_flat = *self.layout.is_flat.get_or_insert(self.frame.is_keyed);
        self.first_path
            .get_or_insert_with(|| self.frame.path.join("."));
        let outcome = match fault {
            Some(fault) => {
                self.frame.take_partners(member.key);
                Err(fault)
            }
            None if is_flat || is_keyed_by_grid => {
                visitor.record(Ahead::whole(&self.frame.flatten(member, is_keyed_by_grid)))
            }
            None => {
                for partner in self.frame.take_partners(member.key) {
                    let (name, text) = (&*partner.name, &*content(&partner.value));
                    visitor.leftover(Leftover::Field {
                        name,
                        text,
                        checked: Default::default(),
                    })?;
                }
                visitor.record(Ahead::whole(member.value))
            }
        };
        match outcome {
            Ok(_) => Ok(Some(member.value.len())),
            Err(Fault::Unfinished) if member.is_sound => {
                Ok(self.give_up(Defect::TooLong(Code::BadRecord), ahead, visitor))
            }
            Err(fault) => self.recover(fault, ahead, visitor),
        }
    }

    /// Hands over a sound member that is no record.
    fn leave(&self, member: Member<'_>, visitor: &mut impl Visitor) -> io::Result<()> {
        if self.layout.is_flat != Some(false) && self.frame.hands_on(member) {
            return Ok(());
        }
        let own = self.frame.name_of(&name_of(member.key));
        for (path, value) in leaves(
            &self.surveyor.sketcher,
            &|_, _| false,
            member.value,
            usize::MAX,
        ) {
            let below = |path: &[Step]| match path {
                [] => own.clone(),
                _ => format!("{own}.{}", dotted(path)),
            };
            // The items of an array are one field: `test` stands for `test.1`, `test.2` and so on.
            let is_item = |step: &Step| matches!(step, Step::Index(_));
            let name = Some(below(&path)).filter(|name| names::grid_field(name).is_some());
            let name =
                name.unwrap_or_else(|| below(path.split(is_item).next().unwrap_or_default()));
            visitor.leftover(Leftover::Field {
                name: &name,
                text: &content(value),
                checked: Default::default(),
            })?;
        }
        Ok(())
    }

    /// After a record that could not be read.
    fn recover(
        &mut self,
        fault: Fault,
        ahead: Ahead<'_>,
        visitor: &mut impl Visitor,
    ) -> io::Result<Option<usize>> {
        let is_long = ahead.text.len() > MAX_RECORD_BYTES;
        let defect = match fault {
            Fault::Unfinished if is_long => Defect::TooLong(Code::BadRecord),
            Fault::Unfinished if ahead.is_last => {
                return Err(refusal("the JSON document is cut off"));
            }
            Fault::Unfinished => return Ok(None),
            fault => Defect::Syntax(fault.message()),
        };
        Ok(self.give_up(defect, ahead, visitor))
    }

    fn give_up(
        &mut self,
        defect: Defect,
        ahead: Ahead<'_>,
        visitor: &mut impl Visitor,
    ) -> Option<usize> {
        visitor.broken(defect);
        let closer = self.frame.closer.unwrap_or(b']');
        self.recovery = Some(Recovery::new(ahead.text[0], closer, self.indent));
        Some(0)
    }
}

/// The value at `start`, and its fault. `None` if more text would show more of it.
fn look<'a>(ahead: Ahead<'a>, start: usize, key: Key<'a>) -> Option<(Member<'a>, Option<Fault>)> {
    let (rest, is_all) = (
        &ahead.text[start..],
        ahead.is_last || ahead.text.len() >= Ahead::LIMIT,
    );
    let outcome = Scanner::new(rest).value();
    let member = Member {
        key,
        value: outcome.unwrap_or(rest),
        is_sound: outcome.is_ok(),
    };
    let is_settled = match outcome {
        Ok(value) => value.len() < rest.len(),
        Err(fault) => fault != Fault::Unfinished && !is_container(rest),
    };
    (is_all || is_settled).then_some((member, outcome.err()))
}
