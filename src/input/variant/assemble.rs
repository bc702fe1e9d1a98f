//! Makes a rule set of the values that one record has for its rules.

use super::lists::{Groups, Spot};
use super::map::Map;
use super::named::{Names, is_no_rule};
use super::nested::{Item, Items, tokens};
use super::role::{RuleRole, Trust, switch, switch_state};
use crate::grid::{Alphabet, Flaw, PartKind, RuleSet, UNCAGED, parse_integer, square_side};
use crate::support::escape::excerpt;

/// Each has a place in the solver's tables.
const MAX_EXTRAS: usize = 256;

/// A field's value that is not empty.
#[derive(Clone, Copy)]
pub(crate) struct Given<'a> {
    pub role: RuleRole,
    pub name: &'a str,
    pub text: &'a [u8],
}

struct Assembly<'a> {
    rules: &'a mut RuleSet,
    alphabet: &'a Alphabet,
    /// What rows, columns and indices count from, unless the record's own cells must tell.
    first: Option<u8>,
}

/// Adds them to `rules`. `has_regions` says that all records have regions.
pub(crate) fn assemble(
    rules: &mut RuleSet,
    given: &[Given<'_>],
    alphabet: &Alphabet,
    first: Option<u8>,
    has_regions: bool,
) -> Result<(), Flaw> {
    let of_role = |role| {
        given
            .iter()
            .find(|given| given.role == role)
            .map(|given| given.text)
    };
    let mut assembly = Assembly {
        rules,
        alphabet,
        first,
    };
    for &Given { role, text, .. } in given {
        match role {
            RuleRole::Regions => assembly.add_regions(text)?,
            RuleRole::Cages => {
                let sums = of_role(RuleRole::Sums).unwrap_or_default();
                assembly.add_cages(text, of_role(RuleRole::CageColumns), sums, false)?
            }
            RuleRole::OpenCages => assembly.add_cages(text, None, &[], true)?,
            RuleRole::Sums if of_role(RuleRole::Cages).is_none() => {
                return Err(Flaw::Other("there are sums, but no cages"));
            }
            RuleRole::Extras => assembly.add_extras(text)?,
            RuleRole::Marks => assembly.add_marks(text)?,
            _ => {}
        }
    }
    // These come last, since `killer` asks for cages.
    for &Given { role, name, text } in given {
        match role {
            RuleRole::Names(_) if is_no_rule(text) => {}
            RuleRole::Names(trust) => match Names::read(text, trust == Trust::Given) {
                names if !names.has_others => add_names(rules, &names, has_regions)?,
                _ if trust == Trust::Doubted => {}
                _ => rules.add_unchecked(&excerpt(text)),
            },
            RuleRole::Switch | RuleRole::Unchecked if switch_state(text) == Some(false) => {}
            RuleRole::Switch if name.ends_with("diagonal+") => rules.add_diagonal(true),
            RuleRole::Switch if name.ends_with("diagonal-") => rules.add_diagonal(false),
            RuleRole::Switch if switch_state(text) == Some(true) => {
                add_names(rules, &switch(name), has_regions)?
            }
            RuleRole::Unchecked if name.ends_with("@unchecked") => {
                rules.add_unchecked(&String::from_utf8_lossy(text))
            }
            RuleRole::Switch | RuleRole::Unchecked => rules.add_unchecked(name),
            _ => {}
        }
    }
    Ok(())
}

fn add_names(rules: &mut RuleSet, names: &Names, has_regions: bool) -> Result<(), Flaw> {
    let has = |kind| rules.has(kind) || (has_regions && kind == PartKind::Region);
    if let Some(name) = names.unchecked(has) {
        rules.add_unchecked(name);
    }
    names.rules.iter().try_for_each(|rule| rules.add(rule))
}

impl Assembly<'_> {
    fn add_regions(&mut self, text: &[u8]) -> Result<(), Flaw> {
        if let Some(map) = Map::read(text) {
            return self.rules.add_regions(&map.labels());
        }
        let labels = self.map_of(&Groups::read(Items(&tokens(text)?))?, "region")?;
        match labels.iter().position(|&label| label == UNCAGED) {
            Some(cell) => Err(Flaw::NoRegion(self.rules.shape().cell(cell))),
            None => self.rules.add_regions(&labels),
        }
    }

    /// `are_open` says that a cage needs no sum.
    fn add_cages(
        &mut self,
        text: &[u8],
        columns: Option<&[u8]>,
        sums: &[u8],
        are_open: bool,
    ) -> Result<(), Flaw> {
        let sums = tokens(sums)?;
        let sums = Items(&sums).unwrapped();
        let word = |item| {
            if let Item::Word(word) = item {
                word
            } else {
                &[][..]
            }
        };
        let (labels, written): (_, Vec<_>) = match Map::read(text).filter(|_| columns.is_none()) {
            Some(map) if sums.has_keys() => {
                let (labels, by_label) = (
                    map.labels_of_cages(),
                    hashbrown::HashMap::<_, _>::from_iter(sums.members()),
                );
                let mut written = Vec::new();
                for (cell, &label) in labels.iter().enumerate() {
                    let sum = || {
                        by_label
                            .get(map.text(cell))
                            .map_or(&[][..], |sum| sum.word())
                    };
                    written.extend((usize::from(label) == written.len()).then(sum));
                }
                (labels, written)
            }
            Some(map) => (map.labels_of_cages(), sums.iter().map(word).collect()),
            None => {
                let mut groups = Groups::read(Items(&tokens(text)?))?;
                if let Some(columns) = columns {
                    groups.pair_with(&Groups::read(Items(&tokens(columns)?))?)?;
                }
                if groups.has_operations {
                    self.rules.add_unchecked("cages with operations");
                    return Ok(());
                }
                let own = groups.iter().map(|(sum, _)| sum);
                let has_own = sums.0.is_empty() || groups.iter().any(|(sum, _)| !sum.is_empty());
                let written = if has_own {
                    own.collect()
                } else {
                    sums.iter().map(word).collect()
                };
                (self.map_of(&groups, "cage")?, written)
            }
        };
        let is_open = |sum: &[u8]| are_open && matches!(sum, b"" | b"null");
        let sum = |label: usize, cells: usize| match written.get(label) {
            Some(sum) if is_open(sum) => Some(0),
            sum => self.alphabet.sum_of_ranks(parse_integer(sum?)?, cells),
        };
        let outcome = self.rules.add_cages(&labels, sum);
        let cages = labels
            .iter()
            .map(|label| usize::from(label.wrapping_add(1)))
            .fold(0, usize::max);
        match outcome {
            Ok(()) | Err(Flaw::NoSum(_)) if written.len() != cages => Err(Flaw::SumCount {
                sums: written.len(),
                cages,
            }),
            outcome => outcome,
        }
    }

    fn add_extras(&mut self, text: &[u8]) -> Result<(), Flaw> {
        let tokens = tokens(text)?;
        let (groups, shape) = (Groups::read(Items(&tokens))?, self.rules.shape());
        if self.rules.parts_of(PartKind::Extra).count() + groups.len() > MAX_EXTRAS {
            return Err(Flaw::Other("there are more than 256 extra regions"));
        }
        let first = self.first(&groups)?;
        for ((_, spots), number) in groups.iter().zip(1..) {
            let (mut map, cells) = (vec![UNCAGED; shape.cell_count()], spots.iter());
            let cells = cells.map(|spot| spot.cell(first, shape.order()));
            Flaw::label_cells(&mut map, ("extra region", number), 0, cells, shape)?;
            self.rules.push(
                PartKind::Extra,
                0,
                (0..map.len()).filter(|&cell| map[cell] == 0),
            );
        }
        Ok(())
    }

    /// For each cell a list of symbols, or a word if it may hold any.
    fn add_marks(&mut self, text: &[u8]) -> Result<(), Flaw> {
        let tokens = tokens(text)?;
        let marks = |item| match item {
            Item::List(marks) => Items::words(marks),
            Item::Word(_) => None,
        };
        let cells = Vec::from_iter(Items(&tokens).unwrapped().iter().map(marks));
        let is_marked = |cell: usize, symbol| {
            let is_symbol = |mark: &&[u8]| self.alphabet.value_of(mark) == Some(symbol);
            (cells.get(cell).and_then(Option::as_ref))
                .is_none_or(|marks| marks.iter().any(is_symbol))
        };
        self.rules.add_marks(is_marked);
        Ok(())
    }

    /// The label of each cell.
    fn map_of(&self, groups: &Groups<'_>, noun: &'static str) -> Result<Vec<u16>, Flaw> {
        let (shape, first) = (self.rules.shape(), self.first(groups)?);
        let mut map = vec![UNCAGED; shape.cell_count()];
        for (index, (_, spots)) in groups.iter().enumerate() {
            let cells = spots.iter().map(|spot| spot.cell(first, shape.order()));
            Flaw::label_cells(&mut map, (noun, index + 1), index as u16, cells, shape)?;
        }
        Ok(map)
    }

    fn first(&self, groups: &Groups<'_>) -> Result<u8, Flaw> {
        let order = self.rules.shape().order();
        let fits = |first| {
            groups
                .spots
                .iter()
                .all(|spot| spot.cell(first, order).is_some())
        };
        // `r1c1` counts from 1 as a rule, and a list that has the first cell starts with it.
        let suggests_one = |spot: &Spot| matches!(spot, Spot::Name(_) | Spot::Pair([1, 1]));
        match self.first {
            Some(first) => Ok(first),
            None if !fits(1) => Ok(u8::from(
                groups
                    .spots
                    .iter()
                    .all(|spot| spot.cell(1, usize::from(u16::MAX)).is_some()),
            )),
            None if !fits(0) || groups.spots.first().is_none_or(suggests_one) => Ok(1),
            None => Err(Flaw::Other(
                "nothing tells whether cells are counted from 0 or from 1; write them like r1c1",
            )),
        }
    }
}

/// For a record without a puzzle, if its cages cover a square.
pub(crate) fn order_of_cages(text: &[u8]) -> Option<usize> {
    square_side(match Map::read(text) {
        Some(map) => map.len(),
        None => {
            let tokens = tokens(text).ok()?;
            let spots = Groups::read(Items(&tokens)).ok()?.spots;
            let order = spots.len().isqrt();
            let fits = |first| spots.iter().all(|spot| spot.cell(first, order).is_some());
            (fits(0) || fits(1)).then_some(spots.len())?
        }
    })
    .filter(|&order| order >= 4)
}
