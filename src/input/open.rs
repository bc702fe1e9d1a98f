//! Opens one input: unwraps it, has its format settled, and sets up its reader.

use std::io::{self, Seek};
use std::sync::Arc;

use super::detect::text::Method;
use super::detect::{self, SAMPLE_BYTES};
use super::format::json_document::JsonDocument;
use super::format::npy;
use super::source::{Content, Feed, Signature, unwrap};
use super::split::Splitter;
use super::text::{BOM, first_line, is_cell_mark, whole_lines};
use super::verified::verified;
use super::{InputFormat, Opened, Origin, Pieces, ReadOptions, refusal};

pub(crate) fn open<'a>(origin: Origin<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    #[cfg(feature = "embed")]
    if let Origin::Records(opener) = origin {
        return opener(options);
    }
    let content = Content::new(origin, options.map_files)?;
    let Feed::Mapped { map, .. } = &content.feed else {
        return open_content(content, options);
    };
    verified(Arc::clone(map), open_content(content, options))
}

fn open_content<'a>(content: Content<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    let mut content = unwrap(content)?;
    let notes = std::mem::take(&mut content.notes);
    let mut opened = match (content.signature, options.format) {
        (Signature::Npy, InputFormat::Auto | InputFormat::Npy) => {
            detect::array::open(npy::open(content)?, options)?
        }
        #[cfg(feature = "parquet")]
        (Signature::Parquet, InputFormat::Auto | InputFormat::Parquet) => {
            super::format::parquet::open(content.into_file()?, options)?
        }
        #[cfg(not(feature = "parquet"))]
        (Signature::Parquet, _) => {
            return Err(refusal(
                "this is Parquet, and this build lacks the parquet feature",
            ));
        }
        (Signature::Text, format) if !matches!(format, InputFormat::Npy | InputFormat::Parquet) => {
            open_text(content, options)?
        }
        (_, format) => {
            return Err(refusal(format_args!(
                "this is not {format}, as --input-format says"
            )));
        }
    };
    opened.description.notes.splice(0..0, notes);
    Ok(opened)
}

fn open_text<'a>(mut content: Content<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    let (size, utf16) = (content.size, content.utf16);
    let (mut feed, is_packed) = match has_no_line_end(&mut content.feed)? {
        Some(is_packed) => (content.feed, is_packed),
        None => look_for_line_end(content)?,
    };
    let has_bom = feed.window(BOM.len())?.bytes == BOM;
    feed.skip(if has_bom { BOM.len() } else { 0 });

    let window = feed.window(SAMPLE_BYTES)?;
    // A last line that is cut short would mislead, unless it is a long one such as all of a document.
    let lines = Some(whole_lines(window.bytes))
        .filter(|lines| !window.is_last && lines.len() * 2 > window.bytes.len());
    let is_broken = window.is_broken;
    let reading = detect::text::detect(lines.unwrap_or(window.bytes), is_packed, options);
    let mut reading = reading.map_err(|error| if is_broken { feed.failure() } else { error })?;
    feed.skip(reading.start);

    let layout = &mut reading.description.framing;
    if has_bom && !layout.header.is_empty() {
        layout.header.splice(0..0, BOM.iter().copied());
    }
    if utf16.is_some() {
        (layout.utf16, layout.form) = (utf16, format!("{} in UTF-16", layout.form));
    }
    let pieces: Box<dyn Pieces<'a> + 'a> = match reading.method {
        Method::Split(reader) => Box::new(Splitter::new(feed, reader)),
        Method::Json(selector, closing) => Box::new(JsonDocument::new(feed, selector, closing)),
    };
    reading.description.size = size;
    Ok(Opened {
        description: reading.description,
        pieces,
    })
}

/// `None` if the input starts with more cells than the sample holds, and no line end.
fn has_no_line_end(feed: &mut Feed<'_>) -> io::Result<Option<bool>> {
    let window = feed.window(SAMPLE_BYTES)?;
    let line = first_line(window.bytes);
    let is_cell = |byte: &&u8| is_cell_mark(**byte);
    Ok(match line.has_end() {
        false if window.is_last || window.is_broken => Some(true),
        false if line.content.iter().filter(is_cell).count() * 10 > line.content.len() * 9 => None,
        _ => Some(false),
    })
}

/// Only the whole input tells records without line ends from one overlong line, so it is read twice.
fn look_for_line_end<'a>(content: Content<'_>) -> io::Result<(Feed<'a>, bool)> {
    let mut file = content.into_file()?;
    let mut feed = Feed::stream(&file);
    let is_packed = loop {
        let window = feed.window(1 << 18)?;
        match first_line(window.bytes) {
            line if line.has_end() => break false,
            _ if window.is_last => break true,
            line => {
                let length = line.raw.len();
                feed.skip(length);
            }
        }
    };
    drop(feed);
    file.rewind()?;
    Ok((Feed::stream(file), is_packed))
}
