//! Solutions that stand beside their puzzles in a bank, rather than in a record with them.
//!
//! ```text
//! {"easy": P, "easySolution": S}             by label
//! {"easy": P, "hard": P, "solution": S}      one for all
//! {"puzzles": [P, P], "solutions": [S, S]}   by position, or by key
//! ```

use std::collections::HashMap;

use super::keys;
use super::members::{is_container, members};
use super::selector::Step;
use super::survey::{Entry, Kind, MemberRole, Place, Surveyor};

/// A field for a record, or for the records of a bank.
#[derive(Clone)]
pub(super) struct Partner {
    pub name: String,
    pub value: Vec<u8>,
}

/// One member of an object.
#[derive(Clone)]
struct Neighbour {
    key: String,
    /// None if it goes with all puzzles.
    label: Option<String>,
    partner: Partner,
}

#[derive(Clone, Default)]
pub(super) struct Partners {
    neighbours: Vec<Neighbour>,
    /// From the containers around this one.
    shared: Vec<Partner>,
    /// The same, for one member each. They are taken out as they are used.
    parallel: Vec<(String, HashMap<Step, Vec<u8>>)>,
}

impl Partners {
    /// For a container that these go with.
    pub fn new(partners: Vec<Partner>, surveyor: &Surveyor) -> Self {
        let is_shared = |Partner { value, .. }: &Partner| {
            !is_container(value) || surveyor.survey(value, Place::ROOT).kind == Kind::Grid
        };
        let (shared, parallel): (Vec<_>, Vec<_>) = partners.into_iter().partition(is_shared);
        let by_member = |Partner { name, value }| {
            let values =
                members(&value).map(|member| (Step::of(member.key), member.value.to_vec()));
            (name, values.collect())
        };
        Self {
            neighbours: Vec::new(),
            shared,
            parallel: parallel.into_iter().map(by_member).collect(),
        }
    }

    /// Finds those among an object's own members.
    pub fn add_neighbours(&mut self, entries: &[Entry<'_>]) {
        let of_role = |role| entries.iter().filter(move |entry| entry.role == role);
        let puzzles: Vec<_> = of_role(MemberRole::Puzzles).collect();
        let mut add = |entry: &Entry<'_>, name, label| {
            let partner = Partner {
                name,
                value: entry.member.value.to_vec(),
            };
            self.neighbours.push(Neighbour {
                key: entry.name.clone(),
                label,
                partner,
            });
        };
        if let [first, second] = puzzles[..]
            && let Some(solutions) =
                unnamed_solutions(first, second).or(unnamed_solutions(second, first))
        {
            add(solutions, "solution".to_owned(), None);
        }
        // Records in two lists may be in different orders, and go together by id.
        let can_pair = |entry: &&Entry<'_>| {
            entry.member.is_sound && (entry.survey.is_bare || !entry.survey.has_grids())
        };
        let mut labels = None;
        for entry in of_role(MemberRole::Solutions).filter(can_pair) {
            let labels: &Vec<_> = labels.get_or_insert_with(|| {
                puzzles
                    .iter()
                    .map(|entry| keys::label(&entry.name))
                    .collect()
            });
            let (name, label) = (
                keys::solution_name(&entry.name).unwrap_or_default(),
                keys::label(&entry.name),
            );
            match puzzles.len() {
                _ if labels.contains(&label) => add(entry, name, Some(label)),
                1 => add(entry, name, None),
                2.. if label.is_empty() && entry.survey.kind != Kind::Bank => {
                    add(entry, name, None)
                }
                _ => {}
            }
        }
    }

    pub fn is_neighbour(&self, key: &str) -> bool {
        self.neighbours.iter().any(|neighbour| neighbour.key == key)
    }

    pub fn is_empty(&self) -> bool {
        self.neighbours.is_empty() && self.shared.is_empty() && self.parallel.is_empty()
    }

    /// Those of one member, the nearest first.
    pub fn take(&mut self, step: &Step, key: &str) -> Vec<Partner> {
        let label = (!self.neighbours.is_empty()).then(|| keys::label(key));
        let near = |label: Option<String>| {
            self.neighbours
                .iter()
                .filter(move |neighbour| neighbour.label == label)
        };
        let neighbours = near(label)
            .chain(near(None))
            .map(|neighbour| neighbour.partner.clone());
        let parallel = self.parallel.iter_mut().filter_map(|(name, values)| {
            Some(Partner {
                name: name.clone(),
                value: values.remove(step)?,
            })
        });
        let mut all = Vec::<Partner>::new();
        for mut partner in neighbours
            .chain(parallel)
            .chain(self.shared.iter().cloned())
        {
            // A second one keeps a field, so that it is judged.
            while all.iter().any(|other| other.name == partner.name) {
                partner.name.push('+');
            }
            all.push(partner);
        }
        all
    }

    /// Whether solutions are left that no puzzle has taken.
    pub fn has_surplus(&self) -> bool {
        self.parallel.iter().any(|(_, values)| !values.is_empty())
    }
}

/// Two columns whose names are not known, as pandas writes them.
fn unnamed_solutions<'e, 'a>(puzzles: &Entry<'_>, other: &'e Entry<'a>) -> Option<&'e Entry<'a>> {
    let is_column = |entry: &Entry<'_>| {
        entry.survey.kind == Kind::Bank && entry.survey.is_bare && entry.member.is_sound
    };
    let count = |entry: &Entry<'_>| members(entry.member.value).count();
    (is_column(puzzles)
        && is_column(other)
        && !puzzles.survey.is_full
        && other.survey.is_full
        && !keys::are_alike(&puzzles.name, &other.name)
        && count(puzzles) == count(other))
    .then_some(other)
}
