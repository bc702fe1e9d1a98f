//! Matrices as people write them: inline, in rows, as CSV, or in brackets.

use std::mem;

use super::Matrix;
use super::entry::Entry;
use crate::support::error::{Error, Result};

const OPENERS: &str = "[({";
const CLOSERS: &str = "])}";

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Comma,
    Semicolon,
    Open(char),
    Close(char),
    LineEnd,
    EmptyLine,
}

/// A line and a column, from 1.
#[derive(Clone, Copy, Default)]
struct Place(usize, usize);

impl Place {
    fn error(self, cause: impl std::fmt::Display) -> Error {
        Error::invalid(format!("line {}, column {}: {cause}", self.0, self.1))
    }
}

/// Hands over each matrix with the line where it starts, as soon as it is read.
pub(crate) fn for_each_matrix(
    text: &str,
    mut take: impl FnMut(usize, Matrix) -> Result<()>,
) -> Result<()> {
    let text = text.trim_start_matches('\u{feff}');
    let semicolons_part_entries = is_semicolon_csv(text);
    let mut parser = Parser::default();
    let mut previous = Token::LineEnd;
    let mut found_any = false;
    // The end of the text ends a matrix, as an empty line does.
    let end = (Token::EmptyLine, Place::default());
    for (mut token, place) in lines(text).flatten().chain([end]) {
        if token == Token::Semicolon && semicolons_part_entries {
            token = Token::Comma;
        }
        parser.take(previous, token, place)?;
        previous = token;
        if let Some(matrix) = parser.finished.take() {
            found_any = true;
            take(parser.first_line, matrix)?;
        }
    }
    match parser.brackets.pop() {
        Some(Bracket { opener, place, .. }) => {
            Err(place.error(format!("{opener:?} is never closed")))
        }
        None if found_any => Ok(()),
        None => Err(Error::invalid("the matrix is empty")),
    }
}

fn lines(text: &str) -> impl Iterator<Item = Vec<(Token<'_>, Place)>> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    lines.zip(1..).map(|(line, number)| tokenize(line, number))
}

fn tokenize(line: &str, number: usize) -> Vec<(Token<'_>, Place)> {
    if line.trim().is_empty() {
        return vec![(Token::EmptyLine, Place(number, 1))];
    }
    let mut rest = line.split('#').next().unwrap_or_default();
    // A comment, or a rule between the bands of a grid or under the head of a table.
    if rest
        .chars()
        .all(|mark| is_gap(mark) || "-+=".contains(mark))
    {
        return Vec::new();
    }
    let mut tokens = Vec::new();
    let mut column = 1;
    while let Some(mark) = rest.chars().next() {
        let ends_word = |mark| is_gap(mark) || punctuation(mark).is_some();
        let length = if ends_word(mark) {
            mark.len_utf8()
        } else {
            rest.find(ends_word).unwrap_or(rest.len())
        };
        let (piece, after) = rest.split_at(length);
        if !is_gap(mark) {
            let token = punctuation(mark).unwrap_or(Token::Word(piece));
            tokens.push((token, Place(number, column)));
        }
        column += piece.chars().count();
        rest = after;
    }
    tokens.push((Token::LineEnd, Place(number, column)));
    tokens
}

fn is_gap(mark: char) -> bool {
    mark.is_whitespace() || mark == '|' || mark == '"'
}

fn punctuation(mark: char) -> Option<Token<'static>> {
    match mark {
        ',' => Some(Token::Comma),
        ';' => Some(Token::Semicolon),
        _ if OPENERS.contains(mark) => Some(Token::Open(mark)),
        _ if CLOSERS.contains(mark) => Some(Token::Close(mark)),
        _ => None,
    }
}

/// Whether several lines hold entries, and nothing but `;` ever parts two on a line.
fn is_semicolon_csv(text: &str) -> bool {
    let fits = |pair: &[(Token, Place)]| {
        matches!(
            pair,
            [(Token::Word(_), _), (Token::Semicolon | Token::LineEnd, _)]
                | [(Token::LineEnd | Token::EmptyLine, _)]
        )
    };
    lines(text).all(|line| line.chunks(2).all(fits))
        && lines(text).filter(|line| line.len() > 3).count() > 1
}

struct Bracket {
    opener: char,
    place: Place,
    /// How many rows the current matrix had when it opened.
    rows_before: usize,
    holds_brackets: bool,
}

#[derive(Default)]
struct Parser {
    finished: Option<Matrix>,
    first_line: usize,
    rows: Vec<Vec<Entry>>,
    row: Vec<Entry>,
    row_place: Place,
    brackets: Vec<Bracket>,
    /// Whether the current line has a `;` between rows, as a whole matrix written inline has.
    inline: bool,
}

impl Parser {
    fn take(&mut self, previous: Token, token: Token, place: Place) -> Result<()> {
        match token {
            Token::Word(word) => {
                if self.row.is_empty() {
                    self.row_place = place;
                    if self.rows.is_empty() {
                        self.first_line = place.0;
                    }
                }
                self.inline |= previous == Token::Semicolon;
                let entry = Entry::parse(word)
                    .map_err(|cause| place.error(format!("{:?} {cause}", excerpt(word))))?;
                self.row.push(entry);
            }
            Token::Comma if matches!(previous, Token::Word(_) | Token::Close(_)) => {}
            Token::Comma => return Err(place.error("an entry is missing here")),
            Token::Semicolon => self.end_row()?,
            Token::Open(opener) => self.open(opener, place)?,
            Token::Close(closer) => self.close(closer, place)?,
            // A row in its own brackets may wrap, as in indented JSON.
            Token::LineEnd | Token::EmptyLine if self.brackets.len() > 1 => {}
            Token::LineEnd | Token::EmptyLine => {
                self.end_row()?;
                let whole = mem::take(&mut self.inline) && previous != Token::Semicolon;
                if self.brackets.is_empty() && (whole || token == Token::EmptyLine) {
                    self.end_matrix();
                }
            }
        }
        Ok(())
    }

    fn open(&mut self, opener: char, place: Place) -> Result<()> {
        self.end_row()?;
        if let Some(outer) = self.brackets.last_mut() {
            outer.holds_brackets = true;
        }
        self.brackets.push(Bracket {
            opener,
            place,
            rows_before: self.rows.len(),
            holds_brackets: false,
        });
        Ok(())
    }

    /// Brackets around one row are that row's; any others are a matrix's.
    fn close(&mut self, closer: char, place: Place) -> Result<()> {
        let bracket = (self.brackets.pop())
            .filter(|bracket| OPENERS.find(bracket.opener) == CLOSERS.find(closer))
            .ok_or_else(|| place.error(format!("{closer:?} closes no bracket")))?;
        self.end_row()?;
        if bracket.holds_brackets || self.rows.len() > bracket.rows_before + 1 {
            self.end_matrix();
        } else if self.rows.len() == bracket.rows_before {
            return Err(bracket.place.error("the brackets hold no entries"));
        }
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        let length = self.row.len();
        match self.rows.first().map(Vec::len) {
            _ if length == 0 => {}
            Some(first) if first != length => {
                return Err(self.row_place.error(format!(
                    "the matrix is ragged: row {} has {length} {}, but row 1 has {first}",
                    self.rows.len() + 1,
                    if length == 1 { "entry" } else { "entries" },
                )));
            }
            _ => self.rows.push(mem::take(&mut self.row)),
        }
        Ok(())
    }

    fn end_matrix(&mut self) {
        if let Some(columns) = self.rows.first().map(Vec::len) {
            let entries = self.rows.drain(..).flatten().collect();
            self.finished = Some(Matrix { columns, entries });
        }
    }
}

fn excerpt(word: &str) -> String {
    match word.char_indices().nth(24) {
        Some((end, _)) => format!("{}...", &word[..end]),
        None => word.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::support::random::Random;

    fn read(text: &str) -> String {
        match Matrix::parse_all(text) {
            Ok(all) => (all
                .iter()
                .map(|matrix| matrix.to_string().replace('\n', "; ")))
            .collect::<Vec<_>>()
            .join(" / "),
            Err(error) => error.to_string(),
        }
    }

    #[test]
    fn every_spelling_gives_the_same_matrix() {
        for text in [
            "1 2; 3 4",
            "1,2;3,4;",
            "1 2;\n3 4\n",
            "\u{feff}1\t2\r\n3\t4\r\n",
            "1 2\r3 4",
            "\n# title\n1, 2, # first\n# between\n3, 4\n\n",
            "\"1\",\"2\"\n\"3\",\"4\"",
            "1;2\n3;4\n",
            "[1 2; 3 4]",
            "[1 2\n 3 4]",
            "[1 2]\n[3 4]",
            "[[1, 2], [3, 4]]",
            "[[1. 2.]\n [3. 4.]]",
            "{{1,2},{3,4}}",
            "[\n [\n  1,\n  2\n ],\n\n [\n  3,\n  4\n ]\n]",
            "| 1 | 2 |\n|---+---|\n| 3 | 4 |",
        ] {
            assert_eq!(read(text), "1 2; 3 4", "{text:?}");
        }
        assert_eq!(read("1; 2; 3"), "1; 2; 3");
    }

    #[test]
    fn a_text_may_hold_several() {
        for text in [
            "1 2\n3 4\n \n5 6\n7 8",
            "1 2; 3 4\n5 6; 7 8",
            "[1 2; 3 4] [5 6; 7 8]",
            "[[1,2],[3,4]]\n[[5,6],[7,8]]",
            "[[[1,2],[3,4]],[[5,6],[7,8]]]",
        ] {
            assert_eq!(read(text), "1 2; 3 4 / 5 6; 7 8", "{text:?}");
        }
    }

    #[test]
    fn errors_name_place_and_cause() {
        for (text, message) in [
            ("# nothing", "the matrix is empty"),
            (
                "1 2; 3",
                "line 1, column 6: the matrix is ragged: row 2 has 1 entry, but row 1 has 2",
            ),
            (
                "1 2\r\n−3 x",
                "line 2, column 4: \"x\" is no integer, fraction or decimal",
            ),
            ("1,,2", "line 1, column 3: an entry is missing here"),
            (
                "[[1 2], []]",
                "line 1, column 9: the brackets hold no entries",
            ),
            ("[1 2)", "line 1, column 5: ')' closes no bracket"),
            ("[[1 2]", "line 1, column 1: '[' is never closed"),
        ] {
            assert_eq!(read(text), message);
        }
    }

    #[test]
    fn no_entry_is_lost_whatever_the_punctuation() {
        let pieces = [" 7 ", " 7 ", " 7 ", ",", ";", "[", "]", "\n", "\r", "|"];
        let mut random = Random::new(1, 0);
        for _ in 0..20_000 {
            let text: String = (0..8).map(|_| pieces[random.below(pieces.len())]).collect();
            if let Ok(all) = Matrix::parse_all(&text) {
                let entries: usize = all
                    .iter()
                    .map(|matrix| matrix.rows() * matrix.columns)
                    .sum();
                assert_eq!(entries, text.matches('7').count(), "{text:?}");
            }
        }
    }
}
