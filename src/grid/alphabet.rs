//! How a file writes its symbols and its blank.

use super::{Coding, DEFAULT_SYMBOLS, MAX_ORDER};
use crate::support::error::{Error, Result};

/// The names of the symbols in rank order, and the marks that mean a blank.
#[derive(Clone, Debug)]
pub(crate) struct Alphabet {
    names: Vec<String>,
    /// The first is the one that gets written.
    blanks: Vec<String>,
    /// Set when the names are consecutive integers.
    first_number: Option<i64>,
    /// The names and blanks that are one byte long.
    coding: Coding,
    is_bytewise: bool,
}

impl Alphabet {
    /// `.` and `-1` are always blank, and so is `0` unless it is a symbol.
    pub fn new(names: Vec<String>, own_blank: Option<&str>) -> Result<Self> {
        if let Some(blank) = own_blank {
            if names.iter().any(|name| name == blank) {
                return Err(Error::invalid(format!(
                    "--blank {blank:?} is also a symbol; give --symbols without it"
                )));
            }
            if blank.is_empty() || blank.contains(['\n', '\r']) {
                return Err(Error::invalid(format!(
                    "--blank {blank:?} cannot mark a cell"
                )));
            }
        }
        let mut blanks: Vec<String> = Vec::new();
        for blank in own_blank.into_iter().chain([".", "0", "-1"]) {
            if !names.iter().chain(&blanks).any(|taken| taken == blank) {
                blanks.push(blank.to_owned());
            }
        }
        let first_number = names
            .first()
            .and_then(|name| name.parse::<i64>().ok())
            .filter(|first| {
                (names.iter().zip(0..))
                    .all(|(name, step)| name.parse().ok() == first.checked_add(step))
            });
        let coding = single_byte_coding(&names, &blanks);
        let is_bytewise = names.iter().all(|name| name.len() == 1);
        Ok(Self {
            is_bytewise,
            names,
            blanks,
            first_number,
            coding,
        })
    }

    /// The alphabet of `--symbols` and `--blank`. Without symbols: `1-9A-Z`, or numbers where
    /// those do not suffice.
    pub fn from_options(order: usize, symbols: Option<&str>, blank: Option<&str>) -> Result<Self> {
        let names = match symbols {
            Some(symbols) => parse_symbols(symbols)?,
            None if order <= DEFAULT_SYMBOLS.len() => characters(&DEFAULT_SYMBOLS[..order]),
            None => numbers(1, order),
        };
        if names.len() != order {
            let count = names.len();
            return Err(Error::invalid(format!(
                "--symbols names {count} symbols, but the order is {order}"
            )));
        }
        Self::new(names, blank)
    }

    pub fn order(&self) -> usize {
        self.names.len()
    }

    /// The written form of a cell value.
    pub fn name(&self, value: u8) -> &str {
        match value {
            0 => self.blanks.first().map_or(".", String::as_str),
            _ => &self.names[usize::from(value) - 1],
        }
    }

    /// What the first symbol counts as in a cage: 0 for `0-8` or `0-9A-F`, and 1 for letters.
    fn lowest_value(&self) -> i64 {
        self.first_number.unwrap_or(i64::from(self.name(1) != "0"))
    }

    /// The sum of so many symbols as they are written, given that of their ranks.
    pub fn written_sum(&self, ranks: u32, count: usize) -> i64 {
        i64::from(ranks) + (self.lowest_value() - 1) * count as i64
    }

    /// The reverse, where a sum of 0 stays 0, and so means none, unless 0 is a symbol.
    pub fn sum_of_ranks(&self, written: i64, count: usize) -> Option<u16> {
        let ranks = written - self.written_sum(0, count);
        let is_none = written == 0 && self.lowest_value() > 0;
        (is_none.then_some(0)).or(u16::try_from(ranks).ok().filter(|&ranks| ranks > 0))
    }

    /// Whether every symbol is one byte, so that a grid can be judged as it is written.
    pub fn is_bytewise(&self) -> bool {
        self.is_bytewise
    }

    /// Whether cells can be written without separators.
    pub fn has_one_character_symbols(&self) -> bool {
        self.is_bytewise() || self.names.iter().all(|name| name.chars().nth(1).is_none())
    }

    /// The symbols and blanks that are one byte long.
    pub fn coding(&self) -> &Coding {
        &self.coding
    }

    /// The value of one separated cell. An empty cell is blank.
    #[inline]
    pub fn value_of(&self, cell: &[u8]) -> Option<u8> {
        match *cell {
            [] => Some(0),
            [byte] => self.coding.knows(byte).then(|| self.coding.value(byte)),
            _ => parse_integer(cell)
                .and_then(|number| self.value_of_number(number))
                .or_else(|| {
                    let is_cell = |name: &String| name.as_bytes() == cell;
                    let rank = self
                        .names
                        .iter()
                        .position(is_cell)
                        .map(|index| index as u8 + 1);
                    rank.or_else(|| self.blanks.iter().any(is_cell).then_some(0))
                }),
        }
    }

    /// The value of a cell that is stored as an integer.
    #[inline]
    pub fn value_of_number(&self, number: i64) -> Option<u8> {
        let is_number = |name: &String| name.parse() == Ok(number);
        let index = match self.first_number {
            Some(first) => number
                .checked_sub(first)
                .and_then(|index| usize::try_from(index).ok()),
            None => self.names.iter().position(is_number),
        };
        match index {
            Some(index) if index < self.order() => Some(index as u8 + 1),
            _ => (number == 0 || self.blanks.iter().any(is_number)).then_some(0),
        }
    }

    /// Appends a grid as one line without its end: cell by cell, spaced if a name is longer than
    /// one character.
    pub fn write(&self, cells: &[u8], out: &mut Vec<u8>) {
        let blank = self.name(0);
        if self.is_bytewise() && blank.len() == 1 {
            return out.extend(cells.iter().map(|&value| self.coding.mark(value)));
        }
        let spaced = blank.chars().nth(1).is_some() || !self.has_one_character_symbols();
        for (index, &value) in cells.iter().enumerate() {
            if spaced && index > 0 {
                out.push(b' ');
            }
            out.extend(self.name(value).as_bytes());
        }
    }

    /// What `write` appends, as text.
    pub fn line(&self, cells: &[u8]) -> String {
        let mut line = Vec::new();
        self.write(cells, &mut line);
        String::from_utf8_lossy(&line).into_owned()
    }

    /// The same symbols, where a `0` is a fault unless it is one of them.
    pub fn without_zero_blank(mut self) -> Self {
        self.blanks.retain(|blank| blank != "0");
        self.coding = single_byte_coding(&self.names, &self.blanks);
        self
    }

    /// The same symbols, written with `.` for a blank.
    pub fn dotted(&self) -> Self {
        Self::new(self.names.clone(), None).unwrap_or_else(|_| self.clone())
    }

    /// The symbols in short, as in `1-9A-G` or `0..17`.
    pub fn summary(&self) -> String {
        if let (Some(first), false) = (self.first_number, self.is_bytewise()) {
            return format!("{first}..{}", self.name(self.order() as u8));
        }
        let marks: Vec<char> = self.names.concat().chars().collect();
        let runs = marks.chunk_by(|&left, &right| left as u32 + 1 == right as u32);
        runs.map(|run| match run {
            [first, _, .., last] => format!("{first}-{last}"),
            _ => run.iter().collect(),
        })
        .collect()
    }
}

/// Letters are read in either case, unless both cases are in use.
fn single_byte_coding(names: &[String], blanks: &[String]) -> Coding {
    let ranked = names
        .iter()
        .zip(1..=u8::MAX)
        .chain(blanks.iter().map(|blank| (blank, 0)));
    let mut pairs: Vec<(u8, u8)> = ranked
        .filter(|(name, _)| name.len() == 1)
        .map(|(name, value)| (name.as_bytes()[0], value))
        .collect();
    let letters = pairs
        .iter()
        .filter(|&&(byte, value)| value != 0 && byte.is_ascii_alphabetic());
    let other_case: Vec<_> = letters.map(|&(byte, value)| (byte ^ 0x20, value)).collect();
    if other_case.iter().all(|&(byte, _)| {
        pairs
            .iter()
            .all(|&(taken, value)| taken != byte || value == 0)
    }) {
        pairs.extend(other_case);
    }
    Coding::new(&pairs)
}

pub(crate) fn characters(marks: &[u8]) -> Vec<String> {
    marks
        .iter()
        .map(|&mark| char::from(mark).to_string())
        .collect()
}

pub(crate) fn numbers(first: i64, count: usize) -> Vec<String> {
    (0..count as i64)
        .map(|step| (first + step).to_string())
        .collect()
}

/// Reads `--symbols`: a range such as `2..10`, or one character a symbol.
pub(crate) fn parse_symbols(text: &str) -> Result<Vec<String>> {
    let wrong = |cause: &str| Err(Error::invalid(format!("--symbols {text:?} {cause}")));
    if let Some((first, last)) = text.split_once("..") {
        let (Ok(first), Ok(last)) = (first.parse::<i32>(), last.parse::<i32>()) else {
            return wrong("is no range of integers such as 2..10");
        };
        return match usize::try_from(i64::from(last) - i64::from(first) + 1) {
            Ok(count @ 1..=MAX_ORDER) => Ok(numbers(first.into(), count)),
            _ => wrong("must name 1 to 255 symbols"),
        };
    }
    let names: Vec<String> = text.chars().map(String::from).collect();
    if !(1..=MAX_ORDER).contains(&names.len()) {
        return wrong("must name 1 to 255 symbols");
    }
    if text
        .contains(|mark: char| mark.is_whitespace() || mark.is_control() || ".,;\"|".contains(mark))
    {
        return wrong("may not hold spaces or any of . , ; \" |");
    }
    match (1..names.len()).find(|&index| names[..index].contains(&names[index])) {
        Some(index) => wrong(&format!("has {} twice", names[index])),
        None => Ok(names),
    }
}

/// Reads a short integer, also as `5.0`, which is how a table with gaps stores it, and as
/// `5.000e+00`, which is how `numpy.savetxt` and, with `E`, spreadsheets do.
#[inline]
pub(crate) fn parse_integer(text: &[u8]) -> Option<i64> {
    // One digit or two, without a branch on which.
    if let (Some(first), Some(last), ..=2) = (text.first(), text.last(), text.len())
        && first.is_ascii_digit() & last.is_ascii_digit()
    {
        return Some(i64::from(
            (first - b'0') * 10 * (text.len() as u8 - 1) + (last - b'0'),
        ));
    }
    if let [.., b'e' | b'E', b'+', b'0', b'0'..=b'2'] = text {
        let number = str::from_utf8(text).ok()?.parse::<f64>().ok()?;
        return (number.fract() == 0.0).then_some(number as i64);
    }
    let text = text.strip_suffix(b".0").unwrap_or(text);
    let (sign, digits) = text
        .strip_prefix(b"-")
        .map_or((1, text), |digits| (-1, digits));
    let is_short_number = (1..=12).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    is_short_number.then(|| {
        sign * digits
            .iter()
            .fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alphabet(order: usize, symbols: &str, blank: Option<&str>) -> Alphabet {
        Alphabet::from_options(order, Some(symbols), blank).unwrap()
    }

    #[test]
    fn zero_is_blank_unless_it_is_a_symbol() {
        assert_eq!(alphabet(4, "1234", None).value_of(b"0"), Some(0));
        assert_eq!(alphabet(4, "0123", None).value_of(b"0"), Some(1));
        assert_eq!(alphabet(4, "0123", None).value_of(b"4"), None);
    }

    #[test]
    fn letters_fold_case_unless_both_cases_are_symbols() {
        assert_eq!(alphabet(4, "ABCD", None).value_of(b"c"), Some(3));
        assert_eq!(alphabet(4, "ABab", None).value_of(b"a"), Some(3));
        assert_eq!(alphabet(4, "ABCa", None).value_of(b"b"), None);
        assert_eq!(alphabet(4, "WXYZ", Some("x")).value_of(b"x"), Some(0));
    }

    #[test]
    fn a_range_reads_shifted_numbers() {
        let shifted = alphabet(9, "2..10", Some("1"));
        let values = [1, 2, 10, 11, -1].map(|number| shifted.value_of_number(number));
        assert_eq!(values, [Some(0), Some(1), Some(9), None, Some(0)]);
        assert_eq!(shifted.value_of(b"10.0"), Some(9));
        assert_eq!(shifted.summary(), "2..10");
    }

    #[test]
    fn writes_spaces_only_between_long_names() {
        let written = |alphabet: Alphabet| {
            let mut line = Vec::new();
            alphabet.write(&[2, 0, 1], &mut line);
            String::from_utf8(line).unwrap()
        };
        assert_eq!(written(alphabet(2, "AB", Some("_"))), "B_A");
        assert_eq!(written(alphabet(2, "αβ", None)), "β.α");
        assert_eq!(written(alphabet(2, "9..10", None)), "10 . 9");
    }

    #[test]
    fn contradictory_options_are_errors() {
        for (symbols, blank) in [
            ("1231", None),
            ("123", None),
            ("1234", Some("4")),
            ("4..1", None),
        ] {
            assert!(
                Alphabet::from_options(4, Some(symbols), blank).is_err(),
                "{symbols} {blank:?}"
            );
        }
    }
}
