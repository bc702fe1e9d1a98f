//! Reads the values of options that are more than a number or a name.

use std::ops::RangeInclusive;

use crate::support::error::{Error, Result};

/// `N`, or `MIN..MAX` with both ends included. Either end may be left out.
pub(crate) fn parse_clues(text: &str) -> Result<RangeInclusive<usize>> {
    let end = |end: &str, open| {
        if end.is_empty() && !text.is_empty() {
            Ok(open)
        } else {
            end.trim().parse()
        }
    };
    let (least, most) = text
        .split_once("..=")
        .or_else(|| text.split_once(".."))
        .unwrap_or((text, text));
    match (end(least, 0), end(most, usize::MAX)) {
        (Ok(least), Ok(most)) if least <= most => Ok(least..=most),
        _ => Err(Error::invalid(format!(
            "{text:?} is no number of clues; write a number, or a range from low to high such as 25..30"
        ))),
    }
}

pub(crate) fn parse_max_findings(text: &str) -> Result<u64> {
    match text {
        "all" => Ok(u64::MAX),
        _ => text
            .parse()
            .map_err(|_| Error::invalid(format!("{text:?} is neither a number nor `all`"))),
    }
}

/// Bytes, or a number with K, M, G or T, which are powers of 1,024.
pub(crate) fn parse_size(text: &str) -> Result<usize> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.to_ascii_uppercase();
    let power = ["", "K", "M", "G", "T"]
        .iter()
        .position(|&known| known == unit.trim_end_matches("IB").trim_end_matches('B'));
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => {
            Ok((number * 1024_f64.powi(power as i32)) as usize)
        }
        _ => Err(Error::invalid(format!(
            "{text:?} is no size; write it as 64M or 2G"
        ))),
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
    fn reads_each_spelling_and_refuses_the_rest() {
        assert_eq!(
            ["17", "17..30", "30..17", "x"].map(|text| parse_clues(text).ok()),
            [Some(17..=17), Some(17..=30), None, None]
        );
        let sizes = ["100", "64M", "64MiB", "1.5kb", "0", "1X"].map(|text| parse_size(text).ok());
        assert_eq!(
            sizes,
            [
                Some(100),
                Some(64 << 20),
                Some(64 << 20),
                Some(1536),
                None,
                None
            ]
        );
        assert_eq!(
            ["0.95", "95%", "95", "nan"].map(|text| parse_share(text).ok()),
            [Some(0.95), Some(0.95), None, None]
        );
    }
}
