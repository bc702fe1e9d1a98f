//! Every engine against a naive search, which knows the rules only by their definitions.

use super::planes::Planes;
use super::search::Search;
use crate::grid::{Grid, Kind, Rule, RuleSet, Shape};
use crate::simd::Backend;
use crate::solve::problem::{Attempt, Limits, Problem, Tally};
use crate::solve::{Count, DEFAULT_BUDGET, Solver, Spare, learning};
use crate::support::random::Random;

/// A variant, in none of the forms that the engines use.
#[derive(Clone, Debug)]
pub(crate) struct Naive {
    pub shape: Shape,
    pub named: Vec<Rule>,
    pub usual_box: (usize, usize),
    pub regions: Option<Vec<usize>>,
    pub cages: Vec<(u16, Vec<usize>)>,
    /// A cell and a symbol that it may not hold.
    pub unmarked: Vec<(usize, u8)>,
}

impl Naive {
    pub fn new(shape: Shape, named: &[Rule]) -> Self {
        Self {
            shape,
            named: named.to_vec(),
            usual_box: Shape::new(Kind::Sudoku, shape.order())
                .ok()
                .and_then(Shape::box_size)
                .unwrap_or((1, 1)),
            regions: None,
            cages: Vec::new(),
            unmarked: Vec::new(),
        }
    }

    pub fn rule_set(&self) -> RuleSet {
        let mut rules = RuleSet::new(self.shape);
        if let Some(regions) = &self.regions {
            let labels = Vec::from_iter(regions.iter().map(|label| format!("r{label}")));
            rules = rules.with_regions(&labels.join(" ")).unwrap();
        }
        for &rule in &self.named {
            rules = rules.with_rule(rule).unwrap();
        }
        for (sum, cells) in &self.cages {
            rules = rules.with_cage(*sum, cells).unwrap();
        }
        rules.add_marks(|cell, symbol| !self.unmarked.contains(&(cell, symbol)));
        rules
    }

    /// Whether two cells are in an extra unit or a region.
    pub fn share_unit(&self, a: usize, b: usize) -> bool {
        let n = self.shape.order();
        let [(r, c), (s, d)] = [a, b].map(|cell| (cell / n, cell % n));
        let (height, width) = self.usual_box;
        let window = |row: usize, column: usize| {
            (!row.is_multiple_of(4) && !column.is_multiple_of(4)).then_some((row / 4, column / 4))
        };
        let in_window = window(r, c).is_some() && window(r, c) == window(s, d);
        let rising = r + c == n - 1 && s + d == n - 1;
        self.regions
            .as_ref()
            .is_some_and(|regions| regions[a] == regions[b])
            || self.named.iter().any(|rule| match rule {
                Rule::Diagonal => rising || (r == c && s == d),
                Rule::Windoku => in_window,
                Rule::Percent => rising || (in_window && r / 4 == c / 4),
                Rule::Disjoint => (r % height, c % width) == (s % height, d % width),
                _ => false,
            })
    }

    /// `gap` is that between their symbols.
    pub fn clash_as_neighbours(&self, gap: u8, a: usize, b: usize) -> bool {
        let n = self.shape.order();
        let (down, across) = ((a / n).abs_diff(b / n), (a % n).abs_diff(b % n));
        self.named.iter().any(|rule| match rule {
            Rule::AntiKnight => gap == 0 && down * across == 2,
            Rule::AntiKing => gap == 0 && down.max(across) == 1,
            Rule::NonConsecutive => gap == 1 && down + across == 1,
            _ => false,
        })
    }

    /// For each cell: the others that it has a rule with, and the gap that their symbols may not have.
    fn ties(&self) -> Vec<Vec<(usize, u8)>> {
        let (n, kind) = (self.shape.order(), self.shape.kind());
        let in_box = |(height, width)| move |cell: usize| (cell / n / height, cell % n / width);
        let boxes = self
            .shape
            .box_size()
            .filter(|_| self.regions.is_none())
            .map(in_box);
        let of_cell = |cell: usize| {
            let cage = self.cages.iter().find(|(_, cells)| cells.contains(&cell));
            let must_differ = |other: usize| {
                (kind != Kind::ColumnLatin && cell / n == other / n)
                    || (kind != Kind::RowLatin && cell % n == other % n)
                    || boxes.is_some_and(|of| of(cell) == of(other))
                    || self.share_unit(cell, other)
                    || cage.is_some_and(|(_, cells)| cells.contains(&other))
            };
            let others = (0..n * n)
                .filter(|&other| other != cell)
                .flat_map(|other| [(other, 0), (other, 1)]);
            others
                .filter(|&(other, gap)| {
                    (gap == 0 && must_differ(other)) || self.clash_as_neighbours(gap, cell, other)
                })
                .collect()
        };
        (0..n * n).map(of_cell).collect()
    }
}

struct Oracle<'a> {
    naive: &'a Naive,
    ties: Vec<Vec<(usize, u8)>>,
}

impl<'a> Oracle<'a> {
    fn new(naive: &'a Naive) -> Self {
        Self {
            naive,
            ties: naive.ties(),
        }
    }

    fn allows(&self, grid: &[u8], cell: usize, symbol: u8) -> bool {
        let adds_up = |(sum, cells): &(u16, Vec<usize>)| {
            let values = cells
                .iter()
                .map(|&own| if own == cell { symbol } else { grid[own] });
            let total: u16 = values.clone().map(u16::from).sum();
            *sum == 0 || total == *sum || (total < *sum && values.clone().any(|value| value == 0))
        };
        self.ties[cell]
            .iter()
            .all(|&(other, gap)| grid[other] == 0 || grid[other].abs_diff(symbol) != gap)
            && !self.naive.unmarked.contains(&(cell, symbol))
            && self
                .naive
                .cages
                .iter()
                .find(|(_, cells)| cells.contains(&cell))
                .is_none_or(adds_up)
    }

    fn allows_all(&self, grid: &[u8]) -> bool {
        (0..grid.len()).all(|cell| grid[cell] == 0 || self.allows(grid, cell, grid[cell]))
    }

    /// Tries each symbol in the first blank that has the fewest.
    fn count(&self, grid: &mut [u8], limit: u64) -> u64 {
        let mut best: Option<(usize, Vec<u8>)> = None;
        for cell in (0..grid.len()).filter(|&cell| grid[cell] == 0) {
            let symbols = (1..=self.naive.shape.order() as u8)
                .filter(|&symbol| self.allows(grid, cell, symbol));
            best = best
                .into_iter()
                .chain([(cell, symbols.collect())])
                .min_by_key(|(_, symbols)| symbols.len());
            if best.as_ref().is_some_and(|(_, symbols)| symbols.len() < 2) {
                break;
            }
        }
        let Some((cell, symbols)) = best else {
            return 1;
        };
        let mut found = 0;
        for symbol in symbols {
            grid[cell] = symbol;
            found += if found < limit {
                self.count(grid, limit - found)
            } else {
                0
            };
        }
        grid[cell] = 0;
        found
    }
}

/// Regions that a grid obeys: its boxes or rows, in which cells of one symbol have changed places.
pub(crate) fn regions_of(shape: Shape, grid: &[u8], random: &mut Random) -> Vec<usize> {
    let unit = *shape
        .units()
        .iter()
        .max_by_key(|&&unit| unit as u8)
        .unwrap();
    let mut regions = Vec::from_iter((0..grid.len()).map(|cell| shape.unit_of(unit, cell)));
    for _ in 0..grid.len() {
        let [a, b] = [0; 2].map(|_| random.below(grid.len()));
        if grid[a] == grid[b] {
            regions.swap(a, b);
        }
    }
    regions
}

/// Cages that a grid obeys, of cells near each other. Some have no sum, and some cells no cage.
fn cages_of(grid: &[u8], is_whole: bool, random: &mut Random) -> Vec<(u16, Vec<usize>)> {
    let (order, mut is_caged, mut cages) =
        (grid.len().isqrt(), vec![false; grid.len()], Vec::new());
    for first in 0..grid.len() {
        let mut cells = Vec::new();
        let mut next = first;
        for _ in 0..2 + random.below(6) {
            if next < grid.len()
                && !is_caged[next]
                && cells.iter().all(|&cell| grid[cell] != grid[next])
            {
                is_caged[next] = true;
                cells.push(next);
            }
            next = cells
                .get(random.below(cells.len()))
                .map_or(usize::MAX, |cell| cell + [1, order][random.below(2)]);
        }
        let sum = cells.iter().map(|&cell| u16::from(grid[cell])).sum();
        match if is_whole { 2 } else { random.below(8) } {
            _ if cells.is_empty() => {}
            0 => {}
            1 => cages.push((0, cells)),
            _ => cages.push((sum, cells)),
        }
    }
    cages
}

/// None if no grid obeys the rules.
fn some_grid(rules: &RuleSet) -> Option<Vec<u8>> {
    let empty = vec![0; rules.shape().cell_count()];
    solver(rules, Backend::default()).solutions(&empty, 1).pop()
}

fn solver(rules: &RuleSet, backend: Backend) -> Solver {
    Solver::new(rules.shape(), backend, DEFAULT_BUDGET)
        .unwrap()
        .under(rules)
}

/// The count of one engine, unless it hands the puzzle on, and its steps. Each solution must be sound, and new.
fn run(
    oracle: &Oracle,
    puzzle: &[u8],
    limit: u64,
    engine: impl FnOnce(Problem, &mut Tally),
) -> (Option<u64>, u64) {
    let (mut attempt, mut found) = (Attempt::default(), Vec::new());
    let keep = &mut |nth, cells: &[u8]| {
        found.truncate(nth as usize);
        assert!(
            oracle.allows_all(cells) && !found.contains(&cells.to_vec()),
            "{cells:?}"
        );
        assert!(
            puzzle
                .iter()
                .zip(cells)
                .all(|(&clue, &value)| value != 0 && (clue == 0 || clue == value))
        );
        found.push(cells.to_vec());
    };
    let limits = Limits {
        solutions: limit,
        steps: DEFAULT_BUDGET,
        keep: limit,
    };
    engine(
        Problem::plain(puzzle),
        &mut Tally {
            limits,
            attempt: &mut attempt,
            keep,
        },
    );
    (
        Some(attempt.found).filter(|_| !attempt.gave_up),
        attempt.steps,
    )
}

/// Returns the count.
fn assert_agreement(naive: &Naive, puzzle: &[u8]) -> u64 {
    const LIMIT: u64 = 12;
    let (rules, oracle) = (&naive.rule_set(), &Oracle::new(naive));
    let expected = if oracle.allows_all(puzzle) {
        oracle.count(&mut puzzle.to_vec(), LIMIT)
    } else {
        0
    };
    let (has_sums, mut steps) = (rules.sums().next().is_some(), None);
    for backend in Backend::available() {
        let count = solver(rules, backend).count(puzzle, LIMIT);
        assert_eq!(
            count,
            Count::Solutions(expected),
            "{naive:?} {puzzle:?} {backend}"
        );
        if rules.is_impossible() {
            continue;
        }
        let mut all = vec![run(oracle, puzzle, LIMIT, |problem, tally| {
            Search::<u64>::default().count(rules, true, backend, problem, tally)
        })];
        if naive.shape.order() <= 16 {
            all.push(run(oracle, puzzle, LIMIT, |problem, tally| {
                Search::<u16>::default().count(rules, true, backend, problem, tally)
            }));
        }
        if !has_sums {
            all.push(run(oracle, puzzle, LIMIT, |problem, tally| {
                learning::count(rules, problem, tally)
            }));
        }
        if !has_sums && naive.shape.order() <= 9 {
            let mut planes = Planes::default();
            planes.load(rules);
            all.push(run(oracle, puzzle, LIMIT, |problem, tally| {
                planes.count(backend, problem, tally)
            }));
        }
        assert!(
            all.iter()
                .all(|&(found, _)| found.is_none_or(|found| found == expected)),
            "{naive:?} {puzzle:?} {backend} {all:?}"
        );
        assert_eq!(all, *steps.get_or_insert(all.clone()), "steps on {backend}");
    }
    expected
}

/// Puzzles from one grid, with each mixture of regions, cages and marks. Returns how many had no
/// solution, one and more.
fn try_mixtures(shape: Shape, named: &[Rule], blanks: usize, rounds: usize) -> [usize; 3] {
    let (plain, mut counts) = (Naive::new(shape, named), [0; 3]);
    let Some(grid) = some_grid(&plain.rule_set()) else {
        assert_eq!(assert_agreement(&plain, &vec![0; shape.cell_count()]), 0);
        return [1, 0, 0];
    };
    let random = &mut Random::new(
        shape.order() as u64,
        named.iter().map(|&rule| 1 << rule as u64).sum(),
    );
    let symbol = |random: &mut Random| 1 + random.below(shape.order()) as u8;
    for round in 0..rounds {
        let (mut naive, mut puzzle) = (plain.clone(), grid.clone());
        naive.regions = (round & 1 != 0).then(|| regions_of(shape, &grid, random));
        if round & 2 != 0 {
            naive.cages = cages_of(&grid, round & 8 != 0, random);
        }
        if round & 4 != 0 {
            let marks = (0..grid.len()).map(|_| (random.below(grid.len()), symbol(random)));
            naive.unmarked = marks
                .filter(|&(cell, symbol)| grid[cell] != symbol)
                .collect();
        }
        // Two symbols without a clue can often trade places.
        if round % 3 == 0 {
            puzzle
                .iter_mut()
                .filter(|value| **value <= 2 + u8::from(round % 16 == 0 && shape.order() <= 9) * 2)
                .for_each(|value| *value = 0);
        }
        (0..random.below(blanks)).for_each(|_| puzzle[random.below(grid.len())] = 0);
        match (random.below(5), naive.cages.first_mut()) {
            (0, Some((sum, _))) => *sum += 1,
            (1, _) => puzzle[random.below(grid.len())] = symbol(random),
            _ => {}
        }
        counts[assert_agreement(&naive, &puzzle).min(2) as usize] += 1;
    }
    counts
}

fn assert_all_outcomes(counts: impl Iterator<Item = [usize; 3]>) {
    let totals = counts.fold([0; 3], |sum, more| [0, 1, 2].map(|at| sum[at] + more[at]));
    assert!(totals.iter().all(|&total| total > 0), "{totals:?}");
}

#[test]
fn each_rule_agrees_with_a_naive_search_at_order_9() {
    for named in Rule::ALL.chunks(1).chain([&[][..]]) {
        assert_all_outcomes([try_mixtures(Shape::CLASSIC, named, 90, 48)].into_iter());
    }
}

#[test]
fn mixtures_of_rules_agree_with_a_naive_search() {
    use Rule::*;
    let mixtures: [&[Rule]; 4] = [
        &[Diagonal, Windoku],
        &[Percent, Disjoint],
        &[AntiKnight, AntiKing],
        &[AntiKnight, AntiKing, NonConsecutive],
    ];
    assert_all_outcomes(
        mixtures
            .into_iter()
            .map(|named| try_mixtures(Shape::CLASSIC, named, 120, 32)),
    );
}

#[test]
fn small_grids_of_every_kind_agree_with_a_naive_search() {
    use Rule::*;
    let shapes = Kind::ALL.iter().flat_map(|&kind| {
        (4..=if kind <= Kind::Latin { 6 } else { 4 })
            .filter_map(move |order| Shape::new(kind, order).ok())
    });
    assert_all_outcomes(shapes.flat_map(|shape| {
        let named = [Diagonal, Disjoint, AntiKnight, AntiKing, NonConsecutive].into_iter();
        let named = named.filter(move |&rule| RuleSet::new(shape).with_rule(rule).is_ok());
        // A naive search would take too long to find that no larger one exists.
        let named = named.filter(move |&rule| {
            shape.order() < 6 || some_grid(&Naive::new(shape, &[rule]).rule_set()).is_some()
        });
        named.map(move |rule| try_mixtures(shape, &[rule], shape.cell_count(), 16))
    }));
}

#[test]
fn large_grids_agree_with_a_naive_search() {
    use Rule::*;
    let cases: [(usize, &[Rule]); 5] = [
        (10, &[AntiKnight]),
        (12, &[NonConsecutive]),
        (16, &[Diagonal]),
        (16, &[Disjoint]),
        (20, &[AntiKing]),
    ];
    assert_all_outcomes(cases.into_iter().map(|(order, named)| {
        try_mixtures(
            Shape::new(Kind::Sudoku, order).unwrap(),
            named,
            order * order / 3,
            16,
        )
    }));
}

/// Without clues these take guesses, and so the far sums too.
#[test]
fn killers_without_clues_keep_the_grid_that_they_were_made_from() {
    let random = &mut Random::new(1, 1);
    for (order, rounds) in [(6, 40), (9, 30)] {
        let shape = Shape::new(Kind::Sudoku, order).unwrap();
        let (grid, empty) = (
            some_grid(&RuleSet::new(shape)).unwrap(),
            vec![0; order * order],
        );
        for _ in 0..rounds {
            let naive = Naive {
                cages: cages_of(&grid, true, random),
                ..Naive::new(shape, &[])
            };
            let oracle = Oracle::new(&naive);
            let solutions = solver(&naive.rule_set(), Backend::default()).solutions(&empty, 5000);
            assert!(solutions.contains(&grid) || solutions.len() == 5000);
            assert!(
                solutions
                    .iter()
                    .take(20)
                    .all(|solution| oracle.allows_all(solution))
            );
            if order == 6 {
                assert_eq!(
                    solutions.len() as u64,
                    oracle.count(&mut empty.clone(), 5000)
                );
            }
        }
    }
}

#[test]
fn the_published_numbers_of_diagonal_latin_squares() {
    for (order, expected) in [(2, 0), (3, 0), (4, 48), (5, 960)] {
        let shape = Shape::new(Kind::Latin, order).unwrap();
        let rules = RuleSet::new(shape).with_rule(Rule::Diagonal).unwrap();
        for backend in Backend::available() {
            assert_eq!(
                solver(&rules, backend).count(&vec![0; order * order], 10_000),
                Count::Solutions(expected)
            );
        }
    }
}

#[test]
fn a_variant_with_few_clues_can_have_one_to_spare() {
    let named = [Rule::AntiKnight, Rule::AntiKing, Rule::NonConsecutive];
    let rules = Naive::new(Shape::CLASSIC, &named).rule_set();
    let (mut solver, grid) = (
        solver(&rules, Backend::default()),
        some_grid(&rules).unwrap(),
    );
    assert_eq!(solver.count(&[0; 81], 100), Count::Solutions(72));
    let puzzle = Vec::from_iter((0..81).map(|cell| if cell < 16 { grid[cell] } else { 0 }));
    assert_eq!(solver.count(&puzzle, 2), Count::Solutions(1));
    assert_eq!(solver.spare_clue(&puzzle, &grid), Spare::Clue(0));
}

#[test]
fn no_answer_depends_on_the_rules_or_the_puzzles_before() {
    let (random, grid) = (
        &mut Random::new(2, 2),
        some_grid(&RuleSet::new(Shape::CLASSIC)).unwrap(),
    );
    let mut used = solver(&RuleSet::new(Shape::CLASSIC), Backend::default());
    for round in 0..40 {
        let mut naive = Naive::new(Shape::CLASSIC, &[]);
        naive.regions = (round % 2 == 0).then(|| regions_of(naive.shape, &grid, random));
        naive.cages = cages_of(&grid, false, random)
            .into_iter()
            .filter(|_| round % 3 != 0)
            .collect();
        let rules = naive.rule_set();
        used.set_rules(&rules);
        for clues in [0, 20, 10] {
            let puzzle = [&grid[..clues], &[0; 81][clues..]].concat();
            assert_eq!(
                used.solutions(&puzzle, 3),
                solver(&rules, Backend::default()).solutions(&puzzle, 3)
            );
        }
    }
}

#[test]
fn rules_that_nothing_can_meet_end_soon_or_with_the_budget() {
    let empty: Grid = ".".repeat(81).parse().unwrap();
    let caged = |sum, cells: &[usize]| RuleSet::new(Shape::CLASSIC).with_cage(sum, cells).unwrap();
    for rules in [
        caged(0, &Vec::from_iter(0..80)),
        caged(1, &[0, 1]),
        caged(u16::MAX, &[0, 1]),
        caged(44, &Vec::from_iter(0..9)),
    ] {
        assert_eq!(rules.count_solutions(&empty, 2).unwrap(), Some(0));
    }
    let shape = Shape::new(Kind::Sudoku, 64).unwrap();
    let rules = RuleSet::new(shape)
        .with_rule(Rule::AntiKnight)
        .unwrap()
        .with_cage(70, &[0, 1])
        .unwrap();
    let mut solver = Solver::new(shape, Backend::default(), 20_000)
        .unwrap()
        .under(&rules);
    assert_eq!(solver.count(&[0; 4096], 2), Count::Undecided);
}
