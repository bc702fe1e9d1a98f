//! The pass itself: check the rules, solve what is usable, and spread the results over the columns.

use super::cells::Decoder;
use super::grade::right_blanks;
use super::selected::Selected;
use super::symmetry::Symmetries;
use super::{Explained, Grade, NO_CLUES, Request, Results};
use crate::dedup::Equivalence;
use crate::finding::{Code, Codes};
use crate::grid::{Alphabet, CommonRules, PartKind, RuleSet};
use crate::input::{Batch, Defect, Notation};
use crate::rate::{Rater, refuse_variant};
use crate::rules::{Grids, Rules, Verdicts};
use crate::settings::{Computed, Match, Proof};
use crate::solve::{Count, Solver, Spare};
use crate::support::error::{Error, Result};

/// Analyses the records of one input. It owns scratch space, so each thread needs its own.
pub(crate) struct Analyzer {
    pub(super) request: Request,
    /// The input's symbols, with `.` for a blank.
    pub(super) alphabet: Alphabet,
    pub(super) solver: Option<Solver>,
    pub(super) rater: Option<Rater>,
    pub(super) symmetries: Option<Symmetries>,
    /// For the level of matching, and for that of the keys.
    pub(super) matched_by: Option<Box<dyn Equivalence>>,
    pub(super) keyed_by: Option<Box<dyn Equivalence>>,
    rules: Rules,
    /// Those of all records, and those of the run at hand.
    common: RuleSet,
    pub(super) in_force: RuleSet,
    has_own_rules: bool,
    pub(super) decoder: Decoder,
    pub(super) selected: Selected,
}

impl Analyzer {
    /// Fails if the request cannot be met at this shape.
    pub fn new(request: Request, common: &CommonRules, notation: &Notation) -> Result<Self> {
        let (shape, backend) = (notation.shape, notation.backend);
        let common = common.at(shape)?;
        if request.rates() {
            refuse_variant(&common)?;
        }
        let mut levels = request.keys.into_iter().chain(request.matching);
        if !common.is_standard() && levels.any(|level| level != Match::Exact) {
            return Err(Error::invalid(match request.needs_form {
                true => "variants have no canonical form; leave out --rules and --regions",
                false => "variants match only with --match exact",
            }));
        }
        let [matched_by, keyed_by] = [request.matching, request.keys]
            .map(|level| level.map(|level| level.equivalence(shape, backend, request.budget)));
        let (matched_by, keyed_by) = (matched_by.transpose()?, keyed_by.transpose()?);
        let rater = (request
            .rates()
            .then(|| Rater::new(shape, backend, request.budget)))
        .transpose()?;
        let solver = match request.search_limit() {
            // Above the solver's largest order answers are still graded: a wrong one has no cell right.
            _ if request.grades => Solver::with_stable_order(shape, backend, request.budget).ok(),
            0 => None,
            _ => Some(Solver::new(shape, backend, request.budget)?),
        };
        Ok(Self {
            symmetries: (request.symmetry).map(|symmetry| Symmetries::new(symmetry, shape.order())),
            rater,
            request,
            alphabet: notation.alphabet.dotted(),
            solver: solver.map(|solver| solver.under(&common)),
            matched_by,
            keyed_by,
            rules: Rules::new(&common, &notation.coding, backend),
            in_force: common.clone(),
            common,
            has_own_rules: false,
            decoder: Decoder::new(notation),
            selected: Selected {
                cell_count: shape.cell_count(),
                ..Selected::default()
            },
        })
    }

    /// Appends the batch to each column that is asked for, and writes out findings until `results`
    /// has `max_findings` of them. All its records have the same rules.
    pub fn analyze(&mut self, batch: &Batch<'_>, max_findings: usize, results: &mut Results) {
        if !self.request.rules {
            return;
        }
        self.take_rules(batch.own_rules());
        let start = results.verdicts.codes.len();
        self.check_rules(batch, &mut results.verdicts);
        let Request { keys, matching, .. } = self.request;
        if self.solver.is_some() || keys.is_some() || matching.is_some() {
            let codes = &mut results.verdicts.codes[start..];
            self.select(batch, codes);
            self.solve(codes);
            self.add_solver_columns(batch, results);
            self.add_difficulties(start, results);
            self.add_keys(batch, start, results);
            self.add_to_match(batch, start, results);
        }
        if self.request.hashes || self.request.cells {
            self.add_cells(batch, start, results);
        }
        if self.request.grades {
            self.add_grades(batch, start, results);
        }
        self.add_findings(batch, start, max_findings, results);

        if self.request.grades || matching.is_some() {
            results.lines.extend_from_slice(&batch.lines);
        }
        if self.request.raw {
            let bytes: &mut Vec<u8> = &mut results.raw;
            results.raw_ends.extend(batch.raws.iter().map(|raw| {
                bytes.extend_from_slice(raw);
                bytes.len() as u32
            }));
        }
        match self.request.groups {
            Some(Computed::Clues) => {
                (results.groups).extend_by_clues(&results.verdicts.clues[start..])
            }
            // These came with the ratings.
            Some(Computed::Rating) => {}
            None => results.groups.extend(&batch.groups),
        }
    }

    fn take_rules(&mut self, own: &[u8]) {
        if std::mem::replace(&mut self.has_own_rules, !own.is_empty()) || self.has_own_rules {
            self.in_force.load(own, &self.common);
            self.solver
                .iter_mut()
                .for_each(|solver| solver.set_rules(&self.in_force));
        }
    }

    /// Whether the run is of Sudoku that have neither boxes nor regions.
    pub(super) fn lacks_regions(&self) -> bool {
        let has_no_boxes = matches!(self.in_force.shape().box_size(), Some((1, _)));
        has_no_boxes && !self.request.has_stated_box && !self.in_force.has(PartKind::Region)
    }

    /// The rule check, with the reader's defects and the checks of the clues worked in.
    fn check_rules(&self, batch: &Batch<'_>, verdicts: &mut Verdicts) {
        let start = verdicts.codes.len();
        let grids = Grids {
            puzzles: &batch.puzzles,
            solutions: &batch.solutions,
            run: batch.run,
            upcoming: batch.upcoming,
        };
        match self.has_own_rules {
            true => self.rules.check_under(&self.in_force, grids, verdicts),
            false => self.rules.check(grids, verdicts),
        }
        let (codes, clues) = (&mut verdicts.codes[start..], &mut verdicts.clues[start..]);
        let is_classic_only = self.request.difficulties.is_some() || self.request.needs_form;
        if self.in_force.has(PartKind::Unchecked)
            || (is_classic_only && !self.in_force.is_standard())
        {
            codes
                .iter_mut()
                .for_each(|codes| *codes |= Code::UnsupportedRule.into());
        }
        for &(index, _) in &batch.solution_defects {
            codes[index] = (codes[index] & !Codes::SOLUTION) | Code::SolutionMalformed.into();
        }
        if self.request.complete || self.request.clues.is_some() {
            let (complete, cell_count) = (self.request.complete, self.selected.cell_count);
            let wanted = self.request.clues.clone().unwrap_or(0..=cell_count);
            for (codes, &clues) in codes.iter_mut().zip(&*clues) {
                *codes |= Codes::when(
                    complete && usize::from(clues) < cell_count,
                    Code::Incomplete,
                ) | Codes::when(!wanted.contains(&clues.into()), Code::ClueCount);
            }
        }
        if let Some(symmetries) = &self.symmetries {
            for (codes, puzzle) in codes.iter_mut().zip(&batch.puzzles) {
                let is_clue = |cell: usize| batch.notation.coding.value(puzzle[cell]) != 0;
                *codes |= Codes::when(!symmetries.keep(is_clue), Code::Asymmetric);
            }
        }
        if self.lacks_regions() {
            codes.fill(Code::BadRules.into());
            clues.fill(NO_CLUES);
        }
        for (index, defect) in &batch.defects {
            (codes[*index], clues[*index]) = (defect.code().into(), NO_CLUES);
        }
    }

    /// Decodes the usable puzzles that there is more to learn about.
    fn select(&mut self, batch: &Batch<'_>, codes: &[Codes]) {
        let (request, selected) = (&self.request, &mut self.selected);
        // A given solution that has passed its check proves that there is one, and needs no grading.
        let needs_all = batch.solutions.is_empty()
            || request.proof > Some(Proof::Solvable)
            || request.counts.is_some()
            || request.solutions
            || request.rates()
            || request.keys.or(request.matching).is_some();
        let is_selected = |&index: &usize| {
            !codes[index].meets(Codes::UNUSABLE)
                && (needs_all || codes[index].meets(Codes::SOLUTION))
        };
        let Selected { indices, cells, .. } = selected;
        indices.clear();
        indices.extend((0..codes.len()).filter(is_selected));
        cells.clear();
        (indices.iter()).for_each(|&index| cells.extend_from_slice(batch.puzzles[index]));
        self.decoder.decode(cells, batch.notation);
    }

    /// Counts the solutions of the selected puzzles, and gives the codes of the proof.
    fn solve(&mut self, codes: &mut [Codes]) {
        let (request, selected) = (&self.request, &mut self.selected);
        let (Some(solver), limit @ 1..) = (&mut self.solver, request.search_limit()) else {
            return;
        };
        let proof = request.proof;
        let needs_solutions =
            request.solutions || proof == Some(Proof::Minimal) || request.matches_solutions();
        let solutions = needs_solutions.then_some(&mut selected.solutions);
        selected.counts.clear();
        solver.count_batch(&selected.cells, limit, &mut selected.counts, solutions);

        for (rank, (&index, &count)) in selected.indices.iter().zip(&selected.counts).enumerate() {
            codes[index] |= match count {
                Count::Undecided => Codes::when(request.limit_for_verdict() > 0, Code::Undecided),
                Count::Solutions(0) => Codes::when(proof.is_some(), Code::NoSolution),
                Count::Solutions(1) if proof == Some(Proof::Minimal) => {
                    match solver.spare_clue(selected.puzzle(rank), selected.solution(rank)) {
                        Spare::Clue(_) => Code::NotMinimal.into(),
                        Spare::Undecided => Code::Undecided.into(),
                        Spare::None => Codes::NONE,
                    }
                }
                Count::Solutions(1) => Codes::NONE,
                Count::Solutions(_) => Codes::when(
                    proof >= Some(Proof::UniqueSolution),
                    Code::MultipleSolutions,
                ),
            };
        }
    }

    fn add_solver_columns(&self, batch: &Batch<'_>, results: &mut Results) {
        let selected = &self.selected;
        if let Some(limit) = self.request.counts {
            let count =
                |rank: Option<usize>| rank.map_or(0, |rank| selected.count(rank).min(limit));
            results
                .counts
                .extend(selected.ranks(batch.len()).map(count));
        }
        if self.request.solutions {
            for rank in selected.ranks(batch.len()) {
                let solved = rank.filter(|&rank| selected.count(rank) > 0);
                (results.solutions).push(solved.map(|rank| selected.solution(rank)));
            }
        }
    }

    /// Answers are graded by the rules, so that any correct solution counts.
    fn add_grades(&mut self, batch: &Batch<'_>, start: usize, results: &mut Results) {
        let Verdicts { codes, clues } = &*results.verdicts;
        let (codes, selected) = (&codes[start..], &self.selected);
        let grade = |(&codes, &clues)| Grade::new(codes, clues, selected.cell_count);
        (results.grades).extend(codes.iter().zip(&clues[start..]).map(grade));
        let grades = &mut results.grades[start..];
        for (index, defect) in &batch.solution_defects {
            grades[*index].hides_grid = defect.hides_grid();
            grades[*index].is_answered = *defect != Defect::Unanswered;
        }
        (batch.samples.iter()).for_each(|&index| grades[index].is_sample = true);
        results.ids.extend(batch);

        let Some(solver) = &mut self.solver else {
            return;
        };
        let (mut wrong, mut puzzles, mut answers) = (Vec::new(), Vec::new(), Vec::new());
        for (rank, &index) in selected.indices.iter().enumerate() {
            if Grade::needs_solutions(codes[index]) {
                wrong.push(index);
                puzzles.extend(selected.puzzle(rank));
                answers.extend(batch.notation.coding.decode(batch.solutions[index]));
            }
        }
        for (index, count) in wrong
            .into_iter()
            .zip(right_blanks(solver, &puzzles, &answers))
        {
            grades[index].right_blanks = count;
        }
    }

    fn add_findings(
        &mut self,
        batch: &Batch<'_>,
        start: usize,
        most: usize,
        results: &mut Results,
    ) {
        let room = most.saturating_sub(results.findings.len());
        let (codes, listed) = (&results.verdicts.codes[start..], !self.request.unlisted);
        // Without an early exit, this test is a few vector steps.
        if room == 0 || !(codes.iter().fold(Codes::NONE, |all, &codes| all | codes)).meets(listed) {
            return;
        }
        let findings = (codes.iter().enumerate())
            .flat_map(|(index, &codes)| (codes & listed).iter().map(move |code| (index, code)));
        results
            .findings
            .extend(findings.take(room).map(|(index, code)| {
                let record = batch.record(index);
                let difficulty = results.difficulties.get(start + index).copied().flatten();
                Explained {
                    index: (start + index) as u32,
                    line: record.line,
                    entry: self.explain(&record, batch.notation, code, difficulty),
                }
            }));
    }
}
