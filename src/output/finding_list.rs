//! The listed findings, in order. They are kept as bytes, in blocks that any thread can make or
//! read, and a long list is kept on disk.

use std::io;

use serde::{Deserialize, Serialize};

use crate::analysis::Explained;
use crate::finding::{Code, Entry, Finding, Place};
use crate::support::error::{Error, Result};
use crate::support::spool::{self, Spool};

/// A block ends with the finding that passes this size. Written out, it may be 30 times as large.
const BLOCK_BYTES: usize = 32 << 10;

/// The findings of one piece, whose place in its input is not known yet.
#[derive(Default)]
pub(crate) struct Packed {
    bytes: Vec<u8>,
    /// Each one's record, and where its bytes end.
    ends: Vec<(u32, usize)>,
}

impl Packed {
    pub fn new(findings: impl IntoIterator<Item = Explained>) -> Result<Self> {
        let mut packed = Self::default();
        for Explained { index, line, entry } in findings {
            packed.push(index, line, &entry)?;
        }
        Ok(packed)
    }

    fn push(&mut self, index: u32, line: u32, entry: &Entry) -> Result<()> {
        spool::encode_into(&(index, line, entry.body()), &mut self.bytes)?;
        self.ends.push((index, self.bytes.len()));
        Ok(())
    }

    /// Keeps at most so many, of the first so many records.
    pub fn truncate(&mut self, findings: usize, records: usize) {
        let of_records = self
            .ends
            .partition_point(|&(index, _)| (index as usize) < records);
        self.ends.truncate(findings.min(of_records));
    }
}

#[derive(Serialize, Deserialize)]
struct Head {
    /// Of the piece's first record and line.
    origin: Place,
    /// The findings before the block, and in it.
    before: u64,
    count: u64,
}

/// Consecutive findings of one piece.
pub(super) struct Block {
    head: Head,
    bytes: Vec<u8>,
    /// Where the findings start.
    start: usize,
}

impl Block {
    /// Shows each with its number in the list. They take turns in one place, since making a new
    /// one would take longer than writing it out.
    pub fn visit(&self, mut visit: impl FnMut(u64, &Finding) -> io::Result<()>) -> io::Result<()> {
        let (
            Head {
                origin,
                before,
                count,
            },
            mut rest,
        ) = (&self.head, &self.bytes[self.start..]);
        let mut finding = Finding(Entry::new(Code::BadRecord, ""));
        finding.0.place = origin.clone();
        for number in *before..before + count {
            let (index, line, body): (u32, u32, _) =
                spool::decode_from(&mut rest).map_err(io::Error::other)?;
            finding.0.set_body(body);
            finding.0.place.line = origin.line.map(|first| first + u64::from(line));
            finding.0.place.record = origin.record.map(|first| first + u64::from(index));
            visit(number, &finding)?;
        }
        Ok(())
    }
}

#[derive(Debug)]
pub(crate) struct FindingList {
    blocks: Spool,
    count: u64,
}

impl Default for FindingList {
    fn default() -> Self {
        Self {
            blocks: Spool::new(2 << 20),
            count: 0,
        }
    }
}

impl FindingList {
    pub fn len(&self) -> u64 {
        self.count
    }

    /// Adds one that has its place.
    pub fn push(&mut self, entry: &Entry) -> Result<()> {
        let mut packed = Packed::default();
        packed.push(0, 0, entry)?;
        self.append(&packed, &entry.place)
    }

    /// `origin` is the place of the piece's first record, were that on its first line.
    pub fn append(&mut self, packed: &Packed, origin: &Place) -> Result<()> {
        let (mut ends, mut start) = (&packed.ends[..], 0);
        while !ends.is_empty() {
            let last = ends
                .partition_point(|&(_, end)| end < start + BLOCK_BYTES)
                .min(ends.len() - 1);
            self.add_block(origin, last as u64 + 1, &packed.bytes[start..ends[last].1])?;
            (start, ends) = (ends[last].1, &ends[last + 1..]);
        }
        Ok(())
    }

    pub fn extend(&mut self, later: &Self) -> Result<()> {
        later.blocks(u64::MAX).try_for_each(|block| {
            let Block { head, bytes, start } = block?;
            self.add_block(&head.origin, head.count, &bytes[start..])
        })
    }

    fn add_block(&mut self, origin: &Place, count: u64, findings: &[u8]) -> Result<()> {
        let head = Head {
            origin: origin.clone(),
            before: self.count,
            count,
        };
        self.blocks
            .push(&[&spool::encode(&head)?, findings].concat())?;
        self.count += count;
        Ok(())
    }

    /// The blocks of the first so many findings.
    pub(super) fn blocks(&self, limit: u64) -> impl Iterator<Item = Result<Block>> + Send + '_ {
        let block = move |frame: Result<Vec<u8>>| {
            let bytes = frame?;
            let mut rest = &bytes[..];
            let mut head: Head = spool::decode_from(&mut rest)?;
            head.count = head.count.min(limit.saturating_sub(head.before));
            let start = bytes.len() - rest.len();
            Ok(Block { head, bytes, start })
        };
        (self.blocks.frames().map(block))
            .take_while(|block| !block.as_ref().is_ok_and(|block| block.head.count == 0))
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Result<Finding>> + Send + '_ {
        self.blocks(u64::MAX).flat_map(|block| {
            let mut findings = Vec::new();
            let outcome = block.and_then(|block| {
                block
                    .visit(|_, finding| {
                        findings.push(Ok(finding.clone()));
                        Ok(())
                    })
                    .map_err(Error::temporary)
            });
            findings.into_iter().chain(outcome.err().map(Err))
        })
    }
}
