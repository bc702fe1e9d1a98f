//! What all text formats share: the sample, the byte-order mark, and text that none of them reads.

use std::io::{self, Seek};

use super::catalogue;
use super::sample::{Reading, Sample};
use crate::input::limits::{SAMPLE_BYTES, no_grids, refusal};
use crate::input::options::ReadOptions;
use crate::input::piece::Opened;
use crate::input::source::{Content, Feed};
use crate::input::text::{BOM, first_line, is_cell_mark, whole_lines};

pub(super) fn open<'a>(
    mut content: Content<'a>,
    options: &ReadOptions,
    detect: impl Fn(&Sample<'_>) -> io::Result<Option<Reading>>,
) -> io::Result<Opened<'a>> {
    let (size, utf16) = (content.size, content.utf16);
    let (mut feed, has_line_ends) = match starts_with_line_end(&mut content.feed)? {
        Some(has_line_ends) => (content.feed, has_line_ends),
        None => look_for_line_end(content)?,
    };
    let has_bom = feed.window(BOM.len())?.bytes == BOM;
    feed.skip(if has_bom { BOM.len() } else { 0 });

    let window = feed.window(SAMPLE_BYTES)?;
    // A last line that is cut short would mislead, unless it is a long one such as all of a document.
    let lines = Some(whole_lines(window.bytes))
        .filter(|lines| !window.is_last && lines.len() * 2 > window.bytes.len());
    let (text, is_broken) = (lines.unwrap_or(window.bytes), window.is_broken);
    let sample = Sample::new(text, has_line_ends, options);
    let read = |sample: &Sample<'_>| detect(sample)?.ok_or_else(|| unread(sample.text));
    let reading = (catalogue::read(&sample, read).transpose()).unwrap_or_else(|| read(&sample));
    let Reading {
        mut description,
        start,
        cutter,
    } = reading.map_err(|error| if is_broken { feed.failure() } else { error })?;
    feed.skip(start);

    let framing = &mut description.framing;
    if has_bom && !framing.header.is_empty() {
        framing.header.splice(0..0, BOM.iter().copied());
    }
    if utf16.is_some() {
        (framing.utf16, framing.form) = (utf16, format!("{} in UTF-16", framing.form));
    }
    description.size = size;
    Ok(Opened {
        description,
        pieces: cutter(feed),
    })
}

/// `None` if the input starts with more cells than the sample holds, and no line end.
fn starts_with_line_end(feed: &mut Feed<'_>) -> io::Result<Option<bool>> {
    let window = feed.window(SAMPLE_BYTES)?;
    let line = first_line(window.bytes);
    let is_cell = |byte: &&u8| is_cell_mark(**byte);
    Ok(match line.has_end() {
        false if window.is_last || window.is_broken => Some(false),
        false if line.content.iter().filter(is_cell).count() * 10 > line.content.len() * 9 => None,
        _ => Some(true),
    })
}

/// Only the whole input tells records without line ends from one overlong line, so it is read twice.
fn look_for_line_end<'a>(content: Content<'_>) -> io::Result<(Feed<'a>, bool)> {
    let mut file = content.into_file()?;
    let mut feed = Feed::stream(&file);
    let has_line_ends = loop {
        let window = feed.window(1 << 18)?;
        match first_line(window.bytes) {
            line if line.has_end() => break true,
            _ if window.is_last => break false,
            line => {
                let length = line.raw.len();
                feed.skip(length);
            }
        }
    };
    drop(feed);
    file.rewind()?;
    Ok((Feed::stream(file), has_line_ends))
}

/// One byte in eight of compressed data is a control character, and next to none of any text.
pub(super) fn is_binary(text: &[u8]) -> bool {
    let start = &text[..text.len().min(1 << 16)];
    let controls = start
        .iter()
        .filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace() && **byte != 0x1A);
    controls.count() * 50 > start.len()
}

fn unread(text: &[u8]) -> io::Error {
    match is_binary(text) {
        true => refusal("this is binary data, in no format that is read; see --input-format"),
        false => no_grids(
            "found no grids in the first lines; --input-format, --size, --symbols and --blank say how to read them",
        ),
    }
}
