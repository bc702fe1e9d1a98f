//! Finds the fields in one JSON value, and makes a record of them.

use std::borrow::Cow;

use bumpalo::Bump;

use super::members::members;
use super::syntax::{Fault, Key, Scanner, content};
use crate::input::escapes::unescaped;
use crate::input::notation::Value;
use crate::input::record::Record;
use crate::input::schema::{LateField, LateFields, Leftovers, Plan, Watch, is_harmless};
use crate::input::variant::Given;
use crate::support::escape::text_of;

/// One step down into a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Step {
    Name(Vec<u8>),
    Index(usize),
}

impl Step {
    pub fn of(key: Key<'_>) -> Self {
        match key {
            Key::Name(name) => Self::Name(content(name).into_owned()),
            Key::Index(index) => Self::Index(index),
        }
    }

    fn name(&self) -> String {
        match self {
            Self::Name(name) => text_of(name),
            Self::Index(index) => (index + 1).to_string(),
        }
    }

    #[inline]
    pub fn matches(&self, key: Key<'_>) -> bool {
        match (self, key) {
            (Self::Name(wanted), Key::Name(name)) => {
                name[1..name.len() - 1] == wanted[..]
                    || (name.contains(&b'\\') && *content(name) == wanted[..])
            }
            (Self::Index(wanted), Key::Index(index)) => *wanted == index,
            _ => false,
        }
    }
}

/// A path as `--column` takes it. Positions count from 1.
pub(super) fn dotted(path: &[Step]) -> String {
    path.iter().map(Step::name).collect::<Vec<_>>().join(".")
}

/// The same for a member of `parent`, or of the record itself.
fn below(parent: Option<&str>, key: Key<'_>) -> String {
    let own = Step::of(key).name();
    match parent {
        Some(parent) => [parent, &own].join("."),
        None => own,
    }
}

/// A path that the sample has.
#[derive(Default)]
struct Node {
    path: Vec<Step>,
    /// The same, dotted. The record itself has none.
    name: Option<String>,
    /// Set if values end here.
    field: Option<usize>,
    has_role: bool,
    /// Whether it or any path below has a role.
    leads_to_role: bool,
    /// The same for being watched.
    leads_to_watch: bool,
    /// No item of a list here is looked at if it is a shorter string or number.
    min_item_length: usize,
    children: Vec<Node>,
}

impl Node {
    fn measure_items(&mut self, plan: &Plan) {
        if self.children.is_empty() {
            return;
        }
        let late = |path: &[Step]| plan.watch_of_late(&dotted(path));
        let watch = |child: &Self| {
            child
                .field
                .map_or_else(|| late(&child.path), |field| plan.watches[field])
        };
        let next = [&self.path[..], &[Step::Index(self.children.len())]].concat();
        let watches = self.children.iter().map(watch).chain([late(&next)]);
        let lengths = watches.map(|watch| plan.min_length(watch));
        if !self.leads_to_role {
            self.min_item_length = lengths.min().unwrap_or(0);
        }
        (self.children.iter_mut()).for_each(|child| child.measure_items(plan));
    }
}

/// The value of a field without a role.
pub(super) struct Watched<'a> {
    name: Name,
    /// The length from which it is judged.
    pub min_length: usize,
    pub value: &'a [u8],
    /// The containers around it.
    pub depth: usize,
}

enum Name {
    Field(usize),
    /// The sample did not have it. It may hold rules.
    Late(LateField, String),
    /// A list with nothing in it to watch.
    List,
}

/// The values in one record.
#[derive(Default)]
pub(super) struct Found<'a> {
    /// By field, for those that have a role.
    pub values: Vec<Option<&'a [u8]>>,
    pub watched: Vec<Watched<'a>>,
    /// The lists whose items are among those, each with the length from which an item is judged.
    pub lists: Vec<(&'a [u8], usize)>,
}

pub(super) struct Selector {
    pub plan: Plan,
    root: Node,
    late: LateFields,
}

impl Selector {
    /// `paths` are those of the plan's fields. An empty one is the record itself.
    pub fn new(plan: Plan, paths: &[Vec<Step>]) -> Self {
        let mut root = Node::default();
        for (field, path) in paths.iter().enumerate() {
            let (has_role, mut node) = (plan.fields().any(|used| used == field), &mut root);
            for depth in 0..=path.len() {
                node.leads_to_role |= has_role;
                node.leads_to_watch |= plan.watches[field] != Watch::Never;
                let Some(path) = path.get(..=depth) else {
                    break;
                };
                let known = node.children.iter().position(|child| child.path == path);
                let index = known.unwrap_or(node.children.len());
                node.children.extend(known.is_none().then(|| Node {
                    path: path.to_vec(),
                    name: Some(dotted(path)),
                    ..Node::default()
                }));
                node = &mut node.children[index];
            }
            (node.field, node.has_role) = (Some(field), has_role);
        }
        root.measure_items(&plan);
        let late = LateFields::default();
        Self { plan, root, late }
    }

    /// Moves past one value, and replaces `found` by the fields in it.
    #[inline]
    pub fn scan<'a>(&self, scanner: &mut Scanner<'a>, found: &mut Found<'a>) -> Result<(), Fault> {
        found.values.clear();
        found.values.resize(self.plan.watches.len(), None);
        found.watched.clear();
        found.lists.clear();
        self.descend(&self.root, scanner, found)
    }

    fn descend<'a>(
        &self,
        node: &Node,
        scanner: &mut Scanner<'a>,
        found: &mut Found<'a>,
    ) -> Result<(), Fault> {
        // Any object may gain a field, but a list only has more of the same.
        let is_entered = match scanner.peek()? {
            _ if node.children.is_empty() => false,
            _ if node.has_role => node.children.iter().any(|child| child.leads_to_role),
            b'[' => node.leads_to_role || node.leads_to_watch,
            first => first == b'{',
        };
        let mut next = 0;
        let value = match is_entered {
            false => scanner.value()?,
            true => scanner.value_with(|scanner, key| {
                // Records mostly have their fields in one order.
                let mut places = (next..node.children.len()).chain(0..next);
                let is_key = |&place: &usize| {
                    node.children[place]
                        .path
                        .last()
                        .is_some_and(|step| step.matches(key))
                };
                let Some(place) = places.find(is_key) else {
                    let (name, depth) = (below(node.name.as_deref(), key), node.path.len() + 1);
                    return scanner
                        .value()
                        .map(|value| self.watch_late(&name, depth, value, found));
                };
                next = place + 1;
                self.descend(&node.children[place], scanner, found)
            })?,
        };
        let depth = node.path.len();
        let mut watch = |name, watch| self.watch(name, watch, value, depth, found);
        match node.field {
            Some(field) if node.has_role => {
                if self.plan.rules.has(field) {
                    watch(Name::Field(field), self.plan.watches[field]);
                }
                return found.values[field]
                    .replace(value)
                    .map_or(Ok(()), |_| Err(Fault::RepeatedField));
            }
            _ if is_entered && value[0] == b'[' => found.lists.push((value, node.min_item_length)),
            _ if is_entered => {}
            Some(field) => {
                watch(Name::Field(field), self.plan.watches[field]);
                if self.plan.watches[field] == Watch::Suspect {
                    self.watch_rules_within(node.name.as_deref(), depth, value, found);
                }
            }
            None if !value.starts_with(b"[") => self.watch_late(
                node.name.as_deref().unwrap_or_default(),
                depth,
                value,
                found,
            ),
            None => watch(Name::List, Watch::Never),
        }
        Ok(())
    }

    fn watch_late<'a>(&self, name: &str, depth: usize, value: &'a [u8], found: &mut Found<'a>) {
        let late = self.late.get(name, &self.plan);
        self.watch(
            Name::Late(late, name.into()),
            late.watch,
            value,
            depth,
            found,
        );
        if late.role.is_none() {
            self.watch_rules_within(Some(name), depth, value, found);
        }
    }

    /// `"meta": {"antiknight": true}`, where the sample had nothing under `meta`.
    fn watch_rules_within<'a>(
        &self,
        parent: Option<&str>,
        depth: usize,
        value: &'a [u8],
        found: &mut Found<'a>,
    ) {
        if !value.starts_with(b"{") {
            return;
        }
        for member in members(value) {
            let name = below(parent, member.key);
            match self.late.get(&name, &self.plan).role {
                Some(_) => self.watch_late(&name, depth + 1, member.value, found),
                None => self.watch_rules_within(Some(&name), depth + 1, member.value, found),
            }
        }
    }

    #[inline]
    fn watch<'a>(
        &self,
        name: Name,
        watch: Watch,
        value: &'a [u8],
        depth: usize,
        found: &mut Found<'a>,
    ) {
        found.watched.push(Watched {
            name,
            min_length: self.plan.min_length(watch),
            value,
            depth,
        });
    }

    /// Whether another value in its place could give the record rules.
    pub fn may_hold_rules(&self, watched: &Watched<'_>) -> bool {
        let is_object = watched.value.starts_with(b"{");
        match watched.name {
            Name::Field(field) => {
                self.plan.rules.has(field)
                    || (is_object && self.plan.watches[field] == Watch::Suspect)
            }
            Name::Late(late, _) => late.role.is_some() || is_object,
            Name::List => false,
        }
    }

    pub fn name_of<'s>(&'s self, watched: &'s Watched<'_>) -> &'s str {
        match &watched.name {
            Name::Field(field) => &self.plan.labels[*field],
            Name::Late(_, name) => name,
            Name::List => "",
        }
    }

    pub fn record<'a>(
        &self,
        line: u32,
        found: &Found<'a>,
        arena: &'a Bump,
        leftovers: &mut Leftovers,
    ) -> Record<'a> {
        let value =
            |field: usize| found.values[field].map_or(Value::Null, |text| value_of(text, arena));
        let late = found.watched.iter().filter_map(|watched| {
            let Name::Late(late, name) = &watched.name else {
                return None;
            };
            Some(Given {
                role: late.role?,
                name,
                text: value_of(watched.value, arena).text(),
            })
        });
        let record = Record {
            line,
            ..self.plan.record_with(value, &Vec::from_iter(late), arena)
        };
        for watched in found
            .watched
            .iter()
            .filter(|watched| watched.value.len() >= watched.min_length)
        {
            let (text, grids) = (content(watched.value), record.grids());
            let is_plain = matches!(watched.name, Name::Late(late, _) if !late.is_telling);
            if !(is_plain && is_harmless(&text, &grids, self.plan.notation.of_grid(grids[0]))) {
                let (name, line) = (self.name_of(watched), Some(line.into()));
                self.plan.judge_value(name, &text, &record, line, leftovers);
            }
        }
        record
    }
}

#[inline]
pub(super) fn value_of<'a>(text: &'a [u8], arena: &'a Bump) -> Value<'a> {
    match text {
        b"null" => Value::Null,
        [b'[', ..] => Value::List(match content(text) {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => arena.alloc_slice_copy(&text),
        }),
        [b'{' | b't' | b'f', ..] => Value::Other(text),
        [b'"', string @ .., b'"'] => Value::Text(unescaped(string, arena)),
        _ => Value::Text(text),
    }
}
