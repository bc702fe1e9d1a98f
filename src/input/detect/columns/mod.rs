//! Chooses the puzzle and the solution among a record's fields, and settles their notation.
//!
//! Tables, JSON, Parquet and plain lines all come here, with their first values as text.

mod doubts;
mod roles;
mod sketched;

use std::borrow::Cow;
use std::io;
use std::sync::Arc;

use super::names;
use super::sketch::Sketcher;
use super::symbols::Census;
use crate::input::notation::Style;
use crate::input::{Notation, Purpose, ReadOptions, refusal};
use doubts::Doubts;
use roles::{choose_partner, choose_puzzle, choose_solution, find_order};
use sketched::Sketched;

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
    let sketched: Vec<_> = fields
        .iter()
        .map(|field| Sketched::new(field, &sketcher))
        .collect();
    let doubts = |given| {
        let order = options
            .order()
            .or_else(|| find_order(&sketched, given, sketcher.min_order));
        Doubts {
            fields,
            sketched: &sketched,
            order: order.unwrap_or(9),
        }
    };
    let (option, wanted) = (options.purpose.column_option(), options.column.as_deref());
    let given = match (&options.purpose, find(fields, option, wanted)) {
        (Purpose::References, Ok(Some(index))) => {
            doubts(Some(index)).about_reference(index, wanted.unwrap_or_default())?
        }
        (Purpose::References, Err(_)) => None,
        (_, given) => given?,
    };
    let wants_solution = options.solution_column != crate::settings::SolutionColumn::Off
        && options.purpose.notation().is_none();
    let given_solution = find(
        fields,
        options.purpose.solution_option(),
        options.solution_column.name().filter(|_| wants_solution),
    )?;

    let doubts = doubts(given);
    let order = doubts.order;
    let puzzle = match (given, &options.purpose) {
        (Some(index), _) => Some(index),
        _ if fields.len() == 1 => Some(0),
        (_, Purpose::Solutions(_)) => choose_partner(&sketched, order, names::as_solution),
        (_, Purpose::Answers(_)) => choose_partner(&sketched, order, names::as_prediction),
        _ => choose_puzzle(&sketched, order, given_solution),
    };
    let role = options.purpose.role();
    let puzzle = puzzle.ok_or_else(|| match doubts.has_cell_fields() {
    true => refusal(format_args!("each {noun} holds one cell, which is read only from CSV and .npy; join the cells, or convert the file")),
    false => refusal(format_args!("no {noun} plainly holds the {role}s; name one with {option} (there are {})", labels(fields))),
})?;
    match (given, &options.purpose) {
        (Some(_), _) | (_, Purpose::Solutions(_)) => {}
        (None, Purpose::Answers(_)) => doubts.about_answers(puzzle)?,
        (None, _) => doubts.about_puzzles(puzzle)?,
    }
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
            role,
            Some(puzzle).filter(|_| fields.len() > 1 || !fields[0].name.is_empty()),
        ),
        (if has_answers { "answer" } else { "solution" }, solution),
    ];
    let mut notes: Vec<_> = chosen
        .into_iter()
        .filter_map(|(role, index)| Some(format!("{role} in {noun} {}", label(fields, index?))))
        .collect();
    let wrapping = (0..fields.len()).filter(|&index| {
        index != puzzle
            && Some(index) != solution
            && !unchecked.contains(&index)
            && sketched[index].wraps_grids(order)
    });
    notes.extend(unchecked.iter().copied().chain(wrapping).map(|index| {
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
