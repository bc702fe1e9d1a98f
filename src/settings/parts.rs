//! The parts of a split, and shares.

use std::fmt;
use std::str::FromStr;

use crate::support::error::{Error, Result};

/// Each part's file is open throughout.
const MAX_PARTS: usize = 200;

/// Lets thirds be written as 0.333333.
const SLACK: f64 = 1e-5;

/// `train=0.8,test=0.2`. In this order, the parts lie side by side between 0 and 1.
#[derive(Clone, Debug)]
pub(crate) struct Parts(Vec<Part>);

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub name: String,
    pub share: f64,
    /// The sum of the shares up to its own.
    end: f64,
}

impl Parts {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Part> {
        self.0.iter()
    }

    /// The part in which a draw falls, taken as a fraction of 2^64.
    #[inline]
    pub fn of(&self, draw: u64) -> usize {
        let fraction = (draw >> 11) as f64 / (1_u64 << 53) as f64;
        self.0.iter().filter(|part| part.end <= fraction).count()
    }
}

impl FromStr for Parts {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut parts, mut end) = (Vec::<Part>::new(), 0.0);
        let refuse = |problem: String| Err(Error::invalid(problem));
        for part in text.split(',') {
            let Some((name, share)) = part.split_once('=') else {
                return refuse(format!(
                    "expected NAME=SHARE, as in train=0.8,test=0.2, not {part:?}"
                ));
            };
            let (name, share) = (name.trim().to_owned(), parse_share(share.trim())?);
            let is_plain = |mark: char| mark.is_alphanumeric() || "-_.".contains(mark);
            if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain) {
                return refuse(format!(
                    "{name:?} cannot be in a file's name; use letters, digits, -, _ and ."
                ));
            } else if parts
                .iter()
                .any(|other| other.name.eq_ignore_ascii_case(&name))
            {
                return refuse(format!("the part {name} is named twice"));
            } else if parts.len() == MAX_PARTS {
                return refuse(format!("there may be up to {MAX_PARTS} parts"));
            }
            end += share;
            parts.push(Part { name, share, end });
        }
        if (end - 1.0).abs() > SLACK {
            return refuse(format!(
                "the shares add up to {}, and must add up to 1",
                end as f32
            ));
        }
        // The last part with a share takes what rounding leaves.
        let last = parts.iter().rposition(|part| part.share > 0.0).unwrap_or(0);
        parts[last..].iter_mut().for_each(|part| part.end = 1.0);
        Ok(Self(parts))
    }
}

impl fmt::Display for Parts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self
            .iter()
            .map(|Part { name, share, .. }| format!("{name}={share}"));
        out.write_str(&Vec::from_iter(parts).join(","))
    }
}

/// From 0 to 1, or a percentage.
pub(crate) fn parse_share(text: &str) -> Result<f64> {
    let share = text.strip_suffix('%').map_or_else(
        || text.parse::<f64>(),
        |percent| format!("{percent}e-2").parse(),
    );
    share
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or_else(|| Error::invalid(format!("{text:?} is no share; write it as 0.95 or 95%")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_a_fraction_or_a_percentage() {
        assert_eq!(
            ["0.95", "95%", "95", "nan"].map(|text| parse_share(text).ok()),
            [Some(0.95), Some(0.95), None, None]
        );
    }

    #[test]
    fn every_draw_has_a_part_with_a_share() {
        let parts: Parts = "none=0, a=25%, b=0.749999, nothing=0".parse().unwrap();
        let draws = [0, (1 << 62) - 1, 1 << 62, u64::MAX];
        assert_eq!(draws.map(|draw| parts.of(draw)), [1, 1, 2, 2]);
    }

    #[test]
    fn wrong_parts_are_refused() {
        for text in [
            "",
            "a",
            "a=0.5",
            "a=0.6,b=0.6",
            "a=.5,A=.5",
            "../a=1",
            "=1",
            "a/b=1",
            "a=8,b=2",
        ] {
            assert!(text.parse::<Parts>().is_err(), "{text}");
        }
    }
}
