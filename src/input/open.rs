//! Opens one input: unwraps it, and has its format settle it.

use std::io;

use super::format;
use super::options::ReadOptions;
use super::origin::Origin;
use super::piece::Opened;
use super::source::{Content, Feed, unwrap};
use super::unchanged::Unchanged;

pub(crate) fn open<'a>(origin: Origin<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    let content = match origin {
        Origin::Path(path) => {
            let content = Content::of_path(&path, options.map_files)?;
            return Unchanged::new(path, &content).wrap(open_content(content, options));
        }
        Origin::Bytes(bytes) => Content::of(Feed::Borrowed(bytes), Some(bytes.len() as u64)),
        Origin::Reader(reader) => Content::of(Feed::stream(reader), None),
        Origin::Member(member) => Content::of_member(&member)?,
        #[cfg(feature = "embed")]
        Origin::Records(opener) => return opener(options),
        Origin::Failed(error) => return Err(error),
    };
    open_content(content, options)
}

fn open_content<'a>(content: Content<'a>, options: &ReadOptions) -> io::Result<Opened<'a>> {
    let mut content = unwrap(content)?;
    let (notes, skipped) = (
        std::mem::take(&mut content.notes),
        std::mem::take(&mut content.skipped),
    );
    let mut opened = format::open(content, options)?;
    opened.description.notes.splice(0..0, notes);
    for member in skipped {
        opened
            .description
            .leftovers
            .add_file(&member.name, &member.start);
    }
    Ok(opened)
}
