//! Weights that tell entries apart where intercalates do not, at a far higher cost.
//!
//! The entries of two rows fall into chains, in which a column and a symbol are shared in turn. So
//! do those of two columns, and of two symbols. In a full square, every chain is a cycle.
//!
//! ```text
//! 1 2 3 4 5      a cycle of four entries in the first two columns,
//! 2 1 4 5 3      and one of six in the rest
//! ```

use super::MAX_ORDER;
use super::colouring::mix;
use super::square::Square;

const NONE: u16 = u16::MAX;

/// Adds to each entry's weight a hash of the length of each chain that it is in.
pub(super) fn add_weights(square: &mut Square) {
    let mut chain = Vec::with_capacity(2 * square.order);
    for axis in 0..3 {
        let lines = Lines::new(square, axis);
        for a in 0..square.order {
            for b in a + 1..square.order {
                let mut seen = 0_u32;
                for (point, &start) in lines.entries[a][0][..square.order].iter().enumerate() {
                    if start == NONE || seen >> point & 1 == 1 {
                        continue;
                    }
                    let is_cycle = lines.chain(square, [a, b], start, &mut chain);
                    // A lone entry would count only where it is in the first line.
                    if chain.len() == 1 {
                        continue;
                    }
                    let weight = mix(2 * chain.len() as u64 + u64::from(is_cycle)) as u32;
                    for &index in &chain {
                        let entry = &mut square.entries[usize::from(index)];
                        entry.weight = entry.weight.wrapping_add(weight);
                        seen |= 1 << entry.points[lines.others[0]];
                    }
                }
            }
        }
    }
}

/// The entries of each point of one axis.
struct Lines {
    others: [usize; 2],
    /// By line, by one of the other axes, and by the point on it: the index of the entry.
    entries: [[[u16; MAX_ORDER]; 2]; MAX_ORDER],
}

impl Lines {
    fn new(square: &Square, axis: usize) -> Self {
        let others = [(axis + 1) % 3, (axis + 2) % 3];
        let mut entries = [[[NONE; MAX_ORDER]; 2]; MAX_ORDER];
        for (index, entry) in (0..).zip(&square.entries) {
            let points = entry.points.map(usize::from);
            for (by_point, other) in entries[points[axis]].iter_mut().zip(others) {
                by_point[points[other]] = index;
            }
        }
        Self { others, entries }
    }

    /// Gathers the chain of an entry of the first line, and says whether it is a cycle.
    fn chain(&self, square: &Square, lines: [usize; 2], start: u16, chain: &mut Vec<u16>) -> bool {
        chain.clear();
        chain.push(start);
        for direction in 0..2 {
            let mut last = start;
            for step in 1.. {
                let shared = (step + direction) % 2;
                let point = square.entries[usize::from(last)].points[self.others[shared]];
                last = self.entries[lines[step % 2]][shared][usize::from(point)];
                match last {
                    NONE => break,
                    _ if last == start => return true,
                    _ => chain.push(last),
                }
            }
        }
        false
    }
}
