//! The candidates of every cell, and the deductions from units and neighbours.

use super::model::{Model, refill};
use super::sums::{Open, Sums};
use super::symbols::Symbols;
use crate::support::bits::ones;

/// The units that are worked on side by side.
const LANES: usize = 16;

/// The cells of the rule that cannot be met.
pub(super) type Culprit<'m> = &'m [u16];

#[derive(Default)]
pub(super) struct Board<S> {
    /// A set of symbols for each cell.
    pub cells: Vec<S>,
    /// The cells when the sums last looked at them.
    seen: Vec<S>,
    /// The cells of some units: by place in the unit, and then by unit.
    gathered: Vec<[S; LANES]>,
    open: Open,
    /// About the cells that have been looked at.
    pub work: u64,
}

impl<S: Symbols> Board<S> {
    #[inline(always)]
    pub fn load(&mut self, order: usize, cells: impl Iterator<Item = u64>) {
        self.cells.clear();
        self.cells.extend(cells.map(S::narrow));
        refill(&mut self.seen, order * order, S::zero());
        self.gathered.resize(order, [S::zero(); LANES]);
        self.work = 0;
    }

    /// Takes a board on which nothing more could be deduced.
    #[inline(always)]
    pub fn restore(&mut self, cells: &[S]) {
        self.cells[..cells.len()].copy_from_slice(cells);
        self.seen[..cells.len()].copy_from_slice(cells);
    }

    /// Deduces all that it can.
    #[inline(always)]
    pub fn settle<'m>(&mut self, model: &'m Model, order: usize) -> Result<(), Culprit<'m>> {
        let mut is_settled = false;
        loop {
            let due = self.due_sums(model, order);
            if due == [0; 2] && is_settled {
                return Ok(());
            }
            self.apply_sums(due, model, order)?;
            is_settled = !(self.apply_pairs(model) | self.apply_units(model, order)?);
        }
    }

    /// Those that have a cell which has changed.
    #[inline(always)]
    fn due_sums(&mut self, model: &Model, order: usize) -> [u64; 2] {
        let (count, mut due) = (order * order, [0; 2]);
        let (cells, seen) = (&self.cells[..count], &mut self.seen[..count]);
        let [low, high] = model.sums_of.each_ref().map(|half| &half[..count]);
        for cell in 0..count {
            let mask = u64::all_if(cells[cell] != seen[cell]);
            due = [due[0] | low[cell] & mask, due[1] | high[cell] & mask];
        }
        seen.copy_from_slice(cells);
        due
    }

    #[inline(always)]
    fn apply_sums<'m>(
        &mut self,
        due: [u64; 2],
        model: &'m Model,
        order: usize,
    ) -> Result<(), Culprit<'m>> {
        let cells = &mut self.cells[..order * order];
        let mut sums = Sums {
            model,
            order,
            cells,
        };
        for (page, (all, forms)) in model.sums.chunks(64).zip(&model.forms).enumerate() {
            // One form after another, which keeps the branches predictable.
            let [twos, threes, others] = forms.map(|form| form & due[page % 2]);
            let culprit = |index: usize| &model.terms[all[index].terms.clone()];
            for index in ones(twos) {
                sums.apply_to_few::<2>(&all[index])
                    .map_err(|_| culprit(index))?;
            }
            for index in ones(threes) {
                sums.apply_to_few::<3>(&all[index])
                    .map_err(|_| culprit(index))?;
            }
            for index in ones(others) {
                sums.apply(&all[index], &mut self.open)
                    .map_err(|_| culprit(index))?;
            }
            // A sum of a larger order has far more sets of symbols to try.
            self.work +=
                u64::from((twos | threes | others).count_ones()) * (order * order) as u64 / 2;
        }
        Ok(())
    }

    /// Says whether it removed a candidate.
    #[inline(always)]
    fn apply_pairs(&mut self, model: &Model) -> bool {
        let mut removed = S::zero();
        self.work += 4 * model.pairs.len() as u64;
        for &(pair, kind) in &model.pairs {
            for [from, to] in [pair, [pair[1], pair[0]]].map(|pair| pair.map(usize::from)) {
                let single =
                    self.cells[from] & S::all_if(self.cells[from].but_lowest() == S::zero());
                let barred = kind.barred_by(single);
                removed = removed | self.cells[to] & barred;
                self.cells[to] = self.cells[to] & !barred;
            }
        }
        removed != S::zero()
    }

    /// Naked and hidden singles. Says whether it removed a candidate.
    #[inline(always)]
    fn apply_units<'m>(&mut self, model: &'m Model, order: usize) -> Result<bool, Culprit<'m>> {
        let (cells, gathered) = (
            &mut self.cells[..order * order],
            &mut self.gathered[..order],
        );
        let mut has_changed = false;
        self.work += model.units.len() as u64;
        for block in model.units.chunks(LANES * order) {
            for (lane, unit) in (0..LANES).zip(block.chunks_exact(order)) {
                for (place, &cell) in gathered.iter_mut().zip(unit) {
                    place[lane] = cells[usize::from(cell)];
                }
            }
            let in_use = (1 << (block.len() / order)) - 1;
            let [broken, changed] = singles(gathered, order).map(|lanes| lanes & in_use);
            let unit = |lane: usize| &block[lane * order..][..order];
            if broken != 0 {
                return Err(unit(broken.trailing_zeros() as usize));
            }
            has_changed |= changed != 0;
            for lane in ones(changed) {
                for (place, &cell) in gathered.iter().zip(unit(lane)) {
                    cells[usize::from(cell)] = cells[usize::from(cell)] & place[lane % LANES];
                }
            }
        }
        Ok(has_changed)
    }
}

/// Works on a unit in each lane. The result is the lanes that break a rule, and those that changed.
#[inline(always)]
fn singles<S: Symbols>(places: &mut [[S; LANES]], order: usize) -> [u32; 2] {
    let (zero, all) = (S::zero(), S::narrow(u64::MAX >> (64 - order)));
    let [mut placed, mut once, mut twice, mut broken, mut changed] = [[zero; LANES]; 5];
    for place in &*places {
        for lane in 0..LANES {
            let symbols = place[lane];
            let single = symbols & S::all_if(symbols.but_lowest() == zero);
            broken[lane] = broken[lane] | placed[lane] & single | S::all_if(symbols == zero);
            placed[lane] = placed[lane] | single;
            twice[lane] = twice[lane] | once[lane] & symbols;
            once[lane] = once[lane] | symbols;
        }
    }
    for place in places {
        for lane in 0..LANES {
            let before = place[lane];
            let symbols = before & (!placed[lane] | S::all_if(before.but_lowest() == zero));
            let hidden = symbols & !twice[lane];
            place[lane] = hidden | symbols & S::all_if(hidden == zero);
            changed[lane] = changed[lane] | place[lane] ^ before;
        }
    }
    let mut lanes = [0; 2];
    for lane in 0..LANES {
        lanes[0] |= u32::from(broken[lane] | once[lane] ^ all != zero) << lane;
        lanes[1] |= u32::from(changed[lane] != zero) << lane;
    }
    lanes
}
