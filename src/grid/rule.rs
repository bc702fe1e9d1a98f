//! The variant rules that have names, and what the user says about all records.

use std::str::FromStr;

use super::{Flaw, RuleSet, Shape, square_side};
use crate::support::error::{Error, Result};
use crate::support::names::named_enum;

named_enum! {
    /// A variant's rule. It adds to those of the [`Kind`](super::Kind).
    pub enum Rule {
        /// No symbol twice on either main diagonal.
        Diagonal = "diagonal",
        /// No symbol twice in the 3×3 windows at r2c2, r2c6, r6c2 and r6c6. For order 9.
        Windoku = "windoku",
        /// No symbol twice on the rising diagonal, or in the windows at r2c2 and r6c6. For order 9.
        Percent = "percent",
        /// No symbol twice among the cells that have the same place within their boxes.
        Disjoint = "disjoint",
        /// No symbol in two cells a knight's move apart.
        AntiKnight = "anti-knight",
        /// No symbol in two cells a king's move apart.
        AntiKing = "anti-king",
        /// Cells that share a side do not differ by 1.
        NonConsecutive = "non-consecutive",
    }
}

/// A set of rules, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct NamedRules(u8);

impl NamedRules {
    pub fn insert(&mut self, rule: Rule) {
        self.0 |= 1 << rule as u8;
    }

    pub fn has(self, rule: Rule) -> bool {
        self.0 & 1 << rule as u8 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Rule> {
        Rule::ALL
            .iter()
            .copied()
            .filter(move |&rule| self.has(rule))
    }
}

/// Jigsaw regions: a label for each cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RegionMap(Vec<u16>);

impl RegionMap {
    pub fn labels(&self) -> &[u16] {
        &self.0
    }

    pub fn order(&self) -> usize {
        self.0.len().isqrt()
    }
}

/// `112213423344`, perhaps with its rows apart, or labels of any length between separators.
impl FromStr for RegionMap {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_gap = |mark: char| mark.is_whitespace() || ",;/|[]".contains(mark);
        let words = Vec::from_iter(text.split(is_gap).filter(|word| !word.is_empty()));
        let marks = Vec::from_iter(words.iter().flat_map(|word| word.split_inclusive(|_| true)));
        let map = |labels: &[&str]| {
            let labels = number_labels(labels.iter().map(|label| label.as_bytes()));
            let order = square_side(labels.len()).ok_or_else(|| {
                Error::invalid(format!("{} labels do not make a square", labels.len()))
            })?;
            RuleSet::new(Shape::sudoku(1, order)?).add_regions(&labels)?;
            Ok(Self(labels))
        };
        match words.len() > 1 && words.len().pow(2) > marks.len() {
            true => map(&marks).or_else(|_| map(&words)),
            false => map(&marks),
        }
    }
}

/// Numbers labels from 0, in the order of their first cells: `BBA` gives 0, 0, 1.
pub(crate) fn number_labels<'a>(labels: impl Iterator<Item = &'a [u8]>) -> Vec<u16> {
    let mut numbers = hashbrown::HashMap::new();
    let number = |label| {
        let next = numbers.len().min(u16::MAX.into()) as u16;
        *numbers.entry(label).or_insert(next)
    };
    labels.map(number).collect()
}

/// The same for labels of one byte, many times faster. No pass waits for what it has just stored.
pub(crate) fn number_bytes(labels: &[u8]) -> Vec<u16> {
    let (mut firsts, mut numbers, mut count) = ([0; 256], vec![0; labels.len()], 0);
    for (cell, &label) in labels.iter().enumerate().rev() {
        firsts[usize::from(label)] = cell as u32;
    }
    for ((number, &label), cell) in numbers.iter_mut().zip(labels).zip(0..) {
        *number = count;
        count += u16::from(firsts[usize::from(label)] == cell);
    }
    labels
        .iter()
        .map(|&label| numbers[firsts[usize::from(label)] as usize])
        .collect()
}

/// `--rules` and `--regions`: the rules of all records, before their shape is known.
#[derive(Clone, Debug, Default)]
pub(crate) struct CommonRules {
    pub named: NamedRules,
    pub regions: Option<RegionMap>,
}

impl CommonRules {
    pub fn is_empty(&self) -> bool {
        self.named.is_empty() && self.regions.is_none()
    }

    pub fn at(&self, shape: Shape) -> Result<RuleSet, Flaw> {
        let mut rules = RuleSet::new(shape);
        if let Some(RegionMap(labels)) = &self.regions {
            rules.add_regions(labels)?;
        }
        self.named.iter().try_for_each(|rule| rules.add(rule))?;
        Ok(rules)
    }
}
