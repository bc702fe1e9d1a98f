//! Arrow, SQLite and XML.
