//! Every record, packed, in input order. A record's *position* is its number here, from 0.

use std::ops::Range;

use super::Origin;
use super::keys::{Packing, split_record};
use super::resources::Memory;
use super::store::{Page, Store};
use crate::support::error::Result;

pub(super) struct Journal {
    store: Store,
    chunks: Vec<Chunk>,
}

pub(super) struct Chunk {
    pub packing: Packing,
    pub reference: bool,
    pub positions: Range<u64>,
    base: Origin,
    page: Page,
}

impl Journal {
    pub fn new(memory: &Memory) -> Self {
        Self {
            store: memory.store(),
            chunks: Vec::new(),
        }
    }

    pub fn len(&self) -> u64 {
        self.chunks.last().map_or(0, |chunk| chunk.positions.end)
    }

    pub fn add(
        &mut self,
        packing: Packing,
        records: &[u8],
        base: Origin,
        reference: bool,
    ) -> Result<()> {
        if !records.is_empty() {
            let positions = self.len()..self.len() + (records.len() / packing.record()) as u64;
            let page = self.store.put(records)?;
            self.chunks.push(Chunk {
                packing,
                reference,
                positions,
                base,
                page,
            });
        }
        Ok(())
    }

    pub fn chunks(&self) -> &[Chunk] {
        &self.chunks
    }

    /// Each packing that occurs, once.
    pub fn packings(&self) -> Vec<Packing> {
        let mut packings = Vec::new();
        for chunk in &self.chunks {
            if !packings.contains(&chunk.packing) {
                packings.push(chunk.packing);
            }
        }
        packings
    }

    pub fn chunk_of(&self, position: u64) -> &Chunk {
        &self.chunks[self
            .chunks
            .partition_point(|chunk| chunk.positions.end <= position)]
    }
}

impl Chunk {
    /// Reads these records, and returns a look-up from position to origin and packed grids.
    pub fn read<'a>(
        &'a self,
        positions: Range<u64>,
        buffer: &'a mut Vec<u8>,
    ) -> Result<impl Fn(u64) -> (Origin, &'a [u8])> {
        let width = self.packing.record();
        let offset = |position: u64| (position - self.positions.start) as usize * width;
        let bytes = self
            .page
            .read(offset(positions.start)..offset(positions.end), buffer)?;
        Ok(move |position: u64| {
            let start = (position - positions.start) as usize * width;
            split_record(&bytes[start..start + width], self.base)
        })
    }
}
