//! Which fields of a sample are prompts, replies or lists of answers.

use bumpalo::Bump;

use crate::grid::Shape;
use crate::input::extract::literal::{is_list, is_text_in_parts, member, parts, value_of};
use crate::input::extract::{TextRole, turns};
use crate::input::notation::Value;
use crate::input::options::ReadOptions;
use crate::input::schema::cells::{MIN_CELLS, stretches};
use crate::input::schema::names::{self, Rank};
use crate::input::schema::sample::{Field, Fields, commonest, most};
use crate::input::schema::sketch::Sketcher;
use crate::input::schema::within::{List, Within};
use crate::input::text::{is_digits_and_dots, is_prose};

/// The values that tell what a field is. Without an order, each takes many searches.
const TRIED: usize = 24;

/// What the choice sees of a text that has no grid.
const NO_GRID: &[u8] = b"there is no grid";

/// `["message", "content"]` for `choices.message.content` below `choices`.
pub(super) fn path_below(wanted: &str, name: &str) -> Option<Vec<String>> {
    let (start, rest) = wanted.split_at_checked(name.len())?;
    let mut steps = rest.split('.');
    (start.eq_ignore_ascii_case(name) && steps.next() == Some(""))
        .then(|| steps.map(str::to_owned).collect())
}

/// A field, as it is read for one role.
pub(super) struct View {
    pub field: usize,
    pub within: Within,
    pub is_prompt: bool,
    /// Whether an option names it.
    pub is_named: bool,
    /// Whether it has its role even if no value has a grid.
    pub is_sure: bool,
}

pub(super) struct Survey<'a> {
    pub fields: &'a Fields<'a>,
    options: &'a ReadOptions,
    sketcher: Sketcher,
}

impl<'a> Survey<'a> {
    pub fn new(fields: &'a Fields<'a>, options: &'a ReadOptions) -> Self {
        let sketcher = Sketcher::new(options);
        Self {
            fields,
            options,
            sketcher,
        }
    }

    /// The prompt, if there is one, and then whatever may be replies.
    pub fn views(&self) -> Vec<View> {
        let (options, all) = (self.options, 0..self.fields.all.len());
        let is_for_answers = options.purpose.notation().is_some();
        let extracts = options.extractor.is_some();
        if !extracts && !options.purpose.is_for_score() {
            return Vec::new();
        }
        let puzzle = match &options.column {
            _ if is_for_answers || !extracts => None,
            Some(wanted) => self.find(wanted).map(|(field, _)| field),
            None => self.find_puzzle(),
        };
        let prompt = puzzle
            .filter(|&field| self.has_text(field))
            .map(|field| View {
                field,
                within: self.within(field, TextRole::Prompt),
                is_prompt: true,
                is_named: options.column.is_some(),
                is_sure: true,
            });
        let named = options.answer_column().and_then(|wanted| self.find(wanted));
        let reply = |field: usize| {
            let path = (named.as_ref()).and_then(|(own, path)| (*own == field).then_some(path));
            let is_shared = puzzle == Some(field);
            let role = if is_shared {
                TextRole::ReplyAfterPrompt
            } else {
                TextRole::Reply
            };
            let mut view = View {
                field,
                within: self.within(field, role),
                is_prompt: false,
                is_named: path.is_some(),
                is_sure: is_shared || names::is_reply(&self.fields.all[field].name),
            };
            if options.purpose.counts_every_line()
                || (options.purpose.is_for_score() && view.is_named)
            {
                view.within.list = self.list(&view, path.cloned().unwrap_or_default());
            }
            let is_reply = match () {
                () if view.within.list.is_some() => true,
                () if !extracts || !self.has_text(field) => false,
                () if view.is_named => true,
                () if is_shared => self.texts(&view).any(|text| turns::has_reply(&text)),
                () => view.is_sure || self.may_be_reply(&view),
            };
            is_reply.then_some(view)
        };
        let mut views: Vec<_> = all.filter_map(reply).collect();
        views.sort_by_key(|view| puzzle != Some(view.field));
        prompt.into_iter().chain(views).collect()
    }

    /// The field that an option names, and the keys that lead on from its items.
    fn find(&self, wanted: &str) -> Option<(usize, Vec<String>)> {
        let exact = |wanted: &str| {
            let is_wanted = |field: &Field<'_>| names::without_list_steps(&field.name) == wanted;
            let found = self.fields.find("", Some(wanted)).ok().flatten();
            found.or_else(|| self.fields.all.iter().position(is_wanted))
        };
        let of_turns =
            || (turns::KEYS.iter()).find_map(|(_, key)| exact(&format!("{wanted}.{key}")));
        let of_list = || {
            self.fields
                .all
                .iter()
                .enumerate()
                .find_map(|(index, field)| {
                    let path = path_below(wanted, &field.name)?;
                    let has_key =
                        |item| path.first().is_some_and(|key| member(item, key).is_some());
                    (self.tried(index).flat_map(parts).any(has_key)).then_some((index, path))
                })
        };
        (exact(wanted)
            .or_else(of_turns)
            .map(|field| (field, Vec::new())))
        .or_else(of_list)
    }

    /// The likeliest field with puzzles, in prose or not. Without any, a prompt is still one.
    fn find_puzzle(&self) -> Option<usize> {
        let evidence = self
            .fields
            .all
            .iter()
            .enumerate()
            .filter_map(|(index, field)| {
                let (name, within) = (&field.name, self.within(index, TextRole::Prompt));
                let (rank, is_prompt) = (names::as_puzzle(name), names::is_prompt(name));
                if !is_prompt && rank == Rank::Unknown && names::may_be_reply(name) {
                    return None;
                }
                let found = self.orders(index, &within).count();
                let is_example = field.is_constant();
                let is_text = self.has_text(index);
                let is_rare = found * 2 <= self.tried(index).count();
                (found > 0 || (is_prompt && is_text)).then_some((
                    (found == 0, is_example, is_rare, rank, is_text, !is_prompt),
                    index,
                ))
            });
        let ((is_empty, ..), index) = evidence.min()?;
        // Their puzzles may be full, or have a column for each cell.
        let has_others = || {
            let mut others = self.fields.all.iter().enumerate();
            others.any(|(index, field)| {
                names::as_puzzle(&field.name) != Rank::Unknown && self.has_bare_grids(index)
            }) || !stretches(self.fields).is_empty()
        };
        (!is_empty || !has_others()).then_some(index)
    }

    /// Whether a field that no name vouches for has full grids in its text.
    fn may_be_reply(&self, view: &View) -> bool {
        let name = &self.fields.all[view.field].name;
        let is_full = |grid: &[u8]| self.sketcher.sketch(grid).blanks * 4 < grid.len();
        let is_chat = || self.texts(view).any(|text| turns::has_reply(&text));
        !names::is_working(name)
            && (!names::is_prompt(name) || is_chat())
            && (!names::is_metadata(name) || names::hints_at_prediction(name))
            && (0..TRIED).any(|row| {
                self.grid(view.field, &view.within, row, None)
                    .is_some_and(|grid| is_full(&grid))
            })
    }

    fn list(&self, view: &View, path: Vec<String>) -> Option<List> {
        let arena = Bump::new();
        // An item that is more than a row shows that the list is not one grid.
        let is_answer = |item: &[u8]| match value_of(item, &arena) {
            _ if item.starts_with(b"{") => true,
            Value::Text(text) if is_prose(text) || text.contains(&b'<') => true,
            value => self.sketcher.sketch(value.text()).order() >= Some(4),
        };
        let is_plain_list =
            |text: &[u8]| is_list(text) && !turns::is_chat(text) && !is_text_in_parts(text);
        let items = || {
            self.tried(view.field)
                .flat_map(|text| parts(text).take(TRIED))
        };
        let is_nested =
            items().any(|item| is_plain_list(item) && parts(item).take(TRIED).any(is_answer));
        let has_answers = view.within.speakers.is_none()
            && most(self.tried(view.field), is_plain_list)
            && (is_nested || items().any(is_answer));
        has_answers.then_some(List {
            path,
            is_nested,
            may_be_text: self.fields.are_columns,
        })
    }

    pub fn within(&self, field: usize, role: TextRole) -> Within {
        let name = &self.fields.all[field].name;
        let speakers = turns::KEYS.iter().find_map(|(speaker, text)| {
            let wanted = format!("{}.{speaker}", name.strip_suffix(text)?.strip_suffix('.')?);
            let speakers = self
                .fields
                .all
                .iter()
                .position(|field| field.name == wanted)?;
            // The `message.role` of each of several choices is no chat.
            let is_turns = |text: &[u8]| is_list(text) && !name.contains(".message.");
            most(self.tried(speakers), is_turns).then_some(speakers)
        });
        let extraction = self
            .options
            .extractor
            .clone()
            .map(|extractor| (extractor, role));
        Within {
            speakers: speakers.filter(|_| extraction.is_some()),
            extraction,
            list: None,
        }
    }

    fn tried(&self, field: usize) -> impl Iterator<Item = &[u8]> {
        let values = self.fields.all[field].values.iter().flatten();
        values
            .map(|text| &**text)
            .filter(|text| !text.is_empty())
            .take(TRIED)
    }

    /// The first values, with their speakers if those are apart.
    fn texts(&self, view: &View) -> impl Iterator<Item = Vec<u8>> {
        let text = |field: usize, row| self.fields.all[field].value(row).unwrap_or_default();
        (0..TRIED).map(move |row| match view.within.speakers {
            Some(speakers) => turns::joined(text(speakers, row), text(view.field, row)),
            None => text(view.field, row).to_vec(),
        })
    }

    fn is_bare(&self, text: &[u8]) -> bool {
        is_digits_and_dots(text) || {
            let sketch = self.sketcher.sketch(text);
            !is_prose(text) && sketch.order().is_some_and(|order| sketch.top <= order + 1)
        }
    }

    fn has_bare_grids(&self, field: usize) -> bool {
        most(self.tried(field), |text| {
            text.len() >= MIN_CELLS && self.is_bare(text)
        })
    }

    /// Whether some of its first values are more than a grid, a number or a name.
    fn has_text(&self, field: usize) -> bool {
        self.tried(field)
            .any(|text| (text.len() > MIN_CELLS || is_prose(text)) && !self.is_bare(text))
    }

    /// The cells of a row's first grid, if one is found.
    fn grid(
        &self,
        field: usize,
        within: &Within,
        row: usize,
        order: Option<usize>,
    ) -> Option<Vec<u8>> {
        let value = |field: usize| match self.fields.all[field].value(row) {
            Some(list @ [b'[', ..]) => Value::List(list),
            text => text.map_or(Value::Null, Value::Text),
        };
        let arena = Bump::new();
        let found = within.values(field, &value, order.or(self.options.order()), &arena);
        let mut texts = found.iter().flatten().map(Value::text);
        texts
            .find(|text| text.len() >= 4 && self.is_bare(text))
            .map(<[u8]>::to_vec)
    }

    /// Those of the first rows' grids. A prompt's must have a blank.
    fn orders(&self, field: usize, within: &Within) -> impl Iterator<Item = usize> {
        let is_prompt = matches!(within.extraction, Some((_, TextRole::Prompt)));
        (0..TRIED).filter_map(move |row| {
            let sketch = self.sketcher.sketch(&self.grid(field, within, row, None)?);
            let order = sketch
                .order()
                .filter(|&order| order >= self.sketcher.min_order)?;
            (!is_prompt || (!sketch.is_full(order) && sketch.top > 1)).then_some(order)
        })
    }

    pub fn show(&self, view: &View) -> Field<'static> {
        let Field { name, values } = &self.fields.all[view.field];
        let order = commonest(self.orders(view.field, &view.within));
        // Replies that start without a grid are not worth a search at every order.
        let usual =
            (!view.is_prompt).then(|| self.options.order().unwrap_or(Shape::CLASSIC.order()));
        let order = order.or(usual).filter(|_| !self.options.grid.is_mixed);
        let grid = |row| {
            let grid = self.grid(view.field, &view.within, row, order);
            Some(grid.unwrap_or_else(|| NO_GRID.to_vec()).into())
        };
        let path = view.within.list.iter().flat_map(|list| &list.path);
        Field {
            name: path.fold(name.clone(), |name, key| format!("{name}.{key}")),
            values: (0..values.len()).map(grid).collect(),
        }
    }
}
