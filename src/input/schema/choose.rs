//! Settles a plan from a sample, for every format and purpose.

use std::io;
use std::sync::Arc;

use bumpalo::Bump;

use super::candidates::refuse_candidates;
use super::cells;
use super::column::{Column, Content};
use super::find_rules::choose_with_rules;
use super::flags;
use super::game_ids::with_stated_box;
use super::ids;
use super::mixed::choose_mixed;
use super::names;
use super::plan::{GridFields, Plan, Watch};
use super::prose::Shown;
use super::roles;
use super::sample::Fields;
use super::sketch::Sketcher;
use super::symbols::{Census, Part};
use super::unread::refuse_unread;
use super::unused::{Unused, checked_grids};
use crate::grid::DEFAULT_SYMBOLS;
use crate::input::limits::{no_grids, refusal, unread_form};
use crate::input::notation::{Style, Wrapped};
use crate::input::options::{Purpose, ReadOptions};
use crate::input::text::is_digits_and_dots;
use crate::settings::ColumnChoice;

/// The columns, and those that the options name.
struct Table<'a> {
    fields: &'a Fields<'a>,
    columns: Vec<Column<'a>>,
    order: usize,
    puzzle: Option<usize>,
    solution: Option<usize>,
}

pub(crate) fn choose(fields: &Fields<'_>, options: &ReadOptions) -> io::Result<Plan> {
    // A position must not reach the fields that are added below: a blank puzzle, or a chat's reply.
    let position = (options.group_by.as_deref()).filter(|wanted| wanted.parse::<usize>().is_ok());
    fields.find("--group-by", position)?;
    let mut plan = choose_with_rules(fields, options, choose_grids)?;
    plan.id = ids::find(fields, &plan, options);
    flags::account(fields, &mut plan);
    Ok(plan)
}

fn choose_grids(fields: &Fields<'_>, options: &ReadOptions) -> io::Result<Plan> {
    let choose = |fields, options: &ReadOptions| match options.grid.is_mixed {
        true => choose_mixed(fields, options, choose_for_one_order),
        false => choose_for_one_order(fields, options),
    };
    match &Shown::new(fields, options) {
        Some(shown) => Ok(shown.complete(choose(&shown.fields, &shown.options)?)),
        None => choose(fields, options),
    }
}

fn choose_for_one_order(fields: &Fields<'_>, options: &ReadOptions) -> io::Result<Plan> {
    let (sketcher, purpose) = (Sketcher::new(options), &options.purpose);
    let table = match purpose {
        Purpose::References => reference_table(fields, &sketcher, options)?,
        _ => Table::new(fields, options.column.as_deref(), &sketcher, options)?,
    };
    let (columns, order) = (&table.columns, table.order);
    let puzzle = (table
        .puzzle
        .or(starting_at(columns, options.extracted.puzzle)))
    .map_or_else(|| table.find_puzzle(purpose), Ok)?;
    let detects_solution =
        options.solution_column == ColumnChoice::Detect && purpose.notation().is_none();
    let solution = table.solution.or_else(|| {
        let reply =
            starting_at(columns, options.extracted.solution).filter(|&reply| reply != puzzle);
        roles::solution(columns, order, puzzle)
            .or(reply)
            .filter(|_| detects_solution)
    });

    let mut plan = table.plan(puzzle, solution, &sketcher, options)?;
    plan.group = fields.find("--group-by", options.group_by.as_deref())?;
    plan.has_settled_solutions = !detects_solution;
    plan.may_be_solutions = table.puzzle.is_none()
        && options.extracted.puzzle.is_none()
        && purpose.notation().is_none()
        && columns[puzzle].seems_solved(order);

    let used: Vec<_> = plan.fields().collect();
    let regrouped = table.with_broken_runs(&used, &sketcher);
    let others: Vec<_> = (regrouped.as_ref().unwrap_or(columns).iter())
        .filter(|column| !used.contains(&column.fields.start))
        .collect();
    if others.is_empty() && !plan.may_be_solutions {
        return Ok(plan);
    }
    let (arena, notation) = (Bump::new(), Arc::clone(&plan.notation));
    let unused = Unused {
        fields,
        columns: others,
        chosen: &columns[puzzle],
        notation: &notation,
        checked: checked_grids(fields, &plan, &arena),
    };
    if plan.may_be_solutions {
        unused.refuse_hidden_puzzles()?;
    }
    if purpose.counts_every_line()
        && table.puzzle.is_none()
        && !names::is_prediction(unused.chosen.name)
    {
        unused.refuse_hidden_answers()?;
    }
    unused.account(&mut plan, table.puzzle.is_some(), options);
    Ok(plan)
}

fn starting_at(columns: &[Column<'_>], field: Option<usize>) -> Option<usize> {
    columns
        .iter()
        .position(|column| Some(column.fields.start) == field)
}

/// `--column` describes the checked inputs. A reference may lack that name, and may have something
/// else at that position.
fn reference_table<'a>(
    fields: &'a Fields<'a>,
    sketcher: &Sketcher,
    options: &ReadOptions,
) -> io::Result<Table<'a>> {
    let wanted = options
        .column
        .as_deref()
        .filter(|&name| fields.find("", Some(name)).is_ok());
    let table = Table::new(fields, wanted, sketcher, options)?;
    let (Some(given), Some(wanted)) = (table.puzzle, wanted) else {
        return Ok(table);
    };
    let (column, order) = (&table.columns[given], table.order);
    match roles::puzzle(&table.columns, order, None).map(|usual| &table.columns[usual]) {
        _ if fields.all[column.fields.start]
            .name
            .eq_ignore_ascii_case(wanted) =>
        {
            Ok(table)
        }
        Some(_) if column.content(order) != Content::Grids => {
            Table::new(fields, None, sketcher, options)
        }
        Some(usual) if column.seems_solved(order) && !usual.seems_solved(order) => {
            Err(refusal(format_args!(
                "--column {wanted} holds solutions here, and {} the puzzles; give the column by its name, or leave it out",
                fields.label(usual.fields.start)
            )))
        }
        _ => Ok(table),
    }
}

impl<'a> Table<'a> {
    fn new(
        fields: &'a Fields<'a>,
        wanted: Option<&str>,
        sketcher: &Sketcher,
        options: &ReadOptions,
    ) -> io::Result<Self> {
        let purpose = &options.purpose;
        // The cells `puzzle0` to `puzzle80` are also the column `puzzle`.
        let find = |option, wanted: Option<&str>| {
            let is_stem = |start: &usize| wanted == Some(cells::stem(&fields.all[*start].name));
            let by_stem = || {
                cells::stretches(fields)
                    .iter()
                    .map(|stretch| stretch.start)
                    .find(is_stem)
            };
            fields
                .find(option, wanted)
                .or_else(|error| by_stem().map(Some).ok_or(error))
        };
        let given = [
            find(purpose.column_option(), wanted)?,
            find(purpose.solution_option(), options.solution_column.name())?,
        ];
        let starts: Vec<_> = given.into_iter().flatten().collect();
        let columns = Column::all(
            fields,
            &cells::runs(fields, &starts, options.order()),
            sketcher,
        );
        let [puzzle, solution] = given.map(|field| {
            columns
                .iter()
                .position(|column| field.is_some_and(|field| column.fields.contains(&field)))
        });
        let prompt = starting_at(&columns, options.extracted.puzzle);
        let order = options
            .order()
            .or_else(|| roles::order(&columns, puzzle.or(prompt), sketcher.min_order));
        let of_run = || {
            Some(
                columns
                    .iter()
                    .find(|column| column.is_run())?
                    .fields
                    .len()
                    .isqrt(),
            )
        };
        let order = order.or_else(of_run).unwrap_or(9);
        Ok(Self {
            fields,
            columns,
            order,
            puzzle,
            solution,
        })
    }

    /// The columns again, if cells that are a few too many or too few for a grid can be joined too.
    fn with_broken_runs(&self, used: &[usize], sketcher: &Sketcher) -> Option<Vec<Column<'a>>> {
        let runs = self.columns.iter().filter(|column| column.is_run());
        let runs: Vec<_> = runs.map(|column| column.fields.clone()).collect();
        let mut broken = cells::stretches(self.fields);
        broken.retain(|stretch| {
            stretch.len() * 4 >= self.order.pow(2) * 3
                && cells::has_order(self.fields, stretch)
                && !runs
                    .iter()
                    .any(|run| run.start < stretch.end && stretch.start < run.end)
                && !used.iter().any(|field| stretch.contains(field))
        });
        (!broken.is_empty()).then(|| Column::all(self.fields, &[runs, broken].concat(), sketcher))
    }

    fn find_puzzle(&self, purpose: &Purpose) -> io::Result<usize> {
        let (columns, order, noun) = (&self.columns, self.order, self.fields.noun());
        let found = match purpose {
            _ if columns.len() == 1 => Some(0),
            Purpose::Solutions(_) => roles::partner(columns, order, false),
            Purpose::Answers(_) => roles::partner(columns, order, true),
            _ => roles::puzzle(columns, order, self.solution),
        };
        let found = found.or_else(|| {
            columns
                .iter()
                .position(|column| column.fields.len() == order * order && column.is_run())
        });
        let option = purpose.column_option();
        found.ok_or_else(|| match cells::stretches(self.fields).iter().map(ExactSizeIterator::len).max() {
            Some(count) => unread_form(format_args!(
                "{count} {noun}s hold cells, which is no grid; name the first cell's {noun} with {option}, and give --size"
            )),
            None => no_grids(format_args!(
                "no {noun} plainly holds the {}s; name one with {option} (there are {})",
                purpose.role(),
                self.fields.labels()
            )),
        })
    }

    /// Settles the notation of these columns.
    fn plan(
        &self,
        puzzle: usize,
        solution: Option<usize>,
        sketcher: &Sketcher,
        options: &ReadOptions,
    ) -> io::Result<Plan> {
        let (order, purpose) = (self.order, &options.purpose);
        let (puzzle, solution) = (
            &self.columns[puzzle],
            solution.map(|index| &self.columns[index]),
        );
        let grids = |column: &Column<'_>, census: &mut Census, part: Part| {
            for text in column.texts() {
                match is_digits_and_dots(text) && sketcher.order_of_marks(text).is_none() {
                    true => census.add_grid(text.as_chunks::<1>().0, part),
                    false => census.add_grid(&sketcher.cells(text).1, part),
                }
            }
        };
        // Answers may be anything, so they have no say in the symbols and are read in any style.
        let has_answers = matches!(purpose, Purpose::PuzzlesWithAnswers);
        let census_for = |answers: Option<&Column<'_>>| {
            let are_numbers = |column: &Column<'_>| column.style(order) == Style::Separated;
            match answers.is_some_and(are_numbers) && options.extractor.is_none() {
                true => Census::new(order).for_numbers(),
                false => Census::new(order),
            }
        };
        let mut census = census_for(purpose.counts_every_line().then_some(puzzle));
        let mut of_answers = census_for(solution);
        grids(puzzle, &mut census, Part::Puzzle);
        if let Some(column) = solution {
            grids(
                column,
                if has_answers {
                    &mut of_answers
                } else {
                    &mut census
                },
                Part::Solution,
            );
        }
        if !purpose.counts_every_line() {
            refuse_candidates(puzzle.texts())?;
            refuse_unread(puzzle, sketcher)?;
        }
        let is_wrapped = puzzle.style(order) == Style::Wrapped;
        let wrapped = puzzle.texts().filter(|_| is_wrapped);
        let wrapped: Vec<_> = wrapped.filter_map(Wrapped::read).collect();
        let mut stated = with_stated_box(&wrapped, order, options);
        let has_marks = puzzle.style(order) == Style::Marks;
        if has_marks {
            stated.grid.symbols = Some(String::from_utf8_lossy(&DEFAULT_SYMBOLS[..order]).into());
        }
        let mut plan = Plan::of_grids(census.settle(&stated)?);
        plan.has_regions = stated.grid.has_regions;
        let has_rules = wrapped.iter().any(|grid| !grid.variant.flags.is_empty());
        plan.notes
            .extend(has_rules.then(|| "rules in the game ids".to_owned()));
        plan.notes
            .extend(has_marks.then(|| "pencil marks; a cell with one is a clue".to_owned()));
        plan.notes.extend(
            (wrapped.iter().any(|grid| grid.has_placed))
                .then(|| "placed digits, as in +4, count as clues".to_owned()),
        );

        let grid = |column: &Column<'_>, is_answer: bool| {
            if column.is_run() && column.fields.len() != order * order {
                let place = self.fields.place(&column.fields);
                return Err(refusal(format_args!(
                    "{place}, are no grid of order {order}; give --size"
                )));
            }
            Ok(GridFields {
                fields: column.fields.clone(),
                cells: cells::in_order(self.fields, &column.fields),
                style: if is_answer && column.style(order) != Style::Wrapped {
                    Style::Separated
                } else {
                    column.style(order)
                },
                own_notation: None,
                has_stated_size: false,
                within: Default::default(),
            })
        };
        plan.puzzle = grid(puzzle, purpose.counts_every_line())?;
        plan.solution = solution
            .map(|column| grid(column, has_answers))
            .transpose()?;
        if self.fields.all.len() > 1 || !puzzle.name.is_empty() {
            plan.notes.push(format!(
                "{} in {}",
                purpose.role(),
                self.fields.place(&puzzle.fields)
            ));
        }
        if let Some(grid) = &mut plan.solution {
            let role = if has_answers { "answer" } else { "solution" };
            plan.notes
                .push(format!("{role} in {}", self.fields.place(&grid.fields)));
            grid.own_notation = of_answers.other_than(&plan.notation, purpose).map(Arc::new);
            plan.notes
                .extend(grid.own_notation.iter().flat_map(|own| own.notes.clone()));
        }
        plan.watches = vec![Watch::Never; self.fields.all.len()];
        plan.labels = (0..self.fields.all.len())
            .map(|index| self.fields.label(index))
            .collect();
        Ok(plan)
    }
}
