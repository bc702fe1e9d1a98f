//! The records of one bucket, grouped by equal keys. Keys are compared whole.

use bytemuck::{Pod, Zeroable};
use hashbrown::HashTable;
use xxhash_rust::xxh3::xxh3_64;

use super::Origin;

/// A suspect, without its grids.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Member {
    /// The position, above the flags.
    word: u64,
    id: u64,
    line: u64,
}

impl Member {
    pub const REFERENCE: u64 = 1;
    /// It has a solution.
    pub const SOLVED: u64 = 2;
    /// It is still to be matched with checked records.
    pub const WANTS_WITHIN: u64 = 4;
    /// It is still to be matched with reference records.
    pub const WANTS_OVERLAP: u64 = 8;
    /// Comes after every record.
    const NOBODY: Self = Self {
        word: u64::MAX,
        id: 0,
        line: 0,
    };

    pub fn new(position: u64, origin: Origin, flags: u64) -> Self {
        Self {
            word: position << 4 | flags,
            id: origin.id,
            line: origin.line,
        }
    }

    pub fn position(self) -> u64 {
        self.word >> 4
    }

    pub fn origin(self) -> Origin {
        Origin {
            id: self.id,
            line: self.line,
        }
    }

    pub fn has_any(self, flags: u64) -> bool {
        self.word & flags != 0
    }

    pub fn clear(&mut self, flags: u64) {
        self.word &= !flags;
    }
}

#[derive(Default)]
pub(super) struct Groups {
    numbers: HashTable<u32>,
    keys: Vec<u8>,
    /// For each group, its first checked record and its first reference record.
    firsts: Vec<[Member; 2]>,
    capacity: usize,
}

impl Groups {
    /// The memory that a group takes, at most.
    pub fn bytes_each(key: usize) -> usize {
        key + size_of::<[Member; 2]>() + 12
    }

    /// Empties the table, and makes room for this many keys of this width.
    pub fn reset(&mut self, capacity: usize, key: usize) {
        self.numbers = HashTable::with_capacity(capacity);
        self.keys.clear();
        self.keys.reserve_exact(capacity * key);
        self.firsts.clear();
        self.firsts.reserve_exact(capacity);
        self.capacity = capacity;
    }

    /// Notes a member and returns the number of its group, unless that would be one too many.
    #[inline(always)]
    pub fn insert(&mut self, key: &[u8], member: Member) -> Option<usize> {
        let hash = xxh3_64(key);
        let group = match self.find_hashed(hash, key) {
            Some(group) => group,
            None if self.firsts.len() == self.capacity => return None,
            None => {
                let group = self.firsts.len();
                self.keys.extend_from_slice(key);
                self.firsts.push([Member::NOBODY; 2]);
                let rehash = |&group: &u32| xxh3_64(key_of(&self.keys, group, key.len()));
                self.numbers.insert_unique(hash, group as u32, rehash);
                group
            }
        };
        let first = &mut self.firsts[group][usize::from(member.has_any(Member::REFERENCE))];
        if member.word < first.word {
            *first = member;
        }
        Some(group)
    }

    /// The number of the group with this key.
    #[inline(always)]
    pub fn find(&self, key: &[u8]) -> Option<usize> {
        self.find_hashed(xxh3_64(key), key)
    }

    #[inline(always)]
    fn find_hashed(&self, hash: u64, key: &[u8]) -> Option<usize> {
        let same = |&group: &u32| key_of(&self.keys, group, key.len()) == key;
        self.numbers.find(hash, same).map(|&group| group as usize)
    }

    /// The group's first reference or checked record, if that comes before `member`.
    #[inline(always)]
    pub fn earlier(&self, group: usize, reference: bool, member: Member) -> Option<Member> {
        let first = self.firsts[group][usize::from(reference)];
        (first.position() < member.position()).then_some(first)
    }
}

#[inline(always)]
fn key_of(keys: &[u8], group: u32, width: usize) -> &[u8] {
    &keys[group as usize * width..][..width]
}
