//! Finds which elements are the records, from the start of a document.
//!
//! The place that has the most cells in grids holds the puzzles: an attribute, a text, or rows. The
//! record is that element, or the one around it that also has the solution or other fields.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io;

use super::element::Element;
use super::tokens::{Token, Tokens};
use super::walk::Pattern;
use crate::input::format::sample::Sample;
use crate::input::notation::Style;
use crate::input::schema::names::{self, Rank};
use crate::input::schema::{commonest, most};

/// Enough for hundreds of grids that have an element a cell.
const MAX_ELEMENTS: usize = 50_000;

/// So many numbers in a list may be anything, such as a matrix or an outline.
const FEW_NUMBERS: usize = 36;

/// What damage may leave of a 9×9 grid. Ids and times are shorter.
const DAMAGED_CELLS: std::ops::Range<usize> = 41..122;

/// The start of a document.
pub(super) struct Start {
    /// Holds the root.
    pub document: Element,
    /// The root's opening tag, as it is written.
    pub opening: Vec<u8>,
    /// What ended it. Where the sample ends, any document is cut off.
    pub end: io::Result<()>,
}

impl Start {
    pub fn read(mut tokens: Tokens<'_>) -> Self {
        let (mut open, mut opening, mut count) = (vec![Element::default()], Vec::new(), 0);
        let end = loop {
            let depth = open.len() - 1;
            match tokens.next() {
                Ok(Some(Token::Open(element))) if count < MAX_ELEMENTS => {
                    open.push(element);
                    opening.extend(if count == 0 { tokens.raw() } else { &[] });
                    count += 1;
                }
                Ok(Some(Token::Close)) => {
                    let child = open.remove(depth);
                    open[depth - 1].push(child);
                }
                Ok(Some(Token::Text(text))) => open[depth].push_text(&text),
                Ok(Some(Token::Aside(_))) => {}
                end => break end.map(drop),
            }
        };
        let close = |child, mut parent: Element| {
            parent.push(child);
            parent
        };
        Self {
            document: open.into_iter().rev().reduce(close).unwrap_or_default(),
            opening,
            end,
        }
    }
}

/// Where values stand.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place<'e> {
    element: &'e str,
    attribute: Option<&'e str>,
    is_for_solutions: bool,
}

impl Place<'_> {
    fn name(&self) -> &str {
        self.attribute.unwrap_or(self.element)
    }

    fn is_named(&self) -> bool {
        names::is_known(self.name()) || names::is_known(self.element)
    }
}

#[derive(Default)]
struct Tally {
    /// The nodes that have a value there.
    nodes: Vec<usize>,
    grids: usize,
    cells: usize,
}

struct Node<'e> {
    element: &'e Element,
    parent: usize,
    depth: usize,
    is_for_solutions: bool,
    /// The grids within it.
    puzzles: usize,
    solutions: usize,
}

struct Survey<'e> {
    sample: &'e Sample<'e>,
    nodes: Vec<Node<'e>>,
    places: BTreeMap<Place<'e>, Tally>,
}

/// `None` if no place plainly holds grids.
pub(super) fn find_records(document: &Element, sample: &Sample<'_>) -> Option<Pattern> {
    let mut survey = Survey {
        sample,
        nodes: Vec::new(),
        places: BTreeMap::new(),
    };
    survey.add(document, None);
    let (place, tally) = survey.best_place()?;
    let records = survey.records_around(place, &tally.nodes);
    let records = || records.iter().map(|&node| &survey.nodes[node]);
    let (stem, is_for_solutions) =
        commonest(records().map(|it| (it.element.stem(), it.is_for_solutions)))?;
    Some(Pattern {
        stem: stem.to_owned(),
        depth: records().map(|node| node.depth).min()?,
        is_for_solutions,
    })
}

impl<'e> Survey<'e> {
    /// Returns whether the element has a grid of its own.
    fn add(&mut self, element: &'e Element, parent: Option<usize>) -> bool {
        let (index, above) = (self.nodes.len(), parent.map(|parent| &self.nodes[parent]));
        self.nodes.push(Node {
            element,
            parent: parent.unwrap_or(0),
            depth: above.map_or(0, |node| node.depth + 1),
            is_for_solutions: element.is_for_solutions()
                || above.is_some_and(|node| node.is_for_solutions),
            puzzles: 0,
            solutions: 0,
        });
        // A `<row>` may be a table's, with a whole grid.
        let children = element.children.iter();
        let have_grids: Vec<_> = children.map(|child| self.add(child, Some(index))).collect();
        let has_grids_within = most(have_grids, |has_grid| has_grid);
        let Some(parent) = parent else {
            return false;
        };
        let joined = (!has_grids_within)
            .then(|| element.joined_parts())
            .flatten();
        let own = joined
            .map(|text| text.into_bytes().into())
            .or(element.own_text());
        let attributes = element
            .attribute_values()
            .map(|(name, text)| (Some(name), text));
        let mut has_grid = false;
        for (attribute, text) in attributes.chain(own.map(|text| (None, text))) {
            has_grid |= self.add_value(index, attribute, &text);
        }
        self.nodes[parent].puzzles += self.nodes[index].puzzles;
        self.nodes[parent].solutions += self.nodes[index].solutions;
        has_grid
    }

    /// Returns whether it is a grid, or what damage has left of one.
    fn add_value(&mut self, index: usize, attribute: Option<&'e str>, text: &[u8]) -> bool {
        let (node, sketcher) = (&mut self.nodes[index], &self.sample.sketcher);
        let element = node.element;
        let place = Place {
            element: if element.name() == element.tag {
                element.stem()
            } else {
                element.name()
            },
            attribute,
            is_for_solutions: node.is_for_solutions,
        };
        let tally = self.places.entry(place).or_default();
        tally.nodes.push(index);
        if text.len() < sketcher.min_order.pow(2) {
            return false;
        }
        let sketch = sketcher.sketch(text);
        let is_unmistakable = sketch.style == Style::Plain || place.is_named();
        let is_grid = match sketch.order().filter(|&order| order >= sketcher.min_order) {
            // A row of a 16×16 grid has as many cells as a 4×4 grid.
            Some(order) if element.is_part() && sketch.cells < FEW_NUMBERS => sketch.top <= order,
            Some(_) => is_unmistakable || sketch.cells >= FEW_NUMBERS,
            None => {
                is_unmistakable && sketch.is_grid_like() && DAMAGED_CELLS.contains(&sketch.cells)
            }
        };
        if is_grid {
            (tally.grids, tally.cells) = (tally.grids + 1, tally.cells + sketch.cells);
            match node.is_for_solutions || sketch.blanks == 0 {
                true => node.solutions += 1,
                false => node.puzzles += 1,
            }
        }
        is_grid
    }

    fn best_place(&self) -> Option<(&Place<'e>, &Tally)> {
        let options = self.sample.options;
        let wanted = (options.column.as_deref()).and_then(|column| column.rsplit('.').next());
        let is_wanted =
            |place: &Place<'_>| wanted.is_some_and(|name| name.eq_ignore_ascii_case(place.name()));
        let holds_grids = |(place, tally): &(&Place<'_>, &Tally)| match tally.grids {
            0 => is_wanted(place),
            grids => grids * 2 >= tally.nodes.len() || place.is_named() || is_wanted(place),
        };
        (self.places.iter().filter(holds_grids)).min_by_key(|(place, tally)| {
            let is_solution =
                place.is_for_solutions || names::as_solution(place.name()) != Rank::Unknown;
            (
                !is_wanted(place),
                is_solution != options.purpose.notation().is_some(),
                Reverse(tally.cells),
                names::as_puzzle(place.name()),
            )
        })
    }

    /// Goes outwards from the nodes that hold the puzzles, for as long as each stays alone.
    fn records_around(&self, place: &Place<'_>, holders: &[usize]) -> Vec<usize> {
        let mut counts = vec![0; self.nodes.len()];
        holders.iter().for_each(|&node| counts[node] += 1);
        // A node comes after its parent.
        (1..counts.len())
            .rev()
            .for_each(|node| counts[self.nodes[node].parent] += counts[node]);
        let is_alone = |node: usize| node > 0 && counts[node] == 1;

        let (mut records, mut level) = (holders.to_vec(), holders.to_vec());
        loop {
            let parents: Vec<_> = level.iter().map(|&node| self.nodes[node].parent).collect();
            if !most(&parents, |&parent| is_alone(parent)) {
                return records;
            }
            let steps = || {
                (level.iter().zip(&parents))
                    .map(|(&own, &parent)| (&self.nodes[own], &self.nodes[parent]))
            };
            let adds_partner = most(steps(), |(own, parent)| {
                parent.solutions > own.solutions || (own.puzzles == 0 && parent.puzzles > 0)
            });
            // A text is a field of its parent, unless that is the root or has more puzzles.
            let stem = self.nodes[parents[0]].element.stem();
            let adds_fields = place.attribute.is_none()
                && level == holders
                && parents.iter().all(|&parent| is_alone(parent))
                && steps().all(|(own, parent)| {
                    parent.depth > 1
                        && parent.element.stem() == stem
                        && parent.puzzles <= own.puzzles.max(1)
                });
            if adds_partner || adds_fields {
                records.clone_from(&parents);
            }
            level = parents;
        }
    }
}
