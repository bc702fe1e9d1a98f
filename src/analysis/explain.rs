//! Writes out one record's findings: the cells, the message and the evidence.

use super::Analyzer;
use super::explain_variant::describe;
use super::symmetry::Symmetries;
use crate::finding::{Code, Codes, Entry, Role};
use crate::grid::{Alphabet, RuleSet, Shape, Unit};
use crate::input::{Defect, Notation, Record};
use crate::rate::Difficulty;
use crate::rules::{Conflict, any_conflict, conflict_code, first_breach, first_conflict};
use crate::solve::{Solver, Spare};

/// The most cells that a message names.
const NAMED_CELLS: usize = 8;
/// The only way for a second look to miss what the first one found.
const CHANGED: &str = "the file changed while it was read";

impl Analyzer {
    /// The finding behind one of the codes of this record. Its place is left open.
    pub(super) fn explain(
        &mut self,
        record: &Record<'_>,
        notation: &Notation,
        code: Code,
        difficulty: Option<Difficulty>,
    ) -> Entry {
        let malformed = |defect: Defect, subject| {
            Entry::new(
                code,
                defect.message(subject, notation.shape, &notation.alphabet),
            )
            .with_cells(notation.shape, defect.cell().as_slice())
        };
        let puzzle = match record.puzzle {
            Ok(grid) => notation.coding.decode(grid),
            Err(defect) => return malformed(defect, "puzzle"),
        };
        let case = Case {
            code,
            shape: notation.shape,
            rules: &self.in_force,
            alphabet: &self.alphabet,
            puzzle,
            omits_grids: self.request.omits_grids,
        };
        if let (Code::Rating, Some(found), Some(wanted)) = (code, difficulty, self.request.rating) {
            let Difficulty {
                rating, hardest, ..
            } = found;
            return case.entry(
                format!("rated {rating} ({hardest}), expected {wanted}"),
                &[],
            );
        }
        if let (Code::Asymmetric, Some(symmetries)) = (code, &self.symmetries) {
            return case.asymmetry(symmetries);
        }
        match (code, record.solution, &mut self.solver) {
            (Code::SolutionMalformed, Some(Err(defect)), _) => malformed(defect, "solution"),
            (
                Code::SolutionIncomplete | Code::SolutionConflict | Code::SolutionMismatch,
                Some(Ok(grid)),
                _,
            ) => case.given_solution(&notation.coding.decode(grid)),
            (Code::MultipleSolutions, _, Some(solver)) => case.two_solutions(solver),
            (Code::NotMinimal, _, Some(solver)) => case.spare_clue(solver),
            (Code::BadRules, ..) => Entry::new(
                code,
                format!(
                    "a Sudoku of order {} has no boxes, and the record has no regions",
                    case.shape.order()
                ),
            ),
            (Code::UnsupportedRule, ..) => case.entry(
                match self.in_force.unchecked() {
                    Some(name) => format!("the record has a rule that is not checked: {name}"),
                    None => "the record is a variant, and those are not rated".into(),
                },
                &[],
            ),
            (Code::NoSolution, ..) => case.entry(
                "the clues obey the rules, but no solution fits them".into(),
                &[],
            ),
            (Code::Undecided, ..) => case.entry(
                format!(
                    "no {} within {} search steps; --budget allows more",
                    self.request.difficulties.map_or("verdict", |_| "rating"),
                    self.request.budget
                ),
                &[],
            ),
            (Code::Incomplete, ..) => {
                let blanks = cells_where(&case.puzzle, |_, value| value == 0);
                case.entry(format!("blank at {}", case.list(&blanks)), &blanks)
            }
            (Code::ClueCount, ..) => {
                let (least, most) = self
                    .request
                    .clues
                    .clone()
                    .map_or((0, 0), |range| range.into_inner());
                let wanted = match most {
                    usize::MAX => format!("at least {least}"),
                    _ if least == most => least.to_string(),
                    _ => format!("{least} to {most}"),
                };
                case.entry(
                    format!(
                        "{} clues, expected {wanted}",
                        cells_where(&case.puzzle, |_, value| value != 0).len()
                    ),
                    &[],
                )
            }
            _ => {
                let (message, cells) = case.conflict(&case.puzzle, code.into());
                case.entry(message, &cells)
            }
        }
    }
}

fn cells_where(grid: &[u8], test: impl Fn(usize, u8) -> bool) -> Vec<usize> {
    (0..grid.len())
        .filter(|&index| test(index, grid[index]))
        .collect()
}

/// A well-formed record and one of its codes.
struct Case<'a> {
    code: Code,
    shape: Shape,
    rules: &'a RuleSet,
    alphabet: &'a Alphabet,
    puzzle: Vec<u8>,
    omits_grids: bool,
}

impl Case<'_> {
    fn entry(&self, message: String, cells: &[usize]) -> Entry {
        self.draw(
            Entry::new(self.code, message).with_cells(self.shape, cells),
            Role::Puzzle,
            &self.puzzle,
        )
    }

    fn draw(&self, entry: Entry, role: Role, grid: &[u8]) -> Entry {
        match self.omits_grids && role != Role::Solution {
            true => entry,
            false => entry.with_drawing(role, self.rules, self.alphabet, grid),
        }
    }

    fn list(&self, cells: &[usize]) -> String {
        let names: Vec<_> = cells
            .iter()
            .take(NAMED_CELLS)
            .map(|&index| self.shape.cell(index).to_string())
            .collect();
        match cells.len() - names.len() {
            0 => names.join(", "),
            more => format!("{} and {more} more", names.join(", ")),
        }
    }

    /// The first conflict that has one of these codes.
    fn conflict(&self, grid: &[u8], wanted: Codes) -> (String, Vec<usize>) {
        let mut units = self
            .rules
            .families()
            .iter()
            .copied()
            .filter(|&unit| wanted.has(conflict_code(unit)));
        let Some(Conflict {
            unit,
            number,
            cells,
        }) = units.find_map(|unit| first_conflict(self.shape, unit, grid))
        else {
            return match first_breach(self.rules, grid, wanted) {
                Some(breach) => (
                    describe(&breach, grid, self.shape, self.alphabet),
                    breach.cells,
                ),
                None => (CHANGED.into(), Vec::new()),
            };
        };
        let fault = match unit {
            Unit::Row => " twice in row ",
            Unit::Column => " twice in column ",
            Unit::Box => " twice in box ",
        };
        let (symbol, [first, second]) = (
            self.alphabet.name(grid[cells[0]]),
            cells.map(|index| self.shape.cell(index)),
        );
        // There may be millions of these, and `format!` takes several times as long.
        let mut message = String::with_capacity(48);
        message += symbol;
        message += fault;
        message += itoa::Buffer::new().format(number + 1);
        message += ", at ";
        first.push_name(&mut message);
        message += " and ";
        second.push_name(&mut message);
        if let (Unit::Box, Some((rows, columns))) = (unit, self.shape.box_size())
            && rows != columns
            && let Ok(turned) = Shape::sudoku(columns, rows)
            && any_conflict(turned, grid).is_none()
        {
            message += &format!(
                "; it fails with {rows}x{columns} boxes but would pass with --box {columns}x{rows}, so it may be transposed"
            );
        }
        (message, cells.to_vec())
    }

    fn given_solution(&self, solution: &[u8]) -> Entry {
        let (message, cells) = match self.code {
            Code::SolutionIncomplete => {
                let blanks = cells_where(solution, |_, value| value == 0);
                (
                    format!("the solution is blank at {}", self.list(&blanks)),
                    blanks,
                )
            }
            Code::SolutionConflict => {
                let (message, cells) = self.conflict(solution, Codes::CONFLICTS);
                (format!("the solution has {message}"), cells)
            }
            _ => {
                let changed = cells_where(&self.puzzle, |index, clue| {
                    clue != 0 && clue != solution[index]
                });
                let first = changed.first().copied().unwrap_or(0);
                let found = if solution[first] == 0 {
                    "a blank"
                } else {
                    self.alphabet.name(solution[first])
                };
                let mut message = format!(
                    "the solution has {found} at {}, where the clue is {}",
                    self.shape.cell(first),
                    self.alphabet.name(self.puzzle[first])
                );
                if changed.len() > 1 {
                    message += &format!("; it also differs at {}", self.list(&changed[1..]));
                }
                (message, changed)
            }
        };
        self.draw(self.entry(message, &cells), Role::GivenSolution, solution)
    }

    fn asymmetry(&self, symmetries: &Symmetries) -> Entry {
        let Some((motion, misfits)) = symmetries
            .nearest(&self.puzzle)
            .filter(|(_, pairs)| !pairs.is_empty())
        else {
            return self.entry(CHANGED.into(), &[]);
        };
        let (clues, blanks): (Vec<_>, Vec<_>) = misfits.into_iter().unzip();
        let mut message = format!(
            "{} takes the clue at {} to the blank {}",
            motion.name(),
            self.shape.cell(clues[0]),
            self.shape.cell(blanks[0])
        );
        if clues.len() > 1 {
            message += &format!("; also unmatched: {}", self.list(&clues[1..]));
        }
        self.entry(message, &clues)
    }

    fn two_solutions(&self, solver: &mut Solver) -> Entry {
        let [first, second] = &solver.solutions(&self.puzzle, 2)[..] else {
            return self.entry("more than one solution".into(), &[]);
        };
        let differing = cells_where(first, |index, value| value != second[index]);
        let line = |grid: &[u8]| self.alphabet.line(grid);
        let mut message = format!(
            "more than one solution; two of them differ at {}",
            self.list(&differing)
        );
        if self.shape.order() <= 16 {
            message += &format!(": {} and {}", line(first), line(second));
        }
        let entry = Entry::new(self.code, message).with_cells(self.shape, &differing);
        [first, second].into_iter().fold(
            self.draw(entry, Role::Puzzle, &self.puzzle),
            |entry, grid| self.draw(entry, Role::Solution, grid),
        )
    }

    fn spare_clue(&self, solver: &mut Solver) -> Entry {
        match solver
            .solutions(&self.puzzle, 1)
            .first()
            .map(|solution| solver.spare_clue(&self.puzzle, solution))
        {
            Some(Spare::Clue(index)) => {
                let (symbol, cell) = (
                    self.alphabet.name(self.puzzle[index]),
                    self.shape.cell(index),
                );
                self.entry(
                    format!("the clue {symbol} at {cell} can go, and the solution stays unique"),
                    &[index],
                )
            }
            _ => self.entry("a clue can go, and the solution stays unique".into(), &[]),
        }
    }
}
