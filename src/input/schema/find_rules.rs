//! Finds the fields that hold rules. That comes before all other roles, since a map of regions
//! looks like a solution, and since it says which orders a Sudoku may have.

use std::borrow::Cow;
use std::io;

use bumpalo::Bump;

use super::cells::MIN_CELLS;
use super::judge::is_vacant;
use super::names::{self, Rank};
use super::plan::{Plan, Watch};
use super::rule_fields::{RuleField, RuleFields};
use super::sample::{Field, Fields, commonest, most};
use super::sketch::Sketcher;
use super::unused::checked_grids;
use crate::finding::Codes;
use crate::grid::{RuleSet, parse_integer};
use crate::input::limits::refusal;
use crate::input::options::{Purpose, ReadOptions};
use crate::input::text::trim;
use crate::input::variant::{
    Names, RuleRole, Trust, is_no_rule, is_region_map, may_be_map, order_of_cages, switch_state,
};
use crate::rules::first_breach;
use crate::settings::ColumnChoice;

/// The values that tell a field's form.
const TRIED: usize = 32;

type Choose = fn(&Fields<'_>, &ReadOptions) -> io::Result<Plan>;

/// Has `choose` give the other roles, from a sample without the rules.
pub(super) fn choose_with_rules(
    fields: &Fields<'_>,
    options: &ReadOptions,
    choose: Choose,
) -> io::Result<Plan> {
    let mut rules = RuleFields {
        columns: options
            .purpose
            .notation()
            .is_none()
            .then(|| options.rule_columns.clone()),
        common: options.grid.rules.clone(),
        first_index: options.rule_columns.first_index,
        all: Vec::new(),
    };
    if rules.columns.is_some() {
        rules.all = find(fields, options)?;
    }
    if rules.all.is_empty() {
        return Ok(Plan {
            rules,
            ..choose(fields, options)?
        });
    }
    let (rest, mut options) = (without_rules(fields, &rules, options), options.clone());
    options.grid.has_regions |= rules.field_of(RuleRole::Regions).is_some();
    let mut plan = choose(&rest, &options)?;
    if let Some(cages) = rules
        .field_of(RuleRole::Cages)
        .filter(|_| plan.puzzle.fields.start == fields.all.len())
    {
        plan.take_cages_for_puzzle(cages.field);
    }
    plan.watches.truncate(fields.all.len());
    plan.labels = (0..fields.all.len())
        .map(|field| fields.label(field))
        .collect();
    for own in &rules.all {
        plan.watches[own.field] = if rules.applies(own.field) {
            Watch::Never
        } else {
            Watch::Always
        };
        let place = fields.place(&(own.field..own.field + 1));
        let has_rules = || texts(&fields.all[own.field]).any(|text| !is_no_rule(text));
        plan.notes.extend(
            noun(own.role)
                .filter(|_| has_rules())
                .map(|noun| format!("{noun} in {place}")),
        );
    }
    rules.first_index = rules
        .first_index
        .or_else(|| first_index(fields, &plan, &rules));
    Ok(Plan { rules, ..plan })
}

/// What a note calls the field.
fn noun(role: RuleRole) -> Option<&'static str> {
    match role {
        RuleRole::Regions => Some("regions"),
        RuleRole::Cages | RuleRole::OpenCages => Some("cages"),
        RuleRole::Sums => Some("sums"),
        RuleRole::Names(Trust::Doubted)
        | RuleRole::Remark
        | RuleRole::Aside
        | RuleRole::CageColumns => None,
        RuleRole::Extras
        | RuleRole::Marks
        | RuleRole::Names(_)
        | RuleRole::Switch
        | RuleRole::Unchecked => Some("rules"),
    }
}

/// The values that are not empty.
fn texts<'a>(field: &'a Field<'_>) -> impl Iterator<Item = &'a [u8]> + Clone {
    field
        .values
        .iter()
        .flatten()
        .map(|text| trim(text))
        .filter(|text| !is_vacant(text))
}

fn find(fields: &Fields<'_>, options: &ReadOptions) -> io::Result<Vec<RuleField>> {
    let (columns, mut roles) = (&options.rule_columns, vec![None; fields.all.len()]);
    for (option, role, choice) in columns.choices() {
        match fields.find(option, choice.name()) {
            Ok(field) => field
                .into_iter()
                .for_each(|field| roles[field] = Some(role)),
            Err(_) if matches!(options.purpose, Purpose::References) => {}
            Err(error) => return Err(error),
        }
    }
    let grids = [options.column.as_deref(), options.solution_column.name()];
    let grids = grids.map(|wanted| fields.find("", wanted).ok().flatten());
    for (index, field) in fields.all.iter().enumerate() {
        if roles[index].is_some() || grids.contains(&Some(index)) {
            continue;
        }
        let follows_regions = index.checked_sub(1).is_some_and(|before| {
            roles[before] == Some(RuleRole::Regions) || texts(&fields.all[before]).next().is_none()
        });
        roles[index] =
            match by_name(field).or_else(|| by_content(fields, index, follows_regions, options)) {
                Some(role) if *columns.choice(role) == ColumnChoice::Off => Some(RuleRole::Aside),
                Some(role) if role.is_single() && roles.contains(&Some(role)) => None,
                role => role.filter(|&role| columns.detects(role)),
            };
    }
    // Sums may be those of a sandwich, or of rows.
    if !roles.contains(&Some(RuleRole::Cages)) {
        if let Some(wanted) = columns
            .sums
            .name()
            .filter(|_| roles.contains(&Some(RuleRole::Sums)))
        {
            return Err(refusal(format_args!(
                "--sums-column {wanted}: no column has the cages; name one with --cages-column"
            )));
        }
        let role = (columns.cages == ColumnChoice::Off).then_some(RuleRole::Aside);
        roles
            .iter_mut()
            .filter(|own| **own == Some(RuleRole::Sums))
            .for_each(|own| *own = role);
    }
    if roles.iter().any(Option::is_some) || !options.grid.rules.is_empty() {
        let remarks = roles
            .iter_mut()
            .zip(&fields.all)
            .filter(|(role, field)| role.is_none() && names::may_speak_of_rules(&field.name));
        remarks.for_each(|(role, _)| *role = Some(RuleRole::Remark));
    }
    let own = |(field, role): (usize, Option<RuleRole>)| {
        Some(RuleField {
            field,
            role: role?,
            name: fields.label(field),
        })
    };
    Ok(roles.into_iter().enumerate().filter_map(own).collect())
}

/// The values must bear the name out: `regions` may be those of a market, and `diagonal` its digits.
fn by_name(field: &Field<'_>) -> Option<RuleRole> {
    let all_or_most = |test: fn(&[u8]) -> bool| {
        texts(field).next().is_none() || most(texts(field).take(TRIED), test)
    };
    let names_variant = |text: &[u8]| {
        let names = Names::read(text, false);
        names.are_variants() || (text.starts_with(b"[{") && names.mentions_variant())
    };
    match names::as_rules(&field.name)? {
        RuleRole::Regions => all_or_most(may_be_map).then_some(RuleRole::Regions),
        RuleRole::Cages => {
            all_or_most(|text| text.len() > 8 || text.starts_with(b"[")).then_some(RuleRole::Cages)
        }
        RuleRole::Names(_) if texts(field).any(names_variant) => {
            Some(RuleRole::Names(Trust::Shown))
        }
        RuleRole::Switch => {
            all_or_most(|text| switch_state(text).is_some()).then_some(RuleRole::Switch)
        }
        role => Some(role),
    }
}

fn by_content(
    fields: &Fields<'_>,
    index: usize,
    follows_regions: bool,
    options: &ReadOptions,
) -> Option<RuleRole> {
    let field = &fields.all[index];
    if field.name.is_empty() && follows_regions && index > 1 {
        // `clues|regions|diagonal`. A letter there is left to the user.
        let is_name = |text: &[u8]| text.len() > 1 && Names::read(text, false).are_variants();
        if texts(field).any(is_name) {
            return Some(RuleRole::Names(Trust::Shown));
        }
    }
    let has_grids = |(other, field): (usize, &Field<'_>)| {
        let sketcher = Sketcher::new(options);
        other != index
            && texts(field)
                .take(TRIED)
                .any(|text| sketcher.sketch(text).is_grid_like())
    };
    (most(texts(field).take(TRIED), is_region_map)
        && !(names::is_known(&field.name) || names::may_be_reply(&field.name))
        && (fields.all.len() > MIN_CELLS || fields.all.iter().enumerate().any(has_grids)))
    .then_some(RuleRole::Regions)
}

/// With cages, a last field of blank puzzles stands by in case no other holds any.
fn without_rules<'a>(
    fields: &'a Fields<'_>,
    rules: &RuleFields,
    options: &ReadOptions,
) -> Fields<'a> {
    let shown = |(index, field): (usize, &'a Field<'_>)| match rules.has(index) {
        true => Field {
            name: "-".to_owned(),
            values: vec![None; field.values.len()],
        },
        false => field.borrowed(),
    };
    let mut all = Vec::from_iter(fields.all.iter().enumerate().map(shown));
    if let Some(cages) = rules
        .field_of(RuleRole::Cages)
        .map(|own| &fields.all[own.field])
    {
        let sketcher = Sketcher::new(options);
        let has_grids = |field: &Field<'_>| {
            texts(field)
                .take(TRIED)
                .any(|text| sketcher.sketch(text).is_grid_like())
        };
        let may_be_puzzles = |field: &Field<'_>| {
            let is_hinted = names::as_puzzle(&field.name) != Rank::Unknown
                || names::hints_at_puzzle(&field.name);
            is_hinted
                && !names::is_metadata(&field.name)
                && texts(field).any(|text| parse_integer(text).is_none())
        };
        if !all.iter().any(may_be_puzzles) {
            // Only where nothing else gives the order.
            let gives_order = options.order().is_none() && !all.iter().any(has_grids);
            let orders = Vec::from_iter(
                cages
                    .values
                    .iter()
                    .map(|text| order_of_cages(text.as_deref().filter(|_| gives_order)?)),
            );
            let usual =
                commonest(orders.iter().flatten().copied()).filter(|_| !options.grid.is_mixed);
            let blanks =
                |order: Option<usize>| Some(Cow::from(vec![b'.'; usual.or(order)?.pow(2)]));
            all.push(Field {
                name: "puzzle".to_owned(),
                values: orders.into_iter().map(blanks).collect(),
            });
        }
    }
    Fields {
        all,
        are_columns: fields.are_columns,
    }
}

/// The one under which more cages lie within their grids, or else agree with their solutions.
fn first_index(fields: &Fields<'_>, plan: &Plan, rules: &RuleFields) -> Option<u8> {
    let has_lists = |own: &RuleField| {
        matches!(own.role, RuleRole::Cages | RuleRole::Regions)
            && texts(&fields.all[own.field]).any(|text| text.starts_with(b"["))
    };
    rules.all.iter().any(has_lists).then_some(())?;
    let arena = Bump::new();
    let grids = checked_grids(fields, plan, &arena);
    let score = |first: u8| {
        let (mut within, mut agreeing) = (0, 0);
        for (row, &[puzzle, solution]) in grids.iter().enumerate() {
            let grid = if puzzle.is_empty() { solution } else { puzzle };
            let (notation, given) = (
                if grid.is_empty() {
                    &*plan.notation
                } else {
                    plan.notation.of_grid(grid)
                },
                rules.given(
                    |field| fields.all[field].value(row).unwrap_or_default(),
                    &[],
                ),
            );
            let mut own = RuleSet::new(notation.shape);
            if rules
                .assemble(&mut own, &given, notation, Some(first))
                .is_ok()
            {
                within += 1;
                let agrees = || {
                    first_breach(&own, &notation.coding.decode(solution), Codes::CONFLICTS)
                        .is_none()
                };
                agreeing += usize::from(solution.len() == notation.shape.cell_count() && agrees());
            }
        }
        (within, agreeing)
    };
    let [from_zero, from_one] = [0, 1].map(score);
    (from_zero != from_one).then_some(u8::from(from_one > from_zero))
}
