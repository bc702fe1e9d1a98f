//! Chooses the puzzle and the solution among a record's fields, and settles their notation.
//!
//! Tables, JSON, Parquet and plain lines all come here, with their first values as text.

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use super::commonest;
use super::names::{self, Rank};
use super::sketch::{Sketch, Sketcher};
use super::symbols::Census;
use crate::input::notation::Style;
use crate::input::{Notation, Purpose, ReadOptions, refusal};

/// A field with its value in each sampled record; `None` where that is absent or null.
#[derive(Clone, Debug, Default)]
pub(crate) struct Field<'a> {
    /// Dotted if nested. Empty in a table without a header.
    pub name: String,
    pub values: Vec<Option<Cow<'a, [u8]>>>,
}

/// The fields in use, by index.
#[derive(Clone, Debug)]
pub(crate) struct Columns {
    pub notation: Arc<Notation>,
    pub puzzle: (usize, Style),
    pub solution: Option<(usize, Style)>,
    pub group: Option<usize>,
    /// Fields that hold grids too.
    pub unchecked: Vec<usize>,
    pub notes: Vec<String>,
}

struct Sketched<'f> {
    name: &'f str,
    sketches: Vec<Sketch>,
    records: usize,
}

impl Sketched<'_> {
    /// The commonest length that is a square gives the order; 9 wins a tie.
    fn order(&self, min_order: usize) -> Option<usize> {
        let orders = self
            .sketches
            .iter()
            .filter_map(Sketch::order)
            .filter(|&order| order >= min_order);
        commonest(orders.map(|order| (order == 9, order))).map(|(_, order)| order)
    }

    /// A name vouches for a field, so one grid is enough. Without one, most records must have it.
    fn holds_grids(&self, order: usize) -> bool {
        let count = self
            .sketches
            .iter()
            .filter(|sketch| sketch.is_near(order))
            .count();
        count * 2 > self.records || (count > 0 && names::is_known(self.name))
    }

    fn has_some_grids(&self, order: usize) -> bool {
        self.sketches
            .iter()
            .any(|sketch| sketch.order() == Some(order))
    }

    /// Whether the values are nothing, or remains of grids, rather than words or small numbers.
    fn is_empty_or_damaged(&self) -> bool {
        self.sketches
            .iter()
            .filter(|sketch| sketch.cells == 0 || sketch.is_grid_like())
            .count()
            * 2
            >= self.sketches.len()
    }

    fn style(&self, order: usize) -> Style {
        let near = self.sketches.iter().filter(|sketch| sketch.is_near(order));
        match commonest(near.map(|sketch| sketch.style == Style::Plain)) {
            Some(false) => Style::Separated,
            _ => Style::Plain,
        }
    }
}

/// How a note or an error calls a field.
pub(super) fn label(fields: &[Field<'_>], index: usize) -> String {
    match fields[index].name.as_str() {
        "" => (index + 1).to_string(),
        name => name.to_owned(),
    }
}

fn labels(fields: &[Field<'_>]) -> String {
    let mut labels: Vec<_> = (0..fields.len().min(20))
        .map(|index| label(fields, index))
        .collect();
    labels.extend((fields.len() > 20).then(|| "...".to_owned()));
    labels.join(", ")
}

/// The field that an option names: by name, in any letter case, or by position from 1.
pub(super) fn find(
    fields: &[Field<'_>],
    option: &str,
    wanted: Option<&str>,
) -> io::Result<Option<usize>> {
    let Some(wanted) = wanted else {
        return Ok(None);
    };
    let found = (fields.iter().position(|field| field.name == wanted))
        .or_else(|| {
            fields
                .iter()
                .position(|field| field.name.eq_ignore_ascii_case(wanted))
        })
        .or_else(|| {
            wanted
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
                .filter(|&index| index < fields.len())
        });
    found.map(Some).ok_or_else(|| {
        refusal(format_args!(
            "{option} {wanted}: there is no such column; the columns are {}",
            labels(fields)
        ))
    })
}

/// `noun` is what the format calls a field.
pub(crate) fn choose(
    fields: &[Field<'_>],
    noun: &str,
    options: &ReadOptions,
) -> io::Result<Columns> {
    let sketcher = Sketcher::new(options);
    let sketch = |field: &Field<'_>| {
        field
            .values
            .iter()
            .flatten()
            .map(|text| sketcher.sketch(text))
            .collect()
    };
    let sketched: Vec<_> = fields
        .iter()
        .map(|field| Sketched {
            name: &field.name,
            sketches: sketch(field),
            records: field.values.len(),
        })
        .collect();
    let given = find(fields, "--column", options.column.as_deref());
    let given = if matches!(options.purpose, Purpose::References) {
        given.unwrap_or(None)
    } else {
        given?
    };
    let wants_solution =
        options.solution_column.as_deref() != Some("none") && options.purpose.notation().is_none();
    let given_solution = find(
        fields,
        "--solution-column",
        options
            .solution_column
            .as_deref()
            .filter(|_| wants_solution),
    )?;

    let order = options
        .order()
        .or_else(|| find_order(&sketched, given, sketcher.min_order))
        .unwrap_or(9);
    let puzzle = match (given, &options.purpose) {
        (Some(index), _) => Some(index),
        _ if fields.len() == 1 => Some(0),
        (_, Purpose::Solutions(_)) => choose_partner(&sketched, order, names::as_solution),
        (_, Purpose::Answers(_)) => choose_partner(&sketched, order, names::as_prediction),
        _ => choose_puzzle(&sketched, order, given_solution),
    };
    let puzzle = puzzle.ok_or_else(|| {
        refusal(format_args!(
            "no {noun} plainly holds the puzzles; name one with --column (there are {})",
            labels(fields)
        ))
    })?;
    let solution = given_solution
        .or_else(|| choose_solution(&sketched, order, puzzle).filter(|_| wants_solution));

    // Answers may be anything, so they have no say in the symbols and are read in any style.
    let has_answers = matches!(options.purpose, Purpose::PuzzlesWithAnswers);
    let mut census = Census::new(order);
    let cells = |index: usize| {
        fields[index]
            .values
            .iter()
            .flatten()
            .map(|text| sketcher.cells(text).1)
            .filter(|cells| cells.len() == order * order)
    };
    cells(puzzle).for_each(|cells| census.add_puzzle(&cells));
    solution
        .filter(|_| !has_answers)
        .into_iter()
        .flat_map(cells)
        .for_each(|cells| census.add_solution(&cells));
    let style = |index: usize, is_answer: bool| {
        if is_answer {
            Style::Separated
        } else {
            sketched[index].style(order)
        }
    };

    let unchecked: Vec<_> = (0..fields.len())
        .filter(|&index| {
            index != puzzle && Some(index) != solution && sketched[index].has_some_grids(order)
        })
        .collect();
    let chosen = [
        (
            "puzzle",
            Some(puzzle).filter(|_| fields.len() > 1 || !fields[0].name.is_empty()),
        ),
        ("solution", solution),
    ];
    let mut notes: Vec<_> = chosen
        .into_iter()
        .filter_map(|(role, index)| Some(format!("{role} in {noun} {}", label(fields, index?))))
        .collect();
    notes.extend(unchecked.iter().map(|&index| {
        format!(
            "{noun} {} holds grids that were not checked",
            label(fields, index)
        )
    }));
    Ok(Columns {
        notation: census.settle(options)?,
        puzzle: (puzzle, style(puzzle, options.purpose.counts_every_line())),
        solution: solution.map(|index| (index, style(index, has_answers))),
        group: find(fields, "--group-by", options.group_by.as_deref())?,
        unchecked,
        notes,
    })
}

/// The order of the field with the best name. Without names the largest wins, since an id can look
/// like a small grid.
fn find_order(fields: &[Sketched<'_>], given: Option<usize>, min_order: usize) -> Option<usize> {
    let is_sole = |index| given == Some(index) || fields.len() == 1;
    let candidates = fields.iter().enumerate().filter_map(|(index, field)| {
        let order = field.order(min_order)?;
        let is_plausible = field.holds_grids(order)
            || (is_sole(index) && !field.holds_grids(9) && field.is_empty_or_damaged());
        let is_plausible = is_plausible
            && (order >= 4 || is_sole(index) || !fields.iter().any(|field| field.holds_grids(9)));
        is_plausible.then_some((
            !is_sole(index),
            names::as_puzzle(field.name),
            names::as_solution(field.name),
            std::cmp::Reverse(order),
        ))
    });
    candidates.min().map(|candidate| candidate.3.0)
}

fn choose_puzzle(fields: &[Sketched<'_>], order: usize, solution: Option<usize>) -> Option<usize> {
    let best = |admits: &dyn Fn(&Sketched<'_>) -> bool| {
        let candidates = fields
            .iter()
            .enumerate()
            .filter(|&(index, field)| Some(index) != solution && admits(field));
        candidates
            .min_by_key(|(_, field)| names::as_puzzle(field.name))
            .map(|(index, _)| index)
    };
    let is_named = |field: &Sketched<'_>| names::as_puzzle(field.name) != Rank::Unknown;
    let is_solution = |field: &Sketched<'_>| names::as_solution(field.name) != Rank::Unknown;
    (best(&|field| is_named(field) && field.holds_grids(order)))
        .or_else(|| {
            best(&|field| {
                is_named(field)
                    && field.is_empty_or_damaged()
                    && !field.sketches.iter().all(|sketch| sketch.cells == 0)
            })
        })
        .or_else(|| best(&|field| !is_solution(field) && field.holds_grids(order)))
        .or_else(|| best(&|field| is_named(field) && field.is_empty_or_damaged()))
        .or_else(|| best(&|field| !is_solution(field) && field.has_some_grids(order)))
        .or_else(|| best(&|field| names::as_puzzle(field.name) == Rank::Exact))
        // A file of solutions alone. Beside a puzzle that is wrapped in prose, it is for the user to say.
        .or_else(|| {
            best(&|field| field.holds_grids(order)).filter(|_| !fields.iter().any(is_named))
        })
}

fn choose_solution(fields: &[Sketched<'_>], order: usize, puzzle: usize) -> Option<usize> {
    let candidates = fields
        .iter()
        .enumerate()
        .filter(|&(index, _)| index != puzzle)
        .filter_map(|(index, field)| {
            let (rank, holds_grids) = (names::as_solution(field.name), field.holds_grids(order));
            let is_candidate = match rank {
                Rank::Exact => true,
                Rank::Usual => holds_grids || field.is_empty_or_damaged(),
                Rank::Unknown => holds_grids && names::as_puzzle(field.name) == Rank::Unknown,
            };
            is_candidate.then_some((rank == Rank::Unknown, !holds_grids, rank, index))
        });
    candidates.min().map(|candidate| candidate.3)
}

/// In a file of solutions or answers, the last grid is the one that follows a repeated puzzle.
fn choose_partner(fields: &[Sketched<'_>], order: usize, rank: fn(&str) -> Rank) -> Option<usize> {
    let candidates = fields
        .iter()
        .enumerate()
        .filter(|(_, field)| rank(field.name) != Rank::Unknown || field.has_some_grids(order));
    candidates
        .rev()
        .min_by_key(|(_, field)| {
            (
                rank(field.name),
                names::as_puzzle(field.name) != Rank::Unknown,
            )
        })
        .map(|(index, _)| index)
}
