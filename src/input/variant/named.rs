//! The names of rules, as a field has them: `diagonal`, `Anti-Knight + Killer`, `["sudoku_x"]`.

use crate::grid::{NamedRules, PartKind, Rule, RuleSet};
use crate::input::text::is_among;

/// In lower case, and with `anti` or `non` joined to the next word.
const ALIASES: [(Rule, &str); 7] = [
    (Rule::Diagonal, "diagonal diagonals x"),
    (Rule::Windoku, "windoku hyper"),
    (Rule::Percent, "percent"),
    (Rule::Disjoint, "disjoint disjointgroups disjointsets"),
    (Rule::AntiKnight, "antiknight"),
    (Rule::AntiKing, "antiking"),
    (Rule::NonConsecutive, "nonconsecutive"),
];

/// The flags of lines like `clues|regions|H`: hyper, percent, colour. Elsewhere `H` may mean hard.
const LETTERS: [(Rule, &str); 3] = [
    (Rule::Windoku, "h"),
    (Rule::Percent, "p"),
    (Rule::Disjoint, "c"),
];

/// These need the record's own cages or regions.
const KILLER: &str = "killer";
const JIGSAW: &str = "jigsaw irregular squiggly";

/// Variants that are known, and not checked.
pub(super) const UNCHECKED: &str = "thermo thermos thermometer thermometers arrow arrows kropki sandwich sandwiches \
    inequality inequalities renban renbans whisper whispers palindrome palindromes littlekiller skyscraper skyscrapers \
    consecutive antidiagonal xv quadruple quadruples futoshiki kenken";

/// These may stand beside a name.
const FILLERS: &str = "sudoku classic standard normal and with rules groups puzzle";

/// The words of a field of rules that has none but the usual: `classic`, `Normal sudoku rules apply.`
const PLAIN_RULES: &str = "false no classic standard normal regular vanilla original basic plain sudoku rules apply \
    row rows column columns box boxes block blocks grid cell cells digit digits number numbers fill place each every \
    exactly once contains contain must the a an and with in into from to so that of";

#[derive(Debug, Default)]
pub(crate) struct Names {
    pub rules: NamedRules,
    needs: Vec<(PartKind, &'static str)>,
    /// The first known variant that is not checked.
    unchecked: Option<String>,
    /// Whether there are other words than names.
    pub has_others: bool,
}

impl Names {
    pub fn read(text: &[u8], has_letters: bool) -> Self {
        let (mut names, text) = (
            Self::default(),
            String::from_utf8_lossy(text).to_lowercase(),
        );
        let mut words = text
            .split(|mark: char| !mark.is_alphanumeric())
            .filter(|word| !word.is_empty());
        while let Some(word) = words.next() {
            let next = matches!(word, "anti" | "non" | "little")
                .then(|| words.next())
                .flatten();
            let joined = [word, next.unwrap_or_default()].concat();
            let word = (joined
                .strip_suffix("sudoku")
                .or(joined.strip_prefix("sudoku")))
            .unwrap_or(&joined);
            let mut known = ALIASES.iter().chain(LETTERS.iter().filter(|_| has_letters));
            let is_size = || {
                word.split_once('x')
                    .is_some_and(|(rows, _)| rows.parse::<u8>().is_ok())
            };
            match known.find(|(_, aliases)| is_among(aliases, word)) {
                Some(&(rule, _)) => names.rules.insert(rule),
                None if is_among(KILLER, word) => names
                    .needs
                    .push((PartKind::Cage, "killer, without its cages")),
                None if is_among(JIGSAW, word) => names
                    .needs
                    .push((PartKind::Region, "jigsaw, without its regions")),
                None if is_among(UNCHECKED, word) => {
                    _ = names.unchecked.get_or_insert_with(|| word.to_owned())
                }
                None => {
                    names.has_others |= !(word.is_empty() || is_among(FILLERS, word) || is_size())
                }
            }
        }
        names
    }

    pub fn mentions_variant(&self) -> bool {
        !self.rules.is_empty() || !self.needs.is_empty() || self.unchecked.is_some()
    }

    /// Whether the text is the names of variants, and nothing else.
    pub fn are_variants(&self) -> bool {
        self.mentions_variant() && !self.has_others
    }

    /// The first that a record with these cages and regions cannot be checked for.
    pub fn unchecked(&self, has: impl Fn(PartKind) -> bool) -> Option<&str> {
        let lacking = || {
            self.needs
                .iter()
                .find(|(kind, _)| !has(*kind))
                .map(|(_, name)| *name)
        };
        self.unchecked.as_deref().or_else(lacking)
    }

    /// Whether all that it mentions is among these rules.
    pub fn are_in(&self, rules: &RuleSet) -> bool {
        let is_in = |rule| {
            let mut own = RuleSet::new(rules.shape());
            own.add(rule).is_ok()
                && own
                    .parts()
                    .all(|part| rules.parts().any(|other| other == part))
        };
        self.unchecked(|kind| rules.has(kind)).is_none() && self.rules.iter().all(is_in)
    }
}

/// Whether a word names a variant, checked or not. `knight` is the last word of `anti-knight`.
pub(crate) fn is_rule_name(word: &str) -> bool {
    let aliases = ALIASES.iter().map(|&(_, aliases)| aliases);
    (aliases.chain([KILLER, JIGSAW, UNCHECKED, "knight king"])).any(|names| is_among(names, word))
}

pub(crate) fn is_no_rule(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let mut words = text
        .split(|mark: char| !mark.is_alphabetic())
        .filter(|word| !word.is_empty())
        .peekable();
    // `{"row": 1, "column": 2}` is a part of a rule.
    text == "0"
        || (words.peek().is_some()
            && !text.contains('{')
            && words.all(|word| is_among(PLAIN_RULES, word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_may_name_each_rule_as_the_option_does() {
        for &rule in Rule::ALL {
            let names = Names::read(rule.to_string().as_bytes(), false);
            assert!(names.are_variants(), "{rule}");
            assert_eq!(Vec::from_iter(names.rules.iter()), [rule]);
        }
    }
}
