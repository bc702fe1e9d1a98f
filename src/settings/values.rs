//! Reads the values of options from text, and spells them again.

use std::ffi::OsStr;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use super::{Added, Arity, ColumnChoice, Ignored, InputFormat, Match, Parts, Style};
use crate::finding::Code;
use crate::generate::{GenerateMode, clues_as_range};
use crate::grid::{Kind, NamedRules, Rule, Symmetry, parse_box};
use crate::rate::RatingRange;
use crate::simd::Backend;
use crate::support::error::{Error, Result};

/// A size, such as `64M`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Bytes(pub usize);

/// A number, or `all`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit(pub u64);

/// An order, or `mixed`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    Order(usize),
    Mixed,
}

/// What one piece of text can stand for.
pub(super) trait Value: Sized {
    fn parse(text: &OsStr) -> Result<Self>;

    /// None for the value that no text gives.
    fn text(&self) -> Option<String>;

    /// All of its spellings, if they are few.
    fn choices() -> Vec<&'static str> {
        Vec::new()
    }
}

/// The type of an option: a switch, or one, perhaps one, or many values.
pub(super) trait Field {
    const ARITY: Arity = Arity::One;

    fn set(&mut self, text: &OsStr) -> Result<()>;

    fn texts(&self) -> Vec<String>;

    fn choices() -> Vec<&'static str> {
        Vec::new()
    }
}

impl Field for bool {
    const ARITY: Arity = Arity::Switch;

    fn set(&mut self, _: &OsStr) -> Result<()> {
        *self = true;
        Ok(())
    }

    fn texts(&self) -> Vec<String> {
        Vec::from_iter(self.then(String::new))
    }
}

impl<T: Value> Field for T {
    fn set(&mut self, text: &OsStr) -> Result<()> {
        T::parse(text).map(|value| *self = value)
    }

    fn texts(&self) -> Vec<String> {
        Vec::from_iter(self.text())
    }

    fn choices() -> Vec<&'static str> {
        <T as Value>::choices()
    }
}

impl<T: Value> Field for Option<T> {
    fn set(&mut self, text: &OsStr) -> Result<()> {
        T::parse(text).map(|value| *self = Some(value))
    }

    fn texts(&self) -> Vec<String> {
        self.iter().filter_map(T::text).collect()
    }

    fn choices() -> Vec<&'static str> {
        <T as Value>::choices()
    }
}

impl<T: Value> Field for Vec<T> {
    const ARITY: Arity = Arity::Many;

    fn set(&mut self, text: &OsStr) -> Result<()> {
        if <T as Value>::choices().is_empty() {
            return T::parse(text).map(|value| self.push(value));
        }
        names(text)?.try_for_each(|name| T::parse(name.as_ref()).map(|value| self.push(value)))
    }

    fn texts(&self) -> Vec<String> {
        self.iter().filter_map(T::text).collect()
    }

    fn choices() -> Vec<&'static str> {
        <T as Value>::choices()
    }
}

impl Field for Ignored {
    const ARITY: Arity = Arity::Many;

    fn set(&mut self, text: &OsStr) -> Result<()> {
        for name in names(text)? {
            match (name.parse::<Code>(), name.parse()) {
                (Ok(code), _) => self.findings |= code.into(),
                (_, Ok(code)) => self.warnings.push(code),
                _ => {
                    let known = format!("one of {}", Self::choices().join(", "));
                    return Err(expected(&known, name));
                }
            }
        }
        Ok(())
    }

    fn texts(&self) -> Vec<String> {
        self.names().into_iter().map(String::from).collect()
    }

    fn choices() -> Vec<&'static str> {
        Self::all().names()
    }
}

impl Field for NamedRules {
    const ARITY: Arity = Arity::Many;

    fn set(&mut self, text: &OsStr) -> Result<()> {
        names(text)?.try_for_each(|name| name.parse().map(|rule| self.insert(rule)))
    }

    fn texts(&self) -> Vec<String> {
        self.iter().map(|rule| rule.to_string()).collect()
    }

    fn choices() -> Vec<&'static str> {
        Rule::ALL.iter().map(|rule| rule.name()).collect()
    }
}

impl Value for PathBuf {
    fn parse(text: &OsStr) -> Result<Self> {
        match text.is_empty() {
            true => Err(expected("a path", "")),
            false => Ok(text.into()),
        }
    }

    fn text(&self) -> Option<String> {
        Some(self.display().to_string())
    }
}

impl Value for ColumnChoice {
    fn parse(text: &OsStr) -> Result<Self> {
        utf8(text).map(Self::from)
    }

    fn text(&self) -> Option<String> {
        (*self != Self::Detect).then(|| self.name().unwrap_or("none").to_owned())
    }
}

/// Implements [`Value`] for enums of names, and for types with functions that read and spell them.
macro_rules! values {
    ($($enum:ty),+; $($type:ty => $parse:expr, $spell:expr;)+) => {
        $(impl Value for $enum {
            fn parse(text: &OsStr) -> Result<Self> {
                utf8(text)?.parse()
            }

            fn text(&self) -> Option<String> {
                Some(self.to_string())
            }

            fn choices() -> Vec<&'static str> {
                Self::SPELLINGS.to_vec()
            }
        })+
        $(impl Value for $type {
            fn parse(text: &OsStr) -> Result<Self> {
                utf8(text).and_then($parse)
            }

            fn text(&self) -> Option<String> {
                Some(self).map($spell)
            }
        })+
    };
}

values! {
    Added, GenerateMode, InputFormat, Kind, Match, Style, Symmetry;
    String => |text| Ok(text.into()), Self::clone;
    usize => whole_number, Self::to_string;
    u64 => whole_number, Self::to_string;
    f64 => |text| text.parse().map_err(|_| expected("a number", text)), Self::to_string;
    (usize, usize) => parse_box, |(rows, columns)| format!("{rows}x{columns}");
    RangeInclusive<usize> => parse_clues, clues_as_range;
    RatingRange => parse_ratings, |ratings| ratings.as_range();
    Backend => str::parse, Self::to_string;
    Parts => str::parse, Self::to_string;
    Size => |text| match text {
        "mixed" => Ok(Size::Mixed),
        _ => (text.parse().map(Size::Order)).map_err(|_| expected("a whole number or `mixed`", text)),
    }, |size| match size {
        Size::Order(order) => order.to_string(),
        Size::Mixed => "mixed".to_owned(),
    };
    Bytes => |text| parse_size(text).map(Bytes), |bytes| bytes.0.to_string();
    Limit => |text| parse_max_findings(text).map(Limit), |limit| match limit.0 {
        u64::MAX => "all".to_owned(),
        count => count.to_string(),
    };
}

fn expected(what: &str, text: &str) -> Error {
    Error::invalid(format!("expected {what}, not {text:?}"))
}

fn utf8(text: &OsStr) -> Result<&str> {
    (text.to_str()).ok_or_else(|| expected("UTF-8", &text.to_string_lossy()))
}

/// Fixed names have no commas, so one text may list several: `clues, rating`.
fn names(text: &OsStr) -> Result<impl Iterator<Item = &str>> {
    Ok(utf8(text)?.split(',').map(str::trim))
}

fn whole_number<T: FromStr>(text: &str) -> Result<T> {
    (text.parse()).map_err(|_| expected("a whole number from 0", text))
}

/// `N`, or `MIN..MAX` with both ends included. Either end may be left out.
fn parse_range<T: FromStr + PartialOrd>(
    text: &str,
    lowest: T,
    highest: T,
) -> Option<RangeInclusive<T>> {
    let end = |end: &str, open| match end.is_empty() && !text.is_empty() {
        true => Some(open),
        false => end.trim().parse().ok(),
    };
    let (least, most) = text
        .split_once("..=")
        .or_else(|| text.split_once(".."))
        .unwrap_or((text, text));
    Some(end(least, lowest)?..=end(most, highest)?).filter(|range| !range.is_empty())
}

fn parse_clues(text: &str) -> Result<RangeInclusive<usize>> {
    parse_range(text, 0, usize::MAX).ok_or_else(|| {
        Error::invalid(format!(
            "{text:?} is no number of clues; write a number, or a range from low to high such as 25..30"
        ))
    })
}

fn parse_ratings(text: &str) -> Result<RatingRange> {
    let range = parse_range(text, 0.0, f64::INFINITY).map(RatingRange::from);
    range.ok_or_else(|| {
        expected(
            "a rating, or a range from low to high such as 6.5..9.0",
            text,
        )
    })
}

fn parse_max_findings(text: &str) -> Result<u64> {
    match text {
        "all" => Ok(u64::MAX),
        _ => text
            .parse()
            .map_err(|_| Error::invalid(format!("{text:?} is neither a number nor `all`"))),
    }
}

/// Bytes, or a number with K, M, G or T, which are powers of 1,024.
fn parse_size(text: &str) -> Result<usize> {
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
    }
}
