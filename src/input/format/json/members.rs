//! The values within a list or an object that may be broken or cut off.

use super::recovery::Recovery;
use super::syntax::{Fault, Key, Scanner, content};
use crate::input::limits::SAMPLE_RECORDS;
use crate::support::escape::text_of;

#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub key: Key<'a>,
    /// As far as it goes.
    pub value: &'a [u8],
    pub is_sound: bool,
}

/// Empty for an item of a list.
pub(super) fn name_of(key: Key<'_>) -> String {
    match key {
        Key::Name(name) => text_of(&content(name)),
        Key::Index(_) => String::new(),
    }
}

pub(super) fn is_container(value: &[u8]) -> bool {
    matches!(value, [b'[' | b'{', ..])
}

/// `container` starts with its bracket.
pub(super) fn members(container: &[u8]) -> impl Iterator<Item = Member<'_>> {
    sequence(
        &container[1..],
        if container[0] == b'{' { b'}' } else { b']' },
    )
}

/// The members up to `closer`, or the end of the text.
pub(super) fn sequence(mut rest: &[u8], closer: u8) -> impl Iterator<Item = Member<'_>> {
    (0..).map_while(move |index| {
        let gap = rest.split_off(..gap_length(rest))?;
        let first = *rest.first().filter(|&&first| first != closer)?;
        let (mut scanner, mut key) = (Scanner::new(rest), Key::Index(index));
        let named = match closer {
            b'}' => scanner.name().map(|name| key = name),
            _ => Ok(()),
        };
        let start = named
            .and_then(|()| scanner.peek())
            .map_or(0, |_| scanner.position);
        let outcome = named.and_then(|()| scanner.value());
        let end = match outcome {
            Ok(_) => scanner.position,
            Err(Fault::Unfinished) => rest.len(),
            Err(_) => {
                // Keys at the margin may be of any depth.
                let indent = indent_after(gap).filter(|&indent| closer == b']' || indent > 0);
                let end = Recovery::new(first, closer, indent).find_end(rest);
                end.unwrap_or(rest.len())
            }
        };
        Some(Member {
            key,
            value: &rest.split_off(..end)?[start.min(end)..],
            is_sound: outcome.is_ok(),
        })
    })
}

/// The first values of a sequence, up to a `]` or the end of the text. Broken ones are left out.
pub(super) fn elements(text: &[u8]) -> Vec<&[u8]> {
    let items = sequence(text, b']').take(SAMPLE_RECORDS);
    items
        .filter(|item| item.is_sound)
        .map(|item| item.value)
        .collect()
}

/// The white space and commas at the start.
pub(super) fn gap_length(text: &[u8]) -> usize {
    text.iter().take_while(|byte| is_gap(byte)).count()
}

pub(super) fn without_last_gap(text: &[u8]) -> &[u8] {
    &text[..text.len() - text.iter().rev().take_while(|byte| is_gap(byte)).count()]
}

fn is_gap(byte: &u8) -> bool {
    b" \t\n\r,".contains(byte)
}

/// What follows the last line end in a gap.
pub(super) fn indent_after(gap: &[u8]) -> Option<usize> {
    gap.iter().rev().position(|byte| b"\r\n".contains(byte))
}
