//! Words within brackets, as JSON, Python, a CSV field or a person writes them.
//!
//! Rules have only numbers and labels in them, so quotes and escapes are mere gaps, and these are
//! all the same:
//!
//! ```text
//! {"sum": 3, "cells": [[1, 1]]}    {'sum': 3, 'cells': [(1, 1)]}    {""sum"":3,""cells"":[[1 1]]}
//! ```

use crate::grid::Flaw;

const MAX_DEPTH: usize = 8;

/// Enough for a pair in brackets for each cell of the largest grid.
const MAX_TOKENS: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Word,
    /// A word before a colon.
    Key,
    /// It is followed by all that is within it.
    Brackets,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    kind: Kind,
    /// The tokens within it.
    inner: u32,
    text: &'a [u8],
}

static ENDS_WORD: [bool; 256] = {
    let (mut table, mut index, marks) = ([false; 256], 0, b"[](){}:,;|\"'\\ \t\r\n");
    while index < marks.len() {
        table[marks[index] as usize] = true;
        index += 1;
    }
    table
};

pub(super) fn tokens(mut text: &[u8]) -> Result<Vec<Token<'_>>, Flaw> {
    let unbalanced = Flaw::Other("the brackets of the rules do not match, or are too deep");
    let (mut all, mut open, mut depth) = (
        Vec::with_capacity(text.len().min(1024) / 2 + 1),
        [0; MAX_DEPTH],
        0,
    );
    while let Some(&first) = text.first() {
        let length = text
            .iter()
            .take_while(|&&byte| !ENDS_WORD[usize::from(byte)])
            .count();
        let token = |kind| Token {
            kind,
            inner: 0,
            text: &text[..length],
        };
        match first {
            _ if all.len() == MAX_TOKENS => return Err(Flaw::Other("the rules are too long")),
            _ if length > 0 => all.push(token(Kind::Word)),
            b'[' | b'(' | b'{' => {
                *open.get_mut(depth).ok_or(unbalanced)? = all.len();
                all.push(token(Kind::Brackets));
                depth += 1;
            }
            b']' | b')' | b'}' => {
                depth = depth.checked_sub(1).ok_or(unbalanced)?;
                all[open[depth]].inner = (all.len() - open[depth] - 1) as u32;
            }
            b':' => (all.last_mut().filter(|last| last.kind == Kind::Word))
                .map_or((), |last| last.kind = Kind::Key),
            _ => {}
        }
        text = &text[length.max(1)..];
    }
    (depth == 0).then_some(all).ok_or(unbalanced)
}

/// Items side by side.
#[derive(Clone, Copy)]
pub(super) struct Items<'t, 'a>(pub &'t [Token<'a>]);

#[derive(Clone, Copy)]
pub(super) enum Item<'t, 'a> {
    Word(&'a [u8]),
    List(Items<'t, 'a>),
}

impl<'t, 'a> Items<'t, 'a> {
    /// Those within the brackets, if these are one list.
    pub fn unwrapped(self) -> Self {
        match self.0 {
            [first, rest @ ..]
                if first.kind == Kind::Brackets && first.inner as usize == rest.len() =>
            {
                Self(rest)
            }
            _ => self,
        }
    }

    pub fn has_keys(self) -> bool {
        self.0.first().is_some_and(|first| first.kind == Kind::Key)
    }

    /// Without any keys.
    pub fn iter(self) -> impl Iterator<Item = Item<'t, 'a>> + Clone {
        let mut rest = self.0;
        let all = std::iter::from_fn(move || {
            let (first, inner) = rest
                .split_off(..=rest.first()?.inner as usize)?
                .split_first()?;
            Some(match first.kind {
                Kind::Word => Some(Item::Word(first.text)),
                Kind::Brackets => Some(Item::List(Self(inner))),
                Kind::Key => None,
            })
        });
        all.flatten()
    }

    /// Each key with the items up to the next.
    pub fn members(self) -> impl Iterator<Item = (&'a [u8], Self)> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let key = rest
                .split_off_first()
                .filter(|first| first.kind == Kind::Key)?;
            let mut end = 0;
            while let Some(next) = rest.get(end).filter(|next| next.kind != Kind::Key) {
                end += 1 + next.inner as usize;
            }
            Some((key.text, Self(rest.split_off(..end)?)))
        })
    }

    /// All words at any depth, unless there is a key.
    pub fn words(self) -> Option<Vec<&'a [u8]>> {
        let is_plain = self.0.iter().all(|token| token.kind != Kind::Key);
        let words = self.0.iter().filter(|token| token.kind == Kind::Word);
        is_plain.then(|| words.map(|token| token.text).collect())
    }

    /// Empty unless they are one word.
    pub fn word(self) -> &'a [u8] {
        match self.0 {
            [only] => only.text,
            _ => &[],
        }
    }
}
