//! Rewrites a record whose grids lie within a string of JSON, or in an object for each cell.
//!
//! ```text
//! {"game": "{\"board\": [{\"value\": 5}, {}, ...]}"}    ->    {"game": {"board": [[5, null, ...]]}}
//! ```

use super::cell_objects::Board;
use super::keys;
use super::members::{is_container, members, name_of};
use super::survey::MAX_BANK_DEPTH;
use super::syntax::{Key, json_within};
use crate::input::schema::Leftover;

#[derive(Default)]
pub(super) struct Unfolded {
    pub text: Vec<u8>,
    /// What the cells held besides the grids in `text`, by name.
    others: Vec<(&'static str, Vec<u8>)>,
}

impl Unfolded {
    /// The record must be sound.
    pub fn new(record: &[u8]) -> Self {
        let mut unfolded = Self::default();
        match unfold_string(record, Board::read) {
            Some(board) => {
                unfolded.text.extend(b"{\"puzzle\":");
                unfolded.write_board(board, Some("solution"));
                unfolded.text.push(b'}');
            }
            None => unfolded.write(record, None, 0),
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

    /// `solution` is the key that a board's own solution can have beside it.
    fn write(&mut self, value: &[u8], solution: Option<&str>, depth: usize) {
        unfold_string(value, |value| match Board::read(value) {
            Some(board) => self.write_board(board, solution),
            None if is_container(value) && depth < MAX_BANK_DEPTH => {
                self.write_members(value, depth)
            }
            None => self.text.extend(value),
        });
    }

    fn write_members(&mut self, container: &[u8], depth: usize) {
        let is_object = container[0] == b'{';
        let has_solution = is_object
            && members(container).any(|member| keys::solution_name(&name_of(member.key)).is_some());
        let solution = is_object.then_some(if has_solution { "entries" } else { "solution" });
        self.text.push(container[0]);
        for (index, member) in members(container).enumerate() {
            self.text.extend((index > 0).then_some(b','));
            if let Key::Name(name) = member.key {
                self.text.extend(name.iter().chain(b":"));
            }
            let is_solution = has_solution && keys::solution_name(&name_of(member.key)).is_some();
            match is_solution.then(|| Board::read(member.value)).flatten() {
                // Its flags only say which of the values are given.
                Some(board) => self
                    .text
                    .extend(board.solution.or(board.entries).unwrap_or(board.puzzle)),
                None => self.write(member.value, solution, depth + 1),
            }
        }
        self.text.extend(container.last());
    }

    fn write_board(&mut self, board: Board, solution: Option<&str>) {
        self.text.extend(board.puzzle);
        match (board.solution, solution) {
            (Some(grid), Some(key)) => self
                .text
                .extend([format!(",\"{key}\":").as_bytes(), &grid].concat()),
            (grid, _) => self.others.extend(grid.map(|grid| ("solution", grid))),
        }
        self.others
            .extend(board.entries.map(|grid| ("entries", grid)));
        self.others
            .extend(board.has_rules.then(|| ("cages", b"true".to_vec())));
    }
}

fn unfold_string<T>(value: &[u8], read: impl FnOnce(&[u8]) -> T) -> T {
    read(json_within(value).as_deref().unwrap_or(value))
}
