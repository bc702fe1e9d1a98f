//! Boards that have an object for each cell: `[[{"value": 5, "given": true}, {}, ...], ...]`.

use super::members::{members, name_of};
use super::syntax::content;
use crate::grid::{parse_integer, square_side};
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
const RULES: &str = "cage cageid cagesum sum region regionid";

/// `"12"`, or `null`. A longer value is no cell.
const MAX_VALUE: usize = 6;

const BLANK: &[u8] = b"null";

struct Cell<'a> {
    value: Option<&'a [u8]>,
    solution: Option<&'a [u8]>,
    is_given: Option<bool>,
    place: [Option<i64>; 2],
    has_rules: bool,
}

/// Each grid is a list of rows, in JSON.
pub(super) struct Board {
    pub puzzle: Vec<u8>,
    pub solution: Option<Vec<u8>>,
    /// With what a player has filled in, unless that is the solution or nothing.
    pub entries: Option<Vec<u8>>,
    pub has_rules: bool,
}

impl Board {
    pub fn read(list: &[u8]) -> Option<Self> {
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
        if cells().count() < MIN_CELLS || cells().all(|cell| cell.value.is_none()) {
            return None;
        }
        if cells().all(|cell| cell.place.iter().all(Option::is_some)) {
            rows = by_place(rows.into_iter().flatten().collect())?;
        } else if !is_nested && cells().any(|cell| cell.place[0].is_some()) {
            return None;
        }
        Some(Self::of_rows(&rows))
    }

    fn of_rows(rows: &[Vec<Cell<'_>>]) -> Self {
        let cells = || rows.iter().flatten();
        // Some programs write a flag only where it is true.
        let is_given = |cell: &Cell<'_>, default| cell.is_given.unwrap_or(default);
        let default = cells().all(|cell| cell.is_given != Some(true));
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
            has_rules: cells().any(|cell| cell.has_rules),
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
            has_rules: false,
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
                () => cell.has_rules |= is_among(RULES, &key) && value != BLANK,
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
