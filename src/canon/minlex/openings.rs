//! The first two rows of a full grid's minlex form, by table.
//!
//! Every row of a full grid reads `123456789` under every one of the 1,296 column orders, so a
//! search by rows would start with 23,328 candidates. But two rows of a band only matter as a
//! *link*: the permutation that takes each column to the one where the first row holds the symbol
//! that the second row has here. There are 12,096 links, and reordering columns conjugates them.
//! The table gives each link's smallest conjugate, and every column order that reaches it.

use std::sync::OnceLock;

use hashbrown::HashMap;

use super::nibbles::Nibbles;

pub(super) struct Openings {
    by_link: HashMap<Nibbles, Opening>,
    column_orders: Vec<Nibbles>,
}

/// The best that one pair of rows can do.
#[derive(Clone, Copy)]
struct Opening {
    rank: u16,
    start: u16,
    count: u16,
}

impl Openings {
    pub fn get<const H: usize, const W: usize>() -> &'static Self {
        static TABLES: [OnceLock<Openings>; 4] = [const { OnceLock::new() }; 4];
        TABLES[(H - 2) * 2 + W - 2].get_or_init(|| Self::new(H * W, W))
    }

    fn new(order: usize, width: usize) -> Self {
        let stack = |column: usize| column / width;
        let column_orders = permutations(order, &|before, column| {
            before.len() % width == 0
                || before.last().map(|&last| stack(last)) == Some(stack(column))
        });
        let links = permutations(order, &|before, column| {
            stack(before.len()) != stack(column)
        });
        let mut table = Self {
            by_link: HashMap::with_capacity(links.len()),
            column_orders: Vec::new(),
        };
        // Links come in rising order, so the first of each class is its smallest.
        for (rank, link) in links.into_iter().enumerate() {
            if !table.by_link.contains_key(&link) {
                table.add_class(order, rank as u16, link, &column_orders);
            }
        }
        table
    }

    fn add_class(&mut self, order: usize, rank: u16, smallest: Nibbles, orders: &[Nibbles]) {
        let conjugate = |&columns: &Nibbles| {
            let mut link = [0; 9];
            for position in 0..order {
                link[columns.get(order, position)] =
                    columns.get(order, smallest.get(order, position));
            }
            (Nibbles::from_fn(order, |column| link[column]), columns)
        };
        let mut conjugates: Vec<_> = orders.iter().map(conjugate).collect();
        conjugates.sort_unstable();
        for same in conjugates.chunk_by(|a, b| a.0 == b.0) {
            let (start, count) = (self.column_orders.len() as u16, same.len() as u16);
            self.by_link
                .insert(same[0].0, Opening { rank, start, count });
            self.column_orders.extend(same.iter().map(|pair| pair.1));
        }
    }

    /// A rank that orders the best second rows, and the column orders that give this link its best.
    #[inline(always)]
    pub fn of(&self, link: Nibbles) -> (u16, &[Nibbles]) {
        let Opening { rank, start, count } = self.by_link[&link];
        (rank, &self.column_orders[start.into()..][..count.into()])
    }
}

/// In rising order, the permutations in which each value is `allowed` after those before it.
fn permutations(order: usize, allowed: &impl Fn(&[usize], usize) -> bool) -> Vec<Nibbles> {
    let (mut found, mut prefix) = (Vec::new(), Vec::new());
    let mut next = 0;
    loop {
        match (next..order).find(|&value| !prefix.contains(&value) && allowed(&prefix, value)) {
            Some(value) => {
                prefix.push(value);
                next = 0;
                if prefix.len() == order {
                    found.push(Nibbles::from_fn(order, |position| prefix[position]));
                }
            }
            None => match prefix.pop() {
                Some(last) => next = last + 1,
                None => return found,
            },
        }
    }
}
