//! Rewrites a record whose grids lie within a string of JSON, or in an object for each cell.
//!
//! ```text
//! {"game": "{\"board\": [{\"value\": 5}, {}, ...]}"}    ->    {"game": {"board": [[5, null, ...]]}}
//! ```

use super::cell_objects::Board;
use super::f_puzzles::FPuzzle;
use super::keys;
use super::members::{Member, is_container, members, name_of};
use super::survey::MAX_BANK_DEPTH;
use super::syntax::{Key, json_within};
use crate::input::schema::{Leftover, names};

#[derive(Default)]
pub(super) struct Unfolded {
    pub text: Vec<u8>,
    /// What the cells held besides the grids in `text`, by name.
    others: Vec<(&'static str, Vec<u8>)>,
    has_rules: bool,
}

impl Unfolded {
    /// The record must be sound.
    pub fn new(record: &[u8]) -> Self {
        let mut unfolded = Self::default();
        match unfold_string(record, Board::read) {
            Some(board) => {
                unfolded.text.extend(b"{\"puzzle\":");
                unfolded.write_board(board, Some("solution"), &[]);
                unfolded.text.push(b'}');
            }
            None => unfolded.write(record, 0),
        }
        unfolded
    }

    pub fn leftovers(&self) -> impl Iterator<Item = Leftover<'_>> {
        self.others.iter().map(|(name, text)| Leftover::Field {
            name,
            text,
            checked: Default::default(),
        })
    }

    fn write(&mut self, value: &[u8], depth: usize) {
        unfold_string(value, |value| {
            match is_container(value) && depth < MAX_BANK_DEPTH {
                true => self.write_members(value, depth),
                false => self.text.extend(value),
            }
        });
    }

    fn write_members(&mut self, container: &[u8], depth: usize) {
        let is_object = container[0] == b'{';
        let names = Vec::from_iter(
            members(container)
                .map(|member| name_of(member.key))
                .filter(|_| is_object),
        );
        let has_solution = names.iter().any(|name| keys::solution_name(name).is_some());
        let solution = is_object.then_some(if has_solution { "entries" } else { "solution" });
        let f_puzzle = is_object.then(|| FPuzzle::read(container)).flatten();
        let is_kept = |member: &Member<'_>| {
            f_puzzle
                .as_ref()
                .is_none_or(|own| !own.drops(&name_of(member.key)))
        };
        self.text.push(container[0]);
        for (index, member) in members(container).filter(is_kept).enumerate() {
            self.text.extend((index > 0).then_some(b','));
            if let Key::Name(name) = member.key {
                self.text.extend(name.iter().chain(b":"));
            }
            match unfold_string(member.value, |value| {
                Board::read_flagged(value, f_puzzle.is_some())
            }) {
                // Its flags only say which of the values are given.
                Some(board)
                    if has_solution && keys::solution_name(&name_of(member.key)).is_some() =>
                {
                    self.text
                        .extend(board.solution.or(board.entries).unwrap_or(board.puzzle))
                }
                Some(mut board) => {
                    let unchecked = f_puzzle
                        .as_ref()
                        .filter(|own| !own.unchecked.is_empty() && name_of(member.key) == "grid");
                    if let Some(own) = unchecked {
                        board.rules.retain(|(key, _)| *key != "@unchecked");
                        board.rules.push((
                            "@unchecked",
                            serde_json::Value::from(own.unchecked.join(", "))
                                .to_string()
                                .into(),
                        ));
                    }
                    self.write_board(board, solution, &names)
                }
                None => self.write(member.value, depth + 1),
            }
        }
        self.text.extend(container.last());
    }

    /// `solution` is the key that the board's own solution can have beside it, among these others.
    fn write_board(&mut self, board: Board, solution: Option<&str>, names: &[String]) {
        self.text.extend(board.puzzle);
        let mut add = |key: &'static str, as_key: Option<&str>, value: Vec<u8>| match as_key {
            Some(key) => self
                .text
                .extend([format!(",\"{key}\":").as_bytes(), &value].concat()),
            None => self.others.push((key, value)),
        };
        board
            .solution
            .into_iter()
            .for_each(|grid| add("solution", solution, grid));
        board
            .entries
            .into_iter()
            .for_each(|grid| add("entries", None, grid));
        // The record's own fields of rules come before those of its cells, and the first board's
        // before another's.
        let is_taken = |key: &str| {
            names.iter().any(|name| {
                names::as_rules(name)
                    .is_some_and(|role| role.is_single() && Some(role) == names::as_rules(key))
            })
        };
        let has_cages = is_taken("@cages");
        let is_first = !self.has_rules;
        self.has_rules |= !board.rules.is_empty();
        for (key, value) in board.rules.into_iter().filter(|_| is_first) {
            if !(is_taken(key) || has_cages && key == "@sums") {
                add(key, solution.and(Some(key)), value);
            }
        }
    }
}

fn unfold_string<T>(value: &[u8], read: impl FnOnce(&[u8]) -> T) -> T {
    read(json_within(value).as_deref().unwrap_or(value))
}
