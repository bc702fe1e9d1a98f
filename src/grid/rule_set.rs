//! All the rules of one puzzle: those of its shape, and a variant's.

use super::part::{Part, PartKind};
use super::{Flaw, Kind, Rule, Shape, Unit, squarest_box_rows};

/// The words before a part's cells.
const HEAD: usize = 3;

/// Rows 2 to 4 have each symbol three times, and twice in the windows. That leaves it once among
/// their other cells.
const HIDDEN_WINDOWS: [[u16; 9]; 5] = [
    [0, 4, 8, 36, 40, 44, 72, 76, 80],
    [1, 2, 3, 37, 38, 39, 73, 74, 75],
    [5, 6, 7, 41, 42, 43, 77, 78, 79],
    [9, 13, 17, 18, 22, 26, 27, 31, 35],
    [45, 49, 53, 54, 58, 62, 63, 67, 71],
];

/// The label of a cell that is in no cage.
pub(crate) const UNCAGED: u16 = u16::MAX;

/// The rules of a variant: extra units, jigsaw regions, cages, rules about neighbours, and pencil
/// marks. A new one has only those of its shape.
///
/// ```
/// use sudokulint::{Grid, Rule, RuleSet};
///
/// let empty: Grid = "................".parse()?;
/// let rules = RuleSet::new(empty.shape()).with_rule(Rule::Diagonal)?;
/// assert_eq!(rules.count_solutions(&empty, 1000)?, Some(48));
///
/// let killer = rules.with_cage(3, &[0, 1])?.with_marks(2, &[4])?;
/// assert_eq!(killer.count_solutions(&empty, 1000)?, Some(4));
/// assert!(!killer.allows(&"13..............".parse()?));
/// # Ok::<(), sudokulint::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleSet {
    shape: Shape,
    /// Flat, so that a record can carry them as bytes. Empty, or a bit for each kind of part that
    /// there is, and then the parts back to back: `kind, number, length, cells...`.
    words: Vec<u16>,
}

impl RuleSet {
    /// No symbol twice in the units of the shape.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            words: Vec::new(),
        }
    }

    pub(crate) fn shape(&self) -> Shape {
        self.shape
    }

    #[inline]
    pub(crate) fn has(&self, kind: PartKind) -> bool {
        self.words
            .first()
            .is_some_and(|kinds| kinds & 1 << kind as u16 != 0)
    }

    /// Whether it has no part.
    pub(crate) fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Whether it is no variant. Its regions may be the usual boxes.
    pub(crate) fn is_standard(&self) -> bool {
        self.parts().all(|part| self.is_box(part))
    }

    pub(super) fn is_box(&self, part: Part<'_>) -> bool {
        let number = || self.shape.unit_of(Unit::Box, part.cells[0].into());
        part.kind == PartKind::Region
            && self.shape.kind() == Kind::Sudoku
            && (self.shape.unit_cells(Unit::Box, number())).eq(part.indices())
    }

    /// The shape's families of units, less the boxes where regions replace them.
    pub(crate) fn families(&self) -> &'static [Unit] {
        let all = self.shape.units();
        (all.strip_suffix(&[Unit::Box])
            .filter(|_| self.has(PartKind::Region)))
        .unwrap_or(all)
    }

    #[inline]
    pub(crate) fn parts(&self) -> impl Iterator<Item = Part<'_>> + Clone {
        self.parts_if(true)
    }

    /// None at all unless `may_have`, which saves passing over the others.
    #[inline]
    fn parts_if(&self, may_have: bool) -> impl Iterator<Item = Part<'_>> + Clone {
        let mut rest = self.words.get(1..).filter(|_| may_have).unwrap_or_default();
        std::iter::from_fn(move || {
            let &[kind, number, length] = rest.first_chunk::<HEAD>()?;
            let cells = &rest.split_off(..HEAD + usize::from(length))?[HEAD..];
            Some(Part {
                kind: PartKind::ALL[usize::from(kind)],
                number,
                cells,
            })
        })
    }

    #[inline]
    pub(crate) fn parts_of(&self, kind: PartKind) -> impl Iterator<Item = Part<'_>> + Clone {
        self.parts_if(self.has(kind))
            .filter(move |part| part.kind == kind)
    }

    /// The parts in which no symbol may be twice.
    #[inline]
    pub(crate) fn groups(&self) -> impl Iterator<Item = Part<'_>> + Clone {
        self.parts().filter(|part| part.kind.is_group())
    }

    /// The cells of each unit of [`Self::families`].
    pub(crate) fn family_units(&self) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone> {
        let shape = self.shape;
        let of_family =
            move |&unit| (0..shape.order()).map(move |number| shape.unit_cells(unit, number));
        self.families().iter().flat_map(of_family)
    }

    /// The further groups that have every symbol once, with those that a windoku implies.
    pub(crate) fn extra_units(&self) -> impl Iterator<Item = Part<'_>> {
        let is_windoku = self.has(PartKind::Window)
            && self
                .parts_of(PartKind::Window)
                .any(|window| window.cells[0] == 14)
            && self.families().len() > 1;
        let hidden = HIDDEN_WINDOWS.iter().filter(move |_| is_windoku);
        let hidden = hidden.map(|cells| Part {
            kind: PartKind::Window,
            number: 0,
            cells,
        });
        (self
            .groups()
            .filter(|group| group.cells.len() == self.shape.order()))
        .chain(hidden)
    }

    /// Whether a group has more cells than there are symbols, or a sum is far out of reach.
    pub(crate) fn is_impossible(&self) -> bool {
        let order = self.shape.order();
        self.groups().any(|group| {
            let (cells, sum) = (group.cells.len(), usize::from(group.number));
            (cells > order) | (sum > cells * order) | (1..cells).contains(&sum)
        })
    }

    /// The groups that are no units.
    pub(crate) fn small_groups(&self) -> impl Iterator<Item = Part<'_>> {
        self.groups()
            .filter(|group| group.cells.len() != self.shape.order())
    }

    /// The cages that have a sum.
    #[inline]
    pub(crate) fn sums(&self) -> impl Iterator<Item = Part<'_>> {
        self.parts_of(PartKind::Cage).filter(|cage| cage.number > 0)
    }

    /// Each two cells that are neighbours, or are in a small group without a sum.
    pub(crate) fn pairs_outside_sums(&self) -> impl Iterator<Item = ([usize; 2], PartKind)> {
        let groups = self.small_groups().filter(|group| group.number == 0);
        let in_groups = groups.flat_map(|group| {
            let with_earlier = move |(count, cell)| {
                group
                    .indices()
                    .take(count)
                    .map(move |other| ([other, cell], group.kind))
            };
            group.indices().enumerate().flat_map(with_earlier)
        });
        let of_rule = |kind: PartKind| kind.pairs(self.shape.order()).map(move |pair| (pair, kind));
        in_groups.chain(self.pair_rules().flat_map(of_rule))
    }

    /// The symbols that each cell may hold, a bit each. For orders up to 64.
    #[inline]
    pub(crate) fn marks(&self) -> Vec<u64> {
        let mut marks = vec![u64::MAX >> (64 - self.shape.order()); self.shape.cell_count()];
        for part in self.parts_of(PartKind::Unmarked) {
            part.indices()
                .for_each(|cell| marks[cell] &= !(1 << (part.number - 1)));
        }
        marks
    }

    /// The rules about neighbours.
    pub(crate) fn pair_rules(&self) -> impl Iterator<Item = PartKind> {
        PartKind::PAIRS.into_iter().filter(|&kind| self.has(kind))
    }

    /// The name of the first rule that is not checked.
    pub(crate) fn unchecked(&self) -> Option<String> {
        let part = self.parts_of(PartKind::Unchecked).next()?;
        Some(String::from_utf16_lossy(part.cells))
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.words)
    }

    /// Becomes a record's own rules, from [`Self::as_bytes`], with those of all records. Its own
    /// regions replace theirs.
    pub(crate) fn load(&mut self, own: &[u8], common: &Self) {
        self.words.resize(own.len() / 2, 0);
        bytemuck::cast_slice_mut(&mut self.words).copy_from_slice(own);
        let has_regions = self.has(PartKind::Region);
        for part in common
            .parts()
            .filter(|part| !(has_regions && part.kind == PartKind::Region))
        {
            self.push(part.kind, part.number, part.indices());
        }
    }

    /// Returns where it goes.
    fn start_part(&mut self, kind: PartKind) -> usize {
        self.words.resize(self.words.len().max(1), 0);
        self.words[0] |= 1 << kind as u16;
        self.words.len()
    }

    /// The cells must rise.
    pub(crate) fn push(
        &mut self,
        kind: PartKind,
        number: u16,
        cells: impl IntoIterator<Item = usize>,
    ) {
        let start = self.start_part(kind);
        self.words.extend([kind as u16, number, 0]);
        self.words.extend(cells.into_iter().map(|cell| cell as u16));
        self.words[start + HEAD - 1] = (self.words.len() - start - HEAD) as u16;
    }

    pub(crate) fn add(&mut self, rule: Rule) -> Result<(), Flaw> {
        let order = self.shape.order();
        let misfit = Err(Flaw::Misfit(rule, order));
        match rule {
            Rule::Diagonal => [false, true]
                .into_iter()
                .for_each(|rises| self.add_diagonal(rises)),
            Rule::Windoku | Rule::Percent if order != 9 => return misfit,
            Rule::Windoku => self.add_windows(&[10, 14, 46, 50]),
            Rule::Percent => {
                self.add_diagonal(true);
                self.add_windows(&[10, 50]);
            }
            Rule::Disjoint => {
                let stated = self
                    .shape
                    .box_size()
                    .map(|(rows, _)| rows)
                    .filter(|&rows| rows > 1);
                let Some(rows) = stated.or(squarest_box_rows(order)) else {
                    return misfit;
                };
                let columns = order / rows;
                for place in 0..order {
                    let row = |number: usize| number / rows * rows + place / columns;
                    let column = |number: usize| number % rows * columns + place % columns;
                    let cells = (0..order).map(|number| row(number) * order + column(number));
                    self.push(PartKind::Place, 0, cells);
                }
            }
            Rule::AntiKnight => self.push(PartKind::Knight, 0, []),
            Rule::AntiKing => self.push(PartKind::King, 0, []),
            Rule::NonConsecutive => self.push(PartKind::Consecutive, 0, []),
        }
        Ok(())
    }

    /// The rising diagonal ends at the top right.
    pub(crate) fn add_diagonal(&mut self, rises: bool) {
        let order = self.shape.order();
        let cell = |row: usize| row * order + if rises { order - 1 - row } else { row };
        self.push(PartKind::Diagonal, 0, (0..order).map(cell));
    }

    fn add_windows(&mut self, corners: &[usize]) {
        for corner in corners {
            self.push(
                PartKind::Window,
                0,
                (0..9).map(|place| corner + place / 3 * 9 + place % 3),
            );
        }
    }

    /// Each cell's label, as [`number_labels`](super::number_labels) gives them.
    pub(crate) fn add_regions(&mut self, labels: &[u16]) -> Result<(), Flaw> {
        if self.has(PartKind::Region) {
            return Err(Flaw::Other("the regions are given twice"));
        }
        let (shape, expected) = (self.shape, self.shape.order());
        self.add_map(PartKind::Region, labels, |_, _| Some(0), "regions")?;
        let mut regions = self.parts_of(PartKind::Region);
        regions
            .find(|region| region.cells.len() != expected)
            .map_or(Ok(()), |region| {
                let (first, found) = (shape.cell(region.cells[0].into()), region.cells.len());
                Err(Flaw::RegionSize {
                    first,
                    found,
                    expected,
                })
            })
    }

    /// The same for cages. `sum` gets a label and its number of cells.
    pub(crate) fn add_cages(
        &mut self,
        labels: &[u16],
        sum: impl Fn(usize, usize) -> Option<u16>,
    ) -> Result<(), Flaw> {
        let is_taken = |cell: &usize| labels.get(*cell).is_some_and(|&label| label != UNCAGED);
        let taken = self
            .parts_of(PartKind::Cage)
            .flat_map(Part::indices)
            .find(is_taken);
        if let Some(cell) = taken {
            return Err(Flaw::Overlap("cage", self.shape.cell(cell)));
        }
        self.add_map(PartKind::Cage, labels, sum, "cages")
    }

    /// A part for each label, by counting sort.
    fn add_map(
        &mut self,
        kind: PartKind,
        labels: &[u16],
        number: impl Fn(usize, usize) -> Option<u16>,
        of: &'static str,
    ) -> Result<(), Flaw> {
        let (found, expected) = (labels.len(), self.shape.cell_count());
        if found != expected {
            return Err(Flaw::MapLength {
                of,
                found,
                expected,
            });
        }
        let cells = || {
            (0_u16..=u16::MAX)
                .zip(labels)
                .filter(|(_, label)| **label != UNCAGED)
        };
        let count = labels
            .iter()
            .map(|label| label.wrapping_add(1))
            .fold(0, u16::max);
        if count == 0 {
            return Ok(());
        }
        let mut places = smallvec::SmallVec::<[usize; 48]>::from_elem(0, count.into());
        let places = &mut places[..];
        cells().for_each(|(_, &label)| places[usize::from(label)] += 1);
        let mut end = self.start_part(kind);
        self.words
            .resize(end + HEAD * places.len() + places.iter().sum::<usize>(), 0);
        let words = &mut self.words[..];
        for (label, place) in places.iter_mut().enumerate() {
            let number = number(label, *place).ok_or(Flaw::NoSum(label + 1))?;
            words[end..][..HEAD].copy_from_slice(&[kind as u16, number, *place as u16]);
            (*place, end) = (end + HEAD, end + HEAD + *place);
        }
        for (cell, &label) in cells() {
            let place = &mut places[usize::from(label)];
            words[*place] = cell;
            *place += 1;
        }
        Ok(())
    }

    /// `is_marked` gets a cell and a symbol's rank.
    pub(crate) fn add_marks(&mut self, is_marked: impl Fn(usize, u8) -> bool) {
        let cells = 0..self.shape.cell_count();
        for symbol in 1..=self.shape.order() as u8 {
            let mut unmarked = cells
                .clone()
                .filter(|&cell| !is_marked(cell, symbol))
                .peekable();
            if unmarked.peek().is_some() {
                self.push(PartKind::Unmarked, symbol.into(), unmarked);
            }
        }
    }

    pub(crate) fn add_unchecked(&mut self, name: &str) {
        self.push(
            PartKind::Unchecked,
            0,
            name.encode_utf16().take(u8::MAX.into()).map(usize::from),
        );
    }
}
