//! Settles a file's symbols and its blank, from the cells of its first records.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use crate::grid::{Alphabet, Kind, Shape, characters, numbers, parse_integer, parse_symbols};
use crate::input::limits::refusal;
use crate::input::notation::Notation;
use crate::input::options::{Purpose, ReadOptions};
use crate::input::text::OWN_BLANKS;

/// Symbols of one character, in the order that files use them.
const MARKS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// What a grid is to its record.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Puzzle,
    Solution,
}

/// How often each token occurs.
pub(crate) struct Census {
    order: usize,
    /// By byte. Numbers below 10 count as their digit.
    marks: [usize; 256],
    /// For each of [`OWN_BLANKS`], the puzzles that have it.
    holders: [usize; OWN_BLANKS.len()],
    larger_numbers: BTreeMap<i64, usize>,
    /// Empty cells and `-1`.
    other_blanks: usize,
    puzzles: usize,
    /// Puzzles with more zeros than a symbol can have.
    zero_heavy: usize,
    /// Puzzles with more zeros than a few wrong cells would add to those.
    zero_crowded: usize,
    /// Puzzles that have zeros beside another blank, as in `[null, 0, 7]`.
    zero_mixed: usize,
    /// Puzzles that have the number above the order.
    above_order: usize,
    /// Puzzles with more ones than a symbol can have.
    ones_heavy: usize,
    /// The cells are stored as integers, so letters cannot be their symbols.
    is_numeric: bool,
}

impl Census {
    pub fn new(order: usize) -> Self {
        Self {
            order,
            marks: [0; 256],
            holders: [0; _],
            larger_numbers: BTreeMap::new(),
            other_blanks: 0,
            puzzles: 0,
            zero_heavy: 0,
            zero_crowded: 0,
            zero_mixed: 0,
            above_order: 0,
            ones_heavy: 0,
            is_numeric: false,
        }
    }

    pub fn for_numbers(self) -> Self {
        Self {
            is_numeric: true,
            ..self
        }
    }

    /// Takes a grid, if it has as many cells as it should.
    pub(super) fn add_grid(&mut self, cells: &[impl AsRef<[u8]>], part: Part) {
        match part {
            _ if cells.len() != self.order * self.order => {}
            Part::Puzzle => self.add_puzzle(cells),
            Part::Solution => self.add_solution(cells),
        }
    }

    pub fn add_puzzle(&mut self, cells: impl IntoIterator<Item: AsRef<[u8]>>) {
        let counts = |census: &Self| {
            std::array::from_fn::<_, { OWN_BLANKS.len() }, _>(|index| {
                census.count(OWN_BLANKS[index])
            })
        };
        let (zeros, usual, blanks) = (self.count(b'0'), self.usual_blanks(), counts(self));
        let above = |census: &Self| match census.order + 1 {
            digit @ ..=9 => census.count(b'0' + digit as u8),
            number => census.count_of_number(number as i64),
        };
        let (ones, high) = (self.count(b'1'), above(self));
        self.add_solution(cells);
        self.above_order += usize::from(above(self) > high);
        self.ones_heavy += usize::from(self.count(b'1') - ones > self.order);
        for (index, (before, after)) in blanks.into_iter().zip(counts(self)).enumerate() {
            self.holders[index] += usize::from(after > before);
        }
        self.puzzles += 1;
        let zeros = self.count(b'0') - zeros;
        self.zero_mixed += usize::from(zeros > 0 && self.usual_blanks() > usual);
        self.zero_heavy += usize::from(zeros > self.order);
        self.zero_crowded += usize::from(zeros > self.order + 1 + self.order / 8);
    }

    /// A solution shows the symbols, but says nothing of the blank.
    pub fn add_solution(&mut self, cells: impl IntoIterator<Item: AsRef<[u8]>>) {
        for cell in cells {
            let cell = cell.as_ref();
            if let [mark] = cell {
                self.marks[usize::from(*mark)] += 1;
                continue;
            }
            match (cell, parse_integer(cell)) {
                ([], _) | (_, Some(-1)) => self.other_blanks += 1,
                (_, Some(digit @ 0..=9)) => self.marks[usize::from(b'0') + digit as usize] += 1,
                (_, Some(number)) => *self.larger_numbers.entry(number).or_default() += 1,
                (_, None) => {}
            }
        }
    }

    fn count(&self, mark: u8) -> usize {
        self.marks[usize::from(mark)]
    }

    /// The blanks that are no symbol in any file.
    fn usual_blanks(&self) -> usize {
        self.count(b'.') + self.other_blanks
    }

    /// How often a symbol occurs. Letters count in either case while one case is enough.
    fn count_of(&self, name: &str) -> usize {
        match *name.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() && self.order <= 36 => {
                self.count(letter) + self.count(letter ^ 0x20)
            }
            [mark] => self.count(mark),
            _ => name
                .parse()
                .map_or(0, |number| self.count_of_number(number)),
        }
    }

    fn count_of_number(&self, number: i64) -> usize {
        self.larger_numbers.get(&number).copied().unwrap_or(0)
    }

    fn coverage(&self, names: &[String]) -> usize {
        names
            .iter()
            .filter(|name| *name != "0")
            .map(|name| self.count_of(name))
            .sum()
    }

    /// `from_one` and `from_zero` differ only in their top symbol and in 0.
    fn may_count_from_zero(&self, shape: Shape, from_one: &[String]) -> bool {
        // In a small Sudoku, 0 is the blank unless the same puzzles have another.
        let is_small_sudoku = shape.kind() == Kind::Sudoku && self.order <= 9;
        let has_other_blanks =
            self.zero_mixed * 2 > self.puzzles && self.zero_crowded * 2 < self.puzzles;
        (!is_small_sudoku || has_other_blanks)
            && self.is_stray(&from_one[self.order - 1], self.coverage(from_one))
            && self.count(b'0') > 0
    }

    /// Whether a symbol has less than a twentieth of its share of so many clues. A stray one in a
    /// large sample is a fault, and must not change the reading.
    fn is_stray(&self, name: &str, clues: usize) -> bool {
        self.count_of(name) * 20 * self.order <= clues
    }

    fn has_zeros_like_a_symbol(&self) -> bool {
        self.zero_heavy * 2 <= self.puzzles || self.usual_blanks() > 0
    }

    /// Whether cells hold their value + 1, as the tokens of a model do: no grid has a usual blank, and
    /// most have the number above the order.
    fn is_value_plus_one(&self) -> bool {
        let clues = self.coverage(&numbers(2, self.order));
        self.above_order * 2 > self.puzzles
            && self.usual_blanks() == 0
            && self.is_stray("0", clues)
            // Grids of 1 to 9 that each have a wrong cell use 1 as they use any symbol.
            && (self.ones_heavy * 2 > self.puzzles || self.is_stray("1", clues))
    }

    /// A full grid that counts from 0 and has one 0 too many would pass with its zeros as blanks.
    fn refuse_doubtful_zeros(&self, shape: Shape, names: &[String]) -> io::Result<()> {
        let is_doubtful = self.order >= 4
            && self.zero_crowded == 0
            && !self.has_zeros_like_a_symbol()
            && self.may_count_from_zero(shape, names);
        match is_doubtful {
            true => Err(refusal(format_args!(
                "{} is absent, so 0 may be a symbol that is repeated, or the blank; give --symbols or --blank 0",
                names[self.order - 1]
            ))),
            false => Ok(()),
        }
    }

    /// Whether the options were meant for another input, and would turn clues of this one into blanks:
    /// `--symbols 2..10 --blank 1` for grids of 1 to 9, or `--blank 0` for those of 0 to F.
    fn is_misfit(
        &self,
        symbols: Option<&[String]>,
        blank: Option<&str>,
        own: &[String],
        is_reference: bool,
    ) -> bool {
        let given = symbols.unwrap_or_default();
        let is_given = |mark: &str| given.iter().any(|name| name == mark);
        let is_own = |mark: &str| own.iter().any(|name| name.eq_ignore_ascii_case(mark));
        let clues = self.coverage(own);
        let has_given_symbols = given
            .iter()
            .any(|name| name != "0" && !is_own(name) && !self.is_stray(name, clues));
        let is_clue = |mark: &str| {
            is_own(mark) && (1..=self.puzzles * self.order).contains(&self.count_of(mark))
        };
        let lacks_a_symbol = given.iter().any(|name| self.count_of(name) == 0);
        // With fewer clues, the top symbol may be absent by chance, and the options are the way to say so.
        let is_plain = is_reference || clues >= 4 * self.order;
        let loses_zeros = (blank == Some("0") || (symbols.is_some() && !is_given("0")))
            && is_clue("0")
            && is_plain
            && (self.usual_blanks() > 0 || is_reference);
        let has_other_blanks = self.usual_blanks() > 0 || (self.count(b'0') > 0 && !is_given("0"));
        let loses_blank = blank.is_some_and(|blank| blank != "0" && is_clue(blank))
            && (has_other_blanks || lacks_a_symbol);
        // A reference is only compared, so its bad symbols would be no finding.
        let is_unreadable = is_reference && symbols.is_some() && self.coverage(given) < clues;
        !has_given_symbols && (loses_zeros || loses_blank || is_unreadable)
    }

    /// The notation of full grids that plainly have other symbols than their puzzles, as the 0 to 8
    /// of a model's argmax. An answer that is written out must be in the usual ones, if not in the puzzle's.
    pub fn other_than(&self, puzzles: &Notation, purpose: &Purpose) -> Option<Notation> {
        let order = self.order;
        let theirs: Vec<_> = (1..=order as u8)
            .map(|value| puzzles.alphabet.name(value).to_owned())
            .collect();
        let total = self
            .marks
            .iter()
            .chain(self.larger_numbers.values())
            .sum::<usize>()
            + self.other_blanks;
        let has_its_share = |name: &String| {
            total > 0 && (total / 2..=total * 2).contains(&(self.count_of(name) * order))
        };
        let marks = [1, 0, 10]
            .into_iter()
            .filter_map(|first| MARKS.get(first..first + order).map(characters));
        let names = marks
            .chain([1, 0, 2].map(|first| numbers(first, order)))
            .find(|names| {
                let mut missing = theirs
                    .iter()
                    .filter(|name| !names.iter().any(|own| own.eq_ignore_ascii_case(name)))
                    .peekable();
                names.iter().all(has_its_share)
                    && (self.is_numeric || !purpose.is_for_score() || names[0] == "1")
                    && missing.peek().is_some()
                    && missing.all(|name| self.is_stray(name, total))
            })?;
        let alphabet = Alphabet::new(names, None).ok()?;
        let note = format!(
            "symbols {} stand for the puzzles' {}",
            alphabet.summary(),
            puzzles.alphabet.summary()
        );
        Some(Notation::new(
            puzzles.shape,
            alphabet,
            puzzles.backend,
            vec![note],
        ))
    }

    fn symbols(&self, shape: Shape, zero_is_blank: bool) -> Vec<String> {
        let order = self.order;
        let marks = |first: usize| MARKS.get(first..first + order).map(characters);
        let mut families = vec![
            (marks(1), marks(0)),
            (marks(10), None),
            (Some(numbers(1, order)), Some(numbers(0, order))),
        ];
        let letters = |first: u8| {
            (first..first + 23)
                .map(|letter| self.count(letter))
                .sum::<usize>()
        };
        // Of the marks for order 36, only `0-9A-Z` make do with one letter case.
        let has_one_case = (letters(b'a') == 0) != (letters(b'A') == 0);
        if order == 36 && has_one_case && !zero_is_blank && self.has_zeros_like_a_symbol() {
            families.splice(..2, [(marks(0), None)]);
        }
        // Where only digits occur, the larger orders are more likely to go on with numbers.
        if order > 35 || self.is_numeric {
            families.reverse();
        }
        let families = families
            .into_iter()
            .filter_map(|(from_one, from_zero)| Some((from_one?, from_zero)));
        let (from_one, from_zero) = families
            .rev()
            .max_by_key(|(names, _)| self.coverage(names))
            .unwrap_or_default();
        let mut names = from_zero
            .filter(|_| {
                !zero_is_blank
                    && self.may_count_from_zero(shape, &from_one)
                    && self.has_zeros_like_a_symbol()
            })
            .unwrap_or(from_one);
        if order <= 36 && letters(b'a') > letters(b'A') {
            names
                .iter_mut()
                .for_each(|name| name.make_ascii_lowercase());
        }
        names
    }

    /// A mark is the file's blank if it is the commonest one, and is used as blanks are: in most
    /// puzzles, or many times in some. A stray one in a file of full grids stays a fault.
    fn own_blank(&self, names: &[String]) -> Option<u8> {
        let is_symbol = |mark: u8| {
            names
                .iter()
                .any(|name| name.as_bytes().eq_ignore_ascii_case(&[mark]))
        };
        let usual = self.usual_blanks() + if is_symbol(b'0') { 0 } else { self.count(b'0') };
        let candidates = OWN_BLANKS
            .iter()
            .copied()
            .zip(self.holders)
            .filter(|&(mark, _)| !is_symbol(mark));
        let (mark, holders) = candidates.max_by_key(|&(mark, _)| self.count(mark))?;
        let count = self.count(mark);
        (count > usual.max(1) && (holders * 2 > self.puzzles || count >= holders * self.order))
            .then_some(mark)
    }

    /// The notation that the options and these counts come to.
    pub fn settle(&self, options: &ReadOptions) -> io::Result<Arc<Notation>> {
        if options.grid.is_mixed {
            return self.settle(&options.at_order(self.order));
        }
        if let Some(puzzles) = options.purpose.notation() {
            let alike = || {
                Notation::new(
                    puzzles.shape,
                    puzzles.alphabet.clone(),
                    options.backend,
                    Vec::new(),
                )
            };
            return Ok(Arc::new(
                self.other_than(puzzles, &options.purpose)
                    .unwrap_or_else(alike),
            ));
        }
        let grid = &options.grid;
        let shape = grid.shape_of_order(self.order).map_err(refusal)?;
        let mut given = grid
            .symbols
            .as_deref()
            .map(parse_symbols)
            .transpose()
            .map_err(refusal)?;
        let mut blank = grid.blank.as_deref();
        let is_reference = matches!(options.purpose, Purpose::References);
        let mut notes = Vec::new();
        if self.is_misfit(
            given.as_deref(),
            blank,
            &self.symbols(shape, false),
            is_reference,
        ) {
            notes.push(
                "--symbols and --blank do not fit this input, and were not applied".to_owned(),
            );
            (given, blank) = (None, None);
        }
        if given.is_none() && blank.is_none() && self.is_value_plus_one() {
            (given, blank) = (Some(numbers(2, self.order)), Some("1"));
        }
        let is_detected = given.is_none() && blank.is_none();
        let names = given.unwrap_or_else(|| self.symbols(shape, blank == Some("0")));
        if is_detected {
            self.refuse_doubtful_zeros(shape, &names)?;
        }
        let own_blank = self
            .own_blank(&names)
            .map(|mark| char::from(mark).to_string());
        let alphabet = Alphabet::new(names, blank.or(own_blank.as_deref())).map_err(refusal)?;

        let zeros_are_blank = self.count(b'0') > 0 && alphabet.value_of(b"0") == Some(0);
        let blank = match alphabet.name(0) {
            "." if zeros_are_blank && self.count(b'.') > 0 => "\".\" or \"0\"".to_owned(),
            "." if zeros_are_blank => "\"0\"".to_owned(),
            "." if self.other_blanks > self.count(b'.') => "-1 or an empty cell".to_owned(),
            mark => format!("\"{mark}\""),
        };
        notes.extend(
            (self.puzzles > 0).then(|| format!("symbols {}, blank {blank}", alphabet.summary())),
        );
        let mut notation = Notation::new(shape, alphabet, options.backend, notes);
        notation.has_zero_blanks = zeros_are_blank && self.count(b'0') > self.count(b'.');
        // No whole puzzle may be left to show the blank.
        notation.restores_zeros = grid.restores_zeros
            && (notation.has_zero_blanks
                || (self.count(b'.') == 0 && notation.alphabet.value_of(b"0") == Some(0)));
        Ok(Arc::new(notation))
    }
}
