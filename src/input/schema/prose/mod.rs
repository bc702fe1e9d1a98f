//! Gives roles to fields whose grids stand within prose, or in lists of answers.
//!
//! The sample is shown to the usual choice with each such value replaced by its grid. So names and
//! content decide as they always do, and the plan then learns the way to the grids.

mod survey;

use super::names;
use super::plan::{Plan, Watch};
use super::sample::{Field, Fields};
use crate::input::extract::{TextRole, literal, turns};
use crate::input::options::ReadOptions;
use crate::settings::ColumnChoice;
use survey::{Survey, View, path_below};

/// Whether a list or an object in JSON is one field, rather than a field for each item.
pub(crate) fn is_one_field(name: &str, list: &[u8], options: &ReadOptions) -> bool {
    let is_named = options.rule_columns.choices().iter().any(|(.., choice)| {
        choice
            .name()
            .is_some_and(|wanted| wanted.eq_ignore_ascii_case(name))
    });
    let has_rules = is_named || names::as_rules(name).is_some_and(|role| role.is_whole(list));
    if has_rules || !list.starts_with(b"[") {
        return has_rules;
    }
    let below = |wanted| path_below(wanted, name);
    let is_entered = (options
        .named_columns()
        .filter_map(|(_, wanted)| below(wanted)))
    .any(|path| {
        path.first()
            .is_some_and(|step| step.parse::<usize>().is_ok())
    });
    let has_answers = match options.answer_column() {
        Some(wanted) => options.purpose.is_for_score() && below(wanted).is_some(),
        None => options.purpose.counts_every_line() && names::is_list_of_answers(name),
    };
    let is_one_text = || turns::is_chat(list) || literal::is_text_in_parts(list);
    !is_entered && (has_answers || (options.extractor.is_some() && is_one_text()))
}

/// A sample as the choice is to see it.
pub(super) struct Shown<'a> {
    pub fields: Fields<'a>,
    pub options: ReadOptions,
    survey: Survey<'a>,
    /// Each with its place among the fields. A chat is shown twice, and its reply comes after all.
    views: Vec<(usize, View)>,
}

impl<'a> Shown<'a> {
    /// None if all grids are bare.
    pub fn new(fields: &'a Fields<'a>, options: &'a ReadOptions) -> Option<Self> {
        let survey = Survey::new(fields, options);
        let views = survey.views();
        (!views.is_empty() || options.extractor.is_some()).then_some(())?;
        let mut shown = Self {
            fields: Fields {
                all: fields.all.iter().map(Field::borrowed).collect(),
                are_columns: fields.are_columns,
            },
            options: options.clone(),
            survey,
            views: Vec::new(),
        };
        views.into_iter().for_each(|view| shown.add(view));
        Some(shown)
    }

    fn add(&mut self, view: View) {
        let (mut field, mut place, options) =
            (self.survey.show(&view), view.field, &mut self.options);
        if self.views.iter().any(|(taken, _)| *taken == place) {
            field.name += " (the reply)";
            place = self.fields.all.len();
            self.fields.all.push(Field::default());
        }
        self.fields.all[place] = field;
        let (name, is_first) = (
            self.fields.label(place),
            view.is_prompt || options.purpose.notation().is_some(),
        );
        match (view.is_named, is_first) {
            (true, true) => options.column = Some(name),
            (true, false) => options.solution_column = ColumnChoice::Named(name),
            _ if view.is_prompt => options.extracted.puzzle = Some(place),
            (_, false) if view.is_sure => _ = options.extracted.solution.get_or_insert(place),
            _ => {}
        }
        self.views.push((place, view));
    }

    /// The real field behind one that is shown.
    pub fn source(&self, place: usize) -> usize {
        self.view(place).map_or(place, |view| view.field)
    }

    fn view(&self, place: usize) -> Option<&View> {
        (self.views.iter()).find_map(|(own, view)| (*own == place).then_some(view))
    }

    /// Makes a plan for what was shown one for the real fields.
    pub fn complete(&self, mut plan: Plan) -> Plan {
        let first_role = match self.options.purpose.notation() {
            Some(_) => TextRole::Reply,
            None => TextRole::Prompt,
        };
        let grids = [Some(&mut plan.puzzle), plan.solution.as_mut()];
        for (grid, role) in grids.into_iter().zip([first_role, TextRole::Reply]) {
            let Some(grid) = grid.filter(|grid| grid.fields.len() == 1) else {
                continue;
            };
            let (place, field) = (grid.fields.start, self.source(grid.fields.start));
            // A field of bare grids may turn to prose after the sample.
            let usual = || self.survey.within(field, role);
            grid.within = self
                .view(place)
                .map_or_else(usual, |view| view.within.clone());
            (grid.fields, grid.cells) = (field..field + 1, vec![field]);
        }
        // Their later values would be judged as they are written, with all the grids of the working.
        (self.views.iter()).for_each(|&(place, _)| plan.watches[place] = Watch::Never);
        let count = self.survey.fields.all.len();
        plan.watches.truncate(count);
        plan.labels.truncate(count);
        plan.unchecked.retain(|&field| field < count);
        plan
    }
}
