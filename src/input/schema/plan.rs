//! What was settled about a table's fields, and the one way from a row's values to a record.

use std::ops::Range;
use std::sync::Arc;

use bumpalo::Bump;

use super::judge::{Leftover, is_vacant};
use super::leftovers::Leftovers;
use super::names::{self, Rank};
use super::own_order::{check_size, notation_of};
use super::rule_fields::RuleFields;
use super::within::Within;
use crate::input::notation::{Defect, Notation, Parsed, Style, Traces, Value};
use crate::input::record::Record;
use crate::input::variant::{Given, RuleRole, order_of_cages};

/// Where a record has a grid: in one field, or in one field a cell.
#[derive(Clone, Debug)]
pub(crate) struct GridFields {
    pub fields: Range<usize>,
    /// Those fields, in the order of their cells.
    pub cells: Vec<usize>,
    pub style: Style,
    /// Set for answers that have other symbols than their puzzles.
    pub own_notation: Option<Arc<Notation>>,
    /// Another field gives the order, and must be read too.
    pub has_stated_size: bool,
    pub within: Within,
}

impl GridFields {
    /// Whether a plain grid in the first field can be judged where it lies.
    pub fn is_in_place(&self) -> bool {
        self.fields.len() == 1
            && self.own_notation.is_none()
            && !self.has_stated_size
            && self.within.is_plain()
    }

    #[inline]
    fn read<'a>(
        &self,
        notation: &Notation,
        value: impl Fn(usize) -> Value<'a>,
        arena: &'a Bump,
    ) -> Parsed<'a> {
        let own = (self.own_notation.as_deref()).filter(|own| own.shape == notation.shape);
        let written = own.unwrap_or(notation);
        let cells = match self.fields.len() {
            1 => match value(self.fields.start).grid(written, self.style, arena) {
                Err(Defect::WithinText) if self.within.extraction.is_some() => {
                    Err(Defect::NoGrid("no whole grid"))
                }
                parsed => parsed,
            }?,
            _ => Value::grid_of_cells(self.cells.iter().copied().map(value), written, arena)?,
        };
        Ok(match own {
            Some(own) => arena.alloc_slice_fill_iter(notation.recoded(cells, own)),
            None => cells,
        })
    }
}

/// A field that was harmless in the sample may not stay so. These of its later values are judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Watch {
    /// It has a role, has been judged already, or is prose.
    Never,
    /// Those that are long enough to be most of a grid.
    Long,
    /// The same, where that is likely enough to be worth decoding a column: it was empty, or it
    /// repeated a checked grid.
    Suspect,
    /// All, since it is named for rules or for grids.
    Always,
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub notation: Arc<Notation>,
    pub puzzle: GridFields,
    pub solution: Option<GridFields>,
    /// The records have cages in place of a puzzle, whose field is theirs.
    pub(super) has_no_puzzle: bool,
    pub rules: RuleFields,
    /// Whether regions take the place of the boxes.
    pub has_regions: bool,
    /// An unused column of flags, as a note calls it.
    pub flags: Option<String>,
    pub group: Option<usize>,
    pub id: Option<usize>,
    /// With `--size mixed`, the field that states each record's order.
    pub size: Option<usize>,
    /// By field.
    pub watches: Vec<Watch>,
    pub labels: Vec<String>,
    /// Whether the puzzles may be solutions, and nobody has said that they are meant.
    pub may_be_solutions: bool,
    /// Whether the caller has said which solutions to check, or that none are.
    pub has_settled_solutions: bool,
    /// The other fields that hold grids in the sample.
    pub unchecked: Vec<usize>,
    pub notes: Vec<String>,
    pub leftovers: Leftovers,
}

impl Plan {
    /// For a format whose records are grids and nothing else.
    pub fn of_grids(notation: Arc<Notation>) -> Self {
        Self {
            notation,
            puzzle: GridFields {
                fields: 0..1,
                cells: vec![0],
                style: Style::Plain,
                own_notation: None,
                has_stated_size: false,
                within: Within::default(),
            },
            solution: None,
            has_no_puzzle: false,
            has_regions: false,
            rules: RuleFields::default(),
            flags: None,
            group: None,
            id: None,
            size: None,
            watches: Vec::new(),
            labels: Vec::new(),
            may_be_solutions: false,
            has_settled_solutions: false,
            unchecked: Vec::new(),
            notes: Vec::new(),
            leftovers: Leftovers::default(),
        }
    }

    pub(super) fn take_cages_for_puzzle(&mut self, field: usize) {
        (self.puzzle.fields, self.puzzle.cells) = (field..field + 1, vec![field]);
        self.has_no_puzzle = true;
        self.notes.retain(|note| !note.starts_with("puzzle in "));
    }

    pub fn grids(&self) -> impl Iterator<Item = &GridFields> {
        [&self.puzzle].into_iter().chain(&self.solution)
    }

    /// Whether a record's grids follow from their own text, in the plan's notation.
    pub fn has_plain_grids(&self) -> bool {
        self.size.is_none()
            && self.puzzle.style != Style::Marks
            && !self.has_grids_within()
            && self.grids().all(|grid| grid.own_notation.is_none())
    }

    /// Whether grids stand within prose, or in lists of answers.
    #[inline]
    pub fn has_grids_within(&self) -> bool {
        !self.grids().all(|grid| grid.within.is_plain())
    }

    /// The fields that have a role.
    pub fn fields(&self) -> impl Iterator<Item = usize> {
        self.grids()
            .flat_map(|grid| grid.fields.clone().chain(grid.within.speakers))
            .chain(self.group)
            .chain(self.id)
            .chain(self.size)
            .chain(self.rules.all.iter().map(|own| own.field))
    }

    /// The record of a row, given its value in each field. It has no line or bytes yet.
    #[inline]
    pub fn record<'a>(&self, value: impl Fn(usize) -> Value<'a>, arena: &'a Bump) -> Record<'a> {
        self.record_with(value, &[], arena)
    }

    /// The same, where fields that the sample did not have hold rules too.
    #[inline]
    pub fn record_with<'a>(
        &self,
        value: impl Fn(usize) -> Value<'a>,
        late: &[Given<'_>],
        arena: &'a Bump,
    ) -> Record<'a> {
        let record = match self.rules.all.is_empty() && late.is_empty() {
            true => self.grids_record(&value, arena),
            false => self.variant_record(&value, late, arena),
        };
        let [group, id] = [self.group, self.id].map(|field| Some(value(field?).text()));
        Record {
            group,
            id,
            ..record
        }
    }

    #[inline]
    fn grids_record<'a>(&self, value: impl Fn(usize) -> Value<'a>, arena: &'a Bump) -> Record<'a> {
        if self.has_grids_within() {
            return self.record_within(&value, arena);
        }
        let (mut record, notation) = self.puzzle_record(&value, arena);
        if let (Some(grid), Some(notation)) = (&self.solution, notation) {
            record.solution = Some(grid.read(notation, &value, arena));
        }
        record
    }

    /// With cages, a record that has no puzzle has a blank one.
    #[inline(never)]
    fn variant_record<'a>(
        &self,
        value: &dyn Fn(usize) -> Value<'a>,
        late: &[Given<'_>],
        arena: &'a Bump,
    ) -> Record<'a> {
        let (given, own) = (
            self.rules.given(|field| value(field).text(), late),
            self.puzzle.fields.start,
        );
        let cages = given.iter().find(|given| given.role == RuleRole::Cages);
        let is_missing = || match value(own) {
            Value::Numbers(numbers) => numbers.is_empty(),
            puzzle => self.puzzle.fields.len() == 1 && is_vacant(puzzle.text()),
        };
        let puzzle = match cages {
            Some(cages) if self.has_no_puzzle || is_missing() => {
                let order = self
                    .notation
                    .is_mixed()
                    .then(|| order_of_cages(cages.text))
                    .flatten();
                let cells = order.unwrap_or(self.notation.shape.order()).pow(2);
                Some(Value::Text(arena.alloc_slice_fill_copy(cells, b'.')))
            }
            _ => self.has_no_puzzle.then_some(Value::Null),
        };
        let value = |field| {
            puzzle
                .clone()
                .filter(|_| field == own)
                .unwrap_or_else(|| value(field))
        };
        let mut record = self.grids_record(value, arena);
        if let Ok(grid) = record.puzzle {
            self.rules
                .apply(&mut record, &given, self.notation.of_grid(grid), arena);
        }
        record
    }

    /// The record without its solution, and the notation for that, if the puzzle has an order.
    #[inline]
    fn puzzle_record<'a>(
        &self,
        value: impl Fn(usize) -> Value<'a>,
        arena: &'a Bump,
    ) -> (Record<'a>, Option<&Notation>) {
        let (first, is_mixed) = (self.puzzle.fields.start, self.notation.is_mixed());
        let notation = match is_mixed.then(|| notation_of(&value(first), &self.notation)) {
            None => &*self.notation,
            Some(Ok(notation)) => notation,
            Some(Err(defect)) => return (self.malformed(defect), None),
        };
        let mut record = Record {
            order: is_mixed.then(|| notation.shape.order() as u8),
            ..Record::new(0, &[], self.puzzle.read(notation, &value, arena))
        };
        if record.puzzle.is_err() && self.puzzle.fields.len() == 1 {
            record.restore_zeros(value(first).text(), notation, arena);
        } else if self.puzzle.style > Style::Separated {
            record.add_written_rules(value(first).text(), self.puzzle.style, notation, arena);
        }
        if let (Some(field), Ok(grid)) = (self.size, record.puzzle) {
            record.puzzle = check_size(value(field).text(), notation.shape).and(Ok(grid));
        }
        (record, Some(notation))
    }

    /// Reads each grid as if its field held nothing but what was found within it.
    #[inline(never)]
    fn record_within<'a>(&self, value: &dyn Fn(usize) -> Value<'a>, arena: &'a Bump) -> Record<'a> {
        let values =
            |grid: &GridFields, order| grid.within.values(grid.fields.start, value, order, arena);
        let instead = |grid: &GridFields, found: Value<'a>| {
            let own = grid.fields.start;
            move |field| {
                if field == own {
                    found.clone()
                } else {
                    value(field)
                }
            }
        };
        let order = (!self.notation.is_mixed()).then(|| self.notation.shape.order());
        let mut puzzles = values(&self.puzzle, order)
            .into_iter()
            .map(|found| match found {
                Ok(found) => self.puzzle_record(instead(&self.puzzle, found), arena),
                Err(defect) => (self.malformed(defect), None),
            });
        let (mut record, notation) = puzzles.next().expect("a field has a first value");
        let Some(grid) = &self.solution else {
            record.samples = arena.alloc_slice_fill_iter(puzzles.map(|(record, _)| record.puzzle));
            return record;
        };
        let notation = notation.unwrap_or(&self.notation);
        let solutions = values(grid, Some(notation.shape.order())).into_iter();
        let solutions = solutions.map(|found| grid.read(notation, instead(grid, found?), arena));
        let solutions = &*arena.alloc_slice_fill_iter(solutions);
        (record.solution, record.samples) = (Some(solutions[0]), &solutions[1..]);
        record
    }

    /// The record of a row that has no fields to tell apart.
    pub fn malformed(&self, defect: Defect) -> Record<'static> {
        Record {
            solution: self.solution.as_ref().map(|_| Err(defect)),
            group: self.group.map(|_| &[][..]),
            id: self.id.map(|_| &[][..]),
            ..Record::new(0, &[], Err(defect))
        }
    }

    /// How to watch a field of this name that had no value in the sample.
    pub fn watch_of_late(&self, name: &str) -> Watch {
        match names::as_solution(name) {
            Rank::Exact | Rank::Usual if self.has_settled_solutions => Watch::Never,
            _ if names::is_known(name)
                || names::rules_field(name).is_some()
                || names::may_speak_of_rules(name) =>
            {
                Watch::Always
            }
            _ => Watch::Suspect,
        }
    }

    /// The length from which a value must be judged.
    pub fn min_length(&self, watch: Watch) -> usize {
        match watch {
            Watch::Never => usize::MAX,
            Watch::Long | Watch::Suspect => Traces::min_length(self.notation.shape),
            Watch::Always => 1,
        }
    }

    /// Hands over the value of a watched field.
    pub fn judge_value(
        &self,
        name: &str,
        text: &[u8],
        record: &Record<'_>,
        line: Option<u64>,
        leftovers: &mut Leftovers,
    ) {
        let leftover = Leftover::Field {
            name,
            text,
            checked: record.grids(),
        };
        // A malformed record is a finding already, and its fields may have shifted.
        if record.is_well_formed() {
            let notation = self.notation.of_grid(record.grids()[0]);
            if !self.rules.covers(name, text, record, notation) {
                leftovers.add(leftover, line, notation);
            }
        }
    }
}
