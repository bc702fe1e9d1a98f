//! A step in words.
//!
//! ```text
//! 1.2 hidden single in a box (5 in box 1): r1c2=5
//! 4.2 XY-wing (r1c1, r1c5, r3c2): r3c4≠7, r3c6≠7
//! 6.6 X-chain: r1c2≠5. If r1c2=5, then r1c7≠5, r3c7=5, r3c4≠5, r3c1=5, r1c2≠5.
//! ```

use std::fmt::{Display, Formatter, Result};

use super::board::{Constraint, Fact};
use super::search::Deduction;

impl Display for Deduction {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        write!(out, "{} {}", self.rating, self.technique)?;
        if self.proof.is_empty() {
            write!(out, " ({})", list(&self.base))?;
        }
        write!(out, ": {}", list(&self.facts))?;
        for branch in &self.proof {
            let mut facts = branch.iter().map(|(fact, inner)| match inner {
                Some(technique) => format!("{fact} by {technique}"),
                None => fact.to_string(),
            });
            write!(out, ". If {}", facts.next().unwrap_or_default())?;
            match facts.len() {
                0 => write!(out, ", then it is so")?,
                _ => write!(out, ", then {}", list(facts))?,
            }
        }
        write!(out, "{}", if self.proof.is_empty() { "" } else { "." })
    }
}

fn list(items: impl IntoIterator<Item: Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}

fn cell(index: usize) -> impl Display {
    crate::grid::Shape::CLASSIC.cell(index)
}

impl Display for Fact {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let (candidate, sign) = (self.candidate(), if self.is_on() { '=' } else { '≠' });
        write!(
            out,
            "{}{sign}{}",
            cell(candidate.cell()),
            candidate.digit() + 1
        )
    }
}

impl Display for Constraint {
    fn fmt(&self, out: &mut Formatter<'_>) -> Result {
        let Some((unit, digit)) = self.as_unit() else {
            return cell(self.index()).fmt(out);
        };
        let sort = ["box", "row", "column"][unit / 9];
        write!(out, "{} in {sort} {}", digit + 1, unit % 9 + 1)
    }
}
