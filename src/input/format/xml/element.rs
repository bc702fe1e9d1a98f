//! An element as named values.
//!
//! ```text
//! <game id="7">                          id
//!   <puzzle>53..7....</puzzle>           puzzle
//!   <field name="solution">              solution, with its rows joined
//!     <row>534678912</row> ...
//!   <by year="2001"/> <by year="2002"/>  by.year, by.2.year
//! ```

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;
use std::mem::take;

use crate::input::format::saved_game;
use crate::input::schema::names::{self, Rank, is_among};

/// The attributes that may say what an element is, as in `<grid type="solution">`.
const NAMING: &str = "name type kind role key id";

// The parts of a grid, the attributes that may hold their values, and those that may number them.
const ROWS: &str = "row r line tr";
const CELLS: &str = "cell c col column td square";
const VALUES: &str = "value val v digit data";
const PLACES: &str = "id index n nr row r col column c";

/// The rows of the smallest Sudoku.
const MIN_PARTS: usize = 4;

/// Names are without their namespaces.
#[derive(Clone, Default)]
pub(super) struct Element {
    pub tag: String,
    /// A name for grids that stands in for the tag.
    alias: Option<String>,
    pub attributes: Vec<(String, String)>,
    /// Each record asks this of all the elements around it.
    is_for_solutions: OnceCell<bool>,
    pub text: String,
    pub children: Vec<Element>,
}

/// Takes a value's dotted name and its text.
type Visit<'v, 'e> = &'v mut dyn FnMut(&str, Cow<'e, [u8]>);

impl Element {
    pub fn new(tag: String, attributes: Vec<(String, String)>) -> Self {
        let alias = (attributes.iter())
            .find(|(name, value)| is_among(NAMING, name) && is_alias(value))
            .map(|(_, value)| value.clone());
        Self {
            tag,
            alias,
            attributes,
            ..Self::default()
        }
    }

    /// `level` for `<level12>`.
    pub fn stem(&self) -> &str {
        (self.tag)
            .trim_end_matches(|mark: char| mark.is_ascii_digit() || mark == '_' || mark == '-')
    }

    pub fn name(&self) -> &str {
        self.alias.as_deref().unwrap_or(&self.tag)
    }

    /// What tells it from others of its tag.
    pub fn key(&self) -> &str {
        let named = (self.attributes.iter()).find(|(name, _)| is_among(NAMING, name));
        named.map_or(self.name(), |(_, value)| value)
    }

    pub fn is_for_solutions(&self) -> bool {
        // As in `<string name="solution_7">`.
        *self.is_for_solutions.get_or_init(|| {
            names::as_solution(self.name()) != Rank::Unknown
                || names::words(self.key()).any(|word| is_among("solution solutions", word))
        })
    }

    pub fn is_part(&self) -> bool {
        is_among(ROWS, self.stem()) || is_among(CELLS, self.stem())
    }

    pub fn push(&mut self, mut child: Self) {
        // As in a property list: `<key>puzzle</key><string>53..7....</string>`.
        if let Some(key) = (self.children.last()).filter(|it| it.tag == "key" && is_alias(&it.text))
        {
            child.alias = Some(key.text.clone());
            child.is_for_solutions.take();
        }
        // `<br/>` ends a row.
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.children.push(child);
    }

    pub fn push_text(&mut self, text: &str) {
        if !self.text.is_empty() || !text.trim_ascii().is_empty() {
            self.text.push_str(text);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.children.is_empty()
    }

    /// Its text and children so far, under the same tag.
    pub fn take_content(&mut self) -> Self {
        Self {
            text: take(&mut self.text),
            children: take(&mut self.children),
            ..Self::new(self.tag.clone(), Vec::new())
        }
    }

    pub fn own_text(&self) -> Option<Cow<'_, [u8]>> {
        Some(self.text.trim_ascii())
            .filter(|text| !text.is_empty())
            .map(as_checked)
    }

    pub fn attribute_values(&self) -> impl Iterator<Item = (&str, Cow<'_, [u8]>)> {
        (self.attributes.iter()).map(|(name, value)| (&**name, as_checked(value)))
    }

    /// Its rows or cells as one text, if they are plainly all of them and in order.
    pub fn joined_parts(&self) -> Option<String> {
        let parts = || self.children.iter().filter(|child| child.is_part());
        let mut joined = String::new();
        let mut last_place = Vec::new();
        self.children.get(MIN_PARTS - 1)?;
        parts().nth(MIN_PARTS - 1)?;
        for part in parts() {
            let (value, place) = part.as_part()?;
            if !place.is_empty() && place <= last_place {
                return None;
            }
            if !joined.is_empty() {
                joined.push(if is_among(ROWS, part.stem()) {
                    '\n'
                } else {
                    ','
                });
            }
            joined.push_str(if value.is_empty() { "." } else { &value });
            last_place = place;
        }
        Some(joined)
    }

    /// Its value, and the numbers of its place. `None` if it says more, such as `given="false"`.
    fn as_part(&self) -> Option<(Cow<'_, str>, Vec<u32>)> {
        let mut value = match self.children.iter().all(Self::is_part) {
            true if self.children.is_empty() => Cow::from(self.text.trim_ascii()),
            true if self.text.is_empty() => self.joined_parts()?.into(),
            _ => return None,
        };
        let mut place = Vec::from_iter(self.tag[self.stem().len()..].parse::<u32>());
        for (name, text) in &self.attributes {
            match text.parse() {
                _ if is_among(VALUES, name) && value.is_empty() => value = text.trim_ascii().into(),
                Ok(number) if is_among(ROWS, name) => place.insert(0, number),
                Ok(number) if is_among(PLACES, name) => place.push(number),
                _ => return None,
            }
        }
        Some((value, place))
    }

    /// Visits all values within it. With an empty `path`, its own text is named for its tag.
    pub fn values<'e>(&'e self, path: &mut String, visit: Visit<'_, 'e>) {
        let length = path.len();
        let step = |path: &mut String, name: &str| {
            path.truncate(length);
            path.extend([if length > 0 { "." } else { "" }, name]);
        };
        for (name, value) in self.attribute_values() {
            step(path, name);
            visit(path, value);
        }
        path.truncate(length);
        let joined = self.joined_parts();
        let is_joined = joined.is_some();
        for value in
            (joined.map(|text| text.into_bytes().into()).into_iter()).chain(self.own_text())
        {
            visit(if length > 0 { path } else { self.stem() }, value);
        }
        let mut counts = HashMap::<_, usize>::new();
        for child in (self.children.iter()).filter(|child| !(is_joined && child.is_part())) {
            step(path, child.name());
            let count = counts.entry(child.name()).or_default();
            *count += 1;
            if *count > 1 {
                path.extend([".", itoa::Buffer::new().format(*count)]);
            }
            child.values(path, visit);
        }
        path.truncate(length);
    }
}

fn is_alias(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && !text.contains('.') && names::is_known(text)
}

fn as_checked(text: &str) -> Cow<'_, [u8]> {
    saved_game::givens(text.as_bytes()).map_or(text.as_bytes().into(), Cow::from)
}
