//! One JSON document, streamed: an array of records, or values that follow each other.

use std::io;

use bumpalo::Bump;

use super::lines::is_json_filler;
use super::recovery::Recovery;
use super::selector::{Found, Selector};
use super::shell::Shell;
use super::syntax::{Fault, Scanner};
use crate::finding::Code;
use crate::input::batch::{BatchSpec, Record};
use crate::input::limits::{MAX_RECORD_BYTES, refusal};
use crate::input::notation::Defect;
use crate::input::piece::{Decoded, Piece, Pieces};
use crate::input::schema::Leftover;
use crate::input::source::Feed;
use crate::input::text::{count_line_ends, first_line, lines, trim};

pub(super) struct JsonDocument<'a> {
    feed: Feed<'a>,
    selector: Selector,
    /// Set while the feed is within an array.
    shell: Option<Shell>,
    /// The white space before the next value, if that value starts a line.
    indent: Option<usize>,
    /// Set while the feed is within a broken or overlong record.
    recovery: Option<Recovery>,
}

impl<'a> JsonDocument<'a> {
    /// With a shell, the feed stands after an array's `[`; without, before the first value.
    pub fn new(feed: Feed<'a>, selector: Selector, shell: Option<Shell>) -> Self {
        Self {
            feed,
            selector,
            indent: shell.is_none().then_some(0),
            shell,
            recovery: None,
        }
    }

    /// Reads one record, or some of what lies between. Returns whether there is more.
    fn step(&mut self, piece: &mut Decoded, spec: BatchSpec, arena: &Bump) -> io::Result<bool> {
        let mut size = 1 << 14;
        let (length, lines) = loop {
            let window = self.feed.window(size)?;
            let (text, is_all) = (window.bytes, window.is_last || size > MAX_RECORD_BYTES);
            // A last CR may be half of a line end.
            let sure = if window.is_last {
                text
            } else {
                text.strip_suffix(b"\r").unwrap_or(text)
            };
            let length = match text {
                [] if self.shell.is_some() => {
                    return Err(refusal("the JSON array is cut off: it has no closing ]"));
                }
                [] => return Ok(false),
                _ if self.recovery.is_some() => {
                    let end = self
                        .recovery
                        .as_mut()
                        .and_then(|recovery| recovery.find_end(sure));
                    let length = end.unwrap_or(sure.len());
                    if spec.raw {
                        piece.extent.overflow.extend(on_one_line(&sure[..length]));
                    }
                    self.recovery.take_if(|_| end.is_some());
                    Some(length).filter(|_| !sure.is_empty())
                }
                [b' ' | b'\t' | b'\n' | b'\r' | b',', ..] => {
                    let gap = &sure[..sure
                        .iter()
                        .take_while(|byte| b" \t\n\r,".contains(byte))
                        .count()];
                    let line_start =
                        memchr::memrchr2(b'\n', b'\r', gap).map(|end| gap.len() - end - 1);
                    self.indent = line_start.or(self.indent.map(|indent| indent + gap.len()));
                    Some(gap.len()).filter(|&length| length > 0)
                }
                [b']', rest @ ..] if self.shell.is_some() => match window.is_last {
                    true => {
                        if let Some(shell) = &self.shell {
                            piece.extent.leftovers.merge(shell.judge(rest)?);
                        }
                        self.shell = None;
                        Some(text.len())
                    }
                    false if is_all => {
                        return Err(refusal(
                            "more than 1 MiB of JSON follows the array of records; write each array to a file of its own",
                        ));
                    }
                    false => None,
                },
                [b'#' | b'/' | b'`', ..] if is_json_filler(trim(first_line(text).content)) => {
                    let comment = Some(first_line(text).content)
                        .filter(|line| line.len() < text.len() || is_all);
                    let leftover = comment.map(|line| Leftover::Comment {
                        text: trim(line),
                        is_row: false,
                    });
                    if let Some(leftover) = leftover {
                        piece.extent.leftovers.add(
                            leftover,
                            Some(piece.extent.lines),
                            &self.selector.plan.notation,
                        );
                    }
                    comment.map(<[u8]>::len)
                }
                [first, ..] => {
                    let (mut scanner, mut fields) = (Scanner::new(text), Found::default());
                    let found = self.selector.scan(&mut scanner, &mut fields);
                    let is_whole = found != Err(Fault::Unfinished) && scanner.position < text.len();
                    let line = piece.extent.lines as u32;
                    match found {
                        _ if !is_whole && !is_all => None,
                        Ok(()) if scanner.position <= MAX_RECORD_BYTES => {
                            let value = &text[..scanner.position];
                            let raw = if spec.raw {
                                on_one_line(value).chain(*b"\n").collect()
                            } else {
                                Vec::new()
                            };
                            let record = self.selector.record(
                                line,
                                &fields,
                                arena,
                                &mut piece.extent.leftovers,
                            );
                            piece.push(Record {
                                raw: &raw,
                                ..record
                            });
                            self.indent = None;
                            Some(value.len())
                        }
                        Err(Fault::Unfinished) if window.is_last => {
                            return Err(refusal("the JSON document is cut off"));
                        }
                        _ => {
                            let defect = match found {
                                Ok(_) | Err(Fault::Unfinished) => Defect::TooLong(Code::BadRecord),
                                Err(fault) => Defect::Syntax(fault.message()),
                            };
                            piece.push(Record {
                                line,
                                ..self.selector.plan.malformed(defect)
                            });
                            self.recovery = Some(Recovery::new(*first, self.indent.take()));
                            Some(0)
                        }
                    }
                }
            };
            match length {
                Some(length) => break (length, count_line_ends(&text[..length])),
                None if window.is_broken => return Err(self.feed.failure()),
                None => size = (size * 4).min(MAX_RECORD_BYTES + 1),
            }
        };
        self.feed.skip(length);
        piece.extent.cover(length, lines);
        Ok(true)
    }
}

impl<'a> Pieces<'a> for JsonDocument<'a> {
    fn next(&mut self, size: usize, spec: BatchSpec) -> io::Result<Option<Box<dyn Piece + 'a>>> {
        let (mut piece, arena) = (Decoded::new(&self.selector.plan.notation), Bump::new());
        // A piece's overflow belongs to its last record, so none may follow in the same piece.
        while piece.weight().max(piece.extent.bytes as usize) < size.max(1)
            && piece.extent.overflow.is_empty()
        {
            match self.step(&mut piece, spec, &arena) {
                Ok(true) => {}
                // The records so far count. The same step ends the next call.
                Ok(false) | Err(_) if piece.extent.bytes > 0 || piece.len() > 0 => break,
                Ok(false) => return Ok(None),
                Err(error) => return Err(error),
            }
        }
        Ok(Some(Box::new(piece)))
    }
}

/// JSON strings hold no line ends, so a value's lines can simply be joined.
fn on_one_line(value: &[u8]) -> impl Iterator<Item = u8> {
    lines(value)
        .enumerate()
        .flat_map(|(index, line)| {
            if index == 0 {
                line.content
            } else {
                line.content.trim_ascii_start()
            }
        })
        .copied()
}
