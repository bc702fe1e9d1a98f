//! A list or an object of a bank, while the reader is within it.

use std::io;
use std::sync::Arc;

use super::keys;
use super::members::{Member, is_container, members, name_of};
use super::partners::{Partner, Partners};
use super::selector::Step;
use super::survey::{Entry, Kind, MemberRole, Place, Surveyor, TRIED_ITEMS};
use super::syntax::{Key, content};
use crate::input::limits::{SAMPLE_RECORDS, refusal};
use crate::input::schema::{is_cut_grid, names};
use crate::input::variant::{Names, RuleRole, is_region_map};

/// The column that has a record's keys.
pub(super) const KEY_COLUMN: &str = "@key";

/// Each record gets a copy of the keys and the fields around it, so these are kept short.
const MAX_KEY: usize = 128;
const MAX_FIELD: usize = 64;
const MAX_RULES: usize = 4096;
const MAX_CONTEXT: usize = 16;

/// A longer string of cells is no id or time.
const MAX_ID: usize = 24;

/// What becomes of a member.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    Enter,
    Record,
    /// It goes to its puzzles' records.
    Pair,
    Leave,
}

/// What the members with grids look like. A damaged one looks the same.
#[derive(Clone)]
struct Model {
    name: String,
    opening: Vec<u8>,
    kind: Kind,
}

impl Model {
    fn of(entry: &Entry<'_>) -> Self {
        Self {
            name: entry.name.clone(),
            opening: opening(entry.member.value).to_vec(),
            kind: entry.survey.kind,
        }
    }

    fn has_type_of(&self, value: &[u8]) -> bool {
        value.first() == self.opening.first() || (value == b"null" && self.kind != Kind::Bank)
    }
}

#[derive(Clone, Default)]
pub(super) struct Frame {
    /// Shared by the copies of one frame.
    identity: Arc<()>,
    /// None for the file itself.
    pub closer: Option<u8>,
    /// The keys that lead here.
    pub path: Vec<String>,
    /// Whether the containers in it are banks, though one may look like a record.
    pub has_banks: bool,
    /// Whether its keys, or those around it, tell records apart.
    pub is_keyed: bool,
    pub is_lone: bool,
    pub depth: usize,
    /// The members so far.
    pub count: usize,
    /// Short fields around the records, such as the level of a pack: each key and value.
    context: Vec<[Vec<u8>; 2]>,
    partners: Partners,
    models: Vec<Model>,
    /// Those of the banks beside this one, for when damage has left it no grid of its own.
    peer_models: Vec<Model>,
    /// Those of the first banks in this one.
    inner_models: Vec<Model>,
    /// Set if an object has no puzzles, and so is read for its solutions or its asides.
    stand_in: Option<(MemberRole, Option<String>)>,
}

impl Frame {
    /// The frame of a member. The container may be broken or cut off.
    pub fn enter(&mut self, member: Member<'_>, surveyor: &Surveyor) -> Self {
        let (name, is_item) = (name_of(member.key), matches!(member.key, Key::Index(_)));
        let partners = self.partners.take(&Step::of(member.key), &name);
        let mut frame = Self {
            closer: Some(if member.value[0] == b'{' { b'}' } else { b']' }),
            path: self.path.clone(),
            is_keyed: self.is_keyed || keys::has_level(&name),
            is_lone: self.is_lone && (!is_item || self.closer.is_none()),
            depth: self.depth + 1,
            context: self.context.clone(),
            partners: Partners::new(partners, surveyor),
            peer_models: self.inner_models.clone(),
            ..Self::default()
        };
        frame
            .path
            .extend((!is_item).then(|| shortened(&name).to_owned()));
        if member.value[0] == b'{' {
            frame.look_at(surveyor.entries(member.value, frame.place()).collect());
        } else {
            frame.has_banks = surveyor.are_banks(
                members(member.value).map(|item| item.value),
                frame.place().within(None),
            );
            frame.is_keyed |= frame.has_banks;
        }
        if frame.has_banks {
            frame.inner_models = inner_models(member.value, frame.place(), surveyor);
        }
        frame.is_keyed |= !frame.partners.is_empty();
        frame
    }

    /// Whether a member holds rules that each record gets with its keys.
    pub fn hands_on(&self, member: Member<'_>) -> bool {
        self.context.iter().any(|[_, value]| value == member.value)
            && are_rules(&name_of(member.key), &content(member.value))
    }

    pub fn has_partners(&self) -> bool {
        !self.partners.is_empty()
    }

    /// Whether it takes any member as this earlier copy of it, which has no partners, does.
    pub fn is_like(&self, earlier: &Self) -> bool {
        let count = |frame: &Self| frame.count.min(SAMPLE_RECORDS);
        Arc::ptr_eq(&self.identity, &earlier.identity)
            && (self.closer != Some(b'}') || count(self) == count(earlier))
    }

    pub fn place(&self) -> Place<'static> {
        Place {
            is_lone: self.is_lone,
            depth: self.depth.saturating_sub(1),
            ..Place::ROOT
        }
    }

    /// Counts the damaged puzzles among the puzzles, so that they keep their solutions.
    fn restore_roles(&self, entries: &mut [Entry<'_>]) {
        for entry in entries
            .iter_mut()
            .filter(|entry| entry.role == MemberRole::None)
        {
            if let Some(model) = self.model_of(entry) {
                (entry.role, entry.survey.kind) = (MemberRole::Puzzles, model.kind);
            }
        }
    }

    fn look_at(&mut self, mut entries: Vec<Entry<'_>>) {
        self.restore_roles(&mut entries);
        let with_grids = || entries.iter().filter(|entry| entry.survey.has_grids());
        let first = with_grids().min_by_key(|entry| entry.role as u8);
        self.stand_in = first
            .filter(|entry| entry.role != MemberRole::Puzzles)
            .map(side_of);
        let read =
            || with_grids().filter(|entry| first.is_some_and(|first| first.role == entry.role));
        self.models = read().take(TRIED_ITEMS).map(Model::of).collect();
        self.has_banks =
            (self.models.iter()).any(|model| model.kind == Kind::Bank && model.opening[0] == b'{');
        self.is_keyed |= !matches!(
            self.models[..],
            [Model {
                kind: Kind::Bank,
                ..
            }]
        );
        self.restore_roles(&mut entries);
        self.partners.add_neighbours(&entries);

        // Those of the whole file tell no records apart.
        let is_inner = self.depth > 1 || !self.is_lone;
        for entry in &entries {
            let (Key::Name(key), value) = (entry.member.key, entry.member.value) else {
                continue;
            };
            let is_short = entry.member.is_sound && key.len().max(value.len()) <= MAX_FIELD;
            let is_field = entry.role == MemberRole::None
                && !is_container(value)
                && !names::is_known(&entry.name);
            let has_rules = entry.member.is_sound
                && value.len() <= MAX_RULES
                && are_rules(&entry.name, &content(value));
            if (has_rules || is_inner && is_short && is_field) && self.context.len() < MAX_CONTEXT {
                self.is_keyed |= has_rules;
                self.context.retain(|[outer, _]| outer != key);
                self.context.push([key.to_vec(), value.to_vec()]);
            }
        }
    }

    /// For a member without grids: the one that it is a damaged peer of.
    fn model_of(&self, entry: &Entry<'_>) -> Option<&Model> {
        let value = entry.member.value;
        let own = self.models.iter().find(|model| {
            (model.has_type_of(value) && keys::are_alike(&entry.name, &model.name))
                || (model.kind != Kind::Grid
                    && value.starts_with(b"{")
                    && opening(value) == model.opening)
        });
        let mut peers = self.peer_models.iter();
        own.or_else(|| peers.find(|model| model.name == entry.name && model.has_type_of(value)))
    }

    /// For a member of an object.
    pub fn action(
        &self,
        entry: &Entry<'_>,
        surveyor: &Surveyor,
        reads_solutions: bool,
    ) -> io::Result<Action> {
        let (survey, value) = (entry.survey, entry.member.value);
        let is_cut = || {
            let text = content(value);
            self.models.iter().any(|model| model.kind == Kind::Grid)
                && !keys::is_aside(&entry.name)
                && (is_cut_grid(&text)
                    || (text.len() > MAX_ID && surveyor.sketcher.sketch(&text).is_grid_like()))
        };
        let kind = match (entry.role, &self.stand_in) {
            _ if self.partners.is_neighbour(&entry.name) => return Ok(Action::Pair),
            (MemberRole::None, _) => match self.model_of(entry) {
                Some(model) => model.kind,
                None if is_cut() => Kind::Grid,
                None => Kind::Other,
            },
            (MemberRole::Puzzles, None | Some((MemberRole::Aside, _))) => survey.kind,
            (_, Some(side)) if *side == side_of(entry) => survey.kind,
            (MemberRole::Solutions, None) if !reads_solutions => return Ok(Action::Pair),
            (MemberRole::Aside, _) => Kind::Other,
            (MemberRole::Solutions, _)
                if survey.kind != Kind::Bank && self.count < SAMPLE_RECORDS =>
            {
                Kind::Other
            }
            _ => {
                return Err(refusal(format_args!(
                    "{} cannot be paired with the grids beside it; that takes bare grids, within an object's first 1,000 keys and 4 MiB. Write an array \
                     of records, as pandas does with orient=\"records\"",
                    self.name_of(&entry.name)
                )));
            }
        };
        let is_small_bank = self.has_banks
            && value.starts_with(b"{")
            && !survey.is_named
            && !entry.is_keyed_by_grid;
        Ok(match kind {
            Kind::Other if entry.member.is_sound => Action::Leave,
            Kind::Bank => Action::Enter,
            Kind::Record if is_small_bank => Action::Enter,
            _ => Action::Record,
        })
    }

    pub fn close(&self, reads_solutions: bool) -> io::Result<()> {
        match reads_solutions && self.partners.has_surplus() {
            true => Err(refusal(format_args!(
                "some solutions beside {} have no puzzle; --solution-column none checks the puzzles alone",
                self.path.join(".")
            ))),
            false => Ok(()),
        }
    }

    /// What a message calls a member.
    pub fn name_of(&self, key: &str) -> String {
        let path = self.path.iter().map(String::as_str).chain([shortened(key)]);
        path.collect::<Vec<_>>().join(".")
    }

    pub fn take_partners(&mut self, key: Key<'_>) -> Vec<Partner> {
        match self.partners.is_empty() {
            true => Vec::new(),
            false => self.partners.take(&Step::of(key), &name_of(key)),
        }
    }

    /// One object with all that belongs to a record: `{"@key":"easy.7","pack":2,"puzzle":"53..7"}`.
    pub fn flatten(&mut self, member: Member<'_>, is_keyed_by_grid: bool) -> Vec<u8> {
        let (name, value) = (name_of(member.key), member.value);
        let own_key = Some(shortened(&name)).filter(|_| !is_keyed_by_grid);
        let path = self.path.iter().map(String::as_str).chain(own_key);
        let path: Vec<_> = path
            .filter(|key| !key.is_empty() && !keys::is_wrapper(key))
            .collect();
        let quoted = |text: &str| serde_json::Value::from(text).to_string().into_bytes();

        let (key, partners) = (quoted(&path.join(".")), self.take_partners(member.key));
        let names: Vec<_> = partners
            .iter()
            .map(|partner| quoted(&partner.name))
            .collect();
        let key_column = quoted(KEY_COLUMN);
        let mut fields = vec![[&key_column[..], &key]];
        fields.extend(self.context.iter().map(|[key, value]| [&key[..], value]));
        let mut own = Vec::new();
        match (member.key, value.starts_with(b"{")) {
            (Key::Name(grid), true) if is_keyed_by_grid => fields.push([b"\"puzzle\"", grid]),
            (Key::Name(grid), false) if is_keyed_by_grid => {
                own.extend([[&b"\"puzzle\""[..], grid], [b"\"value\"", value]])
            }
            (_, false) => own.push([b"\"puzzle\"", value]),
            _ => {}
        }
        for inner in value
            .starts_with(b"{")
            .then(|| members(value))
            .into_iter()
            .flatten()
        {
            if let Key::Name(key) = inner.key {
                own.push([key, inner.value]);
            }
        }
        let has = |key: &[u8]| own.iter().any(|field| field[0] == key);
        fields.retain(|[key, _]| !has(key));
        let beside = names
            .iter()
            .zip(&partners)
            .map(|(name, partner)| match has(name) {
                true => [&b"\"shared\""[..], &partner.value],
                false => [&name[..], &partner.value],
            });
        let mut flat = Vec::with_capacity(value.len() + 256);
        for [key, value] in fields.into_iter().chain(own.iter().copied()).chain(beside) {
            flat.push(if flat.is_empty() { b'{' } else { b',' });
            [key, b":", value]
                .iter()
                .for_each(|part| flat.extend_from_slice(part));
        }
        flat.push(b'}');
        flat
    }
}

fn inner_models(container: &[u8], place: Place<'_>, surveyor: &Surveyor) -> Vec<Model> {
    let banks = members(container).take(TRIED_ITEMS);
    let banks = banks.filter(|bank| bank.value.starts_with(b"{"));
    let models_of = |bank: Member<'_>| {
        let entries = surveyor.entries(bank.value, place.within(None));
        let puzzles = entries
            .take(TRIED_ITEMS)
            .filter(|entry| entry.role == MemberRole::Puzzles);
        puzzles.map(|entry| Model::of(&entry)).collect::<Vec<_>>()
    };
    banks.flat_map(models_of).take(TRIED_ITEMS).collect()
}

/// Whether a field beside the records gives the rules of all: `"variant": "diagonal"`.
fn are_rules(name: &str, text: &[u8]) -> bool {
    match names::as_rules(name) {
        Some(RuleRole::Names(_)) => Names::read(text, false).are_variants(),
        Some(RuleRole::Regions) => is_region_map(text),
        Some(RuleRole::Switch) => text == b"true",
        _ => false,
    }
}

fn side_of(entry: &Entry<'_>) -> (MemberRole, Option<String>) {
    (entry.role, keys::solution_name(&entry.name))
}

fn shortened(key: &str) -> &str {
    &key[..key.floor_char_boundary(MAX_KEY)]
}

/// An object up to its first value, or any other value's first byte.
fn opening(value: &[u8]) -> &[u8] {
    let colon = value.iter().take(MAX_KEY).position(|&byte| byte == b':');
    &value[..colon
        .filter(|_| value[0] == b'{')
        .unwrap_or(value.len().min(1))]
}
