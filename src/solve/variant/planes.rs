//! A search on small grids without sums. A *plane* is the set of cells that may hold one symbol.
//!
//! Any rule about two cells is then one mask: placing a symbol takes the cell's peers out of its
//! plane, however the regions run.

use super::Dead;
use crate::grid::{PartKind, RuleSet, Shape};
use crate::simd::threes::{any, repeated, thrice};
use crate::simd::{Backend, MAX_WORDS, Widths, Words, dispatch};
use crate::solve::problem::{Flow, Problem, Tally};
use crate::support::bits::ones;

/// The most whose cells fit three words.
pub(super) const MAX_ORDER: usize = 9;

/// Proper puzzles seldom take more guesses, and clause learning is far better at contradictions.
const PATIENCE: u64 = 3_000;
/// Hard grids of pencil marks take far more, and clause learning is many times slower at them.
const PATIENCE_WITH_MARKS: u64 = 5_000_000;

type Cells = u128;
type ByCell = [Cells; Cells::BITS as usize];

#[derive(Clone, Copy, Default)]
struct Board {
    planes: [Cells; MAX_ORDER],
    /// The cells whose symbol has not been taken from their peers yet.
    open: Cells,
}

#[derive(Clone)]
struct Masks {
    /// The cells that must differ from each.
    peers: ByCell,
    /// The three words of each unit. Copies of one fill the last vector.
    units: [Vec<u32>; 3],
    unit_count: usize,
}

pub(super) struct Planes {
    order: usize,
    patience: u64,
    masks: Masks,
    /// Those of the shape's units alone, with their number of families.
    of_families: (Option<(Shape, usize)>, Masks),
    /// The cells that may not hold the symbol after a cell's, or the one before. Mostly empty.
    sides: Vec<Cells>,
    marks: Board,
    /// The other side of each guess in force.
    untried: Vec<Board>,
}

impl Default for Planes {
    fn default() -> Self {
        let masks = Masks {
            peers: [0; _],
            units: Default::default(),
            unit_count: 0,
        };
        Self {
            order: 0,
            patience: 0,
            of_families: (None, masks.clone()),
            masks,
            sides: Vec::new(),
            marks: Board::default(),
            untried: Vec::new(),
        }
    }
}

static ONLY: ByCell = {
    let (mut sets, mut cell) = ([0; _], 0);
    while cell < Cells::BITS as usize {
        sets[cell] = 1 << cell;
        cell += 1;
    }
    sets
};

/// From a table, since a shift across two words takes several steps.
#[inline(always)]
fn only(cell: usize) -> Cells {
    ONLY[cell % ONLY.len()]
}

fn set_of(cells: impl Iterator<Item = usize>) -> Cells {
    cells.fold(0, |set, cell| set | only(cell))
}

#[inline(always)]
fn halves(cells: Cells) -> [u64; 2] {
    [cells as u64, (cells >> 64) as u64]
}

#[inline(always)]
fn words(cells: Cells) -> [u32; 3] {
    [cells as u32, (cells >> 32) as u32, (cells >> 64) as u32]
}

impl Masks {
    /// Returns the group as a set.
    fn add_group(&mut self, cells: impl Iterator<Item = usize> + Clone) -> Cells {
        let group = set_of(cells.clone());
        cells.for_each(|cell| self.peers[cell] |= group ^ only(cell));
        group
    }

    fn add_unit(&mut self, cells: impl Iterator<Item = usize> + Clone) {
        let unit = words(self.add_group(cells));
        for (words, word) in self.units.iter_mut().zip(unit) {
            words.resize((self.unit_count + 1).next_multiple_of(MAX_WORDS), word);
            words[self.unit_count] = word;
        }
        self.unit_count += 1;
    }

    /// The cells that are a symbol's only place in some unit, and whether a unit has none.
    #[inline(always)]
    fn only_places<V: Words>(&self, cpu: V::Cpu, plane: Cells) -> (Cells, bool) {
        let (zero, one, plane) = (V::splat(cpu, 0), V::splat(cpu, 1), words(plane));
        let plane = [
            V::splat(cpu, plane[0]),
            V::splat(cpu, plane[1]),
            V::splat(cpu, plane[2]),
        ];
        let (mut found, mut lost) = ([zero; 3], zero);
        let [low, middle, high] = self
            .units
            .each_ref()
            .map(|words| words.chunks_exact(V::LANES));
        for ((low, middle), high) in low
            .zip(middle)
            .zip(high)
            .take(self.unit_count.div_ceil(V::LANES))
        {
            let mut places = plane;
            thrice!(|word| places[word] = plane[word] & V::load(cpu, [low, middle, high][word]));
            let all = any(places);
            let is_alone = (all & (all - one) | repeated(places)).where_zero();
            thrice!(|word| found[word] = found[word] | places[word] & is_alone);
            lost = lost | all.where_zero();
        }
        let mut cells = 0;
        thrice!(|word| {
            let mut lanes = [0; MAX_WORDS];
            found[word].store(&mut lanes);
            cells |= Cells::from(lanes[..V::LANES].iter().fold(0, |all, lane| all | lane))
                << (32 * word);
        });
        (cells, lost.top_bits() != 0)
    }
}

impl Planes {
    pub fn load(&mut self, rules: &RuleSet) {
        let (shape, families) = (rules.shape(), rules.families());
        let (known, common) = &mut self.of_families;
        if known.replace((shape, families.len())) != *known {
            (common.peers, common.units, common.unit_count) = ([0; _], Default::default(), 0);
            rules
                .family_units()
                .for_each(|cells| common.add_unit(cells));
        }
        let masks = &mut self.masks;
        (masks.peers, masks.unit_count) = (common.peers, common.unit_count);
        masks.units.clone_from_slice(&common.units);
        rules
            .extra_units()
            .for_each(|unit| masks.add_unit(unit.indices()));
        rules
            .small_groups()
            .for_each(|group| _ = masks.add_group(group.indices()));
        self.order = shape.order();
        self.patience = if rules.has(PartKind::Unmarked) {
            PATIENCE_WITH_MARKS
        } else {
            PATIENCE
        };
        self.sides.clear();
        for kind in rules.pair_rules() {
            let masks = match kind {
                PartKind::Consecutive => {
                    self.sides.resize(shape.cell_count(), 0);
                    &mut self.sides[..]
                }
                _ => &mut masks.peers,
            };
            for [first, second] in kind.pairs(self.order) {
                masks[first] |= only(second);
                masks[second] |= only(first);
            }
        }
        let all = only(shape.cell_count()) - 1;
        self.marks = Board {
            planes: [all; _],
            open: all,
        };
        for part in rules.parts_of(PartKind::Unmarked) {
            self.marks.planes[usize::from(part.number) - 1] &= !set_of(part.indices());
        }
    }

    pub fn count(&mut self, backend: Backend, problem: Problem, tally: &mut Tally) {
        // Spelled out, so that the loops over the usual symbols are unrolled.
        let _ = match self.order {
            9 => dispatch!(backend, |cpu| self.search(cpu, 9, problem, tally)),
            order => dispatch!(backend, |cpu| self.search(cpu, order, problem, tally)),
        };
    }

    #[inline(always)]
    fn start(&self, order: usize, problem: Problem) -> Board {
        let mut by_value = [0; 16];
        for (cell, &value) in problem.cells[..order * order].iter().enumerate() {
            by_value[usize::from(value % 16)] |= only(cell);
        }
        let mut board = self.marks;
        if let Some((cell, value)) = problem.without {
            by_value[0] |= only(cell);
            board.planes[usize::from(value) - 1] &= !only(cell);
        }
        for (plane, clues) in board.planes[..order].iter_mut().zip(&by_value[1..]) {
            *plane &= by_value[0] | clues;
        }
        board
    }

    #[inline(always)]
    fn search<C: Widths>(
        &mut self,
        cpu: C,
        order: usize,
        problem: Problem,
        tally: &mut Tally,
    ) -> Flow {
        let mut board = self.start(order, problem);
        // The planes when they were last searched for hidden singles.
        let mut seen = [Cells::MAX; MAX_ORDER];
        self.untried.clear();
        loop {
            if self
                .settle::<C::Wide>(cpu.into(), order, &mut board, &mut seen)
                .is_ok()
            {
                if board.open != 0 {
                    tally.guess(1, self.patience)?;
                    let (symbol, cell) = self.choose(order, &board);
                    let mut other = board;
                    other.planes[symbol] ^= cell;
                    self.untried.push(other);
                    board.planes[..order]
                        .iter_mut()
                        .for_each(|plane| *plane &= !cell);
                    board.planes[symbol] |= cell;
                    continue;
                }
                tally.add(|| board.cells(order))?;
            }
            let Some(other) = self.untried.pop() else {
                return Flow::Break(());
            };
            (board, seen) = (other, [Cells::MAX; _]);
        }
    }

    #[inline(always)]
    fn settle<V: Words>(
        &self,
        cpu: V::Cpu,
        order: usize,
        board: &mut Board,
        seen: &mut [Cells; MAX_ORDER],
    ) -> Result<(), Dead> {
        loop {
            while self.place_singles(order, board)? {}
            if board.open == 0 {
                return Ok(());
            }
            let (mut hidden, mut all_hidden, mut is_dead) = ([0; MAX_ORDER], 0, false);
            let mut changed = 0_u32;
            for (symbol, (plane, seen)) in board.planes[..order].iter().zip(&*seen).enumerate() {
                changed |= u32::from(plane != seen) << symbol;
            }
            seen.copy_from_slice(&board.planes);
            for symbol in ones(changed) {
                let (found, is_lost) = self.masks.only_places::<V>(cpu, board.planes[symbol]);
                // A cell that two symbols need gets the first, and the other then lacks a place.
                hidden[symbol] = found & board.open & !all_hidden;
                all_hidden |= hidden[symbol];
                is_dead |= is_lost;
            }
            if is_dead {
                return Err(Dead);
            }
            if all_hidden == 0 {
                return Ok(());
            }
            for (plane, hidden) in board.planes[..order].iter_mut().zip(hidden) {
                *plane = *plane & !all_hidden | hidden;
            }
        }
    }

    /// Takes the symbols of the cells that have only one from their peers. Says whether any had.
    #[inline(always)]
    fn place_singles(&self, order: usize, board: &mut Board) -> Result<bool, Dead> {
        // For a cell with one symbol, `bits` spell which that is.
        let (mut once, mut twice, mut bits) = (0, 0, [0; 4]);
        for (symbol, &plane) in board.planes[..order].iter().enumerate() {
            (once, twice) = (once | plane, twice | once & plane);
            for (bit, cells) in bits.iter_mut().enumerate() {
                *cells |= if symbol >> bit & 1 == 1 { plane } else { 0 };
            }
        }
        if once != self.marks.open {
            return Err(Dead);
        }
        let singles = board.open & !twice;
        board.open &= twice;
        for half in 0..2 {
            let bits = bits.map(|cells| halves(cells)[half]);
            for place in ones(halves(singles)[half]) {
                let bit = |bit: usize| (bits[bit] >> place & 1) << bit;
                let (symbol, cell) = (
                    (bit(0) | bit(1) | bit(2) | bit(3)) as usize,
                    64 * half + place,
                );
                board.planes[symbol] &= !self.masks.peers[cell];
                if let Some(sides) = self.sides.get(cell) {
                    for next in [symbol.wrapping_sub(1), symbol + 1] {
                        board
                            .planes
                            .get_mut(next)
                            .into_iter()
                            .for_each(|plane| *plane &= !sides);
                    }
                }
            }
        }
        Ok(singles != 0)
    }

    /// A symbol and a cell, where there are only two ways to go if that can be.
    #[inline(always)]
    fn choose(&self, order: usize, board: &Board) -> (usize, Cells) {
        let (planes, mut more_than) = (&board.planes[..order], [0; 4]);
        for &plane in planes {
            let [none, one, two, three] = more_than;
            more_than = [
                none | plane,
                one | none & plane,
                two | one & plane,
                three | two & plane,
            ];
        }
        let [pairs, triples] = [!more_than[2], !more_than[3]].map(|cells| cells & board.open);
        if let Some(guess) = (pairs == 0)
            .then(|| self.one_of_two_places(planes))
            .flatten()
        {
            return guess;
        }
        let cells = [pairs, triples]
            .into_iter()
            .find(|&cells| cells != 0)
            .unwrap_or(board.open);
        // The one with the most open peers, where those with two symbols count twice.
        let mut best = 0;
        for half in 0..2 {
            for cell in ones(halves(cells)[half]).map(|place| 64 * half + place) {
                let peers = self.masks.peers[cell];
                best = best.max(
                    (((peers & board.open).count_ones() + (peers & pairs).count_ones()) as usize)
                        << 8
                        | cell,
                );
            }
        }
        let cell = only(best % 256);
        (
            planes
                .iter()
                .position(|plane| plane & cell != 0)
                .unwrap_or(0),
            cell,
        )
    }

    /// Of the symbols that have two places in a unit, the one that leaves most cells either way.
    #[inline(always)]
    fn one_of_two_places(&self, planes: &[Cells]) -> Option<(usize, Cells)> {
        let (mut best, mut guess) = (0, None);
        for unit in 0..self.masks.unit_count {
            let [low, middle, high] = self
                .masks
                .units
                .each_ref()
                .map(|words| Cells::from(words[unit]));
            for (symbol, &plane) in planes.iter().enumerate() {
                let places = plane & (low | middle << 32 | high << 64);
                if places.count_ones() == 2 {
                    let [first, last] =
                        [places.trailing_zeros(), places.ilog2()].map(|cell| cell as usize);
                    let left = |cell: usize| (self.masks.peers[cell] & plane).count_ones();
                    if left(first) * left(last) > best {
                        (best, guess) = (left(first) * left(last), Some((symbol, only(first))));
                    }
                }
            }
        }
        guess
    }
}

impl Board {
    /// Of a solved board.
    fn cells(&self, order: usize) -> Vec<u8> {
        let mut cells = vec![0; order * order];
        for (&plane, value) in self.planes[..order].iter().zip(1..) {
            for (half, set) in halves(plane).into_iter().enumerate() {
                ones(set).for_each(|place| cells[64 * half + place] = value);
            }
        }
        cells
    }
}
