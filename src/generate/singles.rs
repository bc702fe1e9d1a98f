//! Shows without search that a clue follows from the others, by naked and hidden singles.

use crate::grid::Shape;
use crate::solve::MAX_ORDER;

/// A cell's unit in each of three families, as an index into [`UnitSets`]. A kind with fewer
/// families repeats some.
type Units = [u8; 3];

/// A set of symbols for each unit. Any byte is an index, which spares the bounds checks.
type UnitSets = [u64; 256];

#[derive(Clone, Copy)]
struct Blank {
    units: Units,
    /// The symbol that the solution has here, as a set.
    answer: u64,
}

/// Follows a puzzle as its clues are taken out.
pub(super) struct Singles {
    units: Vec<Units>,
    /// The symbols that each unit lacks.
    missing: UnitSets,
    blanks: Vec<Blank>,
    open: Vec<Blank>,
}

impl Singles {
    pub fn new(shape: Shape) -> Self {
        let families = shape.units();
        let units_of = |cell| {
            [0, 1, 2].map(|family| {
                (family * MAX_ORDER + shape.unit_of(families[family % families.len()], cell)) as u8
            })
        };
        Self {
            units: (0..shape.cell_count()).map(units_of).collect(),
            missing: [0; 256],
            blanks: Vec::new(),
            open: Vec::new(),
        }
    }

    pub fn load(&mut self, puzzle: &[u8], solution: &[u8]) {
        self.missing.fill(0);
        self.blanks.clear();
        for cell in (0..puzzle.len()).filter(|&cell| puzzle[cell] == 0) {
            self.remove(cell, solution[cell]);
        }
    }

    pub fn remove(&mut self, cell: usize, value: u8) {
        let blank = Blank {
            units: self.units[cell],
            answer: 1 << (value - 1),
        };
        blank.toggle(&mut self.missing);
        self.blanks.push(blank);
    }

    /// Puts back the clue that was removed last.
    pub fn restore(&mut self) {
        if let Some(blank) = self.blanks.pop() {
            blank.toggle(&mut self.missing);
        }
    }

    /// Whether the clue removed last is itself a single.
    pub fn last_is_single(&self) -> bool {
        let Some((last, others)) = self.blanks.split_last() else {
            return false;
        };
        let rivals = |mut contested: [bool; 3], other: &Blank| {
            let fits = other.candidates(&self.missing) & last.answer != 0;
            for (family, contested) in contested.iter_mut().enumerate() {
                *contested |= fits & (other.units[family] == last.units[family]);
            }
            contested
        };
        last.candidates(&self.missing) == last.answer
            || others.iter().fold([false; 3], rivals) != [true; 3]
    }

    /// Whether a chain of singles leads to the clue removed last.
    pub fn last_follows(&mut self) -> bool {
        let Some(&last) = self.blanks.last() else {
            return false;
        };
        let mut missing = self.missing;
        self.open.clone_from(&self.blanks);
        loop {
            // A blank is a hidden single when no other in some unit could take its answer.
            let mut contested = [0; 256];
            for blank in &self.open {
                let wrong = blank.candidates(&missing) ^ blank.answer;
                blank
                    .units
                    .iter()
                    .for_each(|&unit| contested[usize::from(unit)] |= wrong);
            }
            let before = self.open.len();
            self.open.retain(|blank| {
                let single = blank.candidates(&missing) == blank.answer
                    || blank.candidates(&contested) & blank.answer == 0;
                if single {
                    blank.toggle(&mut missing);
                }
                !single
            });
            let filled = last.candidates(&missing) & last.answer == 0;
            if filled || self.open.len() == before {
                return filled;
            }
        }
    }
}

impl Blank {
    /// The symbols that are in the sets of all its units.
    fn candidates(&self, sets: &UnitSets) -> u64 {
        let [first, second, third] = self.units.map(usize::from);
        sets[first] & sets[second] & sets[third]
    }

    fn toggle(&self, sets: &mut UnitSets) {
        for unit in self.units {
            sets[usize::from(unit)] ^= self.answer;
        }
    }
}
