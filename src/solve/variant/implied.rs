//! The sums that units imply. A row adds up to 45, so with two cages wholly inside it
//!
//! ```text
//! [ 17  ][   20   ] a b c        a + b + c = 45 - 17 - 20
//! ```
//!
//! A cage that crosses the border counts by its cells inside, or as its sum less those outside.

use std::hint::select_unpredictable as select;

use super::model::{Model, refill};
use super::symbols::Symbols;
use crate::grid::UNCAGED;
use crate::support::bits::ones;

/// The cages that are weighed side by side.
const LANES: usize = 16;
/// Even 16 of the largest totals fit.
type ByCage = [u16; LANES];

const BITS: ByCage = [
    1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768,
];

/// How the cages that cross a zone's border count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Inside,
    Outside,
    /// Each by the side that has fewer of its cells.
    Smaller,
}

/// The most cells of a sum, by [`Side`].
type Lengths = [u16; 3];

/// Which sums to look for. Longer ones than these cost more time than they save.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// The short ones of each unit, and of the first so many rows or columns.
    Near,
    /// Longer ones, also of any run of rows or columns, and of any two other units.
    Far,
}

#[derive(Default)]
pub(super) struct Implied {
    /// Each is a set of units that share no cell.
    zones: Vec<u64>,
    sizes: Vec<ByCage>,
    totals: Vec<ByCage>,
    /// For each unit in turn, how many cells of each cage it has.
    in_units: Vec<ByCage>,
    /// The zone at hand, and the same for it.
    zone: u64,
    in_zone: Vec<ByCage>,
    /// Its cages that have cells outside too, a bit each.
    crossing: Vec<u16>,
    uncaged: Vec<u16>,
    /// The cells to add, and those to subtract.
    terms: [Vec<u16>; 2],
    /// A hash of each sum's cells. Should two collide, one sum goes unused.
    known: Vec<u32>,
}

impl Implied {
    /// `Near` comes first for each model.
    #[inline(always)]
    pub fn add_all(&mut self, model: &mut Model, reach: Reach) {
        let (order, units) = (model.order, model.masked_units());
        let (of_unit, of_several) = match reach {
            Reach::Near => ([3, 2, 0], [3, 3, 0]),
            Reach::Far => ([5, 5, 5], [6, 6, 7]),
        };
        let mut zones = std::mem::take(&mut self.zones);
        zones.clear();
        zones.extend((0..units).map(|unit| 1 << unit));
        let lines = (model.family_count().min(2) * order).min(units);
        for family in (0..lines).step_by(order) {
            // All lines but one give what that one gives.
            let (end, last_start) = match reach {
                Reach::Near => (family + order - 1, family + 1),
                Reach::Far => (family + order + 1, family + order),
            };
            for start in family..last_start {
                let counts = 2..end.min(lines + 1).saturating_sub(start);
                zones.extend(counts.map(|count| u64::MAX >> (64 - count) << start));
            }
        }
        for unit in (lines..units).filter(|_| reach == Reach::Far) {
            let cells = model.unit(unit, order).iter();
            let met = cells.fold(0, |met, &cell| met | model.units_of[usize::from(cell)]);
            let apart = (lines..unit).filter(|other| met >> other & 1 == 0);
            zones.extend(apart.map(|other| 1 << unit | 1 << other));
        }
        if reach == Reach::Near {
            self.load(model);
        }
        for (index, &zone) in zones.iter().enumerate() {
            self.imply(
                model,
                zone,
                if index < units { of_unit } else { of_several },
            );
        }
        self.zones = zones;
    }

    #[inline(always)]
    fn load(&mut self, model: &Model) {
        let blocks = model.cages.div_ceil(LANES);
        for list in [&mut self.sizes, &mut self.totals, &mut self.in_zone] {
            refill(list, blocks, [0; LANES]);
        }
        refill(
            &mut self.in_units,
            model.masked_units() * blocks,
            [0; LANES],
        );
        self.crossing.resize(blocks, 0);
        self.terms
            .iter_mut()
            .for_each(|terms| terms.resize(model.marks.len() + 1, 0));
        self.known.clear();
        self.zone = 0;
        self.uncaged.clear();
        for (number, cage) in model.sums.iter().enumerate() {
            self.sizes.as_flattened_mut()[number] = cage.added as u16;
            self.totals.as_flattened_mut()[number] = cage.total as u16;
        }
        let in_units = self.in_units.as_flattened_mut();
        for ((&cage, &units), cell) in model.cage_of.iter().zip(&model.units_of).zip(0..) {
            match cage {
                UNCAGED => self.uncaged.push(cell),
                _ => ones(units)
                    .for_each(|unit| in_units[unit * blocks * LANES + usize::from(cage)] += 1),
            }
        }
    }

    /// Counts the zone's cells by cage. The result is the cells that a sum would have, by [`Side`].
    #[inline(always)]
    fn measure(&mut self, zone: u64) -> [u16; 3] {
        // A run of lines is mostly the one before, and one more.
        let before = select(self.zone & !zone == 0, self.zone, 0);
        self.zone = zone;
        let (blocks, mut lengths) = (self.sizes.len(), [[0_u16; LANES]; 3]);
        for (block, (in_zone, sizes)) in self.in_zone.iter_mut().zip(&self.sizes).enumerate() {
            let mut inside = in_zone.map(|count| count & u16::all_if(before != 0));
            for unit in ones(zone ^ before) {
                let counts = self.in_units[unit * blocks + block];
                (0..LANES).for_each(|lane| inside[lane] += counts[lane]);
            }
            for lane in 0..LANES {
                let (inside, outside) = (inside[lane], sizes[lane] - inside[lane]);
                lengths[0][lane] += inside & u16::all_if(outside != 0);
                lengths[1][lane] += outside & u16::all_if(inside != 0);
                lengths[2][lane] += inside.min(outside);
            }
            *in_zone = inside;
        }
        let [inside, outside, smaller] = &lengths;
        [
            inside.iter().sum(),
            outside.iter().sum(),
            smaller.iter().sum(),
        ]
    }

    #[inline(always)]
    fn imply(&mut self, model: &mut Model, zone: u64, most: Lengths) {
        let (lengths, mut uncaged) = (self.measure(zone), 0);
        for &cell in &self.uncaged {
            self.terms[0][uncaged] = cell;
            uncaged += usize::from(model.units_of[usize::from(cell)] & zone != 0);
        }
        let fits = |side: usize| {
            u8::from((lengths[side] + uncaged as u16).wrapping_sub(1) < most[side]) << side
        };
        let is_mixed = lengths[2] < lengths[0].min(lengths[1]);
        let sides = fits(0) | fits(1) | select(is_mixed, fits(2), 0);
        if sides == 0 {
            return;
        }
        let mut total = (zone.count_ones() as usize * model.order * (model.order - 1) / 2) as i32;
        for (block, crossing) in self.crossing.iter_mut().enumerate() {
            let (inside, sizes, totals) =
                (self.in_zone[block], self.sizes[block], self.totals[block]);
            let (mut whole, mut bits) = (0_u16, 0);
            for lane in 0..LANES {
                let is_whole = u16::all_if(inside[lane] == sizes[lane]);
                whole += totals[lane] & is_whole;
                bits |= BITS[lane] & u16::all_if(inside[lane] != 0) & !is_whole;
            }
            (total, *crossing) = (total - i32::from(whole), bits);
        }
        for side in ones(sides) {
            self.add(
                model,
                zone,
                [Side::Inside, Side::Outside, Side::Smaller][side],
                uncaged,
                total,
            );
        }
    }

    /// The zone's cells outside whole cages come to `total`. The first terms are those in no cage.
    #[inline(always)]
    fn add(&mut self, model: &mut Model, zone: u64, side: Side, uncaged: usize, mut total: i32) {
        let mut lengths = [uncaged, 0];
        for (block, &crossing) in self.crossing.iter().enumerate() {
            for lane in ones(crossing) {
                let cage = &model.sums[block * LANES + lane];
                let is_mostly_inside = 2 * usize::from(self.in_zone[block][lane]) > cage.added;
                let by_outside =
                    (side == Side::Outside) | (side == Side::Smaller) & is_mostly_inside;
                total -= select(by_outside, cage.total, 0);
                let (terms, mut length) = (
                    &mut self.terms[usize::from(by_outside)][..],
                    lengths[usize::from(by_outside)],
                );
                for &cell in &model.terms[cage.terms.clone()] {
                    terms[length] = cell;
                    length +=
                        usize::from((model.units_of[usize::from(cell)] & zone == 0) == by_outside);
                }
                lengths[usize::from(by_outside)] = length;
            }
        }
        let (added, subtracted) = (&self.terms[0][..lengths[0]], &self.terms[1][..lengths[1]]);
        let mix = |&cell: &u16| {
            (u32::from(cell) + 1)
                .wrapping_mul(0x9E37_79B9)
                .rotate_left(13)
                .wrapping_mul(0x85EB_CA6B)
        };
        let hash = added
            .iter()
            .chain(subtracted)
            .map(mix)
            .fold(0, u32::wrapping_add);
        if !self.known.contains(&hash) {
            self.known.push(hash);
            match added {
                [] => model.add_sum(subtracted, added, -total),
                _ => model.add_sum(added, subtracted, total),
            }
        }
    }
}
