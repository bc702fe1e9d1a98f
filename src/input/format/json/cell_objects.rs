//! Boards that have an object for each cell: `[[{"value": 5, "given": true}, {}, ...], ...]`.

use super::members::{members, name_of};
use super::syntax::content;
use crate::grid::{parse_integer, square_side, squarest_box_rows};
use crate::input::limits::MAX_RECORD_BYTES;
use crate::input::schema::MIN_CELLS;
use crate::input::schema::names::is_among;

// Keys, in any letter case and without `_`.
const VALUES: &str = "value val v digit number num";
const SOLUTIONS: &str = "solution answer correct correctvalue solutionvalue";
const GIVEN: &str = "given isgiven fixed isfixed initial isinitial locked islocked readonly isreadonly original isoriginal \
    prefilled isprefilled clue isclue preset ispreset";
const OPEN: &str = "editable iseditable";
const ROWS: &str = "row r y rowindex";
const COLUMNS: &str = "col column c x colindex columnindex";
/// In the order of [`Cell::rules`].
const RULES: [&str; 4] = [
    "region regionid",
    "cage cageid",
    "cagesum sum",
    "givenpencilmarks",
];

/// `"12"`, or `null`. A longer value is no cell.
const MAX_VALUE: usize = 6;

const BLANK: &[u8] = b"null";

struct Cell<'a> {
    value: Option<&'a [u8]>,
    solution: Option<&'a [u8]>,
    is_given: Option<bool>,
    place: [Option<i64>; 2],
    /// Its region, its cage, that cage's sum, and its pencil marks.
    rules: [Option<&'a [u8]>; 4],
    is_empty: bool,
}

/// Each grid is a list of rows, in JSON.
pub(super) struct Board {
    pub puzzle: Vec<u8>,
    pub solution: Option<Vec<u8>>,
    /// With what a player has filled in, unless that is the solution or nothing.
    pub entries: Option<Vec<u8>>,
    /// The cells' rules, as further members of an object: each key and value.
    pub rules: Vec<(&'static str, Vec<u8>)>,
}

impl Board {
    pub fn read(list: &[u8]) -> Option<Self> {
        Self::read_flagged(list, false)
    }

    /// With `is_flagged`, only a value that says so is a clue, even if none does.
    pub fn read_flagged(list: &[u8], is_flagged: bool) -> Option<Self> {
        let start = list
            .iter()
            .position(|byte| !b"[ \t\r\n,nul".contains(byte))?;
        if list[start] != b'{' || list.len() > MAX_RECORD_BYTES {
            return None;
        }
        let is_nested = list[1..].trim_ascii_start().starts_with(b"[");
        let mut rows = match is_nested {
            true => members(list)
                .map(|row| read_row(row.value))
                .collect::<Option<_>>()?,
            false => vec![read_row(list)?],
        };
        let cells = || rows.iter().flatten();
        // A killer may have no value at all.
        let is_square = is_nested && cells().count() == rows.len().pow(2);
        let is_cell = |cell: &Cell<'_>| {
            cell.value.is_some() || (is_square && (cell.is_empty || cell.rules != [None; 4]))
        };
        if cells().count() < MIN_CELLS || !cells().any(is_cell) {
            return None;
        }
        if cells().all(|cell| cell.place.iter().all(Option::is_some)) {
            rows = by_place(rows.into_iter().flatten().collect())?;
        } else if !is_nested && cells().any(|cell| cell.place[0].is_some()) {
            return None;
        }
        Some(Self::of_rows(&rows, is_flagged))
    }

    fn of_rows(rows: &[Vec<Cell<'_>>], is_flagged: bool) -> Self {
        let cells = || rows.iter().flatten();
        // Some programs write a flag only where it is true.
        let is_given = |cell: &Cell<'_>, default| cell.is_given.unwrap_or(default);
        let default = !is_flagged && cells().all(|cell| cell.is_given != Some(true));
        let puzzle = write(rows, |cell| cell.value.filter(|_| is_given(cell, default)));
        let has_entries = cells().any(|cell| !is_given(cell, default) && cell.is_filled());
        let mut entries = has_entries.then(|| write(rows, |cell| cell.value));
        let solution = match cells().any(|cell| cell.solution.is_some()) {
            true => Some(write(rows, |cell| cell.solution.or(cell.value))),
            false => entries.take_if(|_| cells().all(Cell::is_filled)),
        };
        Self {
            puzzle,
            entries: entries.filter(|entries| Some(entries) != solution.as_ref()),
            solution,
            rules: rules(rows, |cell| cell.is_filled() && is_given(cell, default)),
        }
    }
}

impl<'a> Cell<'a> {
    fn read(object: &'a [u8]) -> Option<Self> {
        let mut cell = Self {
            value: None,
            solution: None,
            is_given: None,
            place: [None; 2],
            rules: [None; 4],
            is_empty: object.starts_with(b"{") && members(object).next().is_none(),
        };
        if !object.starts_with(b"{") {
            return (object == BLANK).then_some(cell);
        }
        for member in members(object) {
            let (key, value) = (name_of(member.key).replace('_', ""), member.value);
            let is_flag = matches!(value, b"true" | b"false" | b"1" | b"0");
            match () {
                () if !member.is_sound => return None,
                () if is_among(VALUES, &key) => {
                    cell.value = Some(Some(value).filter(|value| value.len() <= MAX_VALUE)?)
                }
                () if is_among(GIVEN, &key) && is_flag => {
                    cell.is_given = Some(matches!(value, b"true" | b"1"))
                }
                () if is_among(OPEN, &key) && is_flag => {
                    cell.is_given = Some(matches!(value, b"false" | b"0"))
                }
                () if is_among(SOLUTIONS, &key) && !matches!(value, b"true" | b"false") => {
                    cell.solution = Some(Some(value).filter(|value| value.len() <= MAX_VALUE)?);
                }
                () if is_among(ROWS, &key) => cell.place[0] = parse_integer(&content(value)),
                () if is_among(COLUMNS, &key) => cell.place[1] = parse_integer(&content(value)),
                () => {
                    let own = cell
                        .rules
                        .iter_mut()
                        .zip(RULES)
                        .find(|(_, keys)| is_among(keys, &key));
                    own.into_iter().for_each(|(own, _)| *own = Some(value));
                }
            }
        }
        Some(cell)
    }

    fn is_filled(&self) -> bool {
        self.value.is_some_and(|value| {
            !matches!(&*content(value), b"null" | b"" | b"0" | b"." | b"-1" | b" ")
        })
    }
}

fn rules<'a>(
    rows: &[Vec<Cell<'a>>],
    is_clue: impl Fn(&Cell<'a>) -> bool,
) -> Vec<(&'static str, Vec<u8>)> {
    let (cells, mut rules) = (|| rows.iter().flatten(), Vec::new());
    let own = |cell: &Cell<'a>, rule: usize| {
        cell.rules[rule].filter(|value| !matches!(*value, BLANK | b"[]"))
    };
    let has = |rule| cells().any(|cell| own(cell, rule).is_some());
    let list = |items: Vec<&[u8]>| [b"[", &items.join(&b',')[..], b"]"].concat();
    if cells().any(|cell| cell.rules[0] == Some(BLANK)) && has(0) {
        rules.push(("@unchecked", b"\"cells outside all regions\"".to_vec()));
    } else if has(0) {
        // f-puzzles gives a region only where it is not the cell's box.
        let order = cells().count().isqrt();
        let height = squarest_box_rows(order).unwrap_or(1);
        let boxes = (0..cells().count()).map(|cell| {
            (cell / order / height * height + cell % order / (order / height)).to_string()
        });
        let boxes = Vec::from_iter(boxes);
        let regions = cells()
            .zip(&boxes)
            .map(|(cell, usual)| own(cell, 0).unwrap_or(usual.as_bytes()));
        rules.push(("@regions", list(regions.collect())));
    }
    if has(1) && has(2) {
        let sum = |cell| Some([b"\"", &*content(own(cell, 1)?), b"\":", own(cell, 2)?].concat());
        let sums = Vec::from_iter(cells().filter_map(sum)).join(&b',');
        rules.push((
            "@cages",
            list(cells().map(|cell| own(cell, 1).unwrap_or(BLANK)).collect()),
        ));
        rules.push(("@sums", [b"{", &sums[..], b"}"].concat()));
    } else if has(1) || has(2) {
        rules.push(("@cages", b"true".to_vec()));
    }
    if has(3) {
        let marks = cells().map(|cell| own(cell, 3).filter(|_| !is_clue(cell)).unwrap_or(BLANK));
        rules.push(("@marks", list(marks.collect())));
    }
    rules
}

fn read_row(list: &[u8]) -> Option<Vec<Cell<'_>>> {
    list.starts_with(b"[").then_some(())?;
    members(list).map(|item| Cell::read(item.value)).collect()
}

/// `None` unless each place has one cell. A list of clues or moves does not say what the order is.
fn by_place(mut cells: Vec<Cell<'_>>) -> Option<Vec<Vec<Cell<'_>>>> {
    let order = square_side(cells.len())?;
    cells.sort_by_key(|cell| cell.place);
    let base = cells[0].place[0].filter(|base| (0..=1).contains(base))?;
    let places = (0..cells.len())
        .map(|index| [index / order, index % order].map(|place| Some(base + place as i64)));
    cells
        .iter()
        .map(|cell| cell.place)
        .eq(places)
        .then_some(())?;
    let mut cells = cells.into_iter();
    Some(
        (0..order)
            .map(|_| cells.by_ref().take(order).collect())
            .collect(),
    )
}

fn write<'a>(rows: &[Vec<Cell<'a>>], value: impl Fn(&Cell<'a>) -> Option<&'a [u8]>) -> Vec<u8> {
    let list = |items: Vec<&[u8]>| [b"[", &items.join(&b',')[..], b"]"].concat();
    let row = |cells: &Vec<Cell<'a>>| {
        list(
            cells
                .iter()
                .map(|cell| value(cell).unwrap_or(BLANK))
                .collect(),
        )
    };
    let rows: Vec<_> = rows.iter().map(row).collect();
    list(rows.iter().map(Vec::as_slice).collect())
}
