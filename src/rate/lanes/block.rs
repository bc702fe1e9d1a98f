//! One vector of puzzles, and the techniques that place digits in them.
//!
//! A sweep visits the boxes in turn, and each sees what those before it have placed. Of its
//! neighbours it needs only the digits in their triads, the three cells that they share with a
//! line. Those may be a sweep old. Then they hold too much, which only delays a deduction.

use crate::rate::board::{BOXES, CELLS, NINE, UNITS, cells_of};
use crate::rate::scale::Technique::{self, *};
use crate::simd::fields::{FIELD, Fields};
use crate::simd::threes::{Square, any, column_of, others, repeated, thrice};
use crate::simd::{MAX_WORDS, Words};

/// A set of seats. Seat s is field `s / LANES` of lane `s % LANES`.
pub(super) type Seats = u64;

pub(super) struct Sweep {
    pub placed: Seats,
    /// Another sweep may find more.
    pub changed: Seats,
    pub open: Seats,
}

/// A vector in memory, where single seats can be reached.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Stored([u32; MAX_WORDS]);

/// Rows, or columns.
#[derive(Clone, Copy)]
struct Lines<V> {
    /// The digits that each line lacks, by band or stack.
    left: Square<V>,
    /// The same for lines that lack only one.
    last: Square<V>,
    /// For each band or stack, the candidates in the triads of its three boxes.
    triads: [Square<V>; 3],
}

pub(super) struct Block<V: Words> {
    cpu: V::Cpu,
    fields: Fields<V>,
    none: V,
    /// The clues of the puzzles that have not started, and all digits in their seats.
    clues: [Stored; CELLS],
    arrived: Stored,
    /// Some may have been placed in their lines since.
    candidates: [V; CELLS],
    rows: Lines<V>,
    columns: Lines<V>,
    /// For each technique, all digits in the seats that may use it.
    allowed: [Stored; NakedSingle as usize + 1],
}

impl<V: Words> Block<V> {
    #[inline(always)]
    pub fn new(cpu: V::Cpu) -> Self {
        let (none, empty) = (V::splat(cpu, 0), Stored([0; MAX_WORDS]));
        let lines = Lines {
            left: [[none; 3]; 3],
            last: [[none; 3]; 3],
            triads: [[[none; 3]; 3]; 3],
        };
        Self {
            cpu,
            fields: Fields::new(cpu),
            none,
            clues: [empty; CELLS],
            arrived: empty,
            candidates: [none; CELLS],
            rows: lines,
            columns: lines,
            allowed: [empty; _],
        }
    }

    #[inline(always)]
    fn set(vector: &mut Stored, seat: usize, digits: u32) {
        let (word, shift) = (&mut vector.0[seat % V::LANES], seat / V::LANES * FIELD);
        *word = *word & !(u32::from(NINE) << shift) | digits << shift;
    }

    /// Gives a seat a puzzle, and only last cells to solve it with. [`Self::start`] must follow.
    #[inline(always)]
    pub fn seat(&mut self, seat: usize, puzzle: &[u8; CELLS]) {
        for (vector, value) in self.clues.iter_mut().zip(puzzle) {
            Self::set(vector, seat, 1 << value >> 1);
        }
        (self.allowed.iter_mut()).for_each(|vector| Self::set(vector, seat, 0));
        Self::set(&mut self.arrived, seat, NINE.into());
    }

    #[inline(always)]
    pub fn allow(&mut self, seat: usize, technique: Technique) {
        Self::set(&mut self.allowed[technique as usize], seat, NINE.into());
    }

    #[inline(always)]
    fn allowed(&self, technique: Technique) -> V {
        V::load(self.cpu, &self.allowed[technique as usize].0)
    }

    /// The digits that each cell of a stuck puzzle may have.
    #[inline(always)]
    pub fn candidates(&self, seat: usize) -> [u16; CELLS] {
        let (mut cells, mut words) = ([0; CELLS], [0; MAX_WORDS]);
        for (cell, vector) in cells.iter_mut().zip(&self.candidates) {
            vector.store(&mut words);
            *cell = (words[seat % V::LANES] >> (seat / V::LANES * FIELD)) as u16 & NINE;
        }
        cells
    }

    /// Works out the candidates of the new puzzles.
    #[inline(always)]
    pub fn start(&mut self) {
        let arrived = V::load(self.cpu, &self.arrived.0);
        self.arrived.0.fill(0);
        let mut left = [[[arrived; 3]; 3]; 3];
        for (unit, left) in UNITS.zip(left.as_flattened_mut().as_flattened_mut()) {
            for cell in cells_of(unit) {
                *left = *left & !V::load(self.cpu, &self.clues[cell].0);
            }
        }
        for (unit, &left) in BOXES.zip(left[0].as_flattened()) {
            for cell in cells_of(unit) {
                let is_blank = self
                    .fields
                    .where_empty(V::load(self.cpu, &self.clues[cell].0));
                self.candidates[cell] = self.candidates[cell] & !arrived | is_blank & left;
            }
        }
        for (lines, left) in [(&mut self.rows, left[1]), (&mut self.columns, left[2])] {
            for (line, &left) in lines
                .left
                .as_flattened_mut()
                .iter_mut()
                .zip(left.as_flattened())
            {
                *line = *line & !arrived | left;
            }
            for triad in lines.triads.as_flattened_mut().as_flattened_mut() {
                *triad = *triad | arrived;
            }
        }
    }

    #[inline(always)]
    fn seats_with(&self, digits: V) -> Seats {
        let (carries, mut seats) = (digits + self.fields.full, 0);
        thrice!(|field| {
            let lanes = (carries << (32 - FIELD * (field + 1))).top_bits();
            seats |= Seats::from(lanes) << (field * V::LANES);
        });
        seats
    }

    #[inline(always)]
    pub fn sweep(&mut self) -> Sweep {
        for lines in [&mut self.rows, &mut self.columns] {
            thrice!(|chute| thrice!(|line| {
                lines.last[chute][line] = self.fields.where_few(lines.left[chute][line]);
            }));
        }
        let (mut placed, mut changed) = (self.none, self.none);
        let has_naked = self.seats_with(self.allowed(NakedSingle)) != 0;
        for band in 0..3 {
            for stack in 0..3 {
                let [digits, triads] = self.visit(band, stack, has_naked);
                (placed, changed) = (placed | digits, changed | triads);
            }
        }
        let [top, middle, bottom] = self.rows.left;
        // The lower levels need no neighbours.
        Sweep {
            placed: self.seats_with(placed),
            changed: self.seats_with(changed & self.allowed(LineSingle) | placed),
            open: self.seats_with(any(top) | any(middle) | any(bottom)),
        }
    }

    /// Places the singles of a box. Returns those, and how its triads have changed.
    #[inline(always)]
    fn visit(&mut self, band: usize, stack: usize, has_naked: bool) -> [V; 2] {
        let (fields, none, first) = (self.fields, self.none, 27 * band + 3 * stack);
        let allowed = [
            self.allowed(BoxSingle),
            self.allowed(LineSingle),
            self.allowed(DirectPointing),
        ];
        let naked = self.allowed(NakedSingle);
        let candidates = &mut self.candidates[first..first + 21];
        let (mut cells, mut placed) = ([[none; 3]; 3], [[none; 3]; 3]);
        thrice!(|row| thrice!(|column| {
            let left = self.rows.left[band][row] & self.columns.left[stack][column];
            cells[row][column] = candidates[9 * row + column] & left;
        }));
        let by_row = self.rows.singles(fields, [band, stack], cells, allowed);
        let by_column = self
            .columns
            .singles(fields, [stack, band], turned(cells), allowed);
        thrice!(|row| thrice!(
            |column| placed[row][column] = cells[row][column] & (by_row[row] | by_column[column])
        ));
        if has_naked {
            thrice!(|row| thrice!(|column| {
                let single = cells[row][column] & naked & fields.where_few(cells[row][column]);
                placed[row][column] = placed[row][column] | single;
            }));
        }

        let in_box = any([any(placed[0]), any(placed[1]), any(placed[2])]);
        thrice!(|row| thrice!(|column| {
            cells[row][column] =
                cells[row][column] & fields.where_empty(placed[row][column]) & !in_box;
            candidates[9 * row + column] = cells[row][column];
        }));
        let in_rows = self.rows.record([band, stack], cells, placed);
        let in_columns = self
            .columns
            .record([stack, band], turned(cells), turned(placed));
        [in_box, in_rows | in_columns]
    }

    /// Takes from a hidden pair's cells the digits that this leaves one place. The next sweep
    /// places those.
    #[inline(always)]
    pub fn direct_pairs(&mut self) {
        for unit in UNITS {
            self.direct_pairs_in(unit);
        }
    }

    #[inline(always)]
    fn direct_pairs_in(&mut self, unit: usize) {
        let (cells, mut sets) = (cells_of(unit), [self.none; 9]);
        // The digits with at least one place, at least two, and so on.
        let mut seen = [self.none; 4];
        for (set, cell) in sets.iter_mut().zip(cells) {
            let left = self.rows.left.as_flattened()[cell / 9]
                & self.columns.left.as_flattened()[cell % 9];
            *set = self.candidates[cell] & left;
            thrice!(|more| seen[3 - more] = seen[3 - more] | seen[2 - more] & *set);
            seen[0] = seen[0] | *set;
        }
        let (in_two, in_three) = (
            (seen[1] ^ seen[2]) & self.allowed(DirectPair),
            seen[2] ^ seen[3],
        );
        let mut lost = [self.none; 9];
        for one in 1..9 {
            for other in 0..one {
                let (both, either) = (sets[one] & sets[other], sets[one] ^ sets[other]);
                let singles = in_two & either | in_three & both;
                let singles = singles & !self.fields.where_few(in_two & both);
                (lost[one], lost[other]) = (lost[one] | singles, lost[other] | singles);
            }
        }
        for (lost, cell) in lost.into_iter().zip(cells) {
            self.candidates[cell] = self.candidates[cell] & !lost;
        }
    }
}

#[inline(always)]
fn turned<V: Words>(square: Square<V>) -> Square<V> {
    [
        column_of(&square, 0),
        column_of(&square, 1),
        column_of(&square, 2),
    ]
}

/// A box is given as its band or stack, and its place in that.
impl<V: Words> Lines<V> {
    /// For each line of a box, the digits that are singles if that triad has them.
    #[inline(always)]
    fn singles(
        &self,
        fields: Fields<V>,
        [chute, own]: [usize; 2],
        cells: Square<V>,
        [in_box, in_line, by_pointing]: [V; 3],
    ) -> [V; 3] {
        let triads = [any(cells[0]), any(cells[1]), any(cells[2])];
        let [next, last] = [[1, 2], [2, 0], [0, 1]][own];
        let (next, last) = (self.triads[chute][next], self.triads[chute][last]);
        // The triads that the digits of this box may take.
        let mut usable = triads;
        thrice!(|line| {
            let pointing = next[line] & !others(next, line) | last[line] & !others(last, line);
            usable[line] = usable[line] & !(pointing & by_pointing);
        });
        let (mut singles, last_of_box) = (triads, fields.where_few(any(triads)));
        thrice!(|line| {
            let hidden = in_box & !others(usable, line) | in_line & !(next[line] | last[line]);
            singles[line] =
                (hidden | last_of_box | self.last[chute][line]) & !repeated(cells[line]);
        });
        singles
    }

    /// Notes what a box has left and has placed. Returns how its triads have changed.
    #[inline(always)]
    fn record(&mut self, [chute, own]: [usize; 2], cells: Square<V>, placed: Square<V>) -> V {
        let mut changed = self.triads[chute][own];
        thrice!(|line| {
            self.left[chute][line] = self.left[chute][line] ^ any(placed[line]);
            self.triads[chute][own][line] = any(cells[line]);
            changed[line] = changed[line] ^ any(cells[line]);
        });
        any(changed)
    }
}
