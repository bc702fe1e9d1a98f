//! Tells a grid from a record, and a record from a bank of them.
//!
//! ```text
//! {"easy": [{"puzzle": "53..7", "id": 1}, ...], "version": 2}
//! ^bank    ^bank       ^grid                               ^other
//!           ^record
//! ```

use std::sync::Arc;

use super::cell_objects::Board;
use super::keys;
use super::leaves::holds_records;
use super::members::{Member, elements, is_container, members, name_of};
use super::syntax::{Key, content, json_within};
use crate::input::extract::{Extractor, turns::is_chat};
use crate::input::limits::SAMPLE_RECORDS;
use crate::input::options::ReadOptions;
use crate::input::schema::names::{self, Rank};
use crate::input::schema::{MIN_CELLS, Sketcher};
use crate::input::variant::{RuleRole, may_be_map};

/// Each level is surveyed again when it is entered, so this bounds the work.
pub(super) const MAX_BANK_DEPTH: usize = 16;

/// The items with grids by which a list is judged.
pub(super) const TRIED_ITEMS: usize = 16;

/// A puzzle, its solution and an answer.
const MAX_GRIDS_OF_RECORD: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    /// It has no grid.
    #[default]
    Other,
    Grid,
    Record,
    Bank,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Survey {
    pub kind: Kind,
    /// No grid in it has blanks.
    pub is_full: bool,
    /// A record has a key that names its puzzle. In a bank, some record has.
    pub is_named: bool,
    /// It has nothing around its grids but lists and keys.
    pub is_bare: bool,
    /// Its puzzles show only when it is [unfolded](super::unfold).
    pub is_folded: bool,
}

impl Survey {
    pub fn has_grids(self) -> bool {
        self.kind != Kind::Other
    }

    fn of_parts(kind: Kind, parts: &[Self]) -> Self {
        let is_full = parts.iter().all(|part| part.is_full);
        let mut puzzles = parts.iter().filter(|part| part.is_full == is_full);
        Self {
            kind,
            is_full,
            is_named: kind == Kind::Bank && parts.iter().any(|part| part.is_named),
            is_bare: kind == Kind::Bank && parts.iter().all(|part| part.is_bare),
            is_folded: puzzles.all(|part| part.is_folded),
        }
    }
}

/// Where a value stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place<'a> {
    /// None for an item of a list.
    pub key: Option<&'a str>,
    /// No list is around it, so it cannot be one record among many.
    pub is_lone: bool,
    pub depth: usize,
}

impl Place<'_> {
    pub const ROOT: Place<'static> = Place {
        key: Some(""),
        is_lone: true,
        depth: 0,
    };
    /// Of the values that follow each other in a file.
    pub const LINE: Place<'static> = Place {
        key: None,
        is_lone: false,
        depth: 0,
    };

    /// Whether what stands here may hold all the records.
    fn is_wrapper(self) -> bool {
        self.key
            .is_some_and(|key| !key.contains(|mark: char| mark.is_ascii_digit()))
    }

    pub fn within(self, key: Option<&str>) -> Place<'_> {
        Place {
            key,
            is_lone: self.is_lone && key.is_some(),
            depth: self.depth + 1,
        }
    }
}

/// What an object's member is to its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum MemberRole {
    Puzzles,
    Solutions,
    /// See [`keys::is_aside`].
    Aside,
    None,
}

pub(super) struct Entry<'a> {
    pub name: String,
    pub member: Member<'a>,
    pub survey: Survey,
    pub role: MemberRole,
    /// The key is the puzzle, as in a map from puzzles to their solutions.
    pub is_keyed_by_grid: bool,
}

pub(super) struct Surveyor {
    pub sketcher: Sketcher,
    /// Those that the options name. What has one of them is a record.
    columns: Vec<String>,
    extractor: Option<Arc<Extractor>>,
    /// The answers of `score`, which may be any text, or a list.
    answers: Option<String>,
    /// Whether the input has replies in prose, and no puzzles.
    has_replies: bool,
}

impl Surveyor {
    pub fn new(options: &ReadOptions) -> Self {
        let columns = [options.column.as_deref(), options.solution_column.name()];
        Self {
            sketcher: Sketcher::new(options),
            columns: columns.into_iter().flatten().map(str::to_owned).collect(),
            extractor: options.extractor.clone(),
            has_replies: options.extractor.is_some() && options.purpose.notation().is_some(),
            answers: (options.answer_column().map(str::to_owned))
                .filter(|_| options.purpose.is_for_score()),
        }
    }

    /// The value may be broken or cut off.
    pub fn survey(&self, value: &[u8], place: Place<'_>) -> Survey {
        let folded = |survey| Survey {
            is_folded: true,
            ..survey
        };
        match value {
            _ if place.depth > MAX_BANK_DEPTH => Survey::default(),
            [b'{', ..] => self.object(value, place),
            [b'[', rest @ ..] => match Board::read(value) {
                Some(board) => folded(self.grid(&board.puzzle)),
                None if holds_records(&self.sketcher, &elements(rest)) => self.list(value, place),
                None => match self.grid(&content(value)) {
                    // Its first item may be a list of records, and longer than the text at hand.
                    survey
                        if !survey.has_grids()
                            && matches!(rest.trim_ascii_start(), [b'[' | b'{', ..]) =>
                    {
                        self.list(value, place)
                    }
                    survey => survey,
                },
            },
            _ => match self.grid(&content(value)) {
                survey if survey.has_grids() => survey,
                other => json_within(value).map_or(other, |inner| {
                    folded(self.survey(
                        &inner,
                        Place {
                            depth: place.depth + 1,
                            ..place
                        },
                    ))
                }),
            },
        }
    }

    fn grid(&self, text: &[u8]) -> Survey {
        let sketcher = &self.sketcher;
        if text.len() < sketcher.order.map_or(MIN_CELLS, |order| order * order) {
            return Survey::default();
        }
        let sketch = sketcher.sketch(text);
        // An id or a row may look like a small grid.
        let is_plausible = |&order: &usize| {
            sketch.cells >= MIN_CELLS
                || (order > 1 && sketcher.order == Some(order))
                || (order >= sketcher.min_order.max(3) && text.starts_with(b"[["))
        };
        sketch
            .order()
            .filter(is_plausible)
            .map_or_else(Survey::default, |order| Survey {
                kind: Kind::Grid,
                is_full: sketch.is_full(order),
                is_bare: true,
                ..Survey::default()
            })
    }

    /// Those of the first items that have grids, and whether others stand among them.
    fn items<'a>(
        &self,
        items: impl Iterator<Item = &'a [u8]>,
        place: Place<'_>,
    ) -> (Vec<Survey>, bool) {
        let mut has_others = false;
        let surveys = items
            .take(SAMPLE_RECORDS)
            .map(|item| self.survey(item, place));
        let surveys = surveys.inspect(|survey| has_others |= !survey.has_grids());
        let with_grids = surveys
            .filter(|survey| survey.has_grids())
            .take(TRIED_ITEMS)
            .collect();
        (with_grids, has_others)
    }

    /// The items of a list are all read in one way, so that a damaged one is not taken for something else.
    pub fn are_banks<'a>(&self, items: impl Iterator<Item = &'a [u8]>, place: Place<'_>) -> bool {
        let (surveys, _) = self.items(items.take(TRIED_ITEMS), place);
        let banks = surveys
            .iter()
            .filter(|item| item.kind == Kind::Bank)
            .count();
        banks > 0 && banks * 2 >= surveys.len()
    }

    fn list(&self, value: &[u8], place: Place<'_>) -> Survey {
        let (items, has_others) =
            self.items(members(value).map(|item| item.value), place.within(None));
        if items.is_empty() {
            return Survey::default();
        }
        let has_no_banks = items.iter().all(|item| item.kind != Kind::Bank);
        let puzzles = items.iter().filter(|item| !item.is_full).count();
        let is_one_puzzle = has_no_banks && puzzles <= 1 && items.len() <= MAX_GRIDS_OF_RECORD;
        let is_pair = puzzles == 1 && items.len() > 1;
        // `["p1", puzzle, solution]`, or the turns of a chat.
        let is_record = match place.key {
            _ if members(value).all(|item| is_turn(item.value)) => true,
            _ if !is_one_puzzle => false,
            None => has_others || items.len() > 1,
            Some(key) if key.is_empty() || keys::is_wrapper(key) || keys::has_level(key) => false,
            Some(_) if place.is_lone => {
                is_pair && !has_others && items.iter().all(|item| item.is_bare)
            }
            Some(_) => is_pair,
        };
        Survey::of_parts(if is_record { Kind::Record } else { Kind::Bank }, &items)
    }

    /// The first members of an object that stands in this place.
    pub fn entries<'a>(
        &self,
        object: &'a [u8],
        place: Place<'_>,
    ) -> impl Iterator<Item = Entry<'a>> {
        members(object)
            .take(SAMPLE_RECORDS)
            .map(move |member| self.entry(member, place))
    }

    pub fn entry<'a>(&self, member: Member<'a>, parent: Place<'_>) -> Entry<'a> {
        let name = name_of(member.key);
        let mut survey = self.survey(member.value, parent.within(Some(&name)));
        // `{"p1": "The answer is ...", "p2": "I give up."}`
        let is_id = || parent.is_lone && name.contains(|mark: char| mark.is_ascii_digit());
        if self.has_replies && is_id() && member.value.starts_with(b"\"") {
            survey = Survey {
                kind: Kind::Grid,
                is_full: true,
                is_bare: true,
                ..Survey::default()
            };
        }
        let key = self.grid(name.as_bytes());
        let role = match survey.kind {
            _ if key.has_grids() => {
                survey = Survey {
                    kind: Kind::Record,
                    is_bare: false,
                    ..key
                };
                MemberRole::Puzzles
            }
            Kind::Other if member.value.starts_with(b"\"") && keys::is_plainly_solution(&name) => {
                MemberRole::Solutions
            }
            Kind::Other => MemberRole::None,
            // An id may have any word in it.
            Kind::Record if survey.is_named && !survey.is_full => MemberRole::Puzzles,
            _ if keys::solution_name(&name).is_some() => MemberRole::Solutions,
            _ if keys::is_aside(&name) => MemberRole::Aside,
            _ => MemberRole::Puzzles,
        };
        Entry {
            name,
            member,
            survey,
            role,
            is_keyed_by_grid: key.has_grids(),
        }
    }

    fn object(&self, value: &[u8], place: Place<'_>) -> Survey {
        if self.is_exchange(value, place) {
            return Survey {
                kind: Kind::Record,
                is_named: true,
                ..Survey::default()
            };
        }
        let mut entries = Vec::new();
        for entry in self.entries(value, place) {
            let survey = entry.survey;
            if matches!(survey.kind, Kind::Grid | Kind::Record) && keys::is_puzzle(&entry.name) {
                return Survey {
                    kind: Kind::Record,
                    is_named: true,
                    is_bare: false,
                    ..survey
                };
            }
            entries.push(entry);
        }
        let with_grids = entries.iter().map(|entry| entry.survey);
        let parts: Vec<_> = with_grids.filter(|survey| survey.has_grids()).collect();
        let is_damaged = || {
            entries
                .iter()
                .any(|entry| names::as_puzzle(&entry.name) == Rank::Exact)
        };
        let is_chosen = || {
            self.columns
                .iter()
                .any(|column| self.has_column(value, column, place))
        };
        let has_cages = |entry: &Entry<'_>| {
            names::as_rules(&entry.name) == Some(RuleRole::Cages)
                && may_be_map(&content(entry.member.value))
        };
        let has_banks = parts.iter().any(|part| part.kind == Kind::Bank);
        match () {
            () if !has_banks && entries.iter().any(has_cages) => Survey {
                kind: Kind::Record,
                is_named: true,
                is_folded: parts.iter().any(|part| part.is_folded),
                ..Survey::default()
            },
            () if parts.is_empty() && place.key.is_none() && is_damaged() => Survey {
                kind: Kind::Record,
                ..Survey::default()
            },
            () if parts.is_empty() => Survey::default(),
            () if is_bank(&entries, place.is_lone) && !is_chosen() => {
                Survey::of_parts(Kind::Bank, &parts)
            }
            () => Survey::of_parts(Kind::Record, &parts),
        }
    }

    /// Whether an object is one record of a log: it has a prompt, or the answers that are named.
    /// The log itself may have a prompt too, with an example.
    fn is_exchange(&self, object: &[u8], place: Place<'_>) -> bool {
        let first_step = self
            .answers
            .as_ref()
            .and_then(|path| path.split('.').next());
        let is_telling = |member: Member<'_>| {
            let name = name_of(member.key);
            let is_prompt = |extractor: &Arc<Extractor>| {
                (names::is_prompt(&name)
                    || member.value.starts_with(b"\"")
                    || is_chat(member.value))
                    && extractor.has_puzzle_in_prose(&content(member.value))
            };
            (!place.is_wrapper() && first_step.is_some_and(|step| step.eq_ignore_ascii_case(&name)))
                || (self.has_replies && !place.is_wrapper() && names::may_be_reply(&name))
                || self.extractor.as_ref().is_some_and(is_prompt)
        };
        (self.answers.is_some() || self.extractor.is_some())
            && (!place.is_lone
                || (place.depth > 0 && place.key.is_some_and(|key| !names::is_metadata(key))))
            && members(object).take(SAMPLE_RECORDS).any(is_telling)
    }

    /// Whether a dotted path leads from the value to something that is no bank.
    fn has_column(&self, value: &[u8], column: &str, place: Place<'_>) -> bool {
        let is_position = column.parse::<usize>().is_ok() && !place.is_lone;
        let step = |value, step: &str| {
            let is_step = |member: &Member<'_>| match member.key {
                Key::Index(index) => step.parse() == Ok(index + 1),
                key => name_of(key).eq_ignore_ascii_case(step),
            };
            let mut inner = is_container(value).then(|| members(value).take(SAMPLE_RECORDS))?;
            inner.find(is_step).map(|member| member.value)
        };
        let found = column.split('.').try_fold(value, step);
        is_position
            || found.is_some_and(|found| {
                self.survey(found, place.within(Some(column))).kind != Kind::Bank
            })
    }
}

fn is_turn(item: &[u8]) -> bool {
    let has = |key: &str| members(item).any(|member| name_of(member.key) == key);
    item.starts_with(b"{") && ((has("role") && has("content")) || (has("from") && has("value")))
}

/// Whether an object that has grids, and no key that names its puzzle, holds several records.
fn is_bank(entries: &[Entry<'_>], is_lone: bool) -> bool {
    let puzzles = entries
        .iter()
        .filter(|entry| entry.role == MemberRole::Puzzles);
    let (banks, singles): (Vec<_>, Vec<_>) =
        puzzles.partition(|entry| entry.survey.kind == Kind::Bank);
    let is_list_of_puzzles =
        |entry: &&Entry<'_>| keys::is_wrapper(&entry.name) || keys::has_level(&entry.name);
    let Some(first) = singles.first() else {
        return !banks.is_empty()
            || (is_lone && entries.iter().any(|entry| entry.survey.kind == Kind::Bank));
    };
    let with_blanks = singles.iter().filter(|entry| !entry.survey.is_full).count();
    let series = singles
        .iter()
        .filter(|entry| keys::are_alike(&entry.name, &first.name));
    // `hard: "oops"` beside `easy` is a damaged puzzle, but in a table `2` beside `1` is just a column.
    let has_damaged_peer = || {
        let is_peer = |entry: &Entry<'_>| {
            entry.role == MemberRole::None
                && entry.member.value.first() == first.member.value.first()
                && keys::are_alike(&entry.name, &first.name)
        };
        entries.iter().any(is_peer)
    };
    let is_levelled = keys::has_level(&first.name);
    match () {
        () if first.is_keyed_by_grid || singles.len() > MAX_GRIDS_OF_RECORD => true,
        () if !banks.is_empty() => is_lone || is_levelled || banks.iter().any(is_list_of_puzzles),
        // A puzzle and its solution, under names that are not known.
        () if with_blanks == 1
            && singles.len() > 1
            && !is_levelled
            && !singles.iter().all(|entry| entry.survey.is_named && is_lone) =>
        {
            false
        }
        () if singles.len() > 1
            && (is_lone || (series.count() > 1 && (with_blanks > 1 || is_levelled))) =>
        {
            true
        }
        () => (is_lone || is_levelled) && (keys::is_mark(&first.name) || has_damaged_peer()),
    }
}
