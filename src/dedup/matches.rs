//! The proved matches, put back into input order.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::buckets::{Bucket, Dealer, most_buckets};
use super::journal::Journal;
use super::resources::Memory;
use super::store::Store;
use super::{Match, Origin};
use crate::grid::Shape;
use crate::support::error::Result;

/// A record, and the earlier one that it matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Found {
    pub id: u64,
    pub other: Origin,
    pub level: Match,
    /// Whether the other is a reference record.
    pub overlap: bool,
    /// Whether it is unknown if there is a match at this level. The other is then the record itself.
    pub is_undecided: bool,
    /// Where the journal has this record and the other.
    pub(super) positions: [u64; 2],
}

/// The grids behind a match: first the record's, then the other's.
pub(crate) struct Evidence {
    pub shape: Shape,
    pub is_variant: bool,
    pub cells: [Vec<u8>; 2],
    /// For a match by solution.
    pub solutions: Option<[Vec<u8>; 2]>,
}

/// A [`Found`] as it is stored.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Link {
    /// `position << 5 | overlap << 4 | is_undecided << 3 | level`, which is the order of the output.
    key: u64,
    id: u64,
    other_position: u64,
    other_id: u64,
    other_line: u64,
}

impl From<Found> for Link {
    #[inline(always)]
    fn from(found: Found) -> Self {
        Self {
            key: found.positions[0] << 5
                | u64::from(found.overlap) << 4
                | u64::from(found.is_undecided) << 3
                | found.level as u64,
            id: found.id,
            other_position: found.positions[1],
            other_id: found.other.id,
            other_line: found.other.line,
        }
    }
}

impl From<Link> for Found {
    #[inline(always)]
    fn from(link: Link) -> Self {
        Self {
            id: link.id,
            other: Origin {
                id: link.other_id,
                line: link.other_line,
            },
            level: Match::ALL[link.key as usize & 7],
            overlap: link.key & 16 != 0,
            is_undecided: link.key & 8 != 0,
            positions: [link.key >> 5, link.other_position],
        }
    }
}

#[inline(always)]
fn links(page: &[u8]) -> impl Iterator<Item = Link> {
    page.chunks_exact(size_of::<Link>())
        .map(bytemuck::pod_read_unaligned)
}

/// Matches in buckets that each cover `1 << shift` positions.
#[derive(Default)]
pub(super) struct Ranges {
    start: u64,
    shift: u32,
    buckets: Vec<Bucket>,
}

impl Ranges {
    /// Adds those of a [`RangeDealer`] that was made with the same arguments.
    pub fn merge(&mut self, more: Self) {
        (self.start, self.shift) = (more.start, more.shift);
        Bucket::merge(&mut self.buckets, more.buckets);
    }

    /// The buckets that are not empty, with their positions, last first.
    fn into_stack(self) -> impl Iterator<Item = (Range<u64>, Bucket)> {
        let start = move |index: usize| self.start + ((index as u64) << self.shift);
        let buckets = self.buckets.into_iter().enumerate().rev();
        let filled = buckets.filter(|(_, bucket)| bucket.bytes() != 0);
        filled.map(move |(index, bucket)| (start(index)..start(index + 1), bucket))
    }
}

/// Deals matches into [`Ranges`].
pub(super) struct RangeDealer {
    start: u64,
    shift: u32,
    dealer: Dealer,
}

impl RangeDealer {
    pub fn new(store: &Store, positions: Range<u64>, memory: usize) -> Self {
        let count = positions.end - positions.start;
        let shift = count
            .div_ceil(most_buckets(memory, size_of::<Link>()))
            .next_power_of_two()
            .ilog2();
        let buckets = count.div_ceil(1 << shift).max(1) as usize;
        let dealer = Dealer::new(store, buckets, size_of::<Link>(), memory);
        Self {
            start: positions.start,
            shift,
            dealer,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, found: Found) -> Result<()> {
        let bucket = (found.positions[0] - self.start) >> self.shift;
        self.dealer
            .push(bucket as usize, [bytemuck::bytes_of(&Link::from(found))])
    }

    pub fn finish(self) -> Result<Ranges> {
        Ok(Ranges {
            start: self.start,
            shift: self.shift,
            buckets: self.dealer.finish()?,
        })
    }
}

/// Every match by rising id. A record's match within the corpus comes before its overlap.
pub(crate) struct Matches {
    journal: Journal,
    store: Store,
    memory: usize,
    /// The next is last.
    pending: Vec<(Range<u64>, Bucket)>,
    /// The open bucket, and the numbers from 1 of its links that are still to come, the next last.
    links: Vec<Link>,
    order: Vec<u32>,
}

impl Matches {
    pub(super) fn new(ranges: Ranges, journal: Journal, memory: &Memory) -> Self {
        Self {
            journal,
            store: memory.store(),
            memory: (memory.working / 2).clamp(256, 1 << 30),
            pending: ranges.into_stack().collect(),
            links: Vec::new(),
            order: Vec::new(),
        }
    }

    /// Reads back the grids of a match. This may go to disk, so it is for listed findings.
    pub fn evidence(&self, found: &Found) -> Result<Evidence> {
        let (mut cells, mut solutions) = <([Vec<u8>; 2], [Vec<u8>; 2])>::default();
        let packing = self.journal.chunk_of(found.positions[0]).packing;
        let (solved, mut buffer) = (found.level.is_by_solution(), Vec::new());
        for (side, position) in found.positions.into_iter().enumerate() {
            let record = self
                .journal
                .chunk_of(position)
                .read(position..position + 1, &mut buffer)?;
            let (puzzle, solution) = record(position).1.split_at(packing.grid());
            packing.unpack(puzzle, &mut cells[side]);
            if solved {
                packing.unpack(solution, &mut solutions[side]);
            }
        }
        Ok(Evidence {
            shape: packing.shape,
            is_variant: packing.is_variant,
            cells,
            solutions: solved.then_some(solutions),
        })
    }

    /// Sorts a bucket, or splits it if it is too large for that.
    fn open(&mut self, positions: Range<u64>, bucket: &Bucket) -> Result<()> {
        let slots = 2 * (positions.end - positions.start);
        if bucket.bytes() + slots * size_of::<u32>() as u64 > self.memory as u64 {
            let mut dealer = RangeDealer::new(&self.store, positions, self.memory);
            bucket.each_page(|page| links(page).try_for_each(|link| dealer.push(link.into())))?;
            self.pending.extend(dealer.finish()?.into_stack());
            return Ok(());
        }
        self.links.clear();
        self.links
            .reserve_exact(bucket.bytes() as usize / size_of::<Link>());
        bucket.each_page(|page| {
            self.links.extend(links(page));
            Ok(())
        })?;
        // A position has at most one match and one overlap, so each link has a slot of its own.
        self.order.resize(slots as usize, 0);
        for (link, number) in self.links.iter().zip(1..) {
            self.order[(2 * positions.end - 1 - (link.key >> 4)) as usize] = number;
        }
        self.order.retain(|&number| number != 0);
        Ok(())
    }
}

impl Iterator for Matches {
    type Item = Result<Found>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.order.is_empty() {
            let (positions, bucket) = self.pending.pop()?;
            if let Err(error) = self.open(positions, &bucket) {
                self.pending.clear();
                return Some(Err(error));
            }
        }
        let number = self.order.pop()?;
        Some(Ok(self.links[number as usize - 1].into()))
    }
}
