//! Steps through a table, and hands its rows over by column.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread::{self, JoinHandle};

use rusqlite::types::{Type, ValueRef};

use super::database::{Database, Layout, failure};
use crate::input::format::arrow::table::{
    Chunk, Chunks, Names, Request, RowGroup, Slice, Table, Written,
};
use crate::input::format::arrow::value::{Value, Values};
use crate::input::format::saved_game;
use crate::input::limits::{MAX_RECORD_BYTES, refusal};
use crate::support::escape::text_of;

/// The chunks that wait to be taken. They make about one piece.
const CHUNKS_AHEAD: usize = 8;

pub(super) struct SqliteTable {
    database: Arc<Database>,
    layout: Layout,
    names: Names,
}

impl SqliteTable {
    pub fn all(database: Database) -> io::Result<Vec<Self>> {
        let database = Arc::new(database);
        let table = |layout: Layout| {
            let mut names = Names::default();
            layout
                .columns
                .iter()
                .for_each(|name| names.push_untyped(name));
            Self {
                database: Arc::clone(&database),
                names,
                layout,
            }
        };
        Ok((database.tables().map_err(failure)?.into_iter().map(table)).collect())
    }

    pub fn name(&self) -> &str {
        &self.layout.name
    }
}

impl Table for SqliteTable {
    fn names(&self) -> &Names {
        &self.names
    }

    fn row_groups(&self) -> &[RowGroup] {
        &[RowGroup::UNCOUNTED]
    }

    /// A statement cannot pass between threads, so it has one of its own.
    fn decode(&self, _: usize, request: Request<'_>) -> io::Result<Chunks> {
        let leaves = match request.is_written {
            true => (0..self.names.leaves.len()).collect(),
            false => request.leaves.to_vec(),
        };
        let (sender, chunks) = sync_channel(CHUNKS_AHEAD);
        let scan = Scan {
            select: self.layout.select(&leaves),
            leaves,
            rows: request.rows,
            sender,
        };
        let database = Arc::clone(&self.database);
        let thread = thread::Builder::new().spawn(move || {
            let outcome = scan.run(&database).map_err(failure);
            database.verify().and(outcome)
        })?;
        Ok(Box::new(Received {
            chunks,
            thread: Joined(Some(thread)),
        }))
    }
}

struct Scan {
    select: String,
    leaves: Vec<usize>,
    /// The most in a chunk.
    rows: usize,
    sender: SyncSender<Chunk>,
}

impl Scan {
    /// Ends early if nobody takes the chunks.
    fn run(&self, database: &Database) -> rusqlite::Result<()> {
        let connection = database.connection();
        let mut statement = connection.prepare(&self.select)?;
        let (mut rows, mut room) = (statement.raw_query(), vec![0; self.leaves.len()]);
        loop {
            let new = |&bytes: &usize| Texts::with_capacity(bytes, self.rows);
            let (mut columns, mut count, mut bytes) = (Vec::from_iter(room.iter().map(new)), 0, 0);
            while count < self.rows
                && bytes < MAX_RECORD_BYTES
                && let Some(row) = rows.next()?
            {
                for (index, column) in columns.iter_mut().enumerate() {
                    bytes += column.push(row.get_ref(index)?);
                }
                count += 1;
            }
            room = columns.iter().map(|column| column.bytes.len()).collect();
            if count == 0 || self.sender.send(self.chunk(count, columns)).is_err() {
                return Ok(());
            }
        }
    }

    fn chunk(&self, rows: usize, columns: Vec<Texts>) -> Chunk {
        let slice = |values| Slice { values, start: 0 };
        let columns: Vec<_> = columns.into_iter().map(Arc::new).collect();
        let grids = (columns.iter()).map(|texts| slice(Arc::new(Grids(Arc::clone(texts)))));
        let written = columns
            .iter()
            .map(|texts| Written::Values(slice(texts.clone())))
            .collect();
        Chunk::new(rows, self.leaves.iter().copied().zip(grids), written)
    }
}

struct Received {
    /// Dropped first, which stops the thread.
    chunks: Receiver<Chunk>,
    thread: Joined,
}

impl Iterator for Received {
    type Item = io::Result<Chunk>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.chunks.recv() {
            Ok(chunk) => Some(Ok(chunk)),
            Err(_) => self.thread.join().err().map(Err),
        }
    }
}

/// No thread may hold the database's lock once its input is done with.
struct Joined(Option<JoinHandle<io::Result<()>>>);

impl Joined {
    fn join(&mut self) -> io::Result<()> {
        let outcome = self.0.take().map_or(Ok(Ok(())), JoinHandle::join);
        outcome.unwrap_or_else(|_| Err(refusal("the SQLite database cannot be read")))
    }
}

impl Drop for Joined {
    fn drop(&mut self) {
        let _ = self.join();
    }
}

/// One column's values as text, side by side. Any row may have a value of any type.
struct Texts {
    bytes: Vec<u8>,
    /// Where each starts, and the last ends.
    bounds: Vec<usize>,
    types: Vec<Type>,
}

impl Texts {
    fn with_capacity(bytes: usize, rows: usize) -> Self {
        let mut bounds = Vec::with_capacity(rows + 1);
        bounds.push(0);
        Self {
            bytes: Vec::with_capacity(bytes),
            bounds,
            types: Vec::with_capacity(rows),
        }
    }

    /// Returns the length of the value's text.
    #[inline]
    fn push(&mut self, value: ValueRef<'_>) -> usize {
        let start = self.bytes.len();
        match value {
            ValueRef::Null => {}
            ValueRef::Text(text) | ValueRef::Blob(text) => self.bytes.extend_from_slice(text),
            ValueRef::Integer(number) => {
                (self.bytes).extend_from_slice(itoa::Buffer::new().format(number).as_bytes())
            }
            // With its exponent, by which a grid in a column of numbers is known.
            ValueRef::Real(number) => {
                write!(self.bytes, "{number:?}").expect("memory takes any write")
            }
        }
        self.types.push(value.data_type());
        self.bounds.push(self.bytes.len());
        self.bytes.len() - start
    }

    #[inline]
    fn text(&self, row: usize) -> &[u8] {
        &self.bytes[self.bounds[row]..self.bounds[row + 1]]
    }
}

impl Values for Texts {
    fn get(&self, row: usize) -> Value<'_> {
        match self.types[row] {
            Type::Null => Value::Null,
            Type::Integer | Type::Real => Value::Number(text_of(self.text(row))),
            Type::Text | Type::Blob => Value::Text(self.text(row).into()),
        }
    }
}

/// The same values as they are checked: all are text, and a saved game is its puzzle.
struct Grids(Arc<Texts>);

impl Values for Grids {
    fn get(&self, row: usize) -> Value<'_> {
        match saved_game::givens(self.0.text(row)) {
            Some(puzzle) => Value::Text(puzzle.into()),
            None if self.0.types[row] == Type::Null => Value::Null,
            None => Value::Text(self.0.text(row).into()),
        }
    }

    fn adjacent_texts(&self, rows: Range<usize>, length: usize) -> Option<&[u8]> {
        let bounds = &self.0.bounds[rows.start..=rows.end];
        (bounds.windows(2).all(|pair| pair[1] - pair[0] == length))
            .then(|| &self.0.bytes[bounds[0]..bounds[rows.len()]])
    }
}
