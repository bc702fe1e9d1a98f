//! A step in words.
//!
//! ```text
//! 1.2 hidden single in a box (5 in box 1): r1c2=5
//! 4.2 XY-wing (r1c1, r1c5, r3c2): r3c4≠7, r3c6≠7
//! 6.6 X-chain: r1c2≠5. If r1c2=5, then r1c7≠5, r3c7=5, r3c4≠5, r3c1=5, r1c2≠5.
//! + 6.6 X-chain: ...          found on the same position as the step above
//! ```

use super::board::{Constraint, Fact};
use super::search::{Branch, Deduction};
use crate::grid::{Alphabet, Shape};

/// Writes with a puzzle's own symbols.
pub(super) struct Wording<'a>(pub &'a Alphabet);

impl Wording<'_> {
    pub fn step(&self, step: &Deduction) -> String {
        let mark = if step.is_further { "+ " } else { "" };
        let mut facts = step.facts.clone();
        facts.sort_by_key(|fact| fact.index());
        let (name, facts) = (
            format!("{mark}{} {}", step.rating, step.technique),
            list(facts.iter().map(|&fact| self.fact(fact))),
        );
        if step.proof.is_empty() {
            return format!(
                "{name} ({}): {facts}",
                list(step.base.iter().map(|&one| self.constraint(one)))
            );
        }
        let proof = String::from_iter(step.proof.iter().map(|branch| self.branch(branch)));
        match &step.proof[..] {
            [one, other] if one[0] == other[0] => {
                format!("{name}: {facts}.{proof} That is a contradiction.")
            }
            _ => format!("{name}: {facts}.{proof}"),
        }
    }

    fn branch(&self, branch: &Branch) -> String {
        // An assumption may be its own end.
        let results = branch.iter().skip(usize::from(branch.len() > 1));
        let results = results.map(|&(fact, inner)| match inner {
            Some(technique) => format!("{} by {technique}", self.fact(fact)),
            None => self.fact(fact),
        });
        format!(" If {}, then {}.", self.fact(branch[0].0), list(results))
    }

    fn fact(&self, fact: Fact) -> String {
        let (candidate, sign) = (fact.candidate(), if fact.is_on() { '=' } else { '≠' });
        format!(
            "{}{sign}{}",
            Shape::CLASSIC.cell(candidate.cell()),
            self.digit(candidate.digit())
        )
    }

    fn constraint(&self, constraint: Constraint) -> String {
        let Some((unit, digit)) = constraint.as_unit() else {
            return Shape::CLASSIC.cell(constraint.index()).to_string();
        };
        let sort = ["box", "row", "column"][unit / 9];
        format!("{} in {sort} {}", self.digit(digit), unit % 9 + 1)
    }

    fn digit(&self, digit: usize) -> &str {
        self.0.name(digit as u8 + 1)
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}
