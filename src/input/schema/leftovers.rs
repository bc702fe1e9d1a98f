//! The account of an input's leftovers, from which its notes and warnings are written.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::judge::{Leftover, Outcome, judge};
use super::names;
use crate::finding::{Warning, WarningCode};
use crate::input::notation::Notation;
use crate::support::escape::excerpt;

/// Records may each bring a field of a new name.
const MAX_FIELDS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Kind {
    /// Lines or rows, which are counted. This is what one is called.
    Counted(Cow<'static, str>),
    /// A field, as a note calls it.
    Field(String),
    /// The end of a file that grew.
    Growth,
    /// The end of a stream that its writer has not closed.
    OpenEnd,
    /// A first line that is the order, or else a wrong count.
    OrderLine,
    /// A catalogue's header that has other columns or rows than the squares' order.
    UnfitHeader { size: [usize; 2], order: usize },
    /// No leftover, but counted as they are: a puzzle that `--restore-zeros` has lengthened.
    Padded,
    /// Nor is this: a square that a later header of a catalogue announces.
    Announced,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    kind: Kind,
    outcome: Outcome,
    count: u64,
    /// Of the first, counted from 0.
    line: Option<u64>,
    example: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Leftovers {
    entries: Vec<Entry>,
    /// The lines that this account covers, which come before those of the next.
    pub(in crate::input) lines: u64,
}

impl Leftovers {
    /// Judges a leftover and enters it, unless it is a record. Returns whether it is.
    pub(in crate::input) fn is_record(
        &mut self,
        leftover: Leftover<'_>,
        line: Option<u64>,
        notation: &Notation,
    ) -> bool {
        let outcome = judge(leftover, notation);
        if !matches!(outcome, Outcome::Record | Outcome::Ordinary) {
            self.enter_judged(leftover, outcome, line);
        }
        outcome == Outcome::Record
    }

    /// The same where no record can stand.
    pub(in crate::input) fn add(
        &mut self,
        leftover: Leftover<'_>,
        line: Option<u64>,
        notation: &Notation,
    ) {
        if self.is_record(leftover, line, notation) {
            self.enter_judged(leftover, Outcome::Grids, line);
        }
    }

    /// Titles that are each harmless may together be a grid: `Row 1: 53..7....`. Each has its line.
    pub(in crate::input) fn add_heading(&mut self, titles: &[(u64, &[u8])], notation: &Notation) {
        let is_harmless = |&(_, text): &(u64, &[u8])| {
            judge(
                Leftover::Title {
                    text,
                    is_usual_number: true,
                },
                notation,
            ) == Outcome::Note
        };
        if titles.len() > 1 && titles.iter().all(is_harmless) {
            let lines: Vec<_> = titles.iter().map(|&(_, text)| text).collect();
            self.add(
                Leftover::Heading(&lines.join(&b'\n')),
                Some(titles[0].0),
                notation,
            );
        }
    }

    /// Judges a file of a folder or an archive that is not read, by its first bytes. A note names
    /// all such files already.
    pub(in crate::input) fn add_file(&mut self, name: &str, start: &[u8]) {
        self.add(Leftover::File { name, start }, None, &Notation::classic());
    }

    /// Enters such a file if nothing tells what it holds.
    pub(in crate::input) fn add_unreadable_file(&mut self, name: &str) {
        let kind = Kind::Counted("unreadable file".into());
        self.enter(kind, Outcome::Grids, None, Some(name.as_bytes()));
    }

    fn enter_judged(&mut self, leftover: Leftover<'_>, outcome: Outcome, line: Option<u64>) {
        let (noun, text) = match leftover {
            Leftover::Field { name, .. } => {
                let name = names::rules_field(name)
                    .or(names::grid_field(name))
                    .unwrap_or(name);
                return self.enter(Kind::Field(format!("field {name}")), outcome, line, None);
            }
            Leftover::Title { text, .. } => ("title line", Some(text)),
            Leftover::LoneTitle(text) => ("empty section", Some(text)),
            Leftover::Heading(text) => ("heading", Some(text)),
            Leftover::DoubtfulHeader(text) => ("header", Some(text)),
            Leftover::Comment { text, .. } if outcome == Outcome::Note => {
                ("commented puzzle", Some(text))
            }
            Leftover::Comment { text, .. } => ("comment", Some(text)),
            Leftover::Remark { text, .. } => ("remark", Some(text)),
            Leftover::File { name, .. } => ("file", Some(name.as_bytes())),
            Leftover::EmptyRow => ("empty row", None),
            Leftover::RepeatedHeader => ("repeated header", None),
        };
        self.enter(Kind::Counted(noun.into()), outcome, line, text);
    }

    /// Enters a field whose values in the sample have been judged.
    pub(in crate::input) fn add_field(&mut self, place: String, outcome: Outcome) {
        self.enter(Kind::Field(place), outcome, None, None);
    }

    pub(in crate::input) fn of_growth() -> Self {
        let mut leftovers = Self::default();
        leftovers.enter(Kind::Growth, Outcome::Grids, None, None);
        leftovers
    }

    #[cfg(feature = "parquet")]
    pub(in crate::input) fn of_open_end() -> Self {
        let mut leftovers = Self::default();
        leftovers.enter(Kind::OpenEnd, Outcome::Grids, None, None);
        leftovers
    }

    pub(in crate::input) fn add_order_line(&mut self, line: u64) {
        self.enter(Kind::OrderLine, Outcome::Grids, Some(line), None);
    }

    pub(in crate::input) fn add_unfit_header(&mut self, line: u64, size: [usize; 2], order: usize) {
        let kind = Kind::UnfitHeader { size, order };
        self.enter(kind, Outcome::Grids, Some(line), None);
    }

    pub(in crate::input) fn add_announced(&mut self, count: u64) {
        self.insert(Entry {
            kind: Kind::Announced,
            outcome: Outcome::Note,
            count,
            line: None,
            example: None,
        });
    }

    pub fn announced(&self) -> u64 {
        let entry = self
            .entries
            .iter()
            .find(|entry| entry.kind == Kind::Announced);
        entry.map_or(0, |entry| entry.count)
    }

    pub fn add_padded(&mut self, count: usize) {
        (0..count).for_each(|_| self.enter(Kind::Padded, Outcome::Note, None, None));
    }

    fn enter(&mut self, kind: Kind, outcome: Outcome, line: Option<u64>, text: Option<&[u8]>) {
        let entry = Entry {
            kind,
            outcome,
            count: 1,
            line,
            example: None,
        };
        if let Some(new) = self.insert(entry) {
            new.example = text.map(excerpt);
        }
    }

    /// Returns the entry if it is the first of its kind.
    fn insert(&mut self, entry: Entry) -> Option<&mut Entry> {
        let is_alike = |other: &Entry| other.kind == entry.kind && other.outcome == entry.outcome;
        if let Some(index) = self.entries.iter().position(is_alike) {
            let count = &mut self.entries[index].count;
            *count = count.saturating_add(entry.count);
            return None;
        }
        let is_field =
            |other: &&Entry| matches!(other.kind, Kind::Field(_)) && other.outcome == entry.outcome;
        if is_field(&&entry) && self.entries.iter().filter(is_field).count() >= MAX_FIELDS {
            return None;
        }
        self.entries.push(entry);
        self.entries.last_mut()
    }

    /// Counts another account's entries so many times. Each has been entered before, in this
    /// account or an earlier one, which has its line and its example.
    #[inline]
    pub(in crate::input) fn repeat(&mut self, other: &Self, times: u32) {
        for entry in other.entries.iter().filter(|_| times > 0) {
            self.insert(Entry {
                kind: entry.kind.clone(),
                count: entry.count * u64::from(times),
                line: None,
                example: None,
                ..*entry
            });
        }
    }

    pub(in crate::input) fn has_only_notes(&self) -> bool {
        self.entries
            .iter()
            .all(|entry| entry.outcome == Outcome::Note)
    }

    /// Whether both have the same numbers of the same kinds.
    pub(in crate::input) fn counts_alike(&self, other: &Self) -> bool {
        let gist = |entry: &Entry| (entry.kind.clone(), entry.outcome, entry.count);
        (self.entries.iter().map(gist)).eq(other.entries.iter().map(gist))
    }

    /// Adds the account of what follows in the input.
    pub fn merge(&mut self, later: Self) {
        for mut entry in later.entries {
            entry.line = entry.line.map(|line| self.lines + line);
            self.insert(entry);
        }
        self.lines += later.lines;
    }

    /// The first that may be puzzles, as a note calls it.
    pub(in crate::input) fn unchecked_field(&self) -> Option<&str> {
        self.entries.iter().find_map(|entry| match &entry.kind {
            Kind::Field(place) if entry.outcome == Outcome::Grids => Some(place.as_str()),
            _ => None,
        })
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        let notes = self
            .entries
            .iter()
            .filter(|entry| entry.outcome == Outcome::Note);
        notes.map(Entry::message)
    }

    pub fn warnings(&self, path: &Arc<str>) -> impl Iterator<Item = Warning> {
        let warnings = self
            .entries
            .iter()
            .filter(|entry| entry.outcome != Outcome::Note);
        warnings.map(|entry| Warning {
            path: Arc::clone(path),
            line: entry.line.map(|line| line + 1),
            code: match (&entry.kind, entry.outcome) {
                (Kind::Growth | Kind::OpenEnd, _) => WarningCode::ChangedFile,
                (_, Outcome::Rules) => WarningCode::UncheckedRules,
                _ => WarningCode::UncheckedGrids,
            },
            message: entry.message(),
        })
    }
}

impl Entry {
    fn message(&self) -> String {
        let noun = match (&self.kind, self.outcome) {
            (Kind::Growth, _) => {
                return "the file grew while it was read, so its end may not have been checked"
                    .to_owned();
            }
            (Kind::OpenEnd, _) => {
                return "the stream has no end marker, so it may be cut off or still being written"
                    .to_owned();
            }
            (Kind::OrderLine, _) => {
                return "this number was taken for the order; if it counts the records, they are not that many".to_owned();
            }
            (
                Kind::UnfitHeader {
                    size: [columns, rows],
                    order,
                },
                _,
            ) => {
                return format!(
                    "the header gives {columns} columns and {rows} rows, but the squares have order {order}; its count was not checked"
                );
            }
            (Kind::Announced, _) => {
                return format!("later headers add {} to the count", self.count);
            }
            (Kind::Padded, _) => {
                let plural = if self.count == 1 { "" } else { "s" };
                return format!(
                    "restored the leading zeros of {} puzzle{plural}",
                    self.count
                );
            }
            (Kind::Field(place), Outcome::Rules) => {
                return format!("{place} holds rules that were not applied");
            }
            (Kind::Field(place), Outcome::Note) => {
                return format!("{place} holds grids that were not checked");
            }
            (Kind::Field(place), _) => {
                return format!(
                    "{place} holds grids that were not checked; --column, --solution-column or --prediction-column settles which are meant"
                );
            }
            (Kind::Counted(noun), _) => noun,
        };
        let (plural, before_example) = if self.count == 1 {
            ("", ":")
        } else {
            ("s", ", such as")
        };
        let doubt = match self.outcome {
            Outcome::Note => "",
            Outcome::Rules => " with rules that were not applied",
            _ => " that may hold puzzle data",
        };
        let example = self
            .example
            .as_ref()
            .map(|example| format!("{before_example} {example}"));
        format!(
            "skipped {} {noun}{plural}{doubt}{}",
            self.count,
            example.unwrap_or_default()
        )
    }
}
